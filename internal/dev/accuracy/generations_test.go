package accuracy_test

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/dev/corpus"
	"github.com/regionsim/regionsim/internal/dev/tsv"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
)

// generationsRun is a run under Serial or Parallel, beside three of a real JVM.
type generationsRun struct {
	sim.Summary
	real tsv.Row
}

func replayGenerations(t *testing.T, s scenario.Scenario, measured tsv.Row) generationsRun {
	s.JDK = int(measured.Int(t, "jdk"))
	summary, _ := replay(t, s, measured)
	return generationsRun{summary, measured}
}

func (r generationsRun) youngOff(t *testing.T) float64 {
	return 100 * outside(t, r.Pauses[sim.Young], r.real, "young") / r.real.Float(t, "young")
}

func (r generationsRun) fullOff(t *testing.T) float64 {
	return outside(t, r.Pauses[sim.Full], r.real, "full")
}

func (r generationsRun) copiedOff(t *testing.T) float64 {
	return off(t, r.SurvivorBytes+r.PromotedBytes, r.real, "survivor_bytes", "promoted_bytes")
}

// misses names the limits that the run is outside of.
func (r generationsRun) misses(t *testing.T) []string {
	var missed []string
	miss := func(limit string, is bool) {
		if is {
			missed = append(missed, r.real["program"]+" "+r.real["config"]+": "+limit)
		}
	}
	miss("young pauses", r.youngOff(t) > 6)
	miss("full collections", r.fullOff(t) > 1)
	miss("bytes copied", math.Abs(r.copiedOff(t)) > 15)
	return missed
}

func replayAllGenerations(t *testing.T, file string, literal bool) (runs []generationsRun) {
	for _, measured := range tsv.Read(t, data+file) {
		s := recording(t, measured["program"])
		if literal {
			s = asReplayed(t, measured["program"])
		}
		runs = append(runs, replayGenerations(t, s, measured))
	}
	require.Len(t, runs, 22)
	return runs
}

func generationsTable(t *testing.T, runs []generationsRun) (figures *table, missed []string) {
	figures = newTable("Program", "Run", "Young pauses", "Real", "Full", "Real",
		"Survivor bytes", "Promoted bytes", "Both")
	for _, r := range runs {
		missed = append(missed, r.misses(t)...)
		figures.row("`%s` | `%s` | %d | %s | %d | %s | %+.1f%% | %+.1f%% | %+.1f%%",
			r.real["program"], r.real["config"],
			r.Pauses[sim.Young], realRange(r.real, "young"), r.Pauses[sim.Full], realRange(r.real, "full"),
			off(t, r.SurvivorBytes, r.real, "survivor_bytes"), off(t, r.PromotedBytes, r.real, "promoted_bytes"),
			r.copiedOff(t))
	}
	return figures, missed
}

func TestSerialAndParallelAgainstHotSpot(t *testing.T) {
	programs := replayAllGenerations(t, "generations.tsv", false)
	replays := replayAllGenerations(t, "generations-replayed.tsv", true)
	figures, missed := generationsTable(t, programs)
	publish(t, "generations", figures)
	assert.Empty(t, missed)

	totals := newTable("The JVM ran", "Young pauses", "Full collections", "Bytes copied")
	addTotals := func(what string, runs []generationsRun) (worstCopied float64) {
		var young, full, copied []float64
		for _, r := range runs {
			young = append(young, r.youngOff(t))
			full = append(full, r.fullOff(t))
			copied = append(copied, r.copiedOff(t))
		}
		medianYoung, worstYoung := spread(young)
		medianFull, worstFull := spread(full)
		medianCopied, worstCopied := spread(copied)
		totals.row("%s | %.1f / %.1f%% | %.0f / %.0f | %.1f / %.1f%%", what,
			medianYoung, worstYoung, medianFull, worstFull, medianCopied, worstCopied)
		return worstCopied
	}
	addTotals("the program", programs)
	assert.Less(t, addTotals("a replay of its recording", replays), 8.0)
	publish(t, "generations totals", totals)
	for _, r := range replays {
		assert.Empty(t, r.misses(t), "with the same objects and deaths, nothing may be outside a limit")
	}
}

func TestSerialAndParallelOnAThreadedService(t *testing.T) {
	s, err := scenario.Load(corpus.Path(t, "services", "cache", "lifetimes.csv.gz"))
	require.NoError(t, err)
	var runs []generationsRun
	for _, measured := range tsv.Read(t, corpus.Path(t, "services", "truth.tsv")) {
		if !strings.Contains(measured["flags"], "UseG1GC") {
			runs = append(runs, replayGenerations(t, s, measured))
		}
	}
	figures, missed := generationsTable(t, runs)
	publish(t, "generations service", figures)
	assert.Empty(t, missed)
}
