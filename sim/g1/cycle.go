package g1

import (
	"cmp"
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

// phaseRebuild is the scan that fills the remembered sets of the regions that mixed pauses may take.
const phaseRebuild sim.PhaseKind = "rebuild-remembered-sets"

// cycle is one concurrent marking.
type cycle struct {
	state state
	// start is the mutator's time, since a pause stops the marking threads too.
	start units.Millis
	// Remark is due when mark has ended, and Cleanup when rebuild has.
	mark, rebuild *sim.Phase
	sparse        []region.ID // the regions that Remark found worth a remembered set
	explicit      bool        // System.gc() has requested it
	timed         bool        // the first mixed pause has told the IHOP how long the cycle took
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
func (c *collector) advancePhase(p *sim.Pause) error {
	switch c.cycle.state {
	case requested:
		p.CycleStarted = true
		return c.startMarking()
	case preparing:
		c.cycle.state = mixing
	case mixing:
		if c.candidates.Len() == 0 {
			c.cycle.state = idle
		}
	}
	return nil
}

func (c *collector) startMarking() (err error) {
	c.cycle = cycle{state: marking, start: c.vm.MutatorTime()}
	mark := func(*sim.Phase) { c.heap.MarkSnapshot() }
	c.cycle.mark, err = c.concurrently(sim.PhaseMark, mark, c.startRebuilding)
	return err
}

// startRebuilding does not wait for Remark, which comes a little late here: when the mutator next needs a region.
func (c *collector) startRebuilding() (err error) {
	rebuild := func(p *sim.Phase) { p.Overhead = c.cycle.mark.CPU * c.rules.rebuildShare }
	c.cycle.rebuild, err = c.concurrently(phaseRebuild, rebuild, nil)
	return err
}

func (c *collector) concurrently(kind sim.PhaseKind, work func(*sim.Phase), then func() error) (*sim.Phase, error) {
	return c.vm.Concurrently(sim.Task{
		Kind: kind, Threads: cmp.Or(c.vm.Config().Cost.MarkingCPUs, 1), Measured: true, Then: then,
		Step: func(p *sim.Phase) bool {
			work(p)
			return false
		},
	})
}

// abandonCycle is for a full collection.
func (c *collector) abandonCycle() {
	c.vm.Cancel(c.cycle.mark)
	c.vm.Cancel(c.cycle.rebuild)
	c.cycle = cycle{}
}

// advanceCycle runs the Remark and Cleanup pauses that are due.
func (c *collector) advanceCycle() error {
	if c.cycle.state == marking && c.cycle.mark.Done() {
		if err := c.pause(sim.Remark, sim.CauseMarking, c.remark); err != nil {
			return err
		}
	}
	if c.cycle.state == rebuilding && c.cycle.rebuild.Done() {
		return c.pause(sim.Cleanup, sim.CauseMarking, c.cleanup)
	}
	return nil
}

// awaitCycle keeps the program waiting until the cycle has had both those pauses.
func (c *collector) awaitCycle() error {
	for _, phase := range []**sim.Phase{&c.cycle.mark, &c.cycle.rebuild} {
		if _, err := c.vm.Wait((*phase).Done); err != nil {
			return err
		}
		if err := c.advanceCycle(); err != nil {
			return err
		}
	}
	return nil
}

// remark ends the marking and frees the regions in which it found nothing.
func (c *collector) remark(p *sim.Pause) error {
	old, humongous := c.regions.Count(region.Old), c.humongousRegions()
	p.Work.MarkedBytes, _ = c.heap.FinishMarking()
	c.live = c.cycle.mark.Work.MarkedBytes + p.Work.MarkedBytes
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
