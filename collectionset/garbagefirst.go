package collectionset

import (
	"cmp"
	"slices"

	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/units"
)

// OldRegion is an old region as G1's marking left it.
type OldRegion struct {
	Region region.ID
	Live   units.Bytes
	// Cost is the predicted time to evacuate it.
	Cost units.Millis
}

// Choose returns the choice of r for a reason, with the number behind it.
func (r OldRegion) Choose(reason Reason, score float64) Choice {
	return Choice{Region: r.Region, Reason: reason, Score: score}
}

// GarbageFirstConfig holds the limits of G1's mixed collections.
type GarbageFirstConfig struct {
	RegionSize units.Bytes
	// Waste is the garbage that may be left uncollected (G1HeapWastePercent).
	Waste units.Bytes
	// Pauses is the most mixed pauses to spread the regions over (G1MixedGCCountTarget).
	Pauses int
	// MaxPerPause is the most regions in one pause, unless Pauses needs more (G1OldCSetRegionThresholdPercent).
	MaxPerPause int
	// PruneByGarbage drops the regions with the least garbage, as JDK 25 does, and not the least efficient.
	PruneByGarbage bool
	// StopAtWaste is JDK 11's way: it paces the pauses for all the regions, and stops when only Waste is
	// left, even if that is before the first.
	StopAtWaste bool
}

// GarbageFirst is the queue of old regions that one marking cycle found worth collecting, those
// that give the most space for their time first. The zero value is empty.
type GarbageFirst struct {
	regionSize  units.Bytes
	queue       []OldRegion
	least, most int
}

// NewGarbageFirst ranks the regions, and drops the worst for as long as their garbage may be left.
func NewGarbageFirst(regions []OldRegion, config GarbageFirstConfig) GarbageFirst {
	garbage := func(r OldRegion) units.Bytes { return config.RegionSize - r.Live }
	byEfficiency := func(a, b OldRegion) int {
		return cmp.Compare(float64(garbage(b))*float64(a.Cost), float64(garbage(a))*float64(b.Cost))
	}
	perPause := func(count int) int { return (count + max(1, config.Pauses) - 1) / max(1, config.Pauses) }

	queue := slices.Clone(regions)
	slices.SortStableFunc(queue, byEfficiency)
	if config.PruneByGarbage {
		slices.SortStableFunc(queue, func(a, b OldRegion) int { return cmp.Compare(a.Live, b.Live) })
	}
	kept := perPause(len(regions))
	if config.StopAtWaste {
		kept = 0
	}
	for waste := config.Waste; len(queue) > kept; queue = queue[:len(queue)-1] {
		if waste -= garbage(queue[len(queue)-1]); waste < 0 {
			break
		}
	}
	slices.SortStableFunc(queue, byEfficiency)
	least := perPause(len(queue))
	if config.StopAtWaste {
		least = perPause(len(regions))
	}
	return GarbageFirst{config.RegionSize, queue, least, max(least, config.MaxPerPause)}
}

// Len returns the number of regions still waiting.
func (g *GarbageFirst) Len() int { return len(g.queue) }

// Waiting returns a copy of those regions, the best first.
func (g *GarbageFirst) Waiting() []OldRegion { return slices.Clone(g.queue) }

// Remove is [GarbageFirst.Take] for regions that a policy has chosen. If a choice breaks a rule, it
// removes none and returns a [*ChoiceError].
func (g *GarbageFirst) Remove(choices []Choice) error {
	chosen := make(map[region.ID]bool, len(g.queue))
	for _, r := range g.queue {
		chosen[r.Region] = false
	}
	for _, choice := range choices {
		switch already, waiting := chosen[choice.Region]; {
		case !waiting:
			return &ChoiceError{Region: choice.Region, Rule: "it is not among the candidates"}
		case already:
			return &ChoiceError{
				Region: choice.Region, Rule: "it had chosen it already, and a region may be chosen only once",
			}
		case choice.Reason == "":
			return &ChoiceError{Region: choice.Region, Rule: "it gave no reason, and every choice needs one"}
		}
		chosen[choice.Region] = true
	}
	g.queue = slices.DeleteFunc(g.Waiting(), func(r OldRegion) bool { return chosen[r.Region] })
	return nil
}

// MinimumLive returns the live bytes of the regions that the next mixed pause must take.
func (g *GarbageFirst) MinimumLive() units.Bytes {
	var live units.Bytes
	for _, r := range g.minimum() {
		live += r.Live
	}
	return live
}

// MinimumCost returns the predicted time of those regions.
func (g *GarbageFirst) MinimumCost() units.Millis {
	var cost units.Millis
	for _, r := range g.minimum() {
		cost += r.Cost
	}
	return cost
}

func (g *GarbageFirst) minimum() []OldRegion { return g.queue[:min(g.least, len(g.queue))] }

// Take removes the regions for one mixed pause: the minimum whatever it costs, and then as many as
// fit the time available.
func (g *GarbageFirst) Take(available units.Millis) []Choice {
	var choices []Choice
	for len(g.queue) > 0 && len(choices) < g.most {
		next := g.queue[0]
		if available -= next.Cost; available < 0 && len(choices) >= g.least {
			break
		}
		choices = append(choices, next.Choose(ReasonGarbageFirst, 1-share(next.Live, g.regionSize)))
		g.queue = g.queue[1:]
	}
	return choices
}
