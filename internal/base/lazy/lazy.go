// Package lazy puts off compiling a regular expression until it is used. The command has about a
// hundred, of which a run needs a few, and compiling all of them would be a third of its start.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp returns a function that compiles the pattern when it is first called, and panics if it is invalid.
func Regexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
