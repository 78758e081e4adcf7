package report

import (
	"cmp"
	"math"
	"slices"

	"github.com/regionsim/regionsim/units"
)

// Span is one pause or stall on a [Timeline].
type Span struct{ Start, Length units.Millis }

func (s Span) end() units.Millis { return s.Start + s.Length }

// Timeline is a stretch of simulated time, and the pauses and the stalls within it, each in order.
type Timeline struct {
	Start, End     units.Millis
	Pauses, Stalls []Span
}

// Stops returns the times at which the program stood still. Stalls and pauses that overlap are one stop.
func (t Timeline) Stops() []Span {
	if len(t.Stalls) == 0 {
		return t.Pauses
	}
	spans := slices.Concat(t.Pauses, t.Stalls)
	slices.SortStableFunc(spans, func(a, b Span) int { return cmp.Compare(a.Start, b.Start) })
	stops := spans[:1]
	for _, span := range spans[1:] {
		if last := &stops[len(stops)-1]; span.Start <= last.end() {
			last.Length = max(last.Length, span.end()-last.Start)
		} else {
			stops = append(stops, span)
		}
	}
	return stops
}

// stopped returns the timeline with every stop as a pause.
func (t Timeline) stopped() Timeline { return Timeline{Start: t.Start, End: t.End, Pauses: t.Stops()} }

// Utilization is one point of the two curves. Both shares run from 0 to 1.
type Utilization struct {
	Window           units.Millis
	Minimum, Bounded float64
}

// MMU returns the minimum mutator utilisation: the least share of any window of the given length
// that pauses and stalls left to the mutator. A window longer than the timeline is cut to it.
func (t Timeline) MMU(window units.Millis) float64 {
	t, window = t.stopped(), min(window, t.End-t.Start)
	if len(t.Pauses) == 0 || t.End <= t.Start {
		return 1
	}
	if window <= 0 {
		return 0
	}
	// Some worst window opens as a pause does. One that runs past the end holds no more pause time
	// than the last window that fits, so it needs no special case.
	var worst, whole units.Millis
	next := 0 // whole is the time in the pauses from first up to next, which end within the window
	for i, first := range t.Pauses {
		if next <= i {
			next, whole = i, 0
		}
		for ; next < len(t.Pauses) && t.Pauses[next].end()-first.Start <= window; next++ {
			whole += t.Pauses[next].Length
		}
		paused := whole
		if next < len(t.Pauses) {
			paused += max(0, window-(t.Pauses[next].Start-first.Start))
		}
		worst = max(worst, paused)
		whole -= first.Length
	}
	return max(0, 1-ratio(worst, window))
}

// BMU returns the bounded mutator utilisation: the least MMU of any window of the given length or
// longer. Unlike the MMU, it never falls as the window grows.
func (t Timeline) BMU(window units.Millis) float64 {
	// A longer window that is worse still runs from the start of one pause to the end of another.
	// Dinkelbach's iteration finds the worst in a few passes.
	t = t.stopped()
	utilization := t.MMU(window)
	for utilization > 0 {
		lower := t.worstAgainst(utilization, min(window, t.End-t.Start))
		if lower >= utilization {
			break
		}
		utilization = lower
	}
	return utilization
}

// worstAgainst returns the utilisation of the run of pauses, at least window long, in which the
// mutator's time falls furthest short of the given share. It is that share when none falls short.
func (t Timeline) worstAgainst(share float64, window units.Millis) float64 {
	// A mark is a moment, and the pause time before it.
	type mark struct{ at, paused units.Millis }
	surplus := func(m mark) float64 { return float64((1-share)*float64(m.at)) - float64(m.paused) }

	var opening, closing, best mark
	result, shortfall, next := share, 0.0, 0
	for i, last := range t.Pauses {
		closing = mark{last.end(), closing.paused + last.Length}
		for ; next <= i && closing.at-t.Pauses[next].Start >= window; next++ {
			opening.at = t.Pauses[next].Start
			if next == 0 || surplus(opening) > surplus(best) {
				best = opening
			}
			opening.paused += t.Pauses[next].Length
		}
		if short := surplus(best) - surplus(closing); next > 0 && short > shortfall {
			shortfall, result = short, max(0, 1-ratio(closing.paused-best.paused, closing.at-best.at))
		}
	}
	return result
}

// Curve returns both utilisations at windows spaced evenly on a logarithmic axis, from half the
// longest pause to the whole timeline. It is empty when no time passed.
func (t Timeline) Curve(points int) []Utilization {
	t = t.stopped()
	longest := t.End - t.Start
	if longest <= 0 {
		return nil
	}
	var shortest units.Millis
	for _, pause := range t.Pauses {
		shortest = max(shortest, pause.Length/2)
	}
	if shortest == 0 {
		shortest = longest / 1000
	}
	curve := make([]Utilization, max(2, points))
	for i := range curve {
		window := longest * units.Millis(math.Pow(ratio(shortest, longest), 1-float64(i)/float64(len(curve)-1)))
		curve[i] = Utilization{Window: window, Minimum: t.MMU(window), Bounded: t.BMU(window)}
	}
	return curve
}
