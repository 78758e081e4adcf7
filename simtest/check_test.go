package simtest_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/simtest"
)

// doomed is a test that is meant to fail.
type doomed struct {
	testing.TB
	report string
}

func (d *doomed) Name() string                      { return "TestMine/a case" }
func (d *doomed) Fatalf(format string, args ...any) { d.report = fmt.Sprintf(format, args...) }

func checkSelector(t *testing.T, selector collectionset.SelectorFunc) (report, dir string) {
	d, dir := &doomed{TB: t}, filepath.Join(t.TempDir(), "failures")
	simtest.Check(d, simtest.Options{
		Selector: func() collectionset.Selector { return selector }, SelectorName: "mine", Dir: dir,
	})
	return d.report, dir
}

func TestAFailureIsShrunkAndSavedForReplay(t *testing.T) {
	// It takes two regions of a group as if every group had two.
	selector := func(view collectionset.View) (choices []collectionset.Choice) {
		for _, group := range view.Groups() {
			choices = append(choices, group[0].Choose("first", 0), group[len(group)-1].Choose("last", 0))
		}
		return choices
	}
	report, dir := checkSelector(t, selector)
	path := filepath.Join(dir, "TestMine_a_case.yaml")
	assert.Contains(t, report, "the collection-set invariant is broken")
	assert.Contains(t, report, "regionsim run --verify "+path)

	saved, err := scenario.Load(path)
	require.NoError(t, err)
	assert.LessOrEqual(t, len(saved.Workload.Script), 6)
	mine := collector.NamePolicy("mine", func() collectionset.Selector { return collectionset.SelectorFunc(selector) })
	require.NoError(t, saved.AddPolicy("balanced.selector", mine))
	run, err := saved.NewRun()
	require.NoError(t, err)
	_, err = run.Execute(t.Context())
	require.ErrorAs(t, err, new(*collectionset.ChoiceError))

	pauses, err := os.ReadFile(filepath.Join(dir, "TestMine_a_case.flight.jsonl"))
	require.NoError(t, err)
	assert.Contains(t, string(pauses), `{"id":0,"kind":"`)
	assert.Contains(t, string(pauses), `"kind":"partial"`)
}

func TestASelectorThatPanicsIsAFailure(t *testing.T) {
	report, _ := checkSelector(t, func(view collectionset.View) []collectionset.Choice {
		return []collectionset.Choice{view.Candidates[0].Choose("first", 0)}
	})
	assert.Contains(t, report, "panic: runtime error: index out of range")
	assert.Contains(t, report, "check_test.go", "the stack should lead to the selector")
}

func TestASelectorThatKeepsStateAcrossRunsIsAFailure(t *testing.T) {
	calls := 0
	report, _ := checkSelector(t, func(view collectionset.View) []collectionset.Choice {
		if calls++; len(view.Candidates) == 0 {
			return nil
		}
		return []collectionset.Choice{view.Candidates[0].Choose(collectionset.Reason(fmt.Sprint("call ", calls)), 0)}
	})
	assert.Contains(t, report, "the determinism invariant is broken")
}

func TestTheSameOptionsGiveTheSameCases(t *testing.T) {
	first := simtest.Check(t, simtest.Options{Cases: 3, Seed: 7})
	assert.Equal(t, 3, first["case"])
	assert.Equal(t, first, simtest.Check(t, simtest.Options{Cases: 3, Seed: 7}))
	assert.NotEqual(t, first, simtest.Check(t, simtest.Options{Cases: 3, Seed: 8}))
}

func TestImpossibleInputIsNoFailure(t *testing.T) {
	settings := scenario.Default()
	for _, op := range []simtest.Op{
		{Kind: "fly"},
		{Kind: simtest.Collect},
		{Kind: simtest.Allocate, Object: 1},
		{Kind: simtest.Allocate, Object: 1, Size: 16, Slots: -1},
		{Kind: simtest.Cohort, Size: 16, Count: -1},
		{Kind: simtest.Cohort, Size: 16, Count: 1, Lifetime: -1},
		{Kind: simtest.Cohort},
	} {
		_, err := simtest.Run(settings, simtest.Program{op})
		require.ErrorIs(t, err, heap.ErrInvalid, "%+v", op)
		assert.NotErrorAs(t, err, new(*simtest.Failure))
	}
	settings.Workers = 0
	_, err := simtest.Run(settings, simtest.Programs(settings).Example(1))
	require.ErrorAs(t, err, new(*sim.SettingError))
}

func TestOperationsThatCannotBeDoneAreSkipped(t *testing.T) {
	coverage, err := simtest.Run(scenario.Default(), simtest.Program{
		{Kind: simtest.Root, Object: 9},
		{Kind: simtest.Allocate, Object: 1, Size: 16, Slots: 1},
		{Kind: simtest.Allocate, Object: 1, Size: 32},
		{Kind: simtest.Unroot, Object: 1},
		{Kind: simtest.Store, Object: 1, Slot: 1},
		{Kind: simtest.Store, Object: 1, Value: 9},
		{Kind: simtest.Collect, Scope: sim.CollectYoung},
		{Kind: simtest.Root, Object: 1},
	})
	require.NoError(t, err)
	assert.Equal(t, simtest.Coverage{"case": 1, "pause": 2, "partial": 1, "nursery": 1, "global": 1}, coverage)
}
