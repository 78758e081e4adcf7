package balanced

import (
	"fmt"

	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

const (
	// excessiveHistory is the weight of the past in the mean share of time (excessiveGCnewRatioWeight).
	// With less, a short spell of global collections would end the run.
	excessiveHistory = 0.95
	// excessiveFreed is the share of the heap that a global collection must free to count as useful
	// (excessiveGCFreeSizeRatio).
	excessiveFreed = 0.03
	// excessiveStreak is how many useless global collections in a row fail an allocation.
	excessiveStreak = 2
)

// excessiveGC is OpenJ9's check for a run that does little but collect.
type excessiveGC struct {
	// percent is the decayed mean of the share of time in pauses since the last global collection.
	percent float64
	// since is when that collection ended, and paused the pauses' time from then on.
	since, paused units.Millis
	streak        int
}

// timePause counts a pause that the program did not ask for.
func (e *excessiveGC) timePause(length, end units.Millis) {
	e.paused += length
	if end > e.since {
		e.percent = average(e.percent, 100*float64(e.paused/(end-e.since)), excessiveHistory)
	}
}

// watchExcessiveGC ends a pause that began with so many bytes in use.
func (c *collector) watchExcessiveGC(p *sim.Pause, usedBefore units.Bytes) {
	if p.Cause == sim.CauseExplicit || !c.config.ExcessiveGC {
		return
	}
	e, length := &c.excessive, c.vm.Price(p.Work)
	e.timePause(length, p.Start+length)
	if p.Kind != sim.Global {
		return
	}
	e.since, e.paused = p.Start+length, 0
	if c.regions.Committed() < c.regions.Len() {
		return
	}
	freed := float64(usedBefore-c.heap.Used()) / float64(c.heap.Committed())
	if e.percent > c.config.ExcessiveGCPercent && freed <= excessiveFreed {
		e.streak++
	} else {
		e.streak = 0
	}
}

// checkExcessiveGC fails the allocation after the last collection of a streak.
func (c *collector) checkExcessiveGC() error {
	if c.excessive.streak < excessiveStreak {
		return nil
	}
	c.excessive.streak = 0
	return c.vm.GiveUp(fmt.Sprintf("pauses took over %s of the time, "+
		"and %d global collections in a row each freed at most %s of the heap",
		prose.Percent(c.config.ExcessiveGCPercent/100), excessiveStreak, prose.Percent(excessiveFreed)))
}
