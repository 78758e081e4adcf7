package outfile_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/base/outfile"
	"github.com/regionsim/regionsim/internal/base/textio"
)

func earlierFile(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "résumé of runs.csv")
	require.NoError(t, os.WriteFile(path, []byte("earlier"), 0o600))
	return path
}

func writing(text string, result error) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return errors.Join(err, result)
	}
}

func assertAloneWith(t *testing.T, path, want string) {
	t.Helper()
	got, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, want, string(got))
	entries, err := os.ReadDir(filepath.Dir(path))
	require.NoError(t, err)
	assert.Len(t, entries, 1)
}

func TestCommitReplacesAndKeepsTheMode(t *testing.T) {
	path := earlierFile(t)
	before, err := os.Stat(path)
	require.NoError(t, err)
	require.NoError(t, outfile.Write(path, outfile.Generated, writing("later", nil)))
	assertAloneWith(t, path, "later")
	after, err := os.Stat(path)
	require.NoError(t, err)
	assert.Equal(t, before.Mode(), after.Mode())
}

func TestFailureLeavesTheEarlierFile(t *testing.T) {
	path, failure := earlierFile(t), errors.New("the run failed")
	require.ErrorIs(t, outfile.Write(path, outfile.Generated, writing(string(make([]byte, 1<<20)), failure)), failure)
	assertAloneWith(t, path, "earlier")
}

func TestAnInputIsNeverReplaced(t *testing.T) {
	input := earlierFile(t)
	alias := filepath.Join(t.TempDir(), "alias")
	require.NoError(t, os.Link(input, alias))
	link := filepath.Join(t.TempDir(), "link")
	require.NoError(t, os.Symlink(input, link))
	for _, path := range []string{input, alias, link} {
		assert.ErrorContains(t, outfile.Check(path, outfile.Generated, input), "would overwrite the input")
	}
	assertAloneWith(t, input, "earlier")
}

func TestARedirectedStreamIsNeverReplaced(t *testing.T) {
	path := earlierFile(t)
	redirected, err := os.Open(path)
	require.NoError(t, err)
	defer redirected.Close()
	for name, stream := range map[string]**os.File{"input": &os.Stdin, "output": &os.Stdout, "error": &os.Stderr} {
		original := *stream
		*stream = redirected
		err := outfile.Check(path, outfile.Generated)
		*stream = original
		assert.ErrorContains(t, err, "would overwrite standard "+name)
	}
}

func TestAReadOnlyFileIsNeverReplaced(t *testing.T) {
	path := earlierFile(t)
	require.NoError(t, os.Chmod(path, 0o400))
	assert.ErrorContains(t, outfile.Check(path, outfile.Generated), "read-only")
}

func TestAFileThatAppearsDuringTheWorkIsKept(t *testing.T) {
	path := filepath.Join(t.TempDir(), "gc.log")
	f, err := outfile.Create(path, outfile.Page)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(path, []byte("[0.004s][info][gc] Using G1"), 0o600))
	require.ErrorContains(t, f.Commit(), "would overwrite")
	assertAloneWith(t, path, "[0.004s][info][gc] Using G1")
}

func TestSamePlaceSeesThroughLinks(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.MkdirAll("real/deep", 0o700))
	require.NoError(t, os.Symlink("real/deep", "folder"))
	require.NoError(t, os.Symlink("../new.svg", "real/deep/dangling"))
	for _, other := range []string{"./real/new.svg", "folder/../new.svg", "folder/dangling"} {
		assert.True(t, outfile.SamePlace("real/new.svg", other), other)
	}
	assert.False(t, outfile.SamePlace("real/new.svg", "new.svg"))
	assert.False(t, outfile.SamePlace(os.DevNull, os.DevNull))

	require.NoError(t, outfile.WriteBytes("folder/dangling", outfile.Picture, nil))
	assert.FileExists(t, "real/new.svg")
	assert.True(t, outfile.SamePlace("real/new.svg", "folder/dangling"))
}

func TestBesideFindsAnUnusedName(t *testing.T) {
	t.Chdir(t.TempDir())
	assert.Equal(t, "v1.2/app.old", outfile.Beside("v1.2/app", "old"))
	assert.Equal(t, "runs.1.old.csv", outfile.Beside("runs.1.csv", "old"))
	require.NoError(t, os.WriteFile("app.failed.csv.gz", nil, 0o600))
	assert.Equal(t, "app.failed-2.csv.gz", outfile.Beside("app.csv.gz", "failed"))
}

func TestALinkStaysALink(t *testing.T) {
	path, link := earlierFile(t), filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(path, link); err != nil {
		t.Skip("no symbolic links here:", err)
	}
	require.NoError(t, outfile.Write(link, outfile.Generated, writing("later", nil)))
	assertAloneWith(t, path, "later")
}

func TestAnImpossiblePathIsBadInput(t *testing.T) {
	dir := t.TempDir()
	for _, path := range []string{"", "-", dir, filepath.Join(dir, "missing", "out.csv")} {
		_, err := outfile.Create(path, outfile.Page)
		var input *textio.Error
		require.ErrorAs(t, err, &input, path)
		assert.NotContains(t, err.Error(), ".tmp")
	}
}

func TestAFullDiskIsReported(t *testing.T) {
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip("this system has no /dev/full")
	}
	assert.EqualError(t, outfile.Write("/dev/full", outfile.Page, writing("text", nil)),
		"writing /dev/full: no space left on device")
}
