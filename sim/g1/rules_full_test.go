package g1_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/g1"
	"github.com/regionsim/regionsim/units"
)

// Thirty regions are free. At first G1 expects 80% of eden to survive, and JDK 17 counts one region
// more and 10% of waste: an eden of 15 needs 15 regions, and taking a 16th would leave 14.
func TestOnlyJDK17PausesBeforeItsSurvivorsStopFitting(t *testing.T) {
	for jdk, want := range map[int]struct {
		cause sim.Cause
		eden  int
	}{11: {sim.CauseEdenFull, 30}, 17: {sim.CausePreventive, 15}, 21: {sim.CauseEdenFull, 30}} {
		r := newRig(t, jdk)
		r.keep(70*regionSize, 0)
		r.garbage(31)
		assert.Equal(t, want.cause, r.pauses[0].Cause, "JDK %d", jdk)
		assert.Len(t, r.pauses[0].CollectionSet, want.eden, "JDK %d", jdk)
	}
}

// No region is free, so the three eden regions with survivors fail. Two of them are sparse.
func TestJDK25RetriesSparseRegionsThatFailedEvacuation(t *testing.T) {
	for jdk, retried := range map[int]int{21: 0, 25: 2} {
		r := newRig(t, jdk)
		r.keep(96*regionSize, 0)
		eden := r.fill(4)
		r.drop(slices.Concat(eden[0], eden[1][1:], eden[2][1:])...)
		failed := r.collect(sim.CollectYoung)
		require.True(t, failed.EvacuationFailed)
		require.Equal(t, 3, failed.RegionsAfter[region.Old])
		assert.Len(t, r.collect(sim.CollectYoung).CollectionSet, retried, "JDK %d", jdk)
	}
}

func TestFromJDK17AFullCollectionLeavesRegionsOver95PercentLive(t *testing.T) {
	for _, c := range []struct {
		jdk, alive int
		moves      bool
	}{{11, 31, true}, {17, 31, false}, {17, 30, true}} {
		r := newRig(t, c.jdk)
		r.old(c.alive, c.alive)
		assert.Equal(t, c.moves, r.collect(sim.CollectGlobal).Work.CopiedBytes > 0, "%+v", c)
	}
}

// fullCollections returns the last two pauses, which must be a full collection and the last resort.
func (r *rig) fullCollections() (first, second *sim.Pause) {
	first, second = r.pauses[len(r.pauses)-2], r.pauses[len(r.pauses)-1]
	require.Equal(r.t, sim.CauseAllocationFailure, first.Cause)
	require.Equal(r.t, sim.CauseLastResort, second.Cause)
	return first, second
}

// Forty regions with one dead object each hold a region of garbage between them.
func TestTheLastResortCompactsDenseRegionsToo(t *testing.T) {
	r := newRig(t, 17)
	r.old(slices.Repeat([]int{perRegion - 1}, 40)...)
	r.keep(60*regionSize, 0)
	r.keep(objectSize, 0)
	first, second := r.fullCollections()
	assert.Zero(t, first.RegionsAfter[region.Free])
	assert.Equal(t, 1, second.RegionsAfter[region.Free])
}

func TestFromJDK21OnlyTheLastResortMovesHumongousObjects(t *testing.T) {
	r := newRig(t, 21)
	var arrays []heap.Ref
	for range 4 {
		arrays = append(arrays, r.keep(25*regionSize, 0))
	}
	r.drop(arrays[0], arrays[2])
	r.keep(50*regionSize, 0)
	first, second := r.fullCollections()
	assert.Zero(t, first.Work.CopiedBytes)
	assert.Equal(t, 50*regionSize, second.Work.CopiedBytes)
}

func startingWith(regions units.Bytes) func(*sim.Config, *g1.Config) {
	return func(shared *sim.Config, _ *g1.Config) { shared.Heap.InitialSize = regions * regionSize }
}

func TestEdenCommitsARegionIfAPauseLeftItNone(t *testing.T) {
	r := newRig(t, 17, startingWith(4))
	r.keep(4*regionSize, 0)
	r.keep(objectSize, 0)
	assert.Zero(t, r.Summary().Pauses[sim.Full])
	assert.Equal(t, 5*regionSize, r.collect(sim.CollectYoung).CommittedBefore)
}

// A pause takes 1 ms. Five come 30 ms apart, and then five with no time between them. Each of those
// takes all the time since the one before, but under 7.7% of the mean time between pauses.
func TestJDK11HoldsAPauseAgainstTheMeanInterval(t *testing.T) {
	for jdk, grows := range map[int]bool{11: false, 17: true} {
		r := newRig(t, jdk, startingWith(60), func(shared *sim.Config, c *g1.Config) {
			shared.Cost.Pause, shared.Cost.Region, c.PreventiveGC = 1, 0, false
		})
		for range 5 {
			r.garbage(30)
			r.collect(sim.CollectYoung)
		}
		for range 5 {
			r.collect(sim.CollectYoung)
		}
		assert.Equal(t, grows, r.Summary().PeakCommitted > 60*regionSize, "JDK %d", jdk)
	}
}

// JDK 17 maps its archive only into a heap with compressed pointers.
func TestAHeapOf32GiBHasNoArchiveOnJDK17(t *testing.T) {
	for size, want := range map[units.Bytes]region.Kind{31 * units.GiB: region.Archive, 32 * units.GiB: region.Free} {
		r := newRig(t, 17, func(shared *sim.Config, c *g1.Config) {
			shared.Heap.Size, shared.Heap.RegionSize, c.ClassSharing = size, 32*units.MiB, true
		})
		regions := r.Regions(0)
		assert.Equal(t, want, regions[len(regions)-1].Kind, "%v", size)
	}
}
