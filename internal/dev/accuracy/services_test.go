package accuracy_test

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/dev/corpus"
	"github.com/regionsim/regionsim/internal/dev/tsv"
	"github.com/regionsim/regionsim/internal/jvm/fit"
	"github.com/regionsim/regionsim/internal/jvm/gclog/logfile"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

const services = "../../../testdata/services/"

// beyond returns a figure's error from the nearer end of the real runs' range, in percent.
func beyond[T ~int | ~int64 | ~float64](t *testing.T, simulated T, measured tsv.Row, columns ...string) float64 {
	var low, high float64
	for _, column := range columns {
		low, high = low+measured.Float(t, column+"_min"), high+measured.Float(t, column+"_max")
	}
	return 100 * (float64(simulated)/min(max(float64(simulated), low), high) - 1)
}

// timedAs gives a scenario the costs that --calibrate draws from a log.
func timedAs(t *testing.T, s scenario.Scenario, path string) scenario.Scenario {
	log, err := logfile.Open(path)
	require.NoError(t, err)
	calibration, err := fit.CalibrateFor(t.Context(), s, log)
	require.NoError(t, err)
	s.Cost = calibration.Cost
	return s
}

// g1Run is a run beside three of a real JVM.
type g1Run struct {
	sim.Summary
	longest units.Millis
	real    tsv.Row
}

func replayG1(t *testing.T, s scenario.Scenario, measured tsv.Row) g1Run {
	s.JDK = int(measured.Int(t, "jdk"))
	require.NoError(t, s.ApplyJVMFlags(measured["flags"]))
	run, err := s.NewRun()
	require.NoError(t, err)
	result := g1Run{real: measured}
	run.Simulator.Observe(func(p *sim.Pause) error { result.longest = max(result.longest, p.Duration); return nil }, 0)
	result.Summary, err = run.Execute(t.Context())
	require.NoError(t, err)
	return result
}

func (r g1Run) name() string { return r.real["program"] + " " + r.real["config"] }

func (r g1Run) evacuations() int { return r.Pauses[sim.Young] + r.Pauses[sim.Mixed] }

func (r g1Run) realEvacuations(t *testing.T) string {
	sum := func(end string) string { return fmt.Sprint(r.real.Int(t, "young"+end) + r.real.Int(t, "mixed"+end)) }
	return realRange(tsv.Row{"_min": sum("_min"), "_max": sum("_max")}, "")
}

// ownSizingRuns replays the runs of a folder in which G1 chose its young size, each calibrated on its
// program's xmn64 log.
func ownSizingRuns(t *testing.T, folder string) (runs []g1Run) {
	programs := map[string]scenario.Scenario{}
	for _, measured := range tsv.Read(t, filepath.Join(folder, "truth.tsv")) {
		if strings.Contains(measured["flags"], "-Xmn") {
			continue
		}
		program := measured["program"]
		if _, loaded := programs[program]; !loaded {
			s, err := scenario.Load(filepath.Join(folder, program, "lifetimes.csv.gz"))
			require.NoError(t, err)
			programs[program] = timedAs(t, s, filepath.Join(folder, program, "xmn64.log.gz"))
		}
		runs = append(runs, replayG1(t, programs[program], measured))
	}
	return runs
}

// ownSizingTable returns the runs that are outside a limit too.
func ownSizingTable(t *testing.T, runs []g1Run) (figures *table, missed []string) {
	figures = newTable("Program", "Run", "Young + mixed", "Real", "Largest heap", "Cycles", "Real", "Full", "Real", "Pause time", "Longest pause")
	for _, r := range runs {
		pauses, peak := beyond(t, r.evacuations(), r.real, "young", "mixed"), beyond(t, r.PeakCommitted, r.real, "peak_committed_bytes")
		time := beyond(t, r.TotalPause, r.real, "pause_ms")
		for _, limit := range []struct {
			name        string
			error, most float64
		}{
			{"pauses", pauses, 20}, {"largest heap", peak, 25},
			{"cycles", outside(t, r.ConcurrentCycles, r.real, "concurrent_cycles"), 2}, {"pause time", time, 30},
		} {
			if math.Abs(limit.error) > limit.most {
				missed = append(missed, r.name()+": "+limit.name)
			}
		}
		figures.row("`%s` | `%s` | %d | %s | %+.0f%% | %d | %s | %d | %s | %+.0f%% | %+.0f%%", r.real["program"], r.real["config"],
			r.evacuations(), r.realEvacuations(t), peak, r.ConcurrentCycles, realRange(r.real, "concurrent_cycles"),
			r.Pauses[sim.Full], realRange(r.real, "full"), time, beyond(t, r.longest, r.real, "pause_max_ms"))
	}
	return figures, missed
}

