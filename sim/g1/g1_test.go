package g1_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/g1"
	"github.com/regionsim/regionsim/units"
)

// With a tenuring threshold of 1, live objects are copied to survivor space once and then promoted.
func ExampleNew() {
	config := g1.DefaultConfig()
	config.YoungSize, config.MaxTenuringThreshold = 32*units.MiB, 1
	s, _ := g1.New(sim.DefaultConfig(), config)
	s.Observe(func(p *sim.Pause) error {
		fmt.Println(p.Kind, "survivor:", p.SurvivorPLAB.Copied(), "old:", p.OldPLAB.Copied())
		return nil
	}, 0)
	_ = s.AllocateCohorts(0, []heap.Cohort{{Size: 64, Count: 16384, Death: heap.Never}})
	_ = s.Collect(sim.CollectYoung)
	_ = s.Collect(sim.CollectYoung)
	// Output:
	// young survivor: 1m old: 0
	// young survivor: 0 old: 1m
}

func TestErgonomics(t *testing.T) {
	const m, g = units.MiB, units.GiB
	for size, want := range map[units.Bytes][2]units.Bytes{
		33 * m: {34 * m, m}, 2 * g: {2 * g, m}, 2049 * m: {2050 * m, 2 * m}, 4 * g: {4 * g, 2 * m},
		5 * g: {5 * g, 4 * m}, 31 * g: {31 * g, 16 * m}, 100 * g: {100 * g, 32 * m},
	} {
		shared := sim.DefaultConfig()
		shared.Heap.Size = size
		s, err := g1.New(shared, g1.DefaultConfig())
		require.NoError(t, err)
		require.Equal(t, want, [2]units.Bytes{s.Config().Heap.Size, s.Config().Heap.RegionSize})
	}
}

// start returns a heap of 32 regions of 4k, and the pauses that it will have.
func start(t *testing.T, jdk int, adjust func(*g1.Config)) (*sim.Simulator, *[]*sim.Pause) {
	shared, config := sim.DefaultConfig(), g1.DefaultConfig()
	shared.JDK, shared.Verify, shared.Heap.Size, shared.Heap.RegionSize = jdk, true, 128*units.KiB, 4*units.KiB
	config.YoungSize = 16 * units.KiB
	adjust(&config)
	s, err := g1.New(shared, config)
	require.NoError(t, err)
	var pauses []*sim.Pause
	s.Observe(func(p *sim.Pause) error { pauses = append(pauses, p); return nil }, 0)
	return s, &pauses
}

func TestTheCycleRunsInOrder(t *testing.T) {
	s, pauses := start(t, 17, func(c *g1.Config) { c.MaxTenuringThreshold = 0 })
	for i := range units.Bytes(3000) {
		require.NoError(t, s.AllocateCohorts(0, []heap.Cohort{{Size: 64, Count: 1, Death: s.Clock() + i%8*64*units.KiB/3}, {Size: 64, Count: 3}}))
	}
	var story string
	for _, p := range *pauses {
		story += fmt.Sprintf("%s(%s) ", p.Kind, g1.PauseOf(p).Phase)
	}
	require.Regexp(t, `young\(Concurrent Start\) (young\(Normal\) )*remark\(\) (young\(Normal\) )*cleanup\(\) young\(Prepare Mixed\) mixed\(Mixed\)`, story)
	require.NotContains(t, story, "full")
}

func TestOnlyPrimitiveHumongousArraysAreReclaimedEagerly(t *testing.T) {
	s, pauses := start(t, 17, func(*g1.Config) {})
	primitive, _ := s.Allocate(0, 6000, 0)
	references, _ := s.Allocate(0, 6000, 10)
	require.NoError(t, s.Collect(sim.CollectYoung))
	require.False(t, s.Holds(primitive))
	require.True(t, s.Holds(references))
	require.Equal(t, 2, g1.PauseOf((*pauses)[0]).HumongousReclaimed)

	kept, _ := s.Allocate(0, 6000, 0)
	require.NoError(t, s.AddRoot(0, kept))
	require.NoError(t, s.Collect(sim.CollectYoung))
	require.True(t, s.Holds(kept))
	require.Zero(t, (*pauses)[1].Work.MarkedBytes, "its elements are not scanned")
}

func TestACycleForAHumongousObjectIsUndoneIfThePauseFreesEnough(t *testing.T) {
	s, pauses := start(t, 17, func(*g1.Config) {})
	for range 4 {
		_, err := s.Allocate(0, 16*units.KiB, 0)
		require.NoError(t, err)
	}
	require.Len(t, *pauses, 1)
	require.True(t, g1.PauseOf((*pauses)[0]).CycleUndone)
	require.Zero(t, s.Summary().ConcurrentCycles)
}

func TestOnlyJDK25MovesHumongousObjectsToMakeRoom(t *testing.T) {
	for jdk, want := range map[int]error{17: sim.ErrOutOfMemory, 25: nil} {
		s, _ := start(t, jdk, func(*g1.Config) {})
		var refs []heap.Ref
		for range 32 {
			ref, err := s.Allocate(0, 3000, 0)
			require.NoError(t, err)
			require.NoError(t, s.AddRoot(0, ref))
			refs = append(refs, ref)
		}
		for i := 0; i < len(refs); i += 2 {
			require.NoError(t, s.RemoveRoot(0, refs[i]))
		}
		_, err := s.Allocate(0, 8000, 0)
		require.ErrorIs(t, err, want)
		free := slices.DeleteFunc(s.Regions(0), func(r sim.RegionState) bool { return r.Kind != region.Free })
		require.GreaterOrEqual(t, len(free), 14)
	}
}
