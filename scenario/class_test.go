package scenario_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
)

func TestTheFirstClassIsFiveLessonsOfFewSettings(t *testing.T) {
	var lessons, class []string
	for _, name := range scenario.Builtins() {
		s, err := scenario.Load(name)
		require.NoError(t, err)
		if s.Lesson == nil {
			continue
		}
		if lessons = append(lessons, name); s.Lesson.Course == "A first class" {
			class = append(class, name)
			assert.Contains(t, s.Lesson.Controls, s.Lesson.Change.Key, name)
			assert.LessOrEqual(t, len(s.Lesson.Controls), 2, name)
		}
	}
	assert.Equal(t, []string{"garbage", "holes", "copying", "barrier", "regions"}, class)
	assert.Equal(t, class, lessons[:len(class)])
}

func TestTheLessonOnRegionsTakesAgeThreeAndSamplesAgeTwo(t *testing.T) {
	s, err := scenario.Load("regions")
	require.NoError(t, err)
	pauses := runLesson(t, s).pauses
	p := pauses[slices.IndexFunc(pauses, func(p *sim.Pause) bool {
		return p.Clock >= s.Lesson.OpensOn.After && choseByReturn(p)
	})]
	reasons := map[region.Age]collectionset.Reason{}
	for _, c := range p.CollectionSet {
		reasons[p.Before[c.Region].Age] = c.Reason
	}
	assert.Equal(t, map[region.Age]collectionset.Reason{
		0: collectionset.ReasonNursery, 1: collectionset.ReasonNursery,
		2: collectionset.ReasonCoreSample, 3: collectionset.ReasonRateOfReturn,
	}, reasons)
	assert.Less(t, p.Balanced.Groups[3].SurvivalRate, 0.0005, "its ROR is 1000")
}

func TestTheLessonOnZGCPaysForItsShortPauses(t *testing.T) {
	s, err := scenario.Load("zgc-pauses")
	require.NoError(t, err)
	pauses, moment := runLesson(t, s).pauses, s.Lesson.OpensOn
	isTheMoment := func(p *sim.Pause) bool { return p.Clock >= moment.After && p.Kind == moment.Kind }
	assert.Zero(t, pauses[slices.IndexFunc(pauses, isTheMoment)].RegionsBefore[region.Free], "it opens on a full heap")

	figuresWith := func(key, value string) map[string]float64 {
		changed := s
		require.NoError(t, changed.Set(key, value))
		run, err := changed.NewRun()
		require.NoError(t, err)
		measured, err := run.Measure(t.Context())
		require.NoError(t, err)
		require.Equal(t, sim.OK, measured.Outcome)
		figures := map[string]float64{}
		for _, f := range measured.Figures {
			figures[f.Name] = f.Value
		}
		return figures
	}
	zgc, g1 := figuresWith("collector", "zgc"), figuresWith("collector", "g1")
	assert.Less(t, zgc["pause_max_ms"], 0.1)
	assert.Greater(t, zgc["longest_stop_ms"], 1.0)
	assert.Greater(t, g1["pause_max_ms"], 1.0)
	for _, price := range []string{"gc_cpu_ms", "mean_footprint_bytes"} {
		assert.Greater(t, zgc[price], 1.2*g1[price], price)
	}
	assert.Less(t, figuresWith("heap.size", "64m")["longest_stop_ms"], 0.1)
}
