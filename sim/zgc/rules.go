package zgc

import (
	"math"

	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

const (
	// warmupCycles start at one, two and three tenths of the soft maximum, to learn what a cycle costs.
	warmupCycles = 3
	// A proactive cycle needs the heap to have grown by a tenth, or proactiveAfter to have passed. It then waits for
	// proactiveWait times its own cost, which keeps such cycles to 2% of the time.
	proactiveAfter = units.Millis(300_000)
	proactiveWait  = 49
	// smallShare of the soft maximum is too little young memory to collect, and too little free memory to wait.
	smallShare = 0.05
	// timeShare is how much of the time until memory runs out a minor cycle may take. Less would start it sooner.
	timeShare = 0.95
)

// HotSpot returns the order of HotSpot's own director: that of the first rule that fires.
func (v DirectorView) HotSpot() Order {
	order := v.majorRule()
	if order.Cycle == "" {
		order = v.upgrade(v.minorRule())
	}
	if order.Cycle == "" {
		return Order{YoungWorkers: v.raisedWorkers()}
	}
	order.YoungWorkers, order.OldWorkers = v.startingWorkers(order.Cycle)
	return order
}

func major(cause sim.Cause, reason string, inputs ...sim.Quantity) Order {
	return Order{Cycle: sim.CollectGlobal, Cause: cause, Why: Why{Reason: reason, Inputs: inputs}}
}

func minor(cause sim.Cause, reason string, inputs ...sim.Quantity) Order {
	return Order{Cycle: sim.CollectYoung, Cause: cause, Why: Why{Reason: reason, Inputs: inputs}}
}

func inMillis(name string, time units.Millis) sim.Quantity {
	return sim.Quantity{Name: name, Value: float64(time), Unit: sim.UnitMillis}
}

func (v DirectorView) trusting() bool { return v.Warmups > 0 }
func (v DirectorView) warm() bool     { return v.Warmups >= warmupCycles }

func (v DirectorView) free(capacity units.Bytes) units.Bytes {
	return max(0, capacity-v.Used-v.Headroom)
}

func (v DirectorView) isSmall(size units.Bytes) bool {
	return float64(size) <= smallShare*float64(v.SoftMax)
}

func (v DirectorView) majorRule() Order {
	cost, interval := v.Young.cost()+v.Old.cost(), v.Config.MajorInterval.millis()
	grown := v.Used-v.Old.HeapUsedAfter >= v.SoftMax/10 || v.Old.Idle >= proactiveAfter
	switch {
	case v.MajorRuns:
	case interval > 0 && v.Old.Idle >= interval:
		return major(CauseTimer, "its interval has passed", inMillis("since the last", v.Old.Idle))
	case v.Config.IntervalsOnly:
	case !v.warm() && v.Used >= v.SoftMax*units.Bytes(v.Warmups+1)/10:
		return major(CauseWarmup, "the first three come at 10, 20 and 30% of the heap, to learn what one costs",
			sim.InBytes("used", v.Used), sim.InBytes("soft maximum", v.SoftMax))
	case v.warm() && v.Config.Proactive && grown && v.Old.Idle >= proactiveWait*cost:
		return major(CauseProactive, "it takes under 2% of the time since the last",
			inMillis("expected cost", cost), inMillis("since the last", v.Old.Idle))
	}
	return Order{}
}

func (v DirectorView) minorRule() Order {
	interval := v.Config.MinorInterval.millis()
	switch {
	case v.MinorRuns || v.Young.Workers > 0:
		return Order{}
	case interval > 0 && v.Young.Idle >= interval:
		return minor(CauseTimer, "its interval has passed", inMillis("since the last", v.Young.Idle))
	case v.Config.IntervalsOnly || v.isSmall(v.Young.Used):
		return Order{}
	}
	if order := v.rateRule(); order.Cycle != "" || !v.isSmall(v.free(v.SoftMax)) {
		return order
	}
	return minor(CauseHighUsage, "at most 5% of the heap is free", sim.InBytes("free", v.free(v.SoftMax)))
}

func (v DirectorView) rateRule() Order {
	if !v.trusting() || v.AwaitsMajor {
		return Order{}
	}
	for _, f := range v.forecasts() {
		if f.late {
			return minor(CauseAllocationRate, "it would otherwise end too late "+f.assumes,
				inMillis("time until memory runs out", f.left), inMillis("expected length", f.length),
				sim.InBytes("allocation in a second", units.Bytes(1000*f.rate)))
		}
	}
	return Order{}
}

// forecast sets a young collection against the time until a capacity is used up.
type forecast struct {
	assumes      string
	rate         float64
	left, length units.Millis
	workers      int
	late         bool
}

// forecasts holds the usual rate against the soft maximum, and a spike against the whole heap.
func (v DirectorView) forecasts() []forecast {
	const usual, spike = "at the program's usual rate", "if the program's rate spiked"
	margin := float64(oneInAThousand * v.Rate.Deviation)
	if !v.Config.DynamicWorkers {
		spiked := float64(v.Config.SpikeTolerance*v.Rate.Mean) + margin
		f := forecast{assumes: spike, rate: spiked, workers: v.Young.MaxWorkers}
		f.left, f.length = timeToFill(v.free(v.SoftMax), f.rate), v.Young.Serial+v.Young.Parallel/units.Millis(f.workers)
		f.late = f.length >= f.left
		return []forecast{f}
	}
	spiked := float64(v.Config.SpikeTolerance*max(v.Rate.Predicted, v.Rate.Mean)) + margin
	return []forecast{v.forecast(usual, v.SoftMax, v.Rate.Mean, v.Young), v.forecast(spike, v.Max, spiked, v.Young)}
}

func (v DirectorView) forecast(assumes string, capacity units.Bytes, rate float64, young GenerationView) forecast {
	f := forecast{assumes: assumes, rate: rate, left: timeToFill(v.free(capacity), rate)}
	if v.Rate.Mean > 0 {
		f.left /= units.Millis(1 + v.Rate.Deviation/v.Rate.Mean)
	}
	if f.workers = young.MaxWorkers; v.warm() {
		f.workers = young.workersFor(f.left)
	}
	f.length = young.Serial + young.Parallel/units.Millis(f.workers)
	f.late = f.length >= timeShare*f.left
	return f
}

func timeToFill(free units.Bytes, rate float64) units.Millis {
	const slowest = 1e-3 // a byte a second, which HotSpot adds so as not to divide by 0
	return units.Millis(float64(free) / (rate + slowest))
}

// workersFor returns how many end a collection in the time left. It gives up workers only if the next collection
// would not need them back.
func (g GenerationView) workersFor(left units.Millis) int {
	need := func(time units.Millis) float64 { return float64(g.Parallel / max(time-g.Serial, 1)) }
	workers := min(max(1, math.Ceil(need(left))), float64(g.MaxWorkers))
	if workers < g.LastWorkers {
		const reluctance = 0.5
		longer := g.Parallel/units.Millis(workers) - g.Parallel/units.Millis(g.LastWorkers)
		workers = math.Ceil(min(max(need(left+g.Idle-longer)+reluctance, workers), g.LastWorkers))
	}
	return min(int(workers), g.MaxWorkers)
}

// upgrade turns a minor cycle into a major one, if the old generation is now the better place to find memory.
func (v DirectorView) upgrade(order Order) Order {
	if order.Cycle == "" || !v.trusting() || v.MajorRuns {
		return order
	}
	young, old := timePerByte(v.Young), timePerByte(v.Old)
	// Old garbage takes room from every young collection, which therefore come more often.
	lost := units.Millis(float64(v.YoungSinceMajor) * young * float64(v.Old.Used-v.Old.Live))
	switch {
	case lost > v.Old.cost():
		return major(CauseAllocationRate, "a minor one was due, and old garbage has cost the minor ones more than this will",
			inMillis("lost so far", lost), inMillis("cost of an old collection", v.Old.cost()))
	case old < young:
		return major(CauseAllocationRate, "a minor one was due, and old collections free more for their time",
			sim.InBytes("freed by an old one", v.Old.Reclaimed), sim.InBytes("by a young one", v.Young.Reclaimed))
	case v.isSmall(v.Young.Used) && v.isSmall(v.free(v.SoftMax)):
		return major(CauseAllocationRate, "a minor one was due, but the heap is nearly full and little of it is young")
	}
	return order
}

func timePerByte(g GenerationView) float64 {
	if g.Reclaimed == 0 {
		return math.Inf(1)
	}
	return float64(g.cost()) / float64(g.Reclaimed)
}

// startingWorkers divides the workers between the generations by what each frees for its time.
func (v DirectorView) startingWorkers(cycle sim.Scope) (young, old int) {
	if !v.Config.DynamicWorkers {
		return v.Young.MaxWorkers, v.Old.MaxWorkers
	}
	for _, f := range v.forecasts() {
		young = max(young, f.workers)
	}
	ratio := timePerByte(v.Young) / timePerByte(v.Old)
	if !v.trusting() || math.IsNaN(ratio) {
		ratio = 1
	}
	within := func(workers float64, most int) int { return int(min(max(1, workers), float64(most))) }
	old = within(float64(young)*ratio, v.Old.MaxWorkers)
	if young+old <= v.Workers || cycle == sim.CollectYoung && v.Old.Workers == 0 {
		return young, old
	}
	share := within(float64(v.Workers)/(1+ratio), v.Young.MaxWorkers)
	old = within(float64(v.Workers-share), v.Old.MaxWorkers)
	if cycle == sim.CollectYoung {
		return share, old
	}
	return max(young, old), old
}

// raisedWorkers returns more for a young collection that is falling behind, or 0.
func (v DirectorView) raisedWorkers() int {
	rest := v.Young
	if rest.Workers == 0 || !v.Config.DynamicWorkers || !v.trusting() {
		return 0
	}
	rest.Parallel = max(0, rest.Parallel-units.Millis(rest.Elapsed*units.Millis(rest.Workers)))
	f := v.forecast("", v.Max, v.Rate.Mean, rest)
	if !f.late || f.workers <= rest.Workers {
		return 0
	}
	return min(rest.Workers+2*(f.workers-rest.Workers), rest.MaxWorkers)
}
