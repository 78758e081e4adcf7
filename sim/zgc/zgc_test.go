package zgc_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/zgc"
	"github.com/regionsim/regionsim/units"
)

// page is a small page. The heap has 128 of them, and a medium page is four.
const page = 8 * units.KiB

type rig struct {
	*sim.Simulator
	t      *testing.T
	pauses []*sim.Pause
}

// newRig has no director, and fills a page in a millisecond.
func newRig(t *testing.T, change func(*sim.Config, *zgc.Config)) *rig {
	shared, config := sim.DefaultConfig(), zgc.DefaultConfig()
	shared.Heap.Size, shared.Heap.RegionSize, shared.Verify = 128*page, page, true
	zgc.Costs(&shared.Cost)
	shared.Cost.AllocationRate, config.IntervalsOnly = 1000*page, true
	if change != nil {
		change(&shared, &config)
	}
	s, err := zgc.New(shared, config)
	require.NoError(t, err)
	r := &rig{Simulator: s, t: t}
	s.Observe(func(p *sim.Pause) error { r.pauses = append(r.pauses, p); return nil }, sim.Snapshots)
	return r
}

// fill takes pages, in each of which so many eighths stay alive until the given clock.
func (r *rig) fill(pages int, eighths int64, death units.Bytes) {
	for range pages {
		require.NoError(r.t, r.AllocateCohorts(0, []heap.Cohort{
			{Size: page / 8, Count: eighths, Death: death}, {Size: page / 8, Count: 8 - eighths},
		}))
	}
}

// collect returns the last collection of the cycle.
func (r *rig) collect(scope sim.Scope) *zgc.Collection {
	require.NoError(r.t, r.Collect(scope))
	phases := r.SincePause().Phases
	return zgc.CollectionOf(phases[len(phases)-1].Own)
}

func (r *rig) pagesOf(kind region.Kind) (count int) {
	for _, state := range r.Regions(0) {
		if state.Kind == kind {
			count++
		}
	}
	return count
}

func (r *rig) object(size units.Bytes, slots int) heap.Ref {
	ref, err := r.Allocate(0, size, slots)
	require.NoError(r.t, err)
	require.NoError(r.t, r.AddRoot(0, ref))
	return ref
}

func TestSparsePagesAreRelocatedAndFullOnesAgeWhereTheyLie(t *testing.T) {
	r := newRig(t, nil)
	r.fill(3, 0, 0)
	r.fill(4, 1, heap.Never)
	r.fill(1, 7, heap.Never)
	first := r.collect(sim.CollectYoung)
	assert.Equal(t, []int{8, 3, 4}, []int{first.Pages, first.Empty, first.Selected})
	assert.Equal(t, []units.Bytes{page / 2, 0, 7*page - page/2}, []units.Bytes{first.Compacted, first.Promoted, first.Reclaimed})
	assert.Equal(t, 2, r.pagesOf(region.Survivor))

	r = newRig(t, func(_ *sim.Config, c *zgc.Config) { c.TenuringThreshold = 1 })
	r.fill(1, 7, heap.Never)
	r.collect(sim.CollectYoung)
	assert.Equal(t, 7*page/8, r.collect(sim.CollectYoung).PromotedInPlace)
	assert.Equal(t, 7*page/8, r.Summary().PromotedBytes)
	assert.Equal(t, 1, r.pagesOf(region.Old))
}

func TestPageClasses(t *testing.T) {
	r := newRig(t, nil)
	for _, c := range []struct {
		size  units.Bytes
		taken int
	}{{page / 8, 1}, {page/8 + 8, 5}, {page / 2, 5}, {page/2 + 8, 6}, {2*page + 8, 9}} {
		r.object(c.size, 0)
		assert.Equal(t, c.taken, r.pagesOf(region.Eden), c.size)
	}
	assert.Zero(t, r.collect(sim.CollectYoung).Compacted, "a lone page is not selected, and a large one never")
	assert.Equal(t, 9, r.pagesOf(region.Survivor))
}

