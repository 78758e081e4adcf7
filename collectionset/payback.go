package collectionset

import (
	"fmt"
	"slices"

	"github.com/regionsim/regionsim/units"
)

// Payback collects a whole compact group when the space that it expects back saves more later work than the
// copying costs now, and waiting would not pay better. It is this project's selector, and no JVM has it.
//
// It learns at what ages objects die from the nursery, from sweeps and from its own choices, so it takes no
// core samples and spends both budgets. A group may overdraw them, and the next collections then repay that.
//
// The zero value is ready for one run. It needs the view's prices, and chooses nothing without them.
type Payback struct {
	mortality mortality
	// promised is the garbage that the life table expected in its choices, as atRisk, and what they gave up,
	// as died. A sweep finds all garbage, but a partial collection only what no dead object outside it keeps.
	promised deaths
	// swept is the live bytes that the latest sweep found, or 0.
	swept units.Bytes
	// credit is the regions that it may still take. It is negative after an overdraft.
	credit int
}

// Select implements [Selector].
func (p *Payback) Select(view View) []Choice {
	if view.Price == nil || view.GlobalPrice == nil {
		return nil
	}
	p.learn(view)
	p.credit = min(p.credit, 0) + view.wholeBudget()
	if len(view.Candidates) == 0 || view.wholeBudget() == 0 {
		return nil
	}
	if p.credit <= 0 {
		view.because("an earlier group overdrew the budget, and that is still being repaid")
		return nil
	}
	ripe, passed := p.outlook(view).appraise()
	chosen := affordable(ripe, p.credit)
	if len(chosen) == 0 {
		view.because(passed)
	}
	choices := view.accept(chosen, ReasonPayback)
	p.credit -= len(choices)
	return choices
}

func (p *Payback) learn(view View) {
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

// outlook is what Payback expects in one pause.
type outlook struct {
	View
	hazards hazards
	// yield is the share of a group's garbage that collecting it finds.
	yield float64
	worth units.Millis
}

func (p *Payback) outlook(view View) outlook {
	oldest := view.MaxAge
	for _, c := range view.Candidates {
		oldest = max(oldest, c.Age)
	}
	o := outlook{View: view, hazards: p.mortality.hazards(int(oldest)), yield: 1}
	if p.promised.atRisk > 0 {
		o.yield = min(1, p.promised.died/p.promised.atRisk)
	}
	live := p.swept
	if live == 0 {
		live = units.Bytes(view.Regions-view.Free-view.Eden) * view.RegionSize
		for _, c := range view.Candidates {
			live -= units.Bytes(float64(c.ObjectBytes+c.LeafBytes) * (1 - o.aliveIn(c)))
		}
	}
	o.worth = view.worthOfRegion(max(0, live))
	return o
}

// aliveIn returns the share of a region's bytes that are expected to be alive.
func (o outlook) aliveIn(c Candidate) float64 {
	return o.hazards.survival(int(c.Age)-c.Untraced, int(c.Age))
}

// appraise returns the groups to collect now, and why the best of the others is not among them.
func (o outlook) appraise() (ripe []offer, passed string) {
	var waiting, losing []offer
	for _, group := range o.Groups() {
		switch f := o.forecast(group); {
		case f.now.freed == 0:
		case f.now.profit() <= 0:
			losing = append(losing, f.now)
		case o.paysToWait(f):
			waiting = append(waiting, f.now)
		default:
			ripe = append(ripe, f.now)
		}
	}
	switch {
	case len(waiting) > 0:
		return ripe, fmt.Sprintf("%v, but will pay better once more of it has died", slices.MinFunc(waiting, byReturn))
	case len(losing) > 0:
		return ripe, fmt.Sprintf("even the best age does not pay: %v", slices.MinFunc(losing, byReturn))
	}
	return ripe, "no age is expected to free a region"
}

// groupForecast is a group's offer now, and what it will be once only some share of its live bytes is left.
type groupForecast struct {
	now   offer
	later func(left float64) offer
}

func (o outlook) forecast(group []Candidate) groupForecast {
	var objects, leaves, liveObjects, liveLeaves float64
	var empty, full units.Millis
	for _, c := range group {
		alive := o.aliveIn(c)
		objects += float64(c.ObjectBytes)
		leaves += float64(c.LeafBytes)
		liveObjects += float64(alive * float64(c.ObjectBytes))
		liveLeaves += float64(alive * float64(c.LeafBytes))
		empty += o.Price(c.Region, 0)
		full += o.Price(c.Region, c.ObjectBytes)
	}
	later := func(left float64) offer {
		kept := blend(objects, float64(left*liveObjects), o.yield)
		return o.offerFor(group, Survivors{
			ObjectBytes: units.Bytes(kept),
			LeafBytes:   units.Bytes(blend(leaves, float64(left*liveLeaves), o.yield)),
			Price:       units.Millis(blend(float64(empty), float64(full), kept/max(1, objects))),
		}, o.worth)
	}
	return groupForecast{now: later(1), later: later}
}

// paysToWait reports whether a group will bring more at some later age. That counts only if no global mark
// phase has begun by then. The forecast of one is rough, so each partial collection is taken to be equally
// likely to be the last before it, with UntilMark of them to come on average.
func (o outlook) paysToWait(f groupForecast) bool {
	stillIdle := 1.0
	if o.UntilMark != NotInSight {
		stillIdle = float64(o.UntilMark) / float64(o.UntilMark+1)
	}
	chance, left := 1.0, 1.0
	for age := f.now.regions[0].Age + 1; age < o.MaxAge; age++ {
		chance, left = chance*stillIdle, left*(1-o.hazards[age])
		if units.Millis(chance)*f.later(left).profit() > f.now.profit() {
			return true
		}
	}
	return false
}
