package balanced

import (
	"slices"

	"github.com/regionsim/regionsim/region"
)

// heldByChains returns the regions of a set in which chained cohorts survive even if they are dead.
//
// Copy-forward goes breadth first, so every linked structure starts in the first region that its compact
// group fills, and runs on through the deeper ones. A dead structure is found only as far as the set has
// all those regions in order: the first one left out keeps the rest alive through its remembered cards.
func (c *collector) heldByChains(set []region.ID) (held []region.ID) {
	if !c.heap.RunsAreInterleaved() {
		return nil
	}
	inSet := make([]bool, c.regions.Len())
	for _, id := range set {
		inSet[id] = true
	}
	firstLeftOut := map[int]int{}
	for id, role := range c.regions.InUse() {
		if role.Kind != region.Aged || inSet[id] {
			continue
		}
		if first, found := firstLeftOut[c.group(role)]; !found || c.notes[id].depth < first {
			firstLeftOut[c.group(role)] = c.notes[id].depth
		}
	}
	for _, id := range set {
		role := c.regions.Role(id)
		if first, found := firstLeftOut[c.group(role)]; found && role.Kind == region.Aged && first <= c.notes[id].depth {
			held = append(held, id)
		}
	}
	return held
}

// depthsOf returns the depths of the regions to be copied, in order, for each compact group. One that
// began as eden has none to pass on.
func (c *collector) depthsOf(set []region.ID) map[int][]int {
	depths := map[int][]int{}
	for _, id := range set {
		if role := c.regions.Role(id); role.Kind == region.Aged && c.notes[id].depth > 0 {
			depths[c.group(role)] = append(depths[c.group(role)], c.notes[id].depth)
		}
	}
	for _, list := range depths {
		slices.Sort(list)
	}
	return depths
}

// noteDepths takes the fresh survivor regions in the order in which they were filled. Copying a part
// of a structure leaves it as deep in the structure as it was, so they inherit the depths of the
// regions that they replace. Survivors of eden lie deeper the later they were copied.
func (c *collector) noteDepths(fresh []region.ID, inherited map[int][]int) {
	for _, id := range fresh {
		group := c.group(c.regions.Role(id))
		if depths := inherited[group]; len(depths) > 0 {
			c.notes[id].depth, inherited[group] = depths[0], depths[1:]
			continue
		}
		c.deepest++
		c.notes[id].depth = c.deepest
	}
}
