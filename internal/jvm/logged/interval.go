// Package logged works out what a GC log implies and does not state: what the program allocated
// between two collections, and the settings that its JVM ran with. Calibration and fitting both start here.
package logged

import (
	"slices"
	"strings"

	"github.com/regionsim/regionsim/internal/base/textio"
	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/units"
)

const (
	// FewestPauses is the least number of collections from which anything is estimated.
	FewestPauses = 3
	// AmplePauses is the number of collections from which a log is long enough to trust.
	AmplePauses = 20
)

// Interval is a collection that completed normally, with the allocation that led to it.
type Interval struct {
	*gclog.Pause
	// Length is all that was allocated since the interval before. It is more than InEden if some was
	// humongous, or went to a full collection or a failed evacuation.
	Length, InEden, InHumongous units.Bytes
}

// Intervals are those of one run, in order.
type Intervals []Interval

// IntervalsOf ends an interval at each young, mixed or partial pause. In a run with too few young
// pauses to go by, such as one whose program asks for every collection, full collections end one too.
func IntervalsOf(log *gclog.Log) (Intervals, error) {
	if log.Collector == gclog.ZGC {
		edens, err := edensOf(log)
		return zgcIntervals(edens), err
	}
	intervals := cut(log, (*gclog.Pause).Evacuates)
	if len(intervals.Young()) < FewestPauses {
		intervals = cut(log, collects)
	}
	if len(intervals) >= FewestPauses {
		return intervals, nil
	}
	collections, failed := 0, 0
	for _, p := range log.Longest().Pauses {
		if collects(&p) {
			collections++
		}
		if p.EvacuationFailed {
			failed++
		}
	}
	const needs = "a fit takes at least %d %s pauses or %s collections that completed normally, and the log has %d; %s"
	remedy := "let the program run longer"
	switch {
	case collections < FewestPauses:
	case collections-failed < FewestPauses:
		remedy = "the others ran out of room to copy into, so log the program in a larger heap"
	default:
		remedy = "the others show no allocation before them, so log the program while it is at work"
	}
	return nil, Errorf(log, needs, FewestPauses, log.Collector.Young, log.Collector.Full, len(intervals), remedy)
}

func collects(p *gclog.Pause) bool { return p.Evacuates() || p.IsFull() }

// leastEden stands in for an eden that was empty, so that shares of it stay defined.
const leastEden = units.KiB

func cut(log *gclog.Log, ends func(*gclog.Pause) bool) Intervals {
	run := log.Longest()
	// Neither Balanced nor the G1 of JDK 7 and 8 logs a count of large objects before the pause.
	byDifference := log.Collector == gclog.Balanced || log.Collector == gclog.G1 && run.JVM.Legacy
	intervals := make(Intervals, 0, len(run.Pauses))
	var next Interval
	var humongous units.Bytes // held after the last collection
	for i := range run.Pauses {
		p := &run.Pauses[i]
		next.Length += p.Allocated
		next.InEden += p.Allocated
		if !collects(p) {
			continue
		}
		if p.Basis > gclog.FromHeap || p.Eden.Before > 0 {
			if byDifference {
				next.InHumongous += next.InEden - p.Eden.Before
			} else if p.Follows || p.ID == 0 {
				next.InHumongous += max(0, p.Humongous.Before-humongous)
			}
			next.InEden = p.Eden.Before
		} else if p.Trigger() == gclog.ByHumongous { // a plain log has only the cause to go by
			next.InHumongous, next.InEden = next.InHumongous+next.InEden, 0
		}
		// An aborted copy-forward still says what survived.
		completed := !p.EvacuationFailed || p.Balanced != nil
		if ends(p) && completed && next.Length > 0 && (next.InEden > 0 || next.InHumongous > 0) {
			next.Pause, next.InEden = p, max(next.InEden, leastEden)
			intervals, next = append(intervals, next), Interval{}
		}
		next.InEden, humongous = 0, p.Humongous.After
	}
	return intervals
}

// Where returns the intervals that pass a test. It makes no copy if all do.
func (all Intervals) Where(test func(Interval) bool) Intervals {
	fails := func(in Interval) bool { return !test(in) }
	if !slices.ContainsFunc(all, fails) {
		return all
	}
	return slices.DeleteFunc(slices.Clone(all), fails)
}

// Young returns the intervals that end in the collector's everyday pause.
func (all Intervals) Young() Intervals { return all.Where(Interval.IsYoung) }

// Sum adds up a size.
func (all Intervals) Sum(of func(Interval) units.Bytes) (total float64) {
	for _, in := range all {
		total += float64(of(in))
	}
	return total
}

// Mean returns the mean of a size.
func (all Intervals) Mean(of func(Interval) units.Bytes) float64 {
	return all.Sum(of) / float64(len(all))
}

// MeanEden returns the mean of InEden.
func (all Intervals) MeanEden() float64 {
	return all.Mean(func(in Interval) units.Bytes { return in.InEden })
}

func (all Intervals) share(test func(Interval) bool) float64 {
	passed := 0
	for _, in := range all {
		if test(in) {
			passed++
		}
	}
	return float64(passed) / float64(len(all))
}

// Basis returns the detail that most pauses have. One at the cut of a file may lack it.
func (all Intervals) Basis() gclog.Basis {
	basis := gclog.FromHeap
	for basis < gclog.Exact && all.share(func(in Interval) bool { return in.Basis > basis }) > 0.5 {
		basis++
	}
	return basis
}

// HaveAges reports whether most pauses have an age table.
func (all Intervals) HaveAges() bool {
	return all.share(func(in Interval) bool { return in.Ages != nil }) > 0.5
}

// Median sorts its argument, and returns 0 for none.
func Median[T ~int | ~int64 | ~float64](values []T) T {
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return values[len(values)/2]
}

// Errorf returns an error of bad input that names the log's files.
func Errorf(log *gclog.Log, format string, args ...any) error {
	return textio.Errorf(strings.Join(log.Files, ", "), 0, format, args...)
}
