package generations

import (
	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// Allocation says where an object is born when eden will not do.
type Allocation struct {
	// Pretenure, unless it is 0, is the size from which an object that misses its TLAB is born old.
	Pretenure units.Bytes
	// TLABsPerEden gives the length of those buffers, and is 0 without them.
	TLABsPerEden int
	// Oversize reports whether an object that does not fit what is left of eden is born old.
	Oversize func(size, eden units.Bytes) bool
	// OversizeSkipsScavenge has such an object cause a full collection at once, if old is full too.
	OversizeSkipsScavenge bool
	// GrowsBeforeCollecting lets the old generation grow for an object before any collection is tried.
	GrowsBeforeCollecting bool
	// FullUnlessEdenFits follows a scavenge with a full collection if the object still does not fit eden.
	FullUnlessEdenFits bool
	// SpillsIntoSurvivor and SpillsIntoOld say where the mutator goes on when eden is full, after a
	// full collection that could not empty it.
	SpillsIntoSurvivor, SpillsIntoOld bool
	// DeathMarch is how many objects are born old after a full collection that left eden no room even for
	// one, before the next is tried. With 0 or 1, each causes a full collection of its own.
	DeathMarch int
}

// MakeRoom is called whenever an object does not fit the stretch that the mutator was last given.
func (c *plan) MakeRoom(_ heap.Thread, size units.Bytes) error {
	if c.admitYoung(size) || c.admitOldAtOnce(size) {
		return nil
	}
	if err := c.collectFor(size); err != nil {
		return err
	}
	admitted := c.admitAnywhere(size)
	if !admitted {
		if err := c.collectAll(trigger{cause: sim.CauseLastResort}); err != nil {
			return err
		}
		admitted = c.admitAnywhere(size)
	}
	if reason := c.giveUpBecause; reason != "" {
		c.giveUpBecause = ""
		return c.vm.GiveUp(reason)
	}
	if !admitted {
		return sim.ErrOutOfMemory
	}
	return nil
}

func (c *plan) admitYoung(size units.Bytes) bool {
	if c.pretenures(size) {
		return false
	}
	if c.eden.Admit(size, c.beforePretenuring(size)) {
		return true
	}
	return c.crowded && c.rules.Allocation.SpillsIntoSurvivor && c.from.Admit(size, c.from.Capacity())
}

// admitOldAtOnce is for an object that may be born old without a collection.
func (c *plan) admitOldAtOnce(size units.Bytes) bool {
	rules := &c.rules.Allocation
	switch {
	case c.crowded && rules.SpillsIntoOld, c.pretenures(size), rules.Oversize(size, c.layout.Eden):
	case c.marched > 0 && c.marched < rules.DeathMarch:
		c.marched++
	default:
		return false
	}
	return c.admitOld(size) || rules.GrowsBeforeCollecting && c.growOldFor(size)
}

// admitAnywhere is for after a collection, when any object may be born old.
func (c *plan) admitAnywhere(size units.Bytes) bool {
	c.marched = 0
	if c.admitYoung(size) {
		return true
	}
	if !c.rules.Allocation.Oversize(size, c.layout.Eden) {
		c.marched = 1
	}
	return c.admitOld(size) || c.growOldFor(size)
}

func (c *plan) admitOld(size units.Bytes) bool {
	if c.crowded && c.rules.Allocation.SpillsIntoOld {
		return c.old.Admit(size, c.old.Capacity())
	}
	return c.old.Admit(size, 0)
}

// growOldFor grows the old generation by an object's size, and admits the object if it then fits.
func (c *plan) growOldFor(size units.Bytes) bool {
	if c.layout.Old == c.rules.Bounds.Old.Max {
		return false
	}
	footprint, leaves := c.heap.Shape(size)
	needed := footprint + units.Bytes(leaves)*c.heap.Regions().Size()
	c.growOld(max(c.rules.LeastGrowth, needed).AlignUp(c.rules.OldGrain))
	// A run of such allocations is told once, with the size that it came to.
	const reason = "it grew before this pause, for an object that was born there"
	if last := len(c.pending) - 1; last >= 0 && c.pending[last].Reason == reason {
		c.pending = c.pending[:last]
	}
	c.pending = append(c.pending, sim.Decision{Choice: sim.InBytes(oldSize, c.layout.Old), Reason: reason})
	return c.admitOld(size)
}

// pretenures applies the threshold as HotSpot does, only to an object that misses its TLAB.
func (c *plan) pretenures(size units.Bytes) bool {
	threshold := c.rules.Allocation.Pretenure
	return threshold > 0 && size >= threshold && size > min(c.tlabLeft(0), c.eden.Free())
}

// tlabLeft returns what is left of the TLAB after some more bytes, if TLABs lie end to end in eden.
func (c *plan) tlabLeft(after units.Bytes) units.Bytes {
	perEden := units.Bytes(c.rules.Allocation.TLABsPerEden)
	if perEden == 0 || c.layout.Eden/perEden < units.Word {
		return 0
	}
	tlab := (c.layout.Eden / perEden).AlignDown(units.Word)
	return tlab - (c.eden.Used()+after)%tlab
}

// beforePretenuring returns how much may be allocated after an object before one might have to be pretenured.
func (c *plan) beforePretenuring(size units.Bytes) units.Bytes {
	if c.rules.Allocation.Pretenure == 0 {
		return c.layout.Eden
	}
	return max(c.tlabLeft(size), c.rules.Allocation.Pretenure-1).AlignDown(units.Word)
}

// collectFor runs the pauses that an allocation which found no room calls for.
func (c *plan) collectFor(size units.Bytes) error {
	rules, failure := &c.rules.Allocation, trigger{cause: sim.CauseAllocationFailure}
	if c.pretenures(size) || rules.OversizeSkipsScavenge && rules.Oversize(size, c.layout.Eden) {
		c.explainFull("the object is to be born old, and does not fit there", sim.InBytes("object", size))
		return c.full(failure)
	}
	collectedAll, err := c.collectYoung(sim.CauseEdenFull)
	if err != nil || collectedAll || size <= c.layout.Eden || !rules.FullUnlessEdenFits {
		return err
	}
	c.explainFull("the object is larger than eden, and does not fit the old generation", sim.InBytes("object", size))
	return c.collectAll(failure)
}
