package g1_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/g1"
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

// newRig has one worker and a young generation of 60 regions, and never starts marking. Its mutator
// fills a region in a millisecond.
func newRig(t *testing.T, jdk int, adjust ...func(*sim.Config, *g1.Config)) *rig {
	shared, config := sim.DefaultConfig(), g1.DefaultConfig()
	shared.JDK, shared.Workers, shared.Verify = jdk, 1, true
	shared.Heap.Size, shared.Heap.RegionSize = 100*regionSize, regionSize
	shared.Cost.AllocationRate = 1000 * regionSize
	config.YoungSize, config.IHOPPercent = 60*regionSize, 100
	for _, change := range adjust {
		change(&shared, &config)
	}
	s, err := g1.New(shared, config)
	require.NoError(t, err)
	r := &rig{Simulator: s, t: t}
	s.Observe(func(p *sim.Pause) error {
		r.pauses = append(r.pauses, p)
		return nil
	}, 0)
	return r
}

func alwaysMarking(_ *sim.Config, c *g1.Config) { c.IHOPPercent = 0 }

func adaptiveYoung(_ *sim.Config, c *g1.Config) { c.YoungSize = 0 }

func (r *rig) keep(size units.Bytes, slots int) heap.Ref {
	ref, err := r.Allocate(0, size, slots)
	require.NoError(r.t, err)
	require.NoError(r.t, r.AddRoot(0, ref))
	return ref
}

func (r *rig) drop(refs ...heap.Ref) {
	for _, ref := range refs {
		require.NoError(r.t, r.RemoveRoot(0, ref))
	}
}

// fill allocates whole regions of live objects with one slot each, and returns them by region.
func (r *rig) fill(regions int) [][]heap.Ref {
	filled := make([][]heap.Ref, regions)
	for i := range filled {
		for range perRegion {
			filled[i] = append(filled[i], r.keep(objectSize, 1))
		}
	}
	return filled
}

// old makes one old region for each count, with so many of its objects alive, and returns those.
func (r *rig) old(alive ...int) [][]heap.Ref {
	regions := r.fill(len(alive))
	r.collect(sim.CollectGlobal)
	for i, count := range alive {
		r.drop(regions[i][count:]...)
		regions[i] = regions[i][:count]
	}
	return regions
}

// garbage allocates whole regions of objects that die at once.
func (r *rig) garbage(regions int) {
	require.NoError(r.t, r.AllocateCohorts(0, []heap.Cohort{{Size: objectSize, Count: int64(regions) * perRegion}}))
}

// collect returns the first pause of the given scope that it causes, after any Remark and Cleanup.
func (r *rig) collect(scope sim.Scope) *sim.Pause {
	before := len(r.pauses)
	require.NoError(r.t, r.Collect(scope))
	i := slices.IndexFunc(r.pauses[before:], func(p *sim.Pause) bool { return p.Cause == sim.CauseExplicit })
	return r.pauses[before+i]
}

func (r *rig) first(kind sim.PauseKind) *sim.Pause {
	i := slices.IndexFunc(r.pauses, func(p *sim.Pause) bool { return p.Kind == kind })
	require.NotEqual(r.t, -1, i, "there was no %s pause", kind)
	return r.pauses[i]
}

// mark runs a marking cycle and the young pause after it, and returns the Cleanup's report.
func (r *rig) mark() *g1.Pause {
	require.True(r.t, r.collect(sim.CollectYoung).CycleStarted)
	r.garbage(1)
	r.collect(sim.CollectYoung)
	return g1.PauseOf(r.first(sim.Cleanup))
}

// mix runs the mixed pauses that are due, and returns how many old regions each took.
func (r *rig) mix() (taken []int) {
	for p := r.collect(sim.CollectYoung); p.Kind == sim.Mixed; p = r.collect(sim.CollectYoung) {
		taken = append(taken, len(p.CollectionSet))
	}
	return taken
}

// watchYoung passes on what a young policy is shown, and leaves HotSpot's decisions as they are.
func watchYoung(see func(g1.YoungView)) func(*sim.Config, *g1.Config) {
	return func(_ *sim.Config, c *g1.Config) { c.YoungPolicy = youngWatcher(see) }
}

type youngWatcher func(g1.YoungView)

func (see youngWatcher) SizeEden(view g1.YoungView) g1.YoungDecision {
	see(view)
	return g1.YoungDecision{Eden: view.HotSpotEden, Why: g1.Why{Reason: "HotSpot says so"}}
}
