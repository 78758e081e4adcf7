package collectionset

import (
	"slices"

	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/units"
)

// Oracle makes the trade of [Payback] with the truth in place of an estimate: it collects those regions of a
// compact group whose return, nepotism included, saves more than their copying costs. It has the same budget.
//
// It knows the present and not what its choice leads to, so alone it is no bound. The selector that
// scenarios call "oracle" rehearses the run with several of these, with Payback, and with no selector.
//
// It needs the view's prices and its three true figures, and chooses nothing without them.
type Oracle struct {
	// Markup is added to the worth of a free region, as a share of it. It stands for what a global mark
	// phase brings with it besides marking: defragmentation, aborts, and nepotism until the sweep.
	Markup float64
}

// Select implements [Selector].
func (o Oracle) Select(view View) []Choice {
	knows := view.TrueLive != nil && view.TrueHeapLive != nil && view.TrueSurvivors != nil
	if !knows || view.Price == nil || view.GlobalPrice == nil || view.wholeBudget() == 0 {
		return nil
	}
	if len(view.Candidates) == 0 {
		return nil
	}
	worth := view.worthOfRegion(view.TrueHeapLive()) * units.Millis(1+o.Markup)
	groups := view.payingRegions(worth)
	// A group that is left out may keep part of another alive, so the rest are traced again without it.
	for len(groups) > 0 {
		offers := view.trueOffers(groups, worth)
		if len(offers) == len(groups) {
			offers = affordable(offers, view.wholeBudget())
		}
		if len(offers) == len(groups) {
			return view.accept(offers, ReasonOracle)
		}
		groups = groups[:0]
		for _, paying := range offers {
			groups = append(groups, paying.regions)
		}
	}
	return nil
}

// payingRegions returns the regions of each group whose garbage is worth more than it costs to copy the rest.
func (v View) payingRegions(worth units.Millis) (paying [][]Candidate) {
	for _, group := range v.Groups() {
		group = slices.DeleteFunc(group, func(c Candidate) bool {
			live := v.TrueLive(c.Region)
			return v.worthOfSpace(v.RegionSize-live, worth) <= v.Price(c.Region, live)
		})
		if len(group) > 0 {
			paying = append(paying, group)
		}
	}
	return paying
}

// trueOffers returns the groups that would pay if all were collected together.
func (v View) trueOffers(groups [][]Candidate, worth units.Millis) (offers []offer) {
	var set []region.ID
	for _, c := range slices.Concat(groups...) {
		set = append(set, c.Region)
	}
	survivors := v.TrueSurvivors(set)
	asked := func(c Candidate) bool { _, found := survivors[c.Region]; return found }
	for _, group := range groups {
		var kept Survivors
		for _, c := range group {
			kept.add(survivors[c.Region])
		}
		if o := v.offerFor(group, kept, worth); o.profit() > 0 {
			o.partOfGroup = slices.ContainsFunc(v.Candidates, func(c Candidate) bool {
				return compareGroups(c, group[0]) == 0 && !asked(c)
			})
			offers = append(offers, o)
		}
	}
	return offers
}
