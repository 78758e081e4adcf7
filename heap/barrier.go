package heap

import "fmt"

// Store writes a reference, or [Null], into a slot, through the write barrier.
func (h *Heap) Store(holder Ref, slot int, value Ref) error {
	from, cell, err := h.cell(holder, slot)
	if err != nil {
		return err
	}
	if value == Null {
		*cell = 0
		return nil
	}
	to := h.objects.resolve(value)
	if to == nil {
		return ErrZombie
	}
	*cell = handle(value)
	h.remember(handle(holder), from, slot, to)
	// Marking is done with the holder, so it would miss the value.
	if from.is(flagMarked) && !to.is(flagMarked) {
		h.shadeForMutator(handle(value), to)
	}
	return nil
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
