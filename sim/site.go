package sim

import "github.com/regionsim/regionsim/heap"

// Site names the code that allocates an object, such as "byte[] at org.h2.mvstore.Page.copy:412". It
// is empty where a workload does not know.
type Site string

// SiteAllocator is a [Collector] that places objects by where they are allocated. Links lead to the
// cohorts that it takes only if it also has the method "Pretenures(Site) (bool, error)", and answers false.
type SiteAllocator interface {
	// AllocateAt allocates a cohort in the heap. For eden, it calls [heap.Heap.AllocateCohorts].
	AllocateAt(site Site, thread heap.Thread, cohort heap.Cohort) error
}

// HeedsSites reports whether the collector is a [SiteAllocator]. If not, [Simulator.AllocateCohorts]
// has the same effect as [Simulator.AllocateAt], and is faster.
func (s *Simulator) HeedsSites() bool { return s.sites != nil }

// AllocateAt is [Simulator.AllocateCohorts] for one cohort whose site is known.
func (s *Simulator) AllocateAt(site Site, thread heap.Thread, cohort heap.Cohort) error {
	if s.sites == nil || site == "" {
		return s.AllocateCohorts(thread, []heap.Cohort{cohort})
	}
	if s.broken != nil {
		return s.broken
	}
	return s.inParts(thread, cohort, func(part heap.Cohort) error { return s.sites.AllocateAt(site, thread, part) })
}
