package experiment

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/units"
)

// New checks a design's length, its keys and values, and the combinations of its shard. It runs nothing.
func New(ctx context.Context, design Design) (*Experiment, error) {
	e := &Experiment{design: design}
	e.design.Programs = slices.Clone(design.Programs)
	for _, step := range []func() error{
		e.checkLength, e.takeSeeds, e.checkAxes, e.addProgramAxis, e.implyCollector, e.perturbRecordings,
	} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	if err := e.survey(ctx); err != nil {
		return nil, err
	}
	order := e.checkingOrder()
	for done, index := range order {
		if err := cmp.Or(ctx.Err(), e.admit(index)); err != nil {
			return nil, e.inConfiguration(index, err)
		}
		if design.Progress != nil {
			design.Progress(float64(done+1) / float64(len(order)))
		}
	}
	if e.design.MinHeap != 0 && e.minHeaps == nil {
		return nil, ErrNoMultiple
	}
	return e, nil
}

// survey notes what every shard must know of the whole sweep. It looks at single values, and at
// no combination.
func (e *Experiment) survey(ctx context.Context) error {
	first, multiple, err := e.configure(e.values(0))
	if err != nil {
		return e.inConfiguration(0, err)
	}
	e.note(first, multiple)
	stride := e.configurations()
	for _, axis := range e.design.Axes {
		stride /= len(axis.Values)
		for _, i := range e.telling(axis) {
			s, multiple, err := e.configure(e.values(i * stride))
			if err = cmp.Or(ctx.Err(), err); err != nil {
				return e.inConfiguration(i*stride, err)
			}
			e.note(s, multiple)
			if s.Workload.Trace != first.Workload.Trace && !slices.Contains(e.traceKeys, axis.Key) {
				e.traceKeys = append(e.traceKeys, axis.Key)
			}
		}
	}
	return e.surveyChoices()
}

// telling returns the positions of the values that stand for an axis. A shard leaves the middle of
// a list of numbers to the shards that run it: whatever a number turns on, the least or the greatest does.
func (e *Experiment) telling(axis Axis) []int {
	if cmp.Or(e.design.Shard, Whole) != Whole && !variesProgram(axis) {
		if numbers, unit := axis.Numbers(); numbers != nil && unit != Multiple {
			return []int{floats.MinIdx(numbers), floats.MaxIdx(numbers)}
		}
	}
	all := make([]int, len(axis.Values))
	for i := range all {
		all[i] = i
	}
	return all
}

// surveyChoices looks at every combination of collectors and policies. Those have names, so the
// axes of numbers, which make a sweep long, play no part.
func (e *Experiment) surveyChoices() error {
	idle := slices.DeleteFunc(e.keys(), func(key string) bool { return key == ProgramKey })
	var collectors []string
	for values := range e.combinations(func(axis Axis) bool { return variesProgram(axis) || !axis.Numeric() }) {
		s, _, err := e.configure(values)
		if err != nil {
			return err
		}
		e.addedCode = e.addedCode || s.UsesAddedCode()
		if s.Definition().Concurrent {
			e.concurrent = true
			e.notePace(s)
		}
		idle = slices.DeleteFunc(idle, s.Uses)
		if !slices.Contains(collectors, string(s.Collector)) {
			collectors = append(collectors, string(s.Collector))
		}
	}
	for _, key := range idle {
		e.warnings.add(0, []string{idleWarning(key, string(e.first().CollectorOf(key)), collectors)})
	}
	return nil
}

func idleWarning(key, owner string, collectors []string) string {
	reason := "it is a setting of a policy that no run chooses"
	if !slices.Contains(collectors, owner) {
		reason = fmt.Sprintf("it is a setting of %s, and the runs use %s; add --collector %[1]s",
			owner, prose.List(collectors))
	}
	return fmt.Sprintf("--vary %s has no effect: %s", key, reason)
}

func (e *Experiment) note(s scenario.Scenario, multiple string) {
	e.census, e.numa = e.census || s.Census, e.numa || s.NUMA.Nodes > 1
	for _, path := range s.Inputs() {
		if !slices.Contains(e.inputs, path) {
			e.inputs = append(e.inputs, path)
		}
	}
	if multiple != "" && e.minHeaps == nil {
		e.minHeaps = map[string]units.Bytes{}
	}
}

