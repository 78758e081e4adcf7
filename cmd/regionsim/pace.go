package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// leastPercent keeps a large Go heap close to what is live. The simulator's tables hold no
	// pointers, so collecting often costs little.
	leastPercent = 25
	// leastHeadroom is what a small heap may grow by between collections. With leastPercent alone, a
	// short run would collect for every megabyte and spend a sixth of its time on that.
	leastHeadroom = 16 << 20
	// smallestHeap is what Go's collector assumes to be live at the start.
	smallestHeap = 4 << 20
)

// paceGC sets GOGC now, and again after every collection.
func paceGC() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(max(leastPercent, int(100*leastHeadroom/max(smallestHeap, live[0].Value.Uint64()))))
	runtime.AddCleanup(new(*byte), func(struct{}) { paceGC() }, struct{}{})
}
