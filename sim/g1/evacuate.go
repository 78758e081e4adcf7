package g1

import (
	"slices"

	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/survivor"
	"github.com/regionsim/regionsim/units"
)

// evacuate runs a young or a mixed pause. A humongous allocation that asks for a marking cycle
// gives its size, so that the cycle can be called off if the pause frees enough.
func (c *collector) evacuate(cause sim.Cause, humongousRequest units.Bytes) error {
	phase := c.cycle.state.phase()
	kind := sim.Young
	if phase == PhaseMixed {
		kind = sim.Mixed
	}
	return c.pause(kind, cause, func(p *sim.Pause) error {
		own := PauseOf(p)
		own.Phase, own.SystemGC = phase, c.cycle.explicit
		c.vm.ChooseWorkers(p)
		c.tenurer.SetWorkers(p.Workers)
		before := c.takeStock()
		orders, err := c.planEvacuation(p)
		if err != nil {
			return err
		}
		used := c.regions.FirstUses()
		result := c.tenurer.Evacuate(orders)
		p.AddEvacuation(result.Evacuation, len(orders.Set))
		// A large region that gets few objects has few of its pages touched.
		p.Work.TouchedBytes = min(c.bytes(c.regions.FirstUses()-used), p.Work.CopiedBytes)
		p.SetPLABs(&result.Survivor, &result.Old)
		if kind == sim.Mixed {
			// The old buffers take young and old objects alike, so promotion cannot be told apart.
			p.Copied.OldMoved, p.Copied.Promoted = p.Copied.Promoted, 0
		}
		p.AddRefills()
		c.ages = result.Ages
		p.Tenuring.AgeTable, p.Tenuring.Overflow = result.Ages[:], result.Overflow
		own.HumongousReclaimed = before.humongous - c.humongousRegions()
		c.retainFailed(result.Retained)

		mutator := c.learn(p, before)
		c.growForTime(p)
		if err := c.reconsider(p, humongousRequest); err != nil {
			return err
		}
		if err := c.advancePhase(p); err != nil {
			return err
		}
		err = c.planMutator()
		c.teachIHOP(p, mutator)
		return err
	})
}

// planEvacuation chooses the collection set, and where its survivors go.
func (c *collector) planEvacuation(p *sim.Pause) (survivor.Tenuring, error) {
	orders, err := c.planTenuring(p)
	if err != nil {
		return orders, err
	}
	old, err := c.chooseOld(PauseOf(p).Phase)
	if err != nil {
		return orders, err
	}
	p.CollectionSet, orders.Humongous = c.chooseYoung()
	p.CollectionSet = append(p.CollectionSet, old...)
	for _, choice := range p.CollectionSet {
		orders.Set = append(orders.Set, choice.Region)
	}
	return orders, nil
}

// planTenuring sizes survivor space, and sets the threshold by the previous pause's ages.
func (c *collector) planTenuring(p *sim.Pause) (survivor.Tenuring, error) {
	wanted := ceilDiv(c.young.target, c.config.SurvivorRatio)
	desired := (c.bytes(wanted) * units.Bytes(c.config.TargetSurvivorPercent) / 100).Words().Bytes()
	orders := survivor.Tenuring{Threshold: neverTenure, SurvivorLimit: min(wanted, c.free()+c.uncommitted())}
	if c.config.MaxTenuringThreshold != neverTenure {
		orders.Threshold = c.ages.Threshold(desired, c.config.MaxTenuringThreshold)
	}
	err := c.consultTenuring(&orders)
	PauseOf(p).SurvivorLimit = orders.SurvivorLimit
	p.Tenuring = &sim.Tenuring{
		Threshold: orders.Threshold, MaxThreshold: max(orders.Threshold, c.config.MaxTenuringThreshold),
		SurvivorSpace: c.bytes(orders.SurvivorLimit), DesiredSize: desired,
	}
	return orders, err
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

// chooseYoung returns the young regions, and the humongous ones that may be reclaimed eagerly.
func (c *collector) chooseYoung() (young []collectionset.Choice, humongous []region.ID) {
	young = make([]collectionset.Choice, 0, c.youngRegions())
	for _, id := range c.regions.OfKind(region.Eden, region.Survivor) {
		young = append(young, collectionset.Choice{Region: id, Reason: collectionset.ReasonNursery})
	}
	for _, id := range c.regions.OfKind(region.Humongous) {
		if c.config.EagerReclaim && c.heap.IsPrimitiveHumongous(id) && c.heap.Cards(id) <= c.config.EagerReclaimLimit {
			humongous = append(humongous, id)
		}
	}
	return young, humongous
}

// chooseOld returns the old regions. Under a pause target they get all the time that the young
// ones leave: HotSpot makes the last fifth optional, and a model without jitter always has time for it.
func (c *collector) chooseOld(phase Phase) ([]collectionset.Choice, error) {
	var old []collectionset.Choice
	for _, id := range c.retained {
		old = append(old, collectionset.Choice{Region: id, Reason: collectionset.ReasonRetained})
	}
	if phase != PhaseMixed {
		return old, nil
	}
	taken, err := c.takeCandidates()
	return append(old, taken...), err
}

// retainFailed keeps sparse regions that failed evacuation for the next pause, as JDK 25 does.
// Earlier ones wait for a marking cycle, and so do these while one is under way.
func (c *collector) retainFailed(failed []region.ID) {
	c.retained = nil
	if !c.rules.retainsFailedRegions || c.cycle.state.marks() {
		return
	}
	c.retained = slices.DeleteFunc(slices.Clone(failed), func(id region.ID) bool {
		return c.regions.Role(id).Kind != region.Old || !c.liveBelow(id, c.config.RetainLivePercent)
	})
}

func (c *collector) liveBelow(id region.ID, percent int) bool {
	return c.heap.Usage(id).ObjectBytes < c.regions.Size()*units.Bytes(percent)/100
}
