package cli

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/experiment"
)

const releasedFiles = "testdata/released"

func linesOf(t *testing.T, path string) []string {
	t.Helper()
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return strings.Split(strings.TrimSpace(string(content)), "\n")
}

// rowsOf returns the cells of a sweep file, by run and column name.
func rowsOf(t *testing.T, path string) map[string]map[string]string {
	t.Helper()
	reader := csv.NewReader(strings.NewReader(strings.Join(linesOf(t, path), "\n")))
	reader.Comment = '#'
	records, err := reader.ReadAll()
	require.NoError(t, err)
	rows := map[string]map[string]string{}
	for _, record := range records[1:] {
		row := map[string]string{}
		for i, name := range records[0] {
			row[name] = record[i]
		}
		rows[row["run"]] = row
	}
	return rows
}

// requireKept checks that a finished sweep has every cell of an old file, and tells its rows from the new ones.
func requireKept(t *testing.T, oldPath, path string) {
	t.Helper()
	old, rows := rowsOf(t, oldPath), rowsOf(t, path)
	require.Equal(t, rows["1"]["runs"], strconv.Itoa(len(rows)))
	for run, row := range rows {
		model := strconv.Itoa(experiment.Model())
		if old[run] != nil {
			model = "1"
			require.Subset(t, row, old[run])
		}
		require.Equal(t, model, row["model"], "run %s", run)
	}
}

func succeeds(t *testing.T, args ...string) outcome {
	t.Helper()
	got := command(t, args...)
	require.Zero(t, got.code, got.stderr)
	return got
}

func copyOf(t *testing.T, path string) string {
	t.Helper()
	target := filepath.Join(t.TempDir(), filepath.Base(path))
	require.NoError(t, os.WriteFile(target, []byte(strings.Join(linesOf(t, path), "\n")+"\n"), 0o644))
	return target
}

func TestReleasedSweepsMergeAndResume(t *testing.T) {
	t.Chdir(releasedFiles)
	for _, line := range linesOf(t, "sweeps.txt") {
		words := strings.Fields(line)
		name, sweep := words[0], slices.Clip(append([]string{"sweep"}, words[1:]...))
		first, second, partial := name+"-1.csv", name+"-2.csv", name+"-partial.csv"
		t.Run(name, func(t *testing.T) {
			merged := succeeds(t, "merge", second, first)
			assert.ElementsMatch(t, append(linesOf(t, first), linesOf(t, second)[1:]...), strings.Fields(merged.stdout))
			assert.Contains(t, merged.stderr, "the model has changed")

			resumed := copyOf(t, partial)
			assert.Contains(t, succeeds(t, append(sweep, "-o", resumed)...).stderr, "the model has changed")
			requireKept(t, partial, resumed)

			finished := copyOf(t, first)
			again := succeeds(t, append(sweep, "--shard", "1/2", "-o", finished)...)
			assert.Equal(t, linesOf(t, first), linesOf(t, finished), "a finished file stays as it is")

			// A shard that is made today, with the 1x that the old one reports.
			fresh, whole := filepath.Join(t.TempDir(), "2.csv"), filepath.Join(t.TempDir(), "whole.csv")
			_, said, _ := strings.Cut(again.stderr, "1x is ")
			switch size, _, _ := strings.Cut(said, ","); {
			case strings.Contains(size, " with "):
				return // --min-heap has one size for all workloads
			case size != "":
				sweep = slices.Clip(append(sweep, "--min-heap", size))
			}
			succeeds(t, append(sweep, "--shard", "2/2", "-o", fresh)...)
			succeeds(t, "merge", first, fresh, "-o", whole)
			requireKept(t, first, whole)
		})
	}
}

// If this fails, a command means other keys than it did. Teach scenario/internal/released the old meaning.
func TestEveryReleasedCommandKeepsItsFingerprint(t *testing.T) {
	t.Chdir(releasedFiles)
	path := filepath.Join(t.TempDir(), "runs.csv")
	for _, line := range linesOf(t, "fingerprints.tsv") {
		words := strings.Split(line, "\t")
		finished := "seed,outcome,run,runs,version,experiment\n1,ok,1,1,1," + words[0] + "\n"
		require.NoError(t, os.WriteFile(path, []byte(finished), 0o644))
		got := command(t, append([]string{"sweep", "-o", path}, words[1:]...)...)
		assert.Zero(t, got.code, "%q: %s", words[1:], got.stderr)
	}
}

func TestAnotherSweepIsRefusedAReleasedFile(t *testing.T) {
	t.Chdir(releasedFiles)
	const sweep = "sweep shop.yaml --vary collector=balanced,g1 --vary heap.size=2x,3.5x --vary seed=3,7 "
	for _, change := range []string{
		"--set workers=2", "--set heap.initial_size=64k", "--set workload.turn=8k", "--min-heap 1m",
		"--set balanced.selector=oracle", "--jvm-flags=-Xmn64k",
	} {
		path := copyOf(t, "multiples-partial.csv")
		got := command(t, append(strings.Fields(sweep+change), "-o", path)...)
		assert.Contains(t, got.stderr, "it holds another experiment", change)
		assert.Equal(t, linesOf(t, "multiples-partial.csv"), linesOf(t, path), change)
	}
}

func TestFlagsThatTheReleaseIgnoredTellNewSweepsApart(t *testing.T) {
	t.Chdir(releasedFiles)
	shard := func(part, flags string) string {
		path := filepath.Join(t.TempDir(), "part.csv")
		succeeds(t, "sweep", "recording.csv", "--vary", "workers=1,2", "--jvm-flags", "-XX:+UseG1GC "+flags, "--shard", part, "-o", path)
		return path
	}
	first := shard("1/2", "-Xmx64m -Xms8m")
	succeeds(t, "merge", first, shard("2/2", "-Xms8m -Xmx65536k -Dname=other"))
	assert.Contains(t, command(t, "merge", first, shard("2/2", "-Xmx64m -Xms16m")).stderr, "another experiment")
}
