package heap

import (
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/units"
)

// A run is adjacent objects of one cohort in one row. Nothing refers to them and they die together,
// so they can differ only in where they go. Whatever moves a run cuts it wherever single objects
// would have parted, and the results are the same as if each had its own row.

// count returns the number of objects in a row.
func (o *object) count() int64 {
	if o.slotCount != 0 {
		return 1
	}
	return int64(o.slot[0]) + 1
}

func (o *object) isRun() bool { return o.slotCount == 0 && o.slot[0] != 0 }

func (o *object) setCount(count int64) { o.slot[0] = handle(count - 1) }

// spanOf returns the footprint of all the objects in a row.
func (h *Heap) spanOf(o *object) units.Bytes { return h.footprintOf(o) * units.Bytes(o.count()) }

// front returns the first count objects of a run, as a row that is not in the table yet.
func (o *object) front(count int64) object {
	front := *o
	front.setCount(count)
	return front
}

// dropFront takes the first count objects out of a run that has more.
func (h *Heap) dropFront(o *object, count int64) {
	o.offset += uint32(h.footprintOf(o) * units.Bytes(count))
	o.setCount(o.count() - count)
}

// addRun puts cohort objects in the table. They join the row before them if they continue it, and
// then it returns 0.
func (h *Heap) addRun(before handle, run *object) handle {
	if before != 0 && h.continues(h.objects.at(before), run) {
		o := h.objects.at(before)
		o.setCount(o.count() + run.count())
		return 0
	}
	id, o := h.objects.take()
	run.generation = o.generation
	*o = *run
	return id
}

// continues needs a run that is alive, whose hold only another cohort's row can equal.
func (h *Heap) continues(o, run *object) bool {
	return o.hold == run.hold && o.size == run.size && o.thread == run.thread && o.flags == run.flags &&
		units.Bytes(o.offset)+h.spanOf(o) == units.Bytes(run.offset)
}

// enlistRun adds live cohort objects to the end of their region's list.
func (h *Heap) enlistRun(run *object) {
	s := &h.spaces[run.region]
	var last handle
	if n := len(s.objects); n > 0 {
		last = s.objects[n-1]
	}
	if id := h.addRun(last, run); id != 0 {
		h.enlist(s, id)
	}
}

// RunCopier is a [Copier] that can place many equal survivors at once. It makes a workload of
// cohorts faster, and changes no result.
type RunCopier interface {
	Copier
	// PlaceRun has the effect of calling Place from 1 to count times, and returns the first placement
	// and the number of calls. Those survivors must lie back to back and have one age, or else must
	// all have found no room.
	PlaceRun(s Survivor, count int64) (first Placement, placed int64)
}

// oneByOne makes a [RunCopier] of a copier that has only Place.
type oneByOne struct{ Copier }

func (c oneByOne) PlaceRun(s Survivor, _ int64) (Placement, int64) { return c.Place(s), 1 }

// piece is a part of a run that an evacuation has dealt with.
type piece struct {
	at    int // the run's place in its region's list
	to    region.ID
	bytes units.Bytes
	// stayed is the row of a part that found no room.
	stayed handle
}

// scanRun evacuates the objects of a run that start below an offset, and reports whether those were
// all. The run is at a place in the list of a region, whose pieces it adds to.
func (e *evacuator) scanRun(o *object, at int, below units.Bytes, pieces *[]piece) (done bool) {
	s, size := &e.spaces[o.region], e.footprintOf(o)
	due := int64((below - units.Bytes(o.offset) + size - 1) / size)
	if s.evacuation == markInPlace {
		// No copier sees these objects, so all that matters is when the scan gets past them.
		if due >= o.count() {
			e.keep(o)
		}
		return due >= o.count()
	}
	survivor := Survivor{Size: size, Age: o.age(), From: o.region, Referrer: e.ContextOf(Thread(o.thread))}
	for due = min(due, o.count()); due > 0; {
		to, placed := e.runCopier.PlaceRun(survivor, due)
		placed = min(max(1, placed), due)
		*pieces = e.placePiece(*pieces, o.front(placed), at, to)
		if placed == o.count() {
			o.hold = 0
			e.objects.release(s.objects[at], o)
			s.objects[at] = 0
			return true
		}
		e.dropFront(o, placed)
		due -= placed
	}
	return false
}

// placePiece puts a part of a run where the copier said, and appends it to its region's pieces.
func (e *evacuator) placePiece(pieces []piece, run object, at int, to Placement) []piece {
	p := piece{at: at, to: to.Region, bytes: e.spanOf(&run)}
	last := &piece{to: region.None}
	if n := len(pieces); n > 0 {
		last = &pieces[n-1]
	}
	if to.Region == region.None {
		e.result.Failed = true
		e.result.InPlace.add(run.count(), p.bytes)
		var before handle
		if last.at == at {
			before = last.stayed
		}
		p.to, p.stayed = run.region, e.addRun(before, &run)
	} else {
		run.moveTo(to)
		e.enlistRun(&run)
		e.spaces[to.Region].occupied += p.bytes
		e.result.Copied.add(run.count(), p.bytes)
	}
	if last.to == p.to && p.stayed == 0 {
		last.bytes += p.bytes
		return pieces
	}
	return append(pieces, p)
}
