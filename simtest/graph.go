package simtest

import (
	"slices"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/units"
)

// graph is what a program has built. It knows no region, address or collector.
type graph struct {
	nodes     []*node // in the order of their birth
	named     map[Object]*node
	cohorts   []heap.Cohort
	allocated heap.Totals
}

type node struct {
	object    Object
	ref       heap.Ref // only a Model has one
	size      units.Bytes
	slots     []*node
	roots     []heap.Thread
	reachable bool // at the latest trace
	forgotten bool
}

func newGraph() graph { return graph{named: map[Object]*node{}} }

// find returns nil for null, and for an object that is not there.
func (g *graph) find(object Object) *node {
	if n := g.named[object]; n != nil && !n.forgotten {
		return n
	}
	return nil
}

func (g *graph) allows(op Op) bool {
	n := g.find(op.Object)
	switch op.Kind {
	case Allocate:
		return op.Object != 0 && g.named[op.Object] == nil
	case Store:
		return n != nil && op.Slot >= 0 && op.Slot < len(n.slots) && (op.Value == 0 || g.find(op.Value) != nil)
	case Root:
		return n != nil
	case Unroot:
		return n != nil && slices.Contains(n.roots, op.Thread)
	default:
		return true
	}
}

// apply performs an operation that the graph allows.
func (g *graph) apply(op Op) {
	switch n := g.find(op.Object); op.Kind {
	case Allocate:
		n = &node{object: op.Object, size: op.Size, slots: make([]*node, op.Slots)}
		g.nodes, g.named[op.Object] = append(g.nodes, n), n
		g.allocated = plus(g.allocated, 1, op.Size)
	case Cohort:
		g.addCohort(g.cohortOf(op))
	case Store:
		n.slots[op.Slot] = g.find(op.Value)
	case Root:
		n.roots = append(n.roots, op.Thread)
	case Unroot:
		i := slices.Index(n.roots, op.Thread)
		n.roots = slices.Delete(n.roots, i, i+1)
	}
}

func (g *graph) cohortOf(op Op) heap.Cohort {
	clock := g.allocated.Bytes
	return heap.Cohort{Size: op.Size, Count: op.Count, Death: clock + min(op.Lifetime, heap.Never-clock)}
}

func (g *graph) addCohort(c heap.Cohort) {
	g.cohorts = append(g.cohorts, c)
	g.allocated = plus(g.allocated, c.Count, c.Size)
}

func plus(t heap.Totals, count int64, size units.Bytes) heap.Totals {
	return heap.Totals{Objects: t.Objects + count, Bytes: t.Bytes + units.Bytes(count)*size}
}

// trace finds what is reachable, and returns it as runs of equal objects.
func (g *graph) trace() []heap.Cohort {
	var queue []*node
	for _, n := range g.nodes {
		if n.reachable = len(n.roots) > 0; n.reachable {
			queue = append(queue, n)
		}
	}
	isGone := func(c heap.Cohort) bool { return c.Death <= g.allocated.Bytes || c.Count == 0 }
	g.cohorts = slices.DeleteFunc(g.cohorts, isGone)
	live := append(make([]heap.Cohort, 0, len(g.cohorts)+len(g.nodes)), g.cohorts...)
	for i := 0; i < len(queue); i++ {
		live = append(live, heap.Cohort{Size: queue[i].size, Count: 1})
		for _, target := range queue[i].slots {
			if target != nil && !target.reachable {
				target.reachable = true
				queue = append(queue, target)
			}
		}
	}
	return live
}

func total(objects []heap.Cohort) (sum heap.Totals) {
	for _, c := range objects {
		sum = plus(sum, c.Count, c.Size)
	}
	return sum
}

// forget drops the nodes that are gone. Their numbers stay taken.
func (g *graph) forget(gone func(*node) bool) {
	g.nodes = slices.DeleteFunc(g.nodes, func(n *node) bool {
		n.forgotten = gone(n)
		return n.forgotten
	})
}
