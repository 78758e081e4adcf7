// Package simtest is the kit for property tests. It owns generators of settings and of mutator
// programs, a naive model of reachability, and the invariants that any run must keep.
//
// [Check] puts a selector or a configuration through many random cases in one call. Its parts also
// work alone: draw from [Settings] and [Programs] in a rapid test of your own and call [Run], or put
// a [Model] beside any simulator.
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

	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/scenario"
)

// Options say what [Check] checks. The zero value is both collectors with the built-in selectors.
type Options struct {
	// Settings gives each case's configuration. Use rapid.Just for a single one, or rapid.Map to
	// pin a few keys. Nil is [Settings], under Balanced if there is a Selector.
	Settings *rapid.Generator[scenario.Scenario]
	// Selector, unless it is nil, makes the selector of each run.
	Selector func() collectionset.Selector
	// SelectorName is its name in a saved scenario: the one that your command registers. Empty is "custom".
	SelectorName string
	// Cases is the number of random cases. Zero is 100.
	Cases int
	// Seed picks the cases. The same options always give the same ones.
	Seed uint64
	// Dir is where a failure is saved. Empty is testdata/simtest.
	Dir string
}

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
	cases, reached := o.cases(), Coverage{}
	seeds := rand.New(rand.NewPCG(o.Seed, 0))
	for i := range cmp.Or(max(0, o.Cases), defaultCases) {
		c := cases.Example(int(seeds.Int32()))
		coverage, err := Run(c.settings, c.program)
		reached.add(coverage)
		if failure, ok := errors.AsType[*Failure](err); ok {
			err = o.report(failure, test)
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

func (o Options) cases() *rapid.Generator[testCase] {
	settings := o.Settings
	switch {
	case settings != nil:
	case o.Selector != nil:
		settings = Settings(scenario.Balanced).Filter(func(s scenario.Scenario) bool { return s.Balanced.DynamicSelection })
	default:
		settings = Settings()
	}
	return rapid.Custom(func(t *rapid.T) testCase {
		s := settings.Draw(t, "settings")
		if o.Selector != nil {
			s.Selector, s.Balanced.Selector = cmp.Or(o.SelectorName, "custom"), nil
			s.AddSelector(s.Selector, o.Selector)
		}
		return testCase{s, Programs(s).Draw(t, "program")}
	})
}

var notInFileName = regexp.MustCompile(`[^\pL\pN_-]+`)

// report shrinks and saves a failure, and returns what to tell the tester.
func (o Options) report(failure *Failure, test string) error {
	small := failure.Shrink()
	path := filepath.Join(cmp.Or(o.Dir, filepath.Join("testdata", "simtest")), notInFileName.ReplaceAllString(test, "_")+".yaml")
	replay := "replay it with: regionsim run --verify " + path
	if err := small.Save(path); err != nil {
		replay = "it could not be saved: " + err.Error()
	}
	return fmt.Errorf("the %s invariant is broken\n%w\nshrunk from %d operations to %d; %s",
		small.Invariant, small, len(failure.Program), len(small.Program), replay)
}
