package heap

import (
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/units"
)

// Watcher is told what a collector does to single objects. It may call [Heap.Objects] from Begin and End,
// and must change nothing.
type Watcher interface {
	// Begin comes before an operation on a set of regions, or on the whole heap if the set is nil. If it
	// returns false, no step is told until the next Begin.
	Begin(op Operation, set []region.ID) (wanted bool)
	// Step is also told between operations, of what the write barrier does.
	Step(Step)
	End()
}

// Operation is one of the mechanisms that a collection is made of. None moves an object twice.
type Operation uint8

// The operations.
const (
	// Marking finds what is reachable, and changes only marks and remembered sets.
	Marking Operation = iota
	// Sweeping reclaims what a marking did not reach.
	Sweeping
	// Evacuating traces a set from its roots and cards, copies as it goes, and reclaims the rest.
	Evacuating
	// Compacting slides what a sweep has left.
	Compacting
	// Relocating copies all that a set holds, with no trace.
	Relocating
)

// StepKind says what a [Step] did.
type StepKind uint8

// The kinds of step.
const (
	// Followed is a trace reading the slot of the object At, which refers to the object now at To.
	Followed StepKind = iota
	// Marked is Count objects from At on being found alive, and left where they are.
	Marked
	// Copied is Count objects from At on moving to To.
	Copied
	// Remembered is the slot of the object At entering a remembered set.
	Remembered
)

// Address is where an object starts.
type Address struct {
	Region region.ID
	Offset units.Bytes
}

// Step is one thing done to an object, or to adjacent objects that share a row.
type Step struct {
	Kind   StepKind
	At, To Address
	Slot   int
	Count  int64
}

// watch is a heap's state for its watcher.
type watch struct {
	watcher Watcher
	// steps is the watcher while it wants steps. Every call site tests it, so that it is all a run pays.
	steps Watcher
	// depth counts the operations under way. One inside another is part of the outer one.
	depth int
	// names is by row, and counts has how many objects have had each name.
	names  []objectName
	counts map[string]int64
}

// Watch has every later operation told to a watcher, in the place of any earlier one. It changes no result.
func (h *Heap) Watch(w Watcher) { h.watch = watch{watcher: w, steps: w, counts: map[string]int64{}} }

// beginOperation must be paired with endOperation.
func (h *Heap) beginOperation(op Operation, set []region.ID) {
	w := &h.watch
	if w.depth++; w.watcher == nil || w.depth > 1 {
		return
	}
	w.steps = nil
	if w.watcher.Begin(op, set) {
		w.steps = w.watcher
	}
}

func (h *Heap) endOperation() {
	w := &h.watch
	if w.depth--; w.watcher != nil && w.depth == 0 {
		w.watcher.End()
	}
}

func (o *object) address() Address { return Address{o.region, units.Bytes(o.offset)} }

// Each tell function is small enough to be inlined, which leaves one nil check at its call site.

func (h *Heap) tellFollowed(holder *object, slot int, target *object) {
	if h.watch.steps != nil {
		h.watch.followed(holder, slot, target)
	}
}

func (h *Heap) tellMarked(o *object) {
	if h.watch.steps != nil {
		h.watch.marked(o)
	}
}

// tellCopied comes before the first count objects of the row move.
func (h *Heap) tellCopied(o *object, count int64, to region.ID, offset units.Bytes) {
	if h.watch.steps != nil {
		h.watch.copied(o, count, to, offset)
	}
}

func (h *Heap) tellRemembered(holder *object, slot int) {
	if h.watch.steps != nil {
		h.watch.remembered(holder, slot)
	}
}

func (w *watch) followed(holder *object, slot int, target *object) {
	w.steps.Step(Step{Kind: Followed, At: holder.address(), Slot: slot, To: target.address()})
}

func (w *watch) marked(o *object) {
	w.steps.Step(Step{Kind: Marked, At: o.address(), Count: o.count()})
}

func (w *watch) copied(o *object, count int64, to region.ID, offset units.Bytes) {
	w.steps.Step(Step{Kind: Copied, At: o.address(), To: Address{to, offset}, Count: count})
}

func (w *watch) remembered(holder *object, slot int) {
	w.steps.Step(Step{Kind: Remembered, At: holder.address(), Slot: slot})
}
