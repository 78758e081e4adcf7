package survivor

import (
	"cmp"
	"slices"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/units"
)

// minExtent is the least free space that OpenJ9 keeps on a region's free list (tlhMinimumSize).
const minExtent units.Bytes = 768

// groupSpace is the free space that one compact group can copy into without taking a free region.
type groupSpace struct {
	// extents have been claimed in this pause and not used yet. The last is tried first.
	extents []region.Extent
	// roomy is the uncollected regions whose holes have not been claimed yet, from the lowest address up.
	roomy []region.ID
}

// take returns the first extent that is large enough. One that is too small stays for smaller objects.
func (s *groupSpace) take(h *heap.Heap, least units.Bytes) (region.Extent, bool) {
	for tried := 0; ; {
		for i := len(s.extents) - 1; i >= tried; i-- {
			if extent := s.extents[i]; extent.Size() >= least {
				s.extents = slices.Delete(s.extents, i, i+1)
				return extent, true
			}
		}
		if len(s.roomy) == 0 {
			return region.Extent{}, false
		}
		tried = len(s.extents)
		s.claimNextRegion(h)
	}
}

// claimNextRegion takes all the free space of the highest roomy region, to be filled from its start.
func (s *groupSpace) claimNextRegion(h *heap.Heap) {
	last, first := len(s.roomy)-1, len(s.extents)
	for {
		extent, ok := h.Claim(s.roomy[last], 0)
		if !ok {
			break
		}
		s.extents = append(s.extents, extent)
	}
	slices.SortFunc(s.extents[first:], highestFirst)
	s.roomy = s.roomy[:last]
}

// keep takes back the rest of an extent, and reports whether it was large enough for that.
func (s *groupSpace) keep(rest region.Extent) bool {
	if rest.Size() < minExtent {
		return false
	}
	s.extents = append(s.extents, rest)
	return true
}

// release gives the unused extents back to their regions.
func (s *groupSpace) release(h *heap.Heap) {
	slices.SortStableFunc(s.extents, highestFirst)
	for _, extent := range s.extents {
		h.Unclaim(extent)
	}
}

func highestFirst(a, b region.Extent) int { return cmp.Compare(b.Start, a.Start) }
