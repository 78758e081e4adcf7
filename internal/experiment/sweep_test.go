package experiment

import (
	"context"
	"encoding/csv"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/scenario"
)

func twelveRuns(t *testing.T) *Experiment {
	return prepared(t, design(t, small(t), 2, "collector=balanced,g1", "heap.size=128k,2m,4m"))
}

func streamed(t *testing.T, e *Experiment, shard Shard, jobs int) string {
	t.Helper()
	var text strings.Builder
	_, err := Sweep{Shard: shard, Jobs: jobs, Output: Stream(&text)}.Run(t.Context(), e)
	require.NoError(t, err)
	return text.String()
}

func contentOf(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(content)
}

func saved(t testing.TB, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(content), 0o644))
	return path
}

// opened returns a file that a later sweep of the test may open again.
func opened(t *testing.T, path string) *File {
	t.Helper()
	file, err := OpenFile(path, func(message string) { t.Log(message) })
	require.NoError(t, err)
	file.Release()
	return file
}

func TestASweepIsPlainCSV(t *testing.T) {
	rows, err := csv.NewReader(strings.NewReader(streamed(t, twelveRuns(t), Whole, 2))).ReadAll()
	require.NoError(t, err)
	require.Len(t, rows, 13)
	assert.Equal(t, []string{"collector", "heap.size", "seed", "outcome", "allocations"}, rows[0][:5])
	assert.Len(t, slices.Compact(slices.Sorted(slices.Values(rows[0]))), len(rows[0]), "no column is named twice")
	assert.Equal(t, []string{"balanced", "128k", "1", "out-of-memory"}, rows[1][:4])
	assert.Equal(t, []string{"g1", "4m", "2", "ok"}, rows[12][:4])
}

func TestTheBytesDependOnNeitherJobsNorShards(t *testing.T) {
	e := twelveRuns(t)
	want := streamed(t, e, Whole, 1)
	assert.Equal(t, want, streamed(t, e, Whole, 8))

	var parts []*Table
	for _, index := range []int{4, 2, 5, 1, 3} {
		part, err := readText("part.csv", streamed(t, e, Shard{index, 5}, 2))
		require.NoError(t, err)
		parts = append(parts, part)
	}
	whole, err := Merge(parts)
	require.NoError(t, err)
	assert.Equal(t, want, textOf(t, whole))
}

// resume finishes the sweep in a file, and returns how many rows it found there.
func resume(t *testing.T, e *Experiment, path string) int {
	t.Helper()
	var counts []int
	sweep := Sweep{Shard: Whole, Jobs: 3, Output: opened(t, path), Progress: func(finished, _ int) { counts = append(counts, finished) }}
	_, err := sweep.Run(t.Context(), e)
	require.NoError(t, err)
	require.Len(t, counts, e.runs()-counts[0]+1, "only the missing runs are run")
	return counts[0]
}

func TestAnInterruptedSweepResumes(t *testing.T) {
	e := twelveRuns(t)
	want := streamed(t, e, Whole, 2)
	path := filepath.Join(t.TempDir(), "runs.csv")
	ctx, cancel := context.WithCancel(t.Context())
	var killed string // the file as a kill would leave it
	_, err := Sweep{Shard: Whole, Jobs: 3, Output: opened(t, path), Progress: func(finished, _ int) {
		if finished == 5 {
			content, _ := os.ReadFile(path)
			killed = string(content)
			cancel()
		}
	}}.Run(ctx, e)
	require.ErrorIs(t, err, context.Canceled)
	assert.Regexp(t, `\n# partial: [5-8] of 12 runs are finished\n$`, contentOf(t, path))
	assert.Regexp(t, `\n# partial: 4 of 12 runs are finished\n$`, killed)

	assert.GreaterOrEqual(t, resume(t, e, path), 5)
	assert.Equal(t, want, contentOf(t, path))

	for content, kept := range map[string]int{
		killed: 4, "\ufeff" + strings.ReplaceAll(killed, "\n", "\r\n"): 4, want[:len(want)-40]: 11, want: 12, "": 0,
		strings.ReplaceAll(killed, "balanced", "BALANCED"): 4,
	} {
		path := saved(t, "runs.csv", content)
		assert.Equal(t, kept, resume(t, e, path))
		assert.Equal(t, want, contentOf(t, path))
	}
}

const tinyRecording = "birth,death,size,count\n0,64000,64,1000\n64000,,32,1000\n"

func recorded(t *testing.T, name, content string) scenario.Scenario {
	t.Helper()
	s, err := scenario.Load(saved(t, name, content))
	require.NoError(t, err)
	return s
}

