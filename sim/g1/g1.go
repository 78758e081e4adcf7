// Package g1 is the plan of HotSpot's Garbage-First collector: when it pauses, which regions it
// takes, and where their survivors go. Its copying and its pause counts are compared with real
// JVMs; its pause times come from the cost model.
//
// Five of its decisions can be given to policies of your own: see [YoungPolicy], [MarkingPolicy],
// [MixedPolicy], [TenuringPolicy] and [PretenuringPolicy].
package g1

import (
	"fmt"

	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/survivor"
	"github.com/regionsim/regionsim/units"
)

// New returns a simulator under G1, or a [*sim.SettingError].
func New(shared sim.Config, config Config) (*sim.Simulator, error) {
	geometry := &shared.Heap
	if geometry.RegionSize == 0 {
		geometry.RegionSize = regionSize(*geometry, shared.JDK)
	}
	if geometry.RegionSize >= minRegionSize && geometry.RegionSize.IsPowerOfTwo() && geometry.Size > 0 {
		geometry.Size = aligned(geometry.Size, *geometry)
	}
	if err := geometry.Validate(); err != nil {
		return nil, err
	}
	geometry.Size, geometry.InitialSize = aligned(geometry.Size, *geometry), aligned(geometry.InitialSize, *geometry)
	return sim.New(shared, sim.Plan{
		Name:   "g1",
		Kinds:  Definition().PauseKinds(),
		Layout: heap.Layout{Humongous: true, FreeOrder: heap.YoungFromTop, Resizes: true},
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

	sizer     heapSizer
	shares    pauseShares
	young     youngSizer
	analytics analytics
	ihop      ihop
	ages      survivor.AgeTable // of the previous pause
	cycle     cycle
	// candidates wait for mixed pauses, and retained for the next young one (JDK 25).
	candidates collectionset.GarbageFirst
	retained   []region.ID

	// threshold is the occupancy at which marking starts, as last tested. It holds until the next
	// pause only if overruled is set, by a policy that departed from HotSpot's rule.
	threshold units.Bytes
	overruled bool
	// live is what the last marking found.
	live units.Bytes
	// decisions are those that no pause has reported yet.
	decisions []sim.Decision
	consulted bool
	pauses    int
	// overLimit counts the failed allocations in a row that passed the overhead limit.
	overLimit int
	// cutShort counts the pauses that came because a NUMA node had no eden region.
	cutShort int
}

func newCollector(vm *sim.VM, config Config) (sim.Collector, error) {
	shared, h := vm.Config(), vm.Heap()
	config, err := config.resolve(shared)
	if err != nil {
		return nil, err
	}
	c := &collector{
		vm: vm, heap: h, regions: h.Regions(), config: config, rules: rulesOf(shared.JDK),
		tenurer:   survivor.NewTenurer(h, config.PLAB, shared.Workers, shared.JDK),
		sizer:     newHeapSizer(config, shared.Heap),
		young:     newYoungSizer(config, shared),
		analytics: newAnalytics(config.sigma(shared.JDK), shared),
		ihop:      newIHOP(config, shared),
	}
	c.mapArchive()
	if config.PretenuringPolicy != nil {
		return &pretenurer{collector: c, verdicts: map[sim.Site]verdict{}}, nil
	}
	return c, nil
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
	if demand.Large > 0 && !c.overruled {
		c.threshold = c.ihop.threshold(c.heap.Committed())
	}
	if demand.Large > 0 && c.needsMarking(size) {
		c.cycle.state = requested
		if err := c.evacuate(sim.CauseHumongous, size); err != nil {
			return err
		}
	}
	if cause, needed := c.causeToPause(demand); needed {
		if cause == sim.CauseEdenFull && len(c.heap.Eden()) < c.vm.Config().NUMA.Nodes && c.edenIsMostlyEmpty() {
			c.cutShort++
		}
		if err := c.evacuate(cause, 0); err != nil {
			return err
		}
	}
	fits := func() bool { return c.growToMeet(c.heap.Demand(thread, size)) }
	if fits() {
		return nil
	}
	if c.countOverhead(); c.overLimit >= overheadStreak {
		return c.giveUp(size)
	}
	return c.vm.EscalateUntil(fits, func(cause sim.Cause) error { return c.full(cause, size) })
}

func (c *collector) causeToPause(demand heap.Demand) (sim.Cause, bool) {
	switch {
	case c.needsPreventivePause(demand.Eden + demand.Large):
		return sim.CausePreventive, true
	case demand.Large > 0:
		return sim.CauseHumongous, !c.growToMeet(demand)
	default:
		return sim.CauseEdenFull, c.youngRegions() >= c.young.target || c.free() == 0
	}
}

func (c *collector) edenIsMostlyEmpty() bool {
	var used units.Bytes
	for _, id := range c.heap.Eden() {
		used += c.heap.Usage(id).Used
	}
	return 2*used < c.bytes(len(c.heap.Eden()))
}

// Warnings tells of a storm of pauses, which a real JVM would have too.
func (c *collector) Warnings() []string {
	if 2*c.cutShort <= c.pauses {
		return nil
	}
	return []string{fmt.Sprintf("eden has fewer regions than the %d NUMA nodes, so %s came with it mostly "+
		"empty, when a thread's node had none; give the young generation more regions than there are nodes",
		c.vm.Config().NUMA.Nodes, prose.Count(c.cutShort, "pause"))}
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
	survivors := c.young.survivorCopy + units.Bytes(c.forecastEden(c.regions.Count(region.Eden))*float64(c.regions.Size()))
	// HotSpot subtracts unsigned numbers, so a request for more than is free never counts as a risk.
	return taking <= c.free() && regionsFor(survivors)+regionsFor(c.candidates.MinimumLive()) > c.free()-taking
}

// pause wraps a pause's work in what all five kinds do.
func (c *collector) pause(kind sim.PauseKind, cause sim.Cause, work func(*sim.Pause) error) error {
	return c.vm.Pause(kind, cause, func(p *sim.Pause) error {
		own := &Pause{YoungTarget: c.young.target}
		p.Own = own
		if err := work(p); err != nil {
			return err
		}
		c.pauses++
		c.timePause(p)
		p.Decisions, c.decisions = c.decisions, nil
		own.NextYoungTarget, own.YoungLimit = c.young.target, c.young.limit
		own.Candidates = c.candidates.Len()
		own.Occupancy, own.MarkingThreshold = c.occupancy(), c.threshold
		own.MarkingRequested = c.cycle.state == requested
		c.vm.ReportLocality(c.tenurer.WorkerLocality())
		return nil
	})
}
