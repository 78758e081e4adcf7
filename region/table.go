package region

import (
	"iter"
	"slices"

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

// Table holds the role of every region and the free list. Make one with [NewTable].
type Table struct {
	size    units.Bytes
	machine numa.Config
	roles   []Role
	counts  [len(kindNames)]int
	// inUse and ofKind let a walk skip the regions that it does not want.
	inUse  bitset.Set
	ofKind [len(kindNames)]bitset.Set

	free      bitset.Set
	freeOn    []bitset.Set // by node
	stacks    freeStacks   // nil for a free list in address order
	placement numa.Matrix

	uncommitted              bitset.Set
	committed, peakCommitted int
	// touched is the regions that have been used since they were committed.
	touched   bitset.Set
	firstUses int

	// serials holds, for each region in use, the value of taken when it left the free list.
	serials []Serial
	taken   Serial
}

// Serial numbers the regions in the order in which they leave the free list, from 1. It wraps around.
type Serial uint32

// MaxCount is the most regions that a table may have.
const MaxCount = 1 << 22

// NewTable returns a table of count free regions of the given size, or of [MaxCount] if that is fewer.
func NewTable(count int, size units.Bytes, machine numa.Config) *Table {
	t := ReserveTable(count, size, machine)
	t.Commit(count)
	return t
}

// ReserveTable is [NewTable] for a heap that grows: no region is committed yet.
func ReserveTable(count int, size units.Bytes, machine numa.Config) *Table {
	count = min(max(0, count), MaxCount)
	t := &Table{size: size, machine: machine, placement: numa.NewMatrix(machine.Nodes)}
	t.machine.Nodes = t.placement.Nodes()
	t.freeOn = make([]bitset.Set, t.machine.Nodes)
	t.Extend(count)
	return t
}

// Extend adds n regions at the top of the table. They are not committed.
func (t *Table) Extend(n int) {
	first := len(t.roles)
	t.roles = append(t.roles, make([]Role, max(0, n))...)
	t.serials = append(t.serials, make([]Serial, max(0, n))...)
	count := len(t.roles)
	t.inUse.Grow(count)
	for kind := range t.ofKind {
		t.ofKind[kind].Grow(count)
	}
	t.free.Grow(count)
	for node := range t.freeOn {
		t.freeOn[node].Grow(count)
	}
	t.touched.Grow(count)
	t.uncommitted.Grow(count)
	for id := first; id < count; id++ {
		t.uncommitted.Add(id)
	}
}

// Len returns the number of regions, committed or not.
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

// Serial returns the number that a region got when it was put to use, or 0 if it is free.
func (t *Table) Serial(id ID) Serial {
	if t.Role(id).Kind == Free {
		return 0
	}
	return t.serials[id]
}

// Node returns the node that holds a region's memory.
func (t *Table) Node(id ID) numa.Node {
	if t.machine.Nodes == 1 {
		return 0
	}
	return t.machine.NodeOfRegion(int(id), t.size)
}

// Count returns the number of committed regions of a kind.
func (t *Table) Count(kind Kind) int {
	if !kind.known() {
		return 0
	}
	return t.counts[kind]
}

// InUse visits the regions that are not free, from the lowest address up.
func (t *Table) InUse() iter.Seq2[ID, Role] {
	return func(yield func(ID, Role) bool) {
		for id := 0; id < len(t.roles); id++ {
			if t.roles[id].Kind == Free {
				id = t.inUse.Next(id)
			}
			if id < 0 || !yield(ID(id), t.roles[id]) {
				return
			}
		}
	}
}

// OfKind returns the regions in use that have one of the given kinds, from the lowest address up. It
// takes time in proportion to their number.
func (t *Table) OfKind(kinds ...Kind) []ID {
	var ids []ID
	for _, kind := range kinds {
		if t.Count(kind) == 0 {
			continue
		}
		ids = slices.Grow(ids, t.Count(kind))
		for id := t.ofKind[kind].Next(0); id >= 0; id = t.ofKind[kind].Next(id + 1) {
			ids = append(ids, ID(id))
		}
	}
	slices.Sort(ids)
	return ids
}

// Assign gives a region a new role, and moves it on or off the free list to match. A region that is
// put to use is committed. It ignores a region or a kind that does not exist.
func (t *Table) Assign(id ID, role Role) {
	if !t.Has(id) || !role.Kind.known() {
		return
	}
	old := t.roles[id].Kind
	t.roles[id] = role
	if role.Kind == old {
		return
	}
	if !t.IsCommitted(id) {
		t.commit(id)
	}
	if old == Free {
		t.unlist(id)
		t.inUse.Add(int(id))
		t.touch(id)
		t.taken++
		t.serials[id] = t.taken
	} else {
		t.counts[old]--
		t.ofKind[old].Remove(int(id))
	}
	if role.Kind == Free {
		t.list(id, old)
		t.inUse.Remove(int(id))
	} else {
		t.counts[role.Kind]++
		t.ofKind[role.Kind].Add(int(id))
	}
}

// Placement returns a copy of the counts of regions taken, by node requested and node obtained.
func (t *Table) Placement() numa.Matrix { return t.placement.Clone() }
