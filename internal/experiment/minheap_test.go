package experiment

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// climb searches a made-up workload in steps of one byte.
func climb(t *testing.T, live, traced units.Bytes, completes func(units.Bytes) bool) (MinHeap, error) {
	l := newLadder(Search{Jobs: 4}, live, func(_ context.Context, size units.Bytes) (trial, error) {
		return trial{completed: completes(size), traced: traced}, nil
	})
	return l.climb(t.Context(), func(units.Bytes) (units.Bytes, error) { return 1, nil })
}

func TestTheSearchFindsAThresholdFromAnyStart(t *testing.T) {
	for _, live := range []units.Bytes{0, 7, 100, 500} { // a census that saw too much does no harm
		for threshold := units.Bytes(1); threshold < 600; threshold += 7 {
			least, err := climb(t, live, 0, func(size units.Bytes) bool { return size >= threshold })
			require.NoError(t, err)
			require.Equal(t, threshold, least.Size)
			require.Empty(t, least.LargerFailures)
		}
	}
}

func TestTheSearchSeesPastFailuresInLargerHeaps(t *testing.T) {
	// The strides and the bisection step over 86.
	least, err := climb(t, 64, 0, func(size units.Bytes) bool {
		return size == 86 || size >= 93 && size != 96 && size != 99
	})
	require.NoError(t, err)
	assert.EqualValues(t, 86, least.Size)
	assert.Equal(t, []units.Bytes{87, 88, 89, 90, 91, 92, 96, 99}, least.LargerFailures)
	var text strings.Builder
	require.NoError(t, least.WriteText(&text))
	assert.Contains(t, text.String(), "not monotonic")
}

func TestTheSearchSparesCostlyRuns(t *testing.T) {
	least, err := climb(t, 62, 100*units.GiB, func(size units.Bytes) bool { return size >= 64 })
	require.NoError(t, err)
	assert.Equal(t, []units.Bytes{63, 64, 65}, []units.Bytes{least.ConfirmedFrom, least.Size, least.ConfirmedTo})
	assert.Equal(t, 3, least.Tried)

	least, err = climb(t, 63, 100*units.GiB, func(size units.Bytes) bool { return size >= 64 })
	require.NoError(t, err)
	assert.EqualValues(t, 64, least.Size)
	assert.Equal(t, 2, least.Tried, "what cannot hold the live data is not run")
}

func TestTheSearchGivesUp(t *testing.T) {
	_, err := climb(t, units.MiB, 0, func(units.Bytes) bool { return false })
	assert.ErrorIs(t, err, sim.ErrOutOfMemory)
}

func TestTheMinimumHeapIsTheSmallestOfAll(t *testing.T) {
	for _, collector := range []scenario.Collector{scenario.Balanced, scenario.G1} {
		s := small(t)
		s.Collector, s.Heap.RegionSize = collector, 16*units.KiB
		least, err := Search{Jobs: 2}.MinHeap(t.Context(), s)
		require.NoError(t, err)
		assert.Empty(t, least.Limit)
		for size := least.Step; size <= least.ConfirmedTo; size += least.Step {
			sized := withHeap(s, size)
			want := size >= least.Size && !slices.Contains(least.LargerFailures, size)
			assert.Equal(t, want, sized.Validate() == nil && measure(t, sized).Outcome == sim.OK,
				"%s in %v", collector, size)
		}
	}
}

func TestTheSearchSaysWhenASettingIsTheLimit(t *testing.T) {
	s := small(t)
	require.NoError(t, s.Set("balanced.eden_size", "4m")) // above the scenario's heap
	least, err := Search{}.MinHeap(t.Context(), s)
	require.NoError(t, err)
	assert.InDelta(t, float64(4*units.MiB), float64(least.Size), float64(2*least.Step))
	assert.Contains(t, least.Limit, "eden")
}

func TestTheMinimumHeapOfAJVMHoldsWhetherTheHeapGrowsOrNot(t *testing.T) {
	withFlags := func(flags string) scenario.Scenario {
		s, err := scenario.Read("test", strings.NewReader(`
machine: {memory: 1g}
workload:
  phases:
    - {allocate: 60m, populations: [{size: 64k, lifetime: immortal}]}
    - {allocate: 100m, populations: [{share: 9, size: 64k, lifetime: 0}, {size: 64k, lifetime: 8m}]}`))
		require.NoError(t, err)
		require.NoError(t, s.ApplyJVMFlags(flags))
		return s
	}
	for _, flag := range []string{"-XX:+UseSerialGC", "-XX:+UseParallelGC", "-XX:+UseG1GC"} {
		least, err := Search{}.MinHeap(t.Context(), withFlags(flag))
		require.NoError(t, err)
		completes := func(size units.Bytes) bool {
			growing := withFlags(flag + " -Xmx" + size.String())
			require.Equal(t, 16*units.MiB, growing.Heap.InitialSize)
			fixed := withHeap(growing, size)
			require.Zero(t, fixed.Heap.InitialSize)
			return measure(t, growing).Outcome == sim.OK && measure(t, fixed).Outcome == sim.OK
		}
		assert.True(t, completes(least.Size), flag)
		assert.False(t, completes(least.Size-least.Step), flag)

		fromSmall, err := Search{}.MinHeap(t.Context(), withFlags(flag+" -Xmx8m"))
		require.NoError(t, err)
		assert.Equal(t, least.Size, fromSmall.Size, "%s: the line's own -Xmx has no part in the answer", flag)
	}
}
