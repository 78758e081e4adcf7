package g1_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/region/numa"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/g1"
	"github.com/regionsim/regionsim/units"
)

func TestEdenIsTakenFromTheTopOfTheHeap(t *testing.T) {
	r := newRig(t, 17)
	r.garbage(1)
	assert.Equal(t, region.Eden, r.Regions(0)[99].Kind)
}

func TestAPausePaysForItsRefillsAndForRegionsThatWereNeverUsed(t *testing.T) {
	r := newRig(t, 17)
	r.keep(objectSize, 0)
	first, second := r.collect(sim.CollectYoung), r.collect(sim.CollectYoung)
	assert.Equal(t, 1, first.Work.Refills)
	assert.Equal(t, objectSize, first.Work.TouchedBytes, "the rest of the region stays untouched")
	assert.Zero(t, second.Work.TouchedBytes, "it copies into the region that eden had")
}

// The first guess is that 40% survive, with a deviation of twice that.
func TestConfidenceSetsTheMarginAndJDK25TurnsItRound(t *testing.T) {
	for jdk, share := range map[int]float64{11: 0.4 + 0.25*0.8, 25: 0.4 + 0.75*0.8} {
		var survivors units.Bytes
		r := newRig(t, jdk, func(_ *sim.Config, c *g1.Config) { c.ConfidencePercent = 25 },
			watchYoung(func(view g1.YoungView) { _, survivors = view.Predict(1) }))
		r.garbage(1)
		assert.InDelta(t, share, float64(survivors)/float64(regionSize), 0.001, "JDK %d", jdk)
	}
}

// A quarter of each eden of eight regions survives one pause. That takes 1 ms, 0.5 ms for each region
// and 8 ms to copy. A jitter of 50%, at a confidence of 50%, adds a quarter to the copying.
func TestThePredictorsLearnFromPausesAndAllowForJitter(t *testing.T) {
	for jitter, want := range map[float64]float64{0: 13, 50: 15} {
		var pause units.Millis
		var survivors units.Bytes
		r := newRig(t, 11, watchYoung(func(view g1.YoungView) { pause, survivors = view.Predict(8) }),
			func(shared *sim.Config, c *g1.Config) {
				cost := &shared.Cost
				cost.Pause, cost.Region, cost.CopyRate, cost.JitterPercent = 1, 0.5, 250*regionSize, jitter
				cost.ObjectNanos, cost.RefillNanos, c.MaxTenuringThreshold = 0, 0, 0
			})
		for range 40 {
			death := r.Clock() + 9*regionSize
			pattern := []heap.Cohort{{Size: objectSize, Count: 8, Death: death}, {Size: objectSize, Count: 24}}
			require.NoError(t, r.AllocateCohorts(0, slices.Repeat(pattern, 8)))
			r.collect(sim.CollectYoung)
		}
		assert.InEpsilon(t, 2, float64(survivors)/float64(regionSize), 0.01)
		assert.InEpsilon(t, want, float64(pause), 0.01, "jitter of %v%%", jitter)
	}
}

func (r *rig) nextYoungSize() int { return g1.PauseOf(r.collect(sim.CollectYoung)).NextYoungTarget }

// No eden meets the target, so it has its least size until four pauses have shown the allocation rate.
func TestEdenLastsForThePauseInterval(t *testing.T) {
	r := newRig(t, 17, adaptiveYoung, func(_ *sim.Config, c *g1.Config) {
		c.PauseTarget, c.PauseInterval, c.ConfidencePercent = 0.5, 20, 1
	})
	var sizes []int
	for range 4 {
		r.garbage(2)
		sizes = append(sizes, r.nextYoungSize())
	}
	assert.Equal(t, []int{5, 5, 5, 20}, sizes)
}

func TestTheYoungSizeFollowsTheCommittedHeap(t *testing.T) {
	r := newRig(t, 17, adaptiveYoung, startingWith(20), func(_ *sim.Config, c *g1.Config) {
		c.MinYoungPercent, c.MaxYoungPercent = 25, 25
	})
	assert.Equal(t, 5, r.nextYoungSize())
}

// Thirty regions are free, of which ten are the reserve.
func TestFromJDK21EdenMayTakeOnlyHalfOfTheReserve(t *testing.T) {
	for jdk, want := range map[int]int{17: 60, 21: 25} {
		r := newRig(t, jdk)
		r.keep(70*regionSize, 0)
		assert.Equal(t, want, r.nextYoungSize(), "JDK %d", jdk)
	}
}

func TestFromJDK21EdenGetsTheTimeThatAMixedPauseLeaves(t *testing.T) {
	// Cards into the one candidate make it cost about so many milliseconds of the 30.
	youngBeforeMixed := func(jdk int, cost float64) int {
		r := newRig(t, jdk, adaptiveYoung, alwaysMarking, noWaste, func(shared *sim.Config, c *g1.Config) {
			shared.Cost.CardNanos, c.PauseTarget = 1e6*cost/32, 30
		})
		regions := r.old(perRegion, perRegion, perRegion, perRegion, 1)
		for _, holder := range slices.Concat(regions[:4]...) {
			require.NoError(t, r.Store(holder, 0, regions[4][0]))
		}
		r.mark()
		return g1.PauseOf(r.pauses[len(r.pauses)-1]).NextYoungTarget
	}
	const least = 5
	assert.Equal(t, least, youngBeforeMixed(17, 0))
	assert.Greater(t, youngBeforeMixed(21, 0), 2*least)
	assert.Equal(t, least, youngBeforeMixed(21, 30))
}

