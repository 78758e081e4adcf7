// Package collector is how a collector describes itself: its name, its kinds of pause, its
// settings, its replaceable policies and its JVM flags. Scenarios, observers and commands read a
// [Definition] and never a collector's name, so one that is added with Scenario.AddCollector or
// cli.WithCollector works wherever the built-in ones do.
package collector

import (
	"fmt"
	"slices"

	"github.com/regionsim/regionsim/sim"
)

// Definition describes one collector. Make it with [Define], and then fill in what applies: only
// Kinds is required.
type Definition struct {
	// Name is the value of the key collector, and the key of the block that holds its settings.
	Name string
	// Title is the name for people, such as "G1".
	Title string
	// Kinds has every kind of pause, in the order in which they are reported.
	Kinds []Kind
	// Settings describes the keys of its block. A tagged field that is not listed is a key all the same.
	Settings []Setting
	// Slots are its decisions that a named [Policy] can take over.
	Slots []Slot

	// Seeded is set if it draws on [sim.Config.Seed].
	Seeded bool
	// Resizes is set if it grows the heap from heap.initial_size.
	Resizes bool
	// Tables is set if its pauses have what OpenJ9's TGC tables print.
	Tables bool
	// Concurrent is set if whole collections run beside the program. Its summary then counts the cycles that
	// its phases complete.
	Concurrent bool
	// Cycle is its name for one marking of the heap beside the mutator, or empty if it has none.
	Cycle string
	// Failure is its name for running out of room to copy into.
	Failure string

	// Costs, unless it is nil, changes the costs of [sim.DefaultConfig] to the collector's own defaults.
	// A scenario takes those that its user has not set.
	Costs func(*sim.CostModel)

	// JVM ties it to the flags and the log of a real collector.
	JVM JVM
	// Explain tells a pause in sentences, given the resolved settings. If it is nil, the pause's
	// decisions, its copied bytes, the reasons of its collection set and any change in the heap's size
	// are put in words.
	Explain func(sim.Config, *sim.Pause) []string

	recipe recipe[*sim.Simulator]
}

// Define returns the definition of a collector whose own settings are the struct C. The yaml tags
// of C are the keys of its block. Every run calls build with a C of its own.
//
// If C has the method Warnings(sim.Config) []string, users see what it returns before a run.
func Define[C any](name string, defaults func() C, build func(sim.Config, C) (*sim.Simulator, error)) Definition {
	return Definition{Name: name, Title: name, Failure: "evacuation failure", recipe: newRecipe(defaults, build)}
}

// NewConfig returns a pointer to a new C of [Define], which holds the defaults.
func (d Definition) NewConfig() any { return d.recipe.defaults() }

// New checks a config from [Definition.NewConfig] against the settings' ranges, and builds a simulator.
func (d Definition) New(shared sim.Config, config any) (*sim.Simulator, error) {
	if err := CheckRanges(d.Name, d.Settings, config); err != nil {
		return nil, err
	}
	simulator, err := d.recipe.build(shared, config)
	if err != nil {
		return nil, err
	}
	if simulator == nil {
		return nil, fmt.Errorf("collector %s: its build function gives no simulator", d.Name)
	}
	return simulator, d.checkPlan(simulator.Summary())
}

// checkPlan refuses a plan that is not the one described, whose pauses reports would leave out.
func (d Definition) checkPlan(summary sim.Summary) error {
	if summary.Collector != d.Name {
		return fmt.Errorf("collector %s: its plan is named %q; give the two one name", d.Name, summary.Collector)
	}
	for kind := range summary.Pauses {
		if !slices.Contains(d.PauseKinds(), kind) {
			return fmt.Errorf("collector %s: its plan has %q pauses, which the definition's Kinds lack", d.Name, kind)
		}
	}
	return nil
}

// Kind is one kind of pause.
type Kind struct {
	Name sim.PauseKind
	// Title is a noun for one such pause, such as "partial collection".
	Title  string
	Traits Traits
}

// Traits say what a kind of pause does, so that a report can treat it rightly without knowing it.
type Traits uint8

// The traits. Combine them with |.
const (
	// Evacuates copies survivors out of a collection set.
	Evacuates Traits = 1 << iota
	// Promotes may copy young survivors to an old generation.
	Promotes
	// MovesOld evacuates old regions besides the young ones.
	MovesOld
	// WholeHeap collects everything at once.
	WholeHeap
	// Marks is a step of a marking cycle, and moves nothing.
	Marks
)

// Has reports whether the kind has all the given traits.
func (k Kind) Has(traits Traits) bool { return k.Traits&traits == traits }

// Kind returns the kind with the given name. One that is not listed has no traits.
func (d Definition) Kind(name sim.PauseKind) Kind {
	kind := Kind{Name: name}
	if i := slices.IndexFunc(d.Kinds, func(k Kind) bool { return k.Name == name }); i >= 0 {
		kind = d.Kinds[i]
	}
	if kind.Title == "" {
		kind.Title = string(name) + " pause"
	}
	return kind
}

// PauseKinds returns the names of the kinds that have all the given traits. With none it returns
// them all, as [sim.Plan] wants them.
func (d Definition) PauseKinds(traits ...Traits) []sim.PauseKind {
	var names []sim.PauseKind
	for _, kind := range d.Kinds {
		if !slices.ContainsFunc(traits, func(t Traits) bool { return !kind.Has(t) }) {
			names = append(names, kind.Name)
		}
	}
	return names
}
