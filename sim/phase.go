package sim

import (
	"fmt"
	"slices"

	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/units"
)

// Work beside the program changes the heap at once, and the clock pays afterwards: a step of a phase is
// priced from the heap's ledger, and what it freed is withheld until that time has passed.

// PhaseKind says what a phase did.
type PhaseKind string

// The kinds that the core knows. A collector may have any others.
const (
	PhaseMark     PhaseKind = "mark"
	PhaseRelocate PhaseKind = "relocate"
	// PhaseUnscheduled is what a collector did outside any pause or phase. The program waits for it.
	PhaseUnscheduled PhaseKind = "unscheduled"
)

// Phase is a stretch of a collector's work beside the program.
type Phase struct {
	Kind            PhaseKind
	Start, Duration units.Millis
	// Threads share its work. The collector may change their number while it runs.
	Threads float64
	// CPU is the time of all those threads.
	CPU units.Millis
	// Work is what the heap's ledger shows of its steps, and whatever those add. Overhead is for work that
	// the ledger does not show.
	Work     Work
	Overhead units.Millis
	// Reclaimed is the objects that it found dead, in the workload's own sizes.
	Reclaimed units.Bytes
	// Cancelled is set if it was called off. Its CPU is then the part that ran.
	Cancelled bool
	// Clock and UsedAfter are as in a [Pause], at its end.
	Clock, UsedAfter units.Bytes

	// The collector fills in the rest.

	CollectionSet []collectionset.Choice
	Moves         []heap.Move
	Copied        Copied
	Decisions     []Decision
	// Completes is the kind of cycle that ends with the phase, or empty.
	Completes Scope
	// Own is as in a [Pause].
	Own any

	done bool
}

// Decide is for a [Collector]: it records a decision in the phase.
func (p *Phase) Decide(d Decision) { p.Decisions = append(p.Decisions, d) }

// Done reports whether the phase has ended. A nil phase has.
func (p *Phase) Done() bool { return p == nil || p.done }

// Task describes a phase to [VM.Concurrently].
type Task struct {
	Kind PhaseKind
	// Threads take turns with the program's on [Config.Processors]. With Measured, they are the processors
	// that the work is known to get, and may be a fraction: the sharing is then part of the figure.
	Threads  float64
	Measured bool
	// Step does some of the work, and reports whether more is left. It is called at once, and again whenever
	// the work so far has been paid for. The smaller the steps, the sooner the program gets what they free.
	Step func(*Phase) (more bool)
	// Then, unless it is nil, is called when the phase has ended. It may pause, and start other phases.
	Then func() error
}

// job is a phase that is under way.
type job struct {
	*Phase
	task Task
	more bool
	// left is the processor time that the steps so far still need, and withheld the regions that the last freed.
	left     units.Millis
	withheld int
}

// Concurrently starts a phase. It runs while the program does and during stalls, but not during pauses.
// Its later steps and its end come in the order of simulated time, when the program next asks the
// collector for something.
func (vm *VM) Concurrently(task Task) (*Phase, error) {
	if !(task.Threads > 0) || task.Step == nil {
		return nil, fmt.Errorf("%w: the phase %q needs threads and a step", heap.ErrInvalid, task.Kind)
	}
	j := &job{Phase: &Phase{Kind: task.Kind, Start: vm.Now(), Threads: task.Threads}, task: task}
	if vm.pausing != nil {
		vm.startedInPause = append(vm.startedInPause, j.Phase)
	}
	vm.jobs = append(vm.jobs, j)
	return j.Phase, vm.step(j)
}

func (vm *VM) step(j *job) error {
	regions, held := vm.heap.Regions(), vm.heap.Held().Bytes
	free := regions.Count(region.Free)
	work := vm.Measure(func() { j.more = j.task.Step(j.Phase) })
	j.Work.Add(work)
	j.Reclaimed += held - vm.heap.Held().Bytes
	j.left = max(0, vm.config.Cost.WorkTime(j.Work)+j.Overhead-j.CPU)
	j.withheld = max(0, regions.Count(region.Free)-free)
	vm.heap.Withhold(j.withheld)
	if vm.pausing != nil { // The pause is not done with the heap, and will have it checked.
		return nil
	}
	if err := vm.checkHeap(); err != nil {
		return fmt.Errorf("in the phase %q, after pause %d: %w", j.Kind, vm.pauses-1, err)
	}
	return nil
}

// paid is called when the time of a job's latest step has passed.
func (vm *VM) paid(j *job) error {
	vm.heap.Withhold(-j.withheld)
	if j.withheld = 0; j.more {
		return vm.step(j)
	}
	vm.end(j)
	if j.task.Then == nil {
		return nil
	}
	return j.task.Then()
}

func (vm *VM) end(j *job) {
	vm.jobs = slices.DeleteFunc(vm.jobs, func(other *job) bool { return other == j })
	j.Duration, j.done = max(0, vm.Now()-j.Start), true
	j.Clock, j.UsedAfter = vm.heap.Allocated().Bytes, vm.heap.Used()
	vm.since.Phases = append(vm.since.Phases, *j.Phase)
	vm.summary.countPhase(j.Phase)
	vm.traced += j.Work.CopiedBytes + j.Work.MarkedBytes
}

// Cancel calls off a phase, unless it has ended. What its steps did to the heap stays done, and counts
// for the share that was paid for.
func (vm *VM) Cancel(phase *Phase) {
	at := slices.IndexFunc(vm.jobs, func(j *job) bool { return j.Phase == phase })
	if at < 0 {
		return
	}
	j := vm.jobs[at]
	if j.left > 0 {
		j.Work.MarkedBytes = units.Bytes(float64(j.Work.MarkedBytes) * float64(j.CPU/(j.CPU+j.left)))
	}
	j.Cancelled, j.Completes = true, ""
	vm.heap.Withhold(-j.withheld)
	vm.end(j)
}

// Measure returns the work that a function has the heap do. The collector must have it paid for, by
// adding it to a phase or a pause.
func (vm *VM) Measure(work func()) Work {
	before, unpaid := vm.heap.Ledger(), vm.unpaid()
	work()
	vm.accounted = vm.heap.Ledger().Since(unpaid)
	return workOf(vm.heap.Ledger().Since(before))
}

func (vm *VM) unpaid() heap.Ledger { return vm.heap.Ledger().Since(vm.accounted) }

func workOf(l heap.Ledger) Work {
	return Work{
		CopiedBytes: l.Copied.Bytes, CopiedObjects: l.Copied.Objects, MarkedBytes: l.Marked.Bytes,
		MarkedObjects: l.Marked.Objects, References: l.References, Cards: l.Cards,
	}
}

// Add takes in the objects, references and cards of more work.
func (w *Work) Add(more Work) {
	w.CopiedBytes += more.CopiedBytes
	w.CopiedObjects += more.CopiedObjects
	w.MarkedBytes += more.MarkedBytes
	w.MarkedObjects += more.MarkedObjects
	w.References += more.References
	w.Cards += more.Cards
}

// chargeUnscheduled makes the program wait for work that was part of no pause and no phase.
func (vm *VM) chargeUnscheduled() error {
	work := workOf(vm.unpaid())
	if work.Like(Work{}) == (Work{}) { // What the write barrier marks is part of the next step of its marking.
		return nil
	}
	vm.accounted, vm.unscheduled = vm.heap.Ledger(), true
	phase, err := vm.Concurrently(Task{Kind: PhaseUnscheduled, Threads: 1, Step: func(p *Phase) bool {
		p.Work = work
		return false
	}})
	if err != nil {
		return err
	}
	_, err = vm.Stall(phase.Done)
	return err
}