func ownSizingTotals(t *testing.T, runs []g1Run) *table {
	var pauses, peaks, cycles, times, longest []float64
	for _, r := range runs {
		pauses, times = append(pauses, beyond(t, r.evacuations(), r.real, "young", "mixed")), append(times, beyond(t, r.TotalPause, r.real, "pause_ms"))
		cycles = append(cycles, outside(t, r.ConcurrentCycles, r.real, "concurrent_cycles"))
		longest = append(longest, beyond(t, r.longest, r.real, "pause_max_ms"))
		if strings.HasPrefix(r.real["config"], "growing") {
			peaks = append(peaks, beyond(t, r.PeakCommitted, r.real, "peak_committed_bytes"))
		}
	}
	totals := newTable("Quantity", "Limit, median / worst", "Median error", "Worst error")
	add := func(name, limit, unit string, errors []float64) float64 {
		median, worst := spread(errors)
		totals.row("%s | %s | %.0f%s | %.0f%s", name, limit, median, unit, worst, unit)
		return median
	}
	assert.LessOrEqual(t, add("young and mixed pauses", "8 / 20%", "%", pauses), 8.0)
	add("largest heap, when it grows", "25%", "%", peaks)
	add("marking cycles", "2", "", cycles)
	assert.LessOrEqual(t, add("total pause time", "10 / 30%", "%", times), 10.0)
	add("longest pause", "none", "%", longest)
	return totals
}

func TestG1WithItsOwnSizing(t *testing.T) {
	runs := ownSizingRuns(t, services)
	figures, missed := ownSizingTable(t, runs)
	assert.Equal(t, []string{
		"session growing-25: pause time", "session goal-25: pauses", "session goal-25: pause time",
		"session tight-11: pauses", "session tight-11: cycles",
		"script goal: pauses", "script goal-25: pauses", "script goal-25: pause time", "script tight-25: pauses",
	}, missed, "the page says why")
	publish(t, "own sizing", figures)
	publish(t, "own sizing totals", ownSizingTotals(t, runs))
}

func TestG1WithItsOwnSizingFromARecordingOfVersion1(t *testing.T) {
	figures, missed := ownSizingTable(t, ownSizingRuns(t, corpus.Path(t, "services")))
	assert.Empty(t, missed)
	publish(t, "own sizing, version 1", figures)
}

func TestSparseRecordingsWithAFixedYoungSize(t *testing.T) {
	figures := newTable("Program", "Run", "Young pauses", "Real", "Survivor bytes", "Promoted bytes", "Both")
	var missed []string
	for _, measured := range append(tsv.Read(t, services+"truth.tsv"), tsv.Read(t, data+"truth.tsv")...) {
		program := measured["program"]
		if !strings.HasPrefix(measured["config"], "xmn") || program == "lucene" || program == "javac" {
			continue
		}
		s, err := scenario.Load(services + program + "/lifetimes.csv.gz")
		require.NoError(t, err)
		if measured["jdk"] == "" {
			measured["jdk"] = "17"
		}
		r := replayG1(t, s, measured)
		survivor, promoted := off(t, r.SurvivorBytes, measured, "survivor_bytes"), off(t, r.PromotedBytes, measured, "promoted_bytes")
		both := off(t, r.SurvivorBytes+r.PromotedBytes, measured, "survivor_bytes", "promoted_bytes")
		young := measured.Float(t, "young")
		if math.Abs(float64(r.evacuations())-young) > max(1, 0.03*young) || math.Abs(survivor) > 12 || math.Abs(promoted) > 25 || math.Abs(both) > 10 {
			missed = append(missed, r.name())
		}
		figures.row("`%s` | `%s` | %d | %s | %+.1f%% | %+.1f%% | %+.1f%%", program, measured["config"], r.evacuations(), realRange(measured, "young"),
			survivor, promoted, both)
	}
	assert.Equal(t, []string{"session xmn64", "session xmn64-11", "session xmn64-21", "script xmn64", "script xmn192"}, missed, "the page says why")
	publish(t, "sparse", figures)
}
