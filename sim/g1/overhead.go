package g1

import (
	"fmt"

	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// overheadStreak is how many failed allocations in a row must pass both bounds (GCOverheadLimitThreshold).
// With fewer, a passing peak in the live set would end the run.
const overheadStreak = 5

// countOverhead is called when an allocation still finds no room after its young pause.
func (c *collector) countOverhead() {
	if !c.config.OverheadLimit || !c.rules.limitsOverhead {
		return
	}
	freePercent := 100 * float64(c.free()+c.uncommitted()) / float64(c.regions.Len())
	if 100*c.shares.long >= float64(c.config.GCTimeLimitPercent) && freePercent < float64(c.config.HeapFreeLimitPercent) {
		c.overLimit++
	} else {
		c.overLimit = 0
	}
}

// giveUp fails an allocation for overhead. HotSpot runs both full collections first, and ignores the room
// that they make.
func (c *collector) giveUp(request units.Bytes) error {
	for _, cause := range []sim.Cause{sim.CauseAllocationFailure, sim.CauseLastResort} {
		if err := c.full(cause, request); err != nil {
			return err
		}
	}
	c.overLimit = 0
	return c.vm.GiveUp(fmt.Sprintf(
		"%d times in a row, pauses had taken %d%% of the time or more and left under %d%% of the heap free",
		overheadStreak, c.config.GCTimeLimitPercent, c.config.HeapFreeLimitPercent))
}
