package ergonomics

import (
	"cmp"

	"github.com/regionsim/regionsim/units"
)

const (
	// openJ9Start is the size at which OpenJ9's heap starts, and that it may shrink to.
	openJ9Start = 8 * units.MiB
	// openJ9MostHeap caps the heap that OpenJ9 takes unasked.
	openJ9MostHeap = 25 * units.GiB
	// openJ9Reserve is the memory that it leaves to a container of 1g to 2g, and takes of a small machine.
	openJ9Reserve = 512 * units.MiB
	// openJ9MostWorkers caps the GC threads that it starts unasked.
	openJ9MostWorkers = 64
	// openJ9CompressedReach is the largest heap in which it compresses references unasked.
	openJ9CompressedReach = 57 * units.GiB
)

// OpenJ9 returns what that JVM chooses. Of the layout, only the size of references is its own.
func OpenJ9(f Flags, m Machine) Choices {
	memory := cmp.Or(f.MaxRAM, m.Memory)
	heap := Heap{Max: cmp.Or(f.MaxHeap, max(openJ9Max(f, m), f.InitialHeap))}
	heap.Initial = cmp.Or(f.InitialHeap, min(max(share(memory, f.InitialRAMPercent, 0), openJ9Start), heap.Max))
	heap.Min = heap.Initial

	layout := DefaultLayout()
	layout.CompressedReferences = !f.WideReferences && heap.Max <= openJ9CompressedReach
	return Choices{Heap: heap, Workers: min(f.processors(m), openJ9MostWorkers), Layout: layout}
}

func openJ9Max(f Flags, m Machine) units.Bytes {
	memory, limited := cmp.Or(f.MaxRAM, m.Memory), m.Container
	if f.Container != nil {
		limited = *f.Container && (limited || f.MaxRAM != 0)
	}
	switch {
	case f.MaxRAMPercent != nil:
		return share(memory, f.MaxRAMPercent, 0)
	case limited:
		return min(max(memory/2, min(memory-openJ9Reserve, memory/4*3)), openJ9MostHeap)
	}
	return min(max(memory/4, min(memory/2, openJ9Reserve)), openJ9MostHeap)
}
