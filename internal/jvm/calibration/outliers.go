package calibration

import (
	"math"
	"slices"

	"github.com/regionsim/regionsim/internal/jvm/logged"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// An outlier is a pause that took far longer than its work explains, for a reason that the model does
// not have: reference processing, class unloading, paging, a worker that lost its processor. Left in
// the fit, a few of them would make every pause a little dearer, and no pause long.

// outlierFactor is how many times its cost, and that of the mean young pause, a pause must take to be an
// outlier. Lowering it moves time from the bytes copied to delays that no setting changes.
const outlierFactor = 1.5

// costs prices young pauses by those that are no outliers. The first fit is drawn up by the outliers,
// so it may hide some, and the second finds those.
func (p pricer) costs(young logged.Intervals) sim.CostModel {
	usual, cost := young, p.pauseCosts(young)
	var delays []units.Millis
	for range 2 {
		floor := p.meanPrice(cost, usual)
		delay := func(in logged.Interval) units.Millis { return excess(in.Duration, p.price(cost, in), floor) }
		kept := young.Where(func(in logged.Interval) bool { return delay(in) == 0 })
		if len(kept) < logged.FewestPauses {
			break
		}
		outliers := young.Where(func(in logged.Interval) bool { return delay(in) > 0 })
		usual, cost, delays = kept, p.pauseCosts(kept), nil
		base := p.meanPrice(cost, usual) // a simulated outlier falls on any pause
		for _, in := range outliers {
			delays = append(delays, max(0, in.Duration-base))
		}
	}
	floor := p.meanPrice(cost, usual)
	for i := range p.run.Pauses {
		if pause := &p.run.Pauses[i]; pause.Kind == sim.Remark {
			delays = append(delays, excess(pause.Duration, floor, floor))
		}
	}
	cost.Outliers, cost.JitterPercent = histogram(delays, len(p.run.Pauses)), p.jitter(cost, usual)
	return cost
}

// excess returns the unexplained time of an outlier, and 0 for any other pause.
func excess(length, price, meanPrice units.Millis) units.Millis {
	if length <= outlierFactor*max(price, meanPrice) {
		return 0
	}
	return length - price
}

func (p pricer) meanPrice(cost sim.CostModel, intervals logged.Intervals) (mean units.Millis) {
	for _, in := range intervals {
		mean += p.price(cost, in) / units.Millis(len(intervals))
	}
	return mean
}

// histogram sorts the delays among so many pauses into classes: the longest, the next two, the next
// four and so on. Each class has its mean. That keeps the total and the longest, and every percentile
// to within a factor of two in rank.
func histogram(delays []units.Millis, pauses int) []sim.Outlier {
	delays = slices.DeleteFunc(delays, func(delay units.Millis) bool { return delay == 0 })
	slices.Sort(delays)
	var classes []sim.Outlier
	for size := 1; len(delays) > 0; size *= 2 {
		rest := max(0, len(delays)-size)
		class := delays[rest:]
		outlier := sim.Outlier{Every: int(math.Round(float64(pauses) / float64(len(class))))}
		for _, delay := range class {
			outlier.Delay += delay / units.Millis(len(class))
		}
		classes, delays = append(classes, outlier), delays[:rest]
	}
	return classes
}
