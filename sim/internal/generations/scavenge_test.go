package generations_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/internal/generations"
	"github.com/regionsim/regionsim/sim/parallel"
	"github.com/regionsim/regionsim/sim/serial"
	"github.com/regionsim/regionsim/units"
)

func TestAverageIsPlainAtFirstAndThenDecays(t *testing.T) {
	a := generations.Average{WeightPercent: 40, Padding: 3, ZeroIsNoDeviation: true}
	a.Sample(10)
	a.Sample(20) // weighs a half: the mean is 15, and the deviation 2.5
	assert.InDelta(t, 22.5, a.Padded(), 1e-9)
	a.Sample(0) // weighs 40%, and not a third
	assert.InDelta(t, 9+7.5, a.Padded(), 1e-9)
}

func TestWhatOverflowsSurvivorSpaceIsPromoted(t *testing.T) {
	p := newSerial(t, 17).keep(3 * m).collect(sim.CollectYoung)
	assert.Equal(t, sim.Copied{Survivor: m, Promoted: 2 * m}, p.Copied)
}

// The scavenges promote 7m and 8m, so the padded average is 7.5m + 3 × 0.25m, and 5m is free.
func TestFullCollectionReplacesAScavengeThatMightFail(t *testing.T) {
	assert.Equal(t, "young young full", newSerial(t, 17).keep(24*m+k).kinds())

	r := newSerial(t, 17).keep(16*m + k)
	r.collect(sim.CollectYoung)
	assert.Equal(t, "young young young", r.kinds(), "there is room for all that is young")
}

// The scavenges promote 7m and then 1m: the mean is 4m, the deviation 1.5m, and 12m is free.
func TestPaddingDecidesTheGuarantee(t *testing.T) {
	for padding, want := range map[int]units.Bytes{0: 4 * m, 3: 8*m + m/2} {
		r := newSerial(t, 17, func(_ *sim.Config, own *serial.Config) { own.PromotionPadding = padding })
		decisions := r.keep(8 * m).drop(8*m + k).last().Decisions
		assert.InDelta(t, float64(want), decisions[len(decisions)-1].Choice.Value, 1)
	}
}

// An array leaves the old generation 5m, and the average knows nothing of what is about to survive.
func TestPromotionFailure(t *testing.T) {
	for name, c := range map[string]struct {
		*run
		array, eden units.Bytes
		// learnt is the average after one more scavenge, which promotes nothing.
		learnt units.Bytes
	}{
		"Serial learns from it":  {newSerial(t, 17), 15 * m, 8 * m, 5 * m / 2},
		"but not on 25":          {newSerial(t, 25), 15 * m, 8 * m, 0},
		"and Parallel never has": {newParallel(t, 17), 12 * m, 6 * m, 0},
	} {
		c.allocate(one(c.array, 0)).keep(c.eden).drop(k)
		assert.Equal(t, "young full", c.kinds(), name)
		assert.True(t, c.pauses[0].EvacuationFailed, name)
		assert.Equal(t, c.eden, c.last().Spaces[old].After, "%s: the full collection gathers all survivors", name)
		c.assertNear(c.learnt, c.averagePromotion(), name)
	}
}

func TestSerialLearnsFromAFullCollectionOn25(t *testing.T) {
	for jdk, want := range map[int]units.Bytes{21: 0, 25: 2 * m} {
		r := newSerial(t, jdk).keep(4 * m)
		r.collect(sim.CollectGlobal)
		assert.Equal(t, want, r.averagePromotion(), jdk)
	}
}

// The scavenges promote 7m and 8m. With the skipped one and a last one, that is 15m in four.
func TestSerialCountsASkippedScavengeAsPromotingNothing(t *testing.T) {
	r := newSerial(t, 17).allocate(small(24*m, 24*m)).drop(k)
	assert.Equal(t, "young young full", r.kinds())
	r.assertNear(15*m/4, r.averagePromotion())
}

