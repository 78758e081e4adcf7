package garcosim

import (
	"maps"
	"slices"

	"github.com/regionsim/regionsim/heap"
)

// maxGap is the most unused ids that the window spans before it starts afresh.
const maxGap = 8

// idTable finds the object that an id names, and forgets the id once the object is reclaimed. Ids
// nearly always ascend and most objects die young, so it is generational itself.
type idTable struct {
	// window has the ids from base up: those allocated since the last pause.
	base   id
	window []heap.Ref
	// log has the ids that outlived the window, in order.
	log idLog
	// strays has the ids that came out of order.
	strays map[id]heap.Ref
	// sweepAt is the size of log and strays together at which they are swept next.
	sweepAt int
}

// get returns the id's object, which may have been reclaimed, or [heap.Null].
func (t *idTable) get(object id) heap.Ref {
	if i := uint64(object - t.base); i < uint64(len(t.window)) {
		return t.window[i]
	}
	return t.getOld(object)
}

func (t *idTable) getOld(object id) heap.Ref {
	if b := t.log.find(object); b != nil {
		return b.ref
	}
	return t.strays[object]
}

// put binds an id, and returns what it was bound to before.
func (t *idTable) put(object id, ref heap.Ref) (old heap.Ref) {
	if len(t.window) == cap(t.window) { // append alone would leave four times its size as garbage
		t.window = slices.Grow(t.window, len(t.window))
	}
	switch gap := object - t.base - id(len(t.window)); {
	case gap == 0:
		t.window = append(t.window, ref)
	case gap > maxGap:
		t.retire(len(t.window), func(heap.Ref) bool { return true })
		t.base, t.window = object, append(t.window, ref)
	case gap > 0:
		t.window = append(append(t.window, make([]heap.Ref, gap)...), ref)
	case object >= t.base:
		old, t.window[object-t.base] = t.window[object-t.base], ref
	default:
		if b := t.log.find(object); b != nil {
			old, b.ref = b.ref, ref
		} else {
			old, t.strays[object] = t.strays[object], ref
		}
	}
	return old
}

// retire moves the first n of the window's ids to the log, but for those not worth keeping.
func (t *idTable) retire(n int, keep func(heap.Ref) bool) {
	for i, ref := range t.window[:n] {
		if ref != heap.Null && keep(ref) {
			t.log.add(binding{t.base + id(i), ref})
		}
	}
	t.base, t.window = t.base+id(n), t.window[:copy(t.window, t.window[n:])]
}

// forget follows a pause. It sweeps the old ids only when they have grown by a quarter, so the cost
// for each allocation is constant.
func (t *idTable) forget(holds func(heap.Ref) bool) {
	if t.log.length+len(t.strays) >= t.sweepAt {
		t.log.sweep(holds)
		maps.DeleteFunc(t.strays, func(_ id, ref heap.Ref) bool { return !holds(ref) })
		t.sweepAt = (t.log.length + len(t.strays)) * 5 / 4
	}
	// The newest id stays, so that base cannot pass the largest id there is.
	t.retire(max(0, len(t.window)-1), holds)
}
