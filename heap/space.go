package heap

import (
	"slices"

	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/units"
)

// space is the contents of one region.
type space struct {
	objects []handle
	// top is where allocation has got to. A leaf or a humongous region is full from the start.
	top units.Bytes
	// occupied is the footprint of the objects, dead or alive, with or without a row.
	occupied units.Bytes
	// rowless is the cohort objects that were only bumped past, and rowlessFootprint their space.
	rowless          Totals
	rowlessFootprint units.Bytes
	holes            []region.Extent
	holeBytes        units.Bytes
	remembered       rememberedSet
	owner            handle // of a leaf or a humongous tail
	ordinal          int    // its place among its owner's regions
	evacuation       evacuationMode
	unsorted         bool // eden only: cohorts joined the list after later objects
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
	return Usage{Used: s.top - s.holeBytes, ObjectBytes: s.occupied}
}

// Used returns the whole heap's occupancy.
func (h *Heap) Used() units.Bytes {
	var used units.Bytes
	for id := range h.spaces {
		used += h.spaces[id].top - h.spaces[id].holeBytes
	}
	return used
}

// Claim takes a free stretch of at least the given size out of a region in use, for a collector
// to copy into: a listed hole if one fits, or else the tail.
func (h *Heap) Claim(id region.ID, least units.Bytes) (region.Extent, bool) {
	s := &h.spaces[id]
	for len(s.holes) > 0 {
		// A hole that is passed over becomes dark matter, as in OpenJ9's free lists.
		hole := s.holes[len(s.holes)-1]
		s.holes = s.holes[:len(s.holes)-1]
		s.holeBytes -= hole.Size()
		if hole.Size() >= least {
			return hole, true
		}
	}
	tail := region.Extent{Region: id, Start: s.top, End: h.config.RegionSize}
	if tail.Size() < max(1, least) {
		return region.Extent{}, false
	}
	s.top = tail.End
	return tail, true
}

// Unclaim gives back the unused end of a claim.
func (h *Heap) Unclaim(rest region.Extent) {
	switch s := &h.spaces[rest.Region]; {
	case rest.Size() <= 0:
	case rest.End == h.config.RegionSize:
		s.top = rest.Start
	default:
		h.listHole(s, rest)
	}
}

// minHole is the smallest hole that OpenJ9's sweep lists. Small regions list smaller ones.
const minHole = 2 * units.KiB

func (h *Heap) listHole(s *space, hole region.Extent) {
	if hole.Size() >= min(minHole, h.config.RegionSize/16) {
		s.holes = append(s.holes, hole)
		s.holeBytes += hole.Size()
	}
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

// release frees a region that has no object left.
func (h *Heap) release(id region.ID) {
	s := &h.spaces[id]
	h.recycleList(s.objects)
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
