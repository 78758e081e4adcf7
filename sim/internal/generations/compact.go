package generations

import (
	"slices"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/survivor"
	"github.com/regionsim/regionsim/units"
)

// The spaces, in the order in which a compaction empties and fills them.
const (
	oldSpace = iota
	edenSpace
	fromSpace
	toSpace
	spaceCount
)

// compaction is the state of one full collection.
type compaction struct {
	*plan
	pause *sim.Pause
	why   trigger
	// before is each region's use when the pause began, and live its objects after the sweep.
	before, live []units.Bytes
	// groups are the regions whose objects slide into each space, and room what they leave of it.
	groups [spaceCount][]region.ID
	room   [spaceCount]units.Bytes
	// origins maps the second part of a region that was split to that region.
	origins map[region.ID]region.ID
}

func (c *plan) compact(p *sim.Pause, why trigger) {
	f := compaction{plan: c, pause: p, why: why, origins: map[region.ID]region.ID{}}
	f.before = weigh(c.heap, func(u heap.Usage) units.Bytes { return u.Used })
	c.vm.MarkCompact(p, sim.FullCollection{Groups: f.choose})

	live := weigh(c.heap, objectBytes)
	for i, space := range [spaceCount]*survivor.Bump{c.old, c.eden, c.from, c.to} {
		for _, id := range f.groups[i] {
			space.Adopt(id, live[id])
		}
	}
	c.touch(p)
	for i, move := range p.Moves {
		if origin, split := f.origins[move.From]; split {
			p.Moves[i].From = origin
		}
	}
}

// weigh returns some measure of every region. That of a leaf goes to the region of its spine, where
// the object would be in a contiguous space.
func weigh(h *heap.Heap, measure func(heap.Usage) units.Bytes) []units.Bytes {
	weights := make([]units.Bytes, h.Regions().Len()+spaceCount) // each split may add a region
	for id := range h.Regions().InUse() {
		weights[h.Owner(id)] += measure(h.Usage(id))
	}
	return weights
}

func objectBytes(u heap.Usage) units.Bytes { return u.ObjectBytes }

// choose is called between the sweep and the slide. It leaves the spaces empty but for the dense prefix.
func (f *compaction) choose([]region.ID) [][]region.ID {
	f.live = weigh(f.heap, objectBytes)
	sources := [spaceCount][]region.ID{f.old.Regions(), f.eden.Regions(), f.from.Regions(), f.to.Regions()}
	f.emptyYoung()
	f.old = survivor.NewBump(f.heap, region.Old, f.layout.Old)
	sources[oldSpace] = sources[oldSpace][f.keepPrefix(sources[oldSpace]):]

	sliding := slices.Concat(sources[:]...)
	for _, id := range sliding {
		leaves := f.live[id] - f.heap.Usage(id).ObjectBytes
		f.pause.Work.CopiedBytes += leaves
		f.pause.Copied.Compacted += leaves
	}
	if f.liveIn(sliding) <= f.old.Free() {
		f.groups[oldSpace] = sliding
	} else {
		f.deal(sources)
	}
	return f.groups[:]
}

// keepPrefix returns how many regions at the bottom of the old generation stay as they are.
func (f *compaction) keepPrefix(old []region.ID) int {
	prefix := f.rules.Full.DensePrefix(Marked{
		Stretches: f.stretches(old), Capacity: f.layout.Old, Overflows: f.heap.ObjectBytes() > f.layout.Old,
		Count: f.fulls, SystemGC: f.why.systemGC, LastResort: f.why.cause == sim.CauseLastResort,
	})
	kept := old[:prefix.Stretches]
	for _, id := range kept {
		f.old.Adopt(id, f.before[id])
	}
	f.pause.Decide(sim.Decision{
		Choice: sim.InBytes("dead wood left in place", f.old.Used()-f.liveIn(kept)), Reason: prefix.Reason,
		Inputs: []sim.Quantity{sim.InBytes("alive and not moved", f.liveIn(kept))},
	})
	return prefix.Stretches
}

func (f *compaction) stretches(regions []region.ID) []Stretch {
	stretches := make([]Stretch, len(regions))
	for i, id := range regions {
		stretches[i] = Stretch{Live: f.live[id], Dead: f.before[id] - f.live[id]}
	}
	return stretches
}

func (f *compaction) liveIn(regions []region.ID) (bytes units.Bytes) {
	for _, id := range regions {
		bytes += f.live[id]
	}
	return bytes
}

// deal is for more than the old generation holds. The objects of each space go to the oldest space that
// still has room, and at worst stay in their own, so that no space can overflow.
func (f *compaction) deal(sources [spaceCount][]region.ID) {
	f.room = [spaceCount]units.Bytes{f.old.Free(), f.layout.Eden, f.layout.From.Size, f.layout.To.Size}
	// A region that the sweep has freed may be taken for a split, so it must be in no group.
	var stretches [spaceCount][]Stretch
	for own, regions := range sources {
		stretches[own] = f.stretches(regions)
		sources[own] = slices.DeleteFunc(slices.Clone(regions), func(id region.ID) bool { return f.live[id] == 0 })
	}
	target := oldSpace
	for own, regions := range sources {
		for target < own && f.liveIn(regions) > f.room[target] {
			regions = f.fill(target, regions, inWholeChunks(stretches[own], f.room[target], f.rules.Full.Chunk))
			if target++; f.rules.Full.KeepsRemainder {
				target = own
			}
		}
		f.give(target, regions...)
	}
}

func (f *compaction) give(space int, regions ...region.ID) {
	f.groups[space] = append(f.groups[space], regions...)
	f.room[space] -= f.liveIn(regions)
}

// fill gives a space the first objects of some regions, up to the given bytes, and returns the rest.
func (f *compaction) fill(space int, regions []region.ID, most units.Bytes) []region.ID {
	for ; f.live[regions[0]] <= most; regions = regions[1:] {
		most -= f.live[regions[0]]
		f.give(space, regions[0])
	}
	first := regions[0]
	if rest, kept := f.heap.Split(first, most); rest != region.None {
		f.live[first], f.live[rest] = kept, f.live[first]-kept
		f.give(space, first)
		regions[0], f.origins[rest] = rest, first
		if origin, again := f.origins[first]; again {
			f.origins[rest] = origin
		}
	}
	return regions
}

// inWholeChunks returns the live bytes of as many chunks from the bottom of a space as fit a room. It
// takes the live bytes to be spread evenly within each stretch.
func inWholeChunks(space []Stretch, room, chunk units.Bytes) units.Bytes {
	if chunk == 0 {
		return room
	}
	length := func(s Stretch) units.Bytes { return s.Live + s.Dead }
	live := func(s Stretch) units.Bytes { return s.Live }
	end := convert(space, room, live, length).AlignDown(chunk)
	return min(room, convert(space, end, length, live))
}

// convert measures the bottom of a space in another way: the part that has the given amount of one
// measure has the result of the other.
func convert(space []Stretch, amount units.Bytes, from, to func(Stretch) units.Bytes) (result units.Bytes) {
	for _, s := range space {
		if from(s) > amount {
			return result + units.Bytes(float64(to(s))*float64(amount)/float64(from(s)))
		}
		amount, result = amount-from(s), result+to(s)
	}
	return result
}
