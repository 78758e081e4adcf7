// Package heap owns the object graph and the mechanisms that every collector is built from:
// allocation, roots, the write barrier and remembered sets, large objects, evacuation, marking,
// sweeping and compaction, and a verifier that trusts none of them.
//
// An object is a row in a table and has no payload, so a heap costs only its object count. A run of
// equal objects that are known only by their lifetime shares one row. The heap never decides to
// collect: package sim and its plans do.
//
// A mutator's operations return an error for bad input, and a question about a region that does
// not exist gets the answer for a free one. A collector's operations ([Heap.Claim], [Heap.Unclaim],
// [Heap.Evacuate] and the compactions) trust their caller to name regions of this heap and to keep
// the rules in their comments.
package heap

import (
	"fmt"
	"slices"

	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/region/numa"
	"github.com/regionsim/regionsim/units"
)

// Totals counts objects and their bytes. Those are the workload's own sizes, unless they are said to
// be footprints: sizes raised to the smallest object and rounded up to the object alignment.
type Totals struct {
	Objects int64
	Bytes   units.Bytes
}

func (t *Totals) add(objects int64, bytes units.Bytes) {
	t.Objects += objects
	t.Bytes += bytes
}

// Heap is a set of regions and the objects in them. Make one with [New].
type Heap struct {
	config  Config
	layout  Layout
	regions *region.Table
	spaces  []space // by region

	objects objectTable
	slots   slotArena
	large   map[handle]*largeObject
	// sharedRoots counts the roots of objects that more than one thread holds.
	sharedRoots map[threadRoot]int64

	nodes         int
	areas         []allocationArea
	eden          []region.ID // in the order taken
	mediumPage    region.ID
	largeAbove    units.Bytes
	makeRoom      func(Thread, units.Bytes) error
	alignmentMask units.Bytes
	log           cohortLog
	notes         []holderNote // by row, once there are holders
	onStack       []stackEntry
	stackTurn     int
	runsChained   bool
	shapes        *Shapes
	holes         holeIndex
	unsorted      []region.ID

	// partitions is nil, and the sizes are 0, unless the collector counts its spaces in bytes.
	partitions     func() []Partition
	size, peakSize units.Bytes

	marker marker
	// moving is set during an evacuation, when a card cannot be judged by where its target lies.
	moving bool
	// overgrown is the regions whose remembered sets wait for the evacuation's end to be pruned.
	overgrown []region.ID
	breach    *VerifyError
	watch     watch

	allocated, held Totals
	claimed         units.Bytes
	stores          int64
	ledger          Ledger
	withheld        int

	// Scratch space that pauses reuse, so that a steady state allocates nothing.
	spareLists [][]handle
	stack      []handle
	owned      []handle
	incoming   []card
	placed     []placedCard
	sortKeys   []uint64
	scans      []rootScan
	tally      moveTally
}

// New returns an empty heap. The region size must be set.
func New(config Config, machine numa.Config, layout Layout) (*Heap, error) {
	if err := config.Validate(); err != nil {
		return nil, err
	}
	if layout.Contexts < 0 || layout.Contexts > numa.MaxNodes+1 {
		return nil, fmt.Errorf("%w: %d allocation contexts", ErrInvalid, layout.Contexts)
	}
	if layout.Pages.on() && (layout.Humongous || layout.oneStretch() || layout.Contexts > 0) {
		return nil, fmt.Errorf("%w: pages go with neither humongous objects, holes, direction nor contexts", ErrInvalid)
	}
	config.SurvivorAlignment = max(config.SurvivorAlignment, config.ObjectAlignment)
	if !layout.Resizes {
		config.InitialSize = 0
	}
	count := int(config.Size / config.RegionSize)
	h := &Heap{
		config: config, layout: layout,
		regions:       region.ReserveTable(count, config.RegionSize, machine),
		spaces:        make([]space, count),
		large:         map[handle]*largeObject{},
		sharedRoots:   map[threadRoot]int64{},
		nodes:         max(1, machine.Nodes, layout.Contexts),
		mediumPage:    region.None,
		largeAbove:    config.RegionSize - config.ObjectAlignment,
		alignmentMask: config.ObjectAlignment - 1,
		tally:         moveTally{bytes: make([]units.Bytes, count)},
	}
	if layout.FreeOrder == LastFreedFirst {
		h.regions.UseStacks()
	}
	h.regions.Commit(config.InitialRegions())
	if layout.Humongous {
		h.largeAbove = config.RegionSize / 2
	}
	areas := min(machine.Nodes, numa.MaxNodes)
	if layout.Contexts > 0 {
		areas = layout.Contexts - 1
	}
	if layout.Pages.on() {
		h.largeAbove, areas = config.RegionSize/objectsInAPage, layout.Pages.Areas
	}
	if layout.oneStretch() {
		areas = 1
	}
	h.areas = slices.Repeat([]allocationArea{{current: region.None, spare: region.None}}, max(1, areas))
	h.holes.stale = true
	return h, nil
}

// Config returns the heap's geometry.
func (h *Heap) Config() Config { return h.config }

// Regions returns the region table. A collector may change the role of a region in use, but only
// the heap frees one.
func (h *Heap) Regions() *region.Table { return h.regions }

// Allocated returns everything allocated so far. Its Bytes are the allocation clock.
func (h *Heap) Allocated() Totals { return h.allocated }

// Held returns what has not been reclaimed yet, dead or alive.
func (h *Heap) Held() Totals { return h.held }

// Holds reports whether the heap still has the object.
func (h *Heap) Holds(ref Ref) bool { return h.objects.resolve(ref) != nil }

// footprint returns the space that an object of the given size takes.
func (h *Heap) footprint(size units.Bytes) units.Bytes {
	return (max(size, h.config.MinObjectSize) + h.alignmentMask) &^ h.alignmentMask
}

func (h *Heap) footprintOf(o *object) units.Bytes { return h.footprint(units.Bytes(o.size)) }

// reclaim forgets a dead row. The caller takes it off its region's list.
func (h *Heap) reclaim(id handle, o *object) {
	size := units.Bytes(o.size)
	if o.is(flagLarge) {
		size = h.releaseLarge(id)
	}
	h.held.add(-o.count(), -size*units.Bytes(o.count()))
	if o.slotCount != 0 {
		h.slots.release(o)
		if int(id) < len(h.notes) {
			h.notes[id] = holderNote{}
		}
	}
	h.objects.release(id, o)
}