func TestAMediumPageIsSmallerWhereMemoryIsShort(t *testing.T) {
	for jdk, stalls := range map[int]int{25: 0, 21: 1} {
		r := newRig(t, func(c *sim.Config, _ *zgc.Config) { c.JDK = jdk })
		r.fill(125, 0, 0)
		r.object(page/4, 0)
		assert.Equal(t, stalls, r.Summary().AllocationStalls, jdk)
	}
}

func TestALargePageNeedsNoAdjacentRegions(t *testing.T) {
	r := newRig(t, nil)
	for range 64 {
		r.fill(1, 8, heap.Never)
		r.fill(1, 0, 0)
	}
	r.object(60*page, 0)
	assert.Equal(t, sim.OK, r.Summary().Outcome)
}

func TestADeadOldObjectHoldsItsYoungTargetUntilAMajorCycle(t *testing.T) {
	r := newRig(t, nil)
	holder := r.object(64, 1)
	r.collect(sim.CollectGlobal)
	young := r.object(64, 0)
	require.NoError(t, r.Store(holder, 0, young))
	require.NoError(t, r.RemoveRoot(0, young))
	require.NoError(t, r.RemoveRoot(0, holder))
	r.collect(sim.CollectYoung)
	assert.True(t, r.Holds(young))
	r.collect(sim.CollectGlobal)
	assert.False(t, r.Holds(young) || r.Holds(holder))
}

func TestAMajorCycleKeepsWhatTheYoungHoldAndWhatItPromotes(t *testing.T) {
	r := newRig(t, func(_ *sim.Config, c *zgc.Config) { c.TenuringThreshold = 0 })
	held, unheld := r.object(64, 0), r.object(64, 0)
	r.collect(sim.CollectYoung)
	young := r.object(64, 1)
	require.NoError(t, r.Store(young, 0, held))
	require.NoError(t, r.RemoveRoot(0, held))
	require.NoError(t, r.RemoveRoot(0, unheld))
	require.NoError(t, r.Collect(sim.CollectConcurrent))
	require.NoError(t, r.RemoveRoot(0, young))
	r.fill(40, 0, 0)
	assert.Equal(t, 1, r.Summary().MajorCycles)
	assert.Equal(t, []bool{true, true, false}, []bool{r.Holds(young), r.Holds(held), r.Holds(unheld)})
}

func TestSystemGCTakesEightPausesAndIsNoStall(t *testing.T) {
	r := newRig(t, nil)
	r.fill(4, 1, heap.Never)
	before := r.Now()
	r.collect(sim.CollectGlobal)
	summary := r.Summary()
	assert.Len(t, r.pauses, 8)
	assert.Equal(t, []int{0, 1, 1, 0}, []int{summary.MinorCycles, summary.MajorCycles, summary.ConcurrentCycles, summary.AllocationStalls})
	assert.Equal(t, page/2, summary.PromotedBytes)
	assert.Greater(t, r.Now()-before, units.Millis(12), "the program waits for two young markings and the weak roots")
}

func TestAStallEndsWithTheFirstPageThatIsFreed(t *testing.T) {
	r := newRig(t, func(c *sim.Config, _ *zgc.Config) { c.Cost.CopyRate = 100 * page })
	r.fill(129, 2, heap.Never)
	require.Equal(t, 1, r.Summary().AllocationStalls)
	assert.Zero(t, r.Summary().MinorCycles, "the cycle is still relocating")
	assert.Equal(t, zgc.CauseStall, r.pauses[0].Cause)
	// The first page is compacted in place, and the second moves into it. Each takes 2.5 ms.
	stall := r.SincePause().Stalls[0]
	assert.InDelta(t, 5, float64(stall.Start+stall.Duration-r.pauses[2].Start), 0.1)
}

