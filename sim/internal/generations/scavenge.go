package generations

import (
	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/survivor"
	"github.com/regionsim/regionsim/units"
)

// Scavenge is the rules of a young pause.
type Scavenge struct {
	// Threshold is the first tenuring threshold, and MaxThreshold the highest.
	Threshold, MaxThreshold region.Age
	// SurvivorPLAB and OldPLAB are the workers' buffers, or 0 for one worker who has none.
	SurvivorPLAB, OldPLAB units.Bytes
	// PromotionWeightPercent and PromotionPadding shape the average that predicts how much it promotes.
	PromotionWeightPercent, PromotionPadding int
	// LearnsFromFailure gives that average the scavenges that failed or were skipped.
	LearnsFromFailure bool
	// CountsOnGrowth takes the room that the old generation could grow into as free for promotion.
	CountsOnGrowth bool
}

func (c *plan) youngUsed() units.Bytes { return c.eden.Used() + c.from.Used() + c.to.Used() }

func (c *plan) paddedPromotion() units.Bytes { return units.Bytes(c.promotion.Padded()) }

func (c *plan) roomForPromotion() units.Bytes {
	if c.rules.Scavenge.CountsOnGrowth {
		return c.rules.Bounds.Old.Max - c.old.Used()
	}
	return c.old.Free()
}

// scavengeIsSafe is the promotion guarantee: the old generation has room for the forecast or for
// all that is young, and there is an empty survivor space.
func (c *plan) scavengeIsSafe() bool {
	return min(c.paddedPromotion(), c.youngUsed()) <= c.roomForPromotion() && c.to.Used() == 0
}

func (c *plan) skipScavenge() {
	if c.to.Used() > 0 {
		c.explainFull("live objects have spilt into both survivor spaces, so that no scavenge can run")
	} else {
		c.explainFull("a scavenge might promote more than there is room for",
			sim.InBytes("average promotion", units.Bytes(c.promotion.Mean())),
			sim.InBytes("padded", c.paddedPromotion()), sim.InBytes("room", c.roomForPromotion()))
	}
	if c.rules.Scavenge.LearnsFromFailure && !c.crowded { // in a crowded heap Serial does not even start one
		c.promotion.Sample(0)
	}
}

// scavenge runs a young pause, which must be safe. If it is to stand alone, it reports whether a full
// collection must follow all the same.
func (c *plan) scavenge(why trigger, alone bool) (needsFull bool, err error) {
	err = c.pause(sim.Young, why, func(p *sim.Pause) {
		usedBefore, sizeBefore := c.old.Used(), c.layout.Old
		result := c.evacuate(p)
		promoted := c.old.Used() - usedBefore
		if !result.Failed || c.rules.Scavenge.LearnsFromFailure {
			c.promotion.Sample(float64(promoted))
		}
		if result.Failed {
			c.failPromotion(result.Retained)
		} else {
			c.finishScavenge()
		}

		seen := c.describe(p, why)
		seen.Failed, seen.Overflowed, seen.Ages = result.Failed, result.Overflow > 0, result.Ages
		seen.Promoted, seen.OldGrowth = promoted, c.layout.Old-sizeBefore
		verdict := c.rules.Policy.AfterScavenge(seen)
		c.follow(p, verdict)
		p.Tenuring.DesiredSize = verdict.DesiredSurvivors
		needsFull = result.Failed || verdict.FullBecause != ""
		if !result.Failed {
			p.Decide(c.guarantee())
		}
		if alone && verdict.FullBecause != "" {
			c.explainFull(verdict.FullBecause)
		}
	})
	return needsFull, err
}

func (c *plan) guarantee() sim.Decision {
	return sim.Decision{
		Choice: sim.InBytes("promotion to allow for next time", c.paddedPromotion()),
		Reason: "a scavenge runs only if the old generation has room for the average, padded by its deviation",
		Inputs: []sim.Quantity{
			sim.InBytes("average", units.Bytes(c.promotion.Mean())), sim.InBytes("room", c.roomForPromotion()),
		},
	}
}

func (c *plan) evacuate(p *sim.Pause) survivor.Tenured {
	set := interleave(c.eden.Regions(), c.from.Regions())
	for _, id := range set {
		p.CollectionSet = append(p.CollectionSet, collectionset.Choice{Region: id, Reason: collectionset.ReasonNursery})
	}
	rules := &c.rules.Scavenge
	c.old.Resize(c.rules.Bounds.Old.Max)
	result := survivor.Scavenge(c.heap, survivor.Scavenging{
		Set: set, To: c.to, Old: c.old, Threshold: c.threshold,
		Workers: p.Workers, ToBuffer: rules.SurvivorPLAB, OldBuffer: rules.OldPLAB,
	})
	c.growForPromotion(p, result.Failed)
	c.touch(p)
	p.AddEvacuation(result.Evacuation, len(set))
	p.SetPLABs(&result.Survivor, &result.Old)
	if rules.SurvivorPLAB > 0 {
		p.AddRefills()
	}
	p.Tenuring = &sim.Tenuring{
		Threshold: c.threshold, MaxThreshold: rules.MaxThreshold, SurvivorSpace: c.to.Capacity(),
		AgeTable: result.Ages[:], Overflow: result.Overflow,
	}
	return result
}

// growForPromotion gives the old generation the size that it has reached if it grew by one step
// whenever an object did not fit. A promotion fails only once it can grow no more.
func (c *plan) growForPromotion(p *sim.Pause, failed bool) {
	before, step := c.layout.Old, max(c.rules.LeastGrowth, units.Word).AlignUp(c.rules.OldGrain)
	growth := (max(0, c.old.Used()-before) + step - 1) / step * step
	if failed {
		growth = c.rules.Bounds.Old.Max - before
	}
	c.growOld(growth)
	if c.layout.Old > before {
		p.Decide(sim.Decision{
			Choice: sim.InBytes(oldSize, c.layout.Old), Reason: "it grew to take what was promoted",
			Inputs: []sim.Quantity{sim.InBytes("before", before)},
		})
	}
}

// interleave spreads the regions of two spaces evenly through one list. A JVM reaches objects in the
// order of their references, so neither space should come last and take all the overflow.
func interleave(a, b []region.ID) []region.ID {
	mixed := make([]region.ID, 0, len(a)+len(b))
	for i, j := 0, 0; i < len(a) || j < len(b); {
		if j == len(b) || i < len(a) && (2*i+1)*len(b) < (2*j+1)*len(a) {
			mixed, i = append(mixed, a[i]), i+1
		} else {
			mixed, j = append(mixed, b[j]), j+1
		}
	}
	return mixed
}

func (c *plan) finishScavenge() {
	survivors := c.to
	c.emptyYoung()
	c.to, c.crowded = survivors, false
	c.swapSurvivors()
}

// failPromotion leaves objects in eden and both survivor spaces, for the full collection to sort out.
// The spaces stay as full as they were, but lose the regions that the scavenge has freed.
func (c *plan) failPromotion(retained []region.ID) {
	inEden, inFrom, copies := c.eden.Used(), c.from.Used(), c.to
	c.emptyYoung()
	c.to = copies
	c.eden.Adopt(region.None, inEden)
	c.from.Adopt(region.None, inFrom)
	for _, id := range retained {
		if c.heap.Regions().Role(id).Kind == region.Eden {
			c.eden.Adopt(id, 0)
		} else {
			c.from.Adopt(id, 0)
		}
	}
	c.explainFull("the scavenge found no room for some survivors, which is a promotion failure")
}
