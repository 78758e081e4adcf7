package sim_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// scripted is a collector that does as its test says whenever the program needs a region.
type scripted struct {
	vm       *sim.VM
	requests int
	onDemand func(c *scripted) error
	scopes   []sim.Scope
	clocks   []units.Bytes
}

func (c *scripted) MakeRoom(heap.Thread, units.Bytes) error {
	c.requests++
	return c.onDemand(c)
}

func (c *scripted) Collect(scope sim.Scope) error {
	c.scopes, c.clocks = append(c.scopes, scope), append(c.clocks, c.vm.Heap().Allocated().Bytes)
	return nil
}

// busy starts a phase that takes so much processor time.
func (c *scripted) busy(cpu units.Millis, threads float64, then func() error) (*sim.Phase, error) {
	return c.vm.Concurrently(sim.Task{Kind: "busy", Threads: threads, Then: then, Step: func(p *sim.Phase) bool {
		p.Overhead = cpu
		return false
	}})
}

// newScripted has 8 regions of 1 KiB, of which the program fills one in 10 ms. A pause takes 1 ms.
func newScripted(t *testing.T, processors int, plan sim.Plan, onDemand func(*scripted) error) (*sim.Simulator, *scripted) {
	config := sim.DefaultConfig()
	config.Heap.Size, config.Heap.RegionSize, config.Processors, config.Verify = 8*units.KiB, units.KiB, processors, true
	config.Cost = sim.CostModel{
		AllocationRate: 100 * units.KiB, MarkRate: 50 * units.KiB, CopyRate: units.GiB, Pause: 1, LoadBarrierPercent: 25,
	}
	c := &scripted{onDemand: onDemand}
	plan.Layout.Barrier = heap.NoBarrier
	plan.New = func(vm *sim.VM) (sim.Collector, error) {
		c.vm = vm
		return c, nil
	}
	s, err := sim.New(config, plan)
	require.NoError(t, err)
	return s, c
}

// fills is a program whose threads fill regions in turn. The first so many regions stay alive.
type fills struct{ regions, threads, alive int }

func (f fills) Run(_ context.Context, s *sim.Simulator) error {
	for i := range f.regions {
		cohort := heap.Cohort{Size: 64, Count: 16}
		if i < f.alive {
			cohort.Death = heap.Never
		}
		if err := s.AllocateCohorts(heap.Thread(i%max(1, f.threads)), []heap.Cohort{cohort}); err != nil {
			return err
		}
	}
	return nil
}

func at(request int, act func(*scripted) error) func(*scripted) error {
	return func(c *scripted) error {
		if c.requests != request {
			return nil
		}
		return act(c)
	}
}

func runFills(t *testing.T, s *sim.Simulator, f fills) sim.Summary {
	summary, err := s.Run(t.Context(), f)
	require.NoError(t, err)
	return summary
}

func TestAPhaseSharesTheProcessors(t *testing.T) {
	for _, c := range []struct {
		name                string
		processors, threads int
		duration, end       float64
	}{
		{"enough for all", 0, 1, 12, 60},
		{"one each", 2, 1, 12, 60},
		{"one for both", 1, 1, 24, 72},
		// Three requests from three threads. All four get half a processor, where the three had two thirds.
		{"three threads on two", 2, 3, 24, 66},
	} {
		t.Run(c.name, func(t *testing.T) {
			var phase *sim.Phase
			s, collector := newScripted(t, c.processors, sim.Plan{}, func(*scripted) error { return nil })
			collector.onDemand = at(3, func(c *scripted) (err error) {
				phase, err = c.busy(12, 1, nil)
				return err
			})
			summary := runFills(t, s, fills{regions: 6, threads: c.threads})
			assert.InDelta(t, 20, float64(phase.Start), 1e-9)
			if c.threads == 1 {
				assert.InDelta(t, c.duration, float64(phase.Duration), 1e-9)
				assert.InDelta(t, c.end, float64(s.Now()), 1e-9)
			} else { // The estimate of the threads moves with each request.
				assert.InEpsilon(t, c.duration, float64(phase.Duration), 0.2)
				assert.InEpsilon(t, c.end, float64(s.Now()), 0.05)
			}
			assert.InDelta(t, 12, float64(summary.GCCPU), 1e-9)
		})
	}
}

func TestAPhaseEndsAtItsOwnTimeAndStandsStillInPauses(t *testing.T) {
	var long *sim.Phase
	s, _ := newScripted(t, 0, sim.Plan{}, at(1, func(c *scripted) (err error) {
		long, _ = c.busy(15, 1, nil)
		_, err = c.busy(6, 2, func() error {
			return c.vm.Pause("end", sim.CauseMarking, func(*sim.Pause) error { return nil })
		})
		return err
	}))
	var pauses []*sim.Pause
	s.Observe(func(p *sim.Pause) error { pauses = append(pauses, p); return nil }, 0)
	runFills(t, s, fills{regions: 3})

	require.Len(t, pauses, 1)
	assert.InDelta(t, 3, float64(pauses[0].Start), 1e-9)
	assert.InDelta(t, 1+6+3, float64(pauses[0].CPU), 1e-9, "the pause, one phase, and a part of the other")
	assert.Len(t, pauses[0].Since.Phases, 1)
	assert.InDelta(t, 16, float64(long.Duration), 1e-9)
	assert.Len(t, s.SincePause().Phases, 1)
}

