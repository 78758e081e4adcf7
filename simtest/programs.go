package simtest

import (
	"math/rand/v2"
	"slices"

	"pgregory.net/rapid"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/units"
)

// Programs generates programs sized for the heap of the settings. They mix lists, wide and large
// arrays, popular objects, moved references, roots shared between threads, cohorts, explicit
// collections and, as traces do, the revival of unreachable objects. Some outgrow the heap.
func Programs(settings scenario.Scenario) *rapid.Generator[Program] {
	return programs(settings, typicalBursts)
}

// typicalBursts is about a thousand operations and a hundred pauses.
const typicalBursts = 100

func programs(settings scenario.Scenario, length int) *rapid.Generator[Program] {
	// Impossible settings are for Run to report.
	geometry := heap.Config{Size: 32 * units.KiB, RegionSize: units.KiB, ObjectAlignment: 8, MinObjectSize: 16}
	if simulator, err := start(settings); err == nil {
		geometry = simulator.Config().Heap
	}
	return rapid.Custom(func(t *rapid.T) Program {
		w := writer{
			graph: newGraph(), geometry: geometry,
			threads: rapid.IntRange(1, 6).Draw(t, "threads"),
			budget:  geometry.Size * oneOf[units.Bytes](t, "percent live", 30, 45, 20, 60, 10, 75, 120) / 100,
			rand:    rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0)),
		}
		// The operations come from the seed, so fewer bursts give a prefix of the same program.
		for range 2*length - rapid.IntRange(0, 2*length).Draw(t, "bursts left out") {
			patterns[w.rand.IntN(len(patterns))](&w)
			w.trim()
		}
		return w.program
	})
}

// writer composes a program, and follows it in a graph to know what is worth operating on.
type writer struct {
	graph
	geometry heap.Config
	threads  int
	budget   units.Bytes // for what is reachable
	rand     *rand.Rand
	program  Program

	// As of the end of the previous burst.
	live, dead []*node
	liveBytes  units.Bytes
}

func (w *writer) emit(op Op) {
	if w.allows(op) {
		w.apply(op)
		w.program = append(w.program, op)
	}
}

// remembered is how many unreachable objects stay candidates for revival.
const remembered = 40

// trim drops roots until the live objects fit the budget.
func (w *writer) trim() {
	for w.survey(); w.liveBytes > w.budget && w.dropRoot(); {
		w.survey()
	}
	w.rand.Shuffle(len(w.dead), func(i, j int) { w.dead[i], w.dead[j] = w.dead[j], w.dead[i] })
	w.dead = w.dead[:min(len(w.dead), remembered)]
	w.forget(func(n *node) bool { return !n.reachable && !slices.Contains(w.dead, n) })
}

func (w *writer) survey() {
	w.liveBytes = 0
	for _, c := range w.trace() {
		w.liveBytes += units.Bytes(c.Count) * footprint(w.geometry, c.Size)
	}
	w.live, w.dead = w.live[:0], w.dead[:0]
	for _, n := range w.nodes {
		if n.reachable {
			w.live = append(w.live, n)
		} else {
			w.dead = append(w.dead, n)
		}
	}
}

// dropRoot reports whether there was one.
func (w *writer) dropRoot() bool {
	n := w.pick(slices.DeleteFunc(slices.Clone(w.live), func(n *node) bool { return len(n.roots) == 0 }))
	if n != nil {
		w.emit(Op{Kind: Unroot, Object: n.object, Thread: n.roots[w.rand.IntN(len(n.roots))]})
	}
	return n != nil
}

// pick returns nil if there is nothing to pick.
func (w *writer) pick(nodes []*node) *node {
	if len(nodes) == 0 {
		return nil
	}
	return nodes[w.rand.IntN(len(nodes))]
}

func (w *writer) thread() heap.Thread { return heap.Thread(w.rand.IntN(w.threads)) }

func (w *writer) oneIn(n int) bool { return w.rand.IntN(n) == 0 }

// upTo returns a size from 1 to limit.
func (w *writer) upTo(limit units.Bytes) units.Bytes {
	return 1 + units.Bytes(w.rand.Int64N(int64(max(1, limit))))
}

// smallSize is up to a half, a quarter and so on of a region, down to a thirty-second.
func (w *writer) smallSize() units.Bytes {
	return w.upTo(w.geometry.RegionSize >> (1 + w.rand.IntN(5)))
}

// largeSize is at an edge between two layouts as often as not.
func (w *writer) largeSize() units.Bytes {
	half := w.geometry.RegionSize / 2
	if w.oneIn(2) {
		return half + w.upTo(min(6*half, w.geometry.Size/4))
	}
	edges := []units.Bytes{0, 1, 16, 17, -w.geometry.ObjectAlignment, 1 - w.geometry.ObjectAlignment}
	return half<<w.rand.IntN(3) + edges[w.rand.IntN(len(edges))]
}

// allocate returns an object that nothing holds yet.
func (w *writer) allocate(thread heap.Thread, size units.Bytes, slots int) *node {
	object := Object(len(w.named) + 1)
	w.emit(Op{Kind: Allocate, Thread: thread, Object: object, Size: size, Slots: slots})
	return w.find(object)
}

func (w *writer) root(thread heap.Thread, n *node) {
	if n != nil {
		w.emit(Op{Kind: Root, Thread: thread, Object: n.object})
	}
}

// link stores a value, which may be nil, in a random slot. It reports whether the holder had one.
func (w *writer) link(holder, value *node) bool {
	if holder == nil || len(holder.slots) == 0 {
		return false
	}
	w.store(holder, w.rand.IntN(len(holder.slots)), value)
	return true
}

func (w *writer) store(holder *node, slot int, value *node) {
	op := Op{Kind: Store, Object: holder.object, Slot: slot}
	if value != nil {
		op.Value = value.object
	}
	w.emit(op)
}

// anchor keeps a new object alive, by an older one or by a root.
func (w *writer) anchor(thread heap.Thread, n *node) *node {
	if w.oneIn(2) || !w.link(w.pick(w.live), n) {
		w.root(thread, n)
	}
	return n
}
