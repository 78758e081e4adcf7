package et

import (
	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/sim"
)

// No record says how many references an object holds, so it gets a slot for each that would fit.
const (
	referenceSize = 4     // compressed
	leastHeader   = 8     // compact
	maxFieldCount = 65535 // the class file's limit
)

func slotsFor(r *record) uint64 {
	room := (max(r.size, leastHeader) - leastHeader) / referenceSize
	switch {
	case r.kind == newObject:
		return min(room, maxFieldCount)
	case r.primitive || r.length > r.size/referenceSize:
		return 0
	}
	return r.length
}

// object is an object that has not died yet.
type object struct {
	ref    heap.Ref
	class  uint64
	slots  int32
	thread uint16
	array  bool
}

// layouts gives the fields of each class a slot, in the order in which they are first written.
type layouts struct {
	slots map[classAndField]int
	used  map[uint64]int
}

type classAndField struct{ class, field uint64 }

// slot returns where a holder keeps a field, or -1 if it has no room for it.
func (l layouts) slot(holder object, field uint64) int {
	if holder.array {
		if field < uint64(holder.slots) {
			return int(field)
		}
		return -1
	}
	slot, ok := l.slots[classAndField{holder.class, field}]
	if !ok {
		slot = l.used[holder.class]
	}
	if slot >= int(holder.slots) {
		return -1
	}
	if !ok {
		l.slots[classAndField{holder.class, field}], l.used[holder.class] = slot, slot+1
	}
	return slot
}

// searchable is the most slots that are searched one by one for a value.
const searchable = 32

// bags serves stores that give the old value in place of a field. It indexes the slots of each
// large holder by value.
type bags map[heap.Ref]*bag

type bag struct {
	slots map[heap.Ref][]int
	used  int
}

// slot returns a slot that holds old or else a null one, or -1 if there is neither. The caller
// stores value there.
func (b bags) slot(s *sim.Simulator, holder object, old, value heap.Ref) int {
	if holder.slots <= searchable {
		empty := -1
		for slot := range int(holder.slots) {
			switch held, _ := s.Load(holder.ref, slot); held {
			case old:
				return slot
			case heap.Null:
				empty = slot
			}
		}
		return empty
	}
	if b[holder.ref] == nil {
		b[holder.ref] = &bag{slots: map[heap.Ref][]int{}}
	}
	return b[holder.ref].move(old, value, int(holder.slots))
}

func (b *bag) move(old, value heap.Ref, capacity int) int {
	if len(b.slots[old]) == 0 {
		old = heap.Null
	}
	slot := b.used
	switch holding := b.slots[old]; {
	case len(holding) > 1:
		slot, b.slots[old] = holding[len(holding)-1], holding[:len(holding)-1]
	case len(holding) == 1:
		slot = holding[0]
		delete(b.slots, old)
	case b.used == capacity:
		return -1
	default:
		b.used++
	}
	b.slots[value] = append(b.slots[value], slot)
	return slot
}
