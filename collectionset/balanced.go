package collectionset

import (
	"cmp"
	"slices"

	"github.com/regionsim/regionsim/region"
)

// RateOfReturn is the selector that OpenJ9's TGC table was written for. It goes through the groups
// from the best return down, and gives each that share of the budget still left, so part of the
// budget often stays unspent. Then it takes a [CoreSample]. Ties go to the lower context, then
// the lower age.
type RateOfReturn struct{}

// Select implements [Selector].
func (RateOfReturn) Select(view View) []Choice {
	var choices []Choice
	if budget := view.Budget; budget > 0 {
		groups := view.Groups()
		bySurvival := func(a, b []Candidate) int { return cmp.Compare(a[0].SurvivalRate, b[0].SurvivalRate) }
		slices.SortStableFunc(groups, bySurvival)
		for _, group := range groups {
			rate := 1 - min(1, group[0].SurvivalRate)
			for _, candidate := range stride(group, int(float64(budget)*rate)) {
				choices = append(choices, candidate.Choose(ReasonRateOfReturn, rate))
				budget--
			}
		}
	}
	return append(choices, CoreSample(view, choices)...)
}

// ProjectedSurvival is OpenJ9's default selector. It takes the regions with the most projected
// garbage, as long as that is above the view's MinGain, and then a [CoreSample]. Ties go to the
// lower address.
type ProjectedSurvival struct{}

// Select implements [Selector].
func (ProjectedSurvival) Select(view View) []Choice {
	choices := best(view.Candidates, view.Budget, view.MinGain, ReasonProjectedSurvival, func(c Candidate) float64 {
		return float64(c.ObjectBytes-c.ProjectedLive) / float64(view.RegionSize)
	})
	return append(choices, CoreSample(view, choices)...)
}

// CoreSample spends the view's CoreSampleBudget on the groups from which nothing was chosen,
// largest first. It is how a group that has never been collected gets its first measurement.
func CoreSample(view View, chosen []Choice) []Choice {
	budget := view.CoreSampleBudget
	if budget <= 0 {
		return nil
	}
	taken := make(map[region.ID]bool, len(chosen))
	for _, choice := range chosen {
		taken[choice.Region] = true
	}
	groups := slices.DeleteFunc(view.Groups(), func(group []Candidate) bool {
		return slices.ContainsFunc(group, func(c Candidate) bool { return taken[c.Region] })
	})
	slices.SortStableFunc(groups, func(a, b []Candidate) int { return cmp.Compare(len(b), len(a)) })
	total := 0
	for _, group := range groups {
		total += len(group)
	}
	var choices []Choice
	for _, group := range groups {
		if budget <= 0 {
			break
		}
		for _, candidate := range stride(group, max(1, budget*len(group)/total)) {
			choices = append(choices, candidate.Choose(ReasonCoreSample, float64(len(group))/float64(total)))
			budget--
		}
	}
	return choices
}
