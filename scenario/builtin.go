package scenario

import (
	"embed"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/internal/base/suggest"
	"github.com/regionsim/regionsim/internal/base/textio"
)

//go:embed builtin
var builtinFiles embed.FS

// builtinPrefix marks a trace that is embedded, as in "builtin:h2".
const builtinPrefix = "builtin:"

func isBuiltinTrace(path string) bool { return strings.HasPrefix(path, builtinPrefix) }

// builtinPaths lists the embedded scenarios. The number that starts a lesson's file name only
// puts it in order.
func builtinPaths() (names, paths []string) {
	programs, _ := fs.Glob(builtinFiles, "builtin/*.yaml")
	class, _ := fs.Glob(builtinFiles, "builtin/class/*.yaml")
	lessons, _ := fs.Glob(builtinFiles, "builtin/lessons/*.yaml")
	paths = slices.Concat(programs, class, lessons)
	for _, file := range paths {
		names = append(names, strings.TrimLeft(strings.TrimSuffix(path.Base(file), ".yaml"), "0123456789-"))
	}
	return names, paths
}

// Builtins returns the names of the built-in scenarios, with the lessons last, in teaching order.
func Builtins() []string {
	names, _ := builtinPaths()
	return names
}

// BuiltinFile returns a built-in scenario as a file to start from, comments and all.
func BuiltinFile(name string) ([]byte, error) {
	names, paths := builtinPaths()
	known, ok := suggest.Choice(name, names)
	if !ok {
		return nil, textio.Errorf("", 0, "there is no built-in scenario %.40q; %s", name, suggest.Fix(name, names))
	}
	return builtinFiles.ReadFile(paths[slices.Index(names, known)])
}

// Builtin returns a built-in scenario. Unlike [Catalog.Load], it never takes the name for a path.
func (c Catalog) Builtin(name string) (Scenario, error) {
	text, err := BuiltinFile(name)
	if err != nil {
		return Scenario{}, err
	}
	name, _ = suggest.Choice(name, Builtins())
	s, err := c.parse(name, "", string(text))
	for l := s.origins; l != nil; l = l.below { // nothing shares them yet
		l.builtin = true
	}
	return s, err
}
