package heap

import (
	"fmt"

	"github.com/regionsim/regionsim/region"
)

// Barrier says which references between regions the write barrier remembers, and so which regions
// [Heap.Evacuate] may leave out of a set.
type Barrier uint8

const (
	// RememberOld skips references out of young regions, so every set must have all of those.
	RememberOld Barrier = iota
	// RememberAll lets a set leave out any region, eden too.
	RememberAll
	// NoBarrier remembers nothing and costs nothing, so every set must be the whole heap.
	NoBarrier
)

// skips reports whether references out of a kind of region go unremembered.
func (b Barrier) skips(from region.Kind) bool {
	return b == NoBarrier || b == RememberOld && from.Young()
}

// BarrierStores returns the stores that have gone through the write barrier.
func (h *Heap) BarrierStores() int64 {
	if h.layout.Barrier == NoBarrier {
		return 0
	}
	return h.stores
}

// Store writes a reference, or [Null], into a slot, through the write barrier.
func (h *Heap) Store(holder Ref, slot int, value Ref) error {
	from, cell, err := h.cell(holder, slot)
	if err != nil {
		return err
	}
	if value == Null {
		*cell = 0
		h.stores++
		return nil
	}
	to := h.objects.resolve(value)
	if to == nil {
		return ErrZombie
	}
	*cell = handle(value)
	h.stores++
	h.barrier(handle(holder), from, slot, handle(value), to)
	return nil
}

func (h *Heap) barrier(holder handle, from *object, slot int, value handle, to *object) {
	h.remember(holder, from, slot, to)
	// Marking is done with the holder, so it would miss the value.
	if from.is(flagMarked) && !to.is(flagMarked) {
		h.shadeForMutator(value, to)
	}
}

// Load reads a slot.
func (h *Heap) Load(holder Ref, slot int) (Ref, error) {
	_, cell, err := h.cell(holder, slot)
	if err != nil || *cell == 0 {
		return Null, err
	}
	return h.objects.at(*cell).ref(*cell), nil
}

func (h *Heap) cell(holder Ref, slot int) (*object, *handle, error) {
	o := h.objects.resolve(holder)
	if o == nil {
		return nil, nil, ErrZombie
	}
	slots := h.slots.of(o)
	if uint(slot) >= uint(len(slots)) {
		return nil, nil, fmt.Errorf("%w: slot %d of an object with %d slots", ErrInvalid, slot, len(slots))
	}
	return o, &slots[slot], nil
}
