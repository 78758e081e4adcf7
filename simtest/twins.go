package simtest

import (
	"context"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
)

// twin is a way to run a trial's program again, as a script.
type twin struct {
	observed bool
	// watched has the verifier and every detail on, as the trial did.
	watched bool
}

// history is all that can be seen of a run.
type history struct {
	pauses  []*sim.Pause // nil if nothing observed it
	summary sim.Summary
	regions []sim.RegionState
	// err is what stopped the script. A run that goes its own way may reclaim an object that a later step needs.
	err error
}

// divergence is a twin that did not go as its trial did.
type divergence struct {
	twin
	history
	where string
}

func (t *trial) history() history {
	return history{pauses: t.pauses, summary: t.simulator.Summary(), regions: t.simulator.Regions(0)}
}

func (t *trial) replay() scenario.Scenario { return withScript(t.settings, t.model.done.script()) }

// diverges runs the program without the verifier, once with an observer that asks for no detail and
// once with none. It returns nil if both go exactly as the trial did.
func (t *trial) diverges() *divergence {
	replay, want := t.replay(), t.history()
	for _, way := range []twin{{observed: true}, {}} {
		got := way.record(replay)
		if where := want.difference(got); where != "" {
			return &divergence{way, got, where}
		}
	}
	return nil
}

// repeats is how often a trial and its twin must each repeat themselves before their difference is
// put down to the observers. Chance passes for that less than once in 4^repeats.
const repeats = 8

// compareTwins tells a run that depends on chance from one that depends on who watches it.
func (t *trial) compareTwins() error {
	d := t.diverges()
	if d == nil {
		return nil
	}
	replay, want := t.replay(), t.history()
	for range repeats {
		if d.difference(d.record(replay)) != "" ||
			want.difference(twin{observed: true, watched: true}.record(replay)) != "" {
			return d.breaks(invariantDeterminism)
		}
	}
	return d.breaks(invariantObservers)
}

// compareSeeds holds added code to its word that it draws nothing, on which compare runs it only once.
func (t *trial) compareSeeds() error {
	replay := t.replay()
	if !replay.UsesAddedCode() {
		return nil
	}
	replay.Seed++
	want, got := t.history(), twin{}.record(replay)
	want.summary.Seed++
	where := want.difference(got)
	if where == "" || replay.Seeded() {
		return nil
	}
	f := findings{when: "under another seed"}
	f.add(invariantSeed, "the run differs in %s; a collector or a policy that draws on the seed must set Seeded", where)
	return f.err()
}

func (d *divergence) breaks(invariant heap.Invariant) error {
	f := findings{when: "in a second run"}
	if invariant == invariantObservers {
		f.add(invariant, "without the verifier and the details, the run differs in %s", d.where)
	} else {
		f.add(invariant, "the collector or a policy is nondeterministic: the same settings and program differ in %s; "+
			"look for global randomness, a range over a map, or state that outlives a run", d.where)
	}
	return f.err()
}

func (w twin) record(s scenario.Scenario) (h history) {
	defer catchPanic(&h.err)
	s.Verify = w.watched
	run, err := s.NewRun()
	if err != nil {
		return history{err: err}
	}
	var detail sim.Detail
	if w.watched {
		detail = everyDetail
	}
	if w.observed {
		run.Simulator.Observe(func(p *sim.Pause) error {
			h.pauses = append(h.pauses, p)
			return nil
		}, detail)
	}
	h.summary, h.err = run.Execute(context.Background())
	h.regions = run.Simulator.Regions(0)
	return h
}

// difference names the first place where two histories part, or is empty.
func (h history) difference(other history) string {
	for i := range min(len(h.pauses), len(other.pauses)) {
		if !reflect.DeepEqual(withoutDetail(*h.pauses[i]), withoutDetail(*other.pauses[i])) {
			return fmt.Sprintf("pause %d (%s)", i, h.pauses[i].Kind)
		}
	}
	switch {
	case h.err == nil && other.err != nil:
		return fmt.Sprintf("that it stops with the error %q", other.err)
	case !reflect.DeepEqual(h.summary, other.summary):
		return fmt.Sprintf("the summary: %+v against %+v", h.summary, other.summary)
	case !slices.Equal(h.regions, other.regions):
		return "the regions at the end"
	}
	return ""
}

func withoutDetail(p sim.Pause) *sim.Pause {
	p.Before, p.After, p.Moves, p.FloatingGarbage = nil, nil, nil, 0
	p.Since.Phases = slices.Clone(p.Since.Phases)
	for i := range p.Since.Phases {
		p.Since.Phases[i].Moves = nil
	}
	if p.Balanced != nil {
		figures := *p.Balanced
		figures.RememberedSets = nil
		figures.RememberedBefore, figures.RememberedAfter = sim.RememberedTotals{}, sim.RememberedTotals{}
		p.Balanced = &figures
	}
	p.Decisions = slices.Clone(p.Decisions)
	for i := range p.Decisions {
		d := &p.Decisions[i]
		d.Inputs = slices.Clone(d.Inputs)
		clearNaN(&d.Choice.Value)
		for j := range d.Inputs {
			clearNaN(&d.Inputs[j].Value)
		}
	}
	return &p
}

// clearNaN is for a policy's figure, which may be 0/0 and would then equal nothing.
func clearNaN(value *float64) {
	if math.IsNaN(*value) {
		*value = 0
	}
}
