package sim_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/g1"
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
