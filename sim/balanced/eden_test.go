package balanced

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/units"
)

const testRegion = 4 * units.MiB

func adaptiveEden(first int) edenSizer {
	config := DefaultConfig()
	config.AdaptiveEden, config.EdenSize = true, units.Bytes(first)*testRegion
	config.MinEdenSize, config.MaxEdenSize = 2*testRegion, 3000*testRegion
	return newEdenSizer(config, testRegion)
}

// settle drives the controller against a made-up program that fills a region in 4 ms, in a heap of
// 4,000 regions. It returns eden's size after each of 2,000 partial collections.
func settle(first int, grown float64, pause func(eden float64) units.Millis) []float64 {
	sizer, clock := adaptiveEden(first), newTiming(DefaultConfig())
	clock.phase = 2000
	var sizes []float64
	var now units.Millis
	for range 2000 {
		eden := float64(sizer.ideal)
		now += units.Millis(4 * eden)
		clock.startPartial(now)
		clock.perPhase = int(4000-eden) / 10
		clock.sinceSweep %= partialsPerStep
		sizer.ideal, _ = sizer.decide(edenLoad{timing: clock, grown: grown, tenure: 4000 - eden})
		clock.endPartial(pause(eden), testRegion, units.Bytes(sizer.ideal)*testRegion)
		now += pause(eden)
		sizes = append(sizes, float64(sizer.ideal))
	}
	return sizes
}

func TestEdenStepsInAGrowingHeap(t *testing.T) {
	for name, c := range map[string]struct {
		eden      int
		gcPercent float64
		pause     units.Millis
		want      int
		reason    string
	}{
		"two regions at least": {8, 9, 10, 10, "too much of the time"},
		"a twentieth":          {101, 9, 10, 107, "too much of the time"},
		"ten regions at most":  {1000, 9, 10, 1010, "too much of the time"},
		"in range":             {100, 3, 10, 100, ""},
		"cheap":                {100, 1, 10, 95, "less memory will do"},
		"a long pause":         {100, 9, 260, 95, "over the target"},
		"the floor":            {3, 1, 10, 2, "less memory will do"},
	} {
		sizer := adaptiveEden(c.eden)
		got, why := sizer.decide(edenLoad{timing: timing{gcPercent: c.gcPercent, latestPause: c.pause}})
		assert.Equal(t, c.want, got, name)
		assert.Contains(t, why.Reason, c.reason, name)
	}
}

func TestEdenInAGrowingHeapSettlesWithinItsShareOfTime(t *testing.T) {
	for _, first := range []int{4, 2000} {
		sizes := settle(first, 0.5, func(float64) units.Millis { return 40 })
		require.Equal(t, sizes[1900], sizes[1999], "it should have stopped moving")
		require.InDelta(t, 3.5, 100*40/(40+4*sizes[1999]), 1.5, "from %d", first)
	}
}

func TestEdenInAGrownHeapGrowsWhilePausesAreShort(t *testing.T) {
	for _, first := range []int{10, 500} {
		sizes := settle(first, 1, func(eden float64) units.Millis { return units.Millis(50 + eden/100) })
		require.Greater(t, sizes[1999], 1000.0)
		require.Equal(t, sizes[1900], sizes[1999], "it should have stopped moving")
	}
}

func TestEdenInAGrownHeapSettlesNearThePauseTargetFromBothSides(t *testing.T) {
	pause := func(eden float64) units.Millis { return units.Millis(40 + eden/4) }
	for _, first := range []int{10, 3000} {
		sizes := settle(first, 1, pause)
		require.InDelta(t, 200, float64(pause(sizes[1999])), 70, "from %d", first)
		require.Equal(t, sizes[1900], sizes[1999], "it should have stopped moving")
	}
}

func TestAFixedEdenNeverSteps(t *testing.T) {
	config := DefaultConfig()
	config.EdenSize = 64 * units.MiB
	sizer := newEdenSizer(config, units.MiB)
	ideal, _ := sizer.decide(edenLoad{timing: timing{gcPercent: 50}})
	require.Equal(t, 64, ideal)
	sizer.fit(10)
	require.Equal(t, 10, sizer.actual)
	sizer.fit(100)
	require.Equal(t, 64, sizer.actual)
}