func TestASweepResumesOnlyItsOwnFile(t *testing.T) {
	base := recorded(t, "a.csv", tinyRecording)
	earlier := streamed(t, prepared(t, design(t, base, 0, "workers=1,2")), Whole, 1)
	changed := base
	require.NoError(t, changed.Set("balanced.max_age", "5"))
	for name, d := range map[string]Design{
		"values":  design(t, base, 0, "workers=1,3"),
		"keys":    design(t, base, 0, "numa.nodes=1,2"),
		"seeds":   design(t, base, 2, "workers=1,2"),
		"setting": design(t, changed, 0, "workers=1,2"),
		"content": design(t, recorded(t, "a.csv", strings.Replace(tinyRecording, ",32,", ",40,", 1)), 0, "workers=1,2"),
	} {
		path := saved(t, "runs.csv", earlier)
		_, err := Sweep{Shard: Whole, Output: opened(t, path)}.Run(t.Context(), prepared(t, d))
		assert.ErrorContains(t, err, "it holds another experiment", name)
		assert.Equal(t, earlier, contentOf(t, path), name)
	}

	moved := prepared(t, design(t, recorded(t, "elsewhere.csv", tinyRecording), 0, "workers=1,2"))
	assert.Equal(t, 2, resume(t, moved, saved(t, "runs.csv", earlier)), "a trace counts by its content, not its path")
	_, err := Sweep{Shard: Shard{1, 2}, Output: opened(t, saved(t, "runs.csv", earlier))}.Run(t.Context(), moved)
	assert.ErrorContains(t, err, "belongs to another shard")
}

func TestAFailedRunIsNamedAndMarksTheOutput(t *testing.T) {
	base := small(t)
	addSelector(t, &base, "broken", collectionset.SelectorFunc(func(collectionset.View) []collectionset.Choice {
		return []collectionset.Choice{{Region: -5}}
	}))
	var text strings.Builder
	e := prepared(t, design(t, base, 0, "balanced.selector=oracle,broken"))
	_, err := Sweep{Shard: Whole, Jobs: 1, Output: Stream(&text)}.Run(t.Context(), e)
	assert.ErrorContains(t, err, "run 2 (balanced.selector=broken, seed=1)")
	assert.Regexp(t, `\noracle,1,ok,.*\n# partial: 1 of 2 runs are finished\n$`, text.String())
}

func TestAValueNeverStartsAFormula(t *testing.T) {
	text := streamed(t, prepared(t, design(t, recorded(t, "a.csv", tinyRecording), 0, "description==1+1,@home")), Whole, 1)
	assert.Contains(t, text, "\n'=1+1,1,ok,")
	assert.Contains(t, text, "\n'@home,1,ok,")
}

// hundredRunsOverH2 returns the experiment, and deletes its recording once that has been read.
func hundredRunsOverH2(t testing.TB, vary ...string) *Experiment {
	recording, err := os.ReadFile("../../suite/h2.csv.gz")
	require.NoError(t, err)
	path := saved(t, "h2.csv.gz", string(recording))
	base, err := scenario.Load(path)
	require.NoError(t, err)
	require.NoError(t, base.Validate())
	require.NoError(t, os.Remove(path))
	e := prepared(t, design(t, base, 0, vary...))
	require.Equal(t, 100, e.runs())
	return e
}

func TestASweepReadsItsRecordingOnce(t *testing.T) {
	// These heaps run out early, which keeps the test short. The benchmark's do not.
	e := hundredRunsOverH2(t, "heap.size=2m,2560k", "workers=1..50")
	table, err := Sweep{Shard: Whole, Jobs: 2, Output: Stream(io.Discard)}.Run(t.Context(), e)
	require.NoError(t, err)
	assert.Equal(t, 100, table.Len())
	assert.Greater(t, table.row(100).figures[slices.Index(table.figures(), "allocations")], 1000.0)
}

// BenchmarkTwoJobs reports how much faster two jobs sweep H2 than one. It needs two idle cores.
func BenchmarkTwoJobs(b *testing.B) {
	e := hundredRunsOverH2(b, "collector=balanced,g1", "heap.size=128m..416m:32m", "workers=1..5")
	var ratios []float64
	var took [3]time.Duration // by jobs
	for b.Loop() {
		for jobs := 1; jobs <= 2; jobs++ {
			start := time.Now()
			_, err := Sweep{Shard: Whole, Jobs: jobs, Output: Stream(io.Discard)}.Run(b.Context(), e)
			require.NoError(b, err)
			took[jobs] = time.Since(start)
		}
		ratios = append(ratios, took[1].Seconds()/took[2].Seconds())
	}
	slices.Sort(ratios)
	b.ReportMetric(ratios[len(ratios)/2], "speedup")
	b.ReportMetric(took[2].Seconds(), "s/sweep")
}
