package fit

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// Calibration is a cost model drawn from a log.
type Calibration struct {
	// Cost has no negative part. It prices pauses, regions and bytes, since a log counts neither
	// objects nor cards. A rate that the log does not show keeps its default, as does the barrier.
	Cost sim.CostModel
	// Workers shared the work of the log's pauses.
	Workers int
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
		c.Cost.MarkRate = concurrentMarkRate(run)
	case gclog.Balanced:
		c.Cost.MarkRate = balancedMarkRate(run, c.Workers)
	default:
		c.Cost.MarkRate = fullMarkRate(run, c.Workers, c.Cost)
	}
	defaults := sim.DefaultConfig().Cost
	c.Cost.MarkRate, c.Cost.BarrierNanos = cmp.Or(c.Cost.MarkRate, defaults.MarkRate), defaults.BarrierNanos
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

// pauseCosts regresses the length of young pauses on the bytes they copied and, if eden varied
// enough to tell it from the constant, on the regions they collected. idle are the lengths of
// pauses that did neither.
func pauseCosts(intervals []interval, idle []float64, workers int, regionSize units.Bytes) sim.CostModel {
	var lengths, ones, copied, regions []float64
	for _, in := range typical(intervals) {
		lengths, ones = append(lengths, float64(in.Duration)), append(ones, 1)
		copied = append(copied, float64(in.Copied())/float64(units.MiB))
		regions = append(regions, in.regions(regionSize))
	}
	mean := stat.Mean(lengths, nil)
	if !showsSpaces(intervals) || stat.Mean(copied, nil) <= 0 {
		return sim.CostModel{Pause: units.Millis(mean), CopyRate: fastest}
	}
	meanCopied := stat.Mean(copied, nil)
	size, deviation := stat.MeanStdDev(regions, nil)
	varied := len(regions) >= ample && deviation > size/3
	for _, length := range idle {
		lengths, ones, copied, regions = append(lengths, length), append(ones, 1), append(copied, 0), append(regions, 0)
	}
	columns := [][]float64{ones, copied}
	if varied {
		columns = append(columns, regions)
	}
	costs := append(nonNegativeFit(columns, lengths), 0)
	if costs[1] == 0 || !correlated(copied, lengths) {
		// The log cannot split the time, so what the default constant leaves goes to the bytes.
		constant := min(float64(sim.DefaultConfig().Cost.Pause), mean/2)
		costs = []float64{constant, (mean - constant) / meanCopied, 0}
	}
	rate := 1000 * float64(units.MiB) / (costs[1] * float64(workers))
	return sim.CostModel{
		Pause:    units.Millis(costs[0]),
		CopyRate: units.Bytes(max(1, min(rate, float64(fastest)))),
		Region:   units.Millis(costs[2] * float64(workers)),
	}
}

// typical returns the young pauses that did nothing but copy, or all of them if those are too few.
func typical(intervals []interval) []interval {
	young := slices.DeleteFunc(slices.Clone(intervals), func(in interval) bool { return !in.IsYoung() })
	copying := slices.DeleteFunc(slices.Clone(young), func(in interval) bool {
		return in.Balanced != nil && (in.EvacuationFailed || in.Balanced.SweptOrCompacted)
	})
	if len(copying) < minPauses {
		return young
	}
	return copying
}

// regions returns how many the pause collected, or 0 in a heap that has none.
func (in interval) regions(size units.Bytes) float64 {
	switch {
	case in.Balanced != nil:
		return float64(in.Balanced.FromEden.Regions + in.Balanced.FromOthers.Regions)
	case size == 0:
		return 0
	}
	return float64(in.Eden.Before+in.Survivor.Before) / float64(size)
}

// correlated reports whether y rises with x by more than one standard error.
func correlated(x, y []float64) bool {
	r := stat.Correlation(x, y, nil)
	return r*math.Sqrt(float64(len(x)-2)) > math.Sqrt(max(0, 1-r*r))
}

// nonNegativeFit returns the least-squares weights of the columns among those with no negative
// weight. There are so few columns that it tries every subset.
func nonNegativeFit(columns [][]float64, y []float64) []float64 {
	best, least := make([]float64, len(columns)), math.Inf(1)
	target := mat.NewVecDense(len(y), y)
	for subset := 1; subset < 1<<len(columns); subset++ {
		var chosen []int
		for i := range columns {
			if subset>>i&1 == 1 {
				chosen = append(chosen, i)
			}
		}
		design := mat.NewDense(len(y), len(chosen), nil)
		for j, i := range chosen {
			design.SetCol(j, columns[i])
		}
		var weights, residual mat.VecDense
		if weights.SolveVec(design, target) != nil || mat.Min(&weights) < 0 {
			continue
		}
		residual.MulVec(design, &weights)
		residual.SubVec(&residual, target)
		if norm := residual.Norm(2); norm < least {
			best, least = make([]float64, len(columns)), norm
			for j, i := range chosen {
				best[i] = weights.AtVec(j)
			}
		}
	}
	return best
}

// concurrentMarkRate returns the bytes marked over the mutator's time from Concurrent Start to Remark, or 0
// if no cycle got that far. What a cycle marked is at most the occupancy at its start, and at most
// what the next collection of old regions left.
func concurrentMarkRate(run gclog.Run) units.Bytes {
	var clock, marking units.Bytes
	var elapsed units.Millis
	var total pace
	samples := run.LiveSamples()
	for i := range run.Pauses {
		p := &run.Pauses[i]
		clock, elapsed = clock+p.Allocated, elapsed+p.Mutator
		for len(samples) > 0 && samples[0].Clock < clock {
			samples = samples[1:]
		}
		switch {
		case p.Phase == sim.PhaseConcurrentStart:
			marking, elapsed = p.Heap.After, 0
			if len(samples) > 0 {
				marking = min(marking, samples[0].Bytes)
			}
		case p.Kind == sim.Full || !p.Follows:
			marking = 0
		case p.Kind == sim.Remark && marking > 0:
			total.add(marking, elapsed)
			marking = 0
		}
	}
	return total.rate()
}

// fullMarkRate is for Serial and Parallel, which mark only in a full collection. The simulator
// prices one as marking what is alive and copying it, so marking gets the time that copying leaves,
// and at least half.
func fullMarkRate(run gclog.Run, workers int, cost sim.CostModel) units.Bytes {
	var total pace
	for i := range run.Pauses {
		if p := &run.Pauses[i]; p.IsFull() {
			copying := cost.PauseTime(sim.Work{CopiedBytes: p.Heap.After}, workers)
			total.add(p.Heap.After, max(p.Duration/2, p.Duration-copying))
		}
	}
	return total.rate() / units.Bytes(workers)
}

// pace adds up bytes and the time that they took.
type pace struct {
	bytes units.Bytes
	time  units.Millis
}

func (p *pace) add(bytes units.Bytes, time units.Millis) {
	if time > 0 {
		p.bytes, p.time = p.bytes+max(0, bytes), p.time+time
	}
}

// rate returns bytes a second, or 0 if the time is too short to tell.
func (p *pace) rate() units.Bytes {
	if p.time < 1 {
		return 0
	}
	return units.Bytes(min(1000*float64(p.bytes)/float64(p.time), float64(fastest)))
}
