// Package long is the one switch for tests that take long. They run when REGIONSIM_LONG is set, as it
// is in CI. It is a variable of the environment because go test refuses a flag that some packages lack.
package long

import (
	"os"
	"testing"
)

// Wanted reports whether the long tests run. A test may ask it to choose how many cases to try.
func Wanted() bool { return os.Getenv("REGIONSIM_LONG") != "" }

// Only skips the test unless the long tests run. It is for a test of over two seconds of CPU time.
func Only(t testing.TB) {
	t.Helper()
	if !Wanted() {
		t.Skip("a long test: set REGIONSIM_LONG=1 to run it")
	}
}
