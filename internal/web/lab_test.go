package web

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/scenario"
)

func newTestLab(t testing.TB, names ...string) *Lab {
	var scenarios []scenario.Scenario
	for _, name := range names {
		scenarios = append(scenarios, builtin(t, name))
	}
	lab, err := NewLab(scenarios)
	require.NoError(t, err)
	return lab
}

// endlessLab offers one source, "endless", that would run for days.
func endlessLab(t *testing.T) *Lab {
	endless, err := scenario.Read("endless", strings.NewReader(
		"{heap: {size: 8m, region_size: 64k}, workload: {phases: [{allocate: 1000t, populations: [{size: 32, lifetime: 1k}]}]}}"))
	require.NoError(t, err)
	endless.Name = "endless"
	s, err := NewLab([]scenario.Scenario{endless})
	require.NoError(t, err)
	return s
}

func ask(t testing.TB, lab *Lab, source string, settings map[string]string) runResponse {
	return answerTo(t, lab, runRequest{Source: source, Settings: settings})
}

func answerTo(t testing.TB, lab *Lab, question runRequest) (response runResponse) {
	request, err := json.Marshal(question)
	require.NoError(t, err)
	answer, err := lab.Answer(t.Context(), request)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(answer, &response))
	return response
}

func TestEveryCollectorOfTheMenuRunsWithItsOwnControls(t *testing.T) {
	lab := newTestLab(t, "generations")
	s := lab.sources[0].scenario
	for _, definition := range s.Collectors() {
		response := ask(t, lab, "generations", map[string]string{"collector": definition.Name, "heap.size": "64m"})
		require.Empty(t, response.Problem, definition.Name)
		assert.True(t, strings.EqualFold(definition.Title, response.Run.Title), response.Run.Title)
		for _, c := range response.Run.Controls {
			assert.Contains(t, []string{"", definition.Name}, string(s.CollectorOf(c.Key)), c.Key)
		}
	}
}

func TestACollectorHasNoControlThatItIgnores(t *testing.T) {
	lab := newTestLab(t, "generations")
	for name, want := range map[string][]string{
		"g1": {jdkKey, alignmentKey, workersKey}, "semispace": {alignmentKey, workersKey},
		"mark-sweep": {workersKey}, "zgc": nil,
	} {
		var got []string
		for _, c := range ask(t, lab, "generations", map[string]string{"collector": name}).Run.Controls {
			if c.Key == jdkKey || c.Key == alignmentKey || c.Key == workersKey {
				got = append(got, c.Key)
			}
		}
		assert.ElementsMatch(t, want, got, name)
	}
}

func TestTotalsAreTheCommandsFigures(t *testing.T) {
	s := builtin(t, "promotion")
	require.NoError(t, s.Set("warmup", "8m"))
	s.Census = true
	ready, err := s.NewRun()
	require.NoError(t, err)
	measured, err := ready.Measure(t.Context())
	require.NoError(t, err)
	require.Positive(t, measured.PromotedBytes)
	for _, total := range runOf(t, s).Totals {
		figure, known := measured.Figure(total.Name)
		assert.Equal(t, known, total.Text != "", total.Name)
		assert.Equal(t, figure.Value, total.Value, total.Name)
	}
}

func TestDownloadedFileGivesTheSameRun(t *testing.T) {
	lab := newTestLab(t, "aging")
	settings := map[string]string{"workers": "4", "balanced.selector": "oracle"}
	served := ask(t, lab, "aging", settings).Run
	file := answerTo(t, lab, runRequest{Source: "aging", Settings: settings, Want: wantFile}).File
	saved, err := scenario.Read("aging.yaml", strings.NewReader(file))
	require.NoError(t, err)
	assert.Equal(t, served.Totals, runOf(t, saved).Totals)
	assert.NotEqual(t, served.Totals, ask(t, lab, "aging", nil).Run.Totals)
}

// A slider that is moved alone must never lead to an impossible setting.
func TestEveryOptionOfALessonIsValid(t *testing.T) {
	for _, source := range newTestLab(t, lessonNames(t)...).sources {
		for _, c := range source.controlsFor(source.scenario) {
			assert.Contains(t, c.values, c.Value, c.Key)
			for _, value := range c.values {
				changed, err := source.with(map[string]string{c.Key: value})
				require.NoError(t, err)
				assert.NoError(t, changed.Validate(), "%s with %s=%s", changed.Name, c.Key, value)
				spelled, _ := changed.Get(c.Key)
				assert.Equal(t, value, spelled, c.Key)
			}
		}
	}
}

func TestTheHeapSliderRunsMostLessonsOutOfMemory(t *testing.T) {
	hidesTheSlider := func(name string) bool {
		offered := builtin(t, name).Lesson.Controls
		return len(offered) > 0 && !slices.Contains(offered, heapSizeKey)
	}
	lab, failed := newTestLab(t, slices.DeleteFunc(lessonNames(t), hidesTheSlider)...), 0
	for _, source := range lab.sources {
		heap := source.controls[slices.IndexFunc(source.controls, func(c control) bool { return c.Key == heapSizeKey })]
		if ask(t, lab, source.scenario.Name, map[string]string{heapSizeKey: heap.values[0]}).Run.OutOfMemory {
			failed++
		} else {
			t.Log(source.scenario.Name, "fits", heap.values[0])
		}
	}
	assert.Greater(t, failed, len(lab.sources)/2)
}

func TestSourcesWithOneNameAreKeptApart(t *testing.T) {
	assert.NotNil(t, newTestLab(t, "aging", "aging").find("aging (2)"))
}

func TestRunsAreBounded(t *testing.T) {
	byPauses, byTime := endlessLab(t), endlessLab(t)
	byPauses.MaxPauses, byTime.MaxTime = 5, 30*time.Millisecond

	result := ask(t, byPauses, "endless", nil).Run
	assert.Len(t, result.Frames, 5)
	assert.True(t, result.Partial)
	assert.Contains(t, result.Notices[0], "Stopped after 5 pauses")
	assert.Contains(t, ask(t, byTime, "endless", nil).Run.Notices[0], "Stopped after 30ms")
}

// BenchmarkLessonAnswer is the lab's share of the wait after a slider moves.
func BenchmarkLessonAnswer(b *testing.B) {
	names := lessonNames(b)
	lab := newTestLab(b, names...)
	for _, name := range names {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				require.NotNil(b, ask(b, lab, name, nil).Run)
			}
		})
	}
}
