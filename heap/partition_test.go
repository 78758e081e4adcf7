package heap_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/units"
)

func TestVerifierHoldsEverySpaceAgainstItsSize(t *testing.T) {
	f := newFixture(t, heap.Layout{})
	f.rooted(1000, 0)
	f.rooted(8*units.KiB+16, 0) // a spine, and two leaves
	all, eden := f.ObjectBytes(), f.Eden()
	for problem, space := range map[string]heap.Partition{
		"":                  {Used: all, Capacity: all, Regions: eden},
		"in use":            {Used: all, Capacity: all - 8, Regions: eden},
		"in objects":        {Used: 2000, Capacity: all, Regions: eden},
		"is in no space":    {Used: all, Capacity: all},
		"of a heap of 2621": {Used: all, Capacity: units.MiB, Regions: eden},
	} {
		f.Divide(func() []heap.Partition { return []heap.Partition{space} })
		if problem == "" {
			assert.NoError(t, f.Verify())
		} else {
			assert.ErrorContains(t, f.Verify(), problem)
		}
	}
}

func TestSplitCutsARunWhereTheRoomEnds(t *testing.T) {
	f := newFixture(t, heap.Layout{})
	require.NoError(t, f.AllocateCohorts(0, []heap.Cohort{{Size: 96, Count: 30, Death: heap.Never}}))
	id := f.Eden()[0]
	f.MarkAndSweep()
	for _, room := range []units.Bytes{95, 30 * 96} {
		rest, _ := f.Split(id, room)
		assert.Equal(t, region.None, rest, "with a room of %d, all objects are on one side", room)
	}
	rest, kept := f.Split(id, 1000)
	assert.Equal(t, units.Bytes(10*96), kept)
	f.CompactAll([][]region.ID{{id}, {rest}}, false)
	assert.Equal(t, heap.Usage{Used: 10 * 96, ObjectBytes: 10 * 96}, f.Usage(id))
	assert.Equal(t, heap.Usage{Used: 20 * 96, ObjectBytes: 20 * 96}, f.Usage(rest))
	assert.NoError(t, f.Verify())
}

func TestResizeCountsBytesAndCommitsRegions(t *testing.T) {
	f := newFixture(t, heap.Layout{Resizes: true})
	f.Resize(41 * units.KiB)
	f.Resize(10 * units.KiB)
	assert.Equal(t, 3, f.Regions().Committed())
	assert.Equal(t, 10*units.KiB, f.Committed())
	assert.Equal(t, 41*units.KiB, f.PeakCommitted())
}
