package heap

import (
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/units"
)

// Sweep reclaims every object that a finished marking left unmarked, and frees the regions that
// this empties. Young regions stay, for the next evacuation. Without a finished marking it does nothing.
func (h *Heap) Sweep() {
	h.sweep(false)
}

// sweep with whole set treats young regions like the rest, for a collection of the whole heap.
func (h *Heap) sweep(whole bool) {
	if !h.marker.finished {
		return
	}
	h.materializeCohorts()
	h.beginOperation(Sweeping, nil)
	defer h.endOperation()
	if whole {
		h.closeEden(noRegion)
	} else {
		h.closeEden(everyRegion)
	}
	for id, role := range h.regions.InUse() {
		if !role.Kind.HoldsObjects() {
			continue
		}
		s := &h.spaces[id]
		spared := role.Kind.Young() && !whole
		before := s.occupied
		h.sweepObjects(s, spared)
		if spared {
			continue
		}
		h.dropRowless(s)
		switch {
		case len(s.objects) == 0:
			h.release(id)
		case role.Kind == region.Humongous:
		case h.layout.Allocation == InHoles, h.layout.FreeLists && !whole && s.occupied < before:
			h.listHoles(id)
		}
	}
	h.marker = marker{stack: h.marker.stack[:0]}
}

// sweepObjects clears the marks of a region and reclaims the unmarked. In a spared region it
// reclaims only objects with slots, which might point at freed memory, and large ones, which hold
// regions. The rest stay, just as the dead objects that never got a row do.
func (h *Heap) sweepObjects(s *space, spared bool) {
	kept := s.objects[:0]
	for i, id := range s.objects {
		h.objects.warm(s.objects, i)
		o := h.objects.at(id)
		if o.is(flagMarked) || spared && o.slotCount == 0 && !o.is(flagLarge) {
			o.flags &^= flagMarked
			kept = append(kept, id)
			continue
		}
		s.occupied -= h.spanOf(o)
		h.reclaim(id, o)
	}
	s.objects = kept
}

// MarkAndSweep reclaims everything unreachable, in young regions too, and returns the bytes
// marked. It starts afresh, whatever marking was under way. The collector must then give the young
// regions that are left an older kind. Unless it has [NoBarrier] or [RememberAll], it must also call
// [Heap.CompactAll], which remembers the references out of them.
func (h *Heap) MarkAndSweep() units.Bytes {
	h.StartMarking()
	marked, _ := h.FinishMarking()
	h.sweep(true)
	return marked
}
