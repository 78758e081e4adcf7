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
	require.NoError(t, outfile.Write(path, nil, writing("later", nil)))
	assertAloneWith(t, path, "later")
	after, err := os.Stat(path)
	require.NoError(t, err)
	assert.Equal(t, before.Mode(), after.Mode())
}

func TestFailureLeavesTheEarlierFile(t *testing.T) {
	path, failure := earlierFile(t), errors.New("the run failed")
	require.ErrorIs(t, outfile.Write(path, nil, writing(string(make([]byte, 1<<20)), failure)), failure)
	assertAloneWith(t, path, "earlier")
}

func TestAnInputIsNeverReplaced(t *testing.T) {
	input := earlierFile(t)
	alias := filepath.Join(t.TempDir(), "alias")
	require.NoError(t, os.Link(input, alias))
	for _, path := range []string{input, alias} {
		assert.ErrorContains(t, outfile.Write(path, []string{input}, writing("later", nil)), "would overwrite the input")
	}
	assertAloneWith(t, input, "earlier")
}

func TestStandardInputIsNeverReplaced(t *testing.T) {
	path := earlierFile(t)
	redirected, err := os.Open(path)
	require.NoError(t, err)
	defer redirected.Close()
	defer func(stdin *os.File) { os.Stdin = stdin }(os.Stdin)
	os.Stdin = redirected
	assert.ErrorContains(t, outfile.Write(path, nil, writing("later", nil)), "would overwrite standard input")
}

func TestALinkStaysALink(t *testing.T) {
	path, link := earlierFile(t), filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(path, link); err != nil {
		t.Skip("no symbolic links here:", err)
	}
	require.NoError(t, outfile.Write(link, nil, writing("later", nil)))
	assertAloneWith(t, path, "later")
}

func TestAnImpossiblePathIsBadInput(t *testing.T) {
	dir := t.TempDir()
	for _, path := range []string{"", "-", dir, filepath.Join(dir, "missing", "out.csv")} {
		_, err := outfile.Create(path)
		var input *textio.Error
		require.ErrorAs(t, err, &input, path)
		assert.NotContains(t, err.Error(), ".tmp")
	}
}

func TestAFullDiskIsReported(t *testing.T) {
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip("this system has no /dev/full")
	}
	assert.EqualError(t, outfile.Write("/dev/full", nil, writing("text", nil)), "writing /dev/full: no space left on device")
}
