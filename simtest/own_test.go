package simtest_test

import (
	"math/rand/v2"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/g1"
	"github.com/regionsim/regionsim/simtest"
	"github.com/regionsim/regionsim/units"
)

// compactor compacts the whole heap when it is full. One with a fault gives up too soon.
type compactor struct {
	vm    *sim.VM
	fault string
}

const (
	neverCollects = "never collects"
	wastesHalf    = "wastes half"
)

func (c compactor) MakeRoom(thread heap.Thread, size units.Bytes) error {
	fits := func() bool {
		regions, demand := c.vm.Heap().Regions(), c.vm.Heap().Demand(thread, size)
		free := regions.Count(region.Free)
		if c.fault == wastesHalf {
			free -= regions.Len() / 2
		}
		return free >= demand.Eden+demand.Large
	}
	if c.fault == neverCollects && !fits() {
		return sim.ErrOutOfMemory
	}
	return c.vm.EscalateUntil(fits, c.compact)
}

func (c compactor) Collect(sim.Scope) error { return c.compact(sim.CauseExplicit) }

func (c compactor) compact(cause sim.Cause) error {
	return c.vm.Pause(sim.Full, cause, func(p *sim.Pause) error {
		c.vm.MarkCompact(p, sim.FullCollection{})
		return nil
	})
}

func compactorWith(fault string) collector.Definition {
	d := collector.Define("compactor", func() struct{} { return struct{}{} },
		func(shared sim.Config, _ struct{}) (*sim.Simulator, error) {
			shared.Heap = shared.Heap.Divided(64)
			return sim.New(shared, sim.Plan{
				Name: "compactor", Kinds: []sim.PauseKind{sim.Full}, Layout: heap.Layout{Barrier: heap.NoBarrier},
				New: func(vm *sim.VM) (sim.Collector, error) { return compactor{vm, fault}, nil },
			})
		})
	d.Kinds = []collector.Kind{{Name: sim.Full, Title: "full collection", Traits: collector.WholeHeap}}
	return d
}

func TestAPrematureOutOfMemoryIsCaughtAndReplays(t *testing.T) {
	sound := simtest.Options{Collector: compactorWith(""), Dir: t.TempDir()}
	assert.Positive(t, simtest.Check(t, sound)["out-of-memory"], "a heap that is really full is no failure")

	for _, fault := range []string{neverCollects, wastesHalf} {
		faulty := simtest.Options{Collector: compactorWith(fault), Dir: t.TempDir()}
		checked, replayed := &doomed{TB: t}, &doomed{TB: t}
		simtest.Check(checked, faulty)
		assert.Contains(t, checked.report, "the out-of-memory invariant is broken", fault)

		saved := filepath.Join(faulty.Dir, "TestMine_a_case.yaml")
		simtest.Replay(replayed, saved, faulty)
		assert.Contains(t, replayed.report, "the out-of-memory invariant is broken", fault)
		simtest.Replay(t, saved, sound)
	}
}

func TestASelectorThatUsesGlobalRandomnessIsNondeterministic(t *testing.T) {
	report, _ := checkSelector(t, func(view collectionset.View) []collectionset.Choice {
		if len(view.Candidates) == 0 {
			return nil
		}
		return []collectionset.Choice{view.Candidates[rand.IntN(len(view.Candidates))].Choose("by lot", 0)}
	})
	assert.Contains(t, report, "nondeterministic")
}

// overdraft asks for a threshold that grows with the heap's occupancy, until no age has it.
type overdraft struct{}

func (overdraft) Tenure(view g1.TenuringView) g1.TenuringDecision {
	return g1.TenuringDecision{
		Threshold: 15 + region.Age(view.Old), SurvivorLimit: 1, Why: g1.Why{Reason: "old is filling"},
	}
}

func TestAPolicyThatBreaksARuleIsAFailure(t *testing.T) {
	d := &doomed{TB: t}
	policy := collector.NamePolicy("overdraft", func() g1.TenuringPolicy { return overdraft{} })
	simtest.Check(d, simtest.Options{
		Policies: map[string]collector.Policy{"g1.tenuring_policy": policy}, Dir: t.TempDir(),
	})
	assert.Contains(t, d.report, "g1.tenuring_policy: the policy chose a threshold of")
	assert.Contains(t, d.report, "shrunk from")
}
