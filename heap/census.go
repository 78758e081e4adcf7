package heap

import (
	"github.com/regionsim/regionsim/internal/base/bitset"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/units"
)

// Census traces the whole heap and returns each region's reachable bytes, by footprint. It leaves
// any marking alone and changes no later result.
func (h *Heap) Census() []units.Bytes {
	h.materializeCohorts()
	live := make([]units.Bytes, len(h.spaces))
	var seen bitset.Set
	seen.Grow(h.objects.rows())
	reach := func(id handle) {
		if id == 0 || seen.Has(int(id)) {
			return
		}
		seen.Add(int(id))
		o := h.objects.at(id)
		live[o.region] += h.spanOf(o)
		if o.is(flagLarge) {
			for _, rest := range h.large[id].rest {
				live[rest] = h.spaces[rest].occupied
			}
		}
		if o.slotCount != 0 {
			h.stack = append(h.stack, id)
		}
	}
	for in := range h.spaces {
		for _, id := range h.spaces[in].objects {
			if h.objects.at(id).isRoot(h.allocated.Bytes) {
				reach(id)
			}
			for len(h.stack) > 0 {
				o := h.objects.at(h.stack[len(h.stack)-1])
				h.stack = h.stack[:len(h.stack)-1]
				for _, target := range h.slots.of(o) {
					reach(target)
				}
			}
		}
	}
	if !h.layout.Pages.on() {
		return live
	}
	shares := make([]units.Bytes, len(live))
	for id := range h.regions.InUse() {
		shares[id] = h.shareOf(id, func(page region.ID) units.Bytes { return live[page] })
	}
	return shares
}
