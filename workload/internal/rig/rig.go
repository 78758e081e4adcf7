// Package rig runs workloads for their tests.
package rig

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/balanced"
	"github.com/regionsim/regionsim/sim/g1"
	"github.com/regionsim/regionsim/units"
)

// Rig is a collector and its settings.
type Rig struct {
	sim.Config
	G1 bool
}

// Balanced returns that collector with the verifier on.
func Balanced(heap, region units.Bytes) Rig {
	config := sim.DefaultConfig()
	config.Heap.Size, config.Heap.RegionSize, config.Verify = heap, region, true
	return Rig{Config: config}
}

// G1 returns that collector with the verifier on.
func G1(heap, region units.Bytes) Rig { return Rig{Config: Balanced(heap, region).Config, G1: true} }

// Both runs a subtest under each collector.
func Both(t *testing.T, heap, region units.Bytes, test func(t *testing.T, r Rig)) {
	t.Run("balanced", func(t *testing.T) { test(t, Balanced(heap, region)) })
	t.Run("g1", func(t *testing.T) { test(t, G1(heap, region)) })
}

// Unverified returns the rig with the verifier off.
func (r Rig) Unverified() Rig {
	r.Verify = false
	return r
}

// New returns a fresh simulator.
func (r Rig) New(t testing.TB) *sim.Simulator {
	t.Helper()
	s, err := balanced.New(r.Config, balanced.DefaultConfig())
	if r.G1 {
		s, err = g1.New(r.Config, g1.DefaultConfig())
	}
	require.NoError(t, err)
	return s
}

// Try runs a workload and then a global collection, so the summary's final figures are what is reachable.
func (r Rig) Try(t testing.TB, w sim.Workload) (sim.Summary, error) {
	t.Helper()
	s := r.New(t)
	summary, err := s.Run(t.Context(), w)
	if err != nil || summary.Outcome != sim.OK {
		return summary, err
	}
	err = s.Collect(sim.CollectGlobal)
	return s.Summary(), err
}

// Run is [Rig.Try] for a workload that must complete.
func (r Rig) Run(t testing.TB, w sim.Workload) sim.Summary {
	t.Helper()
	summary, err := r.Try(t, w)
	require.NoError(t, err)
	require.Equal(t, sim.OK, summary.Outcome)
	return summary
}

// Pauses adds up a run's pauses.
func Pauses(summary sim.Summary) (total int) {
	for _, count := range summary.Pauses {
		total += count
	}
	return total
}
