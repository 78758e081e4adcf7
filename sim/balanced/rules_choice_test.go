package balanced_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/balanced"
	"github.com/regionsim/regionsim/units"
)

func TestEdenIsAQuarterOfTheHeap(t *testing.T) {
	r := newRig(t, func(_ *sim.Config, c *balanced.Config) { c.EdenSize = 0 })
	r.allocate(26*regionSize, 0)
	assert.Equal(t, 25*regionSize, r.pauses[0].Clock)
}

func TestCandidatesAreOlderThanTheNurseryAndYoungerThanTheMaximumAge(t *testing.T) {
	r := newRig(t, func(_ *sim.Config, c *balanced.Config) { c.MaxAge = 4 })
	r.keepMany(1)
	var byAge []int
	for range 5 {
		byAge = append(byAge, r.partial().Balanced.Candidates)
	}
	assert.Equal(t, []int{0, 0, 1, 1, 0}, byAge)
}

func TestTheBudgetsAreSharesOfTheNursery(t *testing.T) {
	r := newRig(t)
	r.allocate(20*regionSize, heap.Never)
	r.partial()
	r.partial()
	r.allocate(34*regionSize, 0)
	report := r.partial().Balanced
	assert.Equal(t, []int{20, 2, 1}, []int{report.Candidates, report.Budget, report.CoreSampleBudget})
}

func TestTheSelectorIsAskedOnlyWithDynamicSelection(t *testing.T) {
	for _, dynamic := range []bool{true, false} {
		asked := false
		newRig(t, func(_ *sim.Config, c *balanced.Config) { c.DynamicSelection = dynamic },
			selecting(func(collectionset.View) []collectionset.Choice {
				asked = true
				return nil
			})).partial()
		assert.Equal(t, dynamic, asked)
	}
}

func TestAGroupLearnsItsSurvivalAndCompactionCarriesTheProjection(t *testing.T) {
	r := newRig(t)
	r.dropEvery(2, r.keepMany(2*perRegion))
	eden := r.partial().Balanced.Groups[0]
	assert.InDelta(t, 0.5, eden.SurvivalRate, 1e-9)
	assert.Equal(t, regionSize, eden.ProjectedLive)
}

// Fourteen old regions of eight cards each refer to a new object. One card refers to an old one.
func TestARegionWhoseRememberedSetOverflowsIsNotCollected(t *testing.T) {
	for name, c := range map[string]struct {
		size, limit int
		overflows   bool
	}{"within both": {2, 112, false}, "over its limit": {2, 111, true}, "over the pool": {1, 112, true}} {
		r := newRig(t, func(_ *sim.Config, config *balanced.Config) {
			config.RememberedSet.Size, config.RememberedSet.Limit = c.size, c.limit
		})
		holders := r.keepMany(14 * perRegion)
		r.partial()
		r.partial()
		target := r.keep(objectSize, 1)
		require.NoError(t, r.Store(target, 0, holders[0]))
		for _, holder := range holders {
			require.NoError(t, r.Store(holder, 0, target))
		}
		assert.Equal(t, c.overflows, r.partial().Balanced.Overflowed == 1, name)
		assert.Equal(t, c.overflows, len(r.partial().CollectionSet) == 0, name)
	}
}

func TestAFullRegionBecomesStableAtTheMaximumAge(t *testing.T) {
	r := newRig(t, func(_ *sim.Config, c *balanced.Config) { c.MaxAge, c.DefragmentThresholdPercent = 3, 10 })
	r.keepMany(perRegion + perRegion/2)
	var byAge []int
	for range 3 {
		byAge = append(byAge, r.partial().Balanced.Stabilized)
	}
	assert.Equal(t, []int{0, 0, 1}, byAge)
	for _, state := range r.aged() {
		assert.Equal(t, state.ObjectBytes == regionSize, state.Tracking == heap.Stable)
	}
}

func marking(_ *sim.Config, c *balanced.Config) {
	c.GlobalMark.Enabled, c.EdenSize = true, 4*regionSize
}

