package web

import (
	"bytes"
	"compress/flate"
	"encoding/json"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

func detailIn(t *testing.T, f frame) (d detail) {
	t.Helper()
	require.NoError(t, json.NewDecoder(flate.NewReader(bytes.NewReader(f.Detail))).Decode(&d))
	return d
}

func TestEveryLessonFindsItsMomentAndItsPanel(t *testing.T) {
	for _, name := range lessonNames(t) {
		s := builtin(t, name)
		require.NotZero(t, s.Lesson.OpensOn, "%s does not say what it opens on", name)
		result := runOf(t, s)
		assert.True(t, result.Opening.Found, name)
		i := slices.IndexFunc(result.Frames, func(f frame) bool { return f.ID == result.Opening.Pause })
		require.GreaterOrEqual(t, i, 0, name)
		if panel := s.Lesson.Panel; slices.Contains([]scenario.Panel{"tgc", "plabs", "ages", "numa", "flows"}, panel) {
			assert.Contains(t, detailIn(t, result.Frames[i]).tables(), panel, name)
		}
	}
}

func TestAMomentIsTheFirstPauseThatMeetsTheMostConditions(t *testing.T) {
	pauses := []sim.Pause{
		{Kind: sim.Young, EvacuationFailed: true},
		{Kind: sim.Remark},
		{Kind: sim.Young},
		{Kind: sim.Young, EvacuationFailed: true},
		{Kind: sim.Young, EvacuationFailed: true},
	}
	for _, c := range []struct {
		lesson scenario.Lesson
		pause  int
		found  bool
	}{
		{scenario.Lesson{}, 0, true},
		{scenario.Lesson{OpensAt: 1}, 1, true},
		{scenario.Lesson{OpensAt: 99}, 4, false},
		{scenario.Lesson{OpensOn: scenario.Moment{Kind: sim.Young, After: units.MiB}}, 2, true},
		{scenario.Lesson{OpensOn: scenario.Moment{With: scenario.NoRoom, After: units.MiB}}, 3, true},
		{scenario.Lesson{OpensOn: scenario.Moment{Kind: sim.Young, With: scenario.HeapGrowth, After: 1}}, 2, false},
		{scenario.Lesson{OpensOn: scenario.Moment{With: scenario.OutOfMemory}}, 4, true},
	} {
		o := newOpener(&c.lesson)
		var last shot
		for id, p := range pauses {
			p.ID, p.Clock = id, units.Bytes(id)*units.MiB
			last = shot{Pause: &p}
			o.see(last)
		}
		assert.Equal(t, &opening{c.pause, "before", c.found}, o.finish(last, true), c.lesson)
	}
}
