package balanced

import (
	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/region"
)

// holdLinkedCohorts stands in for the pointers that a recording lacks.
//
// Copy-forward goes breadth first, so every linked structure starts in the first region that its compact
// group fills, and runs on through the later ones. A dead structure is found only as far as the set has
// all those regions in order: the first one left out keeps the rest alive through its remembered cards.
func (c *collector) holdLinkedCohorts(traced []collectionset.Choice) {
	inSet := make([]bool, c.regions.Len())
	for _, choice := range traced {
		inSet[choice.Region] = true
	}
	firstLeftOut := map[int]int{}
	for id, role := range c.regions.InUse() {
		if role.Kind != region.Aged || inSet[id] {
			continue
		}
		if first, found := firstLeftOut[c.group(role)]; !found || c.notes[id].filled < first {
			firstLeftOut[c.group(role)] = c.notes[id].filled
		}
	}
	for _, choice := range traced {
		role := c.regions.Role(choice.Region)
		if first, found := firstLeftOut[c.group(role)]; found && role.Kind == region.Aged && first <= c.notes[choice.Region].filled {
			c.heap.HoldRuns(choice.Region)
		}
	}
}

// noteFilled numbers the fresh survivor regions, which come in the order in which they were taken.
func (c *collector) noteFilled(fresh []region.ID) {
	for _, id := range fresh {
		c.filled++
		c.notes[id].filled = c.filled
	}
}
