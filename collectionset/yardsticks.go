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
