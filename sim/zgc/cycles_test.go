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

func order(cycle sim.Scope, youngWorkers int) zgc.Order {
	return zgc.Order{Cycle: cycle, YoungWorkers: youngWorkers, Why: zgc.Why{Reason: "the test says so"}}
}

func (r *rig) phases() (all []sim.Phase) {
	for _, p := range r.pauses {
		all = append(all, p.Since.Phases...)
	}
	return append(all, r.SincePause().Phases...)
}

func TestTheSoftMaximumStartsCyclesAndRefusesNothing(t *testing.T) {
	peak := func(softMax units.Bytes, alive int) (most units.Bytes) {
		r := newRig(t, func(_ *sim.Config, own *zgc.Config) { own.IntervalsOnly, own.SoftMaxSize = false, softMax })
		r.fill(alive, 8, heap.Never)
		r.fill(600, 0, 0)
		for _, p := range r.pauses {
			most = max(most, p.Since.PeakFootprint)
		}
		return most
	}
	assert.Greater(t, peak(0, 0), 64*page)
	assert.LessOrEqual(t, peak(48*page, 0), 48*page)
	assert.Greater(t, peak(48*page, 80), 80*page)
}

func TestTheDirectorLearnsNothingFromTheYoungCollectionsOfSystemGC(t *testing.T) {
	var last zgc.DirectorView
	r := newRig(t, func(_ *sim.Config, own *zgc.Config) {
		own.Director = directorFunc(func(view zgc.DirectorView) zgc.Order { last = view; return zgc.Order{} })
	})
	r.fill(10, 4, heap.Never)
	r.collect(sim.CollectGlobal)
	assert.Zero(t, last.Young.Parallel)
	assert.Positive(t, last.Old.Parallel)
	r.collect(sim.CollectYoung)
	assert.Positive(t, last.Young.Parallel)
}

func TestOldPagesAreRelocatedForLessGarbage(t *testing.T) {
	r := newRig(t, nil)
	death := 80 * page
	for range 64 {
		require.NoError(t, r.AllocateCohorts(0, []heap.Cohort{
			{Size: page / 64, Count: 49, Death: heap.Never}, {Size: page / 64, Count: 15, Death: death},
		}))
	}
	promoting := r.collect(sim.CollectGlobal)
	assert.Zero(t, promoting.Selected)
	r.fill(20, 0, 0)
	assert.Positive(t, r.collect(sim.CollectGlobal).Selected, "23% is garbage, which a young page would keep")
}

func TestPagesThatBecomeOldWhereTheyLieCountAsPromoted(t *testing.T) {
	r := newRig(t, func(_ *sim.Config, own *zgc.Config) { own.TenuringThreshold = 0 })
	r.fill(3, 7, heap.Never)
	got := r.collect(sim.CollectYoung)
	assert.Equal(t, 21*page/8, got.Promoted)
	assert.Equal(t, got.Promoted, r.Summary().PromotedBytes)
}

func TestEachWorkerFillsPagesOfItsOwn(t *testing.T) {
	for workers := 1; workers <= 2; workers++ {
		r := newRig(t, func(_ *sim.Config, own *zgc.Config) { own.Workers, own.YoungWorkers = workers, workers })
		r.fill(6, 1, heap.Never)
		r.collect(sim.CollectYoung)
		assert.Equal(t, workers, r.pagesOf(region.Survivor))
	}
}

func TestTheDirectorMayAddWorkersToAYoungCollection(t *testing.T) {
	r := newRig(t, func(shared *sim.Config, own *zgc.Config) {
		shared.Cost.MarkRoots, own.Workers, own.YoungWorkers = 10, 2, 2
		own.Director = directorFunc(func(view zgc.DirectorView) zgc.Order {
			if view.Young.Workers == 0 {
				return order(sim.CollectYoung, 1)
			}
			return zgc.Order{YoungWorkers: 2}
		})
	})
	r.fill(12, 0, 0)
	marking := r.phases()[0]
	assert.Greater(t, marking.CPU, 1.5*marking.Duration)
	assert.InDelta(t, 2, marking.Threads, 0)
}

func TestOldRelocationDoesNotStartDuringAYoungCollection(t *testing.T) {
	r := newRig(t, func(shared *sim.Config, own *zgc.Config) {
		shared.Cost.MarkRoots, shared.Cost.WeakRoots = 7, 3
		own.Director = directorFunc(func(view zgc.DirectorView) zgc.Order {
			if view.MajorRuns {
				return order(sim.CollectYoung, 0)
			}
			return order(sim.CollectGlobal, 0)
		})
	})
	r.fill(100, 0, 0)
	waited := 0
	for _, p := range r.pauses {
		old := zgc.CollectionOf(p.Own)
		if p.Kind != zgc.RelocateStart || old.Generation != zgc.Old {
			continue
		}
		for _, phase := range r.phases() {
			if young := zgc.CollectionOf(phase.Own); young.End > 0 && !young.Major && young.Start < p.Start {
				assert.LessOrEqual(t, young.End, p.Start)
				waited++
			}
		}
	}
	assert.Positive(t, waited)
}

func TestTheLastResortOfAStallFirstPromotesEverything(t *testing.T) {
	r := newRig(t, nil)
	err := r.AllocateCohorts(0, []heap.Cohort{{Size: page / 8, Count: 8 * 200, Death: heap.Never}})
	require.ErrorIs(t, err, sim.ErrOutOfMemory)
	last := zgc.CollectionOf(r.pauses[len(r.pauses)-1].Own)
	assert.True(t, last.Major && last.Precleaned)
	assert.Zero(t, r.pagesOf(region.Eden)+r.pagesOf(region.Survivor))
}

// The more the program allocates during a marking, against the last collection's garbage, the sooner it tenures.
func TestAllocationDuringMarkingLowersTheTenuringThreshold(t *testing.T) {
	residency := func(markRoots units.Millis) float64 {
		started := false
		r := newRig(t, func(shared *sim.Config, own *zgc.Config) {
			shared.Cost.MarkRoots = markRoots
			own.Director = directorFunc(func(view zgc.DirectorView) zgc.Order {
				if started || view.Young.Live == 0 || view.Young.Used < 20*page {
					return zgc.Order{}
				}
				started = true
				return order(sim.CollectYoung, 0)
			})
		})
		r.fill(8, 8, heap.Never)
		r.fill(8, 0, 0)
		r.collect(sim.CollectYoung)
		r.fill(40, 0, 0)
		phases := r.phases()
		return phases[len(phases)-2].Decisions[1].Inputs[1].Value
	}
	// The heap is 16 times what is alive, and the last collection found 8 pages of garbage.
	assert.InDelta(t, 4, residency(0.5), 1e-9)
	assert.InDelta(t, 1, residency(9), 1e-3)
}

func TestTheProgramPaysForALoadBarrier(t *testing.T) {
	r := newRig(t, func(shared *sim.Config, _ *zgc.Config) { shared.Cost.LoadBarrierPercent = 10 })
	r.fill(51, 0, 0)
	assert.InDelta(t, 5, float64(r.SincePause().Delay), 0.11)
}
