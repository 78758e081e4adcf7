package heap

import (
	"slices"

	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/units"
)

// Compaction is what a compaction did.
type Compaction struct {
	// Moved is the objects whose address changed, by footprint.
	Moved Totals
	// Moves has the contents of each region, those that stayed in it included.
	Moves []Move
}

// Compact slides the objects of each group of regions towards the group's first region, and frees
// the regions that this empties. Groups never mix. No region may be young or humongous, and all
// must have complete remembered sets.
func (h *Heap) Compact(groups [][]region.ID) Compaction {
	all := slices.Concat(groups...)
	h.beginOperation(Compacting, all)
	defer h.endOperation()
	h.closeEden(everyRegion)
	for _, id := range all {
		h.spaces[id].evacuation = markInPlace
	}
	cards, _ := h.takeIncomingCards(all)
	var result Compaction
	for _, group := range groups {
		h.slide(group, &result)
	}
	for _, id := range all {
		h.spaces[id].evacuation = notInSet
		h.rememberAll(id)
	}
	for _, c := range cards {
		holder, first, slots := h.slotsOn(c)
		h.rememberSlots(c.holder, holder, first, slots)
	}
	h.ledger.Copied.add(result.Moved.Objects, result.Moved.Bytes)
	return result
}

// CompactAll is [Heap.Compact] after [Heap.MarkAndSweep]. It rebuilds every remembered set, so it
// can take regions whose sets were not complete. A group may have free regions, to be filled.
// With moveHumongous it slides humongous objects down as well.
func (h *Heap) CompactAll(groups [][]region.ID, moveHumongous bool) Compaction {
	h.beginOperation(Compacting, nil)
	defer h.endOperation()
	var result Compaction
	for _, group := range groups {
		h.slide(group, &result)
	}
	if moveHumongous {
		h.slideHumongous(&result)
	}
	for id := range h.spaces {
		h.spaces[id].remembered.empty()
		h.spaces[id].remembered.tracking = Complete
	}
	for id := range h.regions.InUse() {
		h.rememberAll(id)
	}
	h.ledger.Copied.add(result.Moved.Objects, result.Moved.Bytes)
	return result
}

// slide pours each region, in address order within it, into the earliest one that still has room.
// That is never a later one, since a region's objects fit in the region itself.
func (h *Heap) slide(group []region.ID, result *Compaction) {
	next := 0
	for _, from := range group {
		role, source := h.regions.Role(from), &h.spaces[from]
		if role.Kind == region.Free {
			continue
		}
		h.sortByAddress(source)
		objects := source.objects
		source.objects, source.occupied = nil, 0
		h.unclaimAll(source)
		for _, id := range objects {
			next += h.slideRow(id, group[next:], role, result)
		}
		h.recycleList(objects)
		result.Moves = h.tally.flush(result.Moves, from)
	}
	for _, id := range group {
		switch s := &h.spaces[id]; {
		case s.top == 0:
			h.release(id)
		case h.layout.Allocation == InHoles:
			h.listHoles(id)
		}
	}
}

// slideRow moves a row to the first of some regions, or as much of it as fits and the rest to the
// following ones. It returns how many regions it filled.
func (h *Heap) slideRow(id handle, to []region.ID, role region.Role, result *Compaction) (filled int) {
	o := h.objects.at(id)
	for size := h.footprintOf(o); ; filled++ {
		room := h.config.RegionSize - h.spaces[to[filled]].top
		if h.spanOf(o) <= room {
			h.slideInto(to[filled], id, role, result)
			return filled
		}
		if fits := int64(room / size); fits > 0 {
			front, others := h.cutRow(id, fits)
			h.slideInto(to[filled], front, role, result)
			id, o = others, h.objects.at(others)
		}
	}
}

func (h *Heap) slideInto(to region.ID, id handle, role region.Role, result *Compaction) {
	s, o := &h.spaces[to], h.objects.at(id)
	span := h.spanOf(o)
	if s.top == 0 {
		h.regions.Assign(to, role)
	}
	if o.region != to || units.Bytes(o.offset) != s.top {
		h.tellCopied(o, o.count(), to, s.top)
		o.region, o.offset = to, uint32(s.top)
		result.Moved.add(o.count(), span)
		h.countReferences(o, o.count())
	}
	h.setTop(s, s.top+span)
	s.occupied += span
	h.enlist(s, id)
	h.tally.add(to, span)
}
