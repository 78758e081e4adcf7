package accuracy_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var update = flag.Bool("update", false, "rewrite the tables of accuracy, and lower the ceilings of known misses")

// exact is false on processors where the last digit of a fit may differ from the published one.
const exact = runtime.GOARCH == "amd64"

const howToUpdate = "run REGIONSIM_LONG=1 go test ./internal/dev/accuracy -update"

// files guards the pages and the ceilings, which parallel tests rewrite.
var files sync.Mutex

// table is a Markdown table whose columns after the first two hold figures.
type table struct{ strings.Builder }

func newTable(headings ...string) *table {
	var t table
	t.row("%s", strings.Join(headings, " | "))
	t.WriteString("|---|---|" + strings.Repeat("--:|", len(headings)-2) + "\n")
	return &t
}

func (t *table) row(format string, args ...any) { fmt.Fprintf(t, "| "+format+" |\n", args...) }

// publish compares a table with the one between <!-- name --> and <!-- end -->, in the manual
// or in the README of the suite or of a folder of measurements.
func publish(t *testing.T, name string, figures *table) {
	files.Lock()
	defer files.Unlock()
	pages, err := filepath.Glob("../../../testdata/*/README.md")
	require.NoError(t, err)
	opening, closing := "<!-- "+name+" -->\n", "<!-- end -->"
	for _, page := range append(pages, suite+"README.md", "../../../docs/accuracy.md", "../../../docs/policies.md") {
		text, err := os.ReadFile(page)
		require.NoError(t, err)
		before, rest, _ := strings.Cut(string(text), opening)
		old, after, found := strings.Cut(rest, closing)
		if !found {
			continue
		}
		if *update {
			require.NoError(t, os.WriteFile(page, []byte(before+opening+figures.String()+closing+after), 0o600))
		} else if exact {
			assert.Equal(t, figures.String(), old, howToUpdate)
		}
		return
	}
	t.Errorf("no page has a place for the table %q", name)
}
