package balanced_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/balanced"
	"github.com/regionsim/regionsim/units"
)

// A rig's heap has 100 regions, so that a percentage is a count, and a region holds 32 objects.
const (
	regionSize = 4 * units.KiB
	perRegion  = 32
	objectSize = regionSize / perRegion
)

// rig is a small heap on which a rule can be worked out by hand.
type rig struct {
	*sim.Simulator
	t      *testing.T
	pauses []*sim.Pause
}

type adjustment = func(*sim.Config, *balanced.Config)

// newRig has one worker, an eden of 60 regions and no global mark phase, and selects nothing. Its copy
// caches hold one object, so that copying wastes no space.
func newRig(t *testing.T, adjust ...adjustment) *rig {
	shared, config := sim.DefaultConfig(), balanced.DefaultConfig()
	shared.Workers, shared.Verify = 1, true
	shared.Heap.Size, shared.Heap.RegionSize = 100*regionSize, regionSize
	config.EdenSize, config.GlobalMark.Enabled = 60*regionSize, false
	config.Selector = collectionset.NurseryOnly{}
	config.MinPLABSize, config.MaxPLABSize = objectSize, objectSize
	for _, change := range adjust {
		change(&shared, &config)
	}
	s, err := balanced.New(shared, config)
	require.NoError(t, err)
	r := &rig{Simulator: s, t: t}
	s.Observe(func(p *sim.Pause) error {
		r.pauses = append(r.pauses, p)
		return nil
	}, sim.Snapshots)
	return r
}

// copyingRig has had its first partial collection, which only marks.
func copyingRig(t *testing.T, adjust ...adjustment) *rig {
	r := newRig(t, adjust...)
	r.partial()
	return r
}

func selecting(selector collectionset.SelectorFunc) adjustment {
	return func(_ *sim.Config, c *balanced.Config) { c.Selector = selector }
}

func (r *rig) keep(size units.Bytes, slots int) heap.Ref {
	ref, err := r.Allocate(0, size, slots)
	require.NoError(r.t, err)
	require.NoError(r.t, r.AddRoot(0, ref))
	return ref
}

// keepMany allocates live objects with one slot each.
func (r *rig) keepMany(count int) (refs []heap.Ref) {
	for range count {
		refs = append(refs, r.keep(objectSize, 1))
	}
	return refs
}

func (r *rig) drop(refs ...heap.Ref) {
	for _, ref := range refs {
		require.NoError(r.t, r.RemoveRoot(0, ref))
	}
}

func (r *rig) dropEvery(nth int, refs []heap.Ref) {
	for group := range slices.Chunk(refs, nth) {
		r.drop(group[0])
	}
}

// allocate fills some bytes with objects that die at the given time.
func (r *rig) allocate(bytes, death units.Bytes) {
	cohort := heap.Cohort{Size: objectSize, Count: int64(bytes / objectSize), Death: death}
	require.NoError(r.t, r.AllocateCohorts(0, []heap.Cohort{cohort}))
}

func (r *rig) collect(scope sim.Scope) *sim.Pause {
	require.NoError(r.t, r.Collect(scope))
	return r.pauses[len(r.pauses)-1]
}

func (r *rig) partial() *sim.Pause { return r.collect(sim.CollectYoung) }
func (r *rig) global() *sim.Pause  { return r.collect(sim.CollectGlobal) }

func (r *rig) aged() []sim.RegionState {
	return slices.DeleteFunc(r.Regions(0), func(state sim.RegionState) bool { return state.Kind != region.Aged })
}
