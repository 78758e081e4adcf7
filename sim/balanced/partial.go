package balanced

import (
	"slices"

	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/survivor"
	"github.com/regionsim/regionsim/units"
)

// partial runs one partial collection.
func (c *collector) partial(cause sim.Cause) error {
	return c.pause(sim.Partial, cause, func(p *sim.Pause) error {
		ledger := c.openLedger(p)
		if c.mark.awaitsSweep {
			c.sweepAfterMark(p, ledger)
		}
		c.timing.startPartial(p.Start)
		c.resizing.freeBefore = c.free()
		// The first collection only marks, to calibrate the marking rate.
		p.Balanced.MarkOnly = !c.config.CopyForward || c.rates.partials == 0 || c.free() < c.contexts
		set, err := c.choose(p)
		if err != nil {
			return err
		}
		traced, compactOnly := c.addDefragmentation(set, p.Balanced.MarkOnly)
		p.CollectionSet = c.label(slices.Concat(traced, compactOnly))
		ledger.noteSet(p.CollectionSet)

		results := c.startResults(p.CollectionSet[:len(traced)])
		forwarded := c.copyForward(p, traced, compactOnly)
		ledger.splitCopyForward(traced, forwarded.Evacuation)
		c.collected, c.swept = results(ledger.noteEvacuation(traced, forwarded.Moves)), nil
		compaction := c.heap.Compact(c.byGroup(append(forwarded.Retained, regionsOf(compactOnly)...)))
		p.AddCompaction(compaction)
		p.Work.Regions += len(compactOnly)
		p.Balanced.Compacted = len(forwarded.Retained) + len(compactOnly)
		ledger.noteCompaction(compactOnly, compaction.Moves)
		c.limitRememberedSets(p)
		ledger.close()

		c.learn(p, ledger, forwarded, len(compactOnly))
		c.age(p)
		return nil
	})
}

func regionsOf(choices []collectionset.Choice) []region.ID {
	ids := make([]region.ID, len(choices))
	for i, choice := range choices {
		ids[i] = choice.Region
	}
	return ids
}

// label fills in each choice's compact group.
func (c *collector) label(choices []collectionset.Choice) []collectionset.Choice {
	for i := range choices {
		role := c.regions.Role(choices[i].Region)
		choices[i].Age, choices[i].Context = role.Age, role.Context
	}
	return choices
}

// byGroup sorts regions into their compact groups, each in address order.
func (c *collector) byGroup(ids []region.ID) [][]region.ID {
	groups := make([][]region.ID, len(c.histories))
	slices.Sort(ids)
	for _, id := range ids {
		group := c.group(c.regions.Role(id))
		groups[group] = append(groups[group], id)
	}
	return groups
}

// copyForward evacuates the set, but for the regions that it marks in place.
func (c *collector) copyForward(p *sim.Pause, set, compactOnly []collectionset.Choice) survivor.Forwarded {
	orders := survivor.Forwarding{Avoid: regionsOf(compactOnly), RecycleFrom: c.config.NurseryMaxAge}
	collected := make([]units.Bytes, len(c.histories))
	spared := c.edenToSpare(p.Balanced.Swept)
	// Regions are freed in this order, which decides where on the free stack each comes to lie.
	for _, id := range slices.Sorted(slices.Values(regionsOf(set))) {
		role := c.regions.Role(id)
		collected[c.group(role)] += c.used(id)
		switch {
		case p.Balanced.MarkOnly:
			orders.InPlace = append(orders.InPlace, id)
		case role.Kind == region.Eden && p.Balanced.NoEvacuation < spared:
			p.Balanced.NoEvacuation++
			orders.InPlace = append(orders.InPlace, id)
		default:
			orders.Set = append(orders.Set, id)
		}
	}
	orders.Expected = func(context region.Context, age region.Age) units.Bytes {
		group := c.group(region.Role{Context: context, Age: age})
		return units.Bytes(float64(collected[group]) * c.histories[group].SurvivalRate)
	}
	for _, id := range c.heldByChains(regionsOf(set)) {
		c.heap.HoldRuns(id)
	}
	depths := c.depthsOf(orders.Set)
	forwarded := c.forwarder.Evacuate(orders)
	c.noteDepths(forwarded.Fresh, depths)
	p.AddEvacuation(forwarded.Evacuation, len(set))
	if !p.Balanced.MarkOnly {
		p.SetPLABs(&forwarded.PLAB, nil)
	}
	c.mark.aborted = c.mark.running && (c.mark.aborted || forwarded.Failed)
	return forwarded
}

// edenToSpare returns how many eden regions to mark in place, when an abort is likely and would
// undo the work of a global mark phase.
func (c *collector) edenToSpare(justSwept bool) int {
	shortfall := c.rates.survivorRegions - float64(c.free())
	switch {
	case !justSwept && !c.mark.aborted || shortfall <= 0:
		return 0
	case c.rates.edenSurvival <= 0:
		return c.regions.Count(region.Eden)
	default:
		return int(min(shortfall/c.rates.edenSurvival, float64(c.regions.Count(region.Eden))))
	}
}

// age is the last step: every region gets one collection older.
func (c *collector) age(p *sim.Pause) {
	var matured float64
	for id, role := range c.regions.InUse() {
		if role.Age == c.config.MaxAge-1 && role.Kind == region.Aged && c.heap.Tracking(id) == heap.Complete {
			used := float64(c.used(id))
			matured += min(used, max(0, float64(c.slack(id))-float64(used*c.rates.discardRatio())))
		}
		c.setAge(id, role, role.Age+1)
		c.notes[id].untraced += count(role.Kind == region.Aged)
	}
	c.rates.maturedWork = average(c.rates.maturedWork, matured, slowly)
	c.stabilize(p)
}

func (c *collector) setAge(id region.ID, role region.Role, age region.Age) {
	if role.Age = age; age >= c.config.MaxAge {
		role.Age, role.Context = c.config.MaxAge, 0
	}
	c.regions.Assign(id, role)
}

// stabilize drops the remembered sets of old regions too full to be worth collecting.
func (c *collector) stabilize(p *sim.Pause) {
	if !c.config.RememberedSet.StableRegions {
		return
	}
	worthwhile := c.emptinessThreshold()
	for id, role := range c.regions.InUse() {
		if role.Kind == region.Aged && role.Age == c.config.MaxAge && c.heap.Tracking(id) == heap.Complete && c.emptiness(id) < worthwhile {
			c.heap.Stabilize(id)
			p.Balanced.Stabilized++
		}
	}
}
