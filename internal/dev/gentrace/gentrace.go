// Package gentrace writes seeded GarCoSim traces of a small server, and knows what a correct replay
// of each must end with.
//
// Each request builds a short list. One list in ten replaces an entry of a long-lived table, so old
// objects die and point at young ones.
package gentrace

import (
	"bufio"
	"fmt"
	"io"
	"math/rand/v2"

	"github.com/regionsim/regionsim/units"
)

const (
	threads     = 8
	bucketSlots = 32
	bucketSize  = 16 + 8*bucketSlots
)

// Options describe a trace.
type Options struct {
	// Ops is about how many lines to write.
	Ops int
	// Buckets is the number of table objects, each of which holds 32 lists. It is at least one.
	Buckets int
	Seed    uint64
}

// Server is the trace that the speed figures are measured on: 210 MB.
var Server = Options{Ops: 10_000_000, Buckets: 1024, Seed: 1}

// Figures are what a replay must end with, after a final collection.
type Figures struct {
	Operations     int64       `json:"operations"`
	Allocations    int64       `json:"allocations"`
	BytesAllocated units.Bytes `json:"bytes_allocated"`
	LiveObjects    int64       `json:"live_objects"`
	LiveBytes      units.Bytes `json:"live_bytes"`
}

// tally counts objects and their bytes.
type tally struct {
	objects int64
	bytes   units.Bytes
}

type generator struct {
	out     *bufio.Writer
	rng     *rand.Rand
	figures Figures
	entries []tally
}

// Write writes a trace.
func Write(w io.Writer, options Options) (Figures, error) {
	buckets := max(1, options.Buckets)
	g := &generator{
		out:     bufio.NewWriterSize(w, 1<<20),
		rng:     rand.New(rand.NewPCG(options.Seed, 0)),
		entries: make([]tally, buckets*bucketSlots),
	}
	for range buckets {
		id := g.allocate(0, bucketSize, bucketSlots)
		g.emit("c T0 C1 F%d O%d S8 V0\n", 8*id, id)
		g.emit("- T0 O%d\n", id)
	}
	g.figures.LiveObjects, g.figures.LiveBytes = g.figures.Allocations, g.figures.BytesAllocated
	for g.figures.Operations < int64(options.Ops) {
		g.request()
	}
	for _, entry := range g.entries {
		g.figures.LiveObjects += entry.objects
		g.figures.LiveBytes += entry.bytes
	}
	return g.figures, g.out.Flush()
}

func (g *generator) emit(format string, args ...any) {
	fmt.Fprintf(g.out, format, args...)
	g.figures.Operations++
}

func (g *generator) allocate(thread, size, slots int) int64 {
	g.figures.Allocations++
	g.figures.BytesAllocated += units.Bytes(size)
	id := g.figures.Allocations
	g.emit("a T%d O%d S%d N%d C1\n", thread, id, size, slots)
	g.emit("+ T%d O%d\n", thread, id)
	return id
}

func (g *generator) request() {
	thread, head := g.rng.IntN(threads), int64(0)
	var list tally
	for range 1 + g.rng.IntN(8) {
		slots := 1 + g.rng.IntN(3)
		size := 16 + 8*slots + 8*g.rng.IntN(8)
		id := g.allocate(thread, size, slots)
		list.objects++
		list.bytes += units.Bytes(size)
		if head != 0 {
			g.emit("w T%d P%d #0 O%d F16 S8 V0\n", thread, id, head)
			g.emit("- T%d O%d\n", thread, head)
		}
		if g.rng.IntN(2) == 0 {
			g.emit("r T%d O%d F16 S8 V0\n", thread, id)
		}
		head = id
	}
	if g.rng.IntN(10) == 0 {
		entry := g.rng.IntN(len(g.entries))
		slot := entry % bucketSlots
		g.emit("w T%d P%d #%d O%d F%d S8 V0\n", thread, 1+entry/bucketSlots, slot, head, 16+8*slot)
		g.entries[entry] = list
	}
	g.emit("- T%d O%d\n", thread, head)
}
