package experiment

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/units"
)

// A sweep that is resumed must keep its 1x, although another model may find another minimum heap. A
// file tells its 1x only roughly, through the heaps of its rows, but its fingerprint confirms a guess.
const (
	// heapRounding is how far a collector may move a heap size if its regions are smaller than this.
	heapRounding = 2 * units.MiB
	// maxGuesses bounds the work on a file that belongs to another experiment, to a second or so.
	maxGuesses = 1 << 18
	// blindSteps is how far each way from today's minimum heap that of a workload with no rows is sought.
	blindSteps = 64
)

// recall takes the minimum heaps with which a file's rows were made, if it can find them.
func (e *Experiment) recall(ctx context.Context, search Search, earlier *Table) (found bool, err error) {
	if e.design.MinHeap != 0 || earlier == nil || earlier.Runs != e.Runs() || !slices.Contains(earlier.Figures(), heapColumn) {
		return false, nil
	}
	id, err := e.identify()
	if err != nil {
		return false, err
	}
	bounds := e.minHeapBounds(earlier)
	guesses := map[string][]units.Bytes{}
	for values := range e.combinations(variesWorkload) {
		workload := e.workloadOf(values)
		if guesses[workload], err = e.guessMinHeap(ctx, search, values, bounds[workload]); err != nil {
			return false, err
		}
	}
	g := guesser{id: id, wanted: earlier.Experiment, guesses: guesses, sizes: map[string]units.Bytes{}, budget: maxGuesses}
	if e.addedCode {
		g.budget = blindSteps // each guess hashes the whole program
	}
	if found = g.find(); found {
		e.minHeaps = g.sizes
	}
	return found, nil
}

// sizeRange is the sizes from low to high. The zero value is unknown.
type sizeRange struct{ low, high units.Bytes }

// minHeapBounds returns, for each workload that has rows, where its minimum heap must lie.
func (e *Experiment) minHeapBounds(t *Table) map[string]sizeRange {
	heapAt, regionAt := slices.Index(t.Figures(), heapColumn), slices.Index(t.Figures(), regionColumn)
	bounds := map[string]sizeRange{}
	for run := range t.lines {
		values := e.values((run - 1) / len(e.seeds))
		_, multiple, _ := e.configure(values)
		exact, err := parseMultiple(multiple)
		figures := t.row(run).figures
		if err != nil || regionAt < 0 || math.IsNaN(figures[heapAt]+figures[regionAt]) {
			continue
		}
		size, slack := figures[heapAt], figures[regionAt]
		if units.Bytes(size)%heapRounding == 0 {
			slack = max(slack, float64(heapRounding))
		}
		factor, _ := exact.Float64()
		r := sizeRange{units.Bytes(max(1, (size-slack)/factor)), units.Bytes((size + slack) / factor)}
		if known, ok := bounds[e.workloadOf(values)]; ok {
			r = sizeRange{max(r.low, known.low), min(r.high, known.high)}
		}
		bounds[e.workloadOf(values)] = r
	}
	return bounds
}

// guessMinHeap lists the sizes that a workload's minimum heap may have had, the likeliest first.
func (e *Experiment) guessMinHeap(ctx context.Context, search Search, values []string, r sizeRange) ([]units.Bytes, error) {
	s, err := e.baseline(values)
	if err != nil {
		return nil, err
	}
	middle := (r.low + r.high) / 2
	if r == (sizeRange{}) {
		if middle, err = e.findMinHeap(ctx, search, values); err != nil {
			return nil, err
		}
	}
	step, err := granularity(s, middle)
	if err != nil {
		return nil, err
	}
	step = max(heap.MinRegionSize, step/2) // a slightly smaller heap may have had smaller regions
	if r == (sizeRange{}) {
		r = sizeRange{middle - blindSteps*step, middle + blindSteps*step}
	}
	var sizes []units.Bytes
	for size := max(step, r.low/step*step); size <= r.high && len(sizes) < maxGuesses; size += step {
		sizes = append(sizes, size)
	}
	distance := func(size units.Bytes) units.Bytes { return max(size-middle, middle-size) }
	slices.SortStableFunc(sizes, func(a, b units.Bytes) int { return cmp.Compare(distance(a), distance(b)) })
	return sizes, nil
}

// guesser looks for the minimum heaps that give a fingerprint.
type guesser struct {
	id      *identity
	wanted  string
	guesses map[string][]units.Bytes // by workload
	sizes   map[string]units.Bytes   // the combination in hand
	budget  int
}

// find tries the likeliest guesses of every workload, and then twice as many, until there are no more.
func (g *guesser) find() bool {
	longest := 0
	for _, sizes := range g.guesses {
		longest = max(longest, len(sizes))
	}
	workloads := slices.Sorted(maps.Keys(g.guesses))
	for depth := 1; depth < 2*longest; depth *= 2 {
		if g.try(workloads, depth) {
			return true
		}
	}
	return false
}

func (g *guesser) try(workloads []string, depth int) bool {
	if len(workloads) == 0 {
		g.budget--
		return g.id.fingerprint(g.sizes) == g.wanted
	}
	sizes := g.guesses[workloads[0]]
	for _, size := range sizes[:min(depth, len(sizes))] {
		g.sizes[workloads[0]] = size
		if g.budget > 0 && g.try(workloads[1:], depth) {
			return true
		}
	}
	return false
}
