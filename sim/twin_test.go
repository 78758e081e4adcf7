package sim_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/balanced"
	"github.com/regionsim/regionsim/sim/g1"
	"github.com/regionsim/regionsim/units"
)

// step is a cohort, or else a linked object that replaces an entry of a small table.
type step struct {
	thread   heap.Thread
	size     units.Bytes
	count    int64
	lifetime units.Bytes
	linked   bool
}

var steps = rapid.SliceOfN(rapid.Custom(func(t *rapid.T) step {
	s := step{
		thread:   heap.Thread(rapid.IntRange(0, 3).Draw(t, "thread")),
		size:     units.Bytes(rapid.IntRange(1, 200).Draw(t, "size")),
		count:    rapid.Int64Range(1, 40).Draw(t, "count"),
		lifetime: 1 << rapid.IntRange(0, 16).Draw(t, "lifetime"),
		linked:   rapid.IntRange(0, 4).Draw(t, "linked") == 0,
	}
	if rapid.IntRange(0, 30).Draw(t, "large") == 30 {
		s.size, s.count = s.size*20, 1+s.count%2
	}
	return s
}), 100, 300)

func drawSimulator(t *rapid.T) func() *sim.Simulator {
	config := sim.DefaultConfig()
	config.Heap.RegionSize = units.KiB
	config.Heap.Size = units.Bytes(rapid.IntRange(24, 96).Draw(t, "regions")) * units.KiB
	config.Workers = rapid.IntRange(1, 3).Draw(t, "workers")
	config.NUMA.Nodes = rapid.IntRange(1, 3).Draw(t, "nodes")
	config.JDK = rapid.SampledFrom([]int{17, 25}).Draw(t, "jdk")
	config.Verify = true
	useG1 := rapid.Bool().Draw(t, "g1")
	return func() *sim.Simulator {
		forBalanced, forG1 := balanced.DefaultConfig(), g1.DefaultConfig()
		forBalanced.MaxAge, forBalanced.Budget.Regions, forBalanced.CoreSampleBudget.Regions = 4, 2, 1
		forG1.IHOPPercent = 15
		s, err := balanced.New(config, forBalanced)
		if useG1 {
			s, err = g1.New(config, forG1)
		}
		require.NoError(t, err)
		return s
	}
}

type lease struct {
	thread heap.Thread
	ref    heap.Ref
	death  units.Bytes
}

// replay runs the steps with cohorts, or the plain way: one object at a time, rooted until it dies.
func replay(t *rapid.T, s *sim.Simulator, program []step, plain bool) (pauses []*sim.Pause) {
	s.Observe(func(p *sim.Pause) error { pauses = append(pauses, p); return nil }, sim.Snapshots|sim.Census|sim.RememberedSets)
	var leases []lease
	allocate := func(thread heap.Thread, size units.Bytes, slots int) (heap.Ref, error) {
		leases = slices.DeleteFunc(leases, func(l lease) bool {
			return l.death <= s.Clock() && s.RemoveRoot(l.thread, l.ref) == nil
		})
		return s.Allocate(thread, size, slots)
	}
	table, err := s.Allocate(0, 64, 8)
	require.NoError(t, err)
	require.NoError(t, s.AddRoot(0, table))
	for i, step := range program {
		var ref heap.Ref
		switch death := s.Clock() + step.lifetime; {
		case step.linked:
			if ref, err = allocate(step.thread, step.size, 1); err == nil {
				require.NoError(t, s.Store(table, i%8, ref))
			}
		case plain:
			for n := int64(0); n < step.count && err == nil; n++ {
				if ref, err = allocate(step.thread, step.size, 0); err == nil {
					require.NoError(t, s.AddRoot(step.thread, ref))
					leases = append(leases, lease{step.thread, ref, death})
				}
			}
		default:
			err = s.AllocateCohorts(step.thread, []heap.Cohort{{Size: step.size, Count: step.count, Death: death}})
		}
		if err != nil {
			require.ErrorIs(t, err, sim.ErrOutOfMemory)
			break
		}
	}
	return pauses
}

func TestCohortsGiveTheSameEventsAsPlainObjects(t *testing.T) {
	reached := map[sim.PauseKind]bool{}
	rapid.Check(t, func(t *rapid.T) {
		build, program := drawSimulator(t), steps.Draw(t, "program")
		fast, plain := build(), build()
		got, want := replay(t, fast, program, false), replay(t, plain, program, true)
		require.Len(t, got, len(want))
		for i, p := range want {
			require.Equal(t, p, got[i])
			reached[p.Kind] = true
		}
		require.Equal(t, plain.Summary(), fast.Summary())
	})
	require.Len(t, reached, 8, "every kind of pause should have been compared")
}
