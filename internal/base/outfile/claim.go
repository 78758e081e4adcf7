package outfile

import (
	"context"
	"errors"
	"os"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"github.com/regionsim/regionsim/internal/base/textio"
)

// claimPatience outlasts the moment for which removeIfUnlocked, in another command, holds a lock.
const claimPatience = 300 * time.Millisecond

// Claim refuses an output that another command has claimed and not released. A claim ends with its
// process. It is a lock on a hidden file beside the output, since the output itself gets replaced.
func Claim(path string) (release func(), err error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return func() {}, nil
	}
	lock := newLock(hiddenStem(resolve(path)) + lockSuffix)
	for {
		switch err := acquire(lock); {
		case errors.Is(err, context.DeadlineExceeded):
			return nil, textio.Errorf(path, 0,
				"another regionsim is writing this file; wait for it, or choose another name")
		case hasNoLocks(err): // a sweep must still run on such a cluster
			_ = os.Remove(lock.Path())
			return func() {}, nil
		case err != nil:
			return nil, textio.Errorf(path, 0, "cannot take the lock %s: %w", lock.Path(), cause(err))
		case stillNamed(lock):
			return func() { unlock(lock) }, nil
		}
		_ = lock.Unlock()
	}
}

// newLock opens its file for writing, as NFS refuses an exclusive lock otherwise.
func newLock(path string) *flock.Flock {
	return flock.New(path, flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666))
}

func acquire(lock *flock.Flock) error {
	ctx, cancel := context.WithTimeout(context.Background(), claimPatience)
	defer cancel()
	_, err := lock.TryLockContext(ctx, claimPatience/10)
	return err
}

// hasNoLocks reports whether an error says that the file system cannot lock any file: Lustre mounted
// without flock answers ENOSYS, and NFS without its lock daemon ENOLCK.
func hasNoLocks(err error) bool {
	return errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.ENOLCK)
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

// removeIfUnlocked removes the lock file of a command that has ended.
func removeIfUnlocked(path string) {
	lock := newLock(path)
	defer lock.Close()
	if locked, _ := lock.TryLock(); locked && stillNamed(lock) {
		unlock(lock)
	}
}
