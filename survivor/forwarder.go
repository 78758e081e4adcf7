package survivor

import (
	"slices"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/plab"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/region/numa"
	"github.com/regionsim/regionsim/units"
)

// Forwarder evacuates as Balanced's copy-forward does: a survivor goes to a region of the age it
// came from, in the context of whatever referred to it. Once one finds no room the copying is
// aborted, and the rest are marked in place.
type Forwarder struct {
	team
	cache    plab.CopyCache
	contexts int
	ages     int
}

// NewForwarder returns a forwarder for a heap whose regions have contexts below the given count
// and ages up to maxAge.
func NewForwarder(h *heap.Heap, cache plab.CopyCache, workers, contexts int, maxAge region.Age) *Forwarder {
	return &Forwarder{team: newTeam(h, workers), cache: cache, contexts: max(1, contexts), ages: max(0, int(maxAge)) + 1}
}

// Forwarding is one pause's orders.
type Forwarding struct {
	// Set is the regions to copy out of, and InPlace those only to mark.
	Set, InPlace []region.ID
	// Avoid is further regions that must receive no survivor, because the pause goes on to compact them.
	Avoid []region.ID
	// Expected returns the bytes that should survive in a compact group, to size its buffers by.
	// It may be nil.
	Expected func(region.Context, region.Age) units.Bytes
}

// Forwarded is what one pause did.
type Forwarded struct {
	heap.Evacuation
	PLAB plab.Stats
	// FreshRegions is the free regions that it took.
	FreshRegions int
}

// forwardingPause is the [heap.Copier] of one pause. Its slices are indexed by compact group.
type forwardingPause struct {
	*Forwarder
	orders     Forwarding
	regions    *region.Table
	allocators []*plab.Allocator
	roomy      [][]region.ID // regions outside the set that have free space
	aborted    bool
	fresh      int
}

// Evacuate runs one pause. Eden regions in which something stayed become aged ones.
func (f *Forwarder) Evacuate(orders Forwarding) Forwarded {
	f.startPause()
	p := &forwardingPause{
		Forwarder: f, orders: orders, regions: f.heap.Regions(),
		allocators: make([]*plab.Allocator, f.contexts*f.ages), roomy: make([][]region.ID, f.contexts*f.ages),
	}
	p.findRoomyRegions()
	result := Forwarded{Evacuation: f.heap.Evacuate(orders.Set, orders.InPlace, p)}
	result.FreshRegions = p.fresh
	for _, allocator := range p.allocators {
		f.close(allocator, &result.PLAB)
	}
	for _, id := range result.Retained {
		role := p.regions.Role(id)
		role.Kind = region.Aged
		p.regions.Assign(id, role)
	}
	return result
}

func (f *Forwarder) group(role region.Role) int { return int(role.Context)*f.ages + int(role.Age) }

// minRoom is the least free space that makes an uncollected region worth copying into.
const minRoom units.Bytes = 512

func (p *forwardingPause) findRoomyRegions() {
	collected := slices.Concat(p.orders.Set, p.orders.InPlace, p.orders.Avoid)
	slices.Sort(collected)
	for id, role := range p.regions.InUse() {
		if role.Kind != region.Aged || p.regions.Size()-p.heap.Usage(id).Used < minRoom {
			continue
		}
		// Survivors put in a region that cannot be collected would be stuck there.
		if _, inSet := slices.BinarySearch(collected, id); !inSet && p.heap.Tracking(id) == heap.Complete {
			p.roomy[p.group(role)] = append(p.roomy[p.group(role)], id)
		}
	}
}

func (p *forwardingPause) open(role region.Role) *plab.Allocator {
	options := p.alignedOptions()
	var expected units.Bytes
	if p.orders.Expected != nil {
		expected = p.orders.Expected(role.Context, role.Age)
	}
	options.Rule = p.cache.Rule(expected / units.Bytes(p.workers))
	roomy := p.roomy[p.group(role)]
	options.Source = func(least units.Bytes) (region.Extent, bool) {
		for ; len(roomy) > 0; roomy = roomy[1:] {
			if hole, ok := p.heap.Claim(roomy[0], least); ok {
				return hole, true
			}
		}
		// The common context has no node of its own, and comes out as numa.Any.
		whole, ok := p.takeRegion(region.Request{Role: role, Node: numa.Node(role.Context - 1), Exhaustive: true})
		if ok {
			p.fresh++
		}
		return whole, ok
	}
	return plab.NewAllocator(options)
}

// Place implements [heap.Copier].
func (p *forwardingPause) Place(s heap.Survivor) heap.Placement {
	if p.aborted {
		return noRoom
	}
	p.assign(s.Size)
	role := p.regions.Role(s.From)
	role.Kind = region.Aged
	if s.Referrer != 0 {
		role.Context = s.Referrer
	}
	allocator := &p.allocators[p.group(role)]
	if *allocator == nil {
		*allocator = p.open(role)
	}
	in, offset, path := (*allocator).Allocate(p.worker, s.Size)
	if path != plab.Buffered {
		p.countSlowPath(s.From, path)
		p.aborted = path.Failed()
	}
	return heap.Placement{Region: in, Offset: offset}
}

// PlaceRun implements [heap.RunCopier].
func (p *forwardingPause) PlaceRun(s heap.Survivor, count int64) (heap.Placement, int64) {
	first := p.Place(s)
	if p.aborted {
		return first, count
	}
	return first, 1 + p.extend(p.allocators[p.group(p.regions.Role(first.Region))], first, s.Size, count-1)
}
