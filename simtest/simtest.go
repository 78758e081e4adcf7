// Package simtest is the kit for property tests. It owns generators of settings and of mutator
// programs, a naive model of reachability, and the invariants that any run must keep.
//
// [Check] puts a collector, a policy or a configuration through many random cases in one call, and
// [Replay] runs a case that it saved. The parts also work alone: draw from [Settings] and [Programs]
// in a rapid test of your own and call [Run], or put a [Model] beside any simulator.
package simtest

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"testing"

	"pgregory.net/rapid"

	"github.com/regionsim/regionsim/scenario"
)

const defaultCases = 100

// Check runs random programs under random settings against every invariant, and returns what they
// reached. At the first failure it shrinks the case, saves it as a scenario file named after the
// test, and fails the test.
func Check(t testing.TB, options Options) Coverage {
	t.Helper()
	reached, err := options.search(t.Name())
	if err != nil {
		t.Fatalf("%v", err)
	}
	return reached
}

func (o Options) search(test string) (Coverage, error) {
	settings, err := o.settings()
	if err != nil {
		return nil, err
	}
	cases, reached := casesOf(settings), Coverage{}
	seeds := rand.New(rand.NewPCG(o.Seed, 0))
	for i := range cmp.Or(max(0, o.Cases), defaultCases) {
		c := cases.Example(int(seeds.Int32()))
		coverage, err := Run(c.settings, c.program)
		reached.add(coverage)
		if failure, ok := errors.AsType[*Failure](err); ok {
			err = o.report(failure, test)
		} else if err != nil {
			text, _ := withScript(onlyChanges(c.settings), nil).YAML()
			err = fmt.Errorf("%w\nits settings are:\n%s", err, text)
		}
		if err != nil {
			return reached, fmt.Errorf("case %d of seed %d: %w", i+1, o.Seed, err)
		}
	}
	return reached, nil
}

type testCase struct {
	settings scenario.Scenario
	program  Program
}

func casesOf(settings *rapid.Generator[scenario.Scenario]) *rapid.Generator[testCase] {
	return rapid.Custom(func(t *rapid.T) testCase {
		s := settings.Draw(t, "settings")
		return testCase{s, Programs(s).Draw(t, "program")}
	})
}

var notInFileName = regexp.MustCompile(`[^\pL\pN_-]+`)

// report shrinks and saves a failure, and returns what to tell the tester.
func (o Options) report(failure *Failure, test string) error {
	small := failure.Shrink()
	dir := cmp.Or(o.Dir, filepath.Join("testdata", "simtest"))
	path := filepath.Join(dir, notInFileName.ReplaceAllString(test, "_")+".yaml")
	replay := "replay it with simtest.Replay, or with: regionsim run --verify " + path
	if small.Settings.UsesAddedCode() {
		replay += " (in place of regionsim, use a command that adds your code)"
	}
	if err := small.Save(path); err != nil {
		replay = "it could not be saved: " + err.Error()
	}
	return fmt.Errorf("the %s invariant is broken\n%w\nshrunk from %d operations to %d; %s",
		small.Invariant, small, len(failure.Program), len(small.Program), replay)
}
