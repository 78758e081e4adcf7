package scenario

import (
	"context"
	"errors"
	"math/rand/v2"

	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/sim"
)

const selectorKey = "balanced.selector"

// AddSelector is [Scenario.AddPolicy] for a selector with no settings. Each run gets a selector of
// its own from newSelector, so a selector may keep state.
func (s *Scenario) AddSelector(name string, newSelector func() collectionset.Selector) {
	_ = s.AddPolicy(selectorKey, collector.NamePolicy(name, newSelector)) // such a policy always fits
}

// Selectors returns the names that the key balanced.selector takes, in alphabetical order.
func (s Scenario) Selectors() []string { return s.Choices(selectorKey) }

// Seeded reports whether another seed could give another result.
//
// A selector that was added may draw on View.Rand without saying so. To find out, Seeded runs the
// scenario up to the first draw, which for one that never draws is a whole run.
func (s Scenario) Seeded() bool {
	if s.Workload.Synthetic != nil || s.Workload.Perturb || s.Definition().Seeded {
		return true
	}
	// A selector given as a value may keep state, which a trial would change.
	if s.Collector == Balanced && s.Balanced.Selector != nil {
		return true
	}
	for slot, policy := range s.chosenPolicies() {
		isSelector := string(s.Collector)+"."+slot.Key == selectorKey
		if policy.Seeded || isSelector && s.isAdded(slot, policy) && s.selectorDraws(slot, policy) {
			return true
		}
	}
	return false
}

// selectorDraws tries a selector. A run that draws nothing is the same under every seed. Where the
// trial cannot be made or does not finish, the selector may draw.
func (s Scenario) selectorDraws(slot collector.Slot, policy collector.Policy) bool {
	if _, err := s.TraceDigest(); err != nil {
		return true // a stream would be used up
	}
	if err := slot.Fill(string(Balanced), &s.Balanced, policy, s.Config, s.policyConfig(policy)); err != nil {
		return true
	}
	watch := &drawWatch{selector: s.Balanced.Selector}
	s.Balanced.Selector, s.Verify = watch, false
	run, err := s.NewRun()
	if err != nil {
		return true
	}
	run.Simulator.Observe(watch.stopAtDraw, 0)
	summary, err := run.Execute(context.Background())
	return err != nil || watch.drew || summary.Outcome != sim.OK
}

// drawWatch stands between a selector and View.Rand.
type drawWatch struct {
	selector collectionset.Selector
	source   rand.Source
	drew     bool
}

func (w *drawWatch) Select(view collectionset.View) []collectionset.Choice {
	w.source, view.Rand = view.Rand, rand.New(w)
	return w.selector.Select(view)
}

func (w *drawWatch) Uint64() uint64 {
	w.drew = true
	return w.source.Uint64()
}

func (w *drawWatch) stopAtDraw(*sim.Pause) error {
	if w.drew {
		return errors.New("the selector drew")
	}
	return nil
}
