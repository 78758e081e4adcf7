// Package tune searches for the heap and the flags that meet a user's goals.
//
// Settings are judged by the worst of a few runs, in which the live data and the costs are off by the
// model's known error. So advice lies on a plateau, and not at an edge that the real JVM falls off.
package tune

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/internal/experiment"
	"github.com/regionsim/regionsim/internal/observe/report"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// Start is one collector as the user has it, before any search.
type Start struct {
	// Source is the scenario as it was loaded and calibrated, to which the advice applies.
	Source scenario.Scenario
	// Given is Source with the user's flags. What those set stays fixed.
	Given scenario.Scenario
	// Logged is the collector whose real log gave the costs, or empty if none did.
	Logged scenario.Collector
}

// Request is a question for [Tune].
type Request struct {
	Start
	// Candidates, if there are any, are the collectors to choose among. Otherwise Start keeps its own.
	Candidates []Start
	// JVMFlags are the texts of --jvm-flags, and Keys those that other flags set.
	JVMFlags, Keys []string

	Minimize string
	Goals    []Goal
	// Axes, if there are any, replace the collector's usual settings.
	Axes []experiment.Axis

	Jobs int
	// Progress, unless nil, is told of each run, from any goroutine.
	Progress func()
}

// figures returns those that the request names, each once.
func (r Request) figures() []string {
	names := []string{r.Minimize}
	for _, goal := range r.Goals {
		if !slices.Contains(names, goal.Figure) {
			names = append(names, goal.Figure)
		}
	}
	return names
}

// tuner turns the points of one collector's search into runs.
type tuner struct {
	Request
	*frame
	heaps heapRange
	knobs []knob
	// young lists the keys that size the young generation.
	young []string
	// grain is the step between the smallest young sizes.
	grain units.Bytes

	outcomes sync.Map // of a point's key and a trial, to its outcome
	runs     *atomic.Int64
}

func newTuner(r Request, runs *atomic.Int64) (*tuner, error) {
	f, err := newFrame(r)
	if err != nil {
		return nil, err
	}
	return &tuner{Request: r, frame: f, young: f.jvm.youngKeys(), runs: runs}, nil
}

// Tune returns the best settings that it finds, which are the nearest if none meets the goals. If no
// run completes, the error is a [sim.ErrOutOfMemory].
func Tune(ctx context.Context, r Request) (*Advice, error) {
	if _, err := r.Source.TraceDigest(); err != nil { // a stream cannot be run twice
		return nil, err
	}
	if err := r.Given.Fitted.Require(r.figures()...); err != nil {
		return nil, err
	}
	t, err := newTuner(r, new(atomic.Int64))
	if err != nil {
		return nil, err
	}
	before, err := t.measure(ctx, t.given)
	if err := cmp.Or(err, before.refusal); err != nil {
		return nil, err
	}
	if err := t.checkFigures(before); err != nil {
		return nil, err
	}
	if err := t.planHeaps(ctx, before.summary.RegionSize); err != nil {
		return nil, err
	}
	finalists, err := t.searchEach(ctx, before.summary.RegionSize)
	if err != nil {
		return nil, err
	}
	best, others := choose(finalists, t.given.Collector)
	if best.score.failed {
		return nil, best.failure(ctx, best.point)
	}
	return best.advise(ctx, before, others)
}

// checkFigures refuses a question that every run would answer with nothing, or with 0.
func (t *tuner) checkFigures(before outcome) error {
	inWarmup := t.given.Warmup > 0 && t.given.Warmup >= before.summary.BytesAllocated
	if inWarmup && before.completed() {
		return badInput("the warm-up of %v lasts the whole run, so there is nothing to tune; shorten it",
			t.given.Warmup)
	}
	for _, name := range t.figures() {
		// A run that fails in its warm-up says nothing of what others will measure after it.
		if _, measured := before.figures[name]; !measured && !inWarmup {
			return badInput("this run does not measure %s: floating garbage needs --census, the NUMA figures need "+
				"numa.nodes above 1, cards need a workload with pointers, and a kind of pause needs its collector",
				name)
		}
	}
	return nil
}

// grainFor returns the step between the smallest young sizes. A large heap's regions would be too coarse
// for the small heaps, whose JVM picks smaller ones.
func (f *frame) grainFor(region units.Bytes) units.Bytes {
	if f.given.Heap.RegionSize == 0 && f.jvm.exists() {
		return units.MiB
	}
	return region
}

// planHeaps lays out the heaps that are searched.
func (t *tuner) planHeaps(ctx context.Context, region units.Bytes) error {
	// HotSpot rounds a heap up to an even number of MiB.
	heaps, err := t.heapsOf(ctx, t.Request, 2*t.grainFor(region))
	if err != nil {
		return err
	}
	t.heaps, err = heaps.within(t.given.Fitted, isHeap(t.Minimize))
	return err
}

// planKnobs lays out the settings that are searched in each heap.
func (t *tuner) planKnobs(region units.Bytes) (err error) {
	t.grain = t.grainFor(region)
	if len(t.Axes) == 0 {
		t.knobs = t.usualKnobs(t.heaps.sizes, region, t.grain)
		return nil
	}
	t.knobs, err = t.variedKnobs(slices.DeleteFunc(slices.Clone(t.Axes), t.isForRival))
	return err
}

// searches reports whether a knob sets any of an option's keys.
func (t *tuner) searches(o option) bool {
	return slices.ContainsFunc(t.knobs, func(k knob) bool { return slices.ContainsFunc(k, o.overrides) })
}

