// Package sim owns a run: the mutator's operations, the pauses that they lead to, the one event
// that each pause emits, and the cost model that turns bytes into time.
//
// Packages balanced and g1 each return a [Simulator]. A run is deterministic: its clock is bytes
// allocated, and it has no goroutine, wall clock or global state. A Simulator is not safe for
// concurrent use, but separate ones are independent.
package sim

import (
	"context"
	"errors"
	"maps"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/region/numa"
	"github.com/regionsim/regionsim/units"
)

// ErrOutOfMemory means that an allocation found no room even after the last-resort collection.
var ErrOutOfMemory = errors.New("the simulated heap is out of memory")

var errNoCollector = errors.New("the plan has no collector")

// Workload is a source of mutator operations.
type Workload interface {
	// Run performs the operations and returns the first error. It stops soon after ctx is done.
	Run(ctx context.Context, s *Simulator) error
}

// Simulator is one heap under one collector. Its methods are the mutator's operations. Make one
// with the New of package balanced or g1, or with [New] for a plan of your own.
type Simulator struct {
	vm        VM
	collector Collector
	mutator   mutator
	sites     SiteAllocator // the collector, if it is one
	layout    heap.Layout
	// initialSize is the heap as the collector set it up.
	initialSize units.Bytes
	// broken is why no pause may start: one is under way, or one did not finish.
	broken   error
	requests requests
}

// New returns a simulator that runs a plan. The region size must be set.
func New(config Config, plan Plan) (*Simulator, error) {
	if err := config.validate(); err != nil {
		return nil, err
	}
	if plan.New == nil {
		return nil, errNoCollector
	}
	h, err := heap.New(config.Heap, config.NUMA, plan.Layout)
	if err != nil {
		return nil, err
	}
	config.Heap = h.Config()
	s := &Simulator{vm: VM{config: config, heap: h, locality: numa.NewMatrix(config.NUMA.Nodes)}, layout: plan.Layout}
	s.vm.summary = Summary{Collector: plan.Name, Seed: config.Seed, Outcome: OK, Pauses: map[PauseKind]int{}}
	s.requests.next = heap.Never
	if plan.LoadBarrier {
		s.vm.loadBarrier = units.Millis(config.Cost.LoadBarrierPercent / 100)
	}
	for _, kind := range plan.Kinds {
		s.vm.summary.Pauses[kind] = 0
	}
	s.collector, err = plan.New(&s.vm)
	if err != nil {
		return nil, err
	}
	if s.collector == nil {
		return nil, errNoCollector
	}
	s.mutator, s.initialSize = mutatorOf(s.collector, h), h.Committed()
	s.sites, _ = s.collector.(SiteAllocator)
	h.OnDemand(s.makeRoom)
	return s, nil
}

// Observe has every later pause sent to an observer, with the details that it needs.
func (s *Simulator) Observe(observer Observer, detail Detail) {
	if observer != nil {
		s.vm.observers = append(s.vm.observers, observer)
		s.vm.detail |= detail
	}
}

// Run runs a workload and returns the summary, also after an error. Running out of memory is an
// outcome and not an error.
func (s *Simulator) Run(ctx context.Context, workload Workload) (Summary, error) {
	if workload == nil {
		return s.Summary(), errors.New("there is no workload to run")
	}
	err := workload.Run(ctx, s)
	if err == nil && s.broken == nil { // The phases have run beside the last of the program.
		err = s.collect(func() error { return nil })
	}
	if errors.Is(err, ErrOutOfMemory) {
		err = nil
	} else if err != nil && ctx.Err() != nil {
		s.vm.summary.Outcome = Interrupted
	}
	return s.Summary(), err
}

// Summary returns the totals so far.
func (s *Simulator) Summary() Summary {
	summary := s.vm.summary
	summary.Pauses = maps.Clone(summary.Pauses)
	allocated, held := s.vm.heap.Allocated(), s.vm.heap.Held()
	summary.Allocations, summary.BytesAllocated = allocated.Objects, allocated.Bytes
	summary.FinalObjects, summary.FinalBytes = held.Objects, held.Bytes
	summary.PeakCommitted = s.vm.heap.PeakCommitted()
	stores := s.vm.storesSincePause()
	summary.BarrierStores += stores
	summary.GCCPU += s.vm.config.Cost.barrierTime(stores) + s.vm.since.CPU
	if allocated.Bytes > 0 {
		summary.MarkCons = float64(s.vm.traced) / float64(allocated.Bytes)
	}
	return summary
}

// Config returns the settings in force, with the sizes that the collector chose.
func (s *Simulator) Config() Config { return s.vm.config }

// Committed returns the size at which the heap started, and its present one.
func (s *Simulator) Committed() (initial, now units.Bytes) {
	return s.initialSize, s.vm.heap.Committed()
}

// Layout returns how the collector has the heap arranged.
func (s *Simulator) Layout() heap.Layout { return s.layout }

// Clock returns the bytes allocated so far, in the workload's own sizes.
func (s *Simulator) Clock() units.Bytes { return s.vm.heap.Allocated().Bytes }

// Now returns the simulated time: the mutator's, that of all pauses, and every [Interval.Delay].
func (s *Simulator) Now() units.Millis { return s.vm.Now() }

// PauseCount returns the number of pauses so far.
func (s *Simulator) PauseCount() int { return s.vm.pauses }

// Reclaimed returns the number of objects that have been reclaimed, in pauses or beside the program.
func (s *Simulator) Reclaimed() int64 {
	return s.vm.heap.Allocated().Objects - s.vm.heap.Held().Objects
}

// SincePause returns what has happened since the latest pause, which no observer has been told.
func (s *Simulator) SincePause() Interval { return s.vm.interval() }

// Regions returns the state of every region. Of the details, only [Census] matters.
func (s *Simulator) Regions(detail Detail) []RegionState {
	var live []units.Bytes
	if detail&Census != 0 {
		live = s.vm.heap.Census()
	}
	return s.vm.snapshot(live)
}

// Verify checks the whole heap, and returns a [*heap.VerifyError] with all that is wrong.
func (s *Simulator) Verify() error { return s.vm.heap.Verify() }
