package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

func TestTheFitFindsTheCostsThatMadeTheTimes(t *testing.T) {
	shared := sim.DefaultConfig().Cost
	truth := shared
	truth.ObjectNanos, truth.CopyRate = 2*shared.ObjectNanos, 2*shared.CopyRate
	var seen []observation
	for range 10 {
		for _, work := range []sim.Work{
			{}, {CopiedBytes: units.GiB, CopiedObjects: 1e3}, {CopiedBytes: 32 * units.MiB, CopiedObjects: 1e6},
			{MarkedBytes: 32 * units.MiB, MarkedObjects: 1e6},
		} {
			jobs := []job{{work, 2}}
			seen = append(seen, observe(timeOf(jobs, truth), jobs, shared))
		}
	}
	factors, err := solve(seen)
	require.NoError(t, err)
	changed := map[string]float64{"object_ns": 2, "copy_rate": 0.5}
	for i, term := range terms {
		want, ok := changed[term.key]
		if !ok {
			want = 1 // also for the costs of work that no run did
		}
		assert.InEpsilon(t, want, factors[i], 0.03, term.key)
	}
}
