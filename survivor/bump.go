package survivor

import (
	"slices"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/region/numa"
	"github.com/regionsim/regionsim/units"
)

// Bump is a contiguous space that fills from one end: a semispace, an eden, an old generation. It is
// counted in bytes, and takes whichever regions are free as it fills, or else commits some. An object
// larger than a region counts with its leaves, which are charged for as if they were copied with its
// spine. The heap's layout must not be Humongous.
//
// No object crosses the end of a region, and later objects fill those ends where they can. So a heap
// that is nearly full may run out of regions while a space has bytes left, unless it was given its size
// with [heap.Heap.Resize].
type Bump struct {
	heap           *heap.Heap
	kind           region.Kind
	capacity, used units.Bytes
	regions        []region.ID
	// roomy is the regions whose ends are still worth filling, oldest first.
	roomy []region.ID
	// lent is the region in which the mutator allocates, and counted the part of its use that is in used.
	lent    region.ID
	counted units.Bytes
}

// NewBump returns an empty space whose regions will be of the given kind.
func NewBump(h *heap.Heap, kind region.Kind, capacity units.Bytes) *Bump {
	return &Bump{heap: h, kind: kind, capacity: capacity, lent: region.None}
}

// Capacity returns the space's size.
func (b *Bump) Capacity() units.Bytes { return b.capacity }

// Resize changes the space's size, which must still hold what is in use.
func (b *Bump) Resize(capacity units.Bytes) { b.capacity = capacity }

// Partition describes the space to [heap.Heap.Divide].
func (b *Bump) Partition(name string) heap.Partition {
	return heap.Partition{Name: name, Used: b.Used(), Capacity: b.capacity, Regions: b.Regions()}
}

// Used returns the bytes in use. Once the space has been collected, the count is out of date.
func (b *Bump) Used() units.Bytes {
	if b.lent == region.None {
		return b.used
	}
	return b.used + b.heap.Usage(b.lent).Used - b.counted
}

// Free returns the bytes left.
func (b *Bump) Free() units.Bytes { return max(0, b.capacity-b.Used()) }

// Regions returns the space's regions, in the order in which it took them.
func (b *Bump) Regions() []region.ID { return slices.Clip(b.regions) }

// Adopt adds the given bytes to the space, whether or not they fit, with the region that holds
// them. That may be one that has been freed since, for bytes that are only dead wood.
func (b *Bump) Adopt(id region.ID, bytes units.Bytes) {
	b.used += bytes
	if regions := b.heap.Regions(); regions.Role(id).Kind != region.Free {
		regions.Assign(id, region.Role{Kind: b.kind})
		b.regions, b.roomy = append(b.regions, id), append(b.roomy, id)
	}
}

// Admit is for a collector whose layout is Directed, as it makes room. It lets the mutator allocate
// an object in the space, and up to more bytes after that, or reports that the object does not fit.
func (b *Bump) Admit(size, more units.Bytes) bool {
	b.recall()
	footprint, leaves := b.heap.Shape(size)
	free := b.Free() - b.bytesOf(leaves)
	if footprint > free || !b.hasRoom(footprint, leaves) {
		return false
	}
	b.used += b.bytesOf(leaves)
	b.lent = b.regionFor(footprint)
	b.counted = b.heap.Usage(b.lent).Used
	b.heap.AllocateIn(b.lent, min(free, footprint+min(more, free)))
	return true
}

// Stranded returns the free bytes if they would hold an object that [Bump.Admit] has refused. It was
// then the heap's regions that ran out. Otherwise it returns 0.
func (b *Bump) Stranded(size units.Bytes) units.Bytes {
	if footprint, leaves := b.heap.Shape(size); footprint+b.bytesOf(leaves) > b.Free() {
		return 0
	}
	return b.Free()
}

// recall counts what the mutator has allocated.
func (b *Bump) recall() { b.used, b.lent = b.Used(), region.None }

func (b *Bump) bytesOf(regions int) units.Bytes {
	return units.Bytes(regions) * b.heap.Regions().Size()
}

func (b *Bump) room(id region.ID) units.Bytes { return b.bytesOf(1) - b.heap.Usage(id).Used }

// scrapShare is the part of a region below which its end is given up, once an object does not fit it.
const scrapShare = 128

// roomyFor returns the oldest or the newest region with room for an object, or None.
func (b *Bump) roomyFor(footprint units.Bytes) region.ID {
	for ; len(b.roomy) > 0; b.roomy = b.roomy[1:] {
		room := b.room(b.roomy[0])
		if room >= footprint {
			return b.roomy[0]
		}
		if room > b.bytesOf(1)/scrapShare {
			break
		}
	}
	if n := len(b.roomy); n > 1 && b.room(b.roomy[n-1]) >= footprint {
		return b.roomy[n-1]
	}
	return region.None
}

// hasRoom reports whether the heap has the regions for an object, or could provide them.
func (b *Bump) hasRoom(footprint units.Bytes, leaves int) bool {
	if b.heap.Regions().Count(region.Free) > leaves {
		return true
	}
	if b.roomyFor(footprint) == region.None {
		return b.heap.Provide(leaves + 1)
	}
	return b.heap.Provide(leaves)
}

// regionFor needs hasRoom to have said yes.
func (b *Bump) regionFor(footprint units.Bytes) region.ID {
	id := b.roomyFor(footprint)
	if id == region.None {
		request := region.Request{Role: region.Role{Kind: b.kind}, Node: numa.Any, FromTop: b.kind.Young()}
		id, _ = b.heap.Regions().Take(request)
		b.regions, b.roomy = append(b.regions, id), append(b.roomy, id)
	}
	return id
}

// cut takes the next bytes of a region, which has room for them, and returns where they start.
func (b *Bump) cut(id region.ID, bytes units.Bytes) units.Bytes {
	tail, ok := b.heap.Claim(id, bytes)
	if ok {
		b.heap.Unclaim(region.Extent{Region: id, Start: tail.Start + bytes, End: tail.End})
	}
	return tail.Start
}

// Evacuate copies the survivors of a set into the space, back to back. Those that find no room stay
// where they are, and their regions keep their kinds.
func (b *Bump) Evacuate(set []region.ID) heap.Evacuation {
	return Scavenge(b.heap, Scavenging{Set: set, Old: b}).Evacuation
}
