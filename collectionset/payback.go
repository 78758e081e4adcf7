package collectionset

import (
	"slices"

	"github.com/regionsim/regionsim/units"
)

// Payback collects a compact group when the space that it expects back saves more later work than the copying
// costs now, and waiting would not pay better. It is this project's selector, and no JVM has it.
//
// It takes the whole group, since dead objects in a region left out would keep much of the rest alive. But where
// a sweep has left regions nearly empty, it may take those alone.
//
// It learns at what ages objects die from the nursery, from sweeps and from its own choices, so it takes no
// core samples. It spends both budgets, and counts them in regions of survivors.
//
// The zero value is ready for one run. It needs the view's prices, and chooses nothing without them.
type Payback struct {
	mortality mortality
	// promised is the garbage that the life table expected in its choices, as atRisk, and what they gave up,
	// as died. A sweep finds all garbage, but a partial collection only what no dead object outside it keeps.
	promised deaths
	// swept is the live bytes that the latest sweep found, or 0.
	swept units.Bytes
}

// Select implements [Selector].
func (p *Payback) Select(view View) []Choice {
	if view.Price == nil || view.GlobalPrice == nil {
		return nil
	}
	p.learnFromCollection(view)
	p.learnFromSweep(view)
	if len(view.Candidates) == 0 || view.wholeBudget() == 0 {
		return nil
	}
	paying, whyNot := p.outlook(view).appraise()
	if len(paying) == 0 {
		view.because(whyNot)
	}
	return view.accept(affordable(paying, view.wholeBudget()), ReasonPayback)
}

func (p *Payback) learnFromCollection(view View) {
	own := slices.DeleteFunc(slices.Clone(view.Last), func(r Result) bool { return r.Reason != ReasonPayback })
	if spans := spansOf(own, view.MaxAge); len(spans) > 0 {
		var latest deaths
		expected := p.mortality.hazards(int(view.MaxAge))
		for _, s := range spans {
			latest.atRisk += float64(s.atRisk * (1 - expected.survival(s.from, s.to)))
			latest.died += s.died
		}
		p.promised = p.promised.then(latest)
	}
	// Defragmentation picks the emptiest regions of a group, which are no fair sample of it.
	unbiased := slices.DeleteFunc(slices.Clone(view.Last), func(r Result) bool {
		return r.Reason == ReasonDefragmentation
	})
	p.mortality.learn(spansOf(unbiased, view.MaxAge))
}

func (p *Payback) learnFromSweep(view View) {
	if len(view.Swept) == 0 {
		return
	}
	p.mortality.learn(spansOf(view.Swept, view.MaxAge))
	// A selector that has stopped choosing would never learn that choosing pays again.
	p.promised.died = blend(p.promised.died, p.promised.atRisk, projectionWeight)
	p.swept = 0
	for _, r := range view.Swept {
		p.swept += r.After
	}
}

func (p *Payback) outlook(view View) outlook {
	o := outlook{View: view, measured: p.mortality.oldest(), yield: 1}
	oldest := view.MaxAge
	for _, c := range view.Candidates {
		oldest = max(oldest, c.Age)
	}
	o.hazards = p.mortality.hazards(int(oldest))
	if p.promised.atRisk > 0 {
		o.yield = min(1, p.promised.died/p.promised.atRisk)
	}
	live := p.swept
	if live == 0 {
		live = o.expectedLive()
	}
	o.worth, o.stake = view.worthOfRegion(live), guessShare*view.GlobalPrice(live)
	return o
}
