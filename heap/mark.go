package heap

import (
	"math"

	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/units"
)

// marker is the state of a whole-heap marking, which may span many pauses. Marks live in the
// rows, so they follow objects that an evacuation moves meanwhile. The invariant, kept by the
// write barrier, is that a marked object off the stack refers only to marked objects.
type marker struct {
	active   bool // from the start until the sweep
	finished bool
	// newObjects is flagMarked while objects are allocated black.
	newObjects objectFlags
	stack      []Ref // an evacuation may reclaim an object that waits here
	nextRegion int   // the first whose roots have not been scanned
	bytes      units.Bytes
}

// StartMarking begins an incremental marking, as Balanced's global mark phase does, and drops any
// earlier one. Overflowed and stable remembered sets are rebuilt as it goes.
func (h *Heap) StartMarking() {
	h.materializeCohorts()
	if h.marker.active {
		h.clearMarks()
	}
	h.marker = marker{active: true, stack: h.marker.stack[:0]}
	h.retrack(Overflowed, Rebuilding)
	h.retrack(Stable, Rebuilding)
}

// Mark advances the marking by about budget bytes. It returns the bytes marked, and whether only
// [Heap.FinishMarking] is left to do.
func (h *Heap) Mark(budget units.Bytes) (marked units.Bytes, done bool) {
	h.materializeCohorts()
	m := &h.marker
	if !m.active {
		return 0, true
	}
	h.beginOperation(Marking, nil)
	defer h.endOperation()
	m.bytes = 0
	h.drainMarks(budget)
	for ; m.bytes < budget && m.nextRegion < len(h.spaces); m.nextRegion++ {
		objects := h.spaces[m.nextRegion].objects
		for i, id := range objects {
			h.objects.warm(objects, i)
			if o := h.objects.at(id); o.isRoot(h.allocated.Bytes) && !o.is(flagMarked) {
				h.shade(id, o)
				h.drainMarks(budget)
			}
		}
	}
	h.ledger.Marked.Bytes += m.bytes
	return m.bytes, len(m.stack) == 0 && m.nextRegion == len(h.spaces)
}

// MarkSnapshot begins a snapshot-at-the-beginning marking, as G1's concurrent cycle does. What is
// reachable now from a root or a survivor region stays live until the sweep, and so does whatever
// is allocated until then. It returns the bytes that the concurrent threads have to mark.
func (h *Heap) MarkSnapshot() units.Bytes {
	h.StartMarking()
	h.beginOperation(Marking, nil)
	defer h.endOperation()
	for id, role := range h.regions.InUse() {
		if role.Kind == region.Survivor {
			for _, survivor := range h.spaces[id].objects {
				h.shade(survivor, h.objects.at(survivor))
			}
		}
	}
	marked, _ := h.Mark(math.MaxInt64)
	h.marker.newObjects = flagMarked
	return marked
}

// FinishMarking completes the marking, and returns the bytes that it still had to mark and the
// number of remembered sets that are complete again. [Heap.Sweep] must come before the next evacuation.
func (h *Heap) FinishMarking() (marked units.Bytes, rebuilt int) {
	m := &h.marker
	if !m.active {
		return 0, 0
	}
	if m.newObjects != flagMarked {
		m.nextRegion = 0 // Roots may have changed, so scan them again.
	}
	marked, _ = h.Mark(math.MaxInt64)
	m.finished, m.newObjects = true, flagMarked
	return marked, h.retrack(Rebuilding, Complete)
}

// AgeEden makes the eden regions aged ones, as the end of Balanced's global mark phase does, so that
// the sweep takes them too. The mutator goes on in new regions.
func (h *Heap) AgeEden() {
	h.materializeCohorts()
	for _, id := range h.eden {
		role := h.regions.Role(id)
		role.Kind = region.Aged
		h.regions.Assign(id, role)
		h.rememberAll(id)
	}
	h.closeEden(noRegion)
}

func (h *Heap) clearMarks() {
	for in := range h.spaces {
		for _, id := range h.spaces[in].objects {
			h.objects.at(id).flags &^= flagMarked
		}
	}
}

// largestInstance is the size above which an object that is alone among chained runs is a primitive array.
const largestInstance = 1024

func (h *Heap) shade(id handle, o *object) {
	h.tellMarked(o)
	o.flags |= flagMarked
	h.ledger.Marked.Objects += o.count()
	h.countReferences(o, o.count())
	if !h.RunsAreInterleaved() || o.size <= largestInstance || o.slotCount != 0 || o.isRun() {
		h.marker.bytes += h.tracedSize(o)
	}
	if o.slotCount != 0 {
		h.marker.stack = append(h.marker.stack, o.ref(id))
	}
}

// shadeForMutator keeps alive an object that the marking might have passed by.
func (h *Heap) shadeForMutator(id handle, o *object) {
	h.shade(id, o)
	if h.marker.finished {
		h.drainMarks(math.MaxInt64)
	}
}

func (h *Heap) drainMarks(budget units.Bytes) {
	m := &h.marker
	for len(m.stack) > 0 && m.bytes < budget {
		ref := m.stack[len(m.stack)-1]
		m.stack = m.stack[:len(m.stack)-1]
		from := h.objects.resolve(ref)
		if from == nil {
			continue
		}
		for slot, target := range h.slots.of(from) {
			if target == 0 {
				continue
			}
			to := h.objects.at(target)
			h.tellFollowed(from, slot, to)
			if !to.is(flagMarked) {
				h.shade(target, to)
			}
			// An object revived after the end was missed by every rebuild.
			if to.region != from.region && (m.finished || h.spaces[to.region].remembered.tracking == Rebuilding) {
				h.rememberAcross(handle(ref), from, slot, to.region)
			}
		}
	}
}
