package simtest

import (
	"cmp"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/g1"
	"github.com/regionsim/regionsim/sim/zgc"
)

// Coverage counts what runs have been through, so that a test can require that it was not vacuous.
// The keys are the kinds of pause ("mixed") and of phase ("mark"), the reasons for choosing a region
// ("core-sample"), and:
//
//	case, pause           every run, and every pause
//	out-of-memory         a run that ended so
//	evacuation-failure    under Balanced, an abort
//	heap-growth, heap-shrinkage    a change of the committed size
//	stall, cancelled-phase         work beside the program that fell behind, or was called off
//	survivor-overflow     a pause that promoted objects for want of survivor space
//	revival               an unreachable object made reachable again
//	revival-in-marking    the same between the start of a marking and its sweep
//	overflow, stable, rebuild, arraylet-release, no-evacuation    Balanced
//	eager-reclaim, undone-cycle                                   G1
//	in-place, promotion-in-place, and the causes of cycles        ZGC
type Coverage map[string]int

func (c Coverage) add(other Coverage) {
	for key, count := range other {
		c[key] += count
	}
}

func (c Coverage) count(key string, reached bool) {
	if reached {
		c[key]++
	}
}

func (c Coverage) countPause(p, previous *sim.Pause) {
	c["pause"]++
	c[string(p.Kind)]++
	c.count("evacuation-failure", p.EvacuationFailed)
	c.count("heap-growth", p.CommittedAfter > cmp.Or(previous, p).CommittedAfter || p.CommittedAfter > p.CommittedBefore)
	c.count("heap-shrinkage",
		p.CommittedAfter < cmp.Or(previous, p).CommittedAfter || p.CommittedAfter < p.CommittedBefore)
	c.count("stall", len(p.Since.Stalls) > 0)
	for _, phase := range p.Since.Phases {
		c[string(phase.Kind)]++
		c.count("cancelled-phase", phase.Cancelled)
		if z := zgc.CollectionOf(phase.Own); z != nil && phase.Kind == sim.PhaseRelocate {
			c[string(z.Cause)]++
			c.count("in-place", z.InPlace > 0)
			c.count("promotion-in-place", z.PromotedInPlace > 0)
		}
	}
	c.count("survivor-overflow", p.Tenuring != nil && p.Tenuring.Overflow > 0)
	for _, choice := range p.CollectionSet {
		// A global collection's reason is also its kind.
		c.count(string(choice.Reason), string(choice.Reason) != string(sim.Global))
	}
	if b := p.Balanced; b != nil {
		c.count("overflow", b.Overflowed > 0)
		c.count("stable", b.Stabilized > 0)
		c.count("rebuild", b.MarkEnded && rebuilds(p))
		c.count("arraylet-release", b.LeavesFreed > 0)
		c.count("no-evacuation", b.NoEvacuation > 0)
	}
	if g := g1.PauseOf(p); g != nil {
		c.count("eager-reclaim", g.HumongousReclaimed > 0 && g.Phase != "")
		c.count("undone-cycle", g.CycleUndone)
	}
}

func rebuilds(p *sim.Pause) bool {
	for id, before := range p.Before {
		if before.Tracking == heap.Rebuilding && p.After[id].Tracking == heap.Complete {
			return true
		}
	}
	return false
}

// marksAfter reports whether a marking waits for its sweep after a pause.
func marksAfter(p *sim.Pause, before bool) bool {
	if p.Balanced != nil {
		return p.Balanced.Marking || p.Balanced.MarkEnded
	}
	return p.CycleStarted || before && p.Kind != sim.Remark && p.Kind != sim.Full
}
