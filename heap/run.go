package heap

import "github.com/regionsim/regionsim/units"

// A run is adjacent objects of one cohort in one row. Nothing refers to them and they die together,
// so they can differ only in where they go. Whatever moves a run cuts it wherever single objects
// would have parted, and the results are the same as if each had its own row.

// count returns the number of objects in a row.
func (o *object) count() int64 {
	switch o.slotCount {
	case 0:
		return int64(o.slot[0]) + 1
	case chained:
		return int64(o.thread) + 1
	}
	return 1
}

func (o *object) isRun() bool { return o.slotCount == 0 && o.slot[0] != 0 }

func (o *object) setCount(count int64) {
	if o.slotCount == chained {
		o.thread = uint16(count - 1)
	} else {
		o.slot[0] = handle(count - 1)
	}
}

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

// cutRow parts the first count objects of a row from the others. The first of a chain keeps the row, as
// references name it. The new row is in no region's list.
func (h *Heap) cutRow(id handle, count int64) (front, others handle) {
	o := h.objects.at(id)
	if o.slotCount == chained {
		return id, h.cutChain(id, o, count)
	}
	first := o.front(count)
	h.dropFront(o, count)
	return h.addRun(&first), id
}

// addRun gives cohort objects a row.
func (h *Heap) addRun(run *object) handle {
	id, o := h.objects.take()
	run.generation = o.generation
	*o = *run
	return id
}

// sameCohort needs a run that is alive, whose hold only another cohort's row can equal.
func (o *object) sameCohort(run *object) bool {
	alike := o.size == run.size && o.thread == run.thread && o.flags == run.flags
	return alike && o.hold == run.hold && o.slotCount == 0
}

// join adds live cohort objects to a row, and reports whether they continue it.
func (h *Heap) join(id handle, run *object) bool {
	o := h.objects.at(id)
	if !o.sameCohort(run) || units.Bytes(o.offset)+h.spanOf(o) != units.Bytes(run.offset) {
		return false
	}
	o.setCount(o.count() + run.count())
	return true
}

// enlistRun adds live cohort objects to the end of their region's list.
func (h *Heap) enlistRun(run *object) {
	s := &h.spaces[run.region]
	if n := len(s.objects); n == 0 || !h.join(s.objects[n-1], run) {
		h.enlist(s, h.addRun(run))
	}
}

// ChainRuns says that the objects of every cohort refer to each other, and that a lone array holds no
// reference. That is how a recording without links is played on a real JVM. A collector that copies
// depth first keeps such a chain together, so it makes a difference only to one that does not.
func (h *Heap) ChainRuns() { h.runsChained = true }

// RunsAreInterleaved reports whether copying spreads each cohort over many regions, whose parts then hold
// each other. The rows stay whole, so the collector must tell the effect, with [Heap.HoldRuns].
func (h *Heap) RunsAreInterleaved() bool { return h.runsChained && h.layout.BreadthFirst }
