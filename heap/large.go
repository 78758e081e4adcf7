package heap

import (
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/region/numa"
	"github.com/regionsim/regionsim/units"
)

// OpenJ9's array layout with compressed references.
const (
	contiguousHeader    units.Bytes = 16
	discontiguousHeader units.Bytes = 24
	referenceSize       units.Bytes = 4
)

// largeObject is what an arraylet or a humongous object has besides its row, which stands for the
// spine or the first region.
type largeObject struct {
	size units.Bytes
	rest []region.ID // leaves, or humongous tails
}

// shapeOfLarge returns the size of a large object's row and the whole regions that it takes.
func (h *Heap) shapeOfLarge(size units.Bytes) (head units.Bytes, regions int) {
	r, alignment := h.config.RegionSize, h.config.ObjectAlignment
	if h.layout.Humongous {
		return min(size, r), int((size + r - 1) / r)
	}
	data := size - contiguousHeader
	leaves := (data + r - 1) / r
	spine := (discontiguousHeader + referenceSize*leaves + alignment - referenceSize).AlignUp(alignment)
	if hybrid := (spine + data%r).AlignUp(alignment); data%r > 0 && hybrid+alignment <= r {
		return hybrid, int(data / r)
	}
	// Only regions far smaller than OpenJ9's can be outgrown by a spine.
	return min(spine, r), int(leaves)
}

// placeLarge needs the object's demand to have been met.
func (h *Heap) placeLarge(thread Thread, size units.Bytes) (id handle, o *object) {
	head, regions := h.shapeOfLarge(size)
	large := &largeObject{size: size}
	if h.layout.Humongous {
		id, o = h.addRow(h.takeHumongous(regions), 0, head)
		h.spreadHumongous(id, large)
	} else {
		id, o = h.placeInEden(thread, head)
		for range regions {
			leaf, _ := h.regions.Take(h.mutatorRequest(thread, region.Leaf))
			h.attachRegion(leaf, id, large, h.config.RegionSize)
		}
	}
	o.flags |= flagLarge
	h.large[id] = large
	return id, o
}

func (h *Heap) takeHumongous(regions int) region.ID {
	role := region.Role{Kind: region.Humongous}
	if regions == 1 { // only these count in HotSpot's NUMA statistics
		first, _ := h.regions.Take(region.Request{Role: role, Node: numa.Any})
		return first
	}
	first, _ := h.regions.FindRun(regions)
	h.regions.Assign(first, role)
	return first
}

// spreadHumongous lays an object over its first region and the free ones that follow.
func (h *Heap) spreadHumongous(id handle, large *largeObject) {
	r, first := h.config.RegionSize, h.objects.at(id).region
	left := h.footprint(large.size)
	h.setTop(&h.spaces[first], r)
	h.spaces[first].occupied = min(left, r)
	for tail := first + 1; left > r; tail++ {
		left -= r
		h.regions.Assign(tail, region.Role{Kind: region.HumongousTail})
		h.attachRegion(tail, id, large, min(left, r))
	}
}

func (h *Heap) attachRegion(id region.ID, owner handle, large *largeObject, occupied units.Bytes) {
	s := &h.spaces[id]
	h.setTop(s, h.config.RegionSize)
	s.occupied, s.owner, s.ordinal = occupied, owner, len(large.rest)
	large.rest = append(large.rest, id)
}

// tracedSize is the work of marking a row where it is. No collector reads the primitive
// elements of a humongous array, or of one too large for a small page.
func (h *Heap) tracedSize(o *object) units.Bytes {
	if o.is(flagLarge) && h.layout.Humongous || h.layout.Pages.on() && units.Bytes(o.size) > h.largeAbove {
		return referenceSize * units.Bytes(len(h.slots.of(o)))
	}
	return h.spanOf(o)
}

// releaseLarge frees a dead object's leaves or tails, and returns its size.
func (h *Heap) releaseLarge(id handle) units.Bytes {
	large := h.large[id]
	delete(h.large, id)
	for _, rest := range large.rest {
		h.release(rest)
	}
	return large.size
}

// Owner returns the region that holds the spine of a leaf, or the start of a humongous tail. Any
// other region is its own owner.
func (h *Heap) Owner(id region.ID) region.ID {
	if owner := h.lookAt(id).owner; owner != 0 {
		return h.objects.at(owner).region
	}
	return id
}

// IsPrimitiveHumongous reports whether a region starts a humongous object that has no slots.
func (h *Heap) IsPrimitiveHumongous(id region.ID) bool {
	return h.regions.Role(id).Kind == region.Humongous && h.objects.at(h.spaces[id].objects[0]).slotCount == 0
}

// slideHumongous moves every humongous object to the lowest run that will hold it.
func (h *Heap) slideHumongous(result *Compaction) {
	for from, role := range h.regions.InUse() {
		if role.Kind != region.Humongous {
			continue
		}
		id := h.spaces[from].objects[0]
		large := h.large[id]
		for _, tail := range large.rest {
			h.release(tail)
		}
		h.release(from)
		to, _ := h.regions.FindRun(1 + len(large.rest))
		h.regions.Assign(to, role)
		if to != from {
			h.tellCopied(h.objects.at(id), 1, to, 0)
		}
		h.objects.at(id).region, large.rest = to, large.rest[:0]
		h.enlist(&h.spaces[to], id)
		h.spreadHumongous(id, large)
		if to == from {
			continue
		}
		result.Moved.add(1, h.footprint(large.size))
		for i := range region.ID(1 + len(large.rest)) {
			result.Moves = append(result.Moves, Move{From: from + i, To: to + i, Bytes: h.spaces[to+i].occupied})
		}
	}
}
