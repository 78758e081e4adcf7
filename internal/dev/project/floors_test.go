// Package project_test checks the project as a whole: its layers, its public packages and its manual.
package project_test

import (
	"go/build"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	root   = "../../.."
	module = "github.com/regionsim/regionsim/"
)

var (
	floorRow    = regexp.MustCompile(`(?m)^\| (\d) \| ([^|]+) \|`)
	packageName = regexp.MustCompile("`([^`]+?)(?:/\\.\\.\\.)?`")
)

// floors is the table of docs/architecture.md, by package.
type floors map[string]int

func readFloors(t *testing.T) floors {
	page, err := os.ReadFile(root + "/docs/architecture.md")
	require.NoError(t, err)
	table := floors{}
	for _, row := range floorRow.FindAllStringSubmatch(string(page), -1) {
		for _, name := range packageName.FindAllStringSubmatch(row[2], -1) {
			require.DirExists(t, filepath.Join(root, name[1]))
			table[name[1]] = int(row[1][0] - '0')
		}
	}
	return table
}

// of gives a package that is not listed its parent's floor.
func (f floors) of(t *testing.T, pkg string) int {
	for at := pkg; at != "."; at = path.Dir(at) {
		if floor, listed := f[at]; listed {
			return floor
		}
	}
	require.Failf(t, "no floor", "give %s a floor in docs/architecture.md", pkg)
	return 0
}

// packages returns those that have code besides tests, by their path in the module.
func packages(t *testing.T) map[string]*build.Package {
	found := map[string]*build.Package{}
	require.NoError(t, fs.WalkDir(os.DirFS(root), ".", func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() || dir == "." {
			return err
		}
		if name := entry.Name(); name == "testdata" || name == "node_modules" || name[0] == '.' {
			return fs.SkipDir
		}
		if pkg, err := build.ImportDir(filepath.Join(root, dir), 0); err == nil && len(pkg.GoFiles) > 0 {
			found[dir] = pkg
		}
		return nil
	}))
	require.Contains(t, found, "sim/g1")
	return found
}

func TestNoPackageImportsFromAFloorAbove(t *testing.T) {
	table := readFloors(t)
	for name, pkg := range packages(t) {
		floor := table.of(t, name)
		for _, imported := range pkg.Imports {
			if ours, ok := strings.CutPrefix(imported, module); ok {
				assert.LessOrEqual(t, table.of(t, ours), floor, "%s imports %s", name, ours)
			}
		}
	}
}

func TestTheCoreHasNoClockFileOrLock(t *testing.T) {
	all := packages(t)
	core := strings.Fields("region region/numa heap plab survivor collectionset sim sim/balanced sim/g1")
	for _, name := range core {
		for _, banned := range []string{"time", "os", "io", "log", "sync", "sync/atomic", "math/rand", "unsafe"} {
			assert.NotContains(t, all[name].Imports, banned, name)
		}
	}
}

func TestEveryPublicPackageHasACommentAndARunnableExample(t *testing.T) {
	for name, pkg := range packages(t) {
		if pkg.IsCommand() || strings.Contains("/"+name, "/internal/") {
			continue
		}
		assert.NotEmpty(t, pkg.Doc, name)
		var tests string
		for _, file := range append(pkg.TestGoFiles, pkg.XTestGoFiles...) {
			text, err := os.ReadFile(filepath.Join(pkg.Dir, file))
			require.NoError(t, err)
			tests += string(text)
		}
		assert.True(t, strings.Contains(tests, "\nfunc Example") && strings.Contains(tests, "// Output:"),
			"%s has no runnable example", name)
	}
}
