package fit

import (
	"cmp"

	"github.com/regionsim/regionsim/internal/jvm/gclog"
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
	// GuessedMarking is set if G1's concurrent marking was not seen, so that its speed is drawn from copying.
	GuessedMarking bool
	// Warnings say what the log could not supply.
	Warnings []string
}

// minPauses is the fewest young pauses from which anything is fitted.
const minPauses = 3

// fastest stands for a rate at which bytes cost nothing.
const fastest = units.TiB

// Calibrate draws the allocation rate, the marking rate and the costs of a pause from the log's
// longest run.
func Calibrate(log *gclog.Log) (Calibration, error) {
	run := log.Longest()
	intervals := intervalsOf(run)
	if young := countYoung(intervals); young < minPauses {
		return Calibration{}, logErrorf(log,
			"a fit takes at least %d %s pauses that completed normally, and the log has %d; let the program run longer",
			minPauses, log.Collector.Young, young)
	}
	c := Calibration{Workers: workersOf(run)}
	if !showsSpaces(intervals) {
		warning := "the log does not show the bytes copied, so every pause costs the same"
		if log.Collector != gclog.Balanced {
			warning += "; log with -Xlog:gc*"
		}
		c.Warnings = append(c.Warnings, warning)
	}
	c.Cost = pauseCosts(intervals, incrementCosts(run), c.Workers, run.JVM.RegionSize)
	switch log.Collector {
	case gclog.G1:
		c.calibrateMarking(run, showsSpaces(intervals))
	case gclog.Balanced:
		c.Cost.MarkRate = balancedMarkRate(run, c.Workers)
	default:
		c.Cost.MarkRate = fullMarkRate(run, c.Workers, c.Cost)
	}
	defaults := sim.DefaultConfig().Cost
	c.Cost.MarkRate, c.Cost.BarrierNanos = cmp.Or(c.Cost.MarkRate, defaults.MarkRate), defaults.BarrierNanos
	c.Cost.MarkingCPUs, c.Cost.RefillNanos = cmp.Or(c.Cost.MarkingCPUs, 1), defaults.RefillNanos
	c.Cost.JitterPercent = jitterOf(intervals, c.Cost, c.Workers, run.JVM.RegionSize)
	if c.Cost.AllocationRate = min(gclog.AllocationRate(run.Pauses), fastest); c.Cost.AllocationRate == 0 {
		c.Cost.AllocationRate = defaults.AllocationRate
		c.Warnings = append(c.Warnings, "the log has no times, so the allocation rate is the default; log with the uptime decorator")
	}
	return c, nil
}

// workersOf returns the typical number of active workers, which may be below ParallelGCThreads.
func workersOf(run gclog.Run) int {
	var active []float64
	for i := range run.Pauses {
		if p := &run.Pauses[i]; p.Evacuates() && p.Workers > 0 {
			active = append(active, float64(p.Workers))
		}
	}
	return min(cmp.Or(int(median(active)), run.JVM.Workers, sim.DefaultConfig().Workers), sim.MaxWorkers)
}
