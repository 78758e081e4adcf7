package fit

import (
	"slices"

	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/units"
)

// interval is a young or mixed pause that completed normally, or a partial collection, with the allocation that led to it.
type interval struct {
	*gclog.Pause
	// length is all that was allocated since the interval before. It is more than eden if some was
	// humongous, or went to a full collection or a failed evacuation.
	length, eden, humongous units.Bytes
}

func intervalsOf(run gclog.Run) []interval {
	var intervals []interval
	var next interval
	var humongous units.Bytes // held after the last pause that said
	for i := range run.Pauses {
		p := &run.Pauses[i]
		next.length += p.Allocated
		next.eden += p.Allocated
		if !p.Evacuates() && !p.IsFull() {
			continue
		}
		if p.Basis > gclog.FromHeap {
			if run.JVM.Legacy || p.Balanced != nil { // neither counts large objects as G1 does
				next.humongous += next.eden - p.Eden.Before
			} else if p.Follows || p.ID == 0 {
				next.humongous += max(0, p.Humongous.Before-humongous)
			}
			next.eden = p.Eden.Before
		}
		// An aborted copy-forward still says what survived.
		completed := !p.EvacuationFailed || p.Balanced != nil
		if p.Evacuates() && completed && next.eden > 0 && next.length > 0 {
			next.Pause = p
			intervals, next = append(intervals, next), interval{}
		}
		next.eden, humongous = 0, p.Humongous.After
	}
	return intervals
}

func countYoung(intervals []interval) int {
	return int(sum(intervals, func(in interval) units.Bytes { return one(in.IsYoung()) }))
}

func showsSpaces(intervals []interval) bool { return mostly(intervals, gclog.FromSpaces) }

// mostly reports whether most pauses have the given detail. One at the cut of a file may lack it.
func mostly(intervals []interval, basis gclog.Basis) bool {
	return 2*int(sum(intervals, func(in interval) units.Bytes { return one(in.Basis >= basis) })) > len(intervals)
}

func one(counts bool) units.Bytes {
	if counts {
		return 1
	}
	return 0
}

func sum(intervals []interval, of func(interval) units.Bytes) (total float64) {
	for _, in := range intervals {
		total += float64(of(in))
	}
	return total
}

func meanEden(intervals []interval) float64 {
	return sum(intervals, func(in interval) units.Bytes { return in.eden }) / float64(len(intervals))
}

// median sorts its argument, and returns 0 for none.
func median(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return values[len(values)/2]
}
