package ergonomics

import "github.com/regionsim/regionsim/units"

// FirstGenerationalJDK is the first release whose ZGC has two generations. It needs [Generational] for that,
// and so does JDK 22.
const FirstGenerationalJDK = 21

// Generational is the flag that chose between the two ZGCs, from JDK 21 to 23.
const Generational = "-XX:+ZGenerational"

// Selection returns all the flags that pick the collector on one of the simulator's JDKs.
func (c Collector) Selection(jdk int) []string {
	if c == ZGC && jdk == FirstGenerationalJDK {
		return []string{string(c), Generational}
	}
	return []string{string(c)}
}

// zHeapPerWorker is the heap that one of ZGC's workers needs, so that their pages take 2% of it at most.
const zHeapPerWorker = 100 * units.MiB

// zWorkers gives ZGC's pauses three in five of the processors (ZHeuristics::nparallel_workers).
func (h hotSpot) zWorkers(heap units.Bytes) int {
	return max(1, min((3*h.processors(h.machine)+4)/5, int(heap/zHeapPerWorker)))
}

// zSoftMax leaves a tenth of a heap free, unless a flag has asked for that heap.
func (h hotSpot) zSoftMax(heap units.Bytes) units.Bytes {
	if h.MaxHeap != 0 || h.MaxRAMPercent != nil {
		return 0
	}
	return heap * 90 / 100
}
