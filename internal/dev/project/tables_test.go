package project_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/observe/report"
)

var update = flag.Bool("update", false, "rewrite the manual's tables of settings, flags and figures")

// generated checks, or rewrites, the part of a page between <!-- name --> and <!-- end -->.
func generated(t *testing.T, page, name, want string) {
	t.Helper()
	path, opening, closing := root+"/docs/"+page, "<!-- "+name+" -->\n", "<!-- end -->"
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	before, rest, _ := strings.Cut(string(text), opening)
	old, after, found := strings.Cut(rest, closing)
	require.True(t, found, "%s has no part called %s", page, name)
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(before+opening+want+closing+after), 0o644))
		return
	}
	require.Equal(t, want, old, "run go test ./internal/dev/project -run Tables -update")
}

// table is a Markdown table, as it is being written.
type table struct{ strings.Builder }

func newTable(headings ...string) *table {
	t := &table{}
	t.row(headings...)
	t.WriteString(strings.Repeat("|---", len(headings)) + "|\n")
	return t
}

func (t *table) row(cells ...string) {
	t.WriteString(strings.ReplaceAll(fmt.Sprintf("| %s |\n", strings.Join(cells, " | ")), "|  |", "| |"))
}

func code(text string) string { return "`" + text + "`" }

func TestTablesOfFigures(t *testing.T) {
	covers := map[report.Coverage]string{report.Given: "Setting", report.WholeRun: "Whole run", report.AfterWarmup: "After warm-up"}
	figures := newTable("Key", "Covers", "Meaning")
	for _, coverage := range []report.Coverage{report.Given, report.WholeRun, report.AfterWarmup} {
		for _, figure := range report.Figures() {
			if figure.Span == coverage && !strings.HasPrefix(figure.Name, "pauses_") {
				figures.row(code(figure.Name), covers[coverage], figure.Help)
			}
		}
	}
	generated(t, "output.md", "figures", figures.String())
}
