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

	"github.com/regionsim/regionsim/internal/experiment"
	"github.com/regionsim/regionsim/internal/observe/report"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// Request is a question for [Tune].
type Request struct {
	// Source is the scenario as it was loaded and calibrated, to which the advice applies.
	Source scenario.Scenario
	// Given is Source with the user's flags. What those set stays fixed.
	Given scenario.Scenario
	// JVMFlags are the texts of --jvm-flags, and Keys those that other flags set.
	JVMFlags, Keys []string
	// Calibrated is set if the costs come from a real log.
	Calibrated bool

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

// tuner turns the points of a search into runs.
type tuner struct {
	Request
	*frame
	heaps  heapRange
	knobs  []knob
	pinned []option
	// young lists the keys that size the young generation.
	young []string
	// grain is the step between the smallest young sizes.
	grain units.Bytes

	outcomes sync.Map // of a point's key and a trial, to its outcome
	runs     atomic.Int64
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
	f, err := newFrame(r)
	if err != nil {
		return nil, err
	}
	t := &tuner{Request: r, frame: f, young: f.jvm.keysOf(youngFlag + "8m")}
	before, err := t.measure(ctx, f.given)
	if err := cmp.Or(err, before.refusal); err != nil {
		return nil, err
	}
	if err := t.checkFigures(before); err != nil {
		return nil, err
	}
	if err := t.plan(ctx, before.summary.RegionSize); err != nil {
		return nil, err
	}
	best, err := t.search().run(ctx)
	if err != nil {
		return nil, err
	}
	if best.score.failed {
		return nil, t.failure(ctx, best.point)
	}
	return t.advise(ctx, before, best)
}

// checkFigures refuses a question that every run would answer with nothing, or with 0.
func (t *tuner) checkFigures(before outcome) error {
	inWarmup := t.given.Warmup > 0 && t.given.Warmup >= before.summary.BytesAllocated
	if inWarmup && before.completed() {
		return badInput("the warm-up of %v lasts the whole run, so there is nothing to tune; shorten it", t.given.Warmup)
	}
	for _, name := range t.figures() {
		// A run that fails in its warm-up says nothing of what others will measure after it.
		if _, measured := before.figures[name]; !measured && !inWarmup {
			return badInput("this run does not measure %s: floating garbage needs --census, the NUMA figures need "+
				"numa.nodes above 1, cards need a workload with pointers, and a kind of pause needs its collector", name)
		}
	}
	return nil
}

// plan lays out what is searched.
func (t *tuner) plan(ctx context.Context, region units.Bytes) (err error) {
	// A large heap's regions would be too coarse for the small heaps, whose JVM picks smaller ones.
	if t.grain = region; t.given.Heap.RegionSize == 0 && t.jvm.exists() {
		t.grain = units.MiB
	}
	if t.knobs, err = t.variedKnobs(t.Axes); err != nil {
		return err
	}
	// HotSpot rounds a heap up to an even number of MiB.
	if t.heaps, err = t.heapsOf(ctx, t.Request, 2*t.grain); err != nil {
		return err
	}
	if t.heaps, err = t.heaps.within(t.given.Fitted, isHeap(t.Minimize)); err != nil {
		return err
	}
	if len(t.Axes) == 0 {
		t.knobs = t.usualKnobs(t.heaps.sizes, region, t.grain)
	}
	for _, flag := range pinnedFlags {
		if o := t.jvm.flagOption(flag); len(o.keys) > 0 && !t.fixesFlag(flag) && !t.searches(o) {
			t.pinned = append(t.pinned, o)
		}
	}
	return nil
}

// searches reports whether a knob sets any of an option's keys.
func (t *tuner) searches(o option) bool {
	return slices.ContainsFunc(t.knobs, func(k knob) bool { return slices.ContainsFunc(k, o.overrides) })
}

func (t *tuner) search() *search {
	s := &search{
		judge:     &judge{trials: len(trials), try: t.try, jobs: t.Jobs},
		lengths:   []int{len(t.heaps.sizes)},
		leastHeap: isHeap(t.Minimize) && len(t.heaps.sizes) > 1,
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
	options := slices.Clone(t.pinned)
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
	if s, err = trial.apply(s, t.young); err != nil {
		return outcome{}, err
	}
	// A JVM warns of a young generation that leaves no room, and picks another.
	if young >= s.Heap.Size {
		return outcome{refusal: badInput("a young generation of %v leaves a heap of %v no room", young, heap)}, nil
	}
	o, err := t.measure(ctx, s)
	if err != nil || !o.completed() || trial.slower == 0 {
		return o, err
	}
	o.figures[heapFigure] = float64(heap)
	if s.Definition().Resizes && len(t.young) > 0 && young == 0 {
		o.allowForOwnSizing()
	}
	o.allowForIdleEnds()
	o.allowForJitter(s.Cost.JitterPercent)
	return o, nil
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

func (t *tuner) isBrief(o outcome) bool { return t.needsPauses() && o.summary.PauseCount < fewPauses }

// costFigure is what the settings for one heap are chosen by.
func (t *tuner) costFigure() string {
	if isHeap(t.Minimize) && (len(t.heaps.sizes) > 1 || t.Minimize == heapFigure) {
		return t.known(gcTimeFigure, "copied_bytes", "pause_count", heapFigure)[0]
	}
	return t.Minimize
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
	return fmt.Errorf("no settings were found that complete in %v%s; allow a larger heap: %w", slices.Max(t.heaps.sizes), room, sim.ErrOutOfMemory)
}
