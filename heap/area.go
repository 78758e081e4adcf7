package heap

import (
	"slices"

	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/region/numa"
	"github.com/regionsim/regionsim/units"
)

// allocationArea is where the threads of one node or context allocate: the open stretch of the
// current region, which is the whole of a fresh region or else a hole. The spare is the roomiest
// region that a large object made them leave (G1's retained allocation region).
type allocationArea struct {
	current, spare region.ID
	// unfilled takes the spare's place under [LastFreedFirst]: OpenJ9 keeps every region that still
	// has room, and tries the one left last first.
	unfilled []region.ID
	// mostRoom is at least the room in any of those, which spares an object that fits none the search.
	mostRoom units.Bytes
}

func (h *Heap) areaOf(thread Thread) int {
	if len(h.areas) == 1 {
		return 0
	}
	return int(uint(thread) % uint(len(h.areas)))
}

// ContextOf returns the allocation context that a thread uses.
func (h *Heap) ContextOf(thread Thread) region.Context {
	if h.layout.Contexts <= 1 {
		return 0
	}
	return region.Context(1 + h.areaOf(thread))
}

// Eden returns the eden regions in the order they were taken. It is valid until the next allocation.
func (h *Heap) Eden() []region.ID { return h.eden }

// openRegions visits the regions that may have a stretch open to the mutator.
func (h *Heap) openRegions(yield func(region.ID) bool) {
	if !h.layout.oneStretch() {
		slices.Values(h.eden)(yield)
	} else if id := h.areas[0].current; id != region.None {
		yield(id)
	}
}

// closeEden makes the mutator leave its regions, but for the eden regions that spare returns true for.
func (h *Heap) closeEden(spare func(region.ID) bool) {
	leaves := func(id region.ID) bool {
		return id != region.None && (h.regions.Role(id).Kind != region.Eden || !spare(id))
	}
	for id := range h.openRegions {
		if leaves(id) {
			h.closeStretch(id)
		}
	}
	h.eden = slices.DeleteFunc(h.eden, leaves)
	if leaves(h.mediumPage) {
		h.mediumPage = region.None
	}
	for i := range h.areas {
		area := &h.areas[i]
		if leaves(area.current) {
			area.current = region.None
		}
		if leaves(area.spare) {
			area.spare = region.None
		}
		area.unfilled = slices.DeleteFunc(area.unfilled, leaves)
	}
}

func noRegion(region.ID) bool    { return false }
func everyRegion(region.ID) bool { return true }

func (h *Heap) closeStretch(id region.ID) {
	s := &h.spaces[id]
	h.Unclaim(region.Extent{Region: id, Start: s.next, End: s.end})
	s.next, s.end = 0, 0
	if h.layout.Allocation == InHoles {
		h.markUnsorted(id)
	}
}

func (h *Heap) roomIn(id region.ID) units.Bytes {
	if id == region.None {
		return 0
	}
	return h.spaces[id].room()
}

// hasRoom reports whether a thread can allocate the footprint without a free region.
func (h *Heap) hasRoom(thread Thread, footprint units.Bytes) bool {
	area := &h.areas[h.areaOf(thread)]
	if footprint <= max(h.roomIn(area.current), h.roomIn(area.spare)) || h.findUnfilled(area, footprint) >= 0 {
		return true
	}
	_, _, found := h.findHole(footprint)
	return found
}

// edenFor returns the region in whose open stretch a thread has room for the footprint, or None.
func (h *Heap) edenFor(thread Thread, footprint units.Bytes) region.ID {
	area := &h.areas[h.areaOf(thread)]
	if h.roomIn(area.current) >= footprint {
		return area.current
	}
	if h.roomIn(area.spare) >= footprint {
		area.current, area.spare = area.spare, area.current
		return area.current
	}
	if at := h.findUnfilled(area, footprint); at >= 0 {
		next := area.unfilled[at]
		area.unfilled = slices.Delete(area.unfilled, at, at+1)
		h.leaveCurrent(area)
		area.current = next
		return next
	}
	stretch, ok := h.takeHole(footprint)
	if !ok {
		stretch, ok = h.takeEden(thread)
	}
	if !ok {
		return region.None
	}
	h.leaveCurrent(area)
	area.current = stretch.Region
	s := &h.spaces[stretch.Region]
	s.next, s.end = stretch.Start, stretch.End
	return stretch.Region
}

// AllocateIn is for a collector whose layout is Directed, as it makes room. It closes the mutator's
// stretch, and opens one of at most the given size in the free tail of a region that holds objects.
// The collector is asked again when an object does not fit.
func (h *Heap) AllocateIn(id region.ID, most units.Bytes) {
	area, s := &h.areas[0], &h.spaces[id]
	if area.current != region.None {
		h.closeStretch(area.current)
	}
	area.current = id
	s.next, s.end = s.top, s.top+min(most, h.config.RegionSize-s.top)
	h.setTop(s, s.end)
}

// findUnfilled returns the place of an unfilled region with room for the footprint, or -1.
func (h *Heap) findUnfilled(area *allocationArea, footprint units.Bytes) int {
	if footprint > area.mostRoom {
		return -1
	}
	for at, id := range slices.Backward(area.unfilled) {
		if h.roomIn(id) >= footprint {
			return at
		}
	}
	area.mostRoom = footprint - 1
	return -1
}

// leaveCurrent keeps what the layout can still use of the area's current region.
func (h *Heap) leaveCurrent(area *allocationArea) {
	switch room := h.roomIn(area.current); {
	case area.current == region.None:
	case h.layout.oneStretch():
		h.closeStretch(area.current)
	case h.layout.FreeOrder == LastFreedFirst:
		if room >= h.leastListed() {
			area.unfilled, area.mostRoom = append(area.unfilled, area.current), max(area.mostRoom, room)
		}
	case room > h.roomIn(area.spare):
		area.spare = area.current
	}
}

func (h *Heap) takeEden(thread Thread) (region.Extent, bool) {
	fresh, ok := h.regions.Take(h.mutatorRequest(thread, region.Eden))
	if !ok {
		return region.Extent{}, false
	}
	h.eden = append(h.eden, fresh)
	h.setTop(&h.spaces[fresh], h.config.RegionSize)
	return region.Extent{Region: fresh, End: h.config.RegionSize}, true
}

func (h *Heap) mutatorRequest(thread Thread, kind region.Kind) region.Request {
	return region.Request{
		Role:       region.Role{Kind: kind, Context: h.ContextOf(thread)},
		Node:       numa.Node(h.areaOf(thread) % h.nodes),
		FromTop:    h.layout.FreeOrder == YoungFromTop,
		Exhaustive: h.layout.Contexts > 0,
	}
}
