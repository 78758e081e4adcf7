package heap

import (
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/units"
)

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

// piece is objects that an evacuation has taken out of the runs of one region.
type piece struct {
	at    int // the place in the region's list before which they belong
	to    region.ID
	bytes units.Bytes
	// stayed is the row of objects that found no room.
	stayed handle
}

// rootScan is how far an evacuation has got through the list of one region of its set.
type rootScan struct {
	in     region.ID
	list   []handle // a row that has been used up is 0
	at     int
	pieces []piece
}

// copyRuns evacuates the scan's next row, which is a run, with the rows of the same cohort that follow
// it. It stops at the first object at or above an offset.
func (e *evacuator) copyRuns(scan *rootScan, below units.Bytes) {
	run := *e.objects.at(scan.list[scan.at])
	survivor := Survivor{
		Size: e.footprintOf(&run), Age: run.age(), From: scan.in, Referrer: e.ContextOf(Thread(run.thread)),
	}
	for due := e.countDue(scan, &run, below); due > 0; {
		to, placed := e.runCopier.PlaceRun(survivor, due)
		placed = min(max(1, placed), due)
		due -= placed
		if to.Region == region.None {
			e.leave(scan, placed)
			continue
		}
		bytes := survivor.Size * units.Bytes(placed)
		scan.add(piece{at: scan.at, to: to.Region, bytes: bytes})
		e.useUp(scan, placed, to)
		run.moveTo(to)
		run.setCount(placed)
		e.enlistRun(&run)
		e.fill(&e.spaces[to.Region], bytes)
		e.result.Copied.add(placed, bytes)
		e.countReferences(&run, placed)
	}
}

func (scan *rootScan) add(p piece) {
	if n := len(scan.pieces); n > 0 && p.stayed == 0 && scan.pieces[n-1].to == p.to {
		scan.pieces[n-1].bytes += p.bytes
	} else {
		scan.pieces = append(scan.pieces, p)
	}
}

// countDue counts a cohort's objects from the scan's next row on, up to the first at or above an offset.
func (e *evacuator) countDue(scan *rootScan, run *object, below units.Bytes) (due int64) {
	size := e.footprintOf(run)
	for _, id := range scan.list[scan.at:] {
		o := e.objects.at(id)
		if !o.sameCohort(run) || o.region != scan.in {
			break
		}
		if room := below - units.Bytes(o.offset); room < size*units.Bytes(o.count()) {
			return due + int64((max(0, room)+size-1)/size)
		}
		due += o.count()
	}
	return due
}

// useUp takes objects that have been copied off the front of the scan.
func (e *evacuator) useUp(scan *rootScan, count int64, to Placement) {
	for count > 0 {
		id := scan.list[scan.at]
		o := e.objects.at(id)
		e.tellCopied(o, min(count, o.count()), to.Region, to.Offset)
		if count < o.count() {
			e.dropFront(o, count)
			return
		}
		count -= o.count()
		to.Offset += e.spanOf(o)
		o.hold = 0
		e.objects.recycle(id, o)
		scan.list[scan.at] = 0
		scan.at++
	}
}

// leave lets objects at the front of the scan survive where they are, for want of room.
func (e *evacuator) leave(scan *rootScan, count int64) {
	e.result.Failed = true
	o := e.objects.at(scan.list[scan.at])
	for ; count >= o.count(); o = e.objects.at(scan.list[scan.at]) {
		e.keep(o)
		scan.at++
		if count -= o.count(); count == 0 {
			return
		}
	}
	front := o.front(count)
	e.tellMarked(&front)
	e.dropFront(o, count)
	p := piece{at: scan.at, to: scan.in, bytes: e.spanOf(&front)}
	e.result.InPlace.add(count, p.bytes)
	e.countReferences(&front, count)
	if n := len(scan.pieces); n == 0 || scan.pieces[n-1].at != scan.at || !e.join(scan.pieces[n-1].stayed, &front) {
		p.stayed = e.addRun(&front)
	}
	scan.add(p)
}
