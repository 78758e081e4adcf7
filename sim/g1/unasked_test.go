package g1_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/g1"
	"github.com/regionsim/regionsim/units"
)

// configured returns a simulator with the given changes to the defaults, and the pauses that it will have.
func configured(t *testing.T, adjust func(*sim.Config, *g1.Config)) (*sim.Simulator, *[]*sim.Pause) {
	shared, config := sim.DefaultConfig(), g1.DefaultConfig()
	adjust(&shared, &config)
	s, err := g1.New(shared, config)
	require.NoError(t, err)
	var pauses []*sim.Pause
	s.Observe(func(p *sim.Pause) error { pauses = append(pauses, p); return nil }, 0)
	return s, &pauses
}

func TestSystemGC(t *testing.T) {
	for name, c := range map[string]struct {
		disabled, concurrent bool
		want                 []sim.PauseKind
	}{
		"by default":    {want: []sim.PauseKind{sim.Full}},
		"disabled":      {disabled: true},
		"concurrent":    {concurrent: true, want: []sim.PauseKind{sim.Young, sim.Remark, sim.Cleanup}},
		"disabled wins": {disabled: true, concurrent: true},
	} {
		s, pauses := configured(t, func(shared *sim.Config, own *g1.Config) {
			shared.DisableExplicitGC, own.ExplicitGCConcurrent = c.disabled, c.concurrent
		})
		require.NoError(t, s.AllocateCohorts(0, []heap.Cohort{{Size: 64, Count: 1000, Death: heap.Never}}))
		require.NoError(t, s.Request(sim.CollectGlobal))
		var kinds []sim.PauseKind
		for _, p := range *pauses {
			kinds = append(kinds, p.Kind)
		}
		assert.Equal(t, c.want, kinds, name)
	}
}

func TestACycleOnDemandIsNotWaitedFor(t *testing.T) {
	s, pauses := configured(t, func(*sim.Config, *g1.Config) {})
	require.NoError(t, s.AllocateCohorts(0, []heap.Cohort{{Size: 64, Count: 1 << 16, Death: heap.Never}}))
	require.NoError(t, s.Collect(sim.CollectConcurrent))
	require.NoError(t, s.Collect(sim.CollectConcurrent))
	require.Len(t, *pauses, 1, "the second request finds a cycle under way")
	assert.Equal(t, g1.PhaseConcurrentStart, g1.PauseOf((*pauses)[0]).Phase)
}

// 900m calls for 21 workers, the smallest heap for the 2 of its one thread, and 5 threads for 10.
func TestDynamicWorkersRiseAtOnceAndFallByHalves(t *testing.T) {
	for dynamic, want := range map[bool][]int{true: {21, 11, 6, 4, 3, 2, 10}, false: {23, 23, 23, 23, 23, 23, 23}} {
		s, pauses := configured(t, func(shared *sim.Config, own *g1.Config) {
			shared.Heap.Size, shared.Heap.InitialSize, own.MinHeapSize = units.GiB, 900*units.MiB, 8*units.MiB
			shared.Workers, shared.DynamicWorkers = 23, dynamic
		})
		for range 6 {
			require.NoError(t, s.Collect(sim.CollectGlobal))
		}
		for thread := range heap.Thread(5) {
			_, err := s.Allocate(thread, 16, 0)
			require.NoError(t, err)
		}
		require.NoError(t, s.Collect(sim.CollectYoung))
		var used []int
		for _, p := range *pauses {
			used = append(used, p.Workers)
		}
		assert.Equal(t, want, used)
	}
}

// A region of 32m holds 335 of these arrays. JDK 17.0.15 ran out after 1,995 to 2,002, and 25 after 2,664.
func TestTheArchiveKeepsRegionsFromTheProgram(t *testing.T) {
	for name, c := range map[string]struct {
		jdk     int
		sharing bool
		regions int64
	}{
		"two are pinned on 17":              {17, true, 6},
		"none without sharing":              {17, false, 8},
		"JDK 11 has no archive":             {11, true, 8},
		"a full collection frees one on 25": {25, true, 8},
	} {
		s, _ := configured(t, func(shared *sim.Config, own *g1.Config) {
			shared.JDK, shared.Heap.RegionSize, own.ClassSharing = c.jdk, 32*units.MiB, c.sharing
		})
		err := s.AllocateCohorts(0, []heap.Cohort{{Size: 100016, Count: 3000, Death: heap.Never}})
		require.ErrorIs(t, err, sim.ErrOutOfMemory, name)
		assert.EqualValues(t, c.regions*335, s.Clock()/100016, name)
	}
}

func TestOnlyJDK25HasAnOverheadLimit(t *testing.T) {
	for name, c := range map[string]struct {
		jdk, timeLimit, freeLimit int
		limited                   bool
		want                      error
	}{
		"25":                     {25, 50, 2, true, sim.ErrOverheadLimit},
		"25, turned off":         {25, 50, 2, false, nil},
		"25, with time to spare": {25, 100, 2, true, nil},
		"25, with room to spare": {25, 50, 0, true, nil},
		"21":                     {21, 50, 2, true, nil},
	} {
		s, _ := configured(t, func(shared *sim.Config, own *g1.Config) {
			shared.JDK, shared.Heap.Size, own.OverheadLimit = c.jdk, 64*units.MiB, c.limited
			own.GCTimeLimitPercent, own.HeapFreeLimitPercent = c.timeLimit, c.freeLimit
			shared.Cost.MarkRate = 512 * units.MiB // Full collections then take most of the time.
		})
		// The last region fills with objects that live through the young pause, but not through the next.
		err := s.AllocateCohorts(0, []heap.Cohort{{Size: units.KiB, Count: 62 << 10, Death: heap.Never}})
		for i := 0; err == nil && i < 20<<10; i++ {
			err = s.AllocateCohorts(0, []heap.Cohort{{Size: units.KiB, Count: 1, Death: s.Clock() + 600*units.KiB}})
		}
		assert.ErrorIs(t, err, c.want, name)
	}
}

func TestRemarkLeavesEdenOutFromJDK21On(t *testing.T) {
	committed := map[int]units.Bytes{}
	for _, jdk := range []int{17, 21} {
		s, pauses := configured(t, func(shared *sim.Config, own *g1.Config) {
			shared.JDK, shared.Heap.InitialSize = jdk, 200*units.MiB
			own.MinHeapSize, own.YoungSize = 8*units.MiB, 64*units.MiB
			shared.Cost.MarkRate = 512 * units.MiB // Eden then grows before Remark.
		})
		require.NoError(t, s.AllocateCohorts(0, []heap.Cohort{{Size: units.KiB, Count: 12 << 10, Death: heap.Never}}))
		require.NoError(t, s.Collect(sim.CollectConcurrent))
		require.NoError(t, s.AllocateCohorts(0, []heap.Cohort{{Size: units.KiB, Count: 40 << 10}}))
		remark := (*pauses)[1]
		require.Equal(t, sim.Remark, remark.Kind)
		committed[jdk] = remark.CommittedAfter
	}
	assert.InDelta(t, 40, float64(committed[21]/units.MiB), 5, "12m is in use, and at most 70% may be free")
	assert.Greater(t, committed[17], committed[21]+3*units.MiB)
}
