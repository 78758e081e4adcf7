package balanced

import (
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// The names of Balanced's decisions.
const (
	decidedSelection = "older regions to collect"
	decidedEden      = "eden size"
	decidedHeap      = "heap size"
	decidedKickoff   = "wait before the next global mark phase"
	decidedPace      = "bytes to defragment for each byte used up"
)

func regionCount[N int | float64](name string, regions N) sim.Quantity {
	return sim.Quantity{Name: name, Value: float64(regions), Unit: sim.UnitRegions}
}

func percentage(name string, percent float64) sim.Quantity {
	return sim.Quantity{Name: name, Value: percent, Unit: sim.UnitPercent}
}

func duration(name string, time units.Millis) sim.Quantity {
	return sim.Quantity{Name: name, Value: float64(time), Unit: sim.UnitMillis}
}
