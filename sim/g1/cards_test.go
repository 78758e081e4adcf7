package g1_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/g1"
	"github.com/regionsim/regionsim/units"
)

func TestACardInSeveralRememberedSetsIsScannedOnce(t *testing.T) {
	s, pauses := start(t, 17, func(c *g1.Config) { c.YoungSize, c.SurvivorRatio = 64*units.KiB, 1 })
	table, err := s.Allocate(0, 1040, 256) // two cards
	require.NoError(t, err)
	require.NoError(t, s.AddRoot(0, table))
	require.NoError(t, s.Collect(sim.CollectGlobal))
	for i := range 12 { // three regions of them, and both cards point into each
		entry, err := s.Allocate(0, 1000, 0)
		require.NoError(t, err)
		require.NoError(t, s.Store(table, i, entry))
		require.NoError(t, s.Store(table, 128+i, entry))
	}
	for range 6 {
		require.NoError(t, s.Collect(sim.CollectYoung))
		require.EqualValues(t, 2, (*pauses)[len(*pauses)-1].Work.Cards)
	}
}
