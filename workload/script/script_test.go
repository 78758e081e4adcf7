package script_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
	"github.com/regionsim/regionsim/workload/internal/rig"
	"github.com/regionsim/regionsim/workload/script"
)

type steps = []script.Step

func allocate(name string, count int64, slots int) script.Step {
	return script.Step{Allocate: &script.Allocate{Name: name, Count: &count, Size: 32, Slots: slots}}
}

func store(holder script.Objects, slot int, value script.Objects) script.Step {
	return script.Step{Store: &script.Slot{Holder: holder, Slot: slot, Value: value}}
}

func expect(holder script.Objects, slot int, value script.Objects) script.Step {
	return script.Step{Expect: store(holder, slot, value).Store}
}

func root(object script.Objects, thread heap.Thread) script.Step {
	return script.Step{Root: &script.Root{Object: object, Thread: thread}}
}

func unroot(object script.Objects, thread heap.Thread) script.Step {
	return script.Step{Unroot: root(object, thread).Root}
}

func repeat(times int64, inner ...script.Step) script.Step {
	return script.Step{Repeat: &script.Repeat{Times: times, Steps: inner}}
}

func cohort(count int64, lifetime *units.Bytes) script.Step {
	return script.Step{Cohort: &script.Cohort{Count: &count, Size: 32, Lifetime: lifetime}}
}

func drop(name string) script.Step { return script.Step{Drop: name} }

var collect = script.Step{Collect: "Global"}

func TestWhatSurvives(t *testing.T) {
	for name, c := range map[string]struct {
		steps steps
		live  int64
	}{
		"rooted until dropped":    {steps{allocate("a", 5, 0), allocate("b", 3, 0), {Collect: "young"}, drop("a")}, 3},
		"a name gathers objects":  {steps{repeat(4, allocate("a", 2, 0)), allocate("", 1, 0), drop("a")}, 1},
		"a dropped name is fresh": {steps{allocate("a", 5, 0), drop("a"), allocate("a", 2, 0), unroot("a.0", 0)}, 1},
		"count is one or as given": {
			steps{{Allocate: &script.Allocate{Size: 16}}, allocate("none", 0, 0), drop("none")}, 1,
		},
		"unrooted": {
			steps{{Allocate: &script.Allocate{Name: "a", Count: new(int64(3)), Size: 16, Unrooted: true}},
				root("a.1", 2)}, 1,
		},
		"roots are a multiset": {steps{allocate("a", 2, 0), root("a.0", 0), unroot("a", 0)}, 1},
		"drop takes every root": {
			steps{allocate("a", 2, 0), root("a", 1), root("a", 1), unroot("a.0", 1), drop("a")}, 0,
		},
		"one holder, many values": {
			steps{allocate("t", 1, 5), allocate("v", 4, 0), store("t", 1, "v"), drop("v"),
				collect, expect("t", 4, "v.last"), store("t", 2, "null")}, 4,
		},
		"many holders, one value": {
			steps{allocate("h", 3, 1), allocate("v", 2, 0), store("h", 0, "v.1"), drop("v"), expect("h.2", 0, "v.1")},
			4,
		},
		"pairs": {
			steps{allocate("h", 3, 1), allocate("v", 3, 0), store("h", 0, "v"), drop("v"),
				store("h.0", 0, ""), expect("h.1", 0, "v.1")}, 5,
		},
		"a name with a dot": {steps{allocate("v1.2", 3, 0), unroot("v1.2", 0), root("v1.2.1", 0)}, 1},
		"cohorts": {
			steps{cohort(2, nil), cohort(3, new(units.Bytes(320))), cohort(7, new(units.Bytes(225)))}, 9,
		},
		"many pauses": {
			steps{repeat(200, allocate("a", 50, 0), drop("a")), cohort(10000, new(units.Bytes(0)))}, 0,
		},
	} {
		t.Run(name, func(t *testing.T) {
			rig.Both(t, 128*units.KiB, 2*units.KiB, func(t *testing.T, r rig.Rig) {
				w, err := script.New(c.steps)
				require.NoError(t, err)
				require.Equal(t, c.live, r.Run(t, w).FinalObjects)
				require.Equal(t, 1.0, w.Progress())
			})
		})
	}
}

func TestErrorsNameTheStep(t *testing.T) {
	a := allocate("a", 2, 1)
	for want, steps := range map[string]steps{
		"script.0: the step is empty":                                {{}},
		"script.0: has both collect and drop":                        {{Collect: "young", Drop: "a"}},
		`script.0.collect: "full" is not a collection`:               {{Collect: "full"}},
		"script.0.allocate: needs a size":                            {{Allocate: &script.Allocate{}}},
		"script.0.allocate.count: must be at least 0":                {allocate("a", -1, 0)},
		"script.0.allocate.count: 1000000000000000000 is past":       {allocate("a", 1e18, 0)},
		"script.0.allocate: slots times count is past":               {allocate("a", 2e8, 200)},
		"script.0.allocate.slots: 4000000000 is past":                {allocate("a", 1, 4e9)},
		"script.0.cohort.count: 1000000000000000000 is past":         {cohort(1e18, nil)},
		"script.0: the script comes to more than":                    {repeat(1e9, repeat(1e9, collect))},
		"script.0.repeat.times: must be at least 1":                  {repeat(0, collect)},
		`script.1.drop: no earlier step allocates objects named "b"`: {a, drop("b")},
		`script.1.store.value: no earlier step allocates objects`:    {a, store("a", 0, "b.0")},
		"script.1.root.thread: 70000 is past":                        {a, root("a", 70000)},
		"script.1.store: ":                                           {a, store("a", 1, "")},
		"script.1.root: there is no a.2":                             {a, root("a.2", 0)},
		"script.1.expect: slot 0 does not hold":                      {a, expect("a.0", 0, "a.1")},
		"script.2.store: 2 holders cannot be paired with 3 values":   {a, allocate("b", 3, 0), store("a", 0, "b")},
		"script.3.root: the object has been reclaimed":               {a, drop("a"), collect, root("a", 0)},
		"script.1.repeat.steps.1.repeat.steps.0.unroot: the thread d": {
			a, repeat(1, collect, repeat(2, unroot("a", 0))),
		},
	} {
		w, err := script.New(steps)
		if err == nil {
			_, err = rig.Balanced(128*units.KiB, 2*units.KiB).Try(t, w)
		}
		assert.ErrorContains(t, err, want)
		assert.ErrorAs(t, err, new(*sim.SettingError))
	}
}

func TestOutOfMemoryIsAnOutcome(t *testing.T) {
	w, err := script.New(steps{repeat(2, allocate("a", 1e6, 0))})
	require.NoError(t, err)
	summary, err := rig.G1(128*units.KiB, 2*units.KiB).Try(t, w)
	require.NoError(t, err)
	require.Equal(t, sim.OutOfMemory, summary.Outcome)
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, endless := range []script.Step{cohort(1e11, new(units.Bytes(0))), repeat(1e11, allocate("a", 0, 0))} {
		w, err := script.New(steps{endless})
		require.NoError(t, err)
		require.ErrorIs(t, w.Run(ctx, rig.G1(64*units.MiB, 0).New(t)), context.Canceled)
	}
}
