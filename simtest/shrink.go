package simtest

import (
	"errors"
	"slices"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
)

// shrinkEffort bounds a search by the operations that it runs and not by time, so that it always
// gives the same case. Setting a run up counts as runEffort operations, and a pause as pauseEffort.
const (
	shrinkEffort = 2_000_000
	runEffort    = 100
	pauseEffort  = 20
)

// Shrink returns a smaller case that breaks the same invariant: with fewer and simpler operations,
// and with the default for every setting that plays no part.
func (f *Failure) Shrink() *Failure {
	s := shrinker{best: f, effort: shrinkEffort}
	for previous := (*Failure)(nil); previous != s.best; {
		previous = s.best
		s.dropOperations()
		s.dropObjects()
		s.simplifyOperations()
		s.resetSettings()
	}
	return s.best
}

type shrinker struct {
	best   *Failure
	effort int
}

// try keeps a case if it fails in the same way.
func (s *shrinker) try(settings scenario.Scenario, program Program) {
	if s.effort -= runEffort + len(program); s.effort < 0 {
		return
	}
	t, err := newTrial(settings)
	if err != nil {
		return
	}
	wanted := s.best.Invariant
	err = t.run(program)
	s.effort -= pauseEffort * len(t.pauses)
	switch {
	case err != nil:
	case wanted == invariantDeterminism || wanted == invariantObservers:
		err = divergesAgain(t, wanted)
	case wanted == invariantSeed:
		err = t.compareSeeds()
	}
	if err == nil || errors.Is(err, heap.ErrInvalid) || invariantOf(err) != wanted {
		return
	}
	// The final collection that a run adds must not put back what was taken out.
	done := t.model.done
	if len(done) > len(s.best.Program) || len(program) < len(done) && len(done) == len(s.best.Program) {
		return
	}
	s.best = t.failure(err)
}

// divergesAgain asks for two twins in a row to differ. With one, the search would drift to a case in
// which chance seldom shows.
func divergesAgain(t *trial, invariant heap.Invariant) error {
	d := t.diverges()
	if d == nil || invariant == invariantDeterminism && t.diverges() == nil {
		return nil
	}
	return d.breaks(invariant)
}

// dropOperations is delta debugging: it cuts out ever shorter stretches, from the end backwards.
func (s *shrinker) dropOperations() {
	for length := len(s.best.Program) / 2; length > 0; length /= 2 {
		for end := len(s.best.Program); end >= length; end = min(end-length, len(s.best.Program)) {
			s.try(s.best.Settings, slices.Delete(slices.Clone(s.best.Program), end-length, end))
		}
	}
}

// dropObjects has a neighbour stand in for an object, which takes a link out of a chain.
func (s *shrinker) dropObjects() {
	for _, link := range s.best.Program {
		if link.Kind == Store && link.Value != 0 && link.Value != link.Object {
			gone, kept := max(link.Object, link.Value), min(link.Object, link.Value)
			if program := merged(s.best.Program, gone, kept); len(program) < len(s.best.Program) {
				s.try(s.best.Settings, program)
			}
		}
	}
}

func merged(program Program, gone, kept Object) Program {
	allocatesIt := func(op Op) bool { return op.Kind == Allocate && op.Object == gone }
	program = slices.DeleteFunc(slices.Clone(program), allocatesIt)
	for i := range program {
		for _, object := range []*Object{&program[i].Object, &program[i].Value} {
			if *object == gone {
				*object = kept
			}
		}
	}
	return program
}

// simplifications each move an operation one step towards the plainest. None undoes another.
var simplifications = []func(*Op){
	func(op *Op) {
		if op.Kind == Cohort {
			*op = Op{Kind: Collect, Scope: sim.CollectYoung}
		}
	},
	func(op *Op) { op.Count = (op.Count + 1) / 2 },
	func(op *Op) { op.Lifetime = 0 },
	func(op *Op) { op.Size = min(op.Size, 16) },
	func(op *Op) { op.Slot = 0 },
	func(op *Op) { op.Slots = min(op.Slots, 1) },
}

func (s *shrinker) simplifyOperations() {
	s.tryChange(0, len(s.best.Program), func(op *Op) { op.Thread = 0 })
	for _, simplify := range simplifications {
		for i := 0; i < len(s.best.Program); i++ {
			s.tryChange(i, i+1, simplify)
		}
	}
}

func (s *shrinker) tryChange(from, to int, change func(*Op)) {
	if s.effort < 0 {
		return
	}
	program := slices.Clone(s.best.Program)
	for i := from; i < to; i++ {
		change(&program[i])
	}
	if !slices.Equal(program, s.best.Program) {
		s.try(s.best.Settings, program)
	}
}

// keptKeys stay as they are: a default heap is no smaller a case, and the kit needs the verifier.
var keptKeys = []string{"collector", "heap.size", "heap.region_size", "verify"}

func (s *shrinker) resetSettings() {
	defaults := defaultsOf(s.best.Settings)
	for _, changed := range changes(s.best.Settings) {
		reset := s.best.Settings
		standard, err := defaults.Get(changed.key)
		if err == nil && !slices.Contains(keptKeys, changed.key) && reset.Set(changed.key, standard) == nil {
			s.try(reset, s.best.Program)
		}
	}
}
