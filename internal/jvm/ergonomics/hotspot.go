package ergonomics

import (
	"cmp"
	"math/bits"

	"github.com/regionsim/regionsim/units"
)

// Collector is one of HotSpot's, by the flag that picks it.
type Collector string

// The collectors that ergonomics tells apart. Any other is sized as Serial is.
const (
	Serial Collector = "-XX:+UseSerialGC"
	G1     Collector = "-XX:+UseG1GC"
	ZGC    Collector = "-XX:+UseZGC"
)

const (
	// serverMemory and serverProcessors are the least that a machine needs for G1
	// (os::is_server_class_machine).
	serverMemory     = 1792 * units.MiB
	serverProcessors = 2

	// mostRAM is the default of MaxRAM: memory beyond it adds nothing to the heap.
	mostRAM = 128 * units.GiB
	// smallHeap is the default of MaxHeapSize. A machine too small for it gives MinRAMPercentage instead.
	smallHeap units.Bytes = 130862280
	// leastNew and leastOld are the defaults of NewSize and OldSize. Together they are the least heap.
	leastNew units.Bytes = 1363144
	leastOld units.Bytes = 5452592
	// heapAlignment is what one page of the card table covers. Every size of the heap is a multiple of it.
	heapAlignment = 2 * units.MiB
	// heapBase is HeapBaseMinAddress. A heap that ends within reach of compressed references when it
	// starts there needs no base added to them.
	heapBase = 2 * units.GiB

	// eachProcessorWorks is how many processors get a GC thread each. Five in eight of the others do.
	eachProcessorWorks = 8
)

// PickCollector returns the collector of a HotSpot line that names none.
func PickCollector(f Flags, m Machine) Collector {
	server := f.processors(m) >= serverProcessors && m.Memory >= serverMemory
	if !f.NeverServer && (f.AlwaysServer || server) {
		return G1
	}
	return Serial
}

// HotSpot returns what a JDK chooses for a collector.
func HotSpot(f Flags, m Machine, jdk int, collector Collector) Choices {
	if collector == ZGC { // whose references hold their colour in their low bits
		f.WideReferences, f.NarrowReferences = true, false
	}
	h := hotSpot{f, m, jdk, collector}
	heap := h.heap()
	choices := Choices{Workers: h.workers(), Layout: h.layout(heap.Max)}
	alignment := heapAlignment
	if collector == G1 {
		alignment = max(alignment, cmp.Or(f.RegionSize, G1RegionSize(heap, jdk)))
	}
	choices.Heap = Heap{heap.Min.AlignUp(alignment), heap.Initial.AlignUp(alignment), heap.Max.AlignUp(alignment)}
	if collector == ZGC {
		choices.Workers, choices.SoftMax = h.zWorkers(choices.Heap.Max), h.zSoftMax(choices.Heap.Max)
	}
	return choices
}

type hotSpot struct {
	Flags
	machine   Machine
	jdk       int
	collector Collector
}

func (h hotSpot) workers() int {
	n := h.processors(h.machine)
	if n <= eachProcessorWorks {
		return n
	}
	return eachProcessorWorks + (n-eachProcessorWorks)*5/8
}

// uncapped reports whether the flags ask for a share of the memory, however large that is.
func (h hotSpot) uncapped() bool { return h.jdk >= 17 && h.SpeaksOfMemory() }

func (h hotSpot) memory() units.Bytes {
	if h.uncapped() {
		return cmp.Or(h.MaxRAM, h.machine.Memory)
	}
	return cmp.Or(h.MaxRAM, min(h.machine.Memory, mostRAM))
}

// heap returns the sizes before they are aligned (Arguments::set_heap_size).
func (h hotSpot) heap() Heap {
	heap := Heap{h.MinHeap, h.InitialHeap, h.MaxHeap}
	if heap.Max == 0 {
		heap.Max = max(h.maxFromMemory(), h.InitialHeap, h.MinHeap)
	}
	least := min(cmp.Or(h.NewSize, leastNew)+leastOld, heap.Max)
	if heap.Initial == 0 {
		start := share(h.memory(), h.InitialRAMPercent, 100.0/64)
		heap.Initial = min(max(start, least, heap.Min), heap.Max)
	}
	if heap.Min == 0 {
		heap.Min = min(least, heap.Initial)
	}
	if h.MaxHeap == 0 && h.collector != G1 && h.collector != ZGC && keepsLeastOld(h.jdk) {
		heap.Max = max(heap.Max, min(h.NewSize, heap.Initial)+leastOld)
	}
	return heap
}

// keepsLeastOld reports whether Serial and Parallel make room for OldSize beside a large young generation.
func keepsLeastOld(jdk int) bool { return jdk >= 11 && jdk <= 21 }

func (h hotSpot) maxFromMemory() units.Bytes {
	size := share(h.memory(), h.MinRAMPercent, 50)
	if size >= smallHeap {
		size = max(share(h.memory(), h.MaxRAMPercent, 25), smallHeap)
	}
	if h.HeapLimit != 0 {
		size = min(size, h.HeapLimit)
	}
	if !h.WideReferences && (!h.uncapped() || h.NarrowReferences) && h.InitialHeap <= h.compressedReach() {
		size = min(size, h.compressedReach()-heapBase)
	}
	return size
}

// compressedReach is the largest heap that references of four bytes can address. The page at the
// null address takes one unit of the collector's largest alignment.
func (h hotSpot) compressedReach() units.Bytes {
	nullPage := heapAlignment
	if h.collector == G1 {
		nullPage = h.largestG1Region()
	}
	return 4*units.GiB*cmp.Or(h.Alignment, units.Word) - nullPage
}

func (h hotSpot) largestG1Region() units.Bytes {
	if h.jdk == 21 || h.jdk > 21 && h.RegionSize != 0 {
		return 512 * units.MiB
	}
	return largestChosenRegion
}

func (h hotSpot) layout(maxHeap units.Bytes) Layout {
	reach := h.compressedReach()
	if h.MaxHeap == 0 && h.maxFromMemory() > reach-heapBase {
		reach = 0 // a share of the memory gives them up rather than add a base to them
	}
	references := !h.WideReferences && maxHeap <= reach
	return Layout{
		CompressedReferences:    references,
		CompressedClassPointers: !h.WideClassPointers && (references || h.jdk >= 17),
		CompactHeaders:          h.CompactHeaders && !h.WideClassPointers,
		Alignment:               cmp.Or(h.Alignment, units.Word),
	}
}

const (
	// targetRegions is how many regions G1 aims to cut a heap into.
	targetRegions = 2048
	// largestChosenRegion is the largest that G1 picks of its own accord.
	largestChosenRegion = 32 * units.MiB
)

// G1RegionSize returns the size that G1 picks for its regions. JDK 11 goes by the mean of the initial and
// the greatest heap, and rounds down. Later ones go by the greatest, and round up.
func G1RegionSize(heap Heap, jdk int) units.Bytes {
	size := heap.Max / targetRegions
	if jdk < 17 {
		size = (heap.Initial + heap.Max) / 2 / targetRegions
	}
	return min(RoundG1Region(size, jdk), largestChosenRegion)
}

// RoundG1Region makes a size a power of two of at least 1m, as G1 does with G1HeapRegionSize.
func RoundG1Region(size units.Bytes, jdk int) units.Bytes {
	size = max(size, units.MiB)
	if jdk < 17 {
		return 1 << (bits.Len64(uint64(size)) - 1)
	}
	return 1 << bits.Len64(uint64(size-1))
}
