package balanced_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/balanced"
	"github.com/regionsim/regionsim/units"
)

// The live set leaves 2.5 of 128 regions, so a global collection frees 2% of the heap at most.
func TestExcessiveGC(t *testing.T) {
	for name, c := range map[string]struct {
		on      bool
		percent float64
		want    error
	}{"on": {true, 95, sim.ErrOverheadLimit}, "off": {false, 95, nil}, "out of reach": {true, 100, nil}} {
		s, _ := start(t, 1, func(own *balanced.Config) { own.ExcessiveGC, own.ExcessiveGCPercent = c.on, c.percent })
		err := s.AllocateCohorts(0, []heap.Cohort{{Size: 512, Count: 125*8 + 4, Death: heap.Never}})
		require.NoError(t, err)
		for i := 0; err == nil && i < 600; i++ {
			err = s.AllocateCohorts(0, []heap.Cohort{{Size: 512, Count: 1, Death: s.Clock() + 4*units.KiB}})
		}
		assert.ErrorIs(t, err, c.want, name)
	}
}
