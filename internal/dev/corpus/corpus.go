// Package corpus finds, for tests, the public traces and logs that may not be shipped with the project.
package corpus

import (
	"cmp"
	"os"
	"path/filepath"
	"testing"
)

// Path returns the path of a file or folder in the corpus, and skips the test when there is no
// corpus. The corpus is the folder that REGIONSIM_CORPUS names, or else ../shared/data from the
// project's root.
func Path(t testing.TB, elem ...string) string {
	t.Helper()
	dir := location(Root(t))
	if _, err := os.Stat(dir); err != nil {
		t.Skip("corpus not found: set REGIONSIM_CORPUS to run this test")
	}
	return filepath.Join(append([]string{dir}, elem...)...)
}

// location returns where the corpus is for a project at root, whether or not it is there.
func location(root string) string {
	return cmp.Or(os.Getenv("REGIONSIM_CORPUS"), filepath.Join(root, "..", "shared", "data"))
}

// Root returns the project's root folder.
func Root(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	for err == nil && dir != filepath.Dir(dir) {
		if _, missing := os.Stat(filepath.Join(dir, "go.mod")); missing == nil {
			return dir
		}
		dir = filepath.Dir(dir)
	}
	t.Fatalf("no go.mod above the test's folder (%v)", err)
	return ""
}