func sweep(c *scripted) {
	c.vm.Heap().MarkAndSweep()
	for _, id := range c.vm.Heap().Regions().OfKind(region.Eden) {
		c.vm.Heap().Regions().Assign(id, region.Role{Kind: region.Old})
	}
}

func TestWhatAPhaseFreesIsWithheldUntilItIsPaidFor(t *testing.T) {
	// Marking 2 KiB takes 40 ms from 60 ms on. The two free regions last until 80 ms.
	s, _ := newScripted(t, 0, sim.Plan{}, at(7, func(c *scripted) error {
		_, err := c.vm.Concurrently(sim.Task{Kind: sim.PhaseMark, Threads: 1, Step: func(*sim.Phase) bool {
			sweep(c)
			return false
		}})
		return err
	}))
	summary := runFills(t, s, fills{regions: 10, alive: 2})

	since := s.SincePause()
	require.Len(t, since.Stalls, 1)
	assert.InDelta(t, 80, float64(since.Stalls[0].Start), 1e-9)
	assert.InDelta(t, 20, float64(summary.StallTime), 1e-9)
	assert.InDelta(t, 120, float64(s.Now()), 1e-9)
	assert.Equal(t, 4*units.KiB, since.Phases[0].Reclaimed)
	assert.Equal(t, 2*units.KiB, summary.ConcurrentMarked)
	assert.Equal(t, 8*units.KiB, since.PeakFootprint)
	// 1 to 8 regions for 10 ms each, 8 during the stall, and then 5 and 6.
	assert.InDelta(t, (360+160+110)*1024/120.0, float64(since.Footprint), 1)
	assert.Empty(t, s.Warnings())
}

func TestWorkOutsideAnyPauseOrPhaseIsAStall(t *testing.T) {
	s, _ := newScripted(t, 0, sim.Plan{}, at(7, func(c *scripted) error { sweep(c); return nil }))
	summary := runFills(t, s, fills{regions: 10, alive: 2})
	assert.InDelta(t, 40, float64(summary.StallTime), 1e-9)
	assert.InDelta(t, 40, float64(summary.GCCPU), 1e-9)
	assert.Positive(t, summary.MarkCons)
	assert.Contains(t, s.Warnings()[0], "outside any pause or phase")
}

func TestACancelledPhaseCountsForWhatRan(t *testing.T) {
	var phase *sim.Phase
	s, _ := newScripted(t, 0, sim.Plan{}, func(c *scripted) (err error) {
		switch c.requests {
		case 3:
			phase, err = c.vm.Concurrently(sim.Task{
				Kind: sim.PhaseMark, Threads: 1, Step: func(*sim.Phase) bool { c.vm.Heap().MarkSnapshot(); return false },
				Then: func() error { return assert.AnError },
			})
		case 4:
			c.vm.Cancel(phase)
		}
		return err
	})
	summary := runFills(t, s, fills{regions: 8, alive: 2})
	assert.True(t, phase.Done() && phase.Cancelled)
	assert.InDelta(t, 10, float64(summary.GCCPU), 1e-9)
	assert.InDelta(t, 512, float64(summary.ConcurrentMarked), 1)
}

func TestTheLoadBarrierSlowsTheProgram(t *testing.T) {
	s, _ := newScripted(t, 0, sim.Plan{LoadBarrier: true}, func(*scripted) error { return nil })
	summary := runFills(t, s, fills{regions: 4})
	assert.InDelta(t, 50, float64(s.Now()), 1e-9)
	assert.InDelta(t, 10, float64(summary.GCCPU), 1e-9)
	assert.Zero(t, summary.AllocationStalls)
}

func TestAPhaseMayNotStall(t *testing.T) {
	s, _ := newScripted(t, 0, sim.Plan{}, at(1, func(c *scripted) error {
		_, err := c.busy(1, 1, func() error {
			_, err := c.vm.Stall(func() bool { return false })
			return err
		})
		return err
	}))
	_, err := s.Run(t.Context(), fills{regions: 2})
	assert.ErrorIs(t, err, heap.ErrInvalid)
}

func TestCollectEvery(t *testing.T) {
	s, c := newScripted(t, 0, sim.Plan{}, func(*scripted) error { return nil })
	require.NoError(t, s.CollectEvery(1500, 3))
	runFills(t, s, fills{regions: 7})
	assert.Equal(t, []units.Bytes{1536, 3008, 4544, 6016}, c.clocks, "after the object that passes each multiple")
	assert.Equal(t, []sim.Scope{sim.CollectYoung, sim.CollectYoung, sim.CollectGlobal, sim.CollectYoung}, c.scopes)
}
