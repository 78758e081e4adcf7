package simtest

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/internal/base/outfile"
	"github.com/regionsim/regionsim/internal/observe/flight"
	"github.com/regionsim/regionsim/internal/observe/report"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
)

// Failure is a case that breaks an invariant.
type Failure struct {
	// Invariant is the first rule found broken: one of the verifier's, or "model", "collection-set",
	// "plab", "table", "events", "out-of-memory", "determinism", "seed", "observers", or "completion" for a
	// panic or any other error.
	Invariant heap.Invariant
	Settings  scenario.Scenario
	// Program has the operations that were performed, up to the one that failed.
	Program Program

	cause  error
	pauses []*sim.Pause
}

func (t *trial) failure(cause error) *Failure {
	return &Failure{
		Invariant: invariantOf(cause), Settings: t.settings, Program: t.model.done, cause: cause, pauses: t.pauses,
	}
}

func (f *Failure) Error() string {
	if f.cause == nil {
		return string(f.Invariant)
	}
	return f.cause.Error()
}

// Unwrap gives the [*heap.VerifyError] or the selector's error, if that was the cause.
func (f *Failure) Unwrap() error { return f.cause }

// Scenario returns the case with its program as a script. Where the model disagreed with the heap,
// the script ends in steps that fail for the same reason.
func (f *Failure) Scenario() scenario.Scenario {
	steps := f.Program.script()
	if found, ok := errors.AsType[*findings](f.cause); ok {
		steps = append(steps, found.probes...)
	}
	s := withScript(onlyChanges(f.Settings), steps)
	s.Description = "Breaks the " + string(f.Invariant) + " invariant."
	return s
}

// flightOptions is the smallest recorder that a JVM allows.
const flightOptions = "memorysize=1m"

// Save writes the case as a scenario file, making its folder if need be. The flight recorder's dump
// of the latest pauses goes beside it, with the extension ".flight.jsonl".
func (f *Failure) Save(path string) error {
	text, err := f.Scenario().YAML()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return errors.Join(
		outfile.WriteBytes(path, outfile.Counterexample, text),
		outfile.Write(strings.TrimSuffix(path, filepath.Ext(path))+".flight.jsonl", outfile.Pauses, f.dumpPauses),
	)
}

func (f *Failure) dumpPauses(w io.Writer) error {
	recorder, err := flight.New(flightOptions, report.Options{})
	for i := 0; err == nil && i < len(f.pauses); i++ {
		err = recorder.Observe(f.pauses[i])
	}
	if err == nil {
		_, err = recorder.Dump(w)
	}
	return err
}
