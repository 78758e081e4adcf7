package ergonomics

import (
	"cmp"

	"github.com/regionsim/regionsim/units"
)

// The alignments of spaces in a real heap (GenAlignment).
const (
	SerialGrain   = 64 * units.KiB
	ParallelGrain = 512 * units.KiB
)

// Generations is what decides the size of Serial's and Parallel's young generation. The old one has
// the rest of the heap.
type Generations struct {
	Heap Heap
	// NewSize and MaxNewSize are 0 if they are not given. -Xmn sets both.
	NewSize, MaxNewSize units.Bytes
	NewRatio            int
	// Grain is the collector's alignment of spaces.
	Grain units.Bytes
	JDK   int
}

// Young is the young generation's first size and its greatest.
type Young struct{ Initial, Max units.Bytes }

// Young sizes the young generation (GenArguments::initialize_size_info).
func (g Generations) Young() Young {
	var young Young
	if g.NewSize != 0 {
		young.Initial = g.besideOld(g.within(g.NewSize, g.Heap.Initial))
	}
	young.Max = g.within(cmp.Or(g.MaxNewSize, g.byRatio(g.Heap.Max)), g.Heap.Max)
	young.Max = max(young.Max, young.Initial)
	switch fixed := g.Heap.Initial == g.Heap.Max; {
	case fixed && g.NewSize != 0:
		young.Max = young.Initial
	case fixed:
		young.Initial = young.Max
	case g.NewSize == 0:
		start := g.byRatio(g.Heap.Initial)
		if !g.isScaleModel() {
			start = max(start, leastNew)
		}
		young.Initial = min(g.within(start, g.Heap.Initial), young.Max)
	}
	// The old generation cannot start above its own maximum.
	young.Initial = max(young.Initial, g.Heap.Initial-(g.Heap.Max-young.Max))
	return young
}

// isScaleModel reports whether the heap is too small for HotSpot's least generations to make sense.
func (g Generations) isScaleModel() bool { return g.Heap.Max < leastNew+leastOld }

// besideOld shrinks a young size in proportion if the heap cannot hold it beside the least old generation.
func (g Generations) besideOld(young units.Bytes) units.Bytes {
	if !keepsLeastOld(g.JDK) || g.isScaleModel() || young+leastOld <= g.Heap.Max {
		return young
	}
	factor := float64(g.Heap.Max) / float64(young+leastOld)
	return g.within(units.Bytes(float64(young)*factor), g.Heap.Max)
}

func (g Generations) byRatio(heap units.Bytes) units.Bytes {
	return heap / units.Bytes(g.NewRatio+1)
}

// within rounds a size down to the grain, keeps one for each of the three spaces, and leaves one of
// the heap to the old generation.
func (g Generations) within(size, heap units.Bytes) units.Bytes {
	return max(min(size/g.Grain, heap/g.Grain-1), 3) * g.Grain
}
