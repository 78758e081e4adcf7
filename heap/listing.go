package heap

import (
	"cmp"
	"slices"

	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/units"
)

// Object is one object as [Heap.Objects] lists it, or several adjacent ones that share a row.
type Object struct {
	Address
	// Size is the footprint of each. That of a large object includes its further regions.
	Size  units.Bytes
	Count int64
	// Name is what [Heap.Name] was given, and Nth counts the objects of that name from 1.
	Name string
	Nth  int64
	// Root is whether the program holds it, and Marked whether the marking under way has reached it.
	Root, Marked bool
	// References is the slots that are not null.
	References []Reference
}

// Reference is a slot, and the place in the listing of the object that it refers to.
type Reference struct {
	Slot, Target int
	// Remembered is whether the remembered set of the target's region has the slot.
	Remembered bool
}

// objectName holds for as long as its row has the same generation.
type objectName struct {
	name       string
	nth        int64
	generation uint32
}

// Name says what the program calls an object. Only a heap that has a [Watcher] keeps names.
func (h *Heap) Name(ref Ref, name string) {
	if h.watch.watcher != nil {
		h.keepName(ref, name)
	}
}

func (h *Heap) keepName(ref Ref, name string) {
	o, w := h.objects.resolve(ref), &h.watch
	if o == nil || name == "" {
		return
	}
	w.counts[name]++
	w.names = append(w.names, make([]objectName, h.objects.rows()-len(w.names))...)
	w.names[handle(ref)] = objectName{name, w.counts[name], o.generation}
}

// Objects lists the heap's objects in address order, and reports false if that would take more than limit
// rows and slots. It leaves out cohorts that died before any collection saw them, which [Heap.Unlisted]
// counts. It changes no later result, and may not be called inside an operation.
func (h *Heap) Objects(limit int) ([]Object, bool) {
	h.materializeCohorts()
	if h.objects.inUse+h.slots.held > limit {
		return nil, false
	}
	rows := make([]handle, 0, h.objects.inUse)
	for in := range h.spaces {
		first := len(rows)
		rows = append(rows, h.spaces[in].objects...)
		slices.SortFunc(rows[first:], func(a, b handle) int {
			return cmp.Compare(h.objects.at(a).offset, h.objects.at(b).offset)
		})
	}
	places := make([]int, h.objects.rows())
	for place, id := range rows {
		places[id] = place
	}
	list := make([]Object, len(rows))
	for place, id := range rows {
		list[place] = h.describe(id, places)
	}
	h.noteRemembered(list, places)
	return list, true
}

// Unlisted returns the footprint of a region's dead objects that [Heap.Objects] leaves out.
func (h *Heap) Unlisted(id region.ID) units.Bytes { return h.lookAt(id).rowlessFootprint }

func (h *Heap) describe(id handle, places []int) Object {
	o := h.objects.at(id)
	listed := Object{
		Address: o.address(), Size: h.footprintOf(o), Count: o.count(),
		Root: o.isRoot(h.allocated.Bytes), Marked: o.is(flagMarked),
	}
	if o.is(flagLarge) {
		listed.Size = h.footprint(h.large[id].size)
	}
	if names := h.watch.names; int(id) < len(names) && names[id].generation == o.generation {
		listed.Name, listed.Nth = names[id].name, names[id].nth
	}
	for slot, target := range h.slots.of(o) {
		if target != 0 {
			listed.References = append(listed.References, Reference{Slot: slot, Target: places[target]})
		}
	}
	return listed
}

func (h *Heap) noteRemembered(list []Object, places []int) {
	for into := range h.spaces {
		for _, c := range h.spaces[into].remembered.cards {
			if holder, _, _ := h.slotsOn(c); holder == nil || holder.region == region.ID(into) {
				continue
			}
			references := list[places[c.holder]].References
			i, _ := slices.BinarySearchFunc(references, c.first(), func(r Reference, slot int) int { return r.Slot - slot })
			for ; i < len(references) && references[i].Slot < c.end(); i++ {
				if list[references[i].Target].Region == region.ID(into) {
					references[i].Remembered = true
				}
			}
		}
	}
}
