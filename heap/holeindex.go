package heap

import (
	"math/bits"
	"slices"

	"github.com/regionsim/regionsim/internal/base/bitset"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/units"
)

// A hole of under exactClasses words has a size class of its own. Larger ones share one for each
// power of two.
const (
	exactClasses = 128
	sizeClasses  = exactClasses + 32
)

func sizeClass(size units.Bytes) int {
	words := uint(size.Words())
	if words < exactClasses {
		return int(words)
	}
	return exactClasses + bits.Len(words/exactClasses) - 1
}

// holeIndex is the mutator's segregated free list, over the holes that the regions list.
type holeIndex struct {
	classes  [sizeClasses][]indexedHole
	occupied bitset.Set
	// stale is set when a collector has changed the regions' lists.
	stale bool
}

// indexedHole is a hole, and its place in its region's list.
type indexedHole struct {
	region.Extent
	at int
}

func (x *holeIndex) add(hole region.Extent, at int) {
	class := sizeClass(hole.Size())
	x.classes[class] = append(x.classes[class], indexedHole{hole, at})
	x.occupied.Add(class)
}

// indexHoles lists the highest addresses first, so that the lowest are used first.
func (h *Heap) indexHoles() {
	h.holes = holeIndex{}
	h.holes.occupied.Grow(sizeClasses)
	for id := len(h.spaces) - 1; id >= 0; id-- {
		for at, hole := range slices.Backward(h.spaces[id].holes) {
			if hole.Size() > 0 {
				h.holes.add(hole, at)
			}
		}
	}
}

// findHole returns a hole for the mutator from the smallest size class that has one large enough.
func (h *Heap) findHole(footprint units.Bytes) (class, at int, found bool) {
	if h.layout.Allocation != InHoles {
		return 0, 0, false
	}
	if h.holes.stale {
		h.indexHoles()
	}
	x := &h.holes
	for class = x.occupied.Next(sizeClass(footprint)); class >= 0; class = x.occupied.Next(class + 1) {
		for at, hole := range slices.Backward(x.classes[class]) {
			if hole.Size() >= footprint {
				return class, at, true
			}
		}
	}
	return 0, 0, false
}

// takeHole claims the hole that findHole returns.
func (h *Heap) takeHole(footprint units.Bytes) (region.Extent, bool) {
	class, at, found := h.findHole(footprint)
	if !found {
		return region.Extent{}, false
	}
	x := &h.holes
	hole := x.classes[class][at]
	x.classes[class] = slices.Delete(x.classes[class], at, at+1)
	if len(x.classes[class]) == 0 {
		x.occupied.Remove(class)
	}
	// The entry stays, empty, so that the places of the others hold.
	s := &h.spaces[hole.Region]
	s.holes[hole.at] = region.Extent{}
	h.claim(s, hole.Size())
	return hole.Extent, true
}
