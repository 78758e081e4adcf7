package sim

import (
	"errors"
	"fmt"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/region/numa"
	"github.com/regionsim/regionsim/units"
)

// VM is the simulator as a [Collector] sees it.
type VM struct {
	config    Config
	heap      *heap.Heap
	observers []Observer
	detail    Detail
	threads   []bool // those that have allocated
	pauses    int
	traced    units.Bytes
	summary   Summary
	locality  numa.Matrix
	overhead  overhead
	// holderSites is by tag.
	holderSites []Site
	// chosenWorkers is the latest answer of ChooseWorkers, or 0.
	chosenWorkers int

	clock
	jobs []*job
	busy busyThreads
	// loadBarrier is the share that it adds to the mutator's time.
	loadBarrier units.Millis
	// pausing is the pause under way, and startedInPause the phases that wait for its end.
	pausing        *Pause
	startedInPause []*Phase
	// accounted is the part of the heap's ledger that pauses and phases have answered for. Unscheduled is set
	// once there has been more.
	accounted   heap.Ledger
	unscheduled bool
}

// Config returns the settings in force.
func (vm *VM) Config() Config { return vm.config }

// Heap returns the heap.
func (vm *VM) Heap() *heap.Heap { return vm.heap }

// Wants reports whether an observer has asked for a detail.
func (vm *VM) Wants(detail Detail) bool { return vm.detail&detail != 0 }

// MutatorTime returns the time that the mutator has run, pauses left out.
func (vm *VM) MutatorTime() units.Millis {
	return vm.config.Cost.MutatorTime(vm.heap.Allocated().Bytes)
}

// Price returns the length of a pause that does the given work, on objects like those met so far.
func (vm *VM) Price(work Work) units.Millis {
	return vm.config.Cost.PauseTime(work.Like(vm.workSoFar()), vm.workers())
}

// WorkTime is as [VM.Price], for one thread and without the cost of stopping the world.
func (vm *VM) WorkTime(work Work) units.Millis {
	return vm.config.Cost.WorkTime(work.Like(vm.workSoFar()))
}

// workSoFar is the sample for a forecast. Before any collection, it is a marking of all that the heap holds.
func (vm *VM) workSoFar() Work {
	work := workOf(vm.heap.Ledger())
	if held := vm.heap.Held(); work.CopiedBytes+work.MarkedBytes == 0 {
		return Work{MarkedBytes: held.Bytes, MarkedObjects: held.Objects}
	}
	return work
}

// ReportLocality gives the NUMA statistics the collector's latest counts of slow-path copies.
func (vm *VM) ReportLocality(locality numa.Matrix) { vm.locality = locality }

func (vm *VM) storesSincePause() int64 { return vm.heap.BarrierStores() - vm.summary.BarrierStores }

func (vm *VM) seeThread(thread heap.Thread) {
	if uint(thread) >= uint(len(vm.threads)) {
		if uint(thread) >= heap.MaxThreads {
			return
		}
		vm.threads = append(vm.threads, make([]bool, int(thread)+1-len(vm.threads))...)
	}
	vm.threads[thread] = true
}

// CountThreads sorts the threads that have allocated so far into n classes, and counts each.
func (vm *VM) CountThreads(n int, class func(heap.Thread) int) []int {
	counts := make([]int, n)
	for thread, seen := range vm.threads {
		if seen {
			counts[class(heap.Thread(thread))]++
		}
	}
	return counts
}

// Pause stops the world and runs work, which collects and fills in what it did. Then it prices the
// pause, counts it, and tells the observers, even if it left the heap corrupt.
func (vm *VM) Pause(kind PauseKind, cause Cause, work func(*Pause) error) error {
	p := &Pause{ID: vm.pauses, Kind: kind, Cause: cause, Clock: vm.heap.Allocated().Bytes, Start: vm.Now()}
	p.Workers, p.Since = vm.workers(), vm.closeInterval()
	if err := vm.verify("before", p); err != nil {
		return err
	}
	p.CommittedBefore, p.BarrierStores = vm.heap.Committed(), vm.storesSincePause()
	vm.describeBefore(p)
	vm.pauses++
	var err error
	vm.pausing = p
	done := vm.Measure(func() { err = work(p) })
	if vm.pausing = nil; err != nil {
		return err
	}
	vm.price(p, done)
	p.CommittedAfter = vm.heap.Committed()
	corrupt := vm.verify("after", p)
	if corrupt != nil {
		vm.detail &^= Census // it would follow the broken references
	}
	vm.describeAfter(p)
	vm.nameHolders(p)
	vm.summary.count(p)
	vm.watchOverhead(p)
	for _, observe := range vm.observers {
		if err := observe(p); err != nil {
			return errors.Join(corrupt, err)
		}
	}
	return corrupt
}

// price gives a pause its times, and adds what the phases before it did. Done is what the heap did in it.
func (vm *VM) price(p *Pause, done Work) {
	p.Work = p.Work.Like(done)
	p.ConcurrentCPU = vm.config.Cost.WorkTime(Work{MarkedBytes: p.ConcurrentMarked}.Like(done))
	p.Duration = vm.config.Cost.PauseTime(p.Work, vm.workers()) + vm.config.Cost.delay(p.ID)
	p.CPU = vm.config.Cost.cpuTime(p) + p.Since.CPU
	vm.summary.ConcurrentMarked += p.ConcurrentMarked
	vm.traced += p.Work.CopiedBytes + p.Work.MarkedBytes + p.ConcurrentMarked
	for _, phase := range p.Since.Phases {
		p.ConcurrentMarked += phase.Work.MarkedBytes
	}
	for _, phase := range vm.startedInPause {
		phase.Start += p.Duration
	}
	vm.startedInPause = nil
}

// Escalate is the end of [Collector.MakeRoom] in both JVMs. While the heap cannot meet the
// allocation's demand, it has the whole heap collected: for [CauseAllocationFailure], and then as
// [CauseLastResort]. If that was not enough it returns [ErrOutOfMemory].
func (vm *VM) Escalate(thread heap.Thread, size units.Bytes, collect func(Cause) error) error {
	return vm.EscalateUntil(func() bool { return vm.heap.CanMeet(vm.heap.Demand(thread, size)) }, collect)
}

// EscalateUntil is [VM.Escalate] for a collector that has its own test of whether the object fits.
func (vm *VM) EscalateUntil(fits func() bool, collect func(Cause) error) error {
	causes := []Cause{CauseAllocationFailure, CauseLastResort}
	for ; !fits(); causes = causes[1:] {
		if len(causes) == 0 {
			return ErrOutOfMemory
		}
		if err := collect(causes[0]); err != nil {
			return err
		}
	}
	return nil
}

func (vm *VM) verify(when string, p *Pause) error {
	if err := vm.checkHeap(); err != nil {
		return fmt.Errorf("%s pause %d (%s): %w", when, p.ID, p.Kind, err)
	}
	return nil
}

func (vm *VM) checkHeap() error {
	if err := vm.heap.Breach(); err != nil || !vm.config.Verify {
		return err
	}
	return vm.heap.Verify()
}
