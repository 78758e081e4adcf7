package scenario_test

import (
	"context"
	"testing"

	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/scenario"
)

func TestARunSaysWhetherItsSelectorWasClairvoyant(t *testing.T) {
	named := func(name string, look func(collectionset.View)) collector.Policy {
		return collector.NamePolicy(name, func() collectionset.Selector {
			return collectionset.SelectorFunc(func(view collectionset.View) []collectionset.Choice {
				look(view)
				return nil
			})
		})
	}
	declared := named("declared", func(collectionset.View) {})
	declared.Clairvoyant = true
	added := []collector.Policy{
		declared,
		named("blind", func(collectionset.View) {}),
		named("peeks", func(view collectionset.View) { view.TrueHeapLive() }),
	}
	for name, want := range map[string]struct{ before, after bool }{
		"rate-of-return": {false, false},
		"oracle":         {true, true},
		"declared":       {true, true},
		"blind":          {false, false},
		"peeks":          {false, true},
	} {
		var catalog scenario.Catalog
		for _, policy := range added {
			if err := catalog.AddPolicy("balanced.selector", policy); err != nil {
				t.Fatal(err)
			}
		}
		s, err := catalog.Load("demo")
		if err != nil {
			t.Fatal(err)
		}
		if err := s.Set("balanced.selector", name); err != nil {
			t.Fatal(err)
		}
		run, err := s.NewRun()
		if err != nil {
			t.Fatal(err)
		}
		measured, err := run.Measure(context.Background())
		if err != nil || s.Clairvoyant() != want.before || measured.Clairvoyant != want.after {
			t.Errorf("%s: clairvoyant is %v before the run and %v after it, want %+v (error: %v)",
				name, s.Clairvoyant(), measured.Clairvoyant, want, err)
		}
	}
}
