package collectionset

import "github.com/regionsim/regionsim/units"

// OpenJ9's weights (CompactGroupPersistentStats).
const (
	projectionWeight    = 0.2  // of a collection of the whole group, in ProjectedSurvivalRate
	leastObservedRate   = 0.01 // so that a projection can recover from a collection with no survivor
	unknownObservedRate = 0.5
	olderGroupWeight    = 0.7
)

// History is what one compact group's collections have shown. Each rate is a share from 0 to 1.
type History struct {
	// SurvivalRate is the share of the group that survives a collection. A collection replaces as
	// much of it as it takes of the group; time alone does not decay it.
	SurvivalRate float64
	// WeightedSurvivalRate is SurvivalRate, lowered where older groups of the context survive less.
	WeightedSurvivalRate float64
	// ProjectedSurvivalRate is the share expected to survive from one partial collection to the next.
	ProjectedSurvivalRate float64
}

// NewHistory returns the history of a group never collected, in which everything survives.
func NewHistory() History { return History{1, 1, 1} }

// Sample is one collection's measurement of a compact group.
type Sample struct {
	// ObjectBytes is the whole group's, Collected the part in the collection, and Survived what was left of that.
	ObjectBytes, Collected, Survived units.Bytes
	// ProjectedLive is the whole group's, and ProjectedCollected the part in the collection.
	// PreviouslyProjected is that part before this collection decayed it.
	ProjectedLive, ProjectedCollected, PreviouslyProjected units.Bytes
}

// Record learns from a sample. One that collected nothing teaches nothing.
func (h *History) Record(s Sample) {
	if s.Collected <= 0 {
		return
	}
	h.SurvivalRate = blend(h.SurvivalRate, share(s.Survived, s.Collected), share(s.Collected, s.ObjectBytes))
	if s.ProjectedCollected <= 0 {
		return
	}
	observed := unknownObservedRate
	if s.PreviouslyProjected > 0 {
		observed = share(s.Survived, s.PreviouslyProjected)
	}
	if observed == 0 {
		observed = leastObservedRate
	}
	weight := projectionWeight * share(s.ProjectedCollected, s.ProjectedLive)
	h.ProjectedSurvivalRate = blend(h.ProjectedSurvivalRate, observed, weight)
}

// Weigh updates WeightedSurvivalRate for the groups of one context, which are indexed by age.
func Weigh(byAge []History) {
	older := 1.0
	for age := len(byAge) - 1; age >= 0; age-- {
		h := &byAge[age]
		h.WeightedSurvivalRate = min(h.SurvivalRate, blend(h.SurvivalRate, older, olderGroupWeight))
		older = h.WeightedSurvivalRate
	}
}

func share(part, whole units.Bytes) float64 {
	if part >= whole {
		return 1
	}
	return float64(part) / float64(whole)
}

// blend rounds each product, so that fused multiply-add cannot change the result.
func blend(old, sample, weight float64) float64 {
	return float64((1-weight)*old) + float64(weight*sample)
}
