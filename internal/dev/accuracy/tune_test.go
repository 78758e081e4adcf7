package accuracy_test

import (
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/dev/tsv"
	"github.com/regionsim/regionsim/internal/jvm/gclog/logfile"
	"github.com/regionsim/regionsim/internal/observe/report"
	"github.com/regionsim/regionsim/internal/tune"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/units"
)

const tuned = "../../../testdata/tune/"

// realFigure returns gc_percent or pause_p99_ms from the logs of three real runs, in ascending order.
func realFigure(t *testing.T, runs, figure string) (values []float64) {
	for i := range 3 {
		log, err := logfile.Open(fmt.Sprintf("%s%s-%d.log.gz", tuned, runs, i+1))
		require.NoError(t, err)
		summary := log.Summary()
		values = append(values, map[string]float64{"gc_percent": summary.GCPercent, "pause_p99_ms": float64(summary.P99)}[figure])
	}
	slices.Sort(values)
	require.Positive(t, values[0])
	return values
}

// askAgain puts a stored question to today's search.
func askAgain(t *testing.T, source scenario.Scenario, logPath, minimize string, goal tune.Goal) *tune.Advice {
	log, err := logfile.Open(logPath)
	require.NoError(t, err)
	given, err := tune.AsLogged(source, log, log.Longest().JVM.Workers)
	require.NoError(t, err)
	advice, err := tune.Tune(t.Context(), tune.Request{
		Source: source, Given: given, Calibrated: true, Minimize: minimize, Goals: []tune.Goal{goal}, Jobs: runtime.GOMAXPROCS(0),
	})
	require.NoError(t, err)
	return advice
}

func predict(t *testing.T, s scenario.Scenario, flags string) scenario.Measurement {
	require.NoError(t, s.ApplyJVMFlags(flags))
	run, err := s.NewRun()
	require.NoError(t, err)
	m, err := run.Measure(t.Context())
	require.NoError(t, err)
	return m
}

func TestAdviceOnARealJVM(t *testing.T) {
	figures := newTable("Program", "Goal, and the advice", "Predicted", "Real", "Range", "Against the goal", "Defaults", "Time of `tune`")
	var missed, unsure []string
	for _, measured := range tsv.Read(t, tuned+"runs.tsv") {
		program := measured["program"]
		source, err := scenario.Load(filepath.Join(tuned, measured["recording"]))
		require.NoError(t, err)
		logPath := tuned + program + "/xmn64.log.gz"
		source = timedAs(t, source, logPath)
		goal, err := tune.ParseGoal(measured["goal"], source.Catalog)
		require.NoError(t, err)

		values, spell := realFigure(t, measured["logs"], goal.Figure), report.Describe(goal.Figure).Spell
		over := 100 * (values[1]/goal.Limit - 1)
		if over > 25 {
			missed = append(missed, program+" "+goal.String())
		}
		assert.Zero(t, measured.Int(t, "failed_runs"))
		ratio := measured.Float(t, "tune_s") / measured.Float(t, "run_s")
		assert.Less(t, ratio, 3.0)

		stored := predict(t, source, measured["flags"])
		predicted, _ := stored.Figure(goal.Figure)
		assert.LessOrEqual(t, predicted.Value, goal.Limit, "%s %v", program, goal)
		if measured["minimize"] == "heap_bytes" {
			again := askAgain(t, source, logPath, measured["minimize"], goal)
			if !again.Met {
				unsure = append(unsure, program)
			}
			assert.InEpsilon(t, float64(stored.PeakCommitted), float64(again.Predicted.HeapSize), 0.15,
				"%s: the real runs no longer stand for the advice, which is now %v", program, again.Line.Flags)
		}
		figures.row("`%s` | `%v`: %s | %s | %s | %s to %s | %+.0f%% | %s | %.1f runs", program, goal, advisedFlags(measured["flags"], stored.PeakCommitted),
			spell(predicted.Value), spell(values[1]), spell(values[0]), spell(values[2]), over,
			spell(realFigure(t, measured["defaults_logs"], goal.Figure)[1]), ratio)
	}
	assert.Empty(t, missed, "the page says why")
	assert.Equal(t, []string{"cache"}, unsure, "the page names where tune finds no room for its error")
	publish(t, "tune", figures)
}

// advisedFlags leaves out what every line has.
func advisedFlags(line string, heap units.Bytes) string {
	_, others, _ := strings.Cut(line, "-Xmx"+heap.String())
	return fmt.Sprintf("`-Xmx%v%s`", heap, strings.ReplaceAll(others, "-XX:", ""))
}
