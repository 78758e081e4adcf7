package experiment

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/internal/base/textio"
	"github.com/regionsim/regionsim/units"
)

func TestAFileTakesOneWriterAtATime(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "runs.csv")
	first, err := OpenFile(path, nil)
	require.NoError(t, err)
	_, err = OpenFile(path, nil)
	assert.ErrorContains(t, err, "another regionsim is writing this file")
	assert.ErrorContains(t, shardTable(t, 1, 1, 2).WriteFile(path, nil), "another regionsim is writing this file")
	opened(t, filepath.Join(dir, "other.csv"))

	first.Release()
	opened(t, path)
	left, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Empty(t, left)
}

func TestACompressedFileResumes(t *testing.T) {
	e := twelveRuns(t)
	want := streamed(t, e, Whole, 2)
	for name, magic := range map[string]string{"runs.csv.gz": "\x1f\x8b", "runs.csv.zst": "\x28\xb5\x2f\xfd"} {
		path := filepath.Join(t.TempDir(), name)
		var killed string
		_, err := Sweep{Shard: Whole, Jobs: 1, Output: opened(t, path), Progress: func(finished, _ int) {
			if finished == 5 {
				killed = contentOf(t, path)
			}
		}}.Run(t.Context(), e)
		require.NoError(t, err)
		assert.True(t, strings.HasPrefix(killed, magic), name)

		again := saved(t, name, killed)
		assert.Equal(t, 4, resume(t, e, again))
		assert.Equal(t, contentOf(t, path), contentOf(t, again))
		assert.Equal(t, want, textOf(t, opened(t, again).earlier))
	}
}

func TestLostLabelsAreRefusedByMergeAndRestoredBySweep(t *testing.T) {
	e := twelveRuns(t)
	want := streamed(t, e, Whole, 2)
	for problem, text := range map[string]string{
		"run 7 has no value for collector":           strings.ReplaceAll(want, "\ng1,", "\n,"),
		"runs 1 and 7 have the same values and seed": regexp.MustCompile(`(?m)^\w+,`).ReplaceAllString(want, ""),
	} {
		table, err := readText("f.csv", text)
		require.NoError(t, err)
		_, err = Merge([]*Table{table})
		assert.ErrorContains(t, err, "f.csv: "+problem)

		path := saved(t, "runs.csv", text)
		assert.Equal(t, 12, resume(t, e, path))
		assert.Equal(t, want, contentOf(t, path))
	}
}

func TestMergeMatchesFiguresByName(t *testing.T) {
	const trailer = "model,run,runs,version,experiment\n"
	plain, err := readText("1.csv", "seed,outcome,b,a,"+trailer+"1,ok,2,1,7,1,2,2,x0123456789abcdef\n")
	require.NoError(t, err)
	extended, err := readText("2.csv", "seed,outcome,a,added,b,"+trailer+"2,ok,3,4,5,7,2,2,2,x0123456789abcdef\n")
	require.NoError(t, err)
	whole, err := Merge([]*Table{plain, extended})
	require.NoError(t, err)
	assert.Equal(t, "seed,outcome,b,a,added,"+trailer+`1,ok,2,1,,7,1,2,2,x0123456789abcdef
2,ok,5,3,4,7,2,2,2,x0123456789abcdef
`, textOf(t, whole))
}

// withModel returns a sweep of the small scenario as if another model had made its first rows.
func withModel(sweep string, number, rows int) string {
	const statement = ",%d,,no,small.yaml,"
	return strings.Replace(sweep, fmt.Sprintf(statement, model()), fmt.Sprintf(statement, number), rows)
}

func TestAnOlderModelsFileIsSetAsideAndANewerOneRefused(t *testing.T) {
	e := twelveRuns(t)
	want := streamed(t, e, Whole, 2)
	path := filepath.Join(t.TempDir(), "runs.csv")
	for i, aside := range []string{".model-1", ".model-1-2"} {
		older := withModel(want, 1, 12-i*11) // all of its rows, and then just one
		require.NoError(t, os.WriteFile(path, []byte(older), 0o644))
		assert.Zero(t, resume(t, e, path))
		assert.Equal(t, want, contentOf(t, path))
		assert.Equal(t, older, contentOf(t, path+aside))
	}

	newer := withModel(want, model()+1, 12)
	path = saved(t, "runs.csv", newer)
	_, err := Sweep{Shard: Whole, Output: opened(t, path)}.Run(t.Context(), e)
	assert.ErrorContains(t, err, "upgrade regionsim")
	assert.Equal(t, newer, contentOf(t, path))
}

