package sim

import (
	"errors"
	"fmt"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/units"
)

// Scope is how much an explicit collection takes.
type Scope string

// The scopes.
const (
	// CollectYoung is a young or a partial collection.
	CollectYoung Scope = "young"
	// CollectGlobal is a full or a global collection.
	CollectGlobal Scope = "global"
	// CollectConcurrent starts a marking cycle and does not wait for it, as a full metaspace does. It is
	// a global collection under a collector that cannot start one on demand.
	CollectConcurrent Scope = "concurrent"
)

// Allocate makes an object of size bytes, header included, with null slots. Any pause comes before
// the object exists. Nothing holds the object yet: root it or store it before the next allocation.
func (s *Simulator) Allocate(thread heap.Thread, size units.Bytes, slots int) (heap.Ref, error) {
	if err := s.beforeAllocation(thread); err != nil {
		return heap.Null, err
	}
	return s.mutator.Allocate(thread, size, slots)
}

// AllocateCohorts allocates objects that are known only by their lifetimes. It has the effect of
// allocating and rooting each, and dropping it at its death, but an object that dies before the
// next pause costs next to nothing. Long batches are fastest.
func (s *Simulator) AllocateCohorts(thread heap.Thread, cohorts []heap.Cohort) error {
	if s.requests.every == 0 {
		s.vm.seeThread(thread)
		return s.mutator.AllocateCohorts(thread, cohorts)
	}
	allocate := func(part heap.Cohort) error { return s.mutator.AllocateCohorts(thread, []heap.Cohort{part}) }
	for _, cohort := range cohorts {
		if err := s.inParts(thread, cohort, allocate); err != nil {
			return err
		}
	}
	return nil
}

func (s *Simulator) makeRoom(thread heap.Thread, size units.Bytes) error {
	return s.collect(func() error {
		s.vm.busy.see(thread)
		if err := s.collector.MakeRoom(thread, size); err != nil {
			return err
		}
		// A collector may count on regions that its phases have yet to pay for.
		h := s.vm.heap
		if _, err := s.vm.Stall(func() bool { return h.Withheld() == 0 || h.CanMeet(h.Demand(thread, size)) }); err != nil {
			return err
		}
		return s.vm.checkOverhead()
	})
}

var errInPause = fmt.Errorf("%w: an observer or a selector may not allocate or collect during a pause", heap.ErrInvalid)

func (s *Simulator) collect(run func() error) error {
	if s.broken != nil {
		return s.broken
	}
	s.broken = errInPause
	err := s.vm.catchUp()
	if err == nil {
		err = run()
	}
	if err == nil {
		err = s.vm.chargeUnscheduled()
	}
	s.broken = err
	if errors.Is(err, ErrOutOfMemory) {
		s.broken, s.vm.summary.Outcome = nil, OutOfMemory
	}
	return err
}

// Collect runs an explicit collection, whatever the settings say about System.gc().
func (s *Simulator) Collect(scope Scope) error {
	switch scope {
	case CollectYoung, CollectGlobal:
		return s.collect(func() error { return s.collector.Collect(scope) })
	case CollectConcurrent:
		if collector, ok := s.collector.(interface{ StartCycle() error }); ok {
			return s.collect(collector.StartCycle)
		}
		return s.Collect(CollectGlobal)
	}
	return fmt.Errorf("%w: collect %q; use %s, %s or %s",
		heap.ErrInvalid, scope, CollectYoung, CollectGlobal, CollectConcurrent)
}

// Request is [Simulator.Collect] as a program asks for it. A global collection is then System.gc(),
// which the settings may turn off, or into a concurrent cycle.
func (s *Simulator) Request(scope Scope) error {
	if scope != CollectGlobal {
		return s.Collect(scope)
	}
	if s.vm.config.DisableExplicitGC {
		return nil
	}
	if collector, ok := s.collector.(interface{ SystemGC() error }); ok {
		return s.collect(collector.SystemGC)
	}
	return s.Collect(scope)
}

// AddRoot adds one entry for an object to a thread's roots, which are a multiset.
func (s *Simulator) AddRoot(thread heap.Thread, ref heap.Ref) error {
	return s.mutator.AddRoot(thread, ref)
}

// RemoveRoot removes one such entry, or returns [heap.ErrNotRoot].
func (s *Simulator) RemoveRoot(thread heap.Thread, ref heap.Ref) error {
	return s.mutator.RemoveRoot(thread, ref)
}

// Store writes a reference, or [heap.Null], into a slot. It returns [heap.ErrZombie] and changes
// nothing if either object has been reclaimed.
func (s *Simulator) Store(holder heap.Ref, slot int, value heap.Ref) error {
	return s.mutator.Store(holder, slot, value)
}

// Load reads a slot.
func (s *Simulator) Load(holder heap.Ref, slot int) (heap.Ref, error) {
	return s.vm.heap.Load(holder, slot)
}

// Holds reports whether the heap still has an object, dead or alive.
func (s *Simulator) Holds(ref heap.Ref) bool { return s.vm.heap.Holds(ref) }
