// Package calibration draws a cost model from the times in a real GC log. Each part has an estimator of its own:
//
//   - the cost of a pause and of a byte copied: non-negative least squares, or G1's phase times (pausecost.go)
//   - the rare pauses that their work does not explain: a histogram of large residuals (outliers.go)
//   - the scatter of the others: the mean square of successive differences (pausecost.go)
//   - the rate of marking: bytes over time, in cycles and in full collections (markrate.go)
//   - the slow start, and the costs of objects and of fresh pages, which need a recording too (recording.go)
//   - ZGC's phases, from the processor time that they had (zgc.go, sharing.go)
package calibration

import (
	"cmp"

	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/internal/jvm/logged"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// Calibration is a cost model drawn from a log.
type Calibration struct {
	// Cost has no negative part. A log alone prices pauses, regions and bytes, since it counts neither
	// objects nor cards. What it does not show keeps its default.
	Cost sim.CostModel
	// Workers shared the work of the log's pauses.
	Workers int
	// Warnings say what the log could not supply.
	Warnings []string

	// guessedMarking is set if G1's concurrent marking was not seen, so that its speed is drawn from copying.
	guessedMarking bool
}

// fastest stands for a rate at which bytes cost nothing.
const fastest = units.TiB

// The usual rates stand in where a log shows no copying or no marking. Unlike the default rates they include the cost
// of objects, which a log does not count. They are about what the defaults give objects of 100 and of 30 bytes.
const (
	usualCopyRate = units.GiB
	usualMarkRate = 512 * units.MiB
)

// Of draws the costs from the log's longest run, which has the given intervals.
func Of(log *gclog.Log, intervals logged.Intervals) Calibration {
	run, defaults := log.Longest(), sim.DefaultConfig().Cost
	if log.Collector == gclog.ZGC {
		return ofZGC(&run, logged.StalledThreads(run))
	}
	c := Calibration{Workers: logged.Workers(run)}
	young := typical(intervals)
	if len(young) < logged.FewestPauses {
		c.Cost = sim.CostModel{Pause: defaults.Pause, CopyRate: usualCopyRate}
		c.warn("the log has hardly any " + string(log.Collector.Young) + " pauses, so those have the default costs")
	} else {
		c.Cost = pricer{run, c.Workers}.costs(young)
		if young.Basis() == gclog.FromHeap {
			c.warn("the log does not show the bytes copied, so every pause costs the same" + detailAdvice(log))
		}
	}
	switch log.Collector {
	case gclog.G1:
		c.calibrateMarking(run)
	case gclog.Balanced:
		c.Cost.MarkRate = balancedMarkRate(run, c.Workers)
	default:
		c.Cost.MarkRate = fullMarkRate(run, c.Workers, c.Cost)
	}
	c.Cost.MarkRate, c.Cost.MarkingCPUs = cmp.Or(c.Cost.MarkRate, usualMarkRate), cmp.Or(c.Cost.MarkingCPUs, 1)
	c.Cost.Calibrated = true
	c.Cost.BarrierNanos, c.Cost.RefillNanos = defaults.BarrierNanos, defaults.RefillNanos
	if c.Cost.AllocationRate = min(gclog.AllocationRate(run.Pauses), fastest); c.Cost.AllocationRate == 0 {
		c.Cost.AllocationRate = defaults.AllocationRate
		c.warn(untimedWarning)
	}
	return c
}

const untimedWarning = "the log has no times, so the allocation rate is the default; log with the uptime decorator"

func (c *Calibration) warn(warning string) { c.Warnings = append(c.Warnings, warning) }

func detailAdvice(log *gclog.Log) string {
	if log.Collector == gclog.Balanced {
		return ""
	}
	return "; log with " + logged.DetailsFlag(log)
}
