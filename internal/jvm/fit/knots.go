package fit

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/regionsim/regionsim/internal/jvm/logged"
	"github.com/regionsim/regionsim/units"
)

// The scenario follows the live set through a few of its levels, the knots, and has a phase from each
// to the next.
const (
	// knotTolerance is how far, as a share of the peak, the live set may stray from the line
	// between two knots. Lowering it gives longer scenario files.
	knotTolerance = 0.06
	// noiseShare is the share of the heap below which a change of the live set is never worth a knot.
	noiseShare = 0.01
	// maxKnots bounds the knots that are placed for that, and maxRequested those for the
	// collections that a full heap did not cause. More of those are spread evenly over each phase.
	maxKnots     = 96
	maxRequested = 400
)

// knots returns levels from the clock's start to its end, at sizes that are short to write. They
// include the requested ones.
func (m *model) knots(live, requested []level) []level {
	start := level{}
	if m.inherited > 0 {
		start.total = min(live[0].total, float64(m.inherited))
		start.large = min(live[0].large, start.total)
	}
	knots := []level{start}
	for _, end := range m.phaseEnds() {
		knots = append(knots, levelAt(live, end))
	}
	knots = append(knots, requested...)
	slices.SortStableFunc(knots, byClock)
	peak := slices.MaxFunc(live, byTotal)
	tolerance := max(knotTolerance*peak.total, noiseShare*float64(m.jvm.Peak))
	if len(m.samples) > 0 {
		peak.request = ""
		knots = withKnot(knots, peak)
	}
	for range maxKnots {
		worst, miss := furthest(knots, live, len(m.samples) > 0)
		if miss <= tolerance {
			break
		}
		worst.request = ""
		knots = withKnot(knots, worst)
	}
	return rounded(knots, m.grain())
}

func byClock(a, b level) int { return cmp.Compare(a.clock, b.clock) }
func byTotal(a, b level) int { return cmp.Compare(a.total, b.total) }

func withKnot(knots []level, l level) []level {
	at, _ := slices.BinarySearchFunc(knots, l, byClock)
	return slices.Insert(knots, max(1, at), l)
}

// levelAt returns the last level up to a moment, moved to that moment.
func levelAt(levels []level, clock float64) level {
	l := levels[max(0, firstAfter(levels, clock)-1)]
	return level{clock: clock, total: l.total, large: l.large}
}

func firstAfter(levels []level, clock float64) int {
	return sort.Search(len(levels), func(i int) bool { return levels[i].clock > clock })
}

// furthest returns the level that the knots miss by most. With no sample, only large objects count.
func furthest(knots, live []level, sampled bool) (worst level, miss float64) {
	next := 1
	for _, l := range live {
		for next < len(knots)-1 && knots[next].clock < l.clock {
			next++
		}
		a, b := knots[next-1], knots[next]
		if l.clock == a.clock || l.clock >= b.clock {
			continue
		}
		share := (l.clock - a.clock) / (b.clock - a.clock)
		off := stray(l.large, a.large, b.large, share, l.evidence)
		if sampled {
			off = max(off, stray(l.total, a.total, b.total, share, l.evidence))
		}
		if off > miss {
			worst, miss = l, off
		}
	}
	return worst, miss
}

// stray is how far a value is from what a step from a to b holds when the given share of it has
// passed. A step grows steadily, but lets go all at once in its middle, which only a sample can
// contradict.
func stray(value, a, b, share float64, e evidence) float64 {
	switch {
	case b >= a:
		return math.Abs(value - (a + share*(b-a)))
	case e == unsampled:
		return max(0, value-a, b-value)
	case share < 0.5:
		return math.Abs(value - a)
	}
	return math.Abs(value - b)
}

// grain is the unit of the phases' lengths.
func (m *model) grain() float64 {
	const steps = 4096
	return float64(min(max(logged.PowerOfTwoAbove(units.Bytes(m.length/steps)), units.KiB), units.MiB))
}

// rounded merges the knots that fall together, and keeps the higher.
func rounded(knots []level, grain float64) []level {
	kept := knots[:1]
	for _, knot := range knots[1:] {
		knot.clock = max(1, math.Ceil(knot.clock/grain)) * grain
		last := &kept[len(kept)-1]
		if knot.clock > last.clock {
			kept = append(kept, knot)
			continue
		}
		last.total, last.large = max(last.total, knot.total), max(last.large, knot.large)
		last.request = cmp.Or(last.request, knot.request)
	}
	return kept
}
