package balanced

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/units"
)

// settle drives the controller against a made-up program until it has had time to converge, and
// returns the sizes of its last ten steps. The heap has 4,000 free regions of 4m.
func settle(first int, pause func(eden float64) float64) []int {
	config := DefaultConfig()
	config.AdaptiveEden, config.EdenSize, config.MinEdenSize, config.MaxEdenSize = true, units.Bytes(first)*4*units.MiB, 8*units.MiB, 12000*units.MiB
	sizer := newEdenSizer(config, 4*units.MiB)
	var sizes []int
	for len(sizes) < 60 {
		if step := sizer.step(false); step > 0 {
			eden := float64(sizer.ideal)
			sizer.move(step, edenLoad{pause: pause(eden), mutator: 4 * eden, markTime: 2000, tenure: 4000 - eden, partialsPerMark: (4000 - eden) / 10})
			sizes = append(sizes, sizer.ideal)
		}
	}
	return sizes[50:]
}

func TestEdenGrowsWhilePausesAreShort(t *testing.T) {
	for _, first := range []int{10, 500} {
		sizes := settle(first, func(eden float64) float64 { return 50 + eden/100 })
		require.Greater(t, sizes[0], 1000)
		require.Equal(t, sizes[0], sizes[9], "it should have stopped moving")
	}
}

func TestEdenSettlesNearThePauseTargetFromBothSides(t *testing.T) {
	for _, first := range []int{10, 3000} {
		pause := func(eden float64) float64 { return 40 + eden/4 }
		sizes := settle(first, pause)
		require.InDelta(t, 200, pause(float64(sizes[0])), 70, "from %d", first)
		require.Equal(t, sizes[0], sizes[9], "it should have stopped moving")
	}
}

func TestAFixedEdenNeverSteps(t *testing.T) {
	config := DefaultConfig()
	config.EdenSize = 64 * units.MiB
	sizer := newEdenSizer(config, units.MiB)
	require.Zero(t, sizer.step(true))
	sizer.fit(10)
	require.Equal(t, 10, sizer.actual)
	sizer.fit(100)
	require.Equal(t, 64, sizer.actual)
}
