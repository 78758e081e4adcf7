package collectionset

import "slices"

// The yardsticks need no history, so they spend the core-sampling budget as well: all selectors
// are then compared on the same number of regions.
func (v View) wholeBudget() int { return max(0, v.Budget+v.CoreSampleBudget) }

// NurseryOnly chooses nothing. It is the floor that a selector has to beat.
type NurseryOnly struct{}

// Select implements [Selector].
func (NurseryOnly) Select(View) []Choice { return nil }

// OldestFirst spends both budgets on the oldest candidates.
type OldestFirst struct{}

// Select implements [Selector].
func (OldestFirst) Select(view View) []Choice {
	age := func(c Candidate) float64 { return float64(c.Age) }
	return best(view.Candidates, view.wholeBudget(), -1, ReasonOldestFirst, age)
}

// Random spends both budgets by lot. It needs the view's Rand.
type Random struct{}

// Select implements [Selector].
func (Random) Select(view View) []Choice {
	if view.Rand == nil {
		return nil
	}
	left := slices.Clone(view.Candidates)
	choices := make([]Choice, min(view.wholeBudget(), len(left)))
	for i := range choices {
		drawn := i + view.Rand.IntN(len(left)-i)
		left[i], left[drawn] = left[drawn], left[i]
		choices[i] = left[i].Choose(ReasonRandom, 0)
	}
	return choices
}

// Oracle spends both budgets on the regions with the most true garbage, and takes only those that
// pay: a region must cost less to collect than its garbage would cost to find by marking the whole heap.
// It knows the present and not the future, so waiting can be better still.
//
// It needs the view's TrueLive. In a view without prices, a region pays if it has MinGain of garbage.
type Oracle struct{}

// Select implements [Selector].
func (Oracle) Select(view View) []Choice {
	if view.TrueLive == nil {
		return nil
	}
	garbage := func(c Candidate) float64 {
		return float64(c.ObjectBytes-view.TrueLive(c.Region)) / float64(view.RegionSize)
	}
	if view.Price == nil || view.GlobalPrice == nil || view.TrueHeapLive == nil {
		return best(view.Candidates, view.wholeBudget(), view.MinGain, ReasonOracle, garbage)
	}
	worth := view.worthOfRegion()
	paying := slices.DeleteFunc(slices.Clone(view.Candidates), func(c Candidate) bool {
		return float64(view.Price(c.Region, view.TrueLive(c.Region))) >= garbage(c)*worth
	})
	return best(paying, view.wholeBudget(), 0, ReasonOracle, garbage)
}

// worthOfRegion returns the milliseconds that a region's worth of garbage saves. Left alone, garbage fills
// what the live objects, eden and the room for its survivors leave of the heap, and then all must be marked.
func (v View) worthOfRegion() float64 {
	live := v.TrueHeapLive()
	room := float64(v.Regions-v.Nursery) - float64(live)/float64(v.RegionSize)
	return float64(v.GlobalPrice(live)) / max(1, room)
}
