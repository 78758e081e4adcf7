package sim_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// churn keeps some of 16 regions alive, and then allocates 64 regions of garbage.
func churn(t *testing.T, liveRegions int64, limit sim.OverheadLimit) (*sim.Simulator, error) {
	config := sim.DefaultConfig()
	config.Heap.Size, config.Heap.RegionSize, config.OverheadLimit = 16*units.MiB, units.MiB, limit
	config.Cost.MarkRate, config.Cost.MarkObjectNanos = 512*units.MiB, 0
	s, err := sim.New(config, sim.Plan{New: func(vm *sim.VM) (sim.Collector, error) { return markCompact{vm}, nil }})
	require.NoError(t, err)
	return s, s.AllocateCohorts(0, []heap.Cohort{{Size: units.KiB, Count: liveRegions << 10, Death: heap.Never}, {Size: units.KiB, Count: 64 << 10}})
}

// With 15 regions alive, a pause marks for 15.2 ms and buys the mutator 3.9 ms: 80% goes to GC, and 6% is free.
func TestOverheadLimit(t *testing.T) {
	for name, c := range map[string]struct {
		live    int64
		limit   sim.OverheadLimit
		pauses  int
		warning string
	}{
		"a roomy heap":    {live: 8, limit: sim.OverheadLimit{GCPercent: 50, FreePercent: 100}, pauses: 7},
		"off by default":  {live: 15, limit: sim.DefaultConfig().OverheadLimit, pauses: 63, warning: "thrashing"},
		"under the limit": {live: 15, limit: sim.OverheadLimit{GCPercent: 85, FreePercent: 100}, pauses: 63, warning: "thrashing"},
		"enough is free":  {live: 15, limit: sim.OverheadLimit{GCPercent: 75, FreePercent: 5}, pauses: 63, warning: "thrashing"},
		// The first pause comes after a long run of the mutator, and starts no streak.
		"over the limit": {live: 15, limit: sim.OverheadLimit{GCPercent: 75, FreePercent: 7}, pauses: 6, warning: "limit exceeded"},
	} {
		t.Run(name, func(t *testing.T) {
			s, err := churn(t, c.live, c.limit)
			assert.Equal(t, c.pauses, s.PauseCount())
			if c.warning == "limit exceeded" {
				assert.ErrorIs(t, err, sim.ErrOutOfMemory)
				assert.Equal(t, sim.OutOfMemory, s.Summary().Outcome)
			} else {
				assert.NoError(t, err)
			}
			if c.warning == "" {
				assert.Empty(t, s.Warnings())
				return
			}
			require.Len(t, s.Warnings(), 1)
			assert.Contains(t, s.Warnings()[0], c.warning)
		})
	}
}
