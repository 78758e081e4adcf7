package heap

import (
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/units"
)

// The order of copying decides what is promoted when survivor space overflows. A JVM follows the program's
// pointers, which has two effects. It mixes the regions, so an evacuation makes several passes over its set,
// and takes a stripe of each region in each. And it comes to an object at about the same point in every
// pause, so a survivor keeps its stripe: what was copied early stays young, and leaves less room for the new.

// rootStripes is the number of passes. With one, the last regions would take all the overflow.
const rootStripes = 8

// fill counts bytes that the present stripe has copied into a region.
func (e *evacuator) fill(s *space, bytes units.Bytes) {
	if s.occupied == 0 {
		s.firstStripe = e.stripe
	}
	s.occupied += bytes
	s.lastStripe = e.stripe
}

// dueBelow returns the offset at which the present stripe of a region ends.
func (e *evacuator) dueBelow(in region.ID) units.Bytes {
	s := &e.spaces[in]
	switch {
	case s.evacuation == markOnly || len(s.page.rest) > 0:
		return e.capacity(s)
	case e.regions.Role(in).Kind != region.Survivor:
		return e.config.RegionSize / rootStripes * units.Bytes(e.stripe+1)
	case e.stripe >= s.lastStripe:
		return e.config.RegionSize
	case e.stripe < s.firstStripe:
		return 0
	}
	return s.occupied * units.Bytes(e.stripe-s.firstStripe+1) / units.Bytes(s.lastStripe-s.firstStripe+1)
}
