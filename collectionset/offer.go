package collectionset

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/regionsim/regionsim/internal/base/prose"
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

// offer is what collecting some regions of one compact group would bring and cost.
type offer struct {
	regions []Candidate
	// held is the regions that they take with their leaves, and freed those that would come back.
	held, freed  float64
	saving, cost units.Millis
}

// offerFor appraises regions that would keep the given survivors. Those need whole regions, which they share
// with no other group.
func (v View) offerFor(regions []Candidate, kept Survivors, worth units.Millis) offer {
	size := float64(v.RegionSize)
	var leaves units.Bytes
	for _, c := range regions {
		leaves += c.LeafBytes
	}
	held := float64(len(regions)) + float64(leaves)/size
	freed := max(0, held-math.Ceil(float64(kept.ObjectBytes)/size)-float64(kept.LeafBytes)/size)
	saving := units.Millis(units.Millis(freed) * worth)
	return offer{regions: regions, held: held, freed: freed, saving: saving, cost: kept.Price}
}

func (o offer) profit() units.Millis { return o.saving - o.cost }

// String is a clause for [View.Because].
func (o offer) String() string {
	return fmt.Sprintf("collecting age %d should free %.0f of its %s, which costs %s and saves %s of global marking",
		o.regions[0].Age, o.freed, prose.Count(int(o.held), "region"), prose.Duration(o.cost), prose.Duration(o.saving))
}

// byReturn puts first the offer that frees the most for its cost.
func byReturn(a, b offer) int { return cmp.Compare(b.freed*float64(a.cost), a.freed*float64(b.cost)) }

// affordable returns the best offers, for as long as some of a budget of regions is left. The last may
// overdraw it: what is left out of a group would keep much of the rest alive.
func affordable(offers []offer, budget int) []offer {
	slices.SortStableFunc(offers, byReturn)
	for i, o := range offers {
		if budget <= 0 {
			return offers[:i]
		}
		budget -= len(o.regions)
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
