package g1

import (
	"math"
	"sort"

	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// rateSamples is how many pauses it takes for the allocation rate to count in young sizing.
const rateSamples = 4

// youngSizer chooses the young generation's size: eden plus survivors, in regions. It is a pure
// controller: it sees only a youngOutlook.
type youngSizer struct {
	least, most int
	reserve     int
	// intoReserve is how much of the reserve eden may use, or -1 before JDK 25, where the lower
	// bound beats the reserve.
	intoReserve int
	pauseTarget units.Millis
	// safety is the free space wanted for each byte predicted to survive. With no confidence it is
	// infinite, so eden stays at its least once anything is predicted to survive.
	safety float64

	target int
	// unreserved is the size wanted before the reserve limited it, which the IHOP allows for.
	unreserved int
	limit      sim.YoungLimit
	// survivorBytes is what survivor regions hold, and survivorCopy how much of it should survive again.
	survivorBytes, survivorCopy units.Bytes
}

// youngOutlook is the state after a pause, and the forecast for the next.
type youngOutlook struct {
	free, survivors int
	mixedNext       bool
	// minEden is what the mutator fills before the pause interval allows another pause.
	minEden int
	// predict returns the next pause's length, and eden's survivors in regions, for a size of eden.
	predict func(eden int) (units.Millis, float64)
}

func newYoungSizer(config Config, shared sim.Config) youngSizer {
	r := shared.Heap.RegionSize
	n := int(shared.Heap.Size / r)
	y := youngSizer{
		least: max(1, n*config.MinYoungPercent/100), most: max(1, n*config.MaxYoungPercent/100),
		reserve: ceilDiv(n*config.ReservePercent, 100), intoReserve: -1, pauseTarget: config.PauseTarget,
		safety: 100 / float64(config.ConfidencePercent) * float64(100+config.PLAB.TargetWastePercent) / 100,
	}
	if config.MaxYoungSize > 0 {
		y.most = max(1, int(config.MaxYoungSize/r))
		y.least = min(y.least, y.most)
	}
	if config.MinYoungSize > 0 {
		y.least = max(1, int(config.MinYoungSize/r))
		y.most = max(y.most, y.least)
	}
	if config.NewRatio > 0 && config.MinYoungSize == 0 && config.MaxYoungSize == 0 {
		y.least = max(1, n/(config.NewRatio+1))
		y.most = y.least
	}
	if rulesOf(shared.JDK).reserveBeatsMinimum {
		y.intoReserve = min(y.least, (y.reserve+1)/2)
	}
	return y
}

func (y *youngSizer) fixed() bool { return y.least == y.most }

func (y *youngSizer) resize(o youngOutlook) {
	available := max(0, o.free-y.reserve)
	floor := max(y.least, o.survivors+1)
	if !y.fixed() {
		floor = max(floor, o.survivors+o.minEden)
	}
	switch {
	case y.fixed():
		y.unreserved, y.limit = y.least, sim.LimitFixed
	case o.mixedNext:
		y.unreserved, y.limit = 0, sim.LimitMixed
	default:
		var eden int
		eden, y.limit = y.largestEden(floor-o.survivors, available, o)
		y.unreserved = o.survivors + eden
	}
	wanted := max(floor, min(y.unreserved, y.most))
	y.target = max(floor, min(wanted, available))
	if y.intoReserve >= 0 {
		y.target = o.survivors + max(1, min(wanted-o.survivors, available+y.intoReserve, o.free))
	}
	if y.target < wanted {
		y.limit = sim.LimitFreeSpace
	}
}

// largestEden returns the most eden regions, from least up, that fit both the pause target and the free space.
func (y *youngSizer) largestEden(least, available int, o youngOutlook) (int, sim.YoungLimit) {
	objection := func(eden int) sim.YoungLimit {
		pause, survivors := o.predict(eden)
		switch {
		case eden > y.most-o.survivors:
			return sim.LimitMaximum
		case pause > y.pauseTarget:
			return sim.LimitPauseTarget
		case eden >= available || survivors*y.safety > float64(available-eden):
			return sim.LimitFreeSpace
		default:
			return ""
		}
	}
	tooLarge := least + sort.Search(max(0, y.most-least+1), func(i int) bool { return objection(least+i) != "" })
	return max(least, tooLarge-1), objection(tooLarge)
}

func (c *collector) resizeYoung() error {
	y, a := &c.young, &c.analytics
	y.survivorBytes = 0
	for _, bytes := range c.ages {
		y.survivorBytes += bytes
	}
	y.survivorCopy = units.Bytes(float64(y.survivorBytes) * min(1, a.survivors.predict()))
	base := c.predictBase()
	outlook := youngOutlook{
		free: c.free(), survivors: c.regions.Count(region.Survivor), mixedNext: c.cycle.state == mixing,
		predict: func(eden int) (units.Millis, float64) {
			survivors := a.edenSurvival(eden + 1) // HotSpot sums places 0 to eden
			return base + a.predictCopy(units.Bytes(survivors*float64(c.regions.Size())), eden), survivors
		},
	}
	if a.regionsPerMilli.samples >= rateSamples {
		wait := float64(c.config.PauseInterval - c.config.PauseTarget)
		outlook.minEden = int(min(math.Ceil(a.regionsPerMilli.predict()*wait), float64(y.most)))
	}
	y.resize(outlook)
	err := c.consultYoung(outlook)
	c.ihop.young = c.bytes(y.unreserved)
	return err
}
