package sim

import (
	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/units"
)

// mutator is where a workload's operations go: the heap, unless the collector is an interceptor.
type mutator interface {
	Allocate(thread heap.Thread, size units.Bytes, slots int) (heap.Ref, error)
	AllocateCohorts(thread heap.Thread, cohorts []heap.Cohort) error
	AddRoot(thread heap.Thread, ref heap.Ref) error
	RemoveRoot(thread heap.Thread, ref heap.Ref) error
	Store(holder heap.Ref, slot int, value heap.Ref) error
}

// interceptor is a collector that takes the operations itself and passes them on to the heap, as
// the one that profiles a workload does.
type interceptor interface {
	mutator
	InterceptsMutator()
}

func mutatorOf(c Collector, h *heap.Heap) mutator {
	if i, ok := c.(interceptor); ok {
		return i
	}
	return h
}

func (s *Simulator) intercepted() bool {
	_, is := s.mutator.(interceptor)
	return is
}
