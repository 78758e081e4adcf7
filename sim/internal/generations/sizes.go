package generations

import (
	"cmp"
	"math/bits"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/internal/jvm/ergonomics"
	"github.com/regionsim/regionsim/internal/setting"
	"github.com/regionsim/regionsim/units"
)

const (
	// heapAlignment is what one page of the card table covers.
	heapAlignment = 2 * units.MiB
	// smallestRealHeap is the size below which a heap is taken for a scale model.
	smallestRealHeap = 8 * units.MiB
	// leastYoungGrains is one grain for each space of the young generation.
	leastYoungGrains = 3
)

// Range is the sizes that a generation may have.
type Range struct{ Min, Initial, Max units.Bytes }

// Clamp returns the nearest size in the range.
func (r Range) Clamp(size units.Bytes) units.Bytes { return min(max(size, r.Min), r.Max) }

// Bounds are the ranges of both generations.
type Bounds struct {
	Young, Old Range
	// Grain is the alignment of spaces.
	Grain units.Bytes
}

func (b Bounds) fixed() bool { return b.Young.Min == b.Young.Max && b.Old.Min == b.Old.Max }

// Layout is the present size of the generations and their spaces. Eden starts the young generation,
// and there may be gaps after it.
type Layout struct {
	Young, Old, Eden units.Bytes
	// From is the survivor space in use, and To the one that the next scavenge fills.
	From, To Extent
}

// Extent is a space within the young generation.
type Extent struct{ Start, Size units.Bytes }

// End returns where the next space could start.
func (e Extent) End() units.Bytes { return e.Start + e.Size }

// Swapped returns the layout with the survivor spaces in each other's role.
func (l Layout) Swapped() Layout {
	l.From, l.To = l.To, l.From
	return l
}

// Divide returns the layout with two equal survivor spaces, of which the young generation could hold
// the given number, and no gaps.
func (b Bounds) Divide(young, old units.Bytes, survivorShare int) Layout {
	each := max(b.Grain, (young / units.Bytes(max(leastYoungGrains, survivorShare))).AlignDown(b.Grain))
	eden := young - 2*each
	return Layout{Young: young, Old: old, Eden: eden, To: Extent{eden, each}, From: Extent{eden + each, each}}
}

// Geometry is what a collector's settings say about the sizes of its generations.
type Geometry struct {
	Heap heap.Config
	JDK  int
	// Young is -Xmn, MinYoung is NewSize and MaxYoung is MaxNewSize. Without them, the old generation is
	// NewRatio times as large as the young one.
	Young, MinYoung, MaxYoung units.Bytes
	NewRatio                  int
	// Grain is the JVM's alignment of spaces.
	Grain units.Bytes
}

// Scaled returns a size of the JVM's, such as a grain or a buffer, for this heap. In a scale model it
// shrinks with the heap, by a power of two.
func (g Geometry) Scaled(size units.Bytes) units.Bytes {
	if g.Heap.Size >= smallestRealHeap {
		return size
	}
	return max(units.Word, (size >> bits.Len64(uint64(smallestRealHeap/max(1, g.Heap.Size)))).Words().Bytes())
}

// Aligned returns one of the heap's sizes as the JVM rounds it. It is at most the heap's greatest size.
func (g Geometry) Aligned(size units.Bytes) units.Bytes {
	if g.Heap.Size >= smallestRealHeap {
		return min(size, g.Heap.Size).AlignUp(heapAlignment)
	}
	grain := g.Scaled(g.Grain)
	return min(max(min(size, g.Heap.Size).AlignUp(grain), (leastYoungGrains+1)*grain), g.Heap.Size)
}

// Bounds sizes the generations as HotSpot does. Neither may shrink below its start. Block is the key
// of the collector's settings.
func (g Geometry) Bounds(block string) (Bounds, error) {
	var check setting.Checker
	const smallest = 2 * units.KiB
	setting.Between(&check, "heap.size", g.Heap.Size, smallest, 1024*units.TiB)
	check.Size("heap.initial_size", g.Heap.InitialSize)
	check.Size(block+".young_size", g.Young)
	check.Size(block+".min_young_size", g.MinYoung)
	check.Size(block+".max_young_size", g.MaxYoung)
	if check.Err() != nil {
		return Bounds{}, check.Err()
	}
	most, initial := g.Aligned(g.Heap.Size), g.Aligned(cmp.Or(g.Heap.InitialSize, g.Heap.Size))
	grain := g.Scaled(g.Grain)
	young := ergonomics.Generations{
		Heap:    ergonomics.Heap{Min: initial, Initial: initial, Max: most},
		NewSize: cmp.Or(g.Young, g.MinYoung), MaxNewSize: cmp.Or(g.Young, g.MaxYoung),
		NewRatio: g.NewRatio, Grain: grain, JDK: g.JDK,
	}.Young()
	old := initial - young.Initial
	return Bounds{
		Young: Range{Min: young.Initial, Initial: young.Initial, Max: young.Max},
		Old:   Range{Min: old, Initial: old, Max: most - young.Max},
		Grain: grain,
	}, nil
}
