package heap

import (
	"errors"
	"fmt"

	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/units"
)

// ErrFull means that an object needs regions that the heap does not have free.
var ErrFull = errors.New("no free region for the object")

// maxClock keeps every sum of sizes far from overflow.
const maxClock units.Bytes = 1 << 60

// Demand is the free regions that an allocation would take.
type Demand struct {
	// Eden is 1 if a new eden region is needed.
	Eden int
	// Large is the arraylet leaves, the adjacent humongous regions, or the regions of a larger page.
	Large int
}

// Demand returns the free regions that a thread needs to allocate an object now.
func (h *Heap) Demand(thread Thread, size units.Bytes) Demand {
	var demand Demand
	if size > h.largeAbove && h.layout.Pages.on() {
		return Demand{Large: h.pageDemand(h.footprint(min(size, maxClock)))}
	}
	if size > h.largeAbove {
		size, demand.Large = h.shapeOfLarge(min(size, maxClock))
		if h.layout.Humongous {
			return demand
		}
	}
	if !h.hasRoom(thread, h.footprint(size)) {
		demand.Eden = 1
	}
	return demand
}

// Shape returns the space that an object takes among others in a region, and the whole regions that
// it takes besides. The layout must have arraylets.
func (h *Heap) Shape(size units.Bytes) (footprint units.Bytes, leaves int) {
	if size > h.largeAbove {
		size, leaves = h.shapeOfLarge(min(size, maxClock))
	}
	return h.footprint(size), leaves
}

// CanMeet reports whether the free regions cover a demand, those left out that are withheld.
func (h *Heap) CanMeet(demand Demand) bool {
	if demand.Eden+demand.Large > max(0, h.regions.Count(region.Free)-h.withheld) {
		return false
	}
	if h.layout.Humongous && demand.Large > 0 {
		_, found := h.regions.FindRun(demand.Large)
		return found
	}
	return true
}

// check returns an error that wraps [ErrInvalid] unless a thread may allocate such an object.
func (h *Heap) check(thread Thread, size units.Bytes, slots int) error {
	switch {
	case uint(thread) >= MaxThreads:
		return errThread(thread)
	case size <= 0:
		return fmt.Errorf("%w: an object's size must be above 0, not %d", ErrInvalid, size)
	case size > maxClock-h.allocated.Bytes:
		return fmt.Errorf("%w: a size of %d takes the run past the limit of %v allocated", ErrInvalid, size, maxClock)
	case uint(slots) > MaxSlots:
		return fmt.Errorf("%w: %d slots; an object may have 0 to %d", ErrInvalid, slots, MaxSlots)
	case h.slots.held+slots > maxSlotsHeld:
		return fmt.Errorf("%w: the heap would hold more than the limit of %d slots", ErrInvalid, maxSlotsHeld)
	case h.objects.inUse >= MaxObjects:
		return errTooManyObjects
	}
	return nil
}

var errTooManyObjects = fmt.Errorf("%w: the heap would hold more than the limit of %d objects", ErrInvalid, MaxObjects)

func errThread(thread Thread) error {
	return fmt.Errorf("%w: thread %d; threads run from 0 to %d", ErrInvalid, thread, MaxThreads-1)
}

// OnDemand has makeRoom called before each allocation that needs free regions. It may collect. If it
// returns an error, so does the allocation.
func (h *Heap) OnDemand(makeRoom func(Thread, units.Bytes) error) { h.makeRoom = makeRoom }

// Allocate makes an object with null slots, which nothing holds yet. It takes the free regions that
// it needs, or returns [ErrFull].
func (h *Heap) Allocate(thread Thread, size units.Bytes, slots int) (Ref, error) {
	in, footprint := h.areas[h.areaOf(thread)].current, h.footprint(size)
	if in == region.None || uint64(size-1) >= uint64(h.largeAbove) ||
		uint(thread) >= MaxThreads || uint(slots) > MaxSlots ||
		h.slots.held+slots > maxSlotsHeld || h.objects.inUse >= MaxObjects {
		return h.allocateSlowly(thread, size, slots)
	}
	s := &h.spaces[in]
	if footprint > s.room() {
		return h.allocateSlowly(thread, size, slots)
	}
	s.next += footprint
	s.occupied += footprint
	id, o := h.addRow(in, s.next-footprint, size)
	return h.admit(id, o, size, slots), nil
}

// allocateSlowly is for an object that is not valid or does not fit the thread's present eden region.
func (h *Heap) allocateSlowly(thread Thread, size units.Bytes, slots int) (Ref, error) {
	if err := h.check(thread, size, slots); err != nil {
		return Null, err
	}
	if h.makeRoom != nil && h.Demand(thread, size) != (Demand{}) {
		if err := h.makeRoom(thread, size); err != nil {
			return Null, err
		}
	}
	var id handle
	var o *object
	switch {
	case size <= h.largeAbove:
		id, o = h.placeInEden(thread, size)
	case !h.CanMeet(h.Demand(thread, size)):
	case !h.layout.Pages.on():
		id, o = h.placeLarge(thread, size)
	case size > maxPaged:
		return Null, errTooLargeForAPage
	default:
		id, o = h.placeOnPage(size)
	}
	if o == nil {
		return Null, ErrFull
	}
	return h.admit(id, o, size, slots), nil
}

// admit gives a new object its slots, and counts it.
func (h *Heap) admit(id handle, o *object, size units.Bytes, slots int) Ref {
	h.slots.attach(o, slots)
	h.allocated.add(1, size)
	h.held.add(1, size)
	return o.ref(id)
}

func (h *Heap) placeInEden(thread Thread, size units.Bytes) (handle, *object) {
	footprint := h.footprint(size)
	in := h.edenFor(thread, footprint)
	if in == region.None {
		return 0, nil
	}
	s := &h.spaces[in]
	s.next += footprint
	s.occupied += footprint
	return h.addRow(in, s.next-footprint, size)
}

// addRow records an object whose space is accounted for already.
func (h *Heap) addRow(in region.ID, offset, size units.Bytes) (handle, *object) {
	id, o := h.objects.take()
	o.region, o.offset, o.size, o.flags = in, uint32(offset), uint32(size), h.marker.newObjects
	h.enlist(&h.spaces[in], id)
	return id, o
}
