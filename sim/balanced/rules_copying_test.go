package balanced_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/balanced"
	"github.com/regionsim/regionsim/units"
)

// realCaches has regions large enough for OpenJ9's own sizes of copy cache.
func realCaches(shared *sim.Config, c *balanced.Config) {
	shared.Heap.Size, shared.Heap.RegionSize = 32*units.MiB, units.MiB
	c.EdenSize, c.MinPLABSize, c.MaxPLABSize = 0, 0, 0
}

// One object survives, and so takes one cache. With no history, all of eden is expected to.
func TestACopyCacheIsATenthOfTheExpectedSurvivorsFrom8To128KiB(t *testing.T) {
	const k = units.KiB
	for eden, want := range map[units.Bytes]units.Bytes{k: 8 * k, 400 * k: 40 * k, 4096 * k: 128 * k} {
		r := copyingRig(t, realCaches)
		r.keepMany(1)
		r.allocate(eden-objectSize, 0)
		assert.Equal(t, want, r.partial().SurvivorPLAB.Allocated, "an eden of %v", eden)
	}
}

func TestTheUnusedEndOfACacheIsGivenBackFrom2KiBButNotByEden(t *testing.T) {
	const cache = 8 * units.KiB
	for live, kept := range map[units.Bytes]units.Bytes{6144: 6144, 6144 + objectSize: cache} {
		r := copyingRig(t, realCaches)
		r.allocate(live, heap.Never)
		assert.Equal(t, cache, r.partial().SurvivorPLAB.Allocated, "out of eden")
		assert.Equal(t, kept, r.partial().SurvivorPLAB.Allocated, "%v out of age 1", live)
	}
}

// A group has a full region and a second with some room. The selector takes the full one.
func TestSurvivorsFillHolesOfAtLeast768BytesInTheirGroup(t *testing.T) {
	takeFull := selecting(func(view collectionset.View) (choices []collectionset.Choice) {
		for _, c := range view.Candidates {
			if c.ObjectBytes == regionSize {
				choices = append(choices, c.Choose("full", 0))
			}
		}
		return choices
	})
	for room, destinations := range map[units.Bytes]int{768: 2, 640: 1} {
		r := newRig(t, takeFull)
		r.allocate(2*regionSize-room, heap.Never)
		r.partial()
		r.partial()
		assert.Len(t, r.partial().Moves, destinations, "with %v of room", room)
	}
}

func TestAnAbortCompactsWhatItCouldNotCopy(t *testing.T) {
	r := copyingRig(t)
	r.dropEvery(4, r.keepMany(60*perRegion)) // 45 regions are alive, and 40 are free
	require.True(t, r.partial().EvacuationFailed)
	assert.Len(t, r.aged(), 45)
}

// The one free region takes the first large object and not the second. The small ones would still fit.
func TestNothingIsCopiedAfterAnAbort(t *testing.T) {
	r := copyingRig(t, func(shared *sim.Config, c *balanced.Config) {
		shared.Heap.Size, c.EdenSize = 3*regionSize, 2*regionSize
	})
	for range 2 {
		r.keep(3000, 0)
		r.keep(objectSize, 0)
	}
	assert.Equal(t, units.Bytes(3000), r.partial().Balanced.Forwarded.Bytes)
}

func TestSurvivorsStayOnTheNodeOfTheirContext(t *testing.T) {
	for thread := range heap.Thread(2) {
		r := copyingRig(t, func(shared *sim.Config, _ *balanced.Config) { shared.NUMA.Nodes = 2 })
		require.NoError(t, r.AllocateCohorts(thread, []heap.Cohort{{Size: objectSize, Count: 1, Death: heap.Never}}))
		r.partial()
		assert.EqualValues(t, thread, r.aged()[0].Node)
	}
}

func TestAGlobalCollectionCompactsEachGroupAndThenMergesThem(t *testing.T) {
	r := newRig(t)
	r.keepMany(1)
	r.partial()
	r.keepMany(1)
	r.global()
	require.Len(t, r.aged(), 2)
	for _, state := range r.aged() {
		assert.Equal(t, balanced.DefaultConfig().MaxAge, state.Age)
	}
	r.global()
	assert.Len(t, r.aged(), 1)
}

func TestEdenGoesBackToEveryRegionThatItLeftUnfilled(t *testing.T) {
	r := newRig(t)
	for _, size := range []units.Bytes{3000, 3000, 3000, 1000, 1000, 1000} {
		r.keep(size, 0)
	}
	assert.Len(t, r.partial().CollectionSet, 3)
}

// Eden's three regions are freed in order of address.
func TestTheRegionFreedLastIsUsedFirst(t *testing.T) {
	r := copyingRig(t)
	r.allocate(3*regionSize, 0)
	freed := r.partial().CollectionSet
	r.allocate(regionSize, 0)
	assert.Equal(t, freed[2].Region, r.partial().CollectionSet[0].Region)
}
