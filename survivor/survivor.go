// Package survivor owns the copying of live objects out of a collection set: which destination
// each goes to, through which worker's PLAB and with what alignment, and what happens when there
// is no room. [Tenurer] sorts objects by their age, as G1 does, and [Forwarder] keeps them in their
// compact group, as Balanced does. [Space] estimates what survivor alignment costs.
//
// A Tenurer or a Forwarder is a collector's tool: like [heap.Heap.Evacuate], it trusts its orders to
// name regions of its heap that may be collected.
package survivor

import (
	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/plab"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/region/numa"
	"github.com/regionsim/regionsim/units"
)

// maxTurn is how much a worker copies before the next takes over. It stands in for work stealing:
// a few survivors keep one worker busy, and many are shared evenly.
const maxTurn = 16 * units.KiB

// team is the simulated GC workers, who take turns.
type team struct {
	heap           *heap.Heap
	workers        int
	worker         int
	turn, turnLeft units.Bytes
	locality       numa.Matrix
}

func newTeam(h *heap.Heap, workers int) team {
	return team{
		heap: h, workers: max(1, workers), turn: min(maxTurn, h.Config().RegionSize/16),
		locality: numa.NewMatrix(h.Regions().Placement().Nodes()),
	}
}

// WorkerLocality returns a copy of the counts of slow-path copies so far, by the worker's node and
// the source region's.
func (t *team) WorkerLocality() numa.Matrix { return t.locality.Clone() }

func (t *team) startPause() { t.worker, t.turnLeft = t.workers-1, 0 }

// assign picks the worker who copies the next object.
func (t *team) assign(size units.Bytes) {
	t.takeTurn()
	t.spend(size, 1)
}

// takeTurn hands over to the next worker if the present one's turn is over.
func (t *team) takeTurn() {
	if t.turnLeft > 0 {
		return
	}
	t.turnLeft = t.turn
	if t.worker++; t.worker == t.workers {
		t.worker = 0
	}
}

// share picks the worker who copies the next object, and returns how many of count such objects it
// would copy in this turn. The caller spends those that it places.
func (t *team) share(size units.Bytes, count int64) int64 {
	t.takeTurn()
	if size*units.Bytes(count) <= t.turnLeft {
		return count
	}
	return int64(uint32(t.turnLeft+size-1) / uint32(size))
}

// spend takes count objects off the present worker's turn.
func (t *team) spend(size units.Bytes, count int64) { t.turnLeft -= size * units.Bytes(count) }

func (t *team) countSlowPath(from region.ID, path plab.Path) {
	if !path.Failed() {
		t.locality.Add(numa.Node(t.worker%t.locality.Nodes()), t.heap.Regions().Node(from))
	}
}

// alignedOptions returns the options that all survivor destinations share.
func (t *team) alignedOptions() plab.Options {
	options := plab.Options{Workers: t.workers}
	if config := t.heap.Config(); config.SurvivorAlignment > config.ObjectAlignment {
		options.Alignment, options.Filler = config.SurvivorAlignment, config.MinObjectSize
	}
	return options
}

// takeRegion claims the whole of a free region, which the heap grows by if it has to and can.
func (t *team) takeRegion(request region.Request) (region.Extent, bool) {
	request.Grow = true
	id, ok := t.heap.Regions().Take(request)
	if !ok {
		return region.Extent{}, false
	}
	return t.heap.Claim(id, 0)
}

// close gives back what an allocator did not use, and adds its account to total.
func (t *team) close(allocator *plab.Allocator, total *plab.Stats) {
	if allocator != nil {
		stats, rest := allocator.Close()
		t.heap.Unclaim(rest)
		total.Add(stats)
	}
}

var noRoom = heap.Placement{Region: region.None}