// Each partial collection keeps one more region for good, so memory lasts for about 90.
func TestAGlobalMarkPhaseStartsEarlierForSlowMarkingAndForHeadroom(t *testing.T) {
	start := func(adjust adjustment) int {
		r := newRig(t, marking, adjust)
		for r.Summary().ConcurrentCycles == 0 {
			r.allocate(regionSize, heap.Never)
			r.allocate(3*regionSize, 0)
		}
		return r.Summary().Pauses[sim.Partial]
	}
	plain := start(func(*sim.Config, *balanced.Config) {})
	assert.InDelta(t, 90, plain, 3)

	// The default headroom is two regions.
	assert.InDelta(t, plain-20, start(func(_ *sim.Config, c *balanced.Config) {
		c.GlobalMark.Headroom = 22 * regionSize
	}), 2)

	// An increment marks one region, so the phase must start when as many collections are left as regions are alive.
	assert.InDelta(t, plain/2, start(func(shared *sim.Config, c *balanced.Config) {
		shared.Cost.MarkRate, c.GlobalMark.Increment = 1000*regionSize, 1
	}), 2)
}

// Memory is not being used up, so there is no hurry: each partial collection takes one region.
func TestDefragmentationIsSpreadOverPartialCollections(t *testing.T) {
	r := newRig(t, marking, func(_ *sim.Config, c *balanced.Config) { c.GlobalMark.Intermission = 0 })
	objects := r.keepMany(20 * perRegion)
	r.global()
	r.dropEvery(2, objects)
	r.allocate(200*regionSize, 0)
	var taken []int
	for _, p := range r.pauses {
		others := func(c collectionset.Choice) bool { return c.Reason != collectionset.ReasonDefragmentation }
		if count := len(slices.DeleteFunc(p.CollectionSet, others)); count > 0 {
			taken = append(taken, count)
		}
	}
	require.Greater(t, len(taken), 5)
	assert.LessOrEqual(t, slices.Max(taken), 3, taken)
}

// An eden of 40 regions had only 20. It asks for the other 20, and as many for their survivors.
func TestTheHeapGrowsForEdenAndItsSurvivors(t *testing.T) {
	p := newRig(t, func(shared *sim.Config, c *balanced.Config) {
		shared.Heap.InitialSize, c.EdenSize = 20*regionSize, 40*regionSize
	}).partial()
	require.NotEmpty(t, p.Decisions)
	want := sim.Quantity{Name: "change for eden", Value: 40, Unit: sim.UnitRegions}
	assert.Contains(t, p.Decisions[len(p.Decisions)-1].Inputs, want)
	assert.GreaterOrEqual(t, p.CommittedAfter, 60*regionSize)
}

func TestTheHeapDoesNotShrinkWithinThreeCollectionsOfGrowing(t *testing.T) {
	r := newRig(t, func(shared *sim.Config, c *balanced.Config) {
		shared.Heap.InitialSize, c.EdenSize = 10*regionSize, 20*regionSize
	})
	require.Greater(t, r.partial().CommittedAfter, 40*regionSize)
	var shrank []bool
	for _, p := range []*sim.Pause{r.partial(), r.global(), r.global()} {
		shrank = append(shrank, p.CommittedAfter < p.CommittedBefore)
	}
	assert.Equal(t, []bool{false, false, true}, shrank)
}

// Pauses take all the time, and only global collections reclaim anything. But each frees most of the heap.
func TestGlobalCollectionsThatFreeMuchAreNotExcessive(t *testing.T) {
	r := newRig(t, func(shared *sim.Config, c *balanced.Config) {
		shared.Cost.AllocationRate, c.EdenSize, c.MaxAge = units.TiB, 2*regionSize, 1
		c.ExcessiveGC, c.ExcessiveGCPercent = true, 50
	})
	for range 500 {
		r.allocate(regionSize, r.Clock()+10*regionSize)
	}
	assert.Greater(t, r.Summary().Pauses[sim.Global], 3)
}
