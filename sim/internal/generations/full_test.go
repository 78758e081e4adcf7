package generations_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/parallel"
	"github.com/regionsim/regionsim/sim/serial"
	"github.com/regionsim/regionsim/units"
)

// deadWood fills 2m of the old generation, of which every sixteenth object then dies, and returns
// the dead bytes that each of some full collections leaves.
func (r *run) deadWood(scope sim.Scope, collections int) (left []units.Bytes) {
	r.allocate(slices.Repeat([]heap.Cohort{small(k, 3*m), small(15*k, heap.Never)}, 128)...).collect(scope)
	r.drop(2 * m)
	for range collections {
		left = append(left, r.collect(scope).Spaces[old].After-128*15*k)
	}
	return left
}

// The counts start with the second full collection.
func TestSerialsDeadWood(t *testing.T) {
	with := func(every, percent int) []units.Bytes {
		r := newSerial(t, 17, func(_ *sim.Config, own *serial.Config) {
			own.CompactEvery, own.DeadPercent = every, percent
		})
		return r.deadWood(sim.CollectGlobal, 3)
	}
	assert.Equal(t, []units.Bytes{128 * k, 128 * k, 0}, newSerial(t, 17).deadWood(sim.CollectGlobal, 3))
	assert.Equal(t, []units.Bytes{128 * k, 0, 0}, with(3, 5))
	assert.Equal(t, []units.Bytes{0, 0, 0}, with(4, 0))
}

func TestParallelsCompactionInterval(t *testing.T) {
	r := newParallel(t, 25, func(_ *sim.Config, own *parallel.Config) { own.CompactionInterval = 3 })
	assert.Equal(t, []units.Bytes{128 * k, 128 * k, 0}, r.deadWood(sim.CollectConcurrent, 3))
	assert.Equal(t, []units.Bytes{0}, newParallel(t, 25).deadWood(sim.CollectGlobal, 1), "System.gc() leaves none")
}

// The array fits only once the dead wood is gone.
func TestLastResortLeavesNoDeadWood(t *testing.T) {
	for size, r := range map[units.Bytes]*run{20 * m: newSerial(t, 17), 16 * m: newParallel(t, 25)} {
		r.deadWood(sim.CollectConcurrent, 0)
		r.allocate(one(size-2*m+64*k, 0))
		assert.Equal(t, sim.CauseLastResort, r.last().Cause)
	}
}

func TestSystemGC(t *testing.T) {
	for want, runs := range map[string][]*run{
		"young full": {newParallel(t, 11), newParallel(t, 21)},
		"full":       {newParallel(t, 25), newSerial(t, 17), newSerial(t, 25)},
	} {
		for _, r := range runs {
			r.keep(m).collect(sim.CollectGlobal)
			assert.Equal(t, want, r.kinds())
		}
	}

	r := newSerial(t, 17, growing[serial.Config]).allocate(one(15*m, heap.Never))
	r.assertNear(25*m, r.collect(sim.CollectGlobal).Spaces[old].Capacity, "Serial resizes: 40% of 25m is free")
	r = newParallel(t, 25, growing[parallel.Config], adaptive).allocate(one(15*m, heap.Never))
	assert.Equal(t, 16*m, r.collect(sim.CollectGlobal).Spaces[old].Capacity, "Parallel does not")
	assert.Greater(t, r.collect(sim.CollectConcurrent).Spaces[old].Capacity, 20*m, "but it does for a full metaspace")
}

// Two scavenges leave the old generation too little for a third, so a full collection takes its place. They
// have promoted 300k less than 12m, so 4m + 300k is free.
func TestParallelMovesWholeChunksOfEdenUpTo21(t *testing.T) {
	for jdk, free := range map[int]units.Bytes{21: 300 * k, 25: 0} {
		r := newParallel(t, jdk, alwaysTenure)
		r.keep(6*m - 300*k).drop(300 * k).keep(12*m + k)
		assert.Equal(t, "young young full", r.kinds())
		assert.Equal(t, 16*m-free, r.last().Spaces[old].After, jdk)
	}
}

// The old generation is full, eden is all garbage, and 512k is alive in survivor space.
func TestWhereSurvivorsGoWhenTheOldGenerationIsFull(t *testing.T) {
	for space, c := range map[int]struct {
		*run
		array units.Bytes
	}{eden: {newSerial(t, 17), 20*m - 2*k}, from: {newParallel(t, 25), 16*m - 2*k}} {
		c.keep(512 * k).collect(sim.CollectYoung)
		p := c.allocate(one(c.array, heap.Never)).collect(sim.CollectGlobal)
		c.assertNear(512*k, p.Spaces[space].After, "Serial fills eden first, and Parallel leaves them")
	}
}
