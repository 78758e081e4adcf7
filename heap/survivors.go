package heap

import (
	"slices"

	"github.com/regionsim/regionsim/internal/base/bitset"
	"github.com/regionsim/regionsim/region"
)

// Survivors returns what [Heap.Evacuate] would keep of each region, were it to collect a set now. That is
// more than [Heap.Census] finds, since dead objects outside the set keep their referents. A leaf counts as
// full if its spine survives, and as no object. The held regions are those that would be given to
// [Heap.HoldRuns]. It moves nothing and changes no later result.
func (h *Heap) Survivors(set, held []region.ID) []Totals {
	h.materializeCohorts()
	kept, inSet := make([]Totals, len(h.spaces)), make([]bool, len(h.spaces))
	for _, id := range set {
		inSet[id] = true
	}
	var seen bitset.Set
	seen.Grow(h.objects.rows())
	reach := func(targets ...handle) {
		for h.stack = append(h.stack, targets...); len(h.stack) > 0; {
			id := h.stack[len(h.stack)-1]
			h.stack = h.stack[:len(h.stack)-1]
			if id == 0 || seen.Has(int(id)) || !inSet[h.objects.at(id).region] {
				continue
			}
			seen.Add(int(id))
			o := h.objects.at(id)
			kept[o.region].add(o.count(), h.spanOf(o))
			if o.is(flagLarge) {
				for _, leaf := range h.large[id].rest {
					kept[leaf].Bytes = h.config.RegionSize
				}
			}
			h.stack = append(h.stack, h.slots.of(o)...)
		}
	}
	for _, in := range set {
		s, runsHeld := &h.spaces[in], slices.Contains(held, in)
		for _, id := range s.objects {
			if o := h.objects.at(id); o.isRoot(h.allocated.Bytes) || runsHeld && o.isRun() {
				reach(id)
			}
		}
		for _, c := range s.remembered.cards {
			if holder, _, slots := h.slotsOn(c); holder != nil && !inSet[holder.region] {
				reach(slots...)
			}
		}
	}
	return kept
}

// Contents returns the objects in a region that are not known to be dead. A collector has that count from
// filling the region. It is not for eden, where cohorts may have no rows yet.
func (h *Heap) Contents(id region.ID) (contents Totals) {
	for _, row := range h.lookAt(id).objects {
		o := h.objects.at(row)
		contents.add(o.count(), h.spanOf(o))
	}
	return contents
}
