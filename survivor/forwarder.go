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
	return &Forwarder{
		team: newTeam(h, workers), cache: cache, contexts: max(1, contexts), ages: max(0, int(maxAge)) + 1,
	}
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
	// RecycleFrom is the least age whose buffers give their unused ends back to their regions. Younger
	// regions are collected again before anything could use the space.
	RecycleFrom region.Age
}

// Forwarded is what one pause did.
type Forwarded struct {
	heap.Evacuation
	PLAB plab.Stats
	// FreshRegions is the free regions that it took.
	FreshRegions int
	// Fresh is those regions, in the order in which it took them.
	Fresh []region.ID
}

// forwardingPause is the [heap.Copier] of one pause. Its slices are indexed by compact group.
type forwardingPause struct {
	*Forwarder
	orders     Forwarding
	regions    *region.Table
	allocators []*plab.Allocator
	spaces     []groupSpace
	aborted    bool
	fresh      []region.ID
}

// Evacuate runs one pause. Eden regions in which something stayed become aged ones.
func (f *Forwarder) Evacuate(orders Forwarding) Forwarded {
	f.startPause()
	p := &forwardingPause{
		Forwarder: f, orders: orders, regions: f.heap.Regions(),
		allocators: make([]*plab.Allocator, f.contexts*f.ages), spaces: make([]groupSpace, f.contexts*f.ages),
	}
	p.findRoomyRegions()
	result := Forwarded{Evacuation: f.heap.Evacuate(orders.Set, orders.InPlace, p)}
	result.FreshRegions, result.Fresh = len(p.fresh), p.fresh
	for group := range p.allocators {
		p.closeGroup(group, &result.PLAB)
	}
	for _, id := range result.Retained {
		role := p.regions.Role(id)
		role.Kind = region.Aged
		p.regions.Assign(id, role)
	}
	return result
}

func (f *Forwarder) group(role region.Role) int { return int(role.Context)*f.ages + int(role.Age) }

func (p *forwardingPause) findRoomyRegions() {
	collected := slices.Concat(p.orders.Set, p.orders.InPlace, p.orders.Avoid)
	slices.Sort(collected)
	for id, role := range p.regions.InUse() {
		if role.Kind != region.Aged || p.regions.Size()-p.heap.Usage(id).Used < minExtent {
			continue
		}
		// Survivors put in a region that cannot be collected would be stuck there.
		if _, inSet := slices.BinarySearch(collected, id); !inSet && p.heap.Tracking(id) == heap.Complete {
			space := &p.spaces[p.group(role)]
			space.roomy = append(space.roomy, id)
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
	space := &p.spaces[p.group(role)]
	options.Spare = space.keep
	options.Source = func(least units.Bytes) (region.Extent, bool) {
		if extent, ok := space.take(p.heap, least); ok {
			return extent, true
		}
		// The common context has no node of its own, and comes out as numa.Any.
		whole, ok := p.takeRegion(region.Request{Role: role, Node: numa.Node(role.Context - 1), Exhaustive: true})
		if ok {
			p.fresh = append(p.fresh, whole.Region)
		}
		return whole, ok
	}
	return plab.NewAllocator(options)
}

// minRecycled is the least that a buffer must have left to give it back (minimumFreeSizeForSurvivor).
const minRecycled = 2 * units.KiB

// closeGroup gives back what a compact group did not use, and adds its account to total.
func (p *forwardingPause) closeGroup(group int, total *plab.Stats) {
	allocator, space := p.allocators[group], &p.spaces[group]
	if allocator == nil {
		return
	}
	if region.Age(group%p.ages) >= p.orders.RecycleFrom {
		space.extents = append(space.extents, allocator.Recycle(minRecycled)...)
	}
	stats, rest := allocator.Close()
	space.extents = append(space.extents, rest)
	space.release(p.heap)
	total.Add(stats)
}

// allocatorFor returns the allocator of the compact group to which a survivor goes.
func (p *forwardingPause) allocatorFor(s heap.Survivor) *plab.Allocator {
	role := p.regions.Role(s.From)
	role.Kind = region.Aged
	if s.Referrer != 0 {
		role.Context = s.Referrer
	}
	allocator := &p.allocators[p.group(role)]
	if *allocator == nil {
		*allocator = p.open(role)
	}
	return *allocator
}

// Place implements [heap.Copier].
func (p *forwardingPause) Place(s heap.Survivor) heap.Placement {
	if p.aborted {
		return noRoom
	}
	p.assign(s.Size)
	in, offset, path := p.allocatorFor(s).Allocate(p.worker, s.Size)
	if path != plab.Buffered {
		p.countSlowPath(s.From, path)
		p.aborted = path.Failed()
	}
	return heap.Placement{Region: in, Offset: offset}
}

// PlaceRun implements [heap.RunCopier].
func (p *forwardingPause) PlaceRun(s heap.Survivor, count int64) (heap.Placement, int64) {
	if p.aborted {
		return noRoom, count
	}
	count = p.share(s.Size, count)
	in, offset, placed := p.allocatorFor(s).Fill(p.worker, s.Size, count)
	if placed == 0 {
		return p.Place(s), 1
	}
	p.spend(s.Size, placed)
	return heap.Placement{Region: in, Offset: offset}, placed
}
