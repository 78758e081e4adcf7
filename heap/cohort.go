package heap

import (
	"fmt"
	"slices"

	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/units"
)

// Most cohort objects die before any pause could see them, so they get no row: allocating them
// bumps a region's top and logs the run. Whatever traces the heap first calls settle, which gives
// rows to those still alive. The result is the same as if each had been allocated, rooted and dropped.

// pendingCohort is a run of rowless objects in one eden region.
type pendingCohort struct {
	death               units.Bytes
	region              region.ID
	offset, size, count uint32
	thread              uint16
}

// recentCohorts is the length of the log's young part: small enough to stay in the processor's cache.
const recentCohorts = 4096

// BumpCohorts allocates cohorts, in order, for as long as they fit the thread's present eden
// region. It returns how many it allocated whole, and how many objects of the next. It stops at a
// cohort that is not valid, which [Heap.AllocateMember] then refuses.
func (h *Heap) BumpCohorts(thread Thread, cohorts []Cohort) (whole int, part int64) {
	in := h.areas[h.areaOf(thread)].current
	if in == region.None || uint(thread) >= MaxThreads {
		return 0, 0
	}
	s := &h.spaces[in]
	top, clock := s.top, h.allocated.Bytes
	objects, recent := int64(0), h.recentCount
	for ; whole < len(cohorts); whole++ {
		c := &cohorts[whole]
		if c.Size <= 0 || c.Size > h.largeAbove || c.Count < 0 {
			break
		}
		footprint, count := h.footprint(c.Size), c.Count
		if room := h.config.RegionSize - top; count > int64(room) || units.Bytes(count)*footprint > room {
			count = int64(room / footprint)
		}
		clock += units.Bytes(count) * c.Size
		if c.Death > clock && count > 0 {
			if recent == recentCohorts {
				recent = h.sift(recent, clock)
			}
			// Filling the entry in place is several times faster than copying it there.
			p := &h.recent[recent]
			p.death, p.region, p.thread = c.Death, in, uint16(thread)
			p.offset, p.size, p.count = uint32(top), uint32(c.Size), uint32(count)
			recent++
		}
		top += units.Bytes(count) * footprint
		objects += count
		if count < c.Count {
			part = count
			break
		}
	}
	h.recentCount = recent
	bytes := clock - h.allocated.Bytes
	s.rowless.add(objects, bytes)
	s.rowlessFootprint += top - s.top
	s.occupied += top - s.top
	s.top = top
	h.allocated.add(objects, bytes)
	h.held.add(objects, bytes)
	return whole, part
}

// AllocateMember allocates one object of a cohort, as [Heap.Allocate] does.
func (h *Heap) AllocateMember(thread Thread, cohort Cohort) error {
	if cohort.Count < 0 {
		return fmt.Errorf("%w: a count of %d objects", ErrInvalid, cohort.Count)
	}
	if err := h.checkRowsFor(cohort); err != nil {
		return err
	}
	ref, err := h.Allocate(thread, cohort.Size, 0)
	if err == nil {
		o := h.objects.at(handle(ref))
		o.hold, o.thread = hold(max(0, cohort.Death)), uint16(thread)
	}
	return err
}

// checkRowsFor refuses early a cohort that would only hit the limit after gigabytes of rows.
func (h *Heap) checkRowsFor(cohort Cohort) error {
	size := max(1, cohort.Size)
	alive := min(cohort.Count, int64((max(0, cohort.Death)-h.allocated.Bytes)/size), int64(h.config.Size/h.footprint(min(size, maxClock))))
	if alive > MaxObjects {
		return errTooManyObjects
	}
	return nil
}

// sift makes room in the young part of the log, and returns how many entries are left there. The
// older half moves on if it is still alive. The old part grows only if most of it is alive too.
func (h *Heap) sift(recent int, clock units.Bytes) int {
	older := h.recent[:recent/2]
	if len(h.pending)+len(older) > cap(h.pending) {
		h.pending = keepAlive(h.pending[:0], h.pending, clock)
		h.pending = slices.Grow(h.pending, len(h.pending)+len(older))
	}
	h.pending = keepAlive(h.pending, older, clock)
	return copy(h.recent[:], h.recent[len(older):recent])
}

// keepAlive appends the living cohorts to a slice that has room for them all. It has no branch
// for the processor to mispredict.
func keepAlive(to, cohorts []pendingCohort, clock units.Bytes) []pendingCohort {
	n := len(to)
	to = to[:cap(to)]
	for i := range cohorts {
		to[n] = cohorts[i]
		n += int(uint64(clock-cohorts[i].death) >> 63)
	}
	return to[:n]
}

// settle gives a row to every logged object that is still alive.
func (h *Heap) settle() {
	h.pending = append(h.pending, h.recent[:h.recentCount]...)
	h.recentCount = 0
	for _, c := range h.pending {
		if c.death <= h.allocated.Bytes {
			continue
		}
		s := &h.spaces[c.region]
		if n := len(s.objects); n > 0 && h.objects.at(s.objects[n-1]).offset > c.offset {
			s.unsorted = true
		}
		size, count := units.Bytes(c.size), units.Bytes(c.count)
		footprint := h.footprint(size)
		for i := range count {
			_, o := h.addRow(c.region, units.Bytes(c.offset)+i*footprint, size)
			o.hold, o.thread = hold(c.death), c.thread
		}
		s.rowless.add(-int64(count), -count*size)
		s.rowlessFootprint -= count * footprint
	}
	h.pending = h.pending[:0]
	for _, id := range h.eden {
		if s := &h.spaces[id]; s.unsorted {
			h.sortByAddress(s)
			s.unsorted = false
		}
	}
}
