package serial

import (
	"fmt"

	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/internal/generations"
	"github.com/regionsim/regionsim/units"
)

// policy sizes the old generation by its free share after a full collection, and the young one by the old.
type policy struct {
	config Config
	bounds generations.Bounds
	// page, leastResize, leastOldFree and perThread are the JVM's sizes, scaled for this heap.
	page, leastResize, leastOldFree, perThread units.Bytes
	// collectsOnGrowth is set up to JDK 21, where a scavenge that leaves the old generation short of
	// room is followed by a full collection.
	collectsOnGrowth bool

	// grownBy is what the old generation grew by in the scavenge that led to this full collection.
	grownBy units.Bytes
	// shrinkPercent is the share of its excess that the old generation gives up next.
	shrinkPercent units.Bytes
}

// AfterScavenge implements [generations.Policy].
func (p *policy) AfterScavenge(c generations.Collection) generations.Verdict {
	v := c.Unchanged()
	v.DesiredSurvivors = (c.Layout.From.Size * units.Bytes(p.config.TargetSurvivorPercent) / 100).AlignDown(units.Word)
	if p.collectsOnGrowth {
		p.grownBy = c.OldGrowth
	}
	if c.Failed {
		return v
	}
	p.adaptThreshold(&v, c)
	switch {
	case p.grownBy > 0:
		v.FullBecause = "the old generation had to grow in the scavenge"
	case p.collectsOnGrowth && c.Layout.Old-c.Used.Old < p.leastOldFree:
		v.FullBecause = "the scavenge left the old generation all but full"
	case c.Threshold == 0:
		// HotSpot resizes after any scavenge that leaves no survivor. A real program always has a few,
		// unless all are promoted, and a synthetic one that has none should not behave otherwise.
		p.resizeYoung(&v, c)
	}
	return v
}

func (p *policy) adaptThreshold(v *generations.Verdict, c generations.Collection) {
	most := p.config.MaxTenuringThreshold
	if most == generations.NeverTenure {
		return
	}
	threshold := c.Ages.Threshold(v.DesiredSurvivors, most)
	reason := "survivors up to that age take more than is desired"
	if threshold == most {
		reason = "that is the most it may be"
	}
	v.SetThreshold(threshold, reason, sim.InBytes("survivors", c.Used.From), sim.InBytes("desired", v.DesiredSurvivors))
}

// AfterFull implements [generations.Policy].
func (p *policy) AfterFull(c generations.Collection) generations.Verdict {
	v := c.Unchanged()
	p.resizeOld(&v, c.Used.Old)
	p.resizeYoung(&v, c)
	return v
}

// sizeLeaving returns the size of the old generation of which a share would be free.
func (p *policy) sizeLeaving(freePercent int, used units.Bytes) units.Bytes {
	if freePercent == 100 {
		return p.bounds.Old.Max
	}
	return max(p.bounds.Old.Min, used*100/units.Bytes(100-freePercent))
}

func (p *policy) resizeOld(v *generations.Verdict, used units.Bytes) {
	size, inUse := v.Layout.Old, sim.InBytes("in use", used)
	low, high := p.sizeLeaving(p.config.MinFreePercent, used), p.sizeLeaving(p.config.MaxFreePercent, used)
	grownBy, percent := p.grownBy, p.shrinkPercent
	p.grownBy, p.shrinkPercent = 0, 0
	if size < low {
		if low-size >= p.leastResize {
			reason := fmt.Sprintf("at least %d%% of it should be free", p.config.MinFreePercent)
			v.SetOld(p.bounds.Old.Clamp(size+(low-size).AlignUp(p.page)), reason, inUse)
		}
		return
	}

	var cut units.Bytes
	reason := fmt.Sprintf("at most %d%% of it should be free", p.config.MaxFreePercent)
	switch {
	case size > high && p.config.ShrinkInSteps:
		cut, p.shrinkPercent = (size-high)/100*percent, nextShrinkPercent(percent)
		reason += fmt.Sprintf(", and it gives up %d%% of the excess this time", percent)
	case size > high:
		cut = size - high
	}
	if undone := min(grownBy, size-low); undone > cut {
		cut, reason = undone, "it no longer needs what it grew by in the scavenge"
	}
	if cut >= p.leastResize {
		v.SetOld(size-cut.AlignDown(p.page), reason, inUse)
	}
}

// nextShrinkPercent steps through 0, 10, 40 and 100, so that one System.gc() between two phases of a
// program does not give up the heap that the next needs.
func nextShrinkPercent(percent units.Bytes) units.Bytes { return min(max(10, 4*percent), 100) }

// resizeYoung moves the survivor spaces, so they must be empty.
func (p *policy) resizeYoung(v *generations.Verdict, c generations.Collection) {
	if c.Used.From > 0 || c.Used.To > 0 {
		return
	}
	old := v.Layout.Old
	wanted := old/units.Bytes(p.config.NewRatio) + p.perThread*units.Bytes(c.Threads)
	young := p.bounds.Young.Clamp(wanted.AlignUp(p.bounds.Grain))
	layout := p.bounds.Divide(young, old, p.config.SurvivorRatio+2)
	if young == v.Layout.Young || young < v.Layout.Young && c.Used.Eden > 0 || layout.Eden < c.Used.Eden {
		return
	}
	v.Layout = layout
	v.Because(sim.InBytes("size of the young generation", young),
		fmt.Sprintf("it follows the old one at a ratio of 1 to %d, within its bounds", p.config.NewRatio),
		sim.InBytes("eden", layout.Eden), sim.InBytes("each survivor space", layout.From.Size))
}
