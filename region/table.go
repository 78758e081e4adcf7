package region

import (
	"iter"

	"github.com/regionsim/regionsim/internal/base/bitset"
	"github.com/regionsim/regionsim/region/numa"
	"github.com/regionsim/regionsim/units"
)

// Role is what a region in use is for.
type Role struct {
	Kind    Kind
	Age     Age
	Context Context
}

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
}

// Table holds the role of every region and the free list. Make one with [NewTable].
type Table struct {
	size      units.Bytes
	machine   numa.Config
	roles     []Role
	counts    [len(kindNames)]int
	free      bitset.Set
	freeOn    []bitset.Set // by node
	placement numa.Matrix
}

// MaxCount is the most regions that a table may have.
const MaxCount = 1 << 22

// NewTable returns a table of count free regions of the given size, or of [MaxCount] if that is fewer.
func NewTable(count int, size units.Bytes, machine numa.Config) *Table {
	count = min(max(0, count), MaxCount)
	t := &Table{size: size, machine: machine, roles: make([]Role, count), placement: numa.NewMatrix(machine.Nodes)}
	t.machine.Nodes = t.placement.Nodes()
	t.counts[Free] = count
	t.free.Grow(count)
	t.freeOn = make([]bitset.Set, t.machine.Nodes)
	for node := range t.freeOn {
		t.freeOn[node].Grow(count)
	}
	for id := range ID(count) {
		t.Assign(id, Role{})
	}
	return t
}

// Len returns the number of regions.
func (t *Table) Len() int { return len(t.roles) }

// Size returns the size of each region.
func (t *Table) Size() units.Bytes { return t.size }

// Has reports whether id is one of the table's regions.
func (t *Table) Has(id ID) bool { return uint(id) < uint(len(t.roles)) }

// Role returns what a region is used for. One that the table does not have is free.
func (t *Table) Role(id ID) Role {
	if !t.Has(id) {
		return Role{}
	}
	return t.roles[id]
}

// Node returns the node that holds a region's memory.
func (t *Table) Node(id ID) numa.Node {
	if t.machine.Nodes == 1 {
		return 0
	}
	return t.machine.NodeOfRegion(int(id), t.size)
}

// Count returns the number of regions of a kind.
func (t *Table) Count(kind Kind) int {
	if !kind.known() {
		return 0
	}
	return t.counts[kind]
}

// InUse visits the regions that are not free, from the lowest address up.
func (t *Table) InUse() iter.Seq2[ID, Role] {
	return func(yield func(ID, Role) bool) {
		for id := range t.roles {
			if t.roles[id].Kind != Free && !yield(ID(id), t.roles[id]) {
				return
			}
		}
	}
}

// Assign gives a region a new role, and moves it on or off the free list to match. It ignores a
// region or a kind that does not exist.
func (t *Table) Assign(id ID, role Role) {
	if !t.Has(id) || !role.Kind.known() {
		return
	}
	old := t.roles[id].Kind
	t.counts[old]--
	t.counts[role.Kind]++
	t.roles[id] = role
	if role.Kind == Free {
		t.free.Add(int(id))
		t.freeOn[t.Node(id)].Add(int(id))
	} else if old == Free {
		t.free.Remove(int(id))
		t.freeOn[t.Node(id)].Remove(int(id))
	}
}

// Take assigns a free region, or reports that there is none for the request.
func (t *Table) Take(request Request) (ID, bool) {
	id := t.first(&t.free, request.FromTop)
	if id == None || request.Kind == Free || !request.Kind.known() {
		return None, false
	}
	if request.Node >= 0 && int(request.Node) < t.machine.Nodes && t.Node(id) != request.Node {
		local := t.first(&t.freeOn[request.Node], request.FromTop)
		if local != None && (request.Exhaustive || t.withinSearchDepth(id, local)) {
			id = local
		}
	}
	t.placement.Add(request.Node, t.Node(id))
	t.Assign(id, request.Role)
	return id, true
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
		for end < first+n && end < len(t.roles) && t.roles[end].Kind == Free {
			end++
		}
		if end >= first+n {
			return ID(first), true
		}
		first = t.free.Next(end)
	}
	return None, false
}

// Placement returns a copy of the counts of regions taken, by node requested and node obtained.
func (t *Table) Placement() numa.Matrix { return t.placement.Clone() }
