package g1

import (
	"cmp"
	"math"
	"slices"

	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// state is where G1 is in its cycle of marking and mixed pauses.
type state uint8

const (
	idle       state = iota
	requested        // the next young pause starts marking
	marking          // until Remark
	rebuilding       // until Cleanup
	preparing        // one more young pause before the mixed ones
	mixing
)

func (s state) marks() bool { return s == requested || s == marking || s == rebuilding }

// phase returns what an evacuation is called in this state.
func (s state) phase() Phase {
	switch s {
	case requested:
		return PhaseConcurrentStart
	case preparing:
		return PhasePrepareMixed
	case mixing:
		return PhaseMixed
	default:
		return PhaseNormal
	}
}

// cycle is one concurrent marking. Its times are the mutator's, since a pause stops the marking threads too.
type cycle struct {
	state      state
	start, due units.Millis
	marked     units.Bytes
	sparse     []region.ID // the regions that Remark found worth a remembered set
	explicit   bool        // System.gc() has requested it
	timed      bool        // the first mixed pause has told the IHOP how long the cycle took
}

// occupancy is what the IHOP is compared with: whole regions, the young ones left out.
func (c *collector) occupancy() units.Bytes {
	return c.bytes(c.regions.Count(region.Old) + c.regions.Count(region.Archive) + c.humongousRegions())
}

func (c *collector) overThreshold(request units.Bytes) bool {
	return c.occupancy()+request > c.threshold
}

func (c *collector) needsMarking(request units.Bytes) bool {
	return c.cycle.state == idle && c.overThreshold(request)
}

// reconsider calls off the cycle that a humongous allocation asked for, if the pause has freed enough.
func (c *collector) reconsider(p *sim.Pause, humongousRequest units.Bytes) error {
	if humongousRequest == 0 || !c.rules.undoesCycles {
		return nil
	}
	if err := c.setThreshold(); err != nil {
		return err
	}
	if !c.overThreshold(humongousRequest) {
		c.cycle.state, PauseOf(p).CycleUndone = idle, true
	}
	return nil
}

// advancePhase moves the cycle on at the end of an evacuation.
func (c *collector) advancePhase(p *sim.Pause) {
	now := c.vm.MutatorTime()
	switch c.cycle.state {
	case requested:
		marked := c.heap.MarkSnapshot()
		cost := c.vm.Config().Cost
		due := now + cost.MarkTime(marked)/units.Millis(cmp.Or(cost.MarkingCPUs, 1))
		c.cycle = cycle{state: marking, start: now, due: due, marked: marked}
		p.CycleStarted = true
	case preparing:
		c.cycle.state = mixing
	case mixing:
		if c.candidates.Len() == 0 {
			c.cycle.state = idle
		}
	}
}

// forever is a time by which every step of a cycle is due.
const forever units.Millis = math.MaxFloat64

// advanceCycle runs the Remark and Cleanup pauses that are due by the given time of the mutator.
func (c *collector) advanceCycle(now units.Millis) error {
	if c.cycle.state == marking && now >= c.cycle.due {
		if err := c.pause(sim.Remark, sim.CauseMarking, c.remark); err != nil {
			return err
		}
	}
	if c.cycle.state == rebuilding && now >= c.cycle.due {
		return c.pause(sim.Cleanup, sim.CauseMarking, c.cleanup)
	}
	return nil
}

// remark ends the marking and frees the regions in which it found nothing.
func (c *collector) remark(p *sim.Pause) error {
	old, humongous := c.regions.Count(region.Old), c.humongousRegions()
	p.ConcurrentMarked = c.cycle.marked
	p.Work.MarkedBytes, _ = c.heap.FinishMarking()
	c.live = p.ConcurrentMarked + p.Work.MarkedBytes
	c.heap.Sweep()
	own := PauseOf(p)
	own.OldReclaimed = old - c.regions.Count(region.Old)
	own.HumongousReclaimed = humongous - c.humongousRegions()
	p.Work.Regions = own.OldReclaimed + own.HumongousReclaimed
	if id := c.tenurer.PromotionRegion(); id != region.None && c.regions.Role(id).Kind == region.Free {
		c.tenurer.Abandon()
	}
	for id, role := range c.regions.InUse() {
		if role.Kind == region.Old && c.liveBelow(id, c.config.MixedLivePercent) {
			c.cycle.sparse = append(c.cycle.sparse, id)
		}
	}
	if c.rules.resizesAtRemark {
		c.resizeForFreeSpace(0)
	}
	c.cycle.state = rebuilding
	c.cycle.due += units.Millis((c.cycle.due - c.cycle.start) * c.rules.rebuildShare)
	return nil
}

// cleanup ranks the candidates for mixed pauses.
func (c *collector) cleanup(p *sim.Pause) error {
	sparse := slices.DeleteFunc(c.cycle.sparse, func(id region.ID) bool {
		return id == c.tenurer.PromotionRegion() || !c.liveBelow(id, c.config.MixedLivePercent)
	})
	regions := make([]collectionset.OldRegion, len(sparse))
	for i, id := range sparse {
		live := c.heap.Usage(id).ObjectBytes
		regions[i] = collectionset.OldRegion{Region: id, Live: live, Cost: c.predictOldRegion(live, c.heap.Cards(id))}
	}
	c.candidates = collectionset.NewGarbageFirst(regions, collectionset.GarbageFirstConfig{
		RegionSize:     c.regions.Size(),
		Waste:          percentOf(c.heap.Committed(), c.config.HeapWastePercent),
		Pauses:         c.config.MixedCountTarget,
		MaxPerPause:    ceilDiv(c.regions.Committed()*c.config.MixedMaxPercent, 100),
		PruneByGarbage: c.rules.pruneByGarbage,
		StopAtWaste:    !c.rules.prunesCandidates,
	})
	PauseOf(p).Pruned = len(regions) - c.candidates.Len()
	c.cycle.state, c.cycle.sparse = idle, nil
	if c.candidates.Len() > 0 {
		c.cycle.state = preparing
	}
	return nil
}
