package g1

import (
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// ihop is the occupancy at which marking starts (G1IHOPControl). The adaptive one starts it just
// early enough for the first mixed pause to come before the old generation reaches its goal.
type ihop struct {
	staticPercent, wastePercent int
	// mostGoal keeps the reserve and the waste of the largest heap free.
	mostGoal units.Bytes
	adaptive bool
	samples  int

	// allocationRate is the old generation's, in bytes a millisecond.
	allocationRate predictor
	// markingTime runs from Concurrent Start to the first mixed pause, in milliseconds.
	markingTime predictor
	young       units.Bytes
	humongous   units.Bytes // after the last pause
	pretenured  units.Bytes // since the last pause
}

func newIHOP(config Config, shared sim.Config) ihop {
	series := predictor{weight: ihopWeight, sigma: config.sigma(shared.JDK)}
	return ihop{
		staticPercent: config.IHOPPercent, wastePercent: config.HeapWastePercent,
		mostGoal: percentOf(shared.Heap.Size, 100-config.ReservePercent-config.HeapWastePercent),
		adaptive: config.AdaptiveIHOP, samples: config.IHOPSamples,
		allocationRate: series, markingTime: series,
	}
}

func percentOf(size units.Bytes, percent int) units.Bytes {
	return size * units.Bytes(max(0, percent)) / 100
}

func (i *ihop) recordAllocation(bytes units.Bytes, mutator units.Millis) {
	if mutator > 0 {
		i.allocationRate.add(float64(bytes) / float64(mutator))
	}
}

func (i *ihop) threshold(committed units.Bytes) units.Bytes {
	if !i.adaptive || min(i.allocationRate.samples, i.markingTime.samples) < i.samples {
		return percentOf(committed, i.staticPercent)
	}
	goal := min(i.mostGoal, percentOf(committed, 100-i.wastePercent))
	duringMarking := min(i.allocationRate.predict()*i.markingTime.predict(), float64(goal))
	return max(0, goal-units.Bytes(duringMarking)-i.young)
}

// teachIHOP gives the forecast an evacuation's samples. It comes after the pause's own test of the
// threshold, which therefore lags by a pause.
func (c *collector) teachIHOP(p *sim.Pause, mutator units.Millis) {
	humongous := c.bytes(c.humongousRegions())
	if old := p.OldPLAB; p.Kind == sim.Young {
		promoted := old.Allocated + old.DirectAllocated + old.FailureUsed + old.FailureWasted
		c.ihop.recordAllocation(promoted+c.ihop.pretenured+max(0, humongous-c.ihop.humongous), mutator)
		c.ihop.young = c.bytes(c.young.unreserved)
	} else if !c.cycle.timed {
		c.ihop.markingTime.add(float64(c.vm.MutatorTime() - c.cycle.start))
		c.cycle.timed = true
	}
	c.ihop.humongous, c.ihop.pretenured = humongous, 0
}
