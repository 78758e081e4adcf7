package ergonomics

import (
	"cmp"

	"github.com/regionsim/regionsim/units"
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
}

// Young is the young generation's first size and its greatest.
type Young struct{ Initial, Max units.Bytes }

// Young sizes the young generation (GenArguments::initialize_size_info).
func (g Generations) Young() Young {
	var young Young
	if g.NewSize != 0 {
		young.Initial = g.within(g.NewSize, g.Heap.Initial)
	}
	young.Max = g.within(cmp.Or(g.MaxNewSize, g.byRatio(g.Heap.Max)), g.Heap.Max)
	young.Max = max(young.Max, young.Initial)
	switch fixed := g.Heap.Initial == g.Heap.Max; {
	case fixed && g.NewSize != 0:
		young.Max = young.Initial
	case fixed:
		young.Initial = young.Max
	case g.NewSize == 0:
		young.Initial = min(g.within(g.byRatio(g.Heap.Initial), g.Heap.Initial), young.Max)
	}
	// The old generation cannot start above its own maximum.
	young.Initial = max(young.Initial, g.Heap.Initial-(g.Heap.Max-young.Max))
	return young
}

func (g Generations) byRatio(heap units.Bytes) units.Bytes {
	return heap / units.Bytes(g.NewRatio+1)
}

// within rounds a size down to the grain, keeps one for each of the three spaces, and leaves one of
// the heap to the old generation.
func (g Generations) within(size, heap units.Bytes) units.Bytes {
	return max(min(size/g.Grain, heap/g.Grain-1), 3) * g.Grain
}
