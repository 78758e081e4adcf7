package heap

import (
	"fmt"

	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/units"
)

// Most cohort objects die before any pause could see them, so they get no row: allocating them
// bumps a region's top and logs the run. Whatever traces the heap first calls
// materializeCohorts, which gives a row to each run still alive. The result is the same as if each
// had been allocated, rooted and dropped.

// AllocateCohorts allocates objects that are known only by their lifetimes, as [Heap.Allocate] would
// one by one. Long batches are fastest.
func (h *Heap) AllocateCohorts(thread Thread, cohorts []Cohort) error {
	for len(cohorts) > 0 {
		whole, part := h.bumpCohorts(thread, cohorts)
		if cohorts = cohorts[whole:]; len(cohorts) == 0 {
			break
		}
		rest := cohorts[0]
		rest.Count -= part
		if err := h.allocateAcrossRegions(thread, rest); err != nil {
			return err
		}
		cohorts = cohorts[1:]
	}
	return nil
}

// allocateAcrossRegions takes the slow path for each object that needs another region.
func (h *Heap) allocateAcrossRegions(thread Thread, cohort Cohort) error {
	for cohort.Count != 0 {
		if err := h.allocateMember(thread, cohort); err != nil {
			return err
		}
		cohort.Count--
		whole, part := h.bumpCohorts(thread, []Cohort{cohort})
		if whole == 1 {
			break
		}
		cohort.Count -= part
	}
	return nil
}

// bumpCohorts allocates cohorts, in order, for as long as they fit the thread's present eden
// region. It returns how many it allocated whole, and how many objects of the next. It may stop
// sooner, and does at a cohort that is not valid, which allocateMember then refuses.
func (h *Heap) bumpCohorts(thread Thread, cohorts []Cohort) (whole int, part int64) {
	in := h.areas[h.areaOf(thread)].current
	if in == region.None || uint(thread) >= MaxThreads {
		return 0, 0
	}
	s := &h.spaces[in]
	before, top := h.allocated, s.next
	for whole < len(cohorts) {
		entries := h.log.reserve(len(cohorts)-whole, h.allocated.Bytes)
		n := h.bump(in, thread, cohorts[whole:], entries)
		h.log.commit(n)
		if whole += n; n < len(entries) {
			part = h.bumpPart(in, thread, cohorts[whole])
			break
		}
	}
	objects, bytes := h.allocated.Objects-before.Objects, h.allocated.Bytes-before.Bytes
	s.rowless.add(objects, bytes)
	s.rowlessFootprint += s.next - top
	s.occupied += s.next - top
	h.held.add(objects, bytes)
	return whole, part
}

// bump fills log entries with cohorts until one does not fit whole, and returns how many did.
// It is the innermost loop of a run without pointers.
func (h *Heap) bump(in region.ID, thread Thread, cohorts []Cohort, entries []loggedCohort) (n int) {
	top, limit := h.spaces[in].next, h.spaces[in].end
	clock, objects := h.allocated.Bytes, h.allocated.Objects
	cohorts = cohorts[:len(entries)]
	for ; n < len(entries); n++ {
		size, count := cohorts[n].Size, cohorts[n].Count
		end := top + units.Bytes(count)*h.footprint(size)
		if uint64(size-1) >= uint64(h.largeAbove) || uint64(count) > maxLogged || end > limit {
			break
		}
		// Filling the entry in place is several times faster than copying it there.
		e := &entries[n]
		e.death = max(0, cohorts[n].Death)
		e.region = in
		e.offset = uint32(top)
		e.size = uint32(size)
		e.count = uint16(count)
		e.thread = uint16(thread)
		top, clock, objects = end, clock+units.Bytes(count)*size, objects+count
	}
	h.spaces[in].next, h.allocated = top, Totals{objects, clock}
	return n
}

// bumpPart allocates as much of a cohort as fits the region and one entry.
func (h *Heap) bumpPart(in region.ID, thread Thread, cohort Cohort) int64 {
	cohort.Count = min(cohort.Count, maxLogged, int64(h.roomIn(in)/h.footprint(min(cohort.Size, maxClock))))
	n := h.bump(in, thread, []Cohort{cohort}, h.log.reserve(1, h.allocated.Bytes))
	h.log.commit(n)
	return int64(n) * cohort.Count
}

// allocateMember allocates one object of a cohort, with a row.
func (h *Heap) allocateMember(thread Thread, cohort Cohort) error {
	if cohort.Count < 0 {
		return fmt.Errorf("%w: a count of %d objects", ErrInvalid, cohort.Count)
	}
	ref, err := h.Allocate(thread, cohort.Size, 0)
	if err == nil {
		o := h.objects.at(handle(ref))
		o.hold, o.thread = hold(max(0, cohort.Death)), uint16(thread)
	}
	return err
}

// Pretenure allocates as many of a cohort's objects as fit the free tail of an old region, and returns
// their number. It allocates none of a cohort that is not valid, or whose objects are large.
func (h *Heap) Pretenure(in region.ID, thread Thread, cohort Cohort) int64 {
	if h.regions.Role(in).Kind != region.Old || cohort.Size > h.largeAbove || h.check(thread, cohort.Size, 0) != nil {
		return 0
	}
	s, footprint := &h.spaces[in], h.footprint(cohort.Size)
	count := min(cohort.Count, int64((h.config.RegionSize-s.top)/footprint))
	if count <= 0 {
		return 0
	}
	run := object{
		hold: hold(max(0, cohort.Death)), region: in, offset: uint32(s.top), size: uint32(cohort.Size),
		thread: uint16(thread), flags: h.marker.newObjects,
	}
	run.setCount(count)
	h.enlist(s, h.addRun(&run))
	h.setTop(s, s.top+h.spanOf(&run))
	s.occupied += h.spanOf(&run)
	h.allocated.add(count, cohort.Size*units.Bytes(count))
	h.held.add(count, cohort.Size*units.Bytes(count))
	return count
}

// materializeCohorts gives a row to every logged run that is still alive.
func (h *Heap) materializeCohorts() {
	for _, c := range h.log.drain(h.allocated.Bytes) {
		if c.count == 0 {
			continue
		}
		s := &h.spaces[c.region]
		if n := len(s.objects); n > 0 && h.objects.at(s.objects[n-1]).offset > c.offset {
			h.markUnsorted(c.region)
		}
		run := object{hold: hold(c.death), region: c.region, offset: c.offset, size: c.size, thread: c.thread, flags: h.marker.newObjects}
		run.setCount(int64(c.count))
		h.enlistRun(&run)
		s.rowless.add(-run.count(), -units.Bytes(c.count)*units.Bytes(c.size))
		s.rowlessFootprint -= h.spanOf(&run)
	}
	if id := h.areas[0].current; h.layout.Allocation == InHoles && id != region.None {
		h.markUnsorted(id)
	}
	for _, id := range h.unsorted {
		h.sortByAddress(&h.spaces[id])
		h.spaces[id].unsorted = false
	}
	h.unsorted = h.unsorted[:0]
}

func (h *Heap) markUnsorted(id region.ID) {
	if s := &h.spaces[id]; !s.unsorted {
		s.unsorted = true
		h.unsorted = append(h.unsorted, id)
	}
}