// The third object leaves 1,096 bytes of the first region, and the fourth only 96 of the second.
func TestARegionThatEdenLeftUnfilledIsKeptAsASpare(t *testing.T) {
	r := newRig(t, 17)
	for _, size := range []units.Bytes{1500, 1500, 2000, 2000, 1000} {
		r.keep(size, 0)
	}
	assert.Equal(t, 2, r.collect(sim.CollectYoung).RegionsBefore[region.Eden], "the last object fits the first region")
}

// Regions of 512 KiB leave the turn at its full length. Buffers are of 32 KiB.
func TestWorkersTakeTurnsOf16KiB(t *testing.T) {
	for live, buffers := range map[units.Bytes]int{16 * units.KiB: 1, 16*units.KiB + objectSize: 2} {
		r := newRig(t, 17, func(shared *sim.Config, c *g1.Config) {
			shared.Workers, shared.Heap.Size, shared.Heap.RegionSize, c.YoungSize = 2, 16*units.MiB, 512*units.KiB, 0
		})
		cohort := heap.Cohort{Size: objectSize, Count: int64(live / objectSize), Death: heap.Never}
		require.NoError(t, r.AllocateCohorts(0, []heap.Cohort{cohort}))
		assert.Equal(t, buffers, r.collect(sim.CollectYoung).SurvivorPLAB.Refills, "%v", live)
	}
}

// An object of 24 bytes ends 8 short of a multiple of 32. That is too small for a filler, so the pad is 40.
func TestSurvivorsArePaddedButNotPromotions(t *testing.T) {
	r := newRig(t, 17, func(shared *sim.Config, c *g1.Config) {
		shared.Heap.SurvivorAlignment, c.MaxTenuringThreshold = 32, 1
	})
	for range 3 {
		r.keep(24, 0)
	}
	assert.Equal(t, units.Bytes(2*40), r.collect(sim.CollectYoung).SurvivorPLAB.Padding)
	promoted := r.collect(sim.CollectYoung).OldPLAB
	assert.Equal(t, units.Bytes(3*24), promoted.Used)
}

// Regions alternate between two nodes, so the highest is on node 1 and the lowest on node 0.
func TestASurvivorStaysOnItsNodeAndAPromotionAsksForNone(t *testing.T) {
	for thread := range heap.Thread(2) {
		r := newRig(t, 17, func(shared *sim.Config, c *g1.Config) { shared.NUMA.Nodes, c.MaxTenuringThreshold = 2, 1 })
		require.NoError(t, r.AllocateCohorts(thread, []heap.Cohort{{Size: objectSize, Count: 1, Death: heap.Never}}))
		young := r.collect(sim.CollectYoung).NUMA
		assert.Equal(t, 1, young.SurvivorsAfter[thread])
		assert.EqualValues(t, 1, r.collect(sim.CollectYoung).NUMA.Placement.Count(numa.Any, 0))
	}
}

// A young generation of 32 regions has four of survivor space, so two are desired.
func TestTheTenuringThresholdFallsWhenSurvivorsPassHalfOfTheirSpace(t *testing.T) {
	for objects, want := range map[int]region.Age{2 * perRegion: 15, 2*perRegion + 1: 1} {
		r := newRig(t, 17, func(_ *sim.Config, c *g1.Config) { c.YoungSize = 32 * regionSize })
		cohort := heap.Cohort{Size: objectSize, Count: int64(objects), Death: heap.Never}
		require.NoError(t, r.AllocateCohorts(0, []heap.Cohort{cohort}))
		r.collect(sim.CollectYoung)
		second := r.collect(sim.CollectYoung)
		assert.Equal(t, want, second.Tenuring.Threshold)
		assert.Equal(t, want == 1, second.Copied.Survivor == 0, "objects of the threshold's age are promoted")
	}
}

// Survivor space holds one of four regions. After any one of them has died, the next pause
// finds about three quarters of survivor space alive.
func TestAnOverflowOfSurvivorSpacePromotesFromEveryRegion(t *testing.T) {
	for dead := range 4 {
		r := newRig(t, 17, func(_ *sim.Config, c *g1.Config) { c.YoungSize = 8 * regionSize })
		eden := r.fill(4)
		kept := r.collect(sim.CollectYoung).Copied.Survivor
		r.drop(eden[dead]...)
		assert.InEpsilon(t, 0.75*float64(kept), float64(r.collect(sim.CollectYoung).Work.CopiedBytes), 0.2)
	}
}

func TestAnObjectTakesAtLeast16BytesAndAMultipleOfTheAlignment(t *testing.T) {
	for size, want := range map[units.Bytes]units.Bytes{1: 16, 17: 24} {
		r := newRig(t, 17)
		r.keep(size, 0)
		assert.Equal(t, want, r.collect(sim.CollectYoung).Copied.Survivor, "%v", size)
	}
}
