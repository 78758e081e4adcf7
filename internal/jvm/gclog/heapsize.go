package gclog

import (
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// FixedHeap returns -Xmx for a run of Serial or Parallel whose heap had that size throughout, or else 0.
// Their logs leave out the empty survivor space, whose size Parallel changes, so [Pause.Committed]
// is less and may vary. Where the header does not say, a heap counts as fixed if it never grew.
func (r *Run) FixedHeap() units.Bytes {
	initial, limit := r.JVM.InitialHeap, r.JVM.MaxHeap
	if initial > 0 && limit > 0 {
		if initial < limit {
			return 0
		}
		return limit
	}
	first := &r.Pauses[0]
	whole := first.Committed + first.SurvivorLimit
	if !r.FromStart && len(r.Pauses) > 1 && r.Pauses[1].Kind == sim.Young {
		whole = first.Committed + r.Pauses[1].SurvivorLimit // it fills the space that was empty
	}
	if first.SurvivorLimit == 0 || limit > 0 && whole != limit {
		return 0
	}
	for p := range each(r.Pauses) {
		if p.Committed > whole || p.EdenTarget > 0 && p.oldSize() > first.oldSize() {
			return 0
		}
	}
	return whole
}

func (p *Pause) oldSize() units.Bytes { return p.Committed - p.EdenTarget - p.SurvivorLimit }

// peakCommitted counts as a simulated run does: all of a fixed heap, and otherwise what the log gives.
func (r *Run) peakCommitted(collector *Collector) (peak units.Bytes) {
	if collector != G1 && collector != Balanced {
		peak = r.FixedHeap()
	}
	for p := range each(r.Pauses) {
		if peak = max(peak, p.Committed); p.Balanced != nil {
			peak = max(peak, p.Balanced.CommittedBefore)
		}
	}
	return peak
}
