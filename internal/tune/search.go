package tune

import (
	"context"
	"slices"
)

const (
	// smallSpace is the most combinations, besides the heap, that are all tried. More makes the search
	// exact for longer lists of --vary, and slower.
	smallSpace = 64
	// coarseStops is how many values of a long dimension are tried before the search closes in. More
	// finds narrower valleys.
	coarseStops = 8
	// maxPasses is how often every dimension is searched in turn. A third pass seldom moves anything.
	maxPasses = 3
	// nearbySteps is how far the first setting may move to make up for a flag that is left out.
	nearbySteps = 2
	// idleGain is the most that a larger heap may buy and be given back, when the heap is not what is
	// minimised. More would trade the user's figure for memory that was not asked for.
	idleGain = 0.01
)

// search finds a good point. It knows nothing of collectors, and is deterministic.
type search struct {
	*judge
	// lengths has the number of values in each dimension.
	lengths []int
	// heaps are the values of the first.
	heaps []float64
	// leastHeap is set if the heap is what is minimised. The cost then only chooses among settings
	// for one heap.
	leastHeap bool
}

// candidate is a point with its score over all trials.
type candidate struct {
	point point
	score score
}

func (s *search) pick(ctx context.Context, points ...point) (candidate, error) {
	p, score, err := s.best(ctx, points...)
	return candidate{p, score}, err
}

// run returns the advice, or the nearest to it if nothing is safe.
func (s *search) run(ctx context.Context) (candidate, error) {
	roomiest := make(point, len(s.lengths)).with(heapDimension, len(s.heaps)-1)
	find := s.leastCost
	if s.leastHeap {
		find = s.smallestHeap
	}
	best, err := find(ctx, roomiest)
	if err != nil || best.score.failed {
		return best, err
	}
	if best, err = s.prune(ctx, best); err != nil || s.leastHeap {
		return best, err
	}
	return s.trim(ctx, best)
}

// leastCost descends twice, because one setting can make another idle: a fixed young size overrides
// a pause target.
func (s *search) leastCost(ctx context.Context, start point) (candidate, error) {
	var ends []point
	backward := s.settings()
	slices.Reverse(backward)
	for _, order := range [][]int{s.settings(), backward} {
		end, err := s.descend(ctx, start, append(order, heapDimension), func(score) bool { return false })
		if err != nil {
			return end, err
		}
		ends = append(ends, end.point)
	}
	return s.pick(ctx, ends...)
}

// smallestHeap bisects the heap, and in each size looks for settings that do as well as in the largest.
func (s *search) smallestHeap(ctx context.Context, roomiest point) (candidate, error) {
	best, err := s.descend(ctx, roomiest, s.settings(), score.safe)
	if err != nil || best.score.failed {
		return best, err
	}
	return s.bisect(ctx, best, s.settings(), func(other score) bool { return other.rivals(best.score) })
}

// trim gives back the heap that buys nothing.
func (s *search) trim(ctx context.Context, best candidate) (candidate, error) {
	return s.bisect(ctx, best, nil, func(other score) bool {
		return other.rivals(best.score) && other.miss <= best.score.miss && other.cost <= best.score.cost*(1+idleGain)
	})
}

// bisect returns the smallest heap in which changing the given dimensions gives a score that is enough.
func (s *search) bisect(
	ctx context.Context, best candidate, dimensions []int, enough func(score) bool,
) (candidate, error) {
	for tooSmall := -1; best.point[heapDimension]-tooSmall > 1; {
		middle := (tooSmall + best.point[heapDimension]) / 2
		found, err := s.descend(ctx, best.point.with(heapDimension, middle), dimensions, enough)
		switch {
		case err != nil:
			return found, err
		case enough(found.score):
			best = found
		default:
			tooSmall = middle
		}
	}
	return best, nil
}

// settings returns every dimension but the heap.
func (s *search) settings() []int {
	var dimensions []int
	for d := heapDimension + 1; d < len(s.lengths); d++ {
		dimensions = append(dimensions, d)
	}
	return dimensions
}

// descend improves a point one dimension at a time, until it is good enough or nothing helps.
func (s *search) descend(ctx context.Context, start point, order []int, enough func(score) bool) (candidate, error) {
	best, err := s.pick(ctx, start)
	for range maxPasses {
		before := best.point
		if err == nil && len(order) > 0 && !enough(best.score) {
			best, err = s.pick(ctx, s.combinations(best.point)...)
		}
		for _, dimension := range order {
			if err != nil || enough(best.score) {
				return best, err
			}
			best, err = s.scan(ctx, best.point, dimension)
		}
		if slices.Equal(best.point, before) {
			break
		}
	}
	return best, err
}

// combinations returns a point and, if they are few, all the others in its heap.
func (s *search) combinations(from point) []point {
	all := []point{from}
	for _, dimension := range s.settings() {
		if len(all)*s.lengths[dimension] > smallSpace {
			return all[:1]
		}
		for _, p := range all {
			for index := range s.lengths[dimension] {
				if index != from[dimension] {
					all = append(all, p.with(dimension, index))
				}
			}
		}
	}
	return all
}

// scan tries a few values across one dimension, and then ever nearer ones on both sides of the best.
func (s *search) scan(ctx context.Context, from point, dimension int) (candidate, error) {
	length := s.lengths[dimension]
	stride := (length + coarseStops - 1) / coarseStops
	points := []point{from}
	for index := 0; index < length; index += stride {
		points = append(points, from.with(dimension, index))
	}
	best, err := s.pick(ctx, points...)
	for err == nil && stride > 1 {
		stride = (stride + 1) / 2
		best, err = s.pick(ctx, s.around(best.point, dimension, -stride, stride)...)
	}
	return best, err
}

// around returns a point, and those at the given distances from it that exist.
func (s *search) around(p point, dimension int, distances ...int) []point {
	points := []point{p}
	for _, distance := range distances {
		if index := p[dimension] + distance; index >= 0 && index < s.lengths[dimension] {
			points = append(points, p.with(dimension, index))
		}
	}
	return points
}

// prune leaves out each setting that buys too little. All that are left out together cost less than
// [leastGain].
func (s *search) prune(ctx context.Context, best candidate) (candidate, error) {
	kept := best
	// Leaving one out can make another needless, so the passes go on until nothing changes.
	for changed := true; changed; {
		changed = false
		for _, dimension := range slices.Backward(s.settings()) {
			if kept.point[dimension] == 0 {
				continue
			}
			simpler, ok, err := s.standIn(ctx, kept.point.with(dimension, 0), best)
			if err != nil {
				return kept, err
			}
			if ok {
				kept, changed = simpler, true
			}
		}
	}
	return kept, nil
}

// standIn looks for a point near p, with no more settings than it has, that is as good as the best.
func (s *search) standIn(ctx context.Context, p point, best candidate) (found candidate, ok bool, err error) {
	const first = heapDimension + 1
	largest := s.heaps[p[heapDimension]]
	if s.leastHeap {
		largest = s.heaps[best.point[heapDimension]] * (1 + leastGain)
	}
	for heap := p[heapDimension]; heap < len(s.heaps) && s.heaps[heap] <= largest; heap++ {
		points := []point{p.with(heapDimension, heap)}
		for step := 1; step <= nearbySteps && p[first] > 0; step++ {
			points = append(points, s.around(points[0], first, -step, step)...)
		}
		found, err = s.pick(ctx, points...)
		if err != nil || found.score.rivals(best.score) && (s.leastHeap || found.score.costsLike(best.score)) {
			return found, err == nil, err
		}
	}
	return found, false, nil
}
