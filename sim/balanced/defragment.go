package balanced

import (
	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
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

// planDefragmentation tags the regions that a global sweep left partly empty, and paces their compaction.
func (c *collector) planDefragmentation(p *sim.Pause) {
	found := fragmentation{
		spare: float64(c.free()-c.eden.actual) - c.rates.survivorRegions, discardRatio: c.rates.discardRatio(),
		regions: c.regions.Len(), regionSize: c.regions.Size(),
	}
	threshold := c.emptinessThreshold()
	for id, role := range c.regions.InUse() {
		emptiness := c.emptiness(id)
		c.notes[id].defragment = role.Kind == region.Aged && c.heap.Tracking(id) == heap.Complete && emptiness > threshold
		if c.notes[id].defragment {
			found.live += float64((1 - emptiness) * c.permanence(id))
			found.gain += float64(emptiness * c.permanence(id))
		}
	}
	var why sim.Decision
	c.pace, why = found.plan(c.config.GlobalMark)
	p.Decide(why)
}

// compactGoal is the bytes that each partial collection should defragment.
func (c *collector) compactGoal() units.Bytes {
	goal := float64(c.pace.compactRatio*max(0, c.rates.consumption)*float64(c.regions.Size())) + c.rates.maturedWork
	return units.Bytes(min(goal, 2*float64(c.heap.Config().Size)))
}

// addDefragmentation chooses regions to defragment. They are copied with the set if the free regions
// should hold it all, and otherwise go to the sliding compactor without being traced.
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
	if units.Bytes(need)+goal > units.Bytes(c.free())*c.regions.Size() {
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
