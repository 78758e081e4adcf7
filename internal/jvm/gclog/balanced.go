package gclog

import (
	"iter"

	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// BalancedSummary is the part of a [Summary] that only Balanced's log has.
type BalancedSummary struct {
	// EdenCopied and OtherCopied add up to the bytes copied forward.
	EdenCopied  *units.Bytes `json:"eden_copied_bytes,omitempty"`
	OtherCopied *units.Bytes `json:"other_copied_bytes,omitempty"`
	// OtherRegions were collected besides eden, in all partial collections.
	OtherRegions *int `json:"other_regions,omitempty"`
	// Overflowed and Stable are the most regions that any pause left with such a remembered set.
	Overflowed  *int `json:"overflowed_regions,omitempty"`
	Stable      *int `json:"stable_regions,omitempty"`
	Unsatisfied int  `json:"unsatisfied_allocations,omitempty"`
}

// tally adds up a figure that some pauses may lack.
type tally[T int | units.Bytes] struct {
	total        T
	read, unread int
}

func (t *tally[T]) add(value T, read bool) {
	if read {
		t.total, t.read = t.total+value, t.read+1
	} else {
		t.unread++
	}
}

// report returns nil if most pauses lack the figure, and lists it as estimated if any does.
func (t *tally[T]) report(s *Summary, key string) *T {
	if t.unread > t.read {
		return nil
	}
	if t.unread > 0 {
		s.Estimated = append(s.Estimated, key)
	}
	return &t.total
}

func (s *Summary) addBalanced(pauses iter.Seq[*Pause]) {
	var allocated, survived, eden, others tally[units.Bytes]
	var aborts, regions tally[int]
	for p := range pauses {
		s.addRemembered(p.Balanced.Remembered)
		if p.Kind != sim.MarkIncrement {
			allocated.add(p.Allocated, !p.AllocationUnread)
		}
		if p.Kind != sim.Partial {
			continue
		}
		exact := p.Basis == Exact
		survived.add(p.Survived, exact)
		eden.add(p.Balanced.FromEden.Copied, exact)
		others.add(p.Balanced.FromOthers.Copied, exact)
		regions.add(p.Balanced.FromOthers.Regions, exact && !p.Balanced.RegionsUnread)
		if p.EvacuationFailed {
			aborts.add(1, true)
		} else {
			aborts.add(0, p.Balanced.Traced)
		}
	}
	if allocated.read > 0 { // mark increments alone do not say
		s.Allocated = allocated.report(s, "bytes_allocated")
	}
	s.Survived = survived.report(s, "survivor_bytes")
	s.EdenCopied, s.OtherCopied = eden.report(s, "eden_copied_bytes"), others.report(s, "other_copied_bytes")
	s.OtherRegions, s.EvacuationFailures = regions.report(s, "other_regions"), aborts.report(s, "evacuation_failures")
}

func (s *Summary) addRemembered(after *sim.RememberedTotals) {
	if after == nil {
		return
	}
	if s.Overflowed == nil {
		s.Overflowed, s.Stable = new(int), new(int)
	}
	*s.Overflowed, *s.Stable = max(*s.Overflowed, after.Overflowed), max(*s.Stable, after.Stable)
}
