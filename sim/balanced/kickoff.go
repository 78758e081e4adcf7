package balanced

import (
	"math"

	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

const (
	// unbounded stands for an intermission or a forecast with no end in sight.
	unbounded = collectionset.NotInSight
	// horizon is the most partial collections that a forecast looks ahead.
	horizon = 1 << 30
)

// forecast is what a partial collection knows about the time until memory runs out. Space is in
// regions, and only committed ones count: a small heap marks early, and that is what lets it grow.
type forecast struct {
	// reclaimable is the free regions, and those that defragmentation could still free.
	reclaimable, eden int
	// survivors is the room that a partial collection needs, and consumption what it uses up for good.
	survivors, consumption float64
	// headroom should be left when a phase ends.
	headroom float64
	// markTime is for the whole heap, and increment for one increment.
	markTime, increment units.Millis
}

// partialsLeft returns the partial collections until memory runs out, or unbounded.
func (f forecast) partialsLeft() int {
	spare := max(0, float64(f.reclaimable-f.eden)-f.survivors)
	if f.consumption <= 0 || spare/f.consumption >= horizon {
		return unbounded
	}
	return int(spare / f.consumption)
}

// kickoff returns the mark points to skip so that the next phase ends just in time, or unbounded.
func (f forecast) kickoff(config GlobalMarkConfig) (intermission int, why sim.Decision) {
	left := f.partialsLeft()
	if left == unbounded {
		return unbounded, sim.Decision{}
	}
	pointsPerPartial := float64(config.RatioMark) / float64(config.RatioPartial)
	needed := math.Ceil(float64(f.markTime/f.increment)) + 1 // the last increment only finishes
	headroom := math.Ceil(f.headroom / f.consumption * pointsPerPartial)
	intermission = int(max(0, math.Floor(float64(left)*pointsPerPartial)-needed-headroom))
	why = sim.Decision{
		Choice: sim.Quantity{Name: decidedKickoff, Value: float64(intermission), Unit: "increment"},
		Reason: "a phase that starts any later would not end before memory runs out",
		Inputs: []sim.Quantity{
			regionCount("reclaimable", f.reclaimable),
			regionCount("used up by each partial collection", f.consumption),
			{Name: "memory lasts", Value: float64(left), Unit: "partial collection"},
			{Name: "marking needs", Value: needed, Unit: "increment"},
			{Name: "headroom", Value: headroom, Unit: "increment"},
		},
	}
	return intermission, why
}

// headroom returns the regions to hold back out of some free ones.
func (c GlobalMarkConfig) headroom(free float64, regionSize units.Bytes) float64 {
	if c.Headroom > 0 {
		return float64(c.Headroom) / float64(regionSize)
	}
	return free * c.HeadroomPercent / 100
}
