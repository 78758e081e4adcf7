package parallel

import (
	"github.com/regionsim/regionsim/sim/internal/generations"
	"github.com/regionsim/regionsim/units"
)

// pausePadding is the deviations added to the mean length of a pause before it is held against the goal
// (PausePadding). With more, the generations would shrink for ever rarer long pauses.
const pausePadding = 1

// timing is the statistics of one kind of pause.
type timing struct {
	// length and interval are in milliseconds. An interval ends with a pause, and cost is that pause's share of it.
	length, interval, cost generations.Average
	// lastEnd is when the last pause of the kind ended, timed or not.
	lastEnd units.Millis
	trend   trend
}

func newTiming(weightPercent int) timing {
	average := generations.Average{WeightPercent: weightPercent, Padding: pausePadding}
	return timing{length: average, interval: average, cost: average}
}

// sample adds a pause, given the size that was wished for its generation. System.gc() only restarts the clock.
func (t *timing) sample(c generations.Collection, wish units.Bytes) {
	interval := c.End - t.lastEnd
	t.lastEnd = c.End
	if c.SystemGC {
		return
	}
	t.length.Sample(float64(c.Duration))
	t.trend.add(float64(wish)/float64(units.MiB), float64(c.Duration))
	if c.Duration > 0 {
		t.interval.Sample(float64(interval))
		t.cost.Sample(min(1, float64(c.Duration/interval)))
	}
}

// decayIntervals is the mean intervals after which the cost of full collections starts to be forgotten
// (AdaptiveSizeMajorGCDecayTimeScale). Without that, one early full collection would keep eden growing for good.
const decayIntervals = 10

func (t *timing) decayedCost(now units.Millis) float64 {
	since, memory := float64(now-t.lastEnd), decayIntervals*t.interval.Mean()
	if memory > 0 && since > memory {
		return t.cost.Mean() * memory / since
	}
	return t.cost.Mean()
}

// trend is a least-squares fit of the length of pauses against the size of their generation.
type trend struct{ n, x, y, xy float64 }

func (t *trend) add(x, y float64) {
	t.n, t.x, t.y = t.n+1, t.x+x, t.y+y
	t.xy += float64(x * y)
}

// shrinkingHelps reports whether the slope is not negative. It is 0 while all sizes have been the same.
func (t *trend) shrinkingHelps() bool {
	// Simulated pauses can be exactly as long as each other, and rounding must not give them a slope.
	const tolerance = 1 - 1e-9
	return float64(t.n*t.xy) >= tolerance*float64(t.x*t.y)
}