func TestRowsOfTwoModelsAreNeverJoined(t *testing.T) {
	e := twelveRuns(t)
	table := func(name, text string) *Table {
		table, err := readText(name, text)
		require.NoError(t, err)
		return table
	}
	first, second := streamed(t, e, Shard{1, 2}, 2), streamed(t, e, Shard{2, 2}, 2)
	for _, rows := range []int{1, 6} {
		_, err := Merge([]*Table{table("1.csv", first), table("2.csv", withModel(second, 1, rows))})
		assert.ErrorContains(t, err, "2.csv: its rows were made by model 1")
	}

	// The first configuration has a seed of each model, so it is two points.
	grid, err := table("mixed.csv", withModel(streamed(t, e, Whole, 2), 1, 1)).Grid([]string{"gc_percent"})
	require.NoError(t, err)
	assert.Equal(t, Axis{"made by", []string{"model 1", modelName(model())}}, grid.Axes[0])
	require.Len(t, grid.Cells, 7)
	assert.Equal(t, []string{"model 1", "balanced", "128k"}, grid.Cells[0].Values)
	assert.Equal(t, 1, grid.Cells[0].OutOfMemory)
}

func TestARowStatesItsExperiment(t *testing.T) {
	base := small(t)
	require.NoError(t, base.Set("balanced.max_age", "5"))
	require.NoError(t, base.Set("workers", "3"))
	d := design(t, base, 0, "workers=1,2")
	d.Heap, d.MinHeap = "2x", units.MiB
	table, err := readText("f.csv", streamed(t, prepared(t, d), Whole, 1))
	require.NoError(t, err)
	assert.Subset(t, table.record(2).results, map[string]string{
		"model": strconv.Itoa(model()), "min_heap_bytes": "1048576", "source": "small.yaml",
		"settings": "collector=balanced heap.size=2m heap.region_size=4k balanced.max_age=5",
	})
	assert.Equal(t, 2, table.format)

	varied := prepared(t, design(t, small(t), 0, "jvm_flags=-XX:+UseG1GC -Xmx4m,-XX:+UseG1GC -Xmx8m"))
	assert.Contains(t, varied.fixedSettings(), "collector=g1")
	assert.NotContains(t, varied.fixedSettings(), "heap.size")
}

func TestATraceMayNotChangeDuringASweep(t *testing.T) {
	const trace = "a T1 O1 S64 N0 C1\n+ T1 O1\n"
	base := recorded(t, "a.trace", trace)
	replace := func(finished, _ int) {
		if finished == 1 {
			require.NoError(t, os.WriteFile(base.Workload.Trace, []byte(strings.Replace(trace, "S64", "S32", 1)), 0o644))
		}
	}
	e := prepared(t, design(t, base, 0, "workers=1,2"))
	table, err := Sweep{Shard: Whole, Jobs: 1, Output: Stream(io.Discard), Progress: replace}.Run(t.Context(), e)
	assert.ErrorIs(t, err, textio.ErrChanged)
	assert.Equal(t, 1, table.Len())
}

func TestTheFingerprintCoversAddedCodeOnlyWhereItRuns(t *testing.T) {
	fingerprint := func(added string) string {
		base := small(t)
		addSelector(t, &base, added, collectionset.NurseryOnly{})
		table, err := prepared(t, design(t, base, 0, "balanced.selector=random,oracle")).emptyTable()
		require.NoError(t, err)
		return table.fingerprint
	}
	assert.Equal(t, fingerprint("unused"), fingerprint("idle"))
	assert.NotEqual(t, fingerprint("unused"), fingerprint("oracle"))
}

func TestAShardChecksOnlyItsOwnCombinations(t *testing.T) {
	d := design(t, small(t), 0, "workers=1..1000", "balanced.global_mark.headroom_percent=0..49.95:0.05")
	checked := 0
	d.Shard, d.Progress = Shard{7, 100_000}, func(float64) { checked++ }
	e, err := New(t.Context(), d)
	require.NoError(t, err)
	assert.Equal(t, 1_000_000, e.runs())
	assert.Equal(t, 10, checked)
}

func TestEveryShardKnowsTheColumnsThatAnyValueNeeds(t *testing.T) {
	const values = "numa.nodes=1,2,01"
	whole, err := New(t.Context(), design(t, small(t), 0, values))
	require.NoError(t, err)
	require.True(t, whole.numa)

	d := design(t, small(t), 0, values)
	d.Shard = Shard{1, 3}
	first, err := New(t.Context(), d)
	require.NoError(t, err)
	assert.True(t, first.numa)
}

func TestAWarningThatTheVariedValuesMakeUntrueIsDropped(t *testing.T) {
	base := small(t)
	require.NoError(t, base.SetFrom("--set g1.young_size=64k", "g1.young_size", "64k"))
	require.Len(t, base.Warnings(), 1)
	for values, want := range map[string][]string{"collector=g1": nil, "collector=g1,balanced": base.Warnings()} {
		e, err := New(t.Context(), design(t, base, 0, values))
		require.NoError(t, err)
		assert.Equal(t, want, e.BaseWarnings(), values)
	}
}
