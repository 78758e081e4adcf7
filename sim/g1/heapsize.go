package g1

import (
	"cmp"
	"math"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// The constants of G1HeapSizingPolicy.
const (
	// costlyPauses is how many pauses over the limit make the heap grow (MinOverThresholdForGrowth). Fewer
	// would let one burst grow it.
	costlyPauses = 4
	// pauseWindow is the pauses that those may be spread over, and that the long-term share covers
	// (NumPrevPausesForHeuristics).
	pauseWindow = 10
	// leastLimit keeps a tiny heap from growing at any pause at all.
	leastLimit = 0.01
	// leastScale and mostScale bound a step of growth, as multiples of the usual one.
	leastScale, mostScale = 0.2, 2.0
)

// pauseShares is the share of time that went to pauses: the latest, and the last ten.
type pauseShares struct {
	short, long float64

	// recent is a ring of the last ten pauses, of which next is the oldest. They start as zeros, at start-up.
	recent [pauseWindow]struct{ length, end units.Millis }
	next   int
	seen   int
}

// add records a pause. With byMean, it is held against the mean time from one pause to the next.
func (s *pauseShares) add(length, end units.Millis, byMean bool) {
	latest := s.recent[(s.next+pauseWindow-1)%pauseWindow]
	span := end - s.recent[s.next].end
	s.recent[s.next].length, s.recent[s.next].end = length, end
	s.next, s.seen = (s.next+1)%pauseWindow, min(s.seen+1, pauseWindow)

	var total units.Millis
	for _, pause := range s.recent {
		total += pause.length
	}
	interval := end - latest.end
	if byMean {
		interval = span / units.Millis(s.seen)
	}
	s.short, s.long = shareOf(length, interval), shareOf(total, span)
}

func shareOf(part, whole units.Millis) float64 {
	if whole <= 0 {
		return 0
	}
	return min(1, float64(part/whole))
}

// heapSizer decides how many regions are committed (G1HeapSizingPolicy). It is a pure controller.
type heapSizer struct {
	least, initial, most int
	// goal is the share of time that pauses may take.
	goal float64
	// step is the share of the uncommitted regions in a usual step of growth.
	step             float64
	minFree, maxFree float64

	// over counts the pauses above the limit and sum adds up their shares. window counts all pauses
	// since the first of them.
	over, window int
	sum          float64
}

func newHeapSizer(config Config, geometry heap.Config) heapSizer {
	s := heapSizer{
		initial: geometry.InitialRegions(), most: int(geometry.Size / geometry.RegionSize),
		goal: 1 / (1 + float64(config.GCTimeRatio)), step: float64(config.ExpandPercent) / 100,
		minFree: float64(config.MinFreePercent) / 100, maxFree: float64(config.MaxFreePercent) / 100,
	}
	geometry.InitialSize = aligned(cmp.Or(config.MinHeapSize, geometry.InitialSize), geometry)
	s.least = min(geometry.InitialRegions(), s.initial)
	return s
}

// limit is the share of time above which a pause counts as costly. It is lower while the heap is
// under half of its maximum, so that a small heap grows sooner.
func (s *heapSizer) limit(committed int) float64 {
	if 2*committed > s.most {
		return s.goal
	}
	return max(leastLimit, s.goal*float64(2*committed)/float64(s.most))
}

// afterEvacuation returns the size that the time in pauses calls for. The shares are those before
// the present pause, which HotSpot has not timed yet.
func (s *heapSizer) afterEvacuation(committed int, shares *pauseShares) (int, sim.Decision) {
	if committed == s.most {
		s.forget()
		return committed, sim.Decision{}
	}
	limit := s.limit(committed)
	if shares.short > limit {
		s.over, s.sum = s.over+1, s.sum+shares.short
	}
	share, reason := shares.long, "the last ten pauses took too much of the time"
	switch windowFull := s.window == pauseWindow; {
	case s.over == costlyPauses && !windowFull:
		share, reason = s.sum/costlyPauses, "four recent pauses each took too much of the time"
	case s.over == costlyPauses || windowFull && shares.long > limit:
	default:
		s.wait()
		return committed, sim.Decision{}
	}
	s.forget()
	size := committed + min(max(1, int(math.Ceil(s.growth(committed, share-limit)))), s.most-committed)
	inputs := []sim.Quantity{percentage("time in pauses", share), percentage("limit", limit)}
	return size, sim.Decision{Choice: regionCount(decidedHeap, size), Reason: reason, Inputs: inputs}
}

func (s *heapSizer) forget() { s.over, s.window, s.sum = 0, 0, 0 }

// wait lets costly pauses lapse if too few others follow them.
func (s *heapSizer) wait() {
	if s.over > 0 {
		s.window++
	}
	if s.window > pauseWindow {
		s.forget()
	}
}

// growth returns the regions to add when pauses take a share of the time that is excess above the limit.
func (s *heapSizer) growth(committed int, excess float64) float64 {
	if 4*committed < s.initial { // it has shrunk a long way, so it comes back fast
		return float64(s.initial-committed) / 2
	}
	scale := 1.0
	if goals := excess / s.goal; goals < 1 {
		scale = max(leastScale, goals)
	} else if goals > 1.5 {
		scale = min(mostScale, 1+(goals-1.5)/2)
	}
	return scale * min(float64(committed), s.step*float64(s.most-committed))
}

// afterMarking returns the size that keeps the free share of the heap in its range, with the given
// regions in use.
func (s *heapSizer) afterMarking(committed int, used float64) (int, sim.Decision) {
	sizeFor := func(free float64) float64 {
		if free >= 1 {
			return float64(s.most)
		}
		return min(float64(s.most), used/(1-free))
	}
	size, reason, bound := committed, "", sim.Quantity{}
	if low := sizeFor(s.minFree); float64(committed) < low {
		size, reason, bound = int(math.Ceil(low)), "too little of the heap was free", percentage("least free", s.minFree)
	} else if high := max(float64(s.least), sizeFor(s.maxFree)); float64(committed) > high {
		size, reason, bound = int(math.Ceil(high)), "too much of the heap was free", percentage("most free", s.maxFree)
	}
	inputs := []sim.Quantity{percentage("free", max(0, 1-used/float64(committed))), bound}
	return size, sim.Decision{Choice: regionCount(decidedHeap, size), Reason: reason, Inputs: inputs}
}

func percentage(name string, share float64) sim.Quantity {
	return sim.Quantity{Name: name, Value: 100 * share, Unit: sim.UnitPercent}
}
