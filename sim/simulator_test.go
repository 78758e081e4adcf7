package sim_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/g1"
	"github.com/regionsim/regionsim/units"
)

func newSimulator(t *testing.T) *sim.Simulator {
	s, err := g1.New(sim.DefaultConfig(), g1.DefaultConfig())
	require.NoError(t, err)
	return s
}

func TestARunNeedsAWorkload(t *testing.T) {
	_, err := newSimulator(t).Run(t.Context(), nil)
	require.ErrorContains(t, err, "no workload")
}

func TestAPauseCannotStartWithinAnother(t *testing.T) {
	s := newSimulator(t)
	s.Observe(func(p *sim.Pause) error {
		require.Less(t, p.ID, 2, "the pauses nest")
		require.ErrorIs(t, s.Collect(sim.CollectGlobal), heap.ErrInvalid)
		_, err := s.Allocate(0, 16, 0)
		require.ErrorIs(t, err, heap.ErrInvalid)
		return nil
	}, 0)
	require.NoError(t, s.Collect(sim.CollectYoung))
	require.NoError(t, s.Collect(sim.CollectYoung))
}

func TestAPlanNeedsACollector(t *testing.T) {
	config := sim.DefaultConfig()
	config.Heap.RegionSize = units.MiB
	for _, plan := range []sim.Plan{{}, {New: func(*sim.VM) (sim.Collector, error) { return nil, nil }}} {
		_, err := sim.New(config, plan)
		require.ErrorContains(t, err, "no collector")
	}
}
