package project_test

import (
	"cmp"
	"go/scanner"
	"go/token"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/scenario"
)

// mayName lists the only files and folders whose code may name a collector. All other code reads a
// definition, so that it works for a collector that it has never heard of.
var mayName = []string{
	// The collectors themselves, and the list of them.
	"sim/", "scenario/collectors.go",
	// What the manual shows, or users' files hold, under their names.
	"scenario/scenario.go", "scenario/migrate.go",
	"internal/observe/report/ownparts.go", "simtest/",
	// The formats of real JVMs.
	"scenario/internal/jvmflags/", "internal/jvm/", "tgc/", "internal/observe/verbosegc/",
	"internal/observe/report/xlog_g1.go", "internal/observe/report/xlog_generations.go",
	"internal/observe/report/xlog_zgc.go",
	"internal/observe/chart/gclog",
	// The name of the key that the study and the examples in help vary.
	"internal/experiment/experiment.go",
	// Programs and rigs that pick a collector to run, or have one of their own.
	"examples/", "internal/observe/profile/", "internal/dev/", "workload/internal/rig/",
}

// namesIn returns the identifiers and strings of a source file that stand for a collector: its
// name, its title, one of its keys, or a kind of pause. Comments and sentences of help may say anything.
func namesIn(source []byte, isName *regexp.Regexp) []string {
	var found []string
	var tokens scanner.Scanner
	tokens.Init(token.NewFileSet().AddFile("", -1, len(source)), source, nil, 0)
	for before, qualifier := "", ""; ; {
		_, kind, text := tokens.Scan()
		switch kind {
		case token.EOF:
			return found
		case token.PERIOD:
			qualifier = before + "."
			continue
		case token.IDENT:
			if isName.MatchString(qualifier + text) {
				found = append(found, qualifier+text)
			}
		case token.STRING:
			if isName.MatchString(text) {
				found = append(found, text)
			}
		}
		before, qualifier = text, ""
	}
}

func collectorNames() *regexp.Regexp {
	var names []string
	for _, d := range scenario.Default().Collectors() {
		names = append(names, regexp.QuoteMeta(d.Name), regexp.QuoteMeta(d.Title))
	}
	return regexp.MustCompile(`^"(.*/sim/)?(` + strings.Join(names, "|") + `)(\.[\w.]*)?"$` +
		`|(^|\.)(G1|Balanced)$|^sim\.(Partial|MarkIncrement|Global|Young|Mixed|Remark|Cleanup|Full)$`)
}

func TestOnlyAFewFilesNameACollector(t *testing.T) {
	isName := collectorNames()
	planted := `if s.Collector == scenario.G1 || name == "balanced" || p.Kind == sim.Full { set("g1.young_size", "a real G1 log") } // G1`
	require.Equal(t, []string{"scenario.G1", `"balanced"`, "sim.Full", `"g1.young_size"`}, namesIn([]byte(planted), isName))

	project := os.DirFS(root)
	require.NoError(t, fs.WalkDir(project, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() == "node_modules" || entry.Name() == "testdata" {
			return cmp.Or(err, fs.SkipDir)
		}
		isSource := strings.HasSuffix(path, ".js") || strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go")
		if !isSource || slices.ContainsFunc(mayName, func(allowed string) bool { return strings.HasPrefix(path, allowed) }) {
			return nil
		}
		source, err := fs.ReadFile(project, path)
		assert.Empty(t, namesIn(source, isName), "%s should read the collector's definition", path)
		return err
	}))
}
