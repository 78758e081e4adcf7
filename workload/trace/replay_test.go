package trace_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
	"github.com/regionsim/regionsim/workload/internal/rig"
	"github.com/regionsim/regionsim/workload/trace"
)

// lasting allocates 4m, of which the first quarter of a megabyte is alive at exit.
func lasting(t *testing.T) *trace.Trace {
	t.Helper()
	const row = 256 * 1024
	text := "birth,death,size,count\n0,,256,1024\n"
	for birth := row; birth < 16*row; birth += row {
		text += fmt.Sprintf("%d,%d,256,1024\n", birth, birth+row)
	}
	recording, err := trace.Read("lasting.csv", strings.NewReader(text), "")
	require.NoError(t, err)
	return recording
}

func TestARepeatedRecordingLeaksNothing(t *testing.T) {
	r := rig.Balanced(units.MiB, 16*units.KiB)
	once, often := r.Run(t, lasting(t).Replay(trace.Options{})), r.Run(t, lasting(t).Replay(trace.Options{Replays: 9}))
	assert.Equal(t, 9*once.BytesAllocated, often.BytesAllocated)
	assert.Equal(t, []units.Bytes{256 * units.KiB, 256 * units.KiB}, []units.Bytes{once.FinalBytes, often.FinalBytes})
}

func TestAPerturbationMovesThePausesAndNotTheProgram(t *testing.T) {
	size := units.MiB
	added := func(seed uint64, perturb bool) (clocks []units.Bytes) {
		r := rig.Balanced(size, 16*units.KiB)
		r.Seed = seed
		s := r.New(t)
		s.Observe(func(p *sim.Pause) error {
			if p.Cause == sim.CauseExplicit {
				clocks = append(clocks, p.Clock)
			}
			return nil
		}, 0)
		summary, err := s.Run(t.Context(), lasting(t).Replay(trace.Options{Perturb: perturb}))
		require.NoError(t, err)
		require.Equal(t, 4*units.MiB, summary.BytesAllocated)
		return clocks
	}
	assert.Empty(t, added(1, false))
	quarters := map[units.Bytes]int{}
	for seed := range uint64(40) {
		clocks := added(seed, true)
		require.Len(t, clocks, 1)
		require.Equal(t, clocks, added(seed, true))
		quarters[clocks[0]/(units.MiB/4)]++
	}
	assert.Len(t, quarters, 4, "the moment lies anywhere in the first heap's worth of allocation")

	clear(quarters)
	for range 20 {
		size += 16 * units.KiB
		quarters[added(1, true)[0]/(size/4)]++
	}
	assert.Len(t, quarters, 4, "one seed is not early, or late, in every heap")
}
