package tune

import (
	"context"
	"errors"
	"math"
	"slices"
	"strconv"

	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/internal/experiment"
	"github.com/regionsim/regionsim/internal/observe/report"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// The model's errors, from docs/accuracy.md. Raising one makes advice safer, and its heap larger.
const (
	// liveError is that of what survives: promoted bytes are off by up to 9%.
	liveError = 0.10
	// calibratedError is that of calibrated pause times: twice the median, and about half the worst.
	calibratedError = 0.15
	// borrowedError takes its place if the log is another collector's. It is about the worst that was measured.
	borrowedError = 1.0
	// markingError is that of the speed of marking, which many logs do not show at all.
	markingError = 0.30
	// sizingError is added to times where the collector sizes its young generation by the clock. It is
	// the median error of the longest pause in such runs.
	sizingError = 0.13
	// leastGain is what a flag must buy to be advised: the median error of calibrated pause times.
	leastGain = 0.07
)

// trial is one way in which the real program may differ from the model. A workload cannot be made to
// keep more alive, so the spaces that hold it shrink in its place.
type trial struct {
	smallHeap, smallYoung bool
	// slower is 1 if the collector's work takes longer than the model says, and -1 if it takes less.
	slower float64
}

// trials has the harshest first, since that one alone rules most settings out. The last is the model as it is.
var trials = []trial{
	{smallHeap: true, smallYoung: true, slower: 1},
	{smallHeap: true, slower: 1},
	{smallHeap: true, slower: -1},
	{},
}

// apply returns the scenario with the trial's errors. Young lists the keys that size the young generation.
func (t trial) apply(s scenario.Scenario, young []string, costError float64) (scenario.Scenario, error) {
	if t.smallHeap {
		// A heap of a few MiB is a lesson's, with no JVM in it.
		s.Heap.Size = scaled(s.Heap.Size, 1/(1+liveError)) - min(experiment.JVMsOwn, s.Heap.Size/16)
		s.Heap.InitialSize = min(s.Heap.InitialSize, s.Heap.Size)
	}
	for _, key := range young {
		if size := sizeOf(s, key); size > 0 && t.smallYoung {
			if err := s.Set(key, strconv.FormatInt(int64(scaled(size, 1/(1+liveError))), 10)); err != nil {
				return s, err
			}
		}
	}
	s.Cost = s.Costs()
	s.Cost = s.Costs()
	cost, factor := &s.Cost, math.Pow(1+costError, t.slower)
	cost.MarkRoots, cost.WeakRoots = cost.MarkRoots*units.Millis(factor), cost.WeakRoots*units.Millis(factor)
	cost.Pause, cost.Region = cost.Pause*units.Millis(factor), cost.Region*units.Millis(factor)
	cost.ObjectNanos *= factor
	cost.ReferenceNanos *= factor
	cost.CardNanos *= factor
	cost.RefillNanos *= factor
	cost.Outliers = slices.Clone(cost.Outliers)
	for i := range cost.Outliers {
		cost.Outliers[i].Delay *= units.Millis(factor)
	}
	cost.CopyRate, cost.TouchRate = scaled(cost.CopyRate, 1/factor), scaled(cost.TouchRate, 1/factor)
	if s.Definition().Cycle != "" { // without a cycle, marking is part of a pause
		factor = math.Pow(1+max(costError, markingError), t.slower)
	}
	cost.MarkRate = scaled(cost.MarkRate, 1/factor)
	cost.MarkObjectNanos *= factor
	return s, nil
}

func scaled(size units.Bytes, factor float64) units.Bytes { return units.Bytes(float64(size) * factor) }

// sizeOf returns the value of a key, or 0 if that is not a size.
func sizeOf(s scenario.Scenario, key string) units.Bytes {
	text, _ := s.Get(key)
	size, _ := units.ParseBytes(text)
	return size
}

// outcome is what one run gave.
type outcome struct {
	// refusal is why the settings could not be run. Nothing else is set then.
	refusal  error
	summary  report.Summary
	figures  map[string]float64
	trouble  int
	warnings []string
	// asLogged is the percentage of the time in GC as a log of the run would show it. It is 0 with too few pauses.
	// It is stored because the pauses are dropped before the advice is written.
	asLogged float64
}

func (o outcome) completed() bool { return o.refusal == nil && o.summary.Outcome == sim.OK }

func (o outcome) allowForOwnSizing() {
	for name := range o.figures {
		if isTime(name) && !experiment.IsUtilization(name) {
			o.figures[name] *= 1 + sizingError
		}
	}
}

// allowForIdleEnds counts the time in GC as a log does, if that is more. The program's start and its last
// eden cost no pause, so a large young generation looks cheaper in a short run than in a service.
func (o outcome) allowForIdleEnds() {
	o.raise(gcTimeFigure, o.asLogged)
}

// raise makes a figure at least the given value, if the run has it.
func (o outcome) raise(name string, least float64) {
	if value, known := o.figures[name]; known {
		o.figures[name] = max(value, least)
	}
}

// countStallsAsPauses holds a wait for memory against a goal on pauses, since the program stands still in both.
func (o outcome) countStallsAsPauses() {
	if len(o.summary.Timeline.Stalls) == 0 {
		return
	}
	var lengths []units.Millis
	var total units.Millis
	for _, stop := range o.summary.Timeline.Stops() {
		lengths, total = append(lengths, stop.Length), total+stop.Length
	}
	slices.Sort(lengths)
	o.raise("total_pause_ms", float64(total))
	o.raise("measured_pause_ms", float64(total))
	o.raise("pause_p50_ms", float64(report.Percentile(lengths, 50)))
	for name, rank := range tailRanks {
		o.raise(name, float64(report.Percentile(lengths, 100*rank)))
	}
}

// collections counts a concurrent collector's cycles, or any other's pauses.
func (o outcome) collections() int {
	if cycles := o.summary.MinorCycles + o.summary.MajorCycles; cycles > 0 {
		return cycles
	}
	return o.summary.PauseCount
}

// allowForJitter lengthens the longest pauses by the scatter of real ones. It comes on top of a
// trial's error in the costs, since every real run has it.
func (o outcome) allowForJitter(percent float64) {
	if percent == 0 {
		return
	}
	for name, rank := range tailRanks {
		o.raise(name, scattered(o.summary.Timeline.Stops(), rank, percent/100))
	}
}

// allowForOutliers gives a run the log's rare long pauses, even if it is too short to have one. Otherwise
// the search would meet a goal on pauses by ending the run before the first.
func (o outcome) allowForOutliers(outliers []sim.Outlier) {
	usual := o.figures["pause_p50_ms"]
	for _, outlier := range outliers {
		for name, rank := range tailRanks {
			if o.summary.PauseCount > 0 && (1-rank)*float64(outlier.Every) < 1 {
				o.raise(name, usual+float64(outlier.Delay))
			}
		}
	}
}

// measure runs a scenario as the command run does.
func measure(ctx context.Context, s scenario.Scenario) (outcome, error) {
	run, err := s.NewRun()
	if _, refused := errors.AsType[*sim.SettingError](err); refused {
		return outcome{refusal: err}, nil
	} else if err != nil {
		return outcome{}, err
	}
	o, definition := outcome{figures: map[string]float64{}}, s.Definition()
	run.Simulator.Observe(func(p *sim.Pause) error {
		if isTrouble(definition, p) {
			o.trouble++
		}
		return nil
	}, 0)
	measured, err := run.Measure(ctx)
	if err != nil {
		return o, err
	}
	o.summary, o.warnings = measured.Report, run.Warnings()
	if pauses := o.summary.Timeline.Pauses; len(pauses) >= fewPauses {
		last := pauses[len(pauses)-1]
		o.asLogged = 100 * float64(o.summary.MeasuredPause/(last.Start+last.Length-pauses[0].Start))
	}
	for _, figure := range measured.Figures {
		o.figures[figure.Name] = figure.Value
	}
	o.trouble += o.summary.AllocationStalls
	o.countStallsAsPauses()
	return o, ctx.Err()
}

// isTrouble reports whether a pause comes of a heap with no room left, where the model is least right.
// A preventive pause is an evacuation failure that was only just avoided. Collecting the whole
// heap is routine for a collector that has no marking cycle, and when the program asks for it.
func isTrouble(definition collector.Definition, p *sim.Pause) bool {
	lastResort := definition.Cycle != "" && definition.Kind(p.Kind).Has(collector.WholeHeap) &&
		p.Cause != sim.CauseExplicit
	return p.EvacuationFailed || p.Cause == sim.CausePreventive || lastResort
}
