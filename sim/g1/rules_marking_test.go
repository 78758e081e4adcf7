package g1_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/g1"
	"github.com/regionsim/regionsim/units"
)

func noWaste(_ *sim.Config, c *g1.Config) { c.HeapWastePercent = 0 }

func TestMarkingStartsAbove45PercentOfOldAndHumongousRegions(t *testing.T) {
	for old, starts := range map[int]bool{15: false, 16: true} {
		r := newRig(t, 17, func(_ *sim.Config, c *g1.Config) { c.IHOPPercent = g1.DefaultConfig().IHOPPercent })
		r.keep(30*regionSize, 0)
		r.old(slices.Repeat([]int{perRegion}, old)...)
		assert.Equal(t, starts, r.collect(sim.CollectYoung).CycleStarted, "%d old regions", old)
	}
}

// Six regions are alive, and one processor marks a quarter as fast as the mutator allocates.
func TestRemarkAndCleanupComeAfterTheMarkingTime(t *testing.T) {
	for _, c := range []struct {
		jdk                   int
		cpus, remark, cleanup float64
	}{{17, 1, 24, 36}, {17, 2, 12, 18}, {21, 1, 24, 32}} {
		r := newRig(t, c.jdk, alwaysMarking, func(shared *sim.Config, config *g1.Config) {
			shared.Cost.MarkRate, shared.Cost.MarkingCPUs = shared.Cost.AllocationRate/4, c.cpus
			config.PreventiveGC = false
		})
		r.old(slices.Repeat([]int{perRegion}, 6)...)
		start := r.collect(sim.CollectYoung).Clock
		r.garbage(40)
		assert.InDelta(t, c.remark, int((r.first(sim.Remark).Clock-start)/regionSize), 1, "%+v", c)
		assert.InDelta(t, c.cleanup, int((r.first(sim.Cleanup).Clock-start)/regionSize), 1, "%+v", c)
	}
}

// The second array would pass the threshold, but the pause frees the first.
func TestJDK11NeverUndoesACycle(t *testing.T) {
	for jdk, starts := range map[int]bool{11: true, 17: false} {
		r := newRig(t, jdk, func(_ *sim.Config, c *g1.Config) { c.IHOPPercent = 45 })
		r.drop(r.keep(30*regionSize, 0))
		r.keep(30*regionSize, 0)
		assert.Equal(t, starts, r.first(sim.Young).CycleStarted, "JDK %d", jdk)
	}
}

func TestOnlyRegionsUnder85PercentLiveAreCandidates(t *testing.T) {
	r := newRig(t, 17, alwaysMarking, noWaste)
	r.old(27, 28) // 84.4 and 87.5%
	assert.Equal(t, 1, r.mark().Candidates)
}

// Ten of 16 half-empty regions hold the 5% of garbage that may stay. JDK 17 drops those and spreads
// the six over eight pauses. JDK 11 paces itself for all 16, and stops after the six.
func TestMixedPausesLeave5PercentOfGarbage(t *testing.T) {
	for jdk, want := range map[int][]int{11: {2, 2, 2}, 17: {1, 1, 1, 1, 1, 1}} {
		r := newRig(t, jdk, alwaysMarking)
		r.old(slices.Repeat([]int{perRegion / 2}, 16)...)
		r.mark()
		assert.Equal(t, want, r.mix(), "JDK %d", jdk)
	}
}

func TestMixedPausesAreAtMostEightAndTakeAtMostATenthOfTheHeap(t *testing.T) {
	taken := func(adjust ...func(*sim.Config, *g1.Config)) []int {
		r := newRig(t, 17, append(adjust, alwaysMarking, noWaste)...)
		r.old(slices.Repeat([]int{1}, 24)...)
		r.mark()
		return r.mix()
	}
	assert.Equal(t, slices.Repeat([]int{3}, 8), taken(), "with a fixed young size, each takes its minimum")
	assert.Equal(t, []int{10, 10, 4}, taken(adaptiveYoung), "a pause target of 200 ms leaves time for more")
}

// One candidate of two may be dropped. The emptier one is the costlier, because of a card.
func TestJDK25DropsCandidatesByGarbageAndNotByEfficiency(t *testing.T) {
	for jdk, garbage := range map[int]float64{21: 0.5, 25: 0.75} {
		r := newRig(t, jdk, alwaysMarking, func(shared *sim.Config, c *g1.Config) {
			shared.Cost.CardNanos, c.HeapWastePercent = 1e6, 1
			shared.Workers = 8 // G1's first guess at the cost of a region is then least
		})
		regions := r.old(perRegion, perRegion/4, perRegion/2)
		for _, holder := range regions[0] {
			require.NoError(t, r.Store(holder, 0, regions[1][0]))
		}
		require.Equal(t, 1, r.mark().Candidates)
		assert.Equal(t, garbage, r.collect(sim.CollectYoung).CollectionSet[0].Score, "JDK %d", jdk)
	}
}

// The holders die after marking, and a mixed pause collects them. Each is on a card of its own.
func TestAHumongousArrayWithOverEightCardsIsNotReclaimedEagerly(t *testing.T) {
	const perCard = 512 / int(objectSize)
	for cards, freed := range map[int]bool{8: true, 9: false} {
		r := newRig(t, 17, func(_ *sim.Config, c *g1.Config) {
			c.IHOPPercent, c.HeapWastePercent, c.MixedCountTarget = 2, 0, 1
		})
		array := r.keep(regionSize, 0)
		holders := slices.Concat(r.old(24, 24)...)
		for i := range cards {
			require.NoError(t, r.Store(holders[i*perCard], 0, array))
		}
		r.mark()
		r.drop(append(holders, array)...)
		require.Equal(t, sim.Mixed, r.collect(sim.CollectYoung).Kind)
		assert.Equal(t, freed, !r.Holds(array), "%d cards", cards)
	}
}

func TestACycleIsNotUndoneWhileTheHeapStaysOverTheThreshold(t *testing.T) {
	r := newRig(t, 17, func(_ *sim.Config, c *g1.Config) { c.IHOPPercent = 45 })
	r.keep(30*regionSize, 0)
	r.keep(30*regionSize, 0)
	assert.True(t, r.first(sim.Young).CycleStarted)
}

// Nothing is promoted, so the forecast is the heap less a reserve of 10 and a young generation of 60.
func TestTheThresholdIsAForecastAfterThreeCycles(t *testing.T) {
	r := newRig(t, 17, alwaysMarking, noWaste)
	var thresholds []units.Bytes
	for range 3 {
		r.old(1)
		r.mark()
		require.NotEmpty(t, r.mix())
		thresholds = append(thresholds, g1.PauseOf(r.pauses[len(r.pauses)-1]).MarkingThreshold)
	}
	assert.Equal(t, []units.Bytes{0, 0, 30 * regionSize}, thresholds)
}
