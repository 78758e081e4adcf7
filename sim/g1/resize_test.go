package g1_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/g1"
	"github.com/regionsim/regionsim/units"
)

// growing returns a heap that starts at 32m and may reach 256m, and the pauses that it will have.
func growing(t *testing.T, jdk int, adjust func(*g1.Config)) (*sim.Simulator, *[]*sim.Pause) {
	shared, config := sim.DefaultConfig(), g1.DefaultConfig()
	shared.JDK, shared.Verify, shared.Heap.InitialSize = jdk, true, 32*units.MiB
	adjust(&config)
	s, err := g1.New(shared, config)
	require.NoError(t, err)
	var pauses []*sim.Pause
	s.Observe(func(p *sim.Pause) error { pauses = append(pauses, p); return nil }, 0)
	return s, &pauses
}

func explained(s *sim.Simulator, pauses []*sim.Pause) string {
	var sentences []string
	for _, p := range pauses {
		sentences = append(sentences, g1.Definition().Explain(s.Config(), p)...)
	}
	return strings.Join(sentences, "\n")
}

func TestAHumongousObjectGrowsTheHeapWithoutAFullCollection(t *testing.T) {
	s, pauses := growing(t, 17, func(*g1.Config) {})
	require.NoError(t, s.AllocateCohorts(0, []heap.Cohort{{Size: 100 * units.MiB, Count: 1, Death: heap.Never}}))
	require.Len(t, *pauses, 1)
	assert.Equal(t, g1.PhaseConcurrentStart, g1.PauseOf((*pauses)[0]).Phase, "the threshold is tested against the old size")
	assert.Equal(t, 100*units.MiB, s.Summary().PeakCommitted)

	require.NoError(t, s.Collect(sim.CollectYoung))
	assert.Contains(t, explained(s, *pauses), "Heap size before this pause: 100 regions, because a humongous object")
}

func TestSurvivorsCommitRegionsBeforeEvacuationFails(t *testing.T) {
	s, pauses := growing(t, 25, func(c *g1.Config) { c.YoungSize = 512 * units.MiB })
	require.NoError(t, s.AllocateCohorts(0, []heap.Cohort{{Size: units.KiB, Count: 60 << 10, Death: heap.Never}}))
	assert.Zero(t, s.Summary().EvacuationFailures+s.Summary().Pauses[sim.Full])
	assert.Contains(t, explained(s, *pauses), "the survivors needed more regions than were free")
}

func TestAFullCollectionShrinksTheHeapToItsMinimum(t *testing.T) {
	for least, want := range map[units.Bytes]units.Bytes{0: 32 * units.MiB, 7 * units.MiB: 8 * units.MiB} {
		s, pauses := growing(t, 17, func(c *g1.Config) { c.MinHeapSize = least })
		require.NoError(t, s.AllocateCohorts(0, []heap.Cohort{{Size: 100 * units.MiB, Count: 1}}))
		require.NoError(t, s.Collect(sim.CollectGlobal))
		assert.Equal(t, want, (*pauses)[len(*pauses)-1].CommittedAfter)
		assert.Contains(t, explained(s, *pauses), "too much of the heap was free")
	}
}

func TestRemarkResizesFromJDK17On(t *testing.T) {
	for jdk, resizes := range map[int]bool{11: false, 17: true, 21: true, 25: true} {
		s, pauses := growing(t, jdk, func(*g1.Config) {})
		require.NoError(t, s.AllocateCohorts(0, []heap.Cohort{{Size: 40 * units.MiB, Count: 1, Death: heap.Never}, {Size: 64, Count: 1 << 15}}))
		remark := (*pauses)[1]
		require.Equal(t, sim.Remark, remark.Kind)
		assert.Equal(t, resizes, remark.CommittedAfter > remark.CommittedBefore, "JDK %d", jdk)
	}
}

func TestJDK11SizesRegionsByTheMeanHeap(t *testing.T) {
	for initial, want := range map[units.Bytes]units.Bytes{0: 4 * units.MiB, units.GiB: 2 * units.MiB} {
		shared := sim.DefaultConfig()
		shared.JDK, shared.Heap.Size, shared.Heap.InitialSize = 11, 12*units.GiB, initial
		s, err := g1.New(shared, g1.DefaultConfig())
		require.NoError(t, err)
		assert.Equal(t, want, s.Config().Heap.RegionSize)
	}
}

func TestFewerEdenRegionsThanNodesIsAStorm(t *testing.T) {
	for young, storm := range map[units.Bytes]bool{3 * units.MiB: true, 8 * units.MiB: false} {
		shared, config := sim.DefaultConfig(), g1.DefaultConfig()
		shared.NUMA.Nodes, config.YoungSize = 4, young
		s, err := g1.New(shared, config)
		require.NoError(t, err)
		for turn := range 2000 {
			require.NoError(t, s.AllocateCohorts(heap.Thread(turn%4), []heap.Cohort{{Size: 64, Count: 256}}))
		}
		assert.Equal(t, storm, s.PauseCount() > 100)
		assert.Equal(t, storm, strings.Contains(strings.Join(s.Warnings(), ""), "fewer regions than the 4 NUMA nodes"))
	}
}
