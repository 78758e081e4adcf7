package heap

import (
	"slices"

	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/units"
)

// Survivor is a live object that an evacuation has just reached.
type Survivor struct {
	// Size is its footprint.
	Size units.Bytes
	Age  region.Age
	From region.ID
	// Referrer is the context of the object or thread through which it was reached.
	Referrer region.Context
}

// Placement is where a survivor goes, and its age there.
type Placement struct {
	Region region.ID
	Offset units.Bytes
	Age    region.Age
}

// Copier finds room for survivors, in space that it has claimed outside the collection set.
type Copier interface {
	// Place returns a Placement in [region.None] if there is no room; the object then stays where it is.
	Place(Survivor) Placement
}

// Evacuation is what an evacuation did.
type Evacuation struct {
	// Copied and InPlace are the survivors, by footprint. A humongous one counts only its slots.
	Copied, InPlace Totals
	// Failed is set if the copier found no room for some object.
	Failed bool
	// Retained is the regions in which something stayed. The others are free now. The collector
	// must give the young ones among them a kind that is not young.
	Retained []region.ID
	// Moves has the survivors of each region, those that stayed included.
	Moves []Move
	// Cards is the remembered cards scanned.
	Cards int64
}

type evacuationMode uint8

const (
	notInSet evacuationMode = iota
	copyOut
	markInPlace
)

// rootStripes is the number of passes over the set in search of roots. A JVM's copying order
// mixes the regions; going one region at a time would make the last ones take all the overflow.
const rootStripes = 8

// evacuator is the state of one evacuation.
type evacuator struct {
	*Heap
	copier Copier
	result Evacuation
}

// Evacuate collects a set of regions: it copies the survivors out of some, and marks those of the
// others in place. What roots or remembered cards reach survives, so a dead object outside the
// set keeps its referents alive. The set must have every young region, and only regions whose
// remembered set is complete.
func (h *Heap) Evacuate(copied, inPlace []region.ID, copier Copier) Evacuation {
	h.settle()
	h.closeEden()
	set := slices.Concat(copied, inPlace)
	for i, id := range set {
		h.spaces[id].evacuation = copyOut
		if i >= len(copied) {
			h.spaces[id].evacuation = markInPlace
		}
	}
	e := evacuator{Heap: h, copier: copier}
	cards, distinct := h.takeIncomingCards(set)
	e.result.Cards = int64(distinct)
	h.moving = true
	scanned := make([]int, len(set))
	for stripe := range rootStripes {
		below := h.config.RegionSize / rootStripes * units.Bytes(stripe+1)
		for i, id := range set {
			scanned[i] += e.scanRoots(id, h.spaces[id].objects[scanned[i]:], below)
		}
		e.scanCards(cards[len(cards)*stripe/rootStripes : len(cards)*(stripe+1)/rootStripes])
	}
	h.moving = false
	for _, id := range set {
		e.clean(id)
	}
	for id := range region.ID(len(h.spaces)) {
		h.pruneIfOvergrown(id)
	}
	return e.result
}

// takeIncomingCards empties the remembered sets of the regions flagged for evacuation, and returns
// the cards whose holders lie outside them. The result is valid until the next call.
func (h *Heap) takeIncomingCards(set []region.ID) (cards []card, distinct int) {
	h.incoming = h.incoming[:0]
	for _, id := range set {
		remembered := &h.spaces[id].remembered
		for _, c := range remembered.cards {
			if holder := h.objects.at(c.holder); holder.generation == c.generation && h.spaces[holder.region].evacuation == notInSet {
				h.incoming = append(h.incoming, c)
			}
		}
		remembered.empty()
	}
	return h.tidy(h.incoming)
}

// scanRoots visits the roots among a region's objects, up to the first at or above an offset. It
// returns how many objects it has dealt with.
func (e *evacuator) scanRoots(in region.ID, objects []handle, below units.Bytes) int {
	clock := e.allocated.Bytes
	for i, id := range objects {
		e.objects.warm(objects, i)
		o := e.objects.at(id)
		if !o.isRoot(clock) || o.region != in || o.is(flagInPlace) {
			continue
		}
		if units.Bytes(o.offset) >= below {
			return i
		}
		e.visit(id, o, e.ContextOf(Thread(o.thread)))
		if len(e.stack) > 0 {
			e.drain()
		}
	}
	return len(objects)
}

func (e *evacuator) scanCards(cards []card) {
	for _, c := range cards {
		holder, first, slots := e.slotsOn(c)
		for i, target := range slots {
			if target != 0 {
				e.follow(c.holder, holder, first+i, target)
			}
		}
		e.drain()
	}
}

// drain scans depth first, without recursion.
func (e *evacuator) drain() {
	for len(e.stack) > 0 {
		id := e.stack[len(e.stack)-1]
		e.stack = e.stack[:len(e.stack)-1]
		o := e.objects.at(id)
		for slot, target := range e.slots.of(o) {
			if target != 0 {
				e.follow(id, o, slot, target)
			}
		}
	}
}

func (e *evacuator) follow(holder handle, from *object, slot int, target handle) {
	to := e.objects.at(target)
	if e.awaitsVisit(to) {
		e.visit(target, to, e.regions.Role(from.region).Context)
	}
	e.remember(holder, from, slot, to)
}

func (e *evacuator) awaitsVisit(o *object) bool {
	return e.spaces[o.region].evacuation != notInSet && !o.is(flagInPlace)
}

// visit copies a survivor, or leaves it in place, and queues it to be scanned.
func (e *evacuator) visit(id handle, o *object, referrer region.Context) {
	if o.slotCount != 0 {
		e.stack = append(e.stack, id)
	}
	size := e.footprintOf(o)
	if e.spaces[o.region].evacuation == copyOut {
		to := e.copier.Place(Survivor{Size: size, Age: o.age(), From: o.region, Referrer: referrer})
		if to.Region != region.None {
			o.region, o.offset = to.Region, uint32(to.Offset)
			o.flags = o.flags&^ageMask | objectFlags(min(to.Age, region.Age(ageMask)))
			s := &e.spaces[to.Region]
			s.occupied += size
			e.enlist(s, id)
			e.result.Copied.add(1, size)
			return
		}
		e.result.Failed = true
	}
	o.flags |= flagInPlace
	e.result.InPlace.add(1, e.tracedSize(o))
}

// clean reclaims what the evacuation did not reach, and frees the region if nothing stayed.
func (e *evacuator) clean(in region.ID) {
	s := &e.spaces[in]
	e.dropRowless(s)
	kept := s.objects[:0]
	for i, id := range s.objects {
		e.objects.warm(s.objects, i)
		switch o := e.objects.at(id); {
		case o.region != in:
			e.tally.add(o.region, e.footprintOf(o))
		case o.is(flagInPlace):
			o.flags &^= flagInPlace
			e.tally.add(in, e.footprintOf(o))
			kept = append(kept, id)
		default:
			e.reclaim(id, o)
		}
	}
	s.objects, s.occupied, s.evacuation = kept, e.tally.bytes[in], notInSet
	e.result.Moves = e.tally.flush(e.result.Moves, in)
	if len(kept) == 0 {
		e.release(in)
	} else {
		e.result.Retained = append(e.result.Retained, in)
	}
}
