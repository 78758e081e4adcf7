package heap

import (
	"slices"

	"github.com/regionsim/regionsim/region"
)

// A concurrent collector splits an evacuation in two: it marks some regions from a snapshot, and later moves
// what they still hold, a region at a time. No mark outlives the first step, so the cycles of two generations
// may overlap, and each may overlap a marking of the whole heap.

// MarkRegions finds what is alive in a set of regions now, and reclaims the rest where it lies. Everything
// outside the set counts as alive. The set's remembered sets must be complete. The mutator leaves its regions, and
// [Heap.Usage] gives their live bytes from then on. One that is left empty stays in use until [Heap.Relocate].
func (h *Heap) MarkRegions(set []region.ID) Evacuation {
	h.materializeCohorts()
	h.beginOperation(Marking, set)
	defer h.endOperation()
	for _, id := range set {
		h.spaces[id].evacuation = markOnly
	}
	return h.collectSet(set, nil)
}

// scanUnremembered follows the references into a set that is only marked, from the regions that the barrier ignores.
func (e *evacuator) scanUnremembered() {
	if e.slots.held == 0 {
		return
	}
	for in, role := range e.regions.InUse() {
		if e.spaces[in].evacuation != notInSet || !e.layout.Barrier.skips(role.Kind) {
			continue
		}
		for _, id := range e.spaces[in].objects {
			if e.objects.at(id).slotCount != 0 {
				e.stack = append(e.stack, id)
				e.drain()
			}
		}
	}
}

// Relocation is what [Heap.Relocate] did.
type Relocation struct {
	// Moved is by footprint. An object that is compacted in place counts, even if its address stays.
	Moved Totals
	// Done is set if no object is left to move.
	Done bool
}

// Relocate moves the objects of one page or region to the free tail of another, in address order, for as long as
// they fit, and frees the first once it is empty. It traces nothing, so whatever has died since the marking moves too.
// If the two are the same, the objects slide to its start. Neither may be humongous or have holes.
func (h *Heap) Relocate(from, to region.ID) Relocation {
	h.leaveToCollector(from)
	h.beginOperation(Relocating, []region.ID{from})
	defer h.endOperation()
	source, target := &h.spaces[from], &h.spaces[to]
	h.dropRowless(source)
	h.sortByAddress(source)
	rows := source.objects
	if source.objects = nil; from == to {
		h.unclaimAll(source)
	}
	held := len(target.objects)
	moved, left := h.pour(rows, source, to)
	h.ledger.Copied.add(moved.Objects, moved.Bytes)
	if len(left) > 0 {
		source.objects = left
	} else {
		h.recycleList(rows)
	}
	if from != to {
		h.rememberMove(from, to, target.objects[held:])
	}
	if len(source.objects) == 0 {
		h.release(from)
	}
	return Relocation{Moved: moved, Done: len(left) == 0}
}

// leaveToCollector makes the mutator leave a region, if it is filling it.
func (h *Heap) leaveToCollector(id region.ID) {
	if h.regions.Role(id).Kind == region.Eden && slices.Contains(h.eden, id) {
		h.materializeCohorts()
		h.closeEden(func(other region.ID) bool { return other != id })
	}
}

// pour moves rows for as long as they fit, and returns the rest.
func (h *Heap) pour(rows []handle, source *space, to region.ID) (moved Totals, left []handle) {
	target := &h.spaces[to]
	move := func(id handle) {
		o := h.objects.at(id)
		span := h.spanOf(o)
		h.tellCopied(o, o.count(), to, target.top)
		o.region, o.offset = to, uint32(target.top)
		source.occupied -= span
		target.occupied += span
		h.setTop(target, target.top+span)
		h.enlist(target, id)
		moved.add(o.count(), span)
	}
	for i, id := range rows {
		o, room := h.objects.at(id), h.capacity(target)-target.top
		if h.spanOf(o) <= room {
			move(id)
			continue
		}
		if fits := int64(room / h.footprintOf(o)); fits > 0 {
			id, rows[i] = h.cutRow(id, fits)
			move(id)
		}
		return moved, rows[i:]
	}
	return moved, nil
}

// rememberMove records the references that a move has made cross between regions, or lead to another one.
func (h *Heap) rememberMove(from, to region.ID, moved []handle) {
	if h.slots.held == 0 {
		return
	}
	for _, c := range h.spaces[from].remembered.cards {
		holder, first, slots := h.slotsOn(c)
		for i, target := range slots {
			if o := h.objects.at(target); target != 0 && o.region == to {
				h.remember(c.holder, holder, first+i, o)
			}
		}
	}
	if !h.layout.Barrier.skips(h.regions.Role(to).Kind) {
		for _, id := range moved {
			o := h.objects.at(id)
			h.rememberSlots(id, o, 0, h.slots.of(o))
		}
	}
	if !h.layout.Barrier.skips(h.regions.Role(from).Kind) {
		h.rememberAll(from)
	}
}
