package sim_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
	"github.com/regionsim/regionsim/workload/script"
)

// overflowing returns a heap with an eden of 8m and survivor spaces of 1m, and its latest pause.
func overflowing(t *testing.T, collector string) (*sim.Simulator, **sim.Pause) {
	s := scenario.Default()
	s.Workload.Script, s.Verify = []script.Step{{Collect: sim.CollectYoung}}, true
	require.NoError(t, s.ApplyJVMFlags("-XX:+Use"+collector+"GC -Xms64m -Xmx64m -Xmn10m -XX:SurvivorRatio=8 "+
		"-XX:ParallelGCThreads=1 -XX:-UseAdaptiveSizePolicy"))
	run, err := s.NewRun()
	require.NoError(t, err)
	latest := new(*sim.Pause)
	run.Simulator.Observe(func(p *sim.Pause) error { *latest = p; return nil }, 0)
	return run.Simulator, latest
}

func lasting(bytes, death units.Bytes) []heap.Cohort {
	return []heap.Cohort{{Size: 16, Count: int64(bytes / 16), Death: death}}
}

// heldAfterDeath links a holder to a new chain, lets both die, and returns what the next pause keeps of it.
func heldAfterDeath(t *testing.T, s *sim.Simulator, latest **sim.Pause, holder heap.Linkable) units.Bytes {
	chain, err := s.AllocateChain("", 0, heap.Chain{Cohort: heap.Cohort{Size: 64, Count: 16}})
	require.NoError(t, err)
	require.NoError(t, s.Link(holder, 0, chain))
	require.NoError(t, s.Collect(sim.CollectYoung))
	return (*latest).DeadSurvivors
}

// Survivor space is full after two of the eight stripes. Parallel comes to the stacks that late in one pause of three.
func TestOnlyParallelPromotesWhatAThreadIsWorkingOnWhenSurvivorsOverflow(t *testing.T) {
	for collector, want := range map[string]int{"Serial": 0, "G1": 0, "Parallel": 3} {
		promoted := 0
		for turn := range 9 {
			s, latest := overflowing(t, collector)
			for range turn {
				require.NoError(t, s.Collect(sim.CollectYoung))
			}
			require.NoError(t, s.AllocateCohorts(0, lasting(4*units.MiB-16, heap.Never)))
			holder, err := s.AllocateHolder(0, heap.Holder{Size: 16, Slots: 1, Death: 4*units.MiB + 1, OnStack: heap.Never})
			require.NoError(t, err)
			require.NoError(t, s.Collect(sim.CollectYoung))
			promoted += int(heldAfterDeath(t, s, latest, holder) / units.KiB)
		}
		assert.Equal(t, want, promoted, collector)
	}
}

// The chain lies in the first stripe of its region and its holder in the last, which finds survivor space full.
func TestAnOwnedObjectIsNotCopiedBeforeItsOwner(t *testing.T) {
	for owned, want := range map[bool]units.Bytes{false: units.KiB, true: 0} {
		s, latest := overflowing(t, "Parallel")
		const death = 4*units.MiB + 1
		chain, err := s.AllocateChain("", 0, heap.Chain{Cohort: heap.Cohort{Size: 64, Count: 16, Death: death}})
		require.NoError(t, err)
		require.NoError(t, s.AllocateCohorts(0, lasting(4*units.MiB-units.KiB-16, death)))
		holder, err := s.AllocateHolder(0, heap.Holder{Size: 16, Slots: 1, Death: death})
		require.NoError(t, err)
		require.NoError(t, s.Link(holder, 0, chain))
		if owned {
			s.Own(holder, chain)
		}
		require.NoError(t, s.Collect(sim.CollectYoung))
		require.NoError(t, s.AllocateCohorts(0, lasting(16, 0)))
		require.NoError(t, s.Collect(sim.CollectYoung))
		assert.Equal(t, want, (*latest).DeadSurvivors)
	}
}

// The first pause fills survivor space from the first two of eight stripes. In the second, those stripes have
// that 1m and 1m of new objects, so half of it stays. With its stripes drawn anew, a fifth would.
func TestASurvivorKeepsItsPlaceInTheOrderOfCopying(t *testing.T) {
	s, latest := overflowing(t, "Parallel")
	for range 2 {
		require.NoError(t, s.AllocateCohorts(0, lasting(4*units.MiB, heap.Never)))
		require.NoError(t, s.Collect(sim.CollectYoung))
	}
	assert.InDelta(t, 0.5, float64((*latest).Tenuring.AgeTable[2])/float64(units.MiB), 0.13)
}
