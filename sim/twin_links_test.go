package sim_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// linker is the operations of a recording with pointers. Objects go by the order in which they were made.
type linker interface {
	holder(death units.Bytes) error
	chain(heap.Cohort) error
	link(holder, target int) error
}

type withLinks struct {
	*sim.Simulator
	made []heap.Linkable
}

func (w *withLinks) holder(death units.Bytes) error {
	made, err := w.AllocateHolder(0, heap.Holder{Size: 16, Slots: 1, Death: death})
	w.made = append(w.made, made)
	return err
}

func (w *withLinks) chain(c heap.Cohort) error {
	made, err := w.AllocateChain("", 0, heap.Chain{Cohort: c})
	w.made = append(w.made, made)
	return err
}

func (w *withLinks) link(holder, target int) error { return w.Link(w.made[holder], 0, w.made[target]) }

// withSlots is the naive twin: one object at a time, each with a real slot, and rooted until it dies.
type withSlots struct {
	*sim.Simulator
	made   []heap.Ref
	leases []lease
}

func (w *withSlots) allocate(size units.Bytes, slots int, death units.Bytes) (heap.Ref, error) {
	w.leases = slices.DeleteFunc(w.leases, func(l lease) bool {
		return l.death <= w.Clock() && w.RemoveRoot(0, l.ref) == nil
	})
	ref, err := w.Allocate(0, size, slots)
	if err != nil || death <= w.Clock() {
		return ref, err
	}
	w.leases = append(w.leases, lease{0, ref, death})
	return ref, w.AddRoot(0, ref)
}

func (w *withSlots) holder(death units.Bytes) error {
	ref, err := w.allocate(16, 1, death)
	w.made = append(w.made, ref)
	return err
}

func (w *withSlots) chain(c heap.Cohort) error {
	var first, last heap.Ref
	for range c.Count {
		ref, err := w.allocate(c.Size, 1, c.Death)
		if err != nil {
			return err
		}
		if first == heap.Null {
			first = ref
		} else if err := w.store(last, ref); err != nil {
			return err
		}
		last = ref
	}
	w.made = append(w.made, first)
	return nil
}

func (w *withSlots) link(holder, target int) error { return w.store(w.made[holder], w.made[target]) }

func (w *withSlots) store(holder, target heap.Ref) error {
	switch {
	case !w.Holds(holder):
		return nil
	case !w.Holds(target):
		target = heap.Null
	}
	return w.Store(holder, 0, target)
}

// playLinked makes a holder of each linked step and a chain of each other, and has an earlier holder refer to most.
func playLinked(t *rapid.T, s *sim.Simulator, l linker, program []step) (pauses []*sim.Pause) {
	s.Observe(func(p *sim.Pause) error { pauses = append(pauses, p); return nil }, sim.Snapshots|sim.Census)
	var holders []int
	for i, step := range program {
		var err error
		if death := s.Clock() + step.lifetime; step.linked {
			err = l.holder(death)
		} else {
			err = l.chain(heap.Cohort{Size: min(step.size, 200), Count: step.count, Death: death})
		}
		if err == nil && len(holders) > 0 && step.thread != 0 {
			err = l.link(holders[int(step.size)%len(holders)], i)
		}
		if err != nil {
			require.ErrorIs(t, err, sim.ErrOutOfMemory)
			break
		}
		if step.linked {
			holders = append(holders, i)
		}
	}
	return pauses
}

// outcome is what links must get right in a pause.
type outcome struct {
	Kind    sim.PauseKind
	Clock   units.Bytes
	Copied  sim.Copied
	Cards   int64
	Moves   []heap.Move
	Garbage units.Bytes
	Regions map[region.Kind]int
	// Phases are those that ran beside the program since the pause before.
	Phases []outcome
}

func outcomeOf(p *sim.Pause) outcome {
	o := outcome{p.Kind, p.Clock, p.Copied, p.Work.Cards, p.Moves, p.FloatingGarbage, p.RegionsAfter, nil}
	for _, phase := range p.Since.Phases {
		o.Phases = append(o.Phases, outcome{Copied: phase.Copied, Cards: phase.Work.Cards, Moves: phase.Moves})
	}
	return o
}

func TestLinksGiveTheSamePausesAsRealSlots(t *testing.T) {
	for _, name := range scenario.Collector("").Choices() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var dead units.Bytes
			var cards int64
			var generational bool
			rapid.Check(t, func(t *rapid.T) {
				s := drawScenario(t, name)
				s.NUMA.Nodes = 1 // A chain's row does not know its thread.
				build := func() *sim.Simulator {
					run, err := s.NewRun()
					require.NoError(t, err)
					return run.Simulator
				}
				program, fast, plain := steps.Draw(t, "program"), build(), build()
				got := playLinked(t, fast, &withLinks{Simulator: fast}, program)
				want := playLinked(t, plain, &withSlots{Simulator: plain}, program)
				for i, p := range want {
					require.Greater(t, len(got), i)
					// An increment's budget ends within a row, so from here on they differ by a little.
					if p.Kind == sim.MarkIncrement {
						break
					}
					require.Equal(t, outcomeOf(p), outcomeOf(got[i]), "pause %d", i)
					dead, cards = dead+got[i].DeadSurvivors, cards+p.Work.Cards
					for _, phase := range p.Since.Phases {
						cards += phase.Work.Cards
					}
				}
				generational = fast.Layout().Barrier != heap.NoBarrier
			})
			assert.True(t, dead > 0 || !generational, "the dead were copied")
			assert.Equal(t, generational, cards > 0, "cards were scanned")
		})
	}
}
