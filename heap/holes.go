package heap

import (
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/units"
)

// Claim takes a free stretch of at least the given size out of a region in use, for a collector
// to copy into: a listed hole if one fits, or else the tail.
func (h *Heap) Claim(id region.ID, least units.Bytes) (region.Extent, bool) {
	s := &h.spaces[id]
	least, h.holes.stale = max(1, least), true
	for len(s.holes) > 0 {
		// A hole that is passed over becomes dark matter.
		hole := s.holes[len(s.holes)-1]
		s.holes = s.holes[:len(s.holes)-1]
		h.claim(s, hole.Size())
		if hole.Size() >= least {
			return hole, true
		}
	}
	tail := region.Extent{Region: id, Start: s.top, End: h.config.RegionSize}
	if tail.Size() < least {
		return region.Extent{}, false
	}
	h.setTop(s, tail.End)
	return tail, true
}

// Unclaim gives back an unused part of a claim. Parts that adjoin the tail join it if they come back
// from the highest address down.
func (h *Heap) Unclaim(rest region.Extent) {
	switch s := &h.spaces[rest.Region]; {
	case rest.Size() <= 0:
	case rest.End == s.top && h.layout.Allocation != InHoles:
		h.setTop(s, rest.Start)
	default:
		h.listHole(s, rest)
	}
}

// minHole is the smallest hole that OpenJ9 lists (tlhMinimumSize). Small regions list smaller ones.
const minHole units.Bytes = 768

// leastListed is the smallest stretch of free space that is worth keeping track of.
func (h *Heap) leastListed() units.Bytes {
	if h.layout.Allocation == InHoles {
		return h.config.MinObjectSize
	}
	return min(minHole, h.config.RegionSize/16)
}

// listHole gives a claimed stretch back, unless it is too small to be worth listing.
func (h *Heap) listHole(s *space, hole region.Extent) {
	if hole.Size() < h.leastListed() {
		return
	}
	s.holes = append(s.holes, hole)
	h.claim(s, -hole.Size())
	if !h.holes.stale {
		h.holes.add(hole, len(s.holes)-1)
	}
}

// listHoles finds the gaps between the objects of a region that has been swept.
func (h *Heap) listHoles(in region.ID) {
	s := &h.spaces[in]
	h.sortByAddress(s)
	h.unclaimAll(s)
	h.setTop(s, h.config.RegionSize)
	var end units.Bytes
	for _, id := range s.objects {
		o := h.objects.at(id)
		h.listHole(s, region.Extent{Region: in, Start: end, End: units.Bytes(o.offset)})
		end = units.Bytes(o.offset) + h.spanOf(o)
	}
	h.Unclaim(region.Extent{Region: in, Start: end, End: h.config.RegionSize})
}
