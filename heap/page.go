package heap

import (
	"fmt"
	"math"

	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/region/numa"
	"github.com/regionsim/regionsim/units"
)

// Pages sorts objects by size into pages, as ZGC does. A page is one region or several that need not be
// adjacent, since their memory is mapped anew. Its first region names it and lists all its objects. The
// others have the same role, and a share of its bytes.
type Pages struct {
	// Areas is how many small pages the threads fill at one time. Zero is a heap without pages.
	Areas int
	// Medium is the regions of a medium page, or 0 if there are none. Where so many are not free, it may be
	// halved down to LeastMedium.
	Medium, LeastMedium int
}

// PageClass says which objects a page takes.
type PageClass uint8

// The classes. An object goes to the first whose page is at least eight times its size.
const (
	SmallPage PageClass = iota
	MediumPage
	// LargePage holds one object, in as few regions as it needs.
	LargePage
)

// objectsInAPage is the fewest objects of its class that a page holds, which bounds the waste at its end.
const objectsInAPage = 8

// maxPaged is the largest object that a row can describe.
const maxPaged units.Bytes = math.MaxUint32 - maxObjectAlignment

var errTooLargeForAPage = fmt.Errorf("%w: a page holds no object of 4 GiB or more", ErrInvalid)

// Page is one page at one moment.
type Page struct {
	Region region.ID
	Class  PageClass
	Size   units.Bytes
	// ObjectBytes is the footprint of its objects that are not known to be dead.
	ObjectBytes units.Bytes
}

// pageParts is a region's place in a page of several.
type pageParts struct {
	class PageClass
	// rest lists the further regions in the first. Each of those has its place, from 1, and the first.
	rest  []region.ID
	place int
	first region.ID
}

func (p Pages) on() bool { return p.Areas > 0 }

// Page returns the page that a region in use is part of. In a heap without pages that is the region.
func (h *Heap) Page(id region.ID) Page {
	if parts := h.lookAt(id).page; parts.place > 0 {
		id = parts.first
	}
	s := h.lookAt(id)
	return Page{Region: id, Class: s.page.class, Size: h.capacity(s), ObjectBytes: s.occupied}
}

func (h *Heap) capacity(s *space) units.Bytes {
	return units.Bytes(1+len(s.page.rest)) * h.config.RegionSize
}

// shareOf returns a region's share of its page's bytes, which fill the regions in order.
func (h *Heap) shareOf(id region.ID, ofPage func(region.ID) units.Bytes) units.Bytes {
	parts := h.lookAt(id).page
	if parts.place > 0 {
		id = parts.first
	}
	return min(max(0, ofPage(id)-units.Bytes(parts.place)*h.config.RegionSize), h.config.RegionSize)
}

// TakePage is for a collector: it returns an empty page of so many free regions, or reports that there are too few.
func (h *Heap) TakePage(role region.Role, class PageClass, regions int) (region.ID, bool) {
	if regions < 1 || regions > h.regions.Count(region.Free) {
		return region.None, false
	}
	request := region.Request{Role: role, Node: numa.Any}
	first, _ := h.regions.Take(request)
	parts := &h.spaces[first].page
	parts.class = class
	for place := 1; place < regions; place++ {
		id, _ := h.regions.Take(request)
		h.spaces[id].page = pageParts{place: place, first: first}
		parts.rest = append(parts.rest, id)
	}
	return first, true
}

// AssignPage gives all the regions of a page a new role. If that makes it old, its references are remembered.
func (h *Heap) AssignPage(id region.ID, role region.Role) {
	h.leaveToCollector(id)
	unremembered := h.layout.Barrier.skips(h.regions.Role(id).Kind)
	h.regions.Assign(id, role)
	for _, rest := range h.spaces[id].page.rest {
		h.regions.Assign(rest, role)
	}
	if unremembered && !h.layout.Barrier.skips(role.Kind) {
		h.rememberAll(id)
	}
}

func (h *Heap) classOf(footprint units.Bytes) PageClass {
	if footprint*objectsInAPage <= units.Bytes(h.layout.Pages.Medium)*h.config.RegionSize {
		return MediumPage
	}
	return LargePage
}

// pageDemand returns the regions of the new page that an object too large for a small one needs, if any.
func (h *Heap) pageDemand(footprint units.Bytes) int {
	needed := int((footprint + h.config.RegionSize - 1) / h.config.RegionSize)
	if h.classOf(footprint) == LargePage {
		return needed
	}
	if h.roomIn(h.mediumPage) >= footprint {
		return 0
	}
	for size := h.layout.Pages.Medium; size >= max(needed, h.layout.Pages.LeastMedium); size /= 2 {
		if h.CanMeet(Demand{Large: size}) {
			return size
		}
	}
	return h.layout.Pages.Medium
}

// placeOnPage needs the object's demand to have been met.
func (h *Heap) placeOnPage(size units.Bytes) (handle, *object) {
	footprint, in := h.footprint(size), h.mediumPage
	if regions := h.pageDemand(footprint); regions > 0 {
		class := h.classOf(footprint)
		in, _ = h.TakePage(region.Role{Kind: region.Eden}, class, regions)
		h.eden = append(h.eden, in)
		s := &h.spaces[in]
		s.end = min(h.capacity(s), maxPaged)
		h.setTop(s, s.end)
		if class == MediumPage {
			h.mediumPage = in
		}
	}
	s := &h.spaces[in]
	s.next += footprint
	s.occupied += footprint
	return h.addRow(in, s.next-footprint, size)
}

func (v *verifier) checkPage(in region.ID) {
	parts := v.spaces[in].page
	if parts.place == 0 {
		return
	}
	rest := v.spaces[parts.first].page.rest
	if parts.place > len(rest) || rest[parts.place-1] != in || v.regions.Role(in) != v.regions.Role(parts.first) {
		v.fail(Accounting, in, "region %d has parted from the page that starts in region %d", in, parts.first)
	}
}
