package fit

import (
	"math"
	"slices"

	"github.com/regionsim/regionsim/internal/gclog"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// interval is a young or mixed pause that completed normally, with the allocation that led to it.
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
		if !p.Evacuates() && p.Kind != sim.Full {
			continue
		}
		if p.Basis > gclog.FromHeap {
			if run.JVM.Legacy { // it does not count humongous regions
				next.humongous += next.eden - p.Eden.Before
			} else if p.Follows || p.ID == 0 {
				next.humongous += max(0, p.Humongous.Before-humongous)
			}
			next.eden = p.Eden.Before
		}
		if p.Evacuates() && !p.EvacuationFailed && next.eden > 0 && next.length > 0 {
			next.Pause = p
			intervals, next = append(intervals, next), interval{}
		}
		next.eden, humongous = 0, p.Humongous.After
	}
	return intervals
}

func countYoung(intervals []interval) int {
	return int(sum(intervals, func(in interval) units.Bytes { return one(in.Kind == sim.Young) }))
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

// The most phases that a scenario gets, and the fewest pauses in one.
const (
	maxPhases   = 6
	phasePauses = 3
)

// segment cuts a series where its level changes, and returns the end of each part. It makes the
// best cut again and again, then keeps as many as the Bayesian information criterion pays for.
func segment(series []float64) []int {
	n := len(series)
	sums, squares := make([]float64, n+1), make([]float64, n+1)
	for i, y := range series {
		sums[i+1], squares[i+1] = sums[i]+y, squares[i]+y*y
	}
	scatter := func(from, to int) float64 {
		total := sums[to] - sums[from]
		return squares[to] - squares[from] - total*total/float64(to-from)
	}
	floor := 0.01*squares[n] + math.SmallestNonzeroFloat64 // a change under a tenth of the level is no phase
	criterion := func(residual float64, parts int) float64 {
		return float64(n)*math.Log(residual+floor) + 2*float64(parts)*math.Log(float64(n))
	}
	ends, residual := []int{n}, scatter(0, n)
	best, least := ends, criterion(residual, 1)
	for len(ends) < maxPhases {
		cut, gain := bestCut(ends, scatter)
		if cut == 0 {
			break
		}
		ends, residual = slices.Sorted(slices.Values(append(slices.Clone(ends), cut))), residual-gain
		if score := criterion(residual, len(ends)); score < least {
			best, least = ends, score
		}
	}
	return best
}

func bestCut(ends []int, scatter func(from, to int) float64) (cut int, gain float64) {
	from := 0
	for _, to := range ends {
		for at := from + phasePauses; at <= to-phasePauses; at++ {
			if g := scatter(from, to) - scatter(from, at) - scatter(at, to); g > gain {
				cut, gain = at, g
			}
		}
		from = to
	}
	return cut, gain
}
