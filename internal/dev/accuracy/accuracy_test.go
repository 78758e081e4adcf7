// Package accuracy_test compares the simulator with real JVMs, and keeps the tables of
// docs/accuracy.md true. To rewrite them:
//
//	go test ./internal/dev/accuracy -update
package accuracy_test

import (
	"flag"
	"fmt"
	"math"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/dev/tsv"
	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/internal/jvm/gclog/logfile"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
)

var update = flag.Bool("update", false, "rewrite the tables of docs/accuracy.md")

const (
	page = "../../../docs/accuracy.md"
	data = "../../../testdata/programs/"
)

var (
	programs   = []string{"h2", "lucene", "javac"}
	fixedYoung = []string{"xmn16", "xmn32", "xmn64", "xmn128", "xmn32-tt2"}
)

// truth returns the medians of three runs of a real JVM.
func truth(t *testing.T, program, config string) tsv.Row {
	rows := tsv.Read(t, data+"truth.tsv")
	return rows[slices.IndexFunc(rows, func(row tsv.Row) bool { return row["program"] == program && row["config"] == config })]
}

func recording(t *testing.T, program string) scenario.Scenario {
	source := data + program + "/lifetimes.csv.gz"
	if program == "h2" {
		source = "../../../scenario/builtin/h2.csv.gz"
	}
	s, err := scenario.Load(source)
	require.NoError(t, err)
	return s
}

func realLog(t *testing.T, program, config string) *gclog.Log {
	log, err := logfile.Open(data + program + "/" + config + ".log.gz")
	require.NoError(t, err)
	return log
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

// off returns the error of a simulated figure, in percent of the sum of some measured ones.
func off[T ~int | ~int64 | ~float64](t *testing.T, simulated T, measured tsv.Row, columns ...string) float64 {
	var sum float64
	for _, column := range columns {
		sum += measured.Float(t, column)
	}
	return 100 * (float64(simulated)/sum - 1)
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

// table is a Markdown table whose columns after the first two hold figures.
type table struct{ strings.Builder }

func newTable(headings ...string) *table {
	var t table
	t.row("%s", strings.Join(headings, " | "))
	t.WriteString("|---|---|" + strings.Repeat("--:|", len(headings)-2) + "\n")
	return &t
}

func (t *table) row(format string, args ...any) { fmt.Fprintf(t, "| "+format+" |\n", args...) }

// publish compares a table with the one that the page has between two marks.
func publish(t *testing.T, name string, figures *table) {
	text, err := os.ReadFile(page)
	require.NoError(t, err)
	opening, closing := "<!-- "+name+" -->\n", "<!-- end -->"
	before, rest, _ := strings.Cut(string(text), opening)
	old, after, found := strings.Cut(rest, closing)
	require.True(t, found, "the page has no place for %q", name)
	switch {
	case *update:
		require.NoError(t, os.WriteFile(page, []byte(before+opening+figures.String()+closing+after), 0o600))
	case runtime.GOARCH == "amd64": // elsewhere the last digit of a fit may differ
		require.Equal(t, figures.String(), old, "run go test ./internal/dev/accuracy -update")
	}
}
