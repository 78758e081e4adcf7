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
	config     Config
	rules      rules
	regionSize units.Bytes

	// least, most and reserve follow the heap's size.
	least, most, reserve int
	// safety is the free space wanted for each byte predicted to survive. With no confidence it is
	// infinite, so eden stays at its least once anything is predicted to survive.
	safety float64

	target int
	// unreserved is the size wanted before the reserve limited it, which the IHOP allows for.
	unreserved int
	limit      YoungLimit
	// survivorBytes is what survivor regions hold, and survivorCopy how much of it should survive again.
	survivorBytes, survivorCopy units.Bytes
}

// youngOutlook is the state after a pause, and the forecast for the next.
type youngOutlook struct {
	committed, free, survivors int
	mixedNext                  bool
	// oldTime is what the next pause needs for the old regions that it must take.
	oldTime units.Millis
	// minEden is what the mutator fills before the pause interval allows another pause.
	minEden int
	// predict returns the next pause's length, and eden's survivors in regions, for a size of eden.
	predict func(eden int) (units.Millis, float64)
}

func newYoungSizer(config Config, shared sim.Config) youngSizer {
	return youngSizer{
		config: config, rules: rulesOf(shared.JDK), regionSize: shared.Heap.RegionSize,
		safety: 100 / float64(config.ConfidencePercent) * float64(100+config.PLAB.TargetWastePercent) / 100,
	}
}

// setBounds draws the bounds from the regions committed. One that was given in bytes stays put.
func (y *youngSizer) setBounds(committed int) {
	config := &y.config
	y.least, y.most = max(1, committed*config.MinYoungPercent/100), max(1, committed*config.MaxYoungPercent/100)
	y.reserve = ceilDiv(committed*config.ReservePercent, 100)
	if config.MaxYoungSize > 0 {
		y.most = max(1, int(config.MaxYoungSize/y.regionSize))
		y.least = min(y.least, y.most)
	}
	if config.MinYoungSize > 0 {
		y.least = max(1, int(config.MinYoungSize/y.regionSize))
		y.most = max(y.most, y.least)
	}
	if config.NewRatio > 0 && config.MinYoungSize == 0 && config.MaxYoungSize == 0 {
		y.least = max(1, committed/(config.NewRatio+1))
		y.most = y.least
	}
}

func (y *youngSizer) fixed() bool { return y.least == y.most }

func (y *youngSizer) resize(o youngOutlook) {
	y.setBounds(o.committed)
	outsideReserve := max(0, o.free-y.reserve)
	floor := max(y.least, o.survivors+1)
	if !y.fixed() {
		floor = max(floor, o.survivors+o.minEden)
	}
	switch {
	case y.fixed():
		y.unreserved, y.limit = y.least, LimitFixed
	case o.mixedNext && !y.rules.sizesEdenForMixed:
		y.unreserved, y.limit = 0, LimitMixed
	case y.rules.edenEntersReserve:
		y.unreserved, y.limit = y.largest(floor, o.free, o)
	default:
		y.unreserved, y.limit = y.largest(floor, outsideReserve, o)
	}
	wanted := max(floor, min(y.unreserved, y.most))
	y.target = max(floor, min(wanted, outsideReserve))
	if y.rules.edenEntersReserve {
		intoReserve := min(y.least, (y.reserve+1)/2)
		y.target = o.survivors + max(1, min(wanted-o.survivors, outsideReserve+intoReserve, o.free))
	}
	if y.target < wanted {
		y.limit = LimitFreeSpace
	}
}

// largest returns the largest size, from floor up, whose pause fits the target and whose eden leaves
// its survivors room among the available regions.
func (y *youngSizer) largest(floor, available int, o youngOutlook) (int, YoungLimit) {
	objection := func(young int) YoungLimit {
		eden := young - o.survivors
		pause, survivors := o.predict(eden)
		switch {
		case young > y.most:
			return LimitMaximum
		case pause+o.oldTime > y.config.PauseTarget:
			return LimitPauseTarget
		case eden >= available || survivors*y.safety > float64(available-eden):
			return LimitFreeSpace
		default:
			return ""
		}
	}
	tooLarge := floor + sort.Search(max(0, y.most-floor+1), func(i int) bool { return objection(floor+i) != "" })
	return max(floor, tooLarge-1), objection(tooLarge)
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
		committed: c.regions.Committed(), free: c.free(), survivors: c.regions.Count(region.Survivor),
		mixedNext: c.cycle.state == mixing,
		predict: func(eden int) (units.Millis, float64) {
			survivors := c.forecastEden(eden)
			return base + a.predictCopy(units.Bytes(survivors*float64(c.regions.Size())), eden), survivors
		},
	}
	if a.regionsPerMilli.samples >= rateSamples {
		wait := float64(c.config.PauseInterval - c.config.PauseTarget)
		outlook.minEden = int(min(math.Ceil(a.regionsPerMilli.predict()*wait), float64(c.regions.Committed())))
	}
	if outlook.mixedNext {
		outlook.oldTime = c.candidates.MinimumCost()
	}
	y.resize(outlook)
	return c.consultYoung(outlook)
}
