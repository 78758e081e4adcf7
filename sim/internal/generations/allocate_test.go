package generations_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/parallel"
	"github.com/regionsim/regionsim/sim/serial"
	"github.com/regionsim/regionsim/units"
)

// A TLAB is a fiftieth of eden, or 164k, so it holds three objects of 50k.
func TestSerialPretenuresWhatMissesItsTLAB(t *testing.T) {
	for name, c := range map[string]struct {
		threshold units.Bytes
		tlabs     bool
		bornOld   units.Bytes
	}{
		"no threshold":        {0, true, 0},
		"under the threshold": {50*k + 8, true, 0},
		"with TLABs":          {50 * k, true, 2 * 50 * k},
		"without":             {50 * k, false, 5 * 50 * k},
	} {
		r := newSerial(t, 17, func(_ *sim.Config, own *serial.Config) {
			own.PretenureSize, own.TLABs = c.threshold, c.tlabs
		})
		p := r.allocate(heap.Cohort{Size: 50 * k, Count: 5}).collect(sim.CollectYoung)
		assert.Equal(t, c.bornOld, p.Spaces[old].Before, name)
	}
}

func TestPretenuringIntoAFullGenerationSkipsTheScavenge(t *testing.T) {
	r := newSerial(t, 17, func(_ *sim.Config, own *serial.Config) { own.PretenureSize = m })
	assert.Equal(t, "full", r.allocate(heap.Cohort{Size: 6 * m, Count: 4}).kinds())
}

func TestLargeObjectsAreBornOld(t *testing.T) {
	assert.Empty(t, newParallel(t, 17).drop(4*m).allocate(one(3*m, 0)).kinds(), "it is half of eden")
	assert.Equal(t, "young", newParallel(t, 17).drop(4*m).allocate(one(3*m-k, 0)).kinds())
	assert.Empty(t, newSerial(t, 17).drop(4*m).allocate(one(8*m+k, 0)).kinds(), "it is larger than eden")
	assert.Equal(t, "young", newSerial(t, 17).drop(4*m).allocate(one(8*m-k, 0)).kinds())
}

// The old generation holds one dead array of 12m, and has no room for a second.
func TestLargeObjectThatFindsNoRoom(t *testing.T) {
	two := heap.Cohort{Size: 12 * m, Count: 2}
	assert.Equal(t, "young young full", newParallel(t, 17).allocate(two).kinds())
	assert.Equal(t, "full", newParallel(t, 25).allocate(two).kinds())
	assert.Equal(t, "young full", newSerial(t, 17).allocate(two).kinds())

	assert.Empty(t, newParallel(t, 17, growing[parallel.Config]).allocate(two).kinds(), "Parallel grows first")
	assert.Equal(t, "young full", newSerial(t, 17, growing[serial.Config]).allocate(two).kinds())
	r := newSerial(t, 25, growing[serial.Config]).allocate(two)
	assert.Equal(t, "young", r.kinds(), "Serial on 25 grows after a scavenge")
	r.assertNear(9*m+20*m+12*m, r.Summary().PeakCommitted)
}

func TestAFullHeapHoldsWhatItsSpacesDo(t *testing.T) {
	for name, c := range map[string]struct {
		*run
		holds units.Bytes
	}{
		"Serial goes on in survivor space": {newSerial(t, 21), 20*m + 8*m + m},
		"but not on 25":                    {newSerial(t, 25), 20*m + 8*m},
		"nor does Parallel":                {newParallel(t, 25), 16*m + 6*m},
	} {
		require.ErrorIs(t, c.exhaust(k), sim.ErrOutOfMemory, name)
		assert.Equal(t, c.holds, c.Summary().FinalBytes, name)
		assert.Equal(t, sim.CauseLastResort, c.last().Cause, name)
		assert.LessOrEqual(t, len(c.pauses), 6, name)
	}
}

// Each of these objects leaves a third of a region of 64k unused, which a contiguous space does not lose.
func TestTheEndsOfRegionsCostNoRoom(t *testing.T) {
	r := newSerial(t, 17)
	r.Observe(func(p *sim.Pause) error { assert.Len(t, p.Before, len(p.After)); return nil }, sim.Snapshots)
	require.ErrorIs(t, r.exhaust(40*k), sim.ErrOutOfMemory)
	assert.EqualValues(t, 20*m/(40*k)+8*m/(40*k)+m/(40*k), r.Summary().FinalObjects)
	assert.Equal(t, 30*m, r.Summary().PeakCommitted)
}

// Arrays of 3m leave 2m of the old generation, which small objects then fill without a collection for each.
func TestSerialGoesOnInTheOldGenerationWhenEdenStaysFull(t *testing.T) {
	r := newSerial(t, 25).allocate(heap.Cohort{Size: 3 * m, Count: 8, Death: heap.Never})
	r.collect(sim.CollectGlobal)
	before := len(r.pauses)
	assert.Len(t, r.keep(3*m).pauses, before, "eden has 2m left, and the old generation 2m")
}

// The old generation is left 300k, which is no whole chunk of an eden that is all alive.
func TestParallelsDeathMarch(t *testing.T) {
	r := newParallel(t, 17, alwaysTenure).keep(6*m - 300*k).drop(300 * k).keep(16*m + k)
	assert.Equal(t, "young young full full", r.kinds())
	assert.Len(t, r.keep(63*k).pauses, 4, "64 objects are born old between two collections")
	assert.Len(t, r.keep(k).pauses, 5)
	assert.Len(t, r.keep(64*k).pauses, 6)
}

func TestOverheadLimitFailsAnAllocationThatWouldFit(t *testing.T) {
	r := newParallel(t, 17, adaptive, func(_ *sim.Config, own *parallel.Config) {
		own.GCTimeLimitPercent, own.HeapFreeLimitPercent = 0, 100
	})
	require.ErrorIs(t, r.keep(20*m).AllocateCohorts(0, []heap.Cohort{small(100*m, 0)}), sim.ErrOverheadLimit)
	assert.Equal(t, "young young full full full full full", r.kinds())
	r.drop(k)
}