func (t *tuner) minimizesHeap() bool { return isHeap(t.Minimize) && len(t.heaps.sizes) > 1 }

func (t *tuner) search() *search {
	s := &search{
		judge:     &judge{trials: len(trials), try: t.try, jobs: t.Jobs},
		lengths:   []int{len(t.heaps.sizes)},
		leastHeap: t.minimizesHeap(),
	}
	for _, size := range t.heaps.sizes {
		s.heaps = append(s.heaps, float64(size))
	}
	for _, k := range t.knobs {
		s.lengths = append(s.lengths, 1+len(k))
	}
	return s
}

// optionsAt returns the options that a point chooses.
func (t *tuner) optionsAt(p point) []option {
	var options []option
	for i, k := range t.knobs {
		if index := p[1+i]; index > 0 {
			options = append(options, k[index-1])
		}
	}
	return options
}

func (t *tuner) lineAt(p point) Line { return t.line(t.heaps.sizes[p[heapDimension]], t.optionsAt(p)) }

func (t *tuner) measure(ctx context.Context, s scenario.Scenario) (outcome, error) {
	o, err := measure(ctx, s)
	if o.refusal == nil {
		t.runs.Add(1)
		if t.Progress != nil {
			t.Progress()
		}
	}
	return o, err
}

// outcomeAt runs one trial of a point, unless that has been done.
func (t *tuner) outcomeAt(ctx context.Context, p point, index int) (outcome, error) {
	key := p.key() + strconv.Itoa(index)
	if known, ok := t.outcomes.Load(key); ok {
		return known.(outcome), nil
	}
	o, err := t.run(ctx, t.lineAt(p), trials[index])
	if err == nil {
		o.summary.Timeline = report.Timeline{} // or every pause of every run would be kept
		t.outcomes.Store(key, o)
	}
	return o, err
}

// run gives the figures of a trial as they are judged.
func (t *tuner) run(ctx context.Context, line Line, trial trial) (outcome, error) {
	s, err := line.apply(t.Source)
	if err != nil {
		return outcome{refusal: err}, nil //nolint:nilerr // other values may go together
	}
	heap := s.Heap.Size
	var young units.Bytes
	for _, key := range t.young {
		young = max(young, sizeOf(s, key))
	}
	if s, err = trial.apply(s, t.young, t.costError()); err != nil {
		return outcome{}, err
	}
	// A JVM warns of a young generation that leaves no room, and picks another.
	if young >= s.Heap.Size {
		refusal := badInput("a young generation of %v leaves a heap of %v no room", young, heap)
		return outcome{refusal: refusal}, nil
	}
	o, err := t.measure(ctx, s)
	if err != nil || !o.completed() || trial.slower == 0 {
		return o, err
	}
	o.figures[heapFigure] = float64(heap)
	if sizesByClock(s) {
		o.allowForOwnSizing()
	}
	o.allowForIdleEnds()
	o.allowForJitter(s.Costs().JitterPercent)
	o.allowForOutliers(s.Costs().Outliers)
	return o, nil
}

// sizesByClock reports whether the collector of a run sizes its young generation by its pause times.
func sizesByClock(s scenario.Scenario) bool {
	return slices.ContainsFunc(s.Definition().Settings, func(setting collector.Setting) bool {
		if setting.ByClock == "" {
			return false
		}
		value, _ := s.Get(string(s.Collector) + "." + setting.Key)
		return value == setting.ByClock
	})
}

func (t *tuner) try(ctx context.Context, p point, trial int) (score, error) {
	o, err := t.outcomeAt(ctx, p, trial)
	if err != nil || !o.completed() {
		return score{failed: true}, err
	}
	s := score{trouble: o.trouble, brief: t.isBrief(o), cost: o.figures[t.costFigure()]}
	for _, goal := range t.Goals {
		s.miss = max(s.miss, goal.miss(o.figures[goal.Figure]))
	}
	return s, nil
}

// needsPauses reports whether runs with few pauses are passed over. A search for the least heap goes up to
// heaps that the whole run barely fills, and those meet any goal on time by ending before they are collected.
func (t *tuner) needsPauses() bool {
	return isHeap(t.Minimize) && slices.ContainsFunc(t.Goals, func(goal Goal) bool { return isTime(goal.Figure) })
}

func (t *tuner) isBrief(o outcome) bool { return t.needsPauses() && o.collections() < fewPauses }

// costFigure is what the settings for one heap are chosen by.
func (t *tuner) costFigure() string {
	switch {
	case !t.minimizesHeap() && t.Minimize != heapFigure:
		return t.Minimize
	case t.given.Definition().Concurrent: // Without stalls, it hardly stops the program.
		return t.known(cpuFigure, "copied_bytes", "pause_count", heapFigure)[0]
	}
	return t.known(gcTimeFigure, "copied_bytes", "pause_count", heapFigure)[0]
}

// known returns those of the figures that the scenario gives.
func (t *tuner) known(figures ...string) []string {
	return slices.DeleteFunc(figures, func(name string) bool { return t.given.Fitted.Require(name) != nil })
}

// failure says why not even the roomiest point completes.
func (t *tuner) failure(ctx context.Context, p point) error {
	o, err := t.outcomeAt(ctx, p, len(trials)-1)
	if err := cmp.Or(err, o.refusal); err != nil {
		return err
	}
	room := ""
	if o.completed() {
		room = " with room for the model's error"
	}
	return fmt.Errorf("no settings were found that complete in %v%s; allow a larger heap: %w",
		slices.Max(t.heaps.sizes), room, sim.ErrOutOfMemory)
}
