package objects

import (
	"slices"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// Limits bound what a recorder adds to the time of a run. Both count rows of the heap and their slots.
type Limits struct {
	// Heap is the most that one listing may have. A pause of a fuller heap is left out.
	Heap int
	// Run is the most that all listings may have together. Later pauses are left out.
	Run int
}

// listing is the heap at one end of an operation.
type listing struct {
	objects []heap.Object
	// regions has those in use.
	regions map[region.ID]regionState
}

type regionState struct {
	role     Role
	unlisted units.Bytes
}

// operation is all that the heap told of one.
type operation struct {
	kind       heap.Operation
	set        []region.ID
	concurrent bool
	// contiguous is set if the regions only keep the books of larger spaces.
	contiguous    bool
	before, after listing
	// stores is what the write barrier remembered since the previous operation.
	stores, steps []heap.Step
}

// Recorder turns what a heap tells its watcher into the acts of each pause.
type Recorder struct {
	simulator *sim.Simulator
	heap      *heap.Heap
	limits    Limits
	deliver   func(pause int, acts []Act)
	numbers   numbering

	// ended counts the pauses that are over. The simulator's own count includes one that is under way.
	ended int
	// operations belong to pause, and lost is set once one of them could not be listed.
	pause      int
	operations []*operation
	lost       bool
	present    *operation
	stores     []heap.Step
}

// Record watches a simulator that has not begun. Deliver gets the acts of each pause that has some.
func Record(simulator *sim.Simulator, limits Limits, deliver func(pause int, acts []Act)) *Recorder {
	r := &Recorder{simulator: simulator, limits: limits, deliver: deliver}
	simulator.Watch(func(h *heap.Heap) heap.Watcher {
		r.heap = h
		return r
	})
	simulator.Observe(r.endPause, 0)
	return r
}

func (r *Recorder) inPause() bool { return r.simulator.PauseCount() > r.ended }

// endPause notes the roles that the collector gave the regions after its last operation.
func (r *Recorder) endPause(p *sim.Pause) error {
	r.ended++
	if r.pause != p.ID || len(r.operations) == 0 {
		return nil
	}
	for _, op := range r.operations {
		op.contiguous = len(p.Spaces) > 0
		op.concurrent = op.concurrent || op.paidForLater(p)
	}
	if last := r.operations[len(r.operations)-1]; !last.concurrent {
		last.after.regions = r.regions()
	}
	return nil
}

// paidForLater reports whether this is a marking that its pause only starts. The heap does it at once, but the
// pause is not charged for it: its time passes beside the program.
func (op *operation) paidForLater(p *sim.Pause) bool {
	marked := slices.ContainsFunc(op.steps, func(s heap.Step) bool { return s.Kind == heap.Marked })
	return op.kind == heap.Marking && p.Work.MarkedBytes == 0 && (marked || p.Work.Regions == 0)
}

// Begin is for the heap.
func (r *Recorder) Begin(kind heap.Operation, set []region.ID) bool {
	if pause := max(0, r.simulator.PauseCount()-1); pause != r.pause {
		r.Flush()
		r.pause = pause
	}
	if before, ok := r.list(); ok {
		r.present = &operation{
			kind: kind, set: slices.Clone(set), concurrent: !r.inPause(), before: before, stores: r.stores,
		}
	}
	r.stores = nil
	return r.present != nil
}

// Step is for the heap.
func (r *Recorder) Step(s heap.Step) {
	switch {
	case r.present != nil:
		r.present.steps = append(r.present.steps, s)
	case s.Kind == heap.Remembered && !r.inPause() && len(r.stores) < r.limits.Heap:
		r.stores = append(r.stores, s)
	}
}

// End is for the heap.
func (r *Recorder) End() {
	if r.present != nil {
		r.present.after, _ = r.list()
		r.operations, r.present = append(r.operations, r.present), nil
	}
}

func (r *Recorder) list() (listing, bool) {
	if r.lost || r.limits.Run <= 0 {
		r.lost = true
		return listing{}, false
	}
	objects, ok := r.heap.Objects(r.limits.Heap)
	if r.lost = !ok; r.lost {
		return listing{}, false
	}
	// A listing walks the region table too.
	r.limits.Run -= len(objects) + r.heap.Regions().Len()/8 + 1
	return listing{objects, r.regions()}, true
}

func (r *Recorder) regions() map[region.ID]regionState {
	states := map[region.ID]regionState{}
	for id, role := range r.heap.Regions().InUse() {
		if role.Kind.HoldsObjects() {
			states[id] = regionState{Role{role.Kind.String(), role.Age}, r.heap.Unlisted(id)}
		}
	}
	return states
}

// Flush delivers the latest pause. Call it when the run has ended.
func (r *Recorder) Flush() {
	operations, lost := r.operations, r.lost
	r.operations, r.lost = nil, false
	if lost {
		r.numbers.forget()
		return
	}
	var acts []Act
	for _, op := range operations {
		if act := actOf(op, &r.numbers); len(act.Steps) > 0 {
			acts = append(acts, fold(act))
		}
	}
	if len(acts) == 0 {
		return
	}
	if last := &acts[len(acts)-1]; last.Steps[len(last.Steps)-1].Kind != End {
		last.Steps = append(last.Steps, Step{End, none, none})
	}
	r.deliver(r.pause, acts)
}
