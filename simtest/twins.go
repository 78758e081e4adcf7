package simtest

import (
	"context"
	"fmt"
	"reflect"
	"slices"

	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
)

// history is all that can be seen of a run.
type history struct {
	pauses  []*sim.Pause // nil if nothing observed it
	summary sim.Summary
	regions []sim.RegionState
}

// compareTwins replays the program as a script without the verifier, once with an observer that
// asks for no detail and once with none. Both must go exactly as the trial did.
func (t *trial) compareTwins() error {
	replay := withScript(t.settings, t.model.done.script())
	replay.Verify = false
	want := history{t.pauses, t.simulator.Summary(), t.simulator.Regions(0)}
	for _, observed := range []bool{true, false} {
		got, err := record(replay, observed)
		if err != nil {
			return err
		}
		difference := want.difference(got)
		if difference == "" {
			continue
		}
		f := findings{when: "in a second run"}
		if again, err := record(replay, observed); err != nil || got.difference(again) != "" {
			f.add(invariantDeterminism, "the same settings and program differ in %s", difference)
		} else {
			f.add(invariantObservers, "without the verifier and the details, the run differs in %s", difference)
		}
		return f.err()
	}
	return nil
}

func record(s scenario.Scenario, observed bool) (h history, err error) {
	run, err := s.NewRun()
	if err != nil {
		return h, err
	}
	if observed {
		run.Simulator.Observe(func(p *sim.Pause) error {
			h.pauses = append(h.pauses, p)
			return nil
		}, 0)
	}
	h.summary, err = run.Execute(context.Background())
	h.regions = run.Simulator.Regions(0)
	return h, err
}

// difference names the first place where two histories part, or is empty.
func (h history) difference(other history) string {
	for i := range min(len(h.pauses), len(other.pauses)) {
		if !reflect.DeepEqual(withoutDetail(*h.pauses[i]), withoutDetail(*other.pauses[i])) {
			return fmt.Sprintf("pause %d (%s)", i, h.pauses[i].Kind)
		}
	}
	switch {
	case !reflect.DeepEqual(h.summary, other.summary):
		return fmt.Sprintf("the summary: %+v against %+v", h.summary, other.summary)
	case !slices.Equal(h.regions, other.regions):
		return "the regions at the end"
	}
	return ""
}

func withoutDetail(p sim.Pause) *sim.Pause {
	p.Before, p.After, p.Moves, p.FloatingGarbage = nil, nil, nil, 0
	if p.Balanced != nil {
		figures := *p.Balanced
		figures.RememberedSets = nil
		figures.RememberedBefore, figures.RememberedAfter = sim.RememberedTotals{}, sim.RememberedTotals{}
		p.Balanced = &figures
	}
	// A selector may score a region 0/0, and NaN equals nothing.
	p.CollectionSet = slices.Clone(p.CollectionSet)
	for i := range p.CollectionSet {
		p.CollectionSet[i].Score = 0
	}
	return &p
}
