package sim_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/g1"
	"github.com/regionsim/regionsim/units"
)

func TestEachTermOfAPauseIsSharedByTheWorkers(t *testing.T) {
	cost := sim.CostModel{
		Pause: 1, Region: 0.5, CopyRate: 1000, MarkRate: 500, TouchRate: 250,
		ObjectNanos: 1e3, CardNanos: 2e3, RefillNanos: 4e3,
	}
	for name, work := range map[string]sim.Work{ // each is 8 ms for one worker
		"regions": {Regions: 16}, "copied": {CopiedBytes: 8}, "marked": {MarkedBytes: 4}, "fresh": {TouchedBytes: 2},
		"objects": {CopiedObjects: 8000}, "cards": {Cards: 4000}, "refills": {Refills: 2000},
	} {
		assert.InDelta(t, 1+8, float64(cost.PauseTime(work, 1)), 1e-9, name)
		assert.InDelta(t, 1+2, float64(cost.PauseTime(work, 4)), 1e-9, name)
	}
}

func TestStartUpIsHalfOverAtItsSizeAndThreeQuartersAtThreeTimesThat(t *testing.T) {
	cost := sim.CostModel{AllocationRate: 1000, Startup: 400, StartupSize: 50}
	assert.InDelta(t, 50+200, float64(cost.MutatorTime(50)), 1e-9)
	assert.InDelta(t, 150+300, float64(cost.MutatorTime(150)), 1e-9)
}

// Marking takes a millisecond for each KiB, and the barrier one for each store. Pauses are free.
func TestMarkingAndBarriersCountAsGCWorkButTakeNoTime(t *testing.T) {
	shared, config := sim.DefaultConfig(), g1.DefaultConfig()
	shared.Cost = sim.CostModel{
		AllocationRate: 1000 * units.KiB, MarkRate: 1000 * units.KiB, CopyRate: 1024 * units.TiB, BarrierNanos: 1e6,
	}
	config.IHOPPercent, config.MaxTenuringThreshold = 0, 0
	s, err := g1.New(shared, config)
	require.NoError(t, err)
	live, err := s.Allocate(0, 20*units.KiB, 1)
	require.NoError(t, err)
	require.NoError(t, s.AddRoot(0, live))
	for range 3 {
		require.NoError(t, s.Store(live, 0, live))
	}
	require.NoError(t, s.Collect(sim.CollectYoung)) // promotes it
	require.NoError(t, s.Collect(sim.CollectYoung)) // starts marking
	require.NoError(t, s.AllocateCohorts(0, []heap.Cohort{{Size: units.KiB, Count: 40}}))
	require.NoError(t, s.Collect(sim.CollectYoung))
	assert.InDelta(t, 20+10+3, float64(s.Summary().GCCPU), 0.001, "half as much again rebuilds remembered sets")
	assert.InDelta(t, 20+40, float64(s.Now()), 0.001)
}

func TestAnOutlierDelaysOnePauseInTheMiddleOfEachPeriod(t *testing.T) {
	config := sim.DefaultConfig()
	config.Cost = sim.CostModel{
		AllocationRate: 1, MarkRate: 1, CopyRate: 1, Pause: 1,
		Outliers: []sim.Outlier{{Every: 8, Delay: 50}, {Every: 4, Delay: 10}},
	}
	simulator, err := g1.New(config, g1.DefaultConfig())
	require.NoError(t, err)
	var lengths []units.Millis
	simulator.Observe(func(p *sim.Pause) error {
		lengths = append(lengths, p.Duration)
		return nil
	}, 0)
	for range 8 {
		require.NoError(t, simulator.Collect(sim.CollectYoung))
	}
	assert.Equal(t, []units.Millis{1, 1, 1, 11, 51, 1, 1, 11}, lengths)
}
