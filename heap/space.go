package heap

import (
	"slices"

	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/units"
)

// space is the contents of one region.
type space struct {
	objects []handle
	// top is where the free tail starts. A leaf or a humongous region is full from the start.
	top units.Bytes
	// claimed is what lies below top and is no listed hole.
	claimed units.Bytes
	// next up to end is the part of claimed that the mutator is still to fill.
	next, end units.Bytes
	// occupied is the footprint of the objects, dead or alive, with or without a row.
	occupied units.Bytes
	// rowless is the cohort objects that were only bumped past, and rowlessFootprint their space.
	rowless          Totals
	rowlessFootprint units.Bytes
	holes            []region.Extent
	remembered       rememberedSet
	owner            handle // of a leaf or a humongous tail
	ordinal          int    // its place among its owner's regions
	runsHeld         bool   // for the next evacuation
	page             pageParts
	evacuation       evacuationMode
	// firstStripe and lastStripe are when the latest evacuation copied into a survivor region.
	firstStripe, lastStripe uint8
	unsorted                bool // the mutator's objects are not listed in address order
}

// lookAt returns a region's contents, and an empty space for a region that does not exist.
func (h *Heap) lookAt(id region.ID) *space {
	if uint(id) >= uint(len(h.spaces)) {
		return &space{}
	}
	return &h.spaces[id]
}

// Usage is how full a region is. Used less ObjectBytes is dark matter: waste that cannot be reused
// until the region is collected.
type Usage struct {
	// Used is everything but the free tail and the listed holes.
	Used units.Bytes
	// ObjectBytes is the footprint of the objects not known to be dead.
	ObjectBytes units.Bytes
}

// Usage returns how full a region is.
func (h *Heap) Usage(id region.ID) Usage {
	s := h.lookAt(id)
	if s.page.place == 0 && len(s.page.rest) == 0 {
		return Usage{Used: s.claimed - s.room(), ObjectBytes: s.occupied}
	}
	return Usage{
		Used:        h.shareOf(id, func(page region.ID) units.Bytes { return h.spaces[page].claimed - h.spaces[page].room() }),
		ObjectBytes: h.shareOf(id, func(page region.ID) units.Bytes { return h.spaces[page].occupied }),
	}
}

// Used returns the whole heap's occupancy.
func (h *Heap) Used() units.Bytes {
	used := h.claimed
	for id := range h.openRegions {
		used -= h.spaces[id].room()
	}
	return used
}

// ObjectBytes returns the footprint of all objects that are not known to be dead.
func (h *Heap) ObjectBytes() (bytes units.Bytes) {
	for id := range h.spaces {
		bytes += h.spaces[id].occupied
	}
	return bytes
}

func (s *space) room() units.Bytes { return s.end - s.next }

// claim counts bytes of a region as taken, or as given back if they are negative.
func (h *Heap) claim(s *space, bytes units.Bytes) {
	s.claimed += bytes
	h.claimed += bytes
}

// setTop moves the start of a region's free tail.
func (h *Heap) setTop(s *space, top units.Bytes) {
	h.claim(s, top-s.top)
	s.top = top
}

// unclaimAll leaves a region with no holes, and its top at the bottom.
func (h *Heap) unclaimAll(s *space) {
	h.claim(s, -s.claimed)
	s.top, s.holes = 0, s.holes[:0]
	h.holes.stale = true
}

// enlist adds an object to a region's list.
func (h *Heap) enlist(s *space, id handle) {
	if last := len(h.spareLists) - 1; s.objects == nil && last >= 0 {
		s.objects, h.spareLists = h.spareLists[last], h.spareLists[:last]
	}
	s.objects = append(s.objects, id)
}

func (h *Heap) recycleList(list []handle) {
	if cap(list) > 0 {
		h.spareLists = append(h.spareLists, list[:0])
	}
}

// dropRowless reclaims the objects of a region that never had a row.
func (h *Heap) dropRowless(s *space) {
	h.held.add(-s.rowless.Objects, -s.rowless.Bytes)
	s.occupied -= s.rowlessFootprint
	s.rowless, s.rowlessFootprint = Totals{}, 0
}

// release frees a region that has no object left, and the rest of its page.
func (h *Heap) release(id region.ID) {
	s := &h.spaces[id]
	for _, rest := range s.page.rest {
		h.release(rest)
	}
	h.recycleList(s.objects)
	h.unclaimAll(s)
	*s = space{remembered: rememberedSet{cards: s.remembered.cards[:0]}}
	h.regions.Assign(id, region.Role{})
}

// sortByAddress puts a region's list in address order, which copying by several workers upsets.
func (h *Heap) sortByAddress(s *space) {
	keys := h.sortKeys[:0]
	for _, id := range s.objects {
		keys = append(keys, uint64(h.objects.at(id).offset)<<32|uint64(id))
	}
	slices.Sort(keys)
	for i, key := range keys {
		s.objects[i] = handle(key)
	}
	h.sortKeys = keys
}
