package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/dev/long"
)

func TestSiteIsSmallAndHoldsATeachersFiles(t *testing.T) {
	long.Only(t)
	own, dir := t.TempDir(), filepath.Join(t.TempDir(), "site")
	lesson := filepath.Join(own, "mine.yaml")
	require.NoError(t,
		os.WriteFile(lesson, []byte("# my note\nlesson: {title: Mine}\nworkload: {trace: tiny.trace}\n"), 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(own, "tiny.trace"), []byte("a T1 O1 S32 N1\n+ T1 O1\n"), 0o600))
	var out strings.Builder
	require.Zero(t, run(t.Context(), []string{"-o", dir, lesson}, &out, &out), &out)

	page, err := os.ReadFile(filepath.Join(dir, "index.html"))
	require.NoError(t, err)
	for _, text := range []string{
		`"title":"1. Mine"`, "# my note", `"trace":"traces/0/tiny.trace"`, `"title":"1. What garbage is"`,
	} {
		assert.True(t, strings.Contains(string(page), text), text)
	}
	assert.False(t, strings.Contains(string(page), own), "the page tells where the teacher keeps files")
	assert.FileExists(t, filepath.Join(dir, "traces", "0", "tiny.trace"))

	size := 0
	require.NoError(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		size += len(content)
		return err
	}))
	assert.Less(t, size, 7_000_000)
}

func TestMistakesAreRefusedBeforeAnythingIsWritten(t *testing.T) {
	dir, bad := filepath.Join(t.TempDir(), "site"), filepath.Join(t.TempDir(), "bad.yaml")
	require.NoError(t, os.WriteFile(bad, []byte("collector: g1\nwrokers: 2\n"), 0o600))
	for want, args := range map[string][]string{
		"-o DIR": nil, "bad.yaml:2": {"-o", dir, bad}, "unknown flag": {"--out"},
	} {
		var out strings.Builder
		assert.Equal(t, exitUsage, run(t.Context(), args, &out, &out))
		assert.Contains(t, out.String(), want)
	}
	assert.NoDirExists(t, dir)
}
