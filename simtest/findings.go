package simtest

import (
	"errors"
	"fmt"
	"strings"

	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/workload/script"
)

// The rules that the kit adds to the verifier's.
const (
	invariantModel       heap.Invariant = "model"
	invariantSelection   heap.Invariant = "collection-set"
	invariantPLAB        heap.Invariant = "plab"
	invariantTable       heap.Invariant = "table"
	invariantEvents      heap.Invariant = "events"
	invariantOutOfMemory heap.Invariant = "out-of-memory"
	invariantDeterminism heap.Invariant = "determinism"
	invariantSeed        heap.Invariant = "seed"
	invariantObservers   heap.Invariant = "observers"
	invariantCompletion  heap.Invariant = "completion"
)

// findings collects what is wrong at one moment. With anything in it, it is an error.
type findings struct {
	when     string
	first    heap.Invariant
	problems []string
	// probes are script steps that fail where the model and the heap disagree.
	probes []script.Step
}

func (f *findings) add(invariant heap.Invariant, format string, args ...any) {
	if f.first == "" {
		f.first = invariant
	}
	f.problems = append(f.problems, string(invariant)+": "+fmt.Sprintf(format, args...))
}

func (f *findings) require(holds bool, invariant heap.Invariant, format string, args ...any) {
	if !holds {
		f.add(invariant, format, args...)
	}
}

// agree requires a figure to be what was counted another way.
func agree[T comparable](f *findings, invariant heap.Invariant, what string, reported, counted T) {
	if reported != counted {
		f.add(invariant, "%s: %v reported, %v counted", what, reported, counted)
	}
}

func (f *findings) err() error {
	if len(f.problems) == 0 {
		return nil
	}
	return f
}

func (f *findings) Error() string { return f.when + ":\n  " + strings.Join(f.problems, "\n  ") }

// invariantOf names the first rule that an error of a run shows to be broken.
func invariantOf(err error) heap.Invariant {
	if found, ok := errors.AsType[*findings](err); ok {
		return found.first
	}
	if verified, ok := errors.AsType[*heap.VerifyError](err); ok && len(verified.Violations) > 0 {
		return verified.Violations[0].Invariant
	}
	if errors.As(err, new(*collectionset.ChoiceError)) {
		return invariantSelection
	}
	return invariantCompletion
}
