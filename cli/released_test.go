package cli

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/base/textio"
	"github.com/regionsim/regionsim/internal/dev/tsv"
	"github.com/regionsim/regionsim/scenario"
)

const releasedFiles = "testdata/released"

// linesOf returns the lines of a file, which may be compressed.
func linesOf(t *testing.T, path string) []string {
	t.Helper()
	in, err := textio.Open(path)
	require.NoError(t, err)
	defer in.Close()
	content, err := io.ReadAll(in)
	require.NoError(t, err)
	return splitLines(string(content))
}

func splitLines(text string) []string { return strings.Split(strings.TrimSpace(text), "\n") }

func succeeds(t *testing.T, args ...string) outcome {
	t.Helper()
	got := command(t, args...)
	require.Zero(t, got.code, got.stderr)
	return got
}

func TestReleasedScenariosAndRecordingsRunWhole(t *testing.T) {
	t.Chdir(releasedFiles)
	for _, answers := range tsv.Read(t, "answers.tsv") {
		t.Run(answers["file"], func(t *testing.T) {
			got := succeeds(t, "run", answers["file"], "--format", "json")
			var summary map[string]json.RawMessage
			require.NoError(t, json.Unmarshal([]byte(got.stdout), &summary))
			for _, figure := range []string{"allocations", "bytes_allocated", "heap_bytes"} {
				assert.Equal(t, answers[figure], string(summary[figure]), figure)
			}
			assert.NotContains(t, got.stderr, "cannot answer for another", "it runs as it was fitted")
			assert.NotContains(t, got.stderr, "cannot answer for region size", "it runs as it was fitted")
		})
	}
}

func TestEveryReleasedKeyKeepsItsValue(t *testing.T) {
	t.Chdir(releasedFiles)
	for _, path := range []string{"first-every-key.yaml", "second-every-key.yaml"} {
		s, err := scenario.Load(path)
		require.NoError(t, err)
		written, err := s.YAML()
		require.NoError(t, err)
		retired := "  linked_cohorts: true"
		assert.Subset(t, append(splitLines(string(written)), retired), linesOf(t, path))
	}
}

func TestReleasedShardsMergeAndPlot(t *testing.T) {
	t.Chdir(releasedFiles)
	firsts, err := filepath.Glob("*-1.csv*")
	require.NoError(t, err)
	require.Len(t, firsts, 9)
	for _, first := range firsts {
		second := strings.Replace(first, "-1.csv", "-2.csv", 1)
		t.Run(first, func(t *testing.T) {
			picture := filepath.Join(t.TempDir(), "cost.svg")
			merged := succeeds(t, "merge", second, first, "--plot", picture)
			assert.ElementsMatch(t, append(linesOf(t, first), linesOf(t, second)[1:]...), splitLines(merged.stdout))
			assert.FileExists(t, picture)
		})
	}
	assert.Contains(t, succeeds(t, "merge", "h2-1.csv", "h2-2.csv").stderr, "these rows were made by model 1")
	assert.Contains(t, command(t, "merge", "second-flags-1.csv.gz", "second-other-flags-2.csv.gz").stderr,
		"it holds another experiment")
	assert.Contains(t, command(t, "merge", "multiples-1.csv", "second-multiples-2.csv").stderr,
		"rows of two models cannot be compared")
}

func TestAReleasedFileOfTwoModelsIsPlottedAsTwo(t *testing.T) {
	t.Chdir(releasedFiles)
	const mixed = "second-resumed-first.csv"
	picture := filepath.Join(t.TempDir(), "cost.svg")
	got := succeeds(t, "merge", mixed, "--plot", picture)
	assert.Equal(t, linesOf(t, mixed), splitLines(got.stdout))
	assert.Contains(t, got.stderr, "made by model 1 and model 2")
	assert.Contains(t, strings.Join(linesOf(t, picture), ""), ">made by = model 2<")
}

func TestAReleasedSweepIsSetAsideAndRunAgain(t *testing.T) {
	t.Chdir(releasedFiles)
	for file, c := range map[string]struct{ aside, args string }{
		"given-multiple-partial.csv": {".model-1", "sweep shop.yaml --heap 2x --min-heap 2m --vary workers=1,2"},
		"second-flags-1.csv.gz":      {".model-2", "sweep recording.csv --vary workers=1,2 --shard 1/2"},
		"second-multiples-1.csv":     {".model-2", "merge h2-1.csv h2-2.csv"},
	} {
		original, err := os.ReadFile(file)
		require.NoError(t, err)
		path, args := filepath.Join(t.TempDir(), file), strings.Fields(c.args)
		require.NoError(t, os.WriteFile(path, original, 0o644))

		assert.Contains(t, succeeds(t, append(args, "-o", path)...).stderr, "set aside, whole, as "+path+c.aside)
		kept, err := os.ReadFile(path + c.aside)
		require.NoError(t, err)
		assert.Equal(t, original, kept)
		assert.Equal(t, splitLines(succeeds(t, args...).stdout), linesOf(t, path))
	}
}
