// Package accuracy_test compares the simulator with real JVMs. It keeps three things true: the totals
// in docs/accuracy.md, the tables of single runs in testdata/*/README.md, and testdata/ceilings.tsv,
// which says how far each known miss may be off. To rewrite them after a change to the model:
//
//	REGIONSIM_LONG=1 go test ./internal/dev/accuracy -update
//
// That lowers ceilings and never raises one. Add -accept to admit a new miss or a worse one.
package accuracy_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/dev/corpus"
	"github.com/regionsim/regionsim/internal/dev/tsv"
	"github.com/regionsim/regionsim/internal/jvm/calibration"
	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/internal/jvm/gclog/logfile"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
)

const (
	data  = "../../../testdata/programs/"
	suite = "../../../suite/"
)

var (
	programs   = []string{"h2", "lucene", "javac"}
	fixedYoung = []string{"xmn16", "xmn32", "xmn64", "xmn128", "xmn32-tt2"}
)

// truth returns the medians of three runs of a real JVM.
func truth(t *testing.T, program, config string) tsv.Row {
	rows := tsv.Read(t, data+"truth.tsv")
	i := slices.IndexFunc(rows, func(row tsv.Row) bool { return row["program"] == program && row["config"] == config })
	return rows[i]
}

func runName(measured tsv.Row) string { return measured["program"] + " " + measured["config"] }

func load(t *testing.T, source string) scenario.Scenario {
	s, err := scenario.Load(source)
	require.NoError(t, err)
	return s
}

func recording(t *testing.T, program string) scenario.Scenario {
	return load(t, suite+program+".csv.gz")
}

// asReplayed returns what a JVM played in place of a program: an earlier recording, with a checkpoint every MiB.
func asReplayed(t *testing.T, program string) scenario.Scenario {
	s := load(t, corpus.Path(t, "programs", program, "lifetimes.csv.gz"))
	s.Workload.Literal = true
	return s
}

func openLog(t *testing.T, path string) *gclog.Log {
	log, err := logfile.Open(path)
	require.NoError(t, err)
	return log
}

// timedAs gives a scenario the costs that --calibrate draws from a log.
func timedAs(t *testing.T, s scenario.Scenario, logPath string) scenario.Scenario {
	c, err := calibration.For(t.Context(), s, openLog(t, logPath))
	require.NoError(t, err)
	s.Cost = c.Cost
	return s
}

// replay runs a scenario with the flags that the real JVM had.
func replay(t *testing.T, s scenario.Scenario, measured tsv.Row) (summary sim.Summary, warnings []string) {
	require.NoError(t, s.ApplyJVMFlags(measured["flags"]))
	run, err := s.NewRun()
	require.NoError(t, err)
	summary, err = run.Execute(t.Context())
	require.NoError(t, err)
	require.Equal(t, sim.OK, summary.Outcome)
	return summary, run.Warnings()
}

func measure(t *testing.T, s scenario.Scenario) scenario.Measurement {
	run, err := s.NewRun()
	require.NoError(t, err)
	m, err := run.Measure(t.Context())
	require.NoError(t, err)
	return m
}

type number interface{ ~int | ~int64 | ~float64 }

// total adds up the medians of some columns, or with the suffix _min or _max one end of their ranges.
func total(t *testing.T, measured tsv.Row, suffix string, columns ...string) (sum float64) {
	for _, column := range columns {
		sum += measured.Float(t, column+suffix)
	}
	return sum
}

// off returns the error of a simulated figure, in percent of the sum of some measured ones.
func off[T number](t *testing.T, simulated T, measured tsv.Row, columns ...string) float64 {
	return 100 * (float64(simulated)/total(t, measured, "", columns...) - 1)
}

// beyond returns a figure's error from the nearer end of the real runs' range, in percent.
func beyond[T number](t *testing.T, simulated T, measured tsv.Row, columns ...string) float64 {
	low, high := total(t, measured, "_min", columns...), total(t, measured, "_max", columns...)
	nearest := min(max(float64(simulated), low), high)
	return 100 * (float64(simulated)/nearest - 1)
}

// outside returns how far a count is from the nearer end of the real runs' range.
func outside(t *testing.T, simulated int, measured tsv.Row, column string) float64 {
	low, high := measured.Float(t, column+"_min"), measured.Float(t, column+"_max")
	return max(0, low-float64(simulated), float64(simulated)-high)
}

// realRange spells the least and the greatest of the real runs.
func realRange(measured tsv.Row, column string) string {
	return strings.Join(slices.Compact([]string{measured[column+"_min"], measured[column+"_max"]}), " to ")
}

// spread returns the median and the worst of some errors, by magnitude.
func spread(errors []float64) (median, worst float64) {
	sizes := make([]float64, len(errors))
	for i, e := range errors {
		sizes[i] = math.Abs(e)
	}
	slices.Sort(sizes)
	n := len(sizes)
	return (sizes[(n-1)/2] + sizes[n/2]) / 2, sizes[n-1]
}
