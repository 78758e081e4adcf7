package objects

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// sidesOf returns the acts of the pause that a lesson opens on: as it is written, and with its one change.
func sidesOf(t *testing.T, name string) (a, b []Act) {
	s, err := scenario.Load(name)
	require.NoError(t, err)
	opening := func() []Act {
		r := recordScenario(t, s, ample)
		return r.acts[slices.IndexFunc(r.pauses, func(p *sim.Pause) bool { return p.Clock >= s.Lesson.OpensOn.After })]
	}
	a = opening()
	require.NoError(t, s.Set(s.Lesson.Change.Key, s.Lesson.Change.Value))
	return a, opening()
}

func reclaimed(acts []Act) (boxes []Box, names []string) {
	for _, act := range acts {
		for _, box := range act.Boxes {
			if box.Reclaimed {
				boxes, names = append(boxes, box), append(names, box.Name)
			}
		}
	}
	return boxes, names
}

func TestTheLessonOnGarbageFreesACycle(t *testing.T) {
	a, b := sidesOf(t, "garbage")
	_, garbage := reclaimed(a)
	assert.Equal(t, []string{"note", "order", "bill"}, garbage)
	assert.Equal(t, "condemn", spell(a)[Telling(a)])
	_, garbage = reclaimed(b)
	assert.Equal(t, []string{"note", "pen"}, garbage)
	assert.Contains(t, spell(b), "revisit order<bill")
}

func TestTheLessonOnHolesLeavesEightApart(t *testing.T) {
	a, _ := sidesOf(t, "holes")
	holes, _ := reclaimed(a)
	require.Len(t, holes, 8)
	for i, hole := range holes {
		assert.Equal(t, Place{Area: i / 4, Offset: units.Bytes(i%4) * 256}, hole.At)
		assert.Equal(t, units.Bytes(128), hole.Bytes)
	}
}

func TestTheLessonOnCopyingTakesTheSameStepsForMoreGarbage(t *testing.T) {
	a, b := sidesOf(t, "copying")
	want := []string{
		"begin", "copy user", "copy cart<user", "copy book<user", "copy pen<cart", "forward book<cart", "condemn", "end",
	}
	assert.Equal(t, want, spell(a))
	assert.Equal(t, want, spell(b))
	less, _ := reclaimed(a)
	more, _ := reclaimed(b)
	assert.Len(t, more, 4*len(less))
}

func TestTheLessonOnTheBarrierVisitsNoOldObject(t *testing.T) {
	a, b := sidesOf(t, "barrier")
	want := []string{"begin", "barrier order<inbox", "copy order<inbox", "copy bill<order", "condemn", "end"}
	assert.Equal(t, want, spell(a))
	assert.Equal(t, 1, Telling(a))
	assert.Subset(t, spell(b), []string{"mark shop", "mark item<item", "mark order<inbox"})
}

func TestTheLessonOnNepotismShowsOneDeadHolder(t *testing.T) {
	a, b := sidesOf(t, "nepotism")
	require.Len(t, a, 1)
	step := a[0].Steps[Telling(a)]
	assert.True(t, a[0].Nepotism(step))
	holder := a[0].Boxes[step.Holder]
	assert.Equal(t, int64(1), holder.Count)
	assert.Equal(t, "old job", a[0].Areas[holder.At.Area].Before.Kind+" "+holder.Name)
	assert.False(t, slices.ContainsFunc(b[0].Steps, b[0].Nepotism))
}
