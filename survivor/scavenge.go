package survivor

import (
	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/plab"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/units"
)

// Scavenging is the orders for one [Scavenge].
type Scavenging struct {
	// Set is the regions to evacuate.
	Set []region.ID
	// To takes the objects below the Threshold's age for as long as it has room, and Old the rest.
	// To may be nil if the Threshold is 0.
	To, Old   *Bump
	Threshold region.Age
	// Workers is the number of GC threads.
	Workers int
	// ToBuffer and OldBuffer are the sizes of a worker's PLABs. With 0 there must be only one worker,
	// who copies straight into the space.
	ToBuffer, OldBuffer units.Bytes
}

// Scavenge evacuates into contiguous spaces, as HotSpot's Serial and Parallel collectors do. Regions
// in which an object found no room keep their kinds.
func Scavenge(h *heap.Heap, orders Scavenging) Tenured {
	p := &scavengePause{team: newTeam(h, orders.Workers), threshold: orders.Threshold}
	p.startPause()
	if orders.To == nil {
		orders.To = NewBump(h, region.Survivor, 0)
	}
	p.to = newDestination(orders.To, orders.ToBuffer, p.alignedOptions())
	p.old = newDestination(orders.Old, orders.OldBuffer, plab.Options{Workers: p.workers})
	p.result.Evacuation = h.Evacuate(orders.Set, nil, p)
	p.result.Copied.Bytes += p.to.leaves + p.old.leaves
	p.result.Survivor, p.result.Old = p.to.close(), p.old.close()
	return p.result
}

// scavengePause is the [heap.RunCopier] of one pause.
type scavengePause struct {
	team
	threshold region.Age
	to, old   *destination
	// latest is where the last survivor went, or nil if it found no room.
	latest *destination
	result Tenured
}

// Place implements [heap.Copier].
func (p *scavengePause) Place(s heap.Survivor) heap.Placement {
	p.assign(s.Size)
	for _, p.latest = range [...]*destination{p.to, p.old} {
		if p.latest == p.to && s.Age >= p.threshold {
			continue
		}
		if at, ok := p.latest.place(p.worker, s); ok {
			at.Age = p.tally(s, s.Size+p.latest.bytesOf(s.Leaves))
			return at
		}
	}
	p.latest = nil
	return noRoom
}

// PlaceRun implements [heap.RunCopier]. A destination that has refused a worker an object refuses
// the next of that size too, so the rest of the run can follow the first.
func (p *scavengePause) PlaceRun(s heap.Survivor, count int64) (heap.Placement, int64) {
	first := p.Place(s)
	if p.turnLeft <= 0 {
		return first, 1
	}
	more := p.share(s.Size, count-1)
	if p.latest != nil {
		more = p.latest.follow(p.worker, first.Region, s.Size, more)
		p.tally(s, s.Size*units.Bytes(more))
	}
	p.spend(s.Size, more)
	return first, 1 + more
}

// tally counts bytes that went to the latest destination, and returns their age there.
func (p *scavengePause) tally(s heap.Survivor, bytes units.Bytes) region.Age {
	if p.latest == p.to {
		age := min(s.Age+1, MaxAge)
		p.result.Ages[age] += bytes
		return age
	}
	if s.Age < p.threshold {
		p.result.Overflow += bytes
	}
	return s.Age
}

// destination is a space for the length of one pause. Its allocator works on the space's own
// addresses, and so decides what fits and what is wasted. The objects are then laid in regions.
type destination struct {
	*Bump
	allocator *plab.Allocator
	buffer    units.Bytes
	// wanted is what the allocator is about to ask for.
	wanted units.Bytes
	// tops is where each worker's last buffered object ends, and last where the latest object starts.
	tops []units.Bytes
	last units.Bytes
	// A worker whose refill fails stops asking.
	full []bool
	// leaves is the bytes in the leaves of the spines that were copied.
	leaves units.Bytes
}

// bufferReserve is the end of a PLAB that is kept for a filler's header (PSPromotionLAB).
const bufferReserve units.Bytes = 16

func newDestination(space *Bump, buffer units.Bytes, options plab.Options) *destination {
	space.recall()
	d := &destination{
		Bump: space, buffer: buffer,
		tops: make([]units.Bytes, options.Workers), full: make([]bool, options.Workers),
	}
	options.Rule, options.Source = d.onMiss, d.grant
	if buffer > 0 {
		options.Reserve = bufferReserve
	}
	d.allocator = plab.NewAllocator(options)
	return d
}

// onMiss gives an object of up to half a PLAB a new one, as PSPromotionManager does. A worker who
// has no PLABs gets all that is left of the space, once, as if it were one.
func (d *destination) onMiss(miss plab.Miss) (buffer units.Bytes) {
	switch {
	case d.buffer == 0 && miss.Buffered == 0 && miss.Size <= d.Free():
		buffer = d.Free()
	case miss.Size <= d.buffer/2:
		buffer = d.buffer
	}
	d.wanted = buffer
	return buffer
}

func (d *destination) grant(least units.Bytes) (region.Extent, bool) {
	size := max(least, d.wanted)
	if size > d.Free() {
		return region.Extent{}, false
	}
	d.used += size
	return region.Extent{Start: d.used - size, End: d.used}, true
}

func (d *destination) place(worker int, s heap.Survivor) (heap.Placement, bool) {
	if d.full[worker] || !d.hasRoom(s.Size, 0) {
		return noRoom, false
	}
	size := s.Size + d.bytesOf(s.Leaves)
	_, address, path := d.allocator.Allocate(worker, size)
	if path.Failed() {
		d.full[worker] = path == plab.RefillFailed
		return noRoom, false
	}
	var pad units.Bytes
	if path == plab.Buffered {
		pad = address - d.tops[worker]
	}
	if path != plab.Direct {
		d.tops[worker] = address + size
	}
	d.last, d.leaves = address, d.leaves+size-s.Size

	in := d.regionFor(s.Size)
	if pad > 0 {
		pad = min(pad, d.room(in)-s.Size)
	}
	return heap.Placement{Region: in, Offset: d.cut(in, pad+s.Size) + pad}, true
}

// follow places up to count objects right behind the latest, which a worker has just put in a region.
// It returns how many the worker's buffer and the region had room for.
func (d *destination) follow(worker int, in region.ID, size units.Bytes, count int64) int64 {
	if buffered := d.tops[worker] == d.last+size; !buffered {
		return 0
	}
	_, _, placed := d.allocator.Fill(worker, size, min(count, int64(d.room(in)/size)))
	if bytes := size * units.Bytes(placed); bytes > 0 {
		d.cut(in, bytes)
		d.tops[worker] += bytes
	}
	return placed
}

// close returns the account. What PLABs left empty stays in use, as fillers do in a JVM.
func (d *destination) close() plab.Stats {
	stats, _ := d.allocator.Close()
	if d.buffer == 0 {
		d.used -= stats.Unused
		return plab.Stats{Allocated: stats.Used, Used: stats.Used, Padding: stats.Padding}
	}
	if n := len(d.regions); n > 0 {
		d.cut(d.regions[n-1], min(stats.Waste(), d.room(d.regions[n-1])))
	}
	stats.RegionsFilled, stats.Size = 0, d.buffer
	return stats
}