func TestOutOfMemoryComesAfterAMinorCycleAndAMajorOne(t *testing.T) {
	r := newRig(t, nil)
	r.fill(128, 8, heap.Never)
	_, err := r.Allocate(0, 64, 0)
	require.ErrorIs(t, err, sim.ErrOutOfMemory)
	assert.Equal(t, []int{1, 1}, []int{r.Summary().MinorCycles, r.Summary().MajorCycles})
	assert.True(t, zgc.CollectionOf(r.pauses[3].Own).PromotesAll)
}

func TestMemoryIsCommittedOnDemandAndGivenUpWhenIdle(t *testing.T) {
	for uncommit, want := range map[bool]units.Bytes{true: 16 * page, false: 60 * page} {
		r := newRig(t, func(shared *sim.Config, c *zgc.Config) {
			shared.Heap.InitialSize, c.Uncommit, c.UncommitDelay = 16*page, uncommit, 0.1
		})
		r.fill(60, 0, 0)
		for range 40 {
			r.collect(sim.CollectYoung)
			r.fill(5, 0, 0)
		}
		_, now := r.Committed()
		assert.Equal(t, []units.Bytes{60 * page, want}, []units.Bytes{r.Summary().PeakCommitted, now})
	}
}

type selectorFunc func(zgc.SelectionView) zgc.Selection

func (f selectorFunc) Select(view zgc.SelectionView) zgc.Selection { return f(view) }

type directorFunc func(zgc.DirectorView) zgc.Order

func (f directorFunc) Direct(view zgc.DirectorView) zgc.Order { return f(view) }

func TestPoliciesThatGiveHotSpotsAnswersChangeNothing(t *testing.T) {
	run := func(selector zgc.Selector, director zgc.Director) sim.Summary {
		r := newRig(t, func(_ *sim.Config, c *zgc.Config) {
			c.IntervalsOnly, c.Selector, c.Director = false, selector, director
		})
		for range 100 {
			r.fill(10, 2, r.Clock()+150*page)
		}
		return r.Summary()
	}
	own := run(nil, nil)
	assert.Positive(t, own.MinorCycles)
	assert.Equal(t, own, run(selectorFunc(zgc.SelectionView.HotSpot), directorFunc(zgc.DirectorView.HotSpot)))
}

func TestABadAnswerEndsTheRun(t *testing.T) {
	why := zgc.Why{Reason: "it is a test"}
	selecting := func(s zgc.Selection) zgc.Config {
		return zgc.Config{Selector: selectorFunc(func(zgc.SelectionView) zgc.Selection { return s })}
	}
	ordering := func(o zgc.Order) zgc.Config {
		return zgc.Config{Director: directorFunc(func(zgc.DirectorView) zgc.Order { return o })}
	}
	for want, policies := range map[string]zgc.Config{
		"zgc.selector: it chose region 0":    selecting(zgc.Selection{Pages: []region.ID{0, 0}, Why: why}),
		"zgc.selector: it chose region 99":   selecting(zgc.Selection{Pages: []region.ID{99}, Why: why}),
		"zgc.selector: it gave no reason":    selecting(zgc.Selection{}),
		"zgc.director: it gave no reason":    ordering(zgc.Order{Cycle: sim.CollectYoung}),
		"zgc.director: it ordered a \"big\"": ordering(zgc.Order{Cycle: "big", Why: why}),
		"zgc.director: it ordered 9 young":   ordering(zgc.Order{YoungWorkers: 9}),
	} {
		r := newRig(t, func(_ *sim.Config, c *zgc.Config) { c.Selector, c.Director = policies.Selector, policies.Director })
		err := r.AllocateCohorts(0, []heap.Cohort{{Size: 64, Count: 1, Death: heap.Never}})
		if err == nil {
			err = r.Collect(sim.CollectYoung)
		}
		assert.ErrorContains(t, err, want)
	}
}
