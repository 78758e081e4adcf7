package sim

import (
	"fmt"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/units"
)

// requests are the collections that the program asks for by the allocation clock.
type requests struct {
	every       units.Bytes
	globalEvery int64
	// next is the clock from which one is due, or [heap.Never].
	next units.Bytes
}

// CollectEvery has the program ask for a young collection whenever it has allocated so many more bytes, and
// for a global one in place of every Nth. Zero turns either off.
func (s *Simulator) CollectEvery(bytes units.Bytes, globalEvery int) error {
	if bytes < 0 || globalEvery < 0 {
		return fmt.Errorf("%w: collections every %d bytes, of which one in %d is global", heap.ErrInvalid, bytes, globalEvery)
	}
	s.requests = requests{every: bytes, globalEvery: int64(globalEvery), next: heap.Never}
	if bytes > 0 {
		s.requests.next = (s.Clock()/bytes + 1) * bytes
	}
	return nil
}

// beforeAllocation makes the request that is due. One object that passes several multiples causes one
// collection, which is global if any of them was.
func (s *Simulator) beforeAllocation(thread heap.Thread) error {
	s.vm.seeThread(thread)
	if s.Clock() < s.requests.next {
		return nil
	}
	r := &s.requests
	first, last := int64(r.next/r.every), int64(s.Clock()/r.every)
	r.next = units.Bytes(last+1) * r.every
	if r.globalEvery > 0 && last/r.globalEvery > (first-1)/r.globalEvery {
		return s.Request(CollectGlobal)
	}
	return s.Request(CollectYoung)
}

// inParts allocates a cohort in the parts that lie between two requests.
func (s *Simulator) inParts(thread heap.Thread, cohort heap.Cohort, allocate func(heap.Cohort) error) error {
	for {
		if err := s.beforeAllocation(thread); err != nil {
			return err
		}
		part := cohort
		if cohort.Size > 0 {
			part.Count = min(cohort.Count, int64((s.requests.next-s.Clock()-1)/cohort.Size)+1)
		}
		if err := allocate(part); err != nil || part.Count == cohort.Count {
			return err
		}
		cohort.Count -= part.Count
	}
}
