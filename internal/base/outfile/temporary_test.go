package outfile

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func filesHere(t *testing.T) []string {
	names, err := filepath.Glob("*")
	require.NoError(t, err)
	return names
}

func TestNothingExistsBeforeTheFirstWrite(t *testing.T) {
	t.Chdir(t.TempDir())
	f, err := Create("page.html", Page)
	require.NoError(t, err)
	defer f.Discard()
	assert.Empty(t, filesHere(t))
}

func TestAnOutputRemovesWhatKilledCommandsLeft(t *testing.T) {
	t.Chdir(t.TempDir())
	age := func(path string) {
		require.NoError(t, os.Chtimes(path, time.Time{}, time.Now().Add(-2*abandonedAfter)))
	}
	leave := func(target string) string {
		file, err := createTemporary(target)
		require.NoError(t, err)
		require.NoError(t, file.Close())
		return file.Name()
	}
	leave("page.html")
	age(leave("abandoned.html"))
	inUse := leave("in-use.html")

	released, held := hiddenStem("killed.csv")+lockSuffix, hiddenStem("running.csv")+lockSuffix
	require.NoError(t, os.WriteFile(released, nil, 0o600))
	release, err := Claim("running.csv")
	require.NoError(t, err)
	defer release()
	age(released)
	age(held)

	require.NoError(t, WriteBytes("page.html", Page, nil))
	assert.ElementsMatch(t, []string{"page.html", inUse, held}, filesHere(t))
}

func TestAClaimIsExclusiveUntilReleased(t *testing.T) {
	t.Chdir(t.TempDir())
	release, err := Claim("runs.csv")
	require.NoError(t, err)
	_, err = Claim("./runs.csv")
	require.ErrorContains(t, err, "another regionsim is writing")
	release()
	assert.Empty(t, filesHere(t))
}

// Linux shows the mode in which a file is open as the permissions of its link in /proc/self/fd.
func TestTheLockIsOpenForWriting(t *testing.T) {
	t.Chdir(t.TempDir())
	release, err := Claim("runs.csv")
	require.NoError(t, err)
	defer release()
	descriptors, _ := filepath.Glob("/proc/self/fd/*")
	if len(descriptors) == 0 {
		t.Skip("this system has no /proc/self/fd")
	}
	var mode fs.FileMode
	for _, descriptor := range descriptors {
		if info, err := os.Lstat(descriptor); err == nil && sameFile(descriptor, hiddenStem("runs.csv")+lockSuffix) {
			mode = info.Mode()
		}
	}
	assert.NotZero(t, mode&0o200)
}

func TestOnlyAFileSystemWithoutLocksExcusesAClaim(t *testing.T) {
	for errno, want := range map[syscall.Errno]bool{
		syscall.ENOSYS: true, syscall.EOPNOTSUPP: true, syscall.ENOLCK: true,
		syscall.EBADF: false, syscall.EIO: false, syscall.EACCES: false,
	} {
		assert.Equal(t, want, hasNoLocks(errno), errno)
	}
	t.Chdir(t.TempDir())
	require.NoError(t, os.Mkdir(hiddenStem("runs.csv")+lockSuffix, 0o700))
	_, err := Claim("runs.csv")
	assert.ErrorContains(t, err, "cannot take the lock")
}