// ownConfigurations returns those that have a run in the shard.
func (e *Experiment) ownConfigurations() []int {
	var indices []int
	for _, run := range cmp.Or(e.design.Shard, Whole).runs(e.runs()) {
		indices = append(indices, (run-1)/len(e.seeds))
	}
	return slices.Compact(indices)
}

// checkingOrder starts with the configurations that differ from the first in one value. A value
// that is impossible in itself is then found at once, however long the sweep is.
func (e *Experiment) checkingOrder() []int {
	var early, late []int
	for _, index := range e.ownConfigurations() {
		changed, rest := 0, index
		for _, axis := range slices.Backward(e.design.Axes) {
			changed += min(1, rest%len(axis.Values))
			rest /= len(axis.Values)
		}
		if changed <= 1 {
			early = append(early, index)
		} else {
			late = append(late, index)
		}
	}
	return append(early, late...)
}

// admit checks one configuration, and notes what the experiment must know of it.
func (e *Experiment) admit(index int) error {
	s, multiple, err := e.configure(e.values(index))
	if err != nil {
		return err
	}
	e.note(s, multiple)
	e.noteWarnings(index, s.Warnings())
	if multiple == "" {
		return s.Validate()
	}
	_, err = allowedHeap(s, s.Heap.Size)
	return err
}

func (e *Experiment) checkLength() error {
	runs := float64(max(1, e.design.Seeds)) * float64(len(e.design.Programs))
	for _, axis := range e.design.Axes {
		runs *= float64(len(axis.Values))
	}
	return checkRuns(runs)
}

func checkRuns(runs float64) error {
	if runs > MaxRuns {
		return badInput("that is %.15g runs, more than the limit of %d in a sweep; vary fewer values or use fewer seeds",
			runs, MaxRuns)
	}
	return nil
}

// takeSeeds lists the seeds. Every row has a seed column, so an axis for the seed is no axis.
func (e *Experiment) takeSeeds() error {
	d, first := &e.design, e.first()
	at := slices.IndexFunc(d.Axes, func(a Axis) bool { return a.Key == SeedKey })
	if at < 0 {
		if first.Seed > math.MaxUint64-uint64(max(0, d.Seeds-1)) {
			return badInput("%d seeds from %d run past the largest seed; start from a smaller one", d.Seeds, first.Seed)
		}
		for i := range max(1, d.Seeds) {
			e.seeds = append(e.seeds, first.Seed+uint64(i))
		}
		return nil
	}
	if d.Seeds != 0 {
		return badInput("--seeds and --vary seed both choose the seeds; drop one")
	}
	if err := e.checkValues(d.Axes[at]); err != nil {
		return err
	}
	for _, value := range d.Axes[at].Values {
		s := first
		if err := s.Set(SeedKey, value); err != nil {
			return err
		}
		e.seeds = append(e.seeds, s.Seed)
	}
	d.Axes = slices.Delete(slices.Clone(d.Axes), at, at+1)
	return nil
}

func (e *Experiment) checkAxes() error {
	seen := map[string]bool{SeedKey: true}
	for _, axis := range e.design.Axes {
		switch {
		case seen[axis.Key]:
			return badInput("--vary names %s twice; list all its values in one --vary", axis.Key)
		case axis.Key == HeapKey && e.design.Heap != "":
			return badInput("the heap is both %s and varied; drop one", e.design.Heap)
		}
		seen[axis.Key] = true
		if err := e.checkValues(axis); err != nil {
			return err
		}
	}
	return nil
}

// checkValues refuses a value that cannot be set, or is listed twice.
func (e *Experiment) checkValues(axis Axis) error {
	refuse := func(value string, err error) error { return fmt.Errorf("--vary %.80s=%.80s: %w", axis.Key, value, err) }
	for _, i := range e.telling(axis) {
		var err error
		if s, value := e.first(), axis.Values[i]; axis.Key == HeapKey && IsMultiple(value) {
			err = CheckMultiple(value)
		} else {
			err = s.Set(axis.Key, value)
		}
		if err != nil {
			return refuse(axis.Values[i], err)
		}
	}
	seen := map[string]bool{}
	for _, value := range axis.Values {
		if seen[value] {
			return refuse(value, badInput("the value is listed twice"))
		}
		seen[value] = true
	}
	return nil
}
