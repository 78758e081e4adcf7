package balanced

import (
	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/units"
)

func (c *collector) emptiness(id region.ID) float64 {
	return float64(c.slack(id)) / float64(c.regions.Size())
}

// emptinessThreshold is the share of a region that must be empty for copying it to gain anything.
func (c *collector) emptinessThreshold() float64 {
	if percent := c.config.DefragmentThresholdPercent; percent > 0 {
		return percent / 100
	}
	return c.rates.discardShare()
}

// permanence is how far a region's contents can be expected to stay as they are. Compacting one
// whose group still dies quickly would be wasted work.
func (c *collector) permanence(id region.ID) float64 {
	weighted := c.histories[c.group(c.regions.Role(id))].WeightedSurvivalRate
	return 1 - float64((1-weighted)*(1-c.emptiness(id)))
}

func (c *collector) isTarget(id region.ID) bool {
	return c.notes[id].defragment && c.heap.Tracking(id) == heap.Complete
}

// planDefragmentation tags the regions that a global sweep left partly empty, and paces their
// compaction so that it ends as free memory does.
func (c *collector) planDefragmentation() {
	var live, gain float64
	threshold := c.emptinessThreshold()
	for id, role := range c.regions.InUse() {
		c.notes[id].defragment = role.Kind == region.Aged && c.heap.Tracking(id) == heap.Complete && c.emptiness(id) > threshold
		if c.notes[id].defragment {
			live += float64(float64(c.used(id)) * c.permanence(id))
			gain += float64(float64(c.slack(id)) * c.permanence(id))
		}
	}
	freeRegions := float64(c.free()-c.eden.actual) - c.rates.survivorRegions
	spare := max(0, gain+float64(freeRegions*float64(c.regions.Size()))-c.headroom()) - float64(live*c.rates.discardRatio())
	c.compactRatio = float64(c.regions.Len() + 1)
	if spare > 0 {
		c.compactRatio = live / spare
	}
}

// compactGoal is the bytes that each partial collection should defragment.
func (c *collector) compactGoal() units.Bytes {
	goal := float64(c.compactRatio*max(0, c.rates.consumption)*float64(c.regions.Size())) + c.rates.maturedWork
	return units.Bytes(min(goal, float64(c.heap.Config().Size)))
}

// addDefragmentation chooses regions to defragment. They are copied with the set if there should
// be room for that, and otherwise go to the sliding compactor without being traced.
func (c *collector) addDefragmentation(set []collectionset.Choice, markOnly bool) (traced, compactOnly []collectionset.Choice) {
	var need float64
	for _, choice := range set {
		c.notes[choice.Region].defragment = false
		need += float64(float64(c.used(choice.Region)) * c.histories[c.group(c.regions.Role(choice.Region))].SurvivalRate)
	}
	goal := c.compactGoal()
	picks := pickFragmented(c.scoreTargets(markOnly), c.regions.Size(), goal)
	for _, pick := range picks {
		c.notes[pick.Region].defragment = false
	}
	c.rates.compactorGoal = 0
	if markOnly || units.Bytes(need)+goal > c.heap.Config().Size-c.heap.Used() {
		c.rates.compactorGoal = goal
		return set, picks
	}
	return append(set, picks...), nil
}

func (c *collector) scoreTargets(markOnly bool) []fragmented {
	var regions []fragmented
	for id, role := range c.regions.InUse() {
		if !c.isTarget(id) {
			continue
		}
		// Copy-forward can fill listed holes, so it gains only the dark matter.
		usage, gain := c.heap.Usage(id), c.emptiness(id)
		if !markOnly {
			gain = float64(usage.Used-usage.ObjectBytes) / float64(c.regions.Size())
		}
		regions = append(regions, fragmented{id: id, group: c.group(role), used: usage.ObjectBytes, score: gain * c.permanence(id)})
	}
	return regions
}

// reclaimableRegions returns the free regions, and those that defragmentation could still free.
func (c *collector) reclaimableRegions() int {
	recoverable := make([]float64, len(c.histories))
	discard := c.rates.discardShare()
	for id, role := range c.regions.InUse() {
		if c.isTarget(id) {
			recoverable[c.group(role)] += max(0, float64(c.slack(id))-float64(float64(c.used(id))*discard))
		}
	}
	regions := c.free()
	for _, bytes := range recoverable {
		regions += int(bytes / float64(c.regions.Size()))
	}
	return regions
}
