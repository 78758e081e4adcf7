package collectionset

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/units"
)

// shortestCycle is the fewest partial collections from one global mark phase to the next: a phase has two
// increments at the least, and one such collection follows each.
const shortestCycle = 2

// worthOfRegion returns the later work that one free region saves. Garbage fills the room that the live
// bytes, eden and its survivors leave, and then the whole heap must be marked. So a region that comes back
// puts off the next global mark phase by one part in that room, and saves that part of the phase's price.
func (v View) worthOfRegion(live units.Bytes) units.Millis {
	room := float64(v.Regions-v.IdealEden) - v.SurvivorRoom - float64(live)/float64(v.RegionSize)
	return v.GlobalPrice(live) / units.Millis(max(room, shortestCycle*v.Consumption, 1))
}

// worthOfSpace returns the later work that some free bytes save, given what a region saves.
func (v View) worthOfSpace(free units.Bytes, worth units.Millis) units.Millis {
	return worth * units.Millis(free) / units.Millis(v.RegionSize)
}

// offer is what collecting some regions of one compact group would bring and cost.
type offer struct {
	regions []Candidate
	// partOfGroup is set if they are only the emptier ones.
	partOfGroup bool
	// held is the regions that they take with their leaves, filled those that their survivors would be
	// copied to, and freed those that would come back.
	held, filled, freed float64
	saving, cost        units.Millis
}

// packing is the share of a region that copying is expected to fill: the rest is lost at the ends of copy caches
// and regions. At 1, a group of large objects promises a region that it never gives, and is copied again and again.
const packing = 0.95

// offerFor appraises regions that would keep the given survivors. Those need whole regions, which they share
// with no other group.
func (v View) offerFor(regions []Candidate, kept Survivors, worth units.Millis) offer {
	size := float64(v.RegionSize)
	var leaves units.Bytes
	for _, c := range regions {
		leaves += c.LeafBytes
	}
	o := offer{regions: regions, held: float64(len(regions)) + float64(leaves)/size, cost: kept.Price}
	o.filled = math.Ceil(float64(kept.ObjectBytes) / size / packing)
	o.freed = max(0, o.held-o.filled-float64(kept.LeafBytes)/size)
	o.saving = units.Millis(units.Millis(o.freed) * worth)
	return o
}

func (s *Survivors) add(more Survivors) {
	s.ObjectBytes += more.ObjectBytes
	s.LeafBytes += more.LeafBytes
	s.Price += more.Price
}

func (o offer) age() region.Age      { return o.regions[0].Age }
func (o offer) profit() units.Millis { return o.saving - o.cost }

// String is a clause for [View.Because].
func (o offer) String() string {
	what := fmt.Sprintf("age %d", o.age())
	if o.partOfGroup {
		what = "the emptier part of " + what
	}
	return fmt.Sprintf("collecting %s should free %.0f of its %s, which costs %s and saves %s of global marking",
		what, o.freed, prose.Count(int(o.held), "region"), prose.Duration(o.cost), prose.Duration(o.saving))
}

// byReturn puts first the offer that frees the most for its cost.
func byReturn(a, b offer) int { return cmp.Compare(b.freed*float64(a.cost), a.freed*float64(b.cost)) }

// affordable returns the best offers, until their survivors have used up a budget of regions. A budget is there to
// keep a pause short, and garbage adds almost nothing to one. The last offer may overdraw it: what is left out
// of a group would keep much of the rest alive.
func affordable(offers []offer, budget int) []offer {
	slices.SortStableFunc(offers, byReturn)
	for i, o := range offers {
		if budget <= 0 {
			return offers[:i]
		}
		budget -= int(o.filled)
	}
	return offers
}

// accept chooses the regions of some offers, and says why.
func (v View) accept(offers []offer, reason Reason) (choices []Choice) {
	for _, o := range offers {
		v.because(o.String())
		for _, c := range o.regions {
			choices = append(choices, c.Choose(reason, o.freed/o.held))
		}
	}
	return choices
}
