package collectionset

import (
	"slices"

	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/units"
)

// Oracle makes the trade of [Payback] with the truth in place of an estimate: it collects the compact groups
// whose return, nepotism included, saves more than their copying costs. It spends both budgets.
//
// It knows the present and not what its choice leads to, so alone it is no bound. The selector that
// scenarios call "oracle" rehearses the run with several of these, and with none.
//
// It needs the view's prices and its three true figures, and chooses nothing without them.
type Oracle struct {
	// Markup is added to the worth of a free region, as a share of it. It stands for what a global mark
	// phase brings with it besides marking: defragmentation, aborts, and nepotism until the sweep.
	Markup float64
	// Within, unless it is 0, lets garbage grow until the next global mark phase is at most so many
	// partial collections away, or its group is about to reach the maximum age.
	Within int
	// ByRegion leaves out those regions of a group that would not pay for themselves.
	ByRegion bool
}

// Select implements [Selector].
func (o Oracle) Select(view View) []Choice {
	knows := view.TrueLive != nil && view.TrueHeapLive != nil && view.TrueSurvivors != nil
	if !knows || view.Price == nil || view.GlobalPrice == nil || view.wholeBudget() == 0 {
		return nil
	}
	if o.Within > 0 && (view.UntilMark == NotInSight || view.UntilMark > o.Within) {
		canWait := func(c Candidate) bool { return c.Age+1 < view.MaxAge }
		view.Candidates = slices.DeleteFunc(slices.Clone(view.Candidates), canWait)
	}
	if len(view.Candidates) == 0 {
		return nil
	}
	worth := view.worthOfRegion(view.TrueHeapLive()) * units.Millis(1+o.Markup)
	groups := view.Groups()
	if o.ByRegion {
		groups = view.payingRegions(groups, worth)
	}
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
func (v View) payingRegions(groups [][]Candidate, worth units.Millis) (paying [][]Candidate) {
	for _, group := range groups {
		group = slices.DeleteFunc(group, func(c Candidate) bool {
			live := v.TrueLive(c.Region)
			saving := worth * units.Millis(v.RegionSize-live) / units.Millis(v.RegionSize)
			return saving <= v.Price(c.Region, live)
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
	for _, group := range groups {
		var kept Survivors
		for _, c := range group {
			s := survivors[c.Region]
			kept.ObjectBytes += s.ObjectBytes
			kept.LeafBytes += s.LeafBytes
			kept.Price += s.Price
		}
		if o := v.offerFor(group, kept, worth); o.profit() > 0 {
			offers = append(offers, o)
		}
	}
	return offers
}
