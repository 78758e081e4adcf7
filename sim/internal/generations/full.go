package generations

import (
	"slices"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/survivor"
	"github.com/regionsim/regionsim/units"
)

// Marked is the old generation as a full collection's marking found it.
type Marked struct {
	// Stretches are its parts, from the bottom up.
	Stretches []Stretch
	Capacity  units.Bytes
	// Overflows is set if all that is alive, young objects too, is more than the capacity.
	Overflows bool
	// Count is the full collections so far, this one included.
	Count int
	Cause sim.Cause
}

// Stretch is the live and the dead bytes in a part of the old generation.
type Stretch struct{ Live, Dead units.Bytes }

// Prefix is the stretches at the bottom of the old generation that a full collection leaves as they
// are, dead wood and all, to save moving what is alive in them.
type Prefix struct {
	Stretches int
	// Reason is a clause that says why it is no longer.
	Reason string
}

// Within returns the longest prefix that has no more dead wood than is allowed.
func (m Marked) Within(allowed units.Bytes, reason string) Prefix {
	prefix := Prefix{Reason: reason}
	for _, s := range m.Stretches {
		if allowed -= s.Dead; allowed < 0 {
			break
		}
		prefix.Stretches++
	}
	return prefix
}

// full marks the whole heap, and slides what is alive into the old generation for as long as it fits.
func (c *plan) full(cause sim.Cause) error {
	return c.pause(sim.Full, cause, func(p *sim.Pause) {
		c.fulls++
		before := c.old.Used()
		f := compaction{plan: c, pause: p, before: weigh(c.heap, func(u heap.Usage) units.Bytes { return u.Used })}
		c.vm.MarkCompact(p, sim.FullCollection{Groups: f.choose})
		f.refill()
		c.crowded = c.eden.Used() > 0
		if c.rules.LearnsFromFull {
			c.forecast.sample(max(0, c.old.Used()-before))
		}
		if young := c.youngUsed(); young > 0 {
			p.Decide(sim.Decision{
				Choice: sim.InBytes("left in the young generation", young), Reason: "the old generation is full",
				Inputs: []sim.Quantity{sim.InBytes("free in eden", c.eden.Free())},
			})
		}
	})
}

// weigh returns some measure of every region. That of a leaf goes to the region of its spine, where
// the object would be in a contiguous space.
func weigh(h *heap.Heap, measure func(heap.Usage) units.Bytes) []units.Bytes {
	weights := make([]units.Bytes, h.Regions().Len())
	for id := range h.Regions().InUse() {
		weights[h.Owner(id)] += measure(h.Usage(id))
	}
	return weights
}

func objectBytes(u heap.Usage) units.Bytes { return u.ObjectBytes }

// compaction is the state of one full collection.
type compaction struct {
	*plan
	pause *sim.Pause
	// before is each region's use when the pause began.
	before []units.Bytes
	// prefix stays in place, and sliding is all the other regions, in the order of their addresses.
	prefix, sliding []region.ID
}

// choose is called between the sweep and the slide.
func (f *compaction) choose([]region.ID) [][]region.ID {
	live, old := weigh(f.heap, objectBytes), f.old.Regions()
	marked := Marked{Capacity: f.rules.Old, Overflows: f.heap.ObjectBytes() > f.rules.Old, Count: f.fulls, Cause: f.pause.Cause}
	for _, id := range old {
		marked.Stretches = append(marked.Stretches, Stretch{Live: live[id], Dead: f.before[id] - live[id]})
	}
	prefix := f.rules.DensePrefix(marked)
	var kept Stretch
	for _, s := range marked.Stretches[:prefix.Stretches] {
		kept.Live, kept.Dead = kept.Live+s.Live, kept.Dead+s.Dead
	}
	f.pause.Decide(sim.Decision{
		Choice: sim.InBytes("dead wood left in place", kept.Dead), Reason: prefix.Reason,
		Inputs: []sim.Quantity{sim.InBytes("alive and not moved", kept.Live)},
	})

	rest, young := old[prefix.Stretches:], slices.Concat(f.eden.Regions(), f.from.Regions())
	f.prefix, f.sliding = old[:prefix.Stretches], slices.Concat(rest, young)
	for _, id := range f.sliding {
		leaves := live[id] - f.heap.Usage(id).ObjectBytes
		f.pause.Work.CopiedBytes += leaves
		f.pause.Copied.Compacted += leaves
	}
	if f.heap.ObjectBytes()+kept.Dead > f.rules.Old {
		// Some will stay young, and must not share a region with what is old.
		return [][]region.ID{rest, young}
	}
	return [][]region.ID{f.sliding}
}

// refill deals the compacted regions to old, eden and the survivor spaces, each until one does not fit.
func (f *compaction) refill() {
	f.emptyYoung()
	f.old = survivor.NewBump(f.heap, region.Old, f.rules.Old)
	for _, id := range f.prefix {
		f.old.Adopt(id, f.before[id])
	}
	live, spaces := weigh(f.heap, objectBytes), []*survivor.Bump{f.old, f.eden, f.from}
	for _, id := range f.sliding {
		for len(spaces) > 1 && live[id] > spaces[0].Free() {
			spaces = spaces[1:]
		}
		spaces[0].Adopt(id, live[id])
	}
}
