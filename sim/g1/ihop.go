package g1

import (
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// ihop is the occupancy at which marking starts (G1IHOPControl). The adaptive one starts it just
// early enough for the first mixed pause to come before the old generation reaches its goal.
type ihop struct {
	static, goal units.Bytes
	adaptive     bool
	samples      int

	// allocationRate is the old generation's, in bytes a millisecond.
	allocationRate predictor
	// markingTime runs from Concurrent Start to the first mixed pause, in milliseconds.
	markingTime predictor
	young       units.Bytes
	humongous   units.Bytes // after the last pause
}

func newIHOP(config Config, shared sim.Config) ihop {
	percent := func(p int) units.Bytes { return shared.Heap.Size * units.Bytes(max(0, p)) / 100 }
	series := predictor{weight: ihopWeight, sigma: config.sigma(shared.JDK)}
	return ihop{
		static: percent(config.IHOPPercent), goal: percent(100 - config.ReservePercent - config.HeapWastePercent),
		adaptive: config.AdaptiveIHOP, samples: config.IHOPSamples,
		allocationRate: series, markingTime: series,
	}
}

func (i *ihop) recordAllocation(bytes units.Bytes, mutator units.Millis) {
	if mutator > 0 {
		i.allocationRate.add(float64(bytes) / float64(mutator))
	}
}

func (i *ihop) threshold() units.Bytes {
	if !i.adaptive || min(i.allocationRate.samples, i.markingTime.samples) < i.samples {
		return i.static
	}
	duringMarking := min(i.allocationRate.predict()*i.markingTime.predict(), float64(i.goal))
	return max(0, i.goal-units.Bytes(duringMarking)-i.young)
}
