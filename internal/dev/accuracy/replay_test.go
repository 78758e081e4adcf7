package accuracy_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/regionsim/regionsim/internal/dev/tsv"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
)

// fixedYoungRun is a recording, and the real runs of its program with a fixed young size.
type fixedYoungRun struct {
	recording scenario.Scenario
	measured  tsv.Row
}

func compareFixedYoung(t *testing.T, name string, promotedLimit float64, runs []fixedYoungRun) {
	c := comparison{name: name}
	pauses := c.percent("Young pauses", 3)
	survivor := c.percent("Bytes to survivor space", 12).medianWithin(8)
	promoted := c.percent("Bytes promoted", promotedLimit).medianWithin(8)
	both := c.percent("All bytes copied", 10).medianWithin(8)
	single := newTable("Program", "Run", "Young pauses", "Real", "Survivor bytes", "Promoted bytes", "Both")
	for _, run := range runs {
		r := replayG1(t, run.recording, run.measured)
		pauses.addCount(r.name(), r.evacuations(), r.real.Float(t, "young"))
		copied := r.SurvivorBytes + r.PromotedBytes
		single.row("%s | %d | %s | %+.1f%% | %+.1f%% | %+.1f%%", r.cells(), r.evacuations(), realRange(r.real, "young"),
			survivor.add(r.name(), off(t, r.SurvivorBytes, r.real, "survivor_bytes")),
			promoted.add(r.name(), off(t, r.PromotedBytes, r.real, "promoted_bytes")),
			both.add(r.name(), off(t, copied, r.real, "survivor_bytes", "promoted_bytes")))
	}
	c.finish(t)
	publish(t, name, single)
}

func TestRecordingsWithAFixedYoungSize(t *testing.T) {
	t.Parallel()
	var runs []fixedYoungRun
	for _, program := range programs {
		s := recording(t, program)
		for _, config := range fixedYoung {
			runs = append(runs, fixedYoungRun{s, truth(t, program, config)})
		}
	}
	compareFixedYoung(t, "fixed young", 12, runs)
}

func TestSparseRecordingsWithAFixedYoungSize(t *testing.T) {
	t.Parallel()
	rows := tsv.Read(t, services+"truth.tsv")
	for _, config := range fixedYoung {
		rows = append(rows, truth(t, "h2", config))
	}
	var runs []fixedYoungRun
	for _, measured := range rows {
		if strings.HasPrefix(measured["config"], "xmn") {
			runs = append(runs, fixedYoungRun{load(t, services+measured["program"]+"/lifetimes.csv.gz"), measured})
		}
	}
	compareFixedYoung(t, "sparse", 25, runs)
}

// When a cycle ends, and how large G1 makes the young generation, depend on the rates of allocation
// and marking. So each run is made with the default costs, and with those of its own log.
func TestRecordingsWhereTimeMatters(t *testing.T) {
	t.Parallel()
	c := comparison{name: "timed"}
	pauses := map[string]*figure{
		"tight":    c.percent("Pauses in `tight`", 10),
		"adaptive": c.percent("Pauses in `adaptive`", 25),
	}
	cycles, full := c.percent("Marking cycles in `tight`", 35), c.count("Full collections", 0)
	single := newTable("Program", "Run", "Costs", "Young + mixed", "Real", "Mixed", "Real", "Cycles", "Real")
	for _, config := range []string{"tight", "adaptive"} {
		for _, program := range programs {
			s := recording(t, program)
			for _, costs := range []string{"default", "calibrated"} {
				if costs == "calibrated" {
					s = timedAs(t, s, data+program+"/"+config+".log.gz")
				}
				r := replayG1(t, s, truth(t, program, config))
				name := r.name() + " " + costs
				pauses[config].add(name, off(t, r.evacuations(), r.real, "young", "mixed"))
				full.add(name, outside(t, r.Pauses[sim.Full], r.real, "full"))
				if config == "tight" {
					cycles.add(name, off(t, r.ConcurrentCycles, r.real, "concurrent_cycles"))
				}
				single.row("%s | %s | %d | %.0f | %d | %s | %d | %s", r.cells(), costs,
					r.evacuations(), total(t, r.real, "", "young", "mixed"),
					r.Pauses[sim.Mixed], r.real["mixed"], r.ConcurrentCycles, r.real["concurrent_cycles"])
			}
		}
	}
	c.finish(t)
	publish(t, "timed", single)
}

func TestPauseTimesOfARecording(t *testing.T) {
	t.Parallel()
	c := comparison{name: "pause times"}
	plain := c.percent("Pause time, default costs", noLimit)
	calibrated := c.percent("Pause time, calibrated", 30).medianWithin(12)
	single := newTable("Program", "Run", "Default costs", "Calibrated")
	others := slices.DeleteFunc(slices.Clone(fixedYoung), func(config string) bool { return config == "xmn32" })
	for _, program := range programs {
		s := recording(t, program)
		timed := timedAs(t, s, data+program+"/xmn32.log.gz")
		for _, config := range others {
			measured := truth(t, program, config)
			a, b := replayG1(t, s, measured), replayG1(t, timed, measured)
			single.row("%s | %+.0f%% | %+.0f%%", a.cells(),
				plain.add(a.name(), off(t, a.TotalPause, measured, "pause_ms")),
				calibrated.add(b.name(), off(t, b.TotalPause, measured, "pause_ms")))
		}
	}
	c.finish(t)
	publish(t, "pause times", single)
}
