package scenario_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/scenario"
)

func TestAsWrittenKeepsTheFilesWords(t *testing.T) {
	const file = `# my note
collector: g1 # for now
heap: {region_size: 128k, size: 16m}
workload:
  phases:
    - {allocate: 1m, populations: [{name: a, size: 16, lifetime: 1k}, {name: b, size: 32, lifetime: 1k}]}
`
	written := func(text string, settings ...string) string {
		s, err := scenario.Read("mine.yaml", strings.NewReader(text))
		require.NoError(t, err)
		for pair := range slices.Chunk(settings, 2) {
			require.NoError(t, s.Set(pair[0], pair[1]))
		}
		got, err := s.AsWritten()
		require.NoError(t, err)

		again, err := scenario.Read("mine.yaml", strings.NewReader(string(got)))
		require.NoError(t, err)
		for pair := range slices.Chunk(settings, 2) {
			value, _ := again.Get(pair[0])
			assert.Equal(t, pair[1], value)
		}
		return string(got)
	}
	assert.Equal(t, file, written(file))
	assert.Equal(t, strings.Replace(file, "16m", "20m", 1), written(file, "heap.size", "20m"))
	assert.Equal(t, strings.Replace(file, "g1 #", "serial #", 1), written(file, "collector", "serial"))
	assert.Equal(t, strings.Replace(file, "32, lifetime: 1k", "32, lifetime: 3m", 1),
		written(file, "workload.phases.0.populations.b.lifetime", "3m"))
	assert.Equal(t, file+"g1.survivor_ratio: 2\nworkers: 4\n", written(file, "workers", "4", "g1.survivor_ratio", "2"))

	// No line can be added after a closing brace.
	assert.Contains(t, written("# my note\n{collector: g1}\n", "heap.size", "20m"), "\n# # my note\n")
}

func TestAsWrittenFindsItsTraceFromAnyFolder(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "mine.yaml")
	require.NoError(t, os.WriteFile(path, []byte("workload:\n  trace: a.trace # Monday's\n"), 0o600))
	s, err := scenario.Load(path)
	require.NoError(t, err)
	got, err := s.AsWritten()
	require.NoError(t, err)
	assert.Regexp(t, "^workload:\n  trace: .* # Monday's\n$", string(got))
	again, err := scenario.Read("elsewhere.yaml", strings.NewReader(string(got)))
	require.NoError(t, err)
	assert.Equal(t, filepath.Join(dir, "a.trace"), again.Workload.Trace)
}

func TestAStoredLessonThatReadsTheTableKeepsIt(t *testing.T) {
	for text, want := range map[string]scenario.Panel{
		"lesson: {reads_table: true}": "tgc", "lesson.reads_table: true": "tgc", "lesson: {reads_table: false}": "",
	} {
		s, err := scenario.Read("old.yaml", strings.NewReader("lesson.title: Old\n"+text))
		require.NoError(t, err, text)
		assert.Equal(t, want, s.Lesson.Panel, text)
	}
}
