// Package experiment owns everything that takes more than one run: sweeps and their files, the
// search for the minimum heap, paired comparisons, and the charts made of them.
//
// Runs are numbered from 1 in a fixed order: the first axis varies slowest and the seed fastest.
// No result depends on how many of them run at once.
package experiment

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/regionsim/regionsim/internal/textio"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/units"
)

// MaxRuns is the most runs that one sweep may have.
const MaxRuns = 1_000_000

// The scenario keys that mean something to an experiment.
const (
	HeapKey     = "heap.size"
	SelectorKey = "balanced.selector"
	SeedKey     = "seed"

	workloadPrefix = "workload."
)

// Design is an experiment as it was asked for.
type Design struct {
	Base scenario.Scenario
	Axes []Axis
	// Seeds is how many seeds each configuration gets, counting up from the base's. Zero means one,
	// or those that an axis for the key "seed" lists.
	Seeds int
	// Heap, unless empty, is a multiple of the minimum heap, such as "1.5x", that replaces the base's size.
	Heap string
	// MinHeap, unless 0, is what a multiple is taken of, and saves the search.
	MinHeap units.Bytes
}

// Experiment is a checked [Design]. It can run once [Experiment.Prepare] has been called.
type Experiment struct {
	design   Design // without the seed's axis
	seeds    []uint64
	inputs   []string
	minHeaps map[string]units.Bytes // by workload; nil when no size is a multiple
	warnings warningSet

	seeded, census, numa bool // in any configuration
}

func badInput(format string, args ...any) error { return textio.Errorf("", 0, format, args...) }

// New checks a design's length and every key and value in it. It runs nothing.
func New(ctx context.Context, design Design) (*Experiment, error) {
	if err := checkLength(design); err != nil {
		return nil, err
	}
	e := &Experiment{design: design}
	if err := e.takeSeeds(); err != nil {
		return nil, err
	}
	if err := e.checkAxes(); err != nil {
		return nil, err
	}
	for index := range e.Configurations() {
		if err := cmp.Or(ctx.Err(), e.admit(index)); err != nil {
			return nil, e.inConfiguration(index, err)
		}
	}
	if e.design.MinHeap != 0 && e.minHeaps == nil {
		return nil, badInput("--min-heap says what 1x is, but no heap size is a multiple; add --heap 2x or the like")
	}
	return e, nil
}

// admit checks one configuration, and notes what the experiment must know of it.
func (e *Experiment) admit(index int) error {
	s, multiple, err := e.configure(e.values(index))
	if err != nil {
		return err
	}
	e.seeded = e.seeded || s.Seeded()
	e.census, e.numa = e.census || s.Census, e.numa || s.NUMA.Nodes > 1
	for _, path := range s.Inputs() {
		if !slices.Contains(e.inputs, path) {
			e.inputs = append(e.inputs, path)
		}
	}
	known := e.design.Base.Warnings()
	e.warnings.add(e.firstRun(index), slices.DeleteFunc(s.Warnings(), func(text string) bool { return slices.Contains(known, text) }))
	if multiple == "" {
		return s.Validate()
	}
	e.minHeaps = map[string]units.Bytes{}
	_, err = allowedHeap(s, s.Heap.Size)
	return err
}

func checkLength(design Design) error {
	runs := float64(max(1, design.Seeds))
	for _, axis := range design.Axes {
		runs *= float64(len(axis.Values))
	}
	return checkRuns(runs)
}

func checkRuns(runs float64) error {
	if runs > MaxRuns {
		return badInput("that is %.15g runs, more than the limit of %d in a sweep; vary fewer values or use fewer seeds", runs, MaxRuns)
	}
	return nil
}

// takeSeeds lists the seeds. Every row has a seed column, so an axis for the seed is no axis.
func (e *Experiment) takeSeeds() error {
	d := &e.design
	at := slices.IndexFunc(d.Axes, func(a Axis) bool { return a.Key == SeedKey })
	if at < 0 {
		if d.Base.Seed > math.MaxUint64-uint64(max(0, d.Seeds-1)) {
			return badInput("%d seeds from %d run past the largest seed; start from a smaller one", d.Seeds, d.Base.Seed)
		}
		for i := range max(1, d.Seeds) {
			e.seeds = append(e.seeds, d.Base.Seed+uint64(i))
		}
		return nil
	}
	if d.Seeds != 0 {
		return badInput("--seeds and --vary seed both choose the seeds; drop one")
	}
	if err := checkValues(d.Base, d.Axes[at]); err != nil {
		return err
	}
	for _, value := range d.Axes[at].Values {
		s := d.Base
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
		if err := checkValues(e.design.Base, axis); err != nil {
			return err
		}
	}
	return nil
}

// checkValues refuses a value that cannot be set, or is listed twice.
func checkValues(base scenario.Scenario, axis Axis) error {
	seen := map[string]bool{}
	for _, value := range axis.Values {
		var err error
		if s := base; axis.Key == HeapKey && IsMultiple(value) {
			err = CheckMultiple(value)
		} else {
			err = s.Set(axis.Key, value)
		}
		if err == nil && seen[value] {
			err = badInput("the value is listed twice")
		}
		if err != nil {
			return fmt.Errorf("--vary %.80s=%.80s: %w", axis.Key, value, err)
		}
		seen[value] = true
	}
	return nil
}

