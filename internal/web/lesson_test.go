package web

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/scenario"
)

func TestEveryLessonAsksOnlyForWhatThePageHas(t *testing.T) {
	for _, source := range newTestLab(t, lessonNames(t)...).sources {
		assert.Empty(t, source.warnings, source.scenario.Name)
	}
}

func TestALessonWithMistakesRunsAndNamesThem(t *testing.T) {
	s, err := scenario.Read("mine.yaml", strings.NewReader(`
lesson: {guesses: [Yes, No, 1.50], correct: 4, controls: [heap.sise], compares: [gc_cpu, final_objects]}
heap: {size: 64k, region_size: 1k}
workload: {script: [{allocate: {size: 64}}, {collect: global}]}`))
	require.NoError(t, err)
	lab, err := NewLab([]scenario.Scenario{s})
	require.NoError(t, err)
	result := ask(t, lab, "mine.yaml", nil).Run
	assert.Equal(t, []string{"Yes", "No", "1.50"}, result.Lesson.Guesses)
	notices := strings.Join(result.Notices, "\n")
	for _, text := range []string{"lesson.correct is 4", "did you mean heap.size", "did you mean gc_cpu_ms"} {
		assert.Contains(t, notices, text)
	}
	assert.Equal(t, "1", result.Totals[len(result.Totals)-1].Text, "the figure that it compares is among the totals")
}
