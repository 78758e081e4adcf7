package outfile

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/regionsim/regionsim/internal/base/textio"
)

// Claim refuses an output that another command has claimed and not released. A claim ends with its
// process. It is a lock on a hidden file beside the output, since the output itself gets replaced.
func Claim(path string) (release func(), err error) {
	target := path
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		target = resolved
	}
	if info, err := os.Stat(target); err == nil && !info.Mode().IsRegular() {
		return func() {}, nil
	}
	name := sha256.Sum256([]byte(filepath.Base(target))) // the output's own name may be as long as a name can be
	lock := flock.New(filepath.Join(filepath.Dir(target), fmt.Sprintf(".regionsim-%x.lock", name[:6])), flock.SetPermissions(0o666))
	for {
		locked, err := lock.TryLock()
		switch {
		case err != nil: // some cluster file systems have no locks, and a sweep must still run there
			_ = os.Remove(lock.Path())
			return func() {}, nil
		case !locked:
			return nil, textio.Errorf(path, 0, "another regionsim is writing this file; wait for it, or choose another name")
		case stillNamed(lock):
			return func() { unlock(lock) }, nil
		}
		_ = lock.Unlock()
	}
}

// stillNamed is false if the last holder removed the file between our opening it and locking it.
func stillNamed(lock *flock.Flock) bool {
	held, err := lock.Stat()
	if err != nil {
		return true
	}
	named, err := os.Stat(lock.Path())
	return err == nil && os.SameFile(held, named)
}

func unlock(lock *flock.Flock) {
	err := os.Remove(lock.Path())
	_ = lock.Unlock()
	if err != nil { // Windows removes no file that is open
		_ = os.Remove(lock.Path())
	}
}
