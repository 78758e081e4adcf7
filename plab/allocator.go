package plab

import (
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/units"
)

// Source hands an [Allocator] a new stretch of at least the given size, or reports that it has none.
type Source func(least units.Bytes) (region.Extent, bool)

// Miss is an object that does not fit its worker's buffer.
type Miss struct {
	Worker int
	// Size is the object's, and Left what objects could still use of the buffer.
	Size, Left units.Bytes
	// Buffered is the size of all the buffers that the worker has had from this allocator.
	Buffered units.Bytes
}

// Rule answers a miss with the size of a new buffer, or with 0 to allocate the object directly.
type Rule func(Miss) units.Bytes

// Path is how an allocation went.
type Path uint8

// The paths. Only the first is HotSpot's fast path.
const (
	Buffered     Path = iota // in the worker's present buffer
	Refilled                 // at the start of a new buffer
	Direct                   // straight into the region
	DirectFailed             // no room; the rule wanted no new buffer
	RefillFailed             // no room; the worker's buffer is gone too
)

// Failed reports whether the object found no room.
func (p Path) Failed() bool { return p >= DirectFailed }

// Options describe one destination.
type Options struct {
	// Workers is at least 1.
	Workers int
	// Without a Rule every object is allocated directly, and without a Source there is no room.
	Rule   Rule
	Source Source
	// Spare, unless it is nil, is offered the rest of a stretch that was too short for a request. What
	// it accepts is not waste, and the Source may hand it out again.
	Spare func(region.Extent) bool
	// Reserve is kept at the end of each buffer, for the filler that closes it.
	Reserve units.Bytes
	// Alignment, unless it is 0, is the power of two to which addresses within a buffer are
	// padded. A pad is never smaller than Filler.
	Alignment, Filler units.Bytes
}

type buffer struct {
	region   region.ID
	top, end units.Bytes // end is where the reserve starts
	received units.Bytes
	open     bool
}

// Allocator places the objects of one destination in one pause. Each worker has a buffer, and all
// cut their buffers and direct allocations from one shared stretch of a region.
type Allocator struct {
	options Options
	buffers []buffer
	shared  region.Extent
	stats   Stats
}

// NewAllocator returns an allocator whose buffers are all empty.
func NewAllocator(options Options) *Allocator {
	if options.Rule == nil {
		options.Rule = func(Miss) units.Bytes { return 0 }
	}
	if options.Source == nil {
		options.Source = func(units.Bytes) (region.Extent, bool) { return region.Extent{}, false }
	}
	return &Allocator{options: options, buffers: make([]buffer, max(1, options.Workers))}
}

// Resume starts the allocator in a stretch left over from an earlier pause.
func (a *Allocator) Resume(rest region.Extent) {
	a.shared = rest
	a.stats.RegionsFilled++
}

// Allocate finds room for an object. Workers count from 0. There is no room for one that is not
// below [Options.Workers], nor for a size below 1.
func (a *Allocator) Allocate(worker int, size units.Bytes) (in region.ID, offset units.Bytes, path Path) {
	if uint(worker) >= uint(len(a.buffers)) || size <= 0 {
		return region.None, 0, DirectFailed
	}
	b := &a.buffers[worker]
	if (a.options.Alignment == 0 || a.align(b)) && b.end-b.top >= size {
		b.top += size
		return b.region, b.top - size, Buffered
	}
	return a.miss(worker, size)
}

// Fill places up to count objects of one size back to back in a worker's present buffer, just as
// Allocate would. It places none that would need padding or another buffer.
func (a *Allocator) Fill(worker int, size units.Bytes, count int64) (in region.ID, offset units.Bytes, placed int64) {
	if uint(worker) >= uint(len(a.buffers)) || size <= 0 || count <= 0 {
		return region.None, 0, 0
	}
	b := &a.buffers[worker]
	if a.options.Alignment != 0 && (b.top|size)%a.options.Alignment != 0 {
		return region.None, 0, 0
	}
	if size*units.Bytes(count) > b.end-b.top {
		count = int64((b.end - b.top) / size)
	}
	offset = b.top
	b.top += size * units.Bytes(count)
	return b.region, offset, count
}

// align spends the pad before it is known whether the object fits, as HotSpot does.
func (a *Allocator) align(b *buffer) bool {
	pad := b.top.AlignUp(a.options.Alignment) - b.top
	if pad == 0 {
		return true
	}
	for pad < a.options.Filler {
		pad += a.options.Alignment
	}
	if b.top+pad >= b.end {
		return false
	}
	b.top += pad
	a.stats.Padding += pad
	return true
}

func (a *Allocator) miss(worker int, size units.Bytes) (region.ID, units.Bytes, Path) {
	b, failure := &a.buffers[worker], DirectFailed
	if preferred := a.options.Rule(Miss{worker, size, b.end - b.top, b.received}); preferred > 0 {
		a.stats.Wasted += a.retire(b)
		a.stats.Refills++
		least := size + a.options.Reserve
		if cut, ok := a.cut(least, max(least, preferred)); ok {
			*b = buffer{cut.Region, cut.Start + size, cut.End - a.options.Reserve, b.received + cut.Size(), true}
			a.stats.Allocated += cut.Size()
			return cut.Region, cut.Start, Refilled
		}
		failure = RefillFailed
	}
	cut, ok := a.cut(size, size)
	if !ok {
		return region.None, 0, failure
	}
	a.stats.DirectAllocated += size
	a.stats.DirectAllocations++
	return cut.Region, cut.Start, Direct
}

// retire closes a buffer and returns what was left in it.
func (a *Allocator) retire(b *buffer) (left units.Bytes) {
	if b.open {
		left = b.end - b.top + a.options.Reserve
	}
	*b = buffer{received: b.received}
	return left
}

// cut takes up to preferred bytes from the shared stretch, which it closes if least does not fit.
func (a *Allocator) cut(least, preferred units.Bytes) (region.Extent, bool) {
	if a.shared.Size() < least {
		if a.options.Spare == nil || !a.options.Spare(a.shared) {
			a.stats.RegionEndWaste += a.shared.Size()
		}
		next, ok := a.options.Source(least)
		if !ok {
			a.shared = region.Extent{}
			return a.shared, false
		}
		a.shared = next
		a.stats.RegionsFilled++
	}
	cut := a.shared
	cut.End = min(cut.End, cut.Start+preferred)
	a.shared.Start = cut.End
	return cut, true
}

// Recycle takes back the rest of every buffer that has at least the given size left, as if it had
// never been handed out.
func (a *Allocator) Recycle(least units.Bytes) []region.Extent {
	var rests []region.Extent
	for i := range a.buffers {
		b := &a.buffers[i]
		rest := region.Extent{Region: b.region, Start: b.top, End: b.end + a.options.Reserve}
		if b.open && rest.Size() >= least {
			rests = append(rests, rest)
			a.stats.Allocated -= a.retire(b)
		}
	}
	return rests
}

// Close ends the pause. It returns the account, and what is left of the shared stretch.
func (a *Allocator) Close() (Stats, region.Extent) {
	for i := range a.buffers {
		a.stats.Unused += a.retire(&a.buffers[i])
	}
	a.stats.Used = a.stats.Allocated - a.stats.Wasted - a.stats.Unused
	return a.stats, a.shared
}
