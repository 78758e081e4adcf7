package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/simtest"
)

func TestTheCompactorKeepsEveryInvariant(t *testing.T) {
	reached := simtest.Check(t, simtest.Options{Collector: definition()})
	for _, event := range []string{"snapshot", "stall", "out-of-memory"} {
		assert.Positive(t, reached[event], event)
	}
}

func TestALateStartIsPaidForInStalls(t *testing.T) {
	run := func(percent string) scenario.Measurement {
		s := scenario.Default()
		require.NoError(t, s.AddCollector(definition()))
		s, err := s.Load("../collector/queue.yaml")
		require.NoError(t, err)
		require.NoError(t, s.Set("collector", name))
		require.NoError(t, s.Set(name+".start_percent", percent))
		run, err := s.NewRun()
		require.NoError(t, err)
		m, err := run.Measure(t.Context())
		require.NoError(t, err)
		require.Equal(t, sim.OK, m.Outcome)
		return m
	}
	early, late := run("50"), run("100")
	assert.Zero(t, early.AllocationStalls)
	assert.Positive(t, late.AllocationStalls)
	assert.Greater(t, early.MajorCycles, late.MajorCycles)
	assert.Greater(t, early.GCCPU, late.GCCPU)
}
