package heap

import (
	"fmt"
	"math"

	"github.com/regionsim/regionsim/units"
)

// Links join objects that are known by their lifetimes. A link is a slot, so it is remembered, traced and
// marked like any other, and a dead holder keeps its targets until it is reclaimed. What is new is the
// target, which may be a whole cohort: a chain, in which each object refers to the next. Adjacent
// objects of a chain share a row, whose one slot is that of the last. Whatever moves the row cuts it
// where single objects would have parted.

// Linkable names a holder, or the first object of a chain, for [Heap.Link]. Its zero value names nothing.
type Linkable Ref

// Holder is an object that is a root while the allocation clock is below Death, and that has slots.
type Holder struct {
	Size  units.Bytes
	Slots int
	Death units.Bytes
	// Cards is how many cards like its own it stands for, in a sample of them. Zero is 1.
	Cards int32
	// Tag is the workload's word for it in [Evacuation.HeldBy].
	Tag Tag
	// OnStack is the clock until which a thread is working on it, so that it is copied when the stacks are scanned.
	OnStack units.Bytes
}

// Chain is a cohort in which each object refers to the next.
type Chain struct {
	Cohort
	// Primitive says that the last object needs no slot. G1 can then reclaim a humongous one eagerly.
	Primitive bool
}

// Tag tells kinds of holder apart.
type Tag int32

// holderNote is what a row has no room for.
type holderNote struct {
	extraCards int32
	tag        Tag
	tagged     bool // a chain is not
	// owner is the holder through which the program reaches the object, for as long as that is alive.
	owner Ref
}

// maxChained is the objects of a chain in one row.
const maxChained = math.MaxUint16 + 1

// AllocateHolder makes a holder with null slots, as [Heap.Allocate] would.
func (h *Heap) AllocateHolder(thread Thread, holder Holder) (Linkable, error) {
	ref, err := h.Allocate(thread, holder.Size, holder.Slots)
	if err != nil {
		return 0, err
	}
	id := handle(ref)
	o := h.objects.at(id)
	o.hold, o.thread = holdUntil(holder.Death), uint16(thread)
	if holder.Slots > 0 {
		*h.note(id) = holderNote{extraCards: max(0, holder.Cards-1), tag: holder.Tag, tagged: true}
	}
	if until := min(holder.OnStack, holder.Death); until > h.allocated.Bytes {
		h.putOnStack(stackEntry{ref, o.hold, until})
	}
	return Linkable(ref), nil
}

// AllocateChain allocates a chain's objects, as [Heap.Allocate] would one by one, and returns the first.
func (h *Heap) AllocateChain(thread Thread, cohort Chain) (first Linkable, err error) {
	if cohort.Count < 0 {
		return 0, fmt.Errorf("%w: a count of %d objects", ErrInvalid, cohort.Count)
	}
	var last Linkable
	for left := cohort.Count; left > 0; {
		slots := 1
		if cohort.Size > h.largeAbove && left == 1 && cohort.Primitive {
			slots = 0
		}
		ref, err := h.Allocate(thread, cohort.Size, slots)
		if err != nil {
			return 0, err
		}
		o := h.objects.at(handle(ref))
		o.hold, o.thread = holdUntil(cohort.Death), uint16(thread)
		if left--; cohort.Size <= h.largeAbove {
			left -= h.lengthen(thread, o, left)
		}
		if first == 0 {
			first = Linkable(ref)
		}
		h.link(last, 0, Linkable(ref))
		last = Linkable(ref)
	}
	return first, nil
}

// holdUntil is never 0, by which an evacuation tells the dead from objects that never were roots.
func holdUntil(death units.Bytes) hold { return hold(max(1, death)) }

// lengthen turns a new object into a row of a chain, with as many of the wanted objects after it as fit.
func (h *Heap) lengthen(thread Thread, o *object, wanted int64) (added int64) {
	s, footprint := &h.spaces[o.region], h.footprintOf(o)
	if h.areas[h.areaOf(thread)].current == o.region && units.Bytes(o.offset)+footprint == s.next {
		added = min(wanted, maxChained-1, int64(s.room()/footprint))
	}
	// A pause may come before the next region, and cut the row. So the object that will refer on gets its own.
	if added < wanted {
		added = max(0, added-1)
	}
	o.slotCount = chained
	o.setCount(1 + added)
	s.next += footprint * units.Bytes(added)
	s.occupied += footprint * units.Bytes(added)
	h.allocated.add(added, units.Bytes(o.size)*units.Bytes(added))
	h.held.add(added, units.Bytes(o.size)*units.Bytes(added))
	return added
}

// Link writes a reference into a holder's slot. A recording's deaths are estimates, so either may have
// been reclaimed: the slot of a holder that has is left alone, and a target that has is null. A link is a
// sample of the program's stores, and so is not among [Heap.BarrierStores].
func (h *Heap) Link(holder Linkable, slot int, target Linkable) error {
	if from := h.objects.resolve(Ref(holder)); from != nil {
		if count := len(h.slots.of(from)); from.slotCount == chained || uint(slot) >= uint(count) {
			return fmt.Errorf("%w: a link from slot %d of an object that is no holder of so many", ErrInvalid, slot)
		}
	}
	h.link(holder, slot, target)
	return nil
}

func (h *Heap) link(holder Linkable, slot int, target Linkable) {
	from, to := h.objects.resolve(Ref(holder)), h.objects.resolve(Ref(target))
	switch {
	case from == nil:
	case to == nil:
		h.slots.of(from)[slot] = 0
	default:
		h.slots.of(from)[slot] = handle(target)
		h.barrier(handle(holder), from, slot, handle(target), to)
	}
}

// cutChain leaves so many objects in a row of a chain, and returns a row for the others, which is in no
// region's list. The caller must have the reference out of that row remembered.
func (h *Heap) cutChain(front handle, o *object, count int64) handle {
	rest := *o
	h.dropFront(&rest, count)
	id := h.addRun(&rest)
	h.slots.held++
	if h.noteOf(front).owner != Null {
		h.note(id).owner = o.ref(front)
	}
	o.slot[0] = id
	o.setCount(count)
	if o.is(flagMarked) { // The marking may not have followed the slot yet.
		h.marker.stack = append(h.marker.stack, rest.ref(id))
	}
	return id
}

// Own says that the program reaches a target through a holder that refers to it. While the holder lives, an
// evacuation then comes to the target after it, and cannot promote the holder and leave the target young.
func (h *Heap) Own(holder, target Linkable) {
	if to := h.objects.resolve(Ref(target)); to != nil && to.slotCount != 0 {
		h.note(handle(target)).owner = Ref(holder)
	}
}

func (h *Heap) isOwned(id handle) bool {
	owner := h.objects.resolve(h.noteOf(id).owner)
	return owner != nil && owner.isRoot(h.allocated.Bytes)
}

func (h *Heap) note(id handle) *holderNote {
	h.notes = append(h.notes, make([]holderNote, max(0, h.objects.rows()-len(h.notes)))...)
	return &h.notes[id]
}

func (h *Heap) noteOf(holder handle) holderNote {
	if int(holder) < len(h.notes) {
		return h.notes[holder]
	}
	return holderNote{}
}
