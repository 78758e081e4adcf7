package scenario

import (
	"maps"
	"slices"

	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/internal/base/suggest"
)

const (
	defaultSelector = "rate-of-return"
	randomSelector  = "random"
)

// builtinSelectors keep no state, so one of each serves every run.
var builtinSelectors = map[string]collectionset.Selector{
	defaultSelector:      collectionset.RateOfReturn{},
	"projected-survival": collectionset.ProjectedSurvival{},
	"nursery-only":       collectionset.NurseryOnly{},
	"oldest-first":       collectionset.OldestFirst{},
	randomSelector:       collectionset.Random{},
	"oracle":             collectionset.Oracle{},
}

// AddSelector makes a name valid for the key balanced.selector. Each run gets a selector of its
// own from newSelector, so a selector may keep state.
func (s *Scenario) AddSelector(name string, newSelector func() collectionset.Selector) {
	selectors := map[string]func() collectionset.Selector{}
	maps.Copy(selectors, s.selectors)
	selectors[name] = newSelector
	s.selectors = selectors
}

// Selectors returns the names that the key balanced.selector takes, in alphabetical order.
func (s Scenario) Selectors() []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(builtinSelectors)), maps.Keys(s.selectors))
	slices.Sort(names)
	return slices.Compact(names)
}

// selectorName returns the proper spelling of the selector's name, if it has one.
func (s Scenario) selectorName() (string, bool) {
	if s.Selector == "" {
		return defaultSelector, true
	}
	return suggest.Choice(s.Selector, s.Selectors())
}

func (s Scenario) newSelector() (collectionset.Selector, error) {
	name, ok := s.selectorName()
	factory, added := s.selectors[name]
	switch {
	case s.Balanced.Selector != nil:
		return s.Balanced.Selector, nil
	case !ok:
		return nil, s.refuse("balanced.selector", "there is no selector %.40q; %s", s.Selector, suggest.Fix(s.Selector, s.Selectors()))
	case !added:
		return builtinSelectors[name], nil
	case factory != nil:
		if selector := factory(); selector != nil {
			return selector, nil
		}
	}
	return nil, s.refuse("balanced.selector", "the function that was added for %s gives no selector", name)
}
