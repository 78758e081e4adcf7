package balanced

import (
	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/units"
)

// leafOwners returns the region of each leaf's spine.
func (c *collector) leafOwners() map[region.ID]region.ID {
	if c.regions.Count(region.Leaf) == 0 {
		return nil
	}
	owners := make(map[region.ID]region.ID, c.regions.Count(region.Leaf))
	for id, role := range c.regions.InUse() {
		if role.Kind == region.Leaf {
			owners[id] = c.heap.Owner(id)
		}
	}
	return owners
}

// leafBytes sums the leaves that are still in use, by the region that their spine had.
func (c *collector) leafBytes(owners map[region.ID]region.ID) map[region.ID]units.Bytes {
	bytes := map[region.ID]units.Bytes{}
	for leaf, owner := range owners {
		if c.regions.Role(leaf).Kind == region.Leaf {
			bytes[owner] += c.regions.Size()
		}
	}
	return bytes
}

// startResults is called before some regions are traced or swept. The function that it returns is called
// afterwards, with the objects that are left of each, and gives what the selector is told.
func (c *collector) startResults(
	choices []collectionset.Choice,
) func(survived func(region.ID) units.Bytes) []collectionset.Result {
	owners := c.leafOwners()
	leaves := c.leafBytes(owners)
	results := make([]collectionset.Result, len(choices))
	for i, choice := range choices {
		id := choice.Region
		results[i] = collectionset.Result{Choice: choice, Untraced: c.notes[id].untraced}
		results[i].Before = c.used(id) + leaves[id]
		c.notes[id].untraced = 0
	}
	return func(survived func(region.ID) units.Bytes) []collectionset.Result {
		leaves := c.leafBytes(owners)
		for i, result := range results {
			results[i].After = survived(result.Region) + leaves[result.Region]
		}
		return results
	}
}

func nurserySurvival(results []collectionset.Result) float64 {
	var before, after units.Bytes
	for _, r := range results {
		if r.Reason == collectionset.ReasonNursery {
			before, after = before+r.Before, after+r.After
		}
	}
	if before == 0 {
		return 1
	}
	return float64(after) / float64(before)
}
