package heap

import (
	"cmp"
	"slices"

	"github.com/regionsim/regionsim/region"
)

// Tracking is the state of a region's remembered set.
type Tracking uint8

// Only a region whose remembered set is Complete can be collected without tracing the whole heap.
const (
	Complete   Tracking = iota
	Overflowed          // it outgrew its limit and was dropped
	Stable              // it was dropped on purpose, to save the upkeep
	Rebuilding          // a marking cycle is filling it again
)

// String returns the state's name in lower case.
func (t Tracking) String() string {
	return [...]string{"complete", "overflowed", "stable", "rebuilding", "unknown"}[min(t, Rebuilding+1)]
}

// Tracking returns the state of a region's remembered set.
func (h *Heap) Tracking(id region.ID) Tracking { return h.lookAt(id).remembered.tracking }

// Cards counts the cards that point into a region. It changes nothing, and takes time in
// proportion to the remembered set.
func (h *Heap) Cards(id region.ID) int {
	_, distinct := h.current(id, slices.Clone(h.lookAt(id).remembered.cards))
	return distinct
}

// Stabilize drops a region's remembered set to save its upkeep. The next marking rebuilds it.
func (h *Heap) Stabilize(id region.ID) { h.lookAt(id).remembered = rememberedSet{tracking: Stable} }

// LimitRememberedSets overflows every set of more than limit cards, and then the largest sets
// until all together fit the pool. It returns how many it overflowed. Eden is exempt: a JVM finds
// references into it on dirty cards.
func (h *Heap) LimitRememberedSets(limit, pool int) (overflowed int) {
	total := 0
	for id, role := range h.regions.InUse() {
		if role.Kind == region.Eden {
			continue
		}
		set := &h.spaces[id].remembered
		// A set that hovers at its limit is counted again only once it has grown by an eighth.
		if int(set.distinct) > limit || set.upperBound() > limit && 8*set.added() > int(set.pruned) {
			if h.prune(id); int(set.distinct) > limit {
				*set = rememberedSet{tracking: Overflowed}
				overflowed++
			}
		}
		total += set.upperBound()
	}
	if total > pool {
		overflowed += h.fitPool(pool)
	}
	return overflowed
}

func (h *Heap) fitPool(pool int) (overflowed int) {
	var sets []*rememberedSet
	total := 0
	for id, role := range h.regions.InUse() {
		if set := &h.spaces[id].remembered; role.Kind != region.Eden && len(set.cards) > 0 {
			h.prune(id)
			sets = append(sets, set)
			total += int(set.distinct)
		}
	}
	slices.SortStableFunc(sets, func(a, b *rememberedSet) int { return cmp.Compare(b.distinct, a.distinct) })
	for ; total > max(0, pool); overflowed++ {
		total -= int(sets[overflowed].distinct)
		*sets[overflowed] = rememberedSet{tracking: Overflowed}
	}
	return overflowed
}

// retrack moves every remembered set in one state to another.
func (h *Heap) retrack(from, to Tracking) (count int) {
	for id := range h.regions.InUse() {
		if set := &h.spaces[id].remembered; set.tracking == from {
			set.tracking = to
			count++
		}
	}
	return count
}

// rememberAll records every reference that leaves the objects of a region.
func (h *Heap) rememberAll(in region.ID) {
	if h.slots.held == 0 {
		return
	}
	for _, id := range h.spaces[in].objects {
		if o := h.objects.at(id); o.slotCount != 0 {
			h.rememberSlots(id, o, 0, h.slots.of(o))
		}
	}
}
