package accuracy_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

func TestRecordingsWithAFixedYoungSize(t *testing.T) {
	figures := newTable("Program", "Run", "Young pauses", "real", "Survivor MiB", "real", "error", "Promoted MiB", "real", "error", "Both, error")
	var pauses, survivor, promoted, both []float64
	for _, program := range programs {
		s := recording(t, program)
		for _, config := range fixedYoung {
			want := truth(t, program, config)
			got, _ := replay(t, s, want)
			young := want.Float(t, "young")
			assert.InDelta(t, young, got.Pauses[sim.Young], max(1, 0.03*young), "%s %s", program, config)
			pauses = append(pauses, off(t, got.Pauses[sim.Young], want, "young"))
			survivor = append(survivor, off(t, got.SurvivorBytes, want, "survivor_bytes"))
			promoted = append(promoted, off(t, got.PromotedBytes, want, "promoted_bytes"))
			both = append(both, off(t, got.SurvivorBytes+got.PromotedBytes, want, "survivor_bytes", "promoted_bytes"))
			const mib = float64(units.MiB)
			last := len(both) - 1
			figures.row("%s | %s | %d | %.0f | %.1f | %.1f | %+.1f%% | %.1f | %.1f | %+.1f%% | %+.1f%%", program, config, got.Pauses[sim.Young], young,
				float64(got.SurvivorBytes)/mib, want.Float(t, "survivor_bytes")/mib, survivor[last],
				float64(got.PromotedBytes)/mib, want.Float(t, "promoted_bytes")/mib, promoted[last], both[last])
		}
	}
	publish(t, "fixed young", figures)

	totals := newTable("Quantity", "A test holds it within", "Median error", "Worst error")
	median, worst := spread(pauses)
	totals.row("young pauses | 3%%, or one pause | %.1f%% | %.1f%%", median, worst)
	for _, q := range []struct {
		name   string
		errors []float64
		limit  float64
	}{{"survivor + promoted bytes", both, 10}, {"survivor bytes", survivor, 12}, {"promoted bytes", promoted, 12}} {
		median, worst = spread(q.errors)
		assert.LessOrEqual(t, worst, q.limit, q.name)
		assert.LessOrEqual(t, median, 8.0, q.name)
		totals.row("%s | %.0f%% | %.1f%% | %.1f%%", q.name, q.limit, median, worst)
	}
	publish(t, "totals", totals)
}

func TestRecordingsWhereTimeMatters(t *testing.T) {
	figures := newTable("Program", "Run", "Costs", "Young + mixed", "real", "error", "Mixed", "real", "Cycles", "real", "Full", "real")
	for _, config := range []string{"tight", "adaptive"} {
		for _, program := range programs {
			want, s := truth(t, program, config), recording(t, program)
			for _, rates := range []string{"default", "calibrated"} {
				if rates == "calibrated" {
					s = timedAs(t, s, data+program+"/"+config+".log.gz")
				}
				got, _ := replay(t, s, want)
				count := got.Pauses[sim.Young] + got.Pauses[sim.Mixed]
				pauses := off(t, count, want, "young", "mixed")
				figures.row("%s | %s | %s | %d | %d | %+.1f%% | %d | %s | %d | %s | %d | %s", program, config, rates,
					count, want.Int(t, "young")+want.Int(t, "mixed"), pauses, got.Pauses[sim.Mixed], want["mixed"],
					got.ConcurrentCycles, want["concurrent_cycles"], got.Pauses[sim.Full], want["full"])
				if config == "adaptive" {
					assert.InDelta(t, 0, pauses, 25, "%s, %s rates", program, rates)
					continue
				}
				assert.Zero(t, got.Pauses[sim.Full], "%s, %s rates", program, rates)
				assert.InDelta(t, 0, pauses, 10, "%s, %s rates", program, rates)
				missed := math.Abs(off(t, got.ConcurrentCycles, want, "concurrent_cycles")) > 35
				assert.Equal(t, program == "javac" && rates == "calibrated", missed, "cycles of %s, %s rates", program, rates)
			}
		}
	}
	publish(t, "timed", figures)
}
