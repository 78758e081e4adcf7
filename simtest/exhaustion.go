package simtest

import (
	"errors"

	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// auditOutOfMemory is for a trial whose request for an object has just failed.
func (t *trial) auditOutOfMemory(request units.Bytes, cause error) error {
	e := exhaustion{subject: t.subject, live: t.model.graph.trace(), request: request}
	if n := len(t.stalled); n > 0 && t.stalled[n-1].Clock == t.simulator.Clock() {
		e.last = t.stalled[n-1]
	}
	if errors.Is(cause, sim.ErrOverheadLimit) && e.last != nil {
		return nil // the limit ends a run that still has room
	}
	if t.subject.definition.Concurrent && (e.last == nil || !e.collectsAll(e.last)) {
		return t.auditStalledOut(request)
	}
	return e.audit()
}

// exhaustion is the state in which a collector gave up.
type exhaustion struct {
	subject
	// last is the last pause that the request caused, or nil.
	last    *sim.Pause
	live    []heap.Cohort
	request units.Bytes
}

// audit requires that the collector tried its last resort, and that the request really does not fit.
func (e exhaustion) audit() error {
	f := findings{when: "at out-of-memory"}
	switch {
	case e.last == nil || !e.collectsAll(e.last):
		f.add(invariantOutOfMemory, "it is premature: no collection of the whole heap came first")
	case e.definition.JVM.Flag != "" && e.last.Cause != sim.CauseLastResort:
		f.add(invariantOutOfMemory, "it is premature: no last-resort collection came first, as it does in a JVM")
	case len(e.last.Spaces) > 0:
		e.checkSpaces(&f)
	case e.definition.Kind(e.last.Kind).Has(collector.Evacuates):
		e.checkCopyReserve(&f)
	default:
		e.checkFreeRegions(&f)
		e.checkPacking(&f)
	}
	return f.err()
}

// needed is the most free regions that the request can take.
func (e exhaustion) needed() int {
	if !e.layout.Humongous && e.isLarge(e.request) {
		return e.regionsOf(e.request) + 1 // for the spine
	}
	return e.regionsOf(e.request)
}

func (s subject) regionsOf(size units.Bytes) int {
	return int((size + s.geometry.RegionSize - 1) / s.geometry.RegionSize)
}

// free counts the free regions that the request could use, those that the heap could grow into
// included. A humongous object needs them in a row.
func (e exhaustion) free() int {
	most, count := 0, 0
	for _, r := range e.last.After {
		if r.Kind == region.Free {
			count++
		} else if e.layout.Humongous && e.isLarge(e.request) {
			count = 0
		}
		most = max(most, count)
	}
	return most
}

func (e exhaustion) checkFreeRegions(f *findings) {
	f.require(e.free() < e.needed(), invariantOutOfMemory,
		"it is premature: a request of %d bytes failed with %d regions of %v free for it; "+
			"a collector that keeps a reserve must give the space that it may fill in Pause.Spaces",
		e.request, e.free(), e.geometry.RegionSize)
}

// checkCopyReserve lets a collector that copies the whole heap keep half of it, and a region for what
// the copy may waste.
func (e exhaustion) checkCopyReserve(f *findings) {
	regions := len(e.last.After)
	used := int(e.last.CommittedAfter/e.geometry.RegionSize) - e.last.RegionsAfter[region.Free]
	f.require(e.free() < e.needed() || used+e.needed() >= regions/2, invariantOutOfMemory,
		"it is premature: a request of %d bytes failed with %d of %d regions in use, "+
			"and a copy needs only half of them free; "+
			"a collector that keeps more must give the space that it may fill in Pause.Spaces",
		e.request, used, regions)
}

// checkSpaces looks only at the last space, the oldest. A younger one may have room that is not for
// this object: a JVM too runs out of memory beside an empty eden, if the object is to be pretenured.
func (e exhaustion) checkSpaces(f *findings) {
	space := e.last.Spaces[len(e.last.Spaces)-1]
	room, size := space.Capacity-min(space.After, e.last.UsedAfter), footprint(e.geometry, e.request)
	if e.isLarge(e.request) {
		size = units.Bytes(e.needed()) * e.geometry.RegionSize
	}
	f.require(e.free() < e.needed() || room < size, invariantOutOfMemory,
		"it is premature: a request of %d bytes failed with %d free in the space %q", e.request, room, space.Name)
}

// checkPacking is for a last resort that compacts: it packs what is live as badly as a sliding
// compactor could, and requires that even that may leave no room.
func (e exhaustion) checkPacking(f *findings) {
	if e.definition.JVM.Flag == "" && e.last.Copied.Compacted == 0 {
		return
	}
	p := packing{subject: e.subject}
	for _, c := range e.live {
		p.add(c.Size, c.Count)
	}
	free, needed := len(e.last.After)-e.last.RegionsAfter[region.Archive]-p.regions(), e.needed()
	if e.layout.Humongous {
		// Humongous objects may stay where they are, and cut the free regions into runs that are each one short.
		needed += p.largeObjects * (needed - 1)
	}
	f.require(free < needed, invariantOutOfMemory,
		"it is premature: %+v is live, and compacting it leaves at least %d regions of %v for a request of %d bytes",
		total(e.live), free, e.geometry.RegionSize, e.request)
}

// packing bounds the regions that some objects take after a compaction.
type packing struct {
	subject
	small, widest              units.Bytes
	largeObjects, largeRegions int
}

func (p *packing) add(size units.Bytes, count int64) {
	if !p.isLarge(size) {
		p.small += units.Bytes(count) * footprint(p.geometry, size)
		p.widest = max(p.widest, footprint(p.geometry, size))
		return
	}
	p.largeObjects += int(count)
	p.largeRegions += int(count) * p.regionsOf(size)
	if !p.layout.Humongous {
		// A spine may take a region, and leave the one before it nearly empty.
		p.largeRegions += 2 * int(count)
	}
}

// regions uses the rule that a region is closed only when the next object does not fit: so it has
// less than the widest object free, and two regions in a row hold more than one could.
func (p *packing) regions() int {
	if p.small == 0 {
		return p.largeRegions
	}
	size := p.geometry.RegionSize
	return p.largeRegions + 1 + int(p.small/max(size/2, size-p.widest))
}
