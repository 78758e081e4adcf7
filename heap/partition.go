package heap

import (
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/units"
)

// Partition is a contiguous space of a collector, such as an eden or a semispace. It is counted in
// bytes, and its regions only keep the books.
type Partition struct {
	Name string
	// Used is the objects and the waste between them.
	Used, Capacity units.Bytes
	// Regions hold its objects. A leaf belongs where its spine is, and is not listed.
	Regions []region.ID
}

// Divide tells the verifier how to ask the collector for its spaces, to check each against its size.
func (h *Heap) Divide(partitions func() []Partition) { h.partitions = partitions }

// Resize sets the size of a heap whose spaces are counted in bytes, and commits or gives up free regions
// to match. From then on a region that is committed for the books does not change the heap's size.
func (h *Heap) Resize(size units.Bytes) {
	if h.size == 0 {
		// Any two regions of a space hold more than one could, so twice as many are enough for Provide.
		// Their entries are made now, because a pause holds pointers to them.
		const partlyFilled = 8
		spare := len(h.spaces) + partlyFilled
		h.spaces = append(h.spaces, make([]space, spare)...)
		h.tally.bytes = append(h.tally.bytes, make([]units.Bytes, spare)...)
	}
	h.size, h.peakSize = size, max(h.peakSize, size)
	change := int(size.AlignUp(h.config.RegionSize)/h.config.RegionSize) - h.regions.Committed()
	h.regions.Commit(change)
	h.regions.Uncommit(-change)
}

// Provide commits regions until n are free, and reports whether it could. After [Heap.Resize] it adds
// regions to the table if it must: no object crosses the end of a region, so a nearly full heap needs
// more of them than its size makes.
func (h *Heap) Provide(n int) bool {
	missing := n - h.regions.Count(region.Free)
	missing -= h.regions.Commit(missing)
	if missing > 0 && h.regions.Len()+missing <= len(h.spaces) {
		h.regions.Extend(missing)
		missing -= h.regions.Commit(missing)
	}
	return missing <= 0
}

// Committed returns the heap's present size.
func (h *Heap) Committed() units.Bytes {
	if h.size > 0 {
		return h.size
	}
	return units.Bytes(h.regions.Committed()) * h.config.RegionSize
}

// PeakCommitted returns the largest that the heap has been.
func (h *Heap) PeakCommitted() units.Bytes {
	if h.size > 0 {
		return h.peakSize
	}
	return units.Bytes(h.regions.PeakCommitted()) * h.config.RegionSize
}

// Split is for a compaction whose target space ends within a region, between [Heap.MarkAndSweep] and
// [Heap.CompactAll]. The region keeps its lowest objects for as long as they fit the given room, with
// their leaves. The others go to the same offsets of a free region. It returns that region and the
// bytes kept, or None and 0 if no object would stay, none would go, or no region is free.
func (h *Heap) Split(id region.ID, room units.Bytes) (rest region.ID, kept units.Bytes) {
	s := &h.spaces[id]
	h.sortByAddress(s)
	rows, partial, kept := h.fitting(s.objects, room)
	if kept == 0 || rows == len(s.objects) || !h.Provide(1) {
		return region.None, 0
	}
	rest, _ = h.regions.Take(region.Request{Role: h.regions.Role(id), Node: h.regions.Node(id)})
	to := &h.spaces[rest]
	to.objects, s.objects = append(to.objects, s.objects[rows:]...), s.objects[:rows]
	if partial > 0 {
		front, others := h.cutRow(to.objects[0], partial)
		to.objects[0] = others
		h.enlist(s, front)
	}
	for _, moved := range to.objects {
		o := h.objects.at(moved)
		o.region = rest
		to.occupied += h.spanOf(o)
	}
	s.occupied -= to.occupied
	h.setTop(to, s.top)
	return rest, kept
}

// fitting returns how many of some rows fit a room whole, how many objects of the next one do, and
// the bytes of both.
func (h *Heap) fitting(objects []handle, room units.Bytes) (rows int, partial int64, bytes units.Bytes) {
	for _, id := range objects {
		o := h.objects.at(id)
		each := h.footprintOf(o)
		if o.is(flagLarge) {
			each += units.Bytes(len(h.large[id].rest)) * h.config.RegionSize
		}
		fit := min(o.count(), int64((room-bytes)/each))
		bytes += units.Bytes(fit) * each
		if fit < o.count() {
			return rows, fit, bytes
		}
		rows++
	}
	return rows, 0, bytes
}

// checkPartitions holds each space against its size, and requires that every object is in one.
func (v *verifier) checkPartitions() {
	if v.partitions == nil {
		return
	}
	unlisted := make([]units.Bytes, len(v.spaces)) // the objects of each region, with their leaves
	for id := range v.regions.InUse() {
		unlisted[v.Owner(id)] += v.spaces[id].occupied
	}
	var capacity units.Bytes
	for _, p := range v.partitions() {
		var objects units.Bytes
		for _, id := range p.Regions {
			objects, unlisted[id] = objects+unlisted[id], 0
		}
		if objects > p.Used || p.Used > p.Capacity {
			v.fail(Capacity, region.None, "the space %q of %d bytes has %d in use, and %d in objects",
				p.Name, p.Capacity, p.Used, objects)
		}
		capacity += p.Capacity
	}
	if capacity > v.config.Size {
		v.fail(Capacity, region.None, "the spaces take %d bytes of a heap of %d", capacity, v.config.Size)
	}
	for id, objects := range unlisted {
		if objects > 0 {
			v.fail(Capacity, region.ID(id), "region %d has %d bytes of objects, but is in no space", id, objects)
		}
	}
}
