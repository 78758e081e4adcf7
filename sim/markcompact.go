package sim

import (
	"cmp"

	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/region"
)

// FullCollection is a collector's part in [VM.MarkCompact]. The zero value makes every region old,
// and slides all objects but the humongous ones towards the lowest region in use.
type FullCollection struct {
	// Kind is what the young regions that still hold objects become. Zero is [region.Old].
	Kind region.Kind
	// Groups is called between the sweep and the compaction, with the regions that still hold objects,
	// the humongous ones left out. It returns the groups to compact, as [heap.Heap.CompactAll] takes them.
	Groups func(left []region.ID) [][]region.ID
	// MoveHumongous slides the humongous objects down too.
	MoveHumongous bool
}

// WholeHeap returns the collection set of a collection of every region that holds objects.
func (vm *VM) WholeHeap() []collectionset.Choice {
	var set []collectionset.Choice
	for id, role := range vm.heap.Regions().InUse() {
		if role.Kind.HoldsObjects() {
			set = append(set, collectionset.Choice{Region: id, Reason: collectionset.ReasonGlobal})
		}
	}
	return set
}

// MarkSweep is for the work of a pause: it marks the whole heap afresh and reclaims what is
// unreachable, but moves nothing. Young regions that still hold objects get the given kind. It returns
// the regions that still hold objects, the humongous ones left out. A collection set that the pause
// has already, from [VM.WholeHeap], is kept.
func (vm *VM) MarkSweep(p *Pause, kind region.Kind) (left []region.ID) {
	if p.CollectionSet == nil {
		p.CollectionSet = vm.WholeHeap()
	}
	p.Work.MarkedBytes += vm.heap.MarkAndSweep()
	p.Work.Regions += len(p.CollectionSet)
	regions := vm.heap.Regions()
	for id, role := range regions.InUse() {
		if role.Kind.Young() {
			role.Kind = kind
			regions.Assign(id, role)
		}
		if role.Kind.HoldsObjects() && role.Kind != region.Humongous {
			left = append(left, id)
		}
	}
	return left
}

// MarkCompact is the full collection, for the work of a pause: [VM.MarkSweep], and then a sliding
// compaction that rebuilds every remembered set.
func (vm *VM) MarkCompact(p *Pause, full FullCollection) heap.Compaction {
	left := vm.MarkSweep(p, cmp.Or(full.Kind, region.Old))
	groups := [][]region.ID{left}
	if full.Groups != nil {
		groups = full.Groups(left)
	}
	compaction := vm.heap.CompactAll(groups, full.MoveHumongous)
	p.AddCompaction(compaction)
	return compaction
}
