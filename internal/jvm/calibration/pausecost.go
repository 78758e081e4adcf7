package calibration

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/internal/jvm/logged"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// clearFit is the share of the variance of the pauses that the bytes copied must explain for the line
// through them to be believed. Below it, the line's constant soaks up whatever else varies, and then
// overprices many short pauses and underprices a few long ones.
const clearFit = 0.9

// pricer prices the pauses of one run.
type pricer struct {
	run     gclog.Run
	workers int
}

func (p pricer) price(cost sim.CostModel, in logged.Interval) units.Millis {
	return cost.PauseTime(sim.Work{CopiedBytes: in.Copied(), Regions: int(p.regions(in))}, p.workers)
}

// pauseCosts prices young pauses by the bytes that they copied and the regions that they collected.
func (p pricer) pauseCosts(young logged.Intervals) sim.CostModel {
	var t timings
	for _, in := range young {
		t.lengths = append(t.lengths, float64(in.Duration))
		t.copied = append(t.copied, float64(in.Copied())/float64(units.MiB))
		t.regions = append(t.regions, p.regions(in))
		if in.Evacuation > 0 {
			t.overheads = append(t.overheads, max(0, float64(in.Duration-in.Evacuation)))
		}
	}
	if young.Basis() == gclog.FromHeap || stat.Mean(t.copied, nil) <= 0 {
		return sim.CostModel{Pause: units.Millis(stat.Mean(t.lengths, nil)), CopyRate: fastest}
	}
	r := stat.Correlation(t.copied, t.lengths, nil)
	believed := len(t.lengths) >= logged.AmplePauses && r*r >= clearFit
	if believed || len(t.overheads) < logged.FewestPauses {
		return t.regress(incrementCosts(p.run)).model(p.workers)
	}
	return t.byPhases(p.workers).model(p.workers)
}

// timings are some pauses, in milliseconds and MiB. overheads is their time outside evacuation, if the log shows it.
type timings struct{ lengths, copied, regions, overheads []float64 }

// costLine is the milliseconds of a pause, with all its workers at it.
type costLine struct{ constant, perMiB, perRegion float64 }

func (l costLine) model(workers int) sim.CostModel {
	rate := 1000 * float64(units.MiB) / (l.perMiB * float64(workers))
	return sim.CostModel{
		Pause:    units.Millis(l.constant),
		CopyRate: units.Bytes(max(1, min(rate, float64(fastest)))),
		Region:   units.Millis(l.perRegion * float64(workers)),
	}
}

// byPhases takes the constant from the phases around evacuation. Evacuation has a fixed part too, the
// scan of the roots, which the log does not time; it is taken to be as long again. The rest is copying.
func (t timings) byPhases(workers int) costLine {
	mean, overhead := stat.Mean(t.lengths, nil), stat.Mean(t.overheads, nil)
	fixed := overhead + min(overhead, (mean-overhead)/3)
	regions := max(1, stat.Mean(t.regions, nil))
	perRegion := min(float64(sim.DefaultConfig().Cost.Region)/float64(workers), overhead/2/regions)
	return costLine{fixed - perRegion*regions, max(0, mean-fixed) / stat.Mean(t.copied, nil), perRegion}
}

// regress fits the lengths to the bytes and, if eden varied enough to tell it from the constant, to the
// regions. idle are the lengths of pauses that had neither.
func (t timings) regress(idle []float64) costLine {
	none := make([]float64, len(idle))
	lengths, copied := slices.Concat(t.lengths, idle), slices.Concat(t.copied, none)
	columns := [][]float64{slices.Repeat([]float64{1}, len(lengths)), copied}
	if size, deviation := stat.MeanStdDev(t.regions, nil); len(t.regions) >= logged.AmplePauses && deviation > size/3 {
		columns = append(columns, slices.Concat(t.regions, none))
	}
	costs := append(nonNegativeFit(columns, lengths), 0)
	if costs[1] > 0 && correlated(copied, lengths) {
		return costLine{costs[0], costs[1], costs[2]}
	}
	// The log cannot split the time, so what the default constant leaves goes to the bytes.
	mean := stat.Mean(t.lengths, nil)
	constant := min(float64(sim.DefaultConfig().Cost.Pause), mean/2)
	return costLine{constant: constant, perMiB: (mean - constant) / stat.Mean(t.copied, nil)}
}

// jitter returns how much a pause's error differs from that of the pause before, as a standard
// deviation in percent. A slow drift is left out, since G1's averages follow it.
func (p pricer) jitter(cost sim.CostModel, young logged.Intervals) float64 {
	ratios := make([]float64, len(young))
	for i, in := range young {
		ratios[i] = float64(in.Duration) / max(float64(p.price(cost, in)), 1e-3)
	}
	return scatterOf(ratios)
}

// scatterOf returns a deviation in percent, from the differences between neighbours.
func scatterOf(ratios []float64) float64 {
	var squares float64
	for i, ratio := range ratios[1:] {
		squares += (ratio - ratios[i]) * (ratio - ratios[i]) / 2
	}
	return min(100, 100*math.Sqrt(squares/float64(len(ratios)-1)))
}

// typical returns the young pauses that did nothing but copy, or all of them if those are too few.
func typical(intervals logged.Intervals) logged.Intervals {
	young := intervals.Young()
	copying := young.Where(func(in logged.Interval) bool {
		return in.Balanced == nil || !in.EvacuationFailed && !in.Balanced.SweptOrCompacted
	})
	if len(copying) < logged.FewestPauses {
		return young
	}
	return copying
}

// incrementCosts returns what each mark increment took besides its marking. The simulator charges
// those pauses the same constant as a partial collection, so they belong in its fit.
func incrementCosts(run gclog.Run) []float64 {
	var costs []float64
	for i := range run.Pauses {
		if p := &run.Pauses[i]; p.Kind == sim.MarkIncrement {
			costs = append(costs, float64(max(0, p.Duration-p.Balanced.TraceTime)))
		}
	}
	return costs
}

// regions returns how many the pause collected, or 0 in a heap that has none.
func (p pricer) regions(in logged.Interval) float64 {
	size := p.run.JVM.RegionSize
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
