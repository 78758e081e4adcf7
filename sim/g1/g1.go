// Package g1 is the plan of HotSpot's Garbage-First collector: when it pauses, which regions it
// takes, and where their survivors go. Its copying and its pause counts are compared with real
// JVMs; its pause times come from the cost model.
//
// Four of its decisions can be given to policies of your own: see [YoungPolicy], [MarkingPolicy],
// [MixedPolicy] and [TenuringPolicy].
package g1

import (
	"math/bits"

	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/survivor"
	"github.com/regionsim/regionsim/units"
)

// HotSpot's ergonomics (HeapRegionBounds).
const (
	targetRegions      = 2048
	minRegionSize      = units.MiB
	maxErgonomicRegion = 32 * units.MiB
	heapAlignment      = 2 * units.MiB
)

// New returns a simulator under G1, or a [*sim.SettingError].
func New(shared sim.Config, config Config) (*sim.Simulator, error) {
	geometry := &shared.Heap
	if geometry.RegionSize == 0 {
		wanted := min(max(geometry.Size/targetRegions, minRegionSize), maxErgonomicRegion)
		geometry.RegionSize = 1 << bits.Len64(uint64(wanted-1))
	}
	if geometry.RegionSize >= minRegionSize && geometry.RegionSize.IsPowerOfTwo() && geometry.Size > 0 {
		geometry.Size = geometry.Size.AlignUp(max(geometry.RegionSize, heapAlignment))
	}
	if err := geometry.Validate(); err != nil {
		return nil, err
	}
	geometry.Size = geometry.Size.AlignUp(geometry.RegionSize)
	return sim.New(shared, sim.Plan{
		Name:   "g1",
		Kinds:  Definition().PauseKinds(),
		Layout: heap.Layout{Humongous: true, YoungFromTop: true},
		New:    func(vm *sim.VM) (sim.Collector, error) { return newCollector(vm, config) },
	})
}

type collector struct {
	vm      *sim.VM
	heap    *heap.Heap
	regions *region.Table
	config  Config
	rules   rules
	tenurer *survivor.Tenurer

	young     youngSizer
	analytics analytics
	ihop      ihop
	ages      survivor.AgeTable // of the previous pause
	cycle     cycle
	// candidates wait for mixed pauses, and retained for the next young one (JDK 25).
	candidates collectionset.GarbageFirst
	retained   []region.ID

	// threshold is the occupancy at which marking starts, and live what the last marking found.
	threshold, live units.Bytes
	// decisions are those of the policies that no pause has reported yet.
	decisions []sim.Decision
	consulted bool
}

func newCollector(vm *sim.VM, config Config) (*collector, error) {
	shared, h := vm.Config(), vm.Heap()
	config, err := config.resolve(shared)
	if err != nil {
		return nil, err
	}
	return &collector{
		vm: vm, heap: h, regions: h.Regions(), config: config, rules: rulesOf(shared.JDK),
		tenurer:   survivor.NewTenurer(h, config.PLAB, shared.Workers, shared.JDK),
		young:     newYoungSizer(config, shared),
		analytics: newAnalytics(config.sigma(shared.JDK), shared.Workers),
		ihop:      newIHOP(config, shared),
	}, nil
}

// planMutator sets the two limits that the mutator runs under until the next pause.
func (c *collector) planMutator() error {
	if err := c.resizeYoung(); err != nil {
		return err
	}
	if err := c.setThreshold(); err != nil {
		return err
	}
	if c.needsMarking(0) {
		c.cycle.state = requested
	}
	return nil
}

// catchUp does what has come due while the mutator ran.
func (c *collector) catchUp() error {
	if err := c.consultFirst(); err != nil {
		return err
	}
	return c.advanceCycle()
}

func (c *collector) free() int { return c.regions.Count(region.Free) }

func (c *collector) youngRegions() int {
	return c.regions.Count(region.Eden) + c.regions.Count(region.Survivor)
}

func (c *collector) humongousRegions() int {
	return c.regions.Count(region.Humongous) + c.regions.Count(region.HumongousTail)
}

func (c *collector) bytes(regions int) units.Bytes { return units.Bytes(regions) * c.regions.Size() }

// MakeRoom runs a young pause if the allocation calls for one, and full collections if that was not enough.
func (c *collector) MakeRoom(thread heap.Thread, size units.Bytes) error {
	if err := c.catchUp(); err != nil {
		return err
	}
	demand := c.heap.Demand(thread, size)
	humongous := demand.Large > 0
	if humongous && c.needsMarking(size) {
		c.cycle.state = requested
		if err := c.evacuate(sim.CauseHumongous, size); err != nil {
			return err
		}
	}
	if cause, needed := c.causeToPause(demand); needed {
		if err := c.evacuate(cause, 0); err != nil {
			return err
		}
	}
	return c.vm.Escalate(thread, size, c.full)
}

func (c *collector) causeToPause(demand heap.Demand) (sim.Cause, bool) {
	switch {
	case c.needsPreventivePause(demand.Eden + demand.Large):
		return sim.CausePreventive, true
	case demand.Large > 0:
		return sim.CauseHumongous, !c.heap.CanMeet(demand)
	default:
		return sim.CauseEdenFull, c.youngRegions() >= c.young.target || c.free() == 0
	}
}

// needsPreventivePause reports whether taking more regions would leave too few for the survivors.
func (c *collector) needsPreventivePause(taking int) bool {
	if !c.config.PreventiveGC || c.youngRegions() == 0 && c.candidates.Len() == 0 {
		return false
	}
	regionsFor := func(bytes units.Bytes) int {
		padded := bytes * units.Bytes(100+c.config.PLAB.TargetWastePercent) / 100
		return int((padded + c.regions.Size() - 1) / c.regions.Size())
	}
	survivors := c.young.survivorCopy + units.Bytes(c.analytics.edenSurvival(c.regions.Count(region.Eden))*float64(c.regions.Size()))
	return regionsFor(survivors)+regionsFor(c.candidates.MinimumLive()) > c.free()-taking
}

// Collect runs an explicit collection.
func (c *collector) Collect(scope sim.Scope) error {
	if err := c.catchUp(); err != nil {
		return err
	}
	if scope == sim.CollectGlobal {
		return c.full(sim.CauseExplicit)
	}
	if err := c.evacuate(sim.CauseExplicit, 0); err != nil || c.free() > 0 {
		return err
	}
	return c.full(sim.CauseAllocationFailure)
}

// pause wraps a pause's work in what all five kinds do.
func (c *collector) pause(kind sim.PauseKind, cause sim.Cause, work func(*sim.Pause) error) error {
	return c.vm.Pause(kind, cause, func(p *sim.Pause) error {
		p.G1 = &sim.G1Pause{YoungTarget: c.young.target}
		if err := work(p); err != nil {
			return err
		}
		p.Decisions, c.decisions = c.decisions, nil
		p.G1.NextYoungTarget, p.G1.YoungLimit = c.young.target, c.young.limit
		p.G1.Candidates = c.candidates.Len()
		p.G1.Occupancy, p.G1.MarkingThreshold = c.occupancy(), c.threshold
		p.G1.MarkingRequested = c.cycle.state == requested
		c.vm.ReportLocality(c.tenurer.WorkerLocality())
		return nil
	})
}
