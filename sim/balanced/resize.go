package balanced

import (
	"cmp"
	"math"

	"github.com/regionsim/regionsim/sim"
)

// resizing is what the collector keeps for the heap's sizer. Space is in regions.
type resizing struct {
	// request is what the allocation that waits for the pause needs, or 0.
	request int
	// edenChange is what eden last asked of the heap.
	edenChange int
	// freeBefore is the free regions as the last partial collection began to copy.
	freeBefore int
	// committedBefore is the heap's size as the pause began, and freePercent what was free of it.
	committedBefore int
	freePercent     float64
	// sinceGrowth counts collections and global mark phases.
	sinceGrowth int
}

// liveRegions returns the objects that the last partial collection left, in regions.
func (c *collector) liveRegions() float64 { return float64(c.rates.live) / float64(c.regions.Size()) }

// resizeEden sets eden's ideal size after a partial collection, and what it asks of the heap for that.
func (c *collector) resizeEden(p *sim.Pause) {
	if c.regions.Committed() > c.resizing.committedBefore {
		// OpenJ9 fits eden to the free regions whenever the heap changes. After a region was added for
		// survivors that leaves it one region, so it asks for nearly its whole size again.
		c.resizing.sinceGrowth = 0
		c.eden.ideal, c.eden.actual = max(c.eden.ideal, c.eden.first), 1
	}
	load := edenLoad{timing: c.timing, justSwept: p.Balanced.Swept, grown: c.sizer.grown(c.regions.Committed())}
	load.tenure = tenureShare * c.pace.freeTenure
	if c.timing.phase == 0 {
		load.tenure = float64(c.regions.Committed()-c.eden.ideal) - c.liveRegions()
	}
	load.tenure = max(load.tenure, 1/float64(c.regions.Size()))
	if ideal, why := c.eden.decide(load); ideal != c.eden.ideal {
		c.eden.ideal = ideal
		p.Decide(why)
	}

	change := c.eden.ideal - c.eden.actual
	forSurvivors := int(math.Ceil(float64(max(0, change)) * c.rates.edenSurvival))
	shortfall := max(0, c.eden.actual-c.free())
	room := max(0, c.regions.Len()-c.regions.Committed()-1)
	c.resizing.edenChange = min(change+forSurvivors+shortfall, room)
	c.eden.fit(c.free() + room)
}

// resizeHeap ends a partial or a global collection.
func (c *collector) resizeHeap(p *sim.Pause) {
	c.resizing.sinceGrowth++
	before := c.regions.Committed()
	if c.sizer.least < c.sizer.most {
		if after, why := c.sizer.decide(c.heapLoad(p)); after != before {
			c.regions.Commit(after - before) // each of the two ignores a count below 0
			c.regions.Uncommit(before - after)
			c.eden.ideal = max(c.eden.ideal, c.eden.first)
			p.Decide(why)
		}
	}
	if c.regions.Committed() > before {
		c.resizing.sinceGrowth = 0
	}
	c.eden.fit(c.free())
}

func (c *collector) heapLoad(p *sim.Pause) heapLoad {
	committed, t := c.regions.Committed(), &c.timing
	load := heapLoad{
		committed: committed, free: c.free(), request: c.resizing.request, edenChange: c.resizing.edenChange,
		tenure: max(0, float64(committed-c.eden.actual)-c.rates.survivorRegions),
		marked: p.Balanced.Swept || p.Kind == sim.Global,
		keep:   c.resizing.sinceGrowth < settlingCollections,
	}
	if unused := load.tenure - c.liveRegions(); unused > 0 {
		load.freeTenure = cmp.Or(c.pace.freeTenure, min(unused, float64(c.resizing.freeBefore)))
	}
	switch {
	case p.Kind == sim.Partial:
		// Until there are two partial collections to time, they count as running back to back.
		load.partialsPerPhase = t.partialsPerPhase()
		span := float64(load.partialsPerPhase) * float64(cmp.Or(t.interval, t.pause))
		load.markPercent = 100 * ratio(float64(cmp.Or(t.phase, t.pause)), span)
	case p.Cause == sim.CauseExplicit:
		load.keep = load.keep || c.resizing.freePercent < c.config.Resize.MinFreePercent
	default:
		load.markPercent = 100 * ratio(float64(p.Start-c.vm.MutatorTime()), float64(p.Start))
	}
	return load
}
