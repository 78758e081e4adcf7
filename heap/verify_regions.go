package heap

import (
	"cmp"
	"slices"

	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/units"
)

// checkRegions checks the layout of each region, and the heap's totals against their sum.
func (v *verifier) checkRegions() {
	var held Totals
	var extents []region.Extent
	var used units.Bytes
	rows := 0
	kinds := [region.Leaf + 1]int{}
	for in := range region.ID(len(v.spaces)) {
		s, kind := &v.spaces[in], v.regions.Role(in).Kind
		if v.regions.IsCommitted(in) {
			kinds[kind]++
		} else if kind != region.Free {
			v.fail(Accounting, in, "%v region %d is not committed", kind, in)
		}
		rows += len(s.objects)
		used += v.Usage(in).Used
		held.add(s.rowless.Objects, s.rowless.Bytes)
		switch {
		case kind.HoldsObjects():
			extents = v.checkObjects(in, &held, extents[:0])
			v.checkOverlap(in, extents)
			v.checkPage(in)
		case len(s.objects) > 0:
			v.fail(Accounting, in, "%v region %d lists %d objects", kind, in, len(s.objects))
		case kind == region.HumongousTail || kind == region.Leaf:
			v.checkOwned(in)
		case s.top != 0 || s.occupied != 0:
			v.fail(Accounting, in, "%v region %d has %d bytes in use", kind, in, max(s.top, s.occupied))
		}
	}
	for kind, count := range kinds {
		if counted := v.regions.Count(region.Kind(kind)); counted != count {
			v.fail(Accounting, region.None, "%d regions are %v, but %d are counted", count, region.Kind(kind), counted)
		}
	}
	if used != v.Used() {
		v.fail(Accounting, region.None, "the regions have %d bytes in use, but the heap counts %d", used, v.Used())
	}
	if held != v.held || rows != v.objects.inUse {
		v.fail(Accounting, region.None,
			"the regions hold %d objects of %d bytes in %d rows, but the heap counts %d of %d in %d",
			held.Objects, held.Bytes, rows, v.held.Objects, v.held.Bytes, v.objects.inUse)
	}
}

// checkObjects adds a region's objects to held, and their extents to extents.
func (v *verifier) checkObjects(in region.ID, held *Totals, extents []region.Extent) []region.Extent {
	s := &v.spaces[in]
	occupied := s.rowlessFootprint
	for _, id := range s.objects {
		o := v.objects.at(id)
		if !o.inUse() || o.region != in {
			v.fail(Accounting, in, "region %d lists %s, which is not there", in, name(id))
			continue
		}
		start, size := units.Bytes(o.offset), units.Bytes(o.size)
		if start%v.config.ObjectAlignment != 0 {
			v.fail(Alignment, in, "%s starts at byte %d of region %d, which is no multiple of %d",
				name(id), start, in, v.config.ObjectAlignment)
		}
		extents = append(extents, region.Extent{Region: in, Start: start, End: start + v.spanOf(o)})
		occupied += v.spanOf(o)
		if o.is(flagLarge) {
			size = v.checkLarge(id)
		}
		held.add(o.count(), size*units.Bytes(o.count()))
	}
	if occupied != s.occupied {
		v.fail(Accounting, in, "region %d holds %d bytes of objects but counts %d", in, occupied, s.occupied)
	}
	return extents
}

func (v *verifier) checkOverlap(in region.ID, extents []region.Extent) {
	s := &v.spaces[in]
	claimed := s.top
	for _, hole := range s.holes {
		claimed -= hole.Size()
	}
	if claimed != s.claimed {
		v.fail(Accounting, in, "region %d has %d bytes outside its holes and its tail, but counts %d", in, claimed, s.claimed)
	}
	extents = append(append(extents, s.holes...), region.Extent{Start: s.next, End: s.end})
	extents = slices.DeleteFunc(extents, func(e region.Extent) bool { return e.Size() == 0 })
	slices.SortFunc(extents, func(a, b region.Extent) int { return cmp.Compare(a.Start, b.Start) })
	var end units.Bytes
	for _, extent := range extents {
		if extent.Start < end {
			v.fail(Overlap, in, "bytes %d to %d of region %d are used twice", extent.Start, min(end, extent.End), in)
		}
		end = max(end, extent.End)
	}
	if end > s.top || s.top > v.capacity(s) {
		v.fail(Overlap, in, "region %d of %d bytes is filled to byte %d but has its top at %d", in, v.capacity(s), end, s.top)
	}
}

// checkLarge returns a large object's size.
func (v *verifier) checkLarge(id handle) units.Bytes {
	in, large := v.objects.at(id).region, v.large[id]
	if large == nil {
		v.fail(Accounting, in, "large %s has no record of its regions", name(id))
		return 0
	}
	for i, rest := range large.rest {
		if v.spaces[rest].owner != id || v.layout.Humongous && rest != in+1+region.ID(i) {
			v.fail(Accounting, rest, "large %s has lost region %d", name(id), rest)
		}
	}
	return large.size
}

func (v *verifier) checkOwned(in region.ID) {
	owner := v.spaces[in].owner
	large := v.large[owner]
	if large == nil || !v.objects.at(owner).inUse() ||
		v.spaces[in].ordinal >= len(large.rest) || large.rest[v.spaces[in].ordinal] != in {
		v.fail(Accounting, in, "%v region %d has leaked: no object owns it", v.regions.Role(in).Kind, in)
	}
}
