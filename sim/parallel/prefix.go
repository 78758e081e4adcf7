package parallel

import (
	"fmt"
	"math"

	"github.com/regionsim/regionsim/sim/internal/generations"
	"github.com/regionsim/regionsim/units"
)

// compactor chooses the dense prefix of each full collection, as PSParallelCompact does.
type compactor struct {
	// modern is JDK 25, which leaves a plain share of dead wood.
	modern                bool
	deadPercent, interval int
	// lastMaximal is the number of the last full collection that left none.
	lastMaximal int
}

func newCompactor(config Config, modern bool) *compactor {
	c := &compactor{modern: modern, deadPercent: config.DeadPercent, interval: config.CompactionInterval}
	switch {
	case c.deadPercent >= 0:
	case modern:
		c.deadPercent = 5
	default:
		c.deadPercent = 1
	}
	return c
}

func (c *compactor) densePrefix(old generations.Marked) generations.Prefix {
	if reason := c.whyMaximal(old); reason != "" {
		c.lastMaximal = old.Count
		return old.Within(0, reason)
	}
	if c.modern {
		return old.WithinShare(c.deadPercent)
	}
	return c.bestReturn(old)
}

// firstMaximal is the full collection that always leaves no dead wood (HeapFirstMaximumCompactionCount).
const firstMaximal = 3

// whyMaximal returns the reason to leave no dead wood, or "".
func (c *compactor) whyMaximal(old generations.Marked) string {
	switch {
	case old.SystemGC, old.LastResort:
		return "System.gc() and the last resort compact everything"
	case old.Overflows:
		return "more is alive than the old generation holds"
	case old.Count-c.lastMaximal > c.interval:
		return fmt.Sprintf("no more than %d full collections in a row may leave any", c.interval)
	case old.Count == firstMaximal && !c.modern:
		return "the third full collection compacts everything"
	}
	return ""
}

// moveCost is what a live byte that has to move costs, beside one that stays.
const moveCost = 1.25

// bestReturn returns the prefix that frees the most for the work, among those within the limit on dead wood.
func (c *compactor) bestReturn(old generations.Marked) generations.Prefix {
	var rest generations.Stretch
	for _, s := range old.Stretches {
		rest.Live, rest.Dead = rest.Live+s.Live, rest.Dead+s.Dead
	}
	limit := c.deadWoodShare(float64(rest.Live)/float64(old.Capacity)) * float64(old.Capacity)
	best := old.Within(0, "that frees the most for the bytes that have to move")
	var bestRatio float64
	var stays units.Bytes
	for i, s := range old.Stretches[:old.Within(units.Bytes(limit), "").Stretches] {
		if ratio := float64(rest.Dead) / (float64(stays) + float64(moveCost*float64(rest.Live))); ratio > bestRatio {
			best.Stretches, bestRatio = i, ratio
		}
		stays, rest.Live, rest.Dead = stays+s.Live, rest.Live-s.Live, rest.Dead-s.Dead
	}
	return best
}

// deadWoodShare is the limit on dead wood, by the share of the old generation that is alive. It is a
// bell curve (ParallelOldDeadWoodLimiterMean and StdDev) that falls to the dead ratio at both ends.
func (c *compactor) deadWoodShare(density float64) float64 {
	const mean, deviation = 0.5, 0.8
	bell := func(x float64) float64 {
		z := (x - mean) / deviation
		return math.Exp(-z*z/2) / (math.Sqrt(2*math.Pi) * deviation)
	}
	return max(0, bell(density)-bell(1)+float64(c.deadPercent)/100)
}
