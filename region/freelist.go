package region

import (
	"github.com/regionsim/regionsim/internal/base/bitset"
	"github.com/regionsim/regionsim/region/numa"
)

// Request asks the free list for one region.
type Request struct {
	Role
	// Node is where the memory should be, or [numa.Any].
	Node numa.Node
	// FromTop takes the highest free region, as G1 does for young ones, and not the lowest.
	FromTop bool
	// Exhaustive searches the whole list for the node, as Balanced's contexts do. Otherwise the
	// search gives up at [numa.Config.SearchDepth].
	Exhaustive bool
	// Grow commits a region if none is free, as both JVMs do for survivors within a pause.
	Grow bool
}

// Take assigns a free region, or reports that there is none for the request.
func (t *Table) Take(request Request) (ID, bool) {
	if request.Kind == Free || !request.Kind.known() {
		return None, false
	}
	if request.Grow && t.counts[Free] == 0 {
		t.Commit(1)
	}
	if t.counts[Free] == 0 {
		return None, false
	}
	id := t.pick(request)
	t.placement.Add(request.Node, t.Node(id))
	t.Assign(id, request.Role)
	return id, true
}

// pick needs a free region.
func (t *Table) pick(request Request) ID {
	if t.stacks != nil {
		return t.stacks.top(request)
	}
	id := t.first(&t.free, request.FromTop)
	if request.Node < 0 || int(request.Node) >= t.machine.Nodes || t.Node(id) == request.Node {
		return id
	}
	local := t.first(&t.freeOn[request.Node], request.FromTop)
	if local != None && (request.Exhaustive || t.withinSearchDepth(id, local)) {
		return local
	}
	return id
}

func (t *Table) first(free *bitset.Set, fromTop bool) ID {
	if fromTop {
		return ID(free.Previous(len(t.roles) - 1))
	}
	return ID(free.Next(0))
}

// withinSearchDepth reports whether a walk of the free list from one region reaches the other in time.
func (t *Table) withinSearchDepth(from, to ID) bool {
	at := int(min(from, to))
	for range t.machine.SearchDepth(t.size) - 1 {
		if at = t.free.Next(at + 1); at == int(max(from, to)) {
			return true
		}
	}
	return false
}

// FindRun returns the first of the lowest n adjacent free regions, or reports that there are none.
func (t *Table) FindRun(n int) (ID, bool) {
	if n < 1 || n > t.counts[Free] {
		return None, false
	}
	for first := t.free.Next(0); first >= 0; {
		end := first + 1
		for end < first+n && end < len(t.roles) && t.free.Has(end) {
			end++
		}
		if end >= first+n {
			return ID(first), true
		}
		first = t.free.Next(end)
	}
	return None, false
}

// list puts a committed region on the free list. It has just had the given kind.
func (t *Table) list(id ID, was Kind) {
	t.counts[Free]++
	t.free.Add(int(id))
	t.freeOn[t.Node(id)].Add(int(id))
	if t.stacks != nil {
		t.stacks[t.Node(id)].push(id, was)
	}
}

func (t *Table) unlist(id ID) {
	t.counts[Free]--
	t.free.Remove(int(id))
	t.freeOn[t.Node(id)].Remove(int(id))
	if t.stacks != nil {
		t.stacks[t.Node(id)].remove(id)
	}
}
