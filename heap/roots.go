package heap

// Roots are counted in the object's own row, so a pause finds those of its collection set by
// walking the set, and never looks at the rest.

type threadRoot struct {
	object handle
	thread uint16
}

// AddRoot adds one entry for an object to a thread's roots, which are a multiset.
func (h *Heap) AddRoot(thread Thread, ref Ref) error {
	o := h.objects.resolve(ref)
	if o == nil {
		return ErrZombie
	}
	if uint(thread) >= MaxThreads {
		return errThread(thread)
	}
	id, by := handle(ref), uint16(thread)
	if o.hold != 0 && o.thread != by && !o.is(flagShared) {
		o.flags |= flagShared
		h.sharedRoots[threadRoot{id, o.thread}] = int64(o.hold &^ counted)
	}
	if o.is(flagShared) {
		h.sharedRoots[threadRoot{id, by}]++
	}
	o.hold, o.thread = (o.hold|counted)+1, by
	// Roots are not scanned again after a snapshot, and a trace may root an object it had lost.
	if h.marker.newObjects == flagMarked && !o.is(flagMarked) {
		h.shadeForMutator(id, o)
	}
	return nil
}

// RemoveRoot removes one such entry.
func (h *Heap) RemoveRoot(thread Thread, ref Ref) error {
	o := h.objects.resolve(ref)
	switch {
	case o == nil:
		return ErrZombie
	case o.hold < counted || uint(thread) >= MaxThreads:
		return ErrNotRoot
	case o.is(flagShared):
		key := threadRoot{handle(ref), uint16(thread)}
		switch h.sharedRoots[key] {
		case 0:
			return ErrNotRoot
		case 1:
			delete(h.sharedRoots, key)
		default:
			h.sharedRoots[key]--
		}
	case o.thread != uint16(thread):
		return ErrNotRoot
	}
	if o.hold--; o.hold == counted {
		o.hold = 0
		o.flags &^= flagShared
	}
	return nil
}