// The scavenges promote 5m and 6m, so the padded average is 6.25m, and 5m is free.
func TestParallelLooksAheadOn11(t *testing.T) {
	assert.Equal(t, "young young full", newParallel(t, 11).keep(12*m+k).kinds())
	assert.Equal(t, "young young", newParallel(t, 17).keep(12*m+k).kinds())
}

func TestParallelCountsOnGrowthFrom21(t *testing.T) {
	assert.Equal(t, "young young full", newParallel(t, 17, growing[parallel.Config]).keep(18*m+k).kinds())

	r := newParallel(t, 21, growing[parallel.Config]).keep(18*m + k)
	assert.Equal(t, "young young young", r.kinds())
	assert.Equal(t, r.last().Spaces[old].After.AlignUp(512*k), r.last().Spaces[old].Capacity)
}

// The third scavenge takes the old generation from 15m to 23m, in 16 steps of 192k.
func TestSerialCollectsAllAfterGrowingUpTo21(t *testing.T) {
	for jdk, want := range map[int]string{21: "young young young full", 25: "young young young"} {
		r := newSerial(t, jdk, growing[serial.Config]).keep(24*m + k)
		assert.Equal(t, want, r.kinds(), jdk)
		assert.Equal(t, 20*m+16*192*k, r.pauses[2].Spaces[old].Capacity, jdk)
		assert.Equal(t, 8*m+m+23*m, r.pauses[2].CommittedAfter, "%d: the heap's size leaves out to-space", jdk)
	}
}

func TestParallelsThresholdIsFixedWithoutAdaptiveSizing(t *testing.T) {
	fixed, adapting := newParallel(t, 17), newParallel(t, 17, adaptive)
	for _, r := range []*run{fixed, adapting} {
		r.allocate(one(k, heap.Never)).drop(50 * m)
	}
	assert.EqualValues(t, 15, fixed.last().Tenuring.Threshold)
	assert.EqualValues(t, 7, adapting.pauses[4].Tenuring.Threshold)
	assert.EqualValues(t, 6, adapting.pauses[5].Tenuring.Threshold)
}

func TestWorkers(t *testing.T) {
	many := func(shared *sim.Config) { shared.Workers, shared.DynamicWorkers = 8, true }
	r := newSerial(t, 17, func(shared *sim.Config, _ *serial.Config) { many(shared) })
	assert.Equal(t, 1, r.collect(sim.CollectYoung).Workers)

	r = newParallel(t, 17, func(shared *sim.Config, _ *parallel.Config) { many(shared) })
	p := r.keep(512 * k).collect(sim.CollectYoung)
	assert.Equal(t, 2, p.Workers, "one thread in a small heap calls for two")
	assert.Equal(t, 4096*units.Word, p.SurvivorPLAB.Size)
	assert.Equal(t, 1024*units.Word, p.OldPLAB.Size)
}

// The old generation may grow from 20m to 24m, and has room for only one of the two arrays in eden.
func TestPromotionFailsOnlyAtTheGreatestSize(t *testing.T) {
	r := newSerial(t, 17, func(shared *sim.Config, _ *serial.Config) {
		shared.Heap.InitialSize, shared.Heap.Size = 30*m, 36*m
	})
	r.allocate(one(19*m, 0), heap.Cohort{Size: 3 * m, Count: 2, Death: heap.Never}).collect(sim.CollectYoung)
	assert.True(t, r.pauses[0].EvacuationFailed)
	assert.Equal(t, 24*m, r.pauses[0].Spaces[old].Capacity)
}

// The failed scavenge leaves 5.2m in eden, 900k in from-space and 700k in to-space. Neither fits the space before it.
func TestNoScavengeRunsWhileBothSurvivorSpacesHoldObjects(t *testing.T) {
	r := newParallel(t, 25)
	r.allocate(one(900*k, heap.Never)).collect(sim.CollectYoung)
	r.allocate(one(16*m-64*k, heap.Never), one(700*k, heap.Never)).keep(64 * k)
	r.allocate(heap.Cohort{Size: 2650 * k, Count: 2, Death: heap.Never}).collect(sim.CollectYoung)
	r.collect(sim.CollectYoung)
	assert.Equal(t, "young young full full", r.kinds())
}
