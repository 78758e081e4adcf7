package generations

import (
	"slices"

	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/survivor"
	"github.com/regionsim/regionsim/units"
)

func (c *plan) youngUsed() units.Bytes { return c.eden.Used() + c.from.Used() }

// scavengeIsSafe is the promotion guarantee: the old generation has room for the forecast or for
// all that is young, and there is an empty survivor space.
func (c *plan) scavengeIsSafe() bool {
	return min(c.forecast.padded(), c.youngUsed()) <= c.old.Free() && c.from.Used() <= c.rules.Survivor
}

// scavenge runs a young pause if that is safe, and reports whether it emptied eden. If it did not,
// a full collection must come next.
func (c *plan) scavenge(cause sim.Cause) (done bool, err error) {
	if !c.scavengeIsSafe() {
		c.skipScavenge()
		return false, nil
	}
	err = c.pause(sim.Young, cause, func(p *sim.Pause) {
		before := c.old.Used()
		to, result := c.evacuate(p)
		done = !result.Failed
		if done || c.rules.LearnsFromFailure {
			c.forecast.sample(c.old.Used() - before)
		}
		if !done {
			c.failPromotion(to, result.Retained)
			return
		}
		c.emptyYoung()
		c.from, c.crowded = to, false
		c.adaptThreshold(p, &result.Ages)
		p.Decide(sim.Decision{
			Choice: sim.InBytes("promotion to allow for next time", c.forecast.padded()),
			Reason: "a scavenge runs only if the old generation has room for the average, padded by its deviation",
			Inputs: []sim.Quantity{sim.InBytes("average", units.Bytes(c.forecast.average)), sim.InBytes("free", c.old.Free())},
		})
	})
	return done, err
}

func (c *plan) skipScavenge() {
	if c.from.Used() > c.rules.Survivor {
		c.explainFull("live objects have spilt into both survivor spaces, so that no scavenge can run")
	} else {
		c.explainFull("a scavenge might promote more than that, so it was skipped", c.forecast.inputs()...)
	}
	if c.rules.LearnsFromFailure && !c.crowded { // in a crowded heap Serial does not even start one
		c.forecast.sample(0)
	}
}

func (c *plan) evacuate(p *sim.Pause) (to *survivor.Bump, result survivor.Tenured) {
	set := interleave(c.eden.Regions(), c.from.Regions())
	for _, id := range set {
		p.CollectionSet = append(p.CollectionSet, collectionset.Choice{Region: id, Reason: collectionset.ReasonNursery})
	}
	to = survivor.NewBump(c.heap, region.Survivor, c.rules.Survivor)
	result = survivor.Scavenge(c.heap, survivor.Scavenging{
		Set: set, To: to, Old: c.old, Threshold: c.threshold,
		Workers: c.vm.Config().Workers, ToBuffer: c.rules.SurvivorPLAB, OldBuffer: c.rules.OldPLAB,
	})
	p.AddEvacuation(result.Evacuation, len(set))
	p.SetPLABs(&result.Survivor, &result.Old)
	if c.rules.SurvivorPLAB > 0 {
		p.AddRefills()
	}
	p.Tenuring = &sim.Tenuring{
		Threshold: c.threshold, MaxThreshold: c.rules.MaxThreshold,
		SurvivorSpace: c.rules.Survivor, DesiredSize: c.rules.DesiredSurvivors,
		AgeTable: result.Ages[:], Overflow: result.Overflow,
	}
	return to, result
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

// failPromotion leaves objects in eden and both survivor spaces, for the full collection to sort out.
// The spaces stay as full as they were, but lose the regions that the scavenge has freed.
func (c *plan) failPromotion(to *survivor.Bump, retained []region.ID) {
	inEden, inSurvivors := c.eden.Used(), c.from.Used()+to.Used()
	c.emptyYoung()
	c.eden.Adopt(region.None, inEden)
	c.from.Adopt(region.None, inSurvivors)
	for _, id := range slices.Concat(retained, to.Regions()) {
		if c.heap.Regions().Role(id).Kind == region.Eden {
			c.eden.Adopt(id, 0)
		} else {
			c.from.Adopt(id, 0)
		}
	}
	c.explainFull("the scavenge found no room for some survivors, which is a promotion failure")
}

func (c *plan) adaptThreshold(p *sim.Pause, ages *survivor.AgeTable) {
	if !c.rules.AdaptsThreshold {
		return
	}
	c.threshold = ages.Threshold(c.rules.DesiredSurvivors, c.rules.MaxThreshold)
	reason := "survivors up to that age take more than is desired"
	if c.threshold == c.rules.MaxThreshold {
		reason = "that is the most it may be"
	}
	p.Decide(sim.Decision{
		Choice: sim.Quantity{Name: NextThreshold, Value: float64(c.threshold)}, Reason: reason,
		Inputs: []sim.Quantity{sim.InBytes("survivors", c.from.Used()), sim.InBytes("desired", c.rules.DesiredSurvivors)},
	})
}

// NextThreshold names the decision that sets the tenuring threshold.
const NextThreshold = "next tenuring threshold"