// Axes returns the varied keys and their values, but for the seed.
func (e *Experiment) Axes() []Axis { return e.design.Axes }

// Configurations returns the number of combinations of the varied values.
func (e *Experiment) Configurations() int {
	count := 1
	for _, axis := range e.design.Axes {
		count *= len(axis.Values)
	}
	return count
}

// Seeds returns the number of seeds that each configuration gets.
func (e *Experiment) Seeds() int { return len(e.seeds) }

// Runs returns the length of the whole sweep.
func (e *Experiment) Runs() int { return e.Configurations() * len(e.seeds) }

// Seeded reports whether the seed can change the result of any configuration.
func (e *Experiment) Seeded() bool { return e.seeded }

// NoSeed says, in half a sentence, why the workload is the same under every seed. It is empty if it is not.
func (e *Experiment) NoSeed() string {
	s, _, _ := e.configure(e.values(0))
	switch {
	case s.Workload.Synthetic != nil:
		return ""
	case s.Workload.Script != nil:
		return "a script has no seed"
	}
	return "a recording has no seed"
}

// Inputs returns the files that the runs read.
func (e *Experiment) Inputs() []string { return e.inputs }

// KeepFirstSeed drops the other seeds.
func (e *Experiment) KeepFirstSeed() { e.seeds = e.seeds[:1] }

// values returns what each axis is in a configuration, which is counted from 0.
func (e *Experiment) values(index int) []string {
	values := make([]string, len(e.design.Axes))
	for i, axis := range slices.Backward(e.design.Axes) {
		values[i], index = axis.Values[index%len(axis.Values)], index/len(axis.Values)
	}
	return values
}

// configure sets the values on a copy of the base, but for a heap multiple, which it returns.
func (e *Experiment) configure(values []string) (s scenario.Scenario, multiple string, err error) {
	s, multiple = e.design.Base, e.design.Heap
	for i, axis := range e.design.Axes {
		if axis.Key == HeapKey && IsMultiple(values[i]) {
			multiple = values[i]
		} else if err := s.Set(axis.Key, values[i]); err != nil {
			return s, "", err
		}
	}
	return s, multiple, nil
}

// Scenario returns the settings of one run.
func (e *Experiment) Scenario(run int) (scenario.Scenario, error) {
	values := e.values((run - 1) / len(e.seeds))
	s, multiple, err := e.configure(values)
	if err == nil && multiple != "" {
		err = SetHeapMultiple(&s, multiple, e.minHeaps[e.workloadOf(values)])
	}
	s.Seed = e.seeds[(run-1)%len(e.seeds)]
	return s, err
}

// firstRun returns the run of a configuration that has the first seed.
func (e *Experiment) firstRun(index int) int { return index*len(e.seeds) + 1 }

// workloadOf names the workload of a configuration by the workload keys that are varied.
func (e *Experiment) workloadOf(values []string) string {
	return settings(e.keys(), values, func(i int) bool { return strings.HasPrefix(e.design.Axes[i].Key, workloadPrefix) })
}

// Prepare finds the minimum heaps that multiples need, and checks the sizes that result. There is
// one for each workload: that of the base's settings, whatever policies are varied.
func (e *Experiment) Prepare(ctx context.Context, search Search, found func(workload string, size units.Bytes)) error {
	if e.minHeaps == nil {
		return nil
	}
	for index := range e.Configurations() {
		values := e.values(index)
		if workload := e.workloadOf(values); e.minHeaps[workload] == 0 {
			size, err := e.findMinHeap(ctx, search, values)
			if err != nil {
				return err
			}
			e.minHeaps[workload] = size
			found(workload, size)
		}
		s, err := e.Scenario(e.firstRun(index))
		if err == nil {
			err = s.Validate()
		}
		if err != nil {
			return e.inConfiguration(index, err)
		}
	}
	return nil
}

func (e *Experiment) findMinHeap(ctx context.Context, search Search, values []string) (units.Bytes, error) {
	if e.design.MinHeap != 0 {
		return e.design.MinHeap, nil
	}
	s := e.design.Base
	for i, axis := range e.design.Axes {
		if strings.HasPrefix(axis.Key, workloadPrefix) {
			if err := s.Set(axis.Key, values[i]); err != nil {
				return 0, err
			}
		}
	}
	least, err := search.MinHeap(ctx, s)
	return least.Size, err
}

func (e *Experiment) keys() []string {
	var keys []string
	for _, axis := range e.design.Axes {
		keys = append(keys, axis.Key)
	}
	return keys
}

func (e *Experiment) inConfiguration(index int, err error) error {
	if len(e.design.Axes) == 0 {
		return err
	}
	return fmt.Errorf("with %s: %w", settings(e.keys(), e.values(index), everyKey), err)
}

func (e *Experiment) inRun(run int, err error) error {
	values := append(e.values((run-1)/len(e.seeds)), strconv.FormatUint(e.seeds[(run-1)%len(e.seeds)], 10))
	return fmt.Errorf("run %d (%s): %w", run, settings(append(e.keys(), SeedKey), values, everyKey), err)
}

func everyKey(int) bool { return true }

// settings spells the chosen ones of some keys as "a=1, b=2".
func settings(keys, values []string, chosen func(index int) bool) string {
	var pairs []string
	for i, key := range keys {
		if chosen(i) {
			pairs = append(pairs, key+"="+values[i])
		}
	}
	return strings.Join(pairs, ", ")
}
