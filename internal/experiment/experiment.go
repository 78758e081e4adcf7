// Package experiment owns everything that takes more than one run: sweeps and their files, the
// search for the minimum heap, and paired comparisons.
//
// Runs are numbered from 1 in a fixed order: the first axis varies slowest and the seed fastest.
// No result depends on how many of them run at once.
package experiment

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/regionsim/regionsim/internal/base/textio"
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
	// ProgramKey is no key of a scenario. It is the last axis of a design that has several programs.
	ProgramKey = "program"

	jvmFlagsKey    = "jvm_flags"
	collectorKey   = "collector"
	paceKey        = "cost.allocation_rate"
	workloadPrefix = "workload."
	traceKey       = workloadPrefix + "trace"
	perturbKey     = workloadPrefix + "perturb"
)

// Design is an experiment as it was asked for.
type Design struct {
	// Programs are the scenarios that the axes vary: at least one. The first gives the seeds.
	Programs []scenario.Scenario
	Axes     []Axis
	// Seeds is how many seeds each configuration gets, counting up from the first. Zero means one,
	// or those that an axis for the key "seed" lists.
	Seeds int
	// Perturb gives seeds to every recording that does not say otherwise, by the key workload.perturb.
	Perturb bool
	// Heap, unless empty, is a multiple of the minimum heap, such as "1.5x", that replaces each program's size.
	Heap string
	// MinHeap, unless 0, is what a multiple is taken of, and saves the search.
	MinHeap units.Bytes
	// Shard, unless zero, is the only part that will run. The other parts' combinations are not checked.
	Shard Shard
	// Progress, unless nil, is told the share of the combinations that has been checked.
	Progress func(checked float64)
}

// Experiment is a checked [Design]. It can run once [Experiment.Prepare] has been called.
type Experiment struct {
	design   Design // without the seed's axis, and with that of the programs
	seeds    []uint64
	inputs   []string
	minHeaps map[string]units.Bytes // by workload; nil when no size is a multiple
	warnings warningSet
	// baseWarnings are those of a program that a configuration has too.
	baseWarnings []string
	implied      string // see ImpliedCollector

	// state gives a run's statement. It is set when the sweep starts.
	state func(run int) statement

	traceKeys               []string // the varied keys that choose a trace
	census, numa, addedCode bool     // in any configuration
	concurrent              bool     // see Concurrent
	paceNote                string   // see notePace
}

func badInput(format string, args ...any) error { return textio.Errorf("", 0, format, args...) }

// Axes returns the varied keys and their values, but for the seed.
func (e *Experiment) Axes() []Axis { return e.design.Axes }

// configurations returns the number of combinations of the varied values.
func (e *Experiment) configurations() int {
	count := 1
	for _, axis := range e.design.Axes {
		count *= len(axis.Values)
	}
	return count
}

// Seeds returns the number of seeds that each configuration gets.
func (e *Experiment) Seeds() int { return len(e.seeds) }

// runs returns the length of the whole sweep.
func (e *Experiment) runs() int { return e.configurations() * len(e.seeds) }

// Seeded reports whether the seed can change the result of any of the shard's configurations.
func (e *Experiment) Seeded() bool {
	return slices.ContainsFunc(e.ownConfigurations(), func(index int) bool {
		s, _, _ := e.configure(e.values(index)) // New has checked it
		return s.Seeded()
	})
}

// NoSeed says, in half a sentence, why the programs are the same under every seed. It is empty if one is not.
func (e *Experiment) NoSeed() (reason string) {
	for values := range e.combinations(variesProgram) {
		switch s, _, _ := e.configure(values); {
		case s.Workload.Synthetic != nil, s.Workload.Perturb:
			return ""
		case s.Workload.Script != nil:
			reason = "a script has no seed"
		default:
			reason = "a recording has no seed"
		}
	}
	return reason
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

// combinations yields, in the order of the runs, every combination of the chosen axes. The others
// stay at their first values.
func (e *Experiment) combinations(chosen func(Axis) bool) iter.Seq[[]string] {
	part := Experiment{design: Design{Axes: slices.Clone(e.design.Axes)}}
	for i, axis := range part.design.Axes {
		if !chosen(axis) {
			part.design.Axes[i].Values = axis.Values[:1]
		}
	}
	return func(yield func([]string) bool) {
		for index := range part.configurations() {
			if !yield(part.values(index)) {
				return
			}
		}
	}
}

// configure sets the values on a copy of their program, but for a heap multiple, which it returns.
func (e *Experiment) configure(values []string) (s scenario.Scenario, multiple string, err error) {
	s, multiple = e.program(values), e.design.Heap
	for i, axis := range e.design.Axes {
		switch {
		case axis.Key == ProgramKey:
		case axis.Key == HeapKey && IsMultiple(values[i]):
			multiple = values[i]
		default:
			if err := s.Set(axis.Key, values[i]); err != nil {
				return s, "", err
			}
		}
	}
	return s, multiple, nil
}

// scenario returns the settings of one run.
func (e *Experiment) scenario(run int) (scenario.Scenario, error) {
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
	return fmt.Errorf("%s: %w", e.nameOf(run), err)
}

func (e *Experiment) nameOf(run int) string {
	values := append(e.values((run-1)/len(e.seeds)), strconv.FormatUint(e.seeds[(run-1)%len(e.seeds)], 10))
	return fmt.Sprintf("run %d (%s)", run, settings(append(e.keys(), SeedKey), values, everyKey))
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
