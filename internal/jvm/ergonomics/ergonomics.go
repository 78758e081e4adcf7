// Package ergonomics works out what a JVM on 64-bit Linux chooses where its command line is silent:
// the collector, the sizes of the heap and its generations, the GC workers and the layout of objects.
package ergonomics

import (
	"cmp"

	"github.com/regionsim/regionsim/units"
)

// Machine is the computer, or the container, as a JVM sees it. The yaml tags are the keys under
// "machine" in a scenario file.
type Machine struct {
	// Memory is the physical memory, or a container's limit.
	Memory units.Bytes `yaml:"memory"`
	// Processors is their number, or a container's quota rounded up.
	Processors int `yaml:"processors"`
	// Container says that Memory is a container's limit, of which OpenJ9 takes a larger share.
	Container bool `yaml:"container"`
}

// DefaultMachine is the one that is assumed where nothing describes another. It has the fewest
// processors on which HotSpot picks G1.
func DefaultMachine() Machine { return Machine{Memory: 16 * units.GiB, Processors: 2} }

// Environment is what a log or a recording knows of the JVM that made it. A zero field is unknown.
type Environment struct {
	Machine Machine
	// JDK is the feature release, such as 8 or 24.
	JDK int
	// Collector is the simulator's name for it, such as "g1".
	Collector string
	// Workers is the most GC threads that a pause may have.
	Workers int
}

// NearestJDK returns the release whose rules are closest to those of a feature release, among the
// four that the simulator has.
func NearestJDK(feature int) int {
	switch {
	case feature >= 23:
		return 25
	case feature >= 19:
		return 21
	case feature >= 14:
		return 17
	}
	return 11
}

// Flags are the options that ergonomics reads. A zero field is one that the line does not give.
type Flags struct {
	// MaxHeap, InitialHeap and MinHeap are MaxHeapSize, InitialHeapSize and MinHeapSize. -Xms sets the last two.
	MaxHeap, InitialHeap, MinHeap units.Bytes
	// NewSize is the young generation's first size, which the heap must start large enough to hold.
	NewSize units.Bytes
	// RegionSize is G1HeapRegionSize.
	RegionSize units.Bytes

	// MaxRAM stands for the machine's memory in sizing the heap, but not in picking the collector.
	MaxRAM units.Bytes
	// MaxRAMPercent, MinRAMPercent and InitialRAMPercent are MaxRAMPercentage and the like.
	MaxRAMPercent, MinRAMPercent, InitialRAMPercent *float64
	// HeapLimit caps a maximum that comes from the memory (ErgoHeapSizeLimit).
	HeapLimit units.Bytes
	// Container is UseContainerSupport. Beside MaxRAM it says whether that is a container's limit.
	Container *bool

	// Processors is ActiveProcessorCount.
	Processors int
	// AlwaysServer and NeverServer are AlwaysActAsServerClassMachine and NeverActAsServerClassMachine.
	AlwaysServer, NeverServer bool

	// WideReferences and WideClassPointers are -XX:-UseCompressedOops and -XX:-UseCompressedClassPointers.
	WideReferences, WideClassPointers bool
	// NarrowReferences is -XX:+UseCompressedOops, which keeps a share of the memory within their reach.
	NarrowReferences bool
	// CompactHeaders is UseCompactObjectHeaders.
	CompactHeaders bool
	// Alignment is ObjectAlignmentInBytes.
	Alignment units.Bytes
}

// SpeaksOfMemory reports whether the flags size the heap by the machine's memory.
func (f Flags) SpeaksOfMemory() bool {
	return f.MaxRAM != 0 || f.MaxRAMPercent != nil || f.MinRAMPercent != nil || f.InitialRAMPercent != nil
}

func (f Flags) processors(m Machine) int { return cmp.Or(f.Processors, m.Processors) }

// Heap is the least size that a heap may shrink to, the size at which it starts, and the greatest.
type Heap struct{ Min, Initial, Max units.Bytes }

// Choices are what a JVM settles on at start-up, once it has a collector.
type Choices struct {
	Heap Heap
	// Workers is the most GC threads that a pause may have, if no flag gives their number.
	Workers int
	Layout  Layout
	// SoftMax is ZGC's SoftMaxHeapSize, if that is below the greatest heap.
	SoftMax units.Bytes
}

// share returns a percentage of the memory: that of a flag, or the usual one if it was not given.
func share(memory units.Bytes, flag *float64, usual float64) units.Bytes {
	if flag != nil {
		usual = *flag
	}
	return units.Bytes(float64(memory) * usual / 100)
}
