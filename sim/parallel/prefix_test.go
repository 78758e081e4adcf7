package parallel

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/regionsim/regionsim/sim/internal/generations"
)

// marked is an old generation of 100m with a little dead wood at its bottom, and much above that.
func marked(count int) generations.Marked {
	return generations.Marked{Capacity: 100 * m, Count: count, Stretches: []generations.Stretch{
		{Live: 20 * m, Dead: m / 2}, {Live: 20 * m, Dead: m / 2}, {Live: m, Dead: 3 * m}, {Live: 9 * m, Dead: 30 * m},
	}}
}

// Leaving two stretches frees 33m for 40m + 1.25 × 10m of work. One gives 33.5 for 57.5, and three 30 for 52.25.
func TestDensePrefixHasTheBestReturnUpTo21(t *testing.T) {
	assert.Equal(t, 2, newCompactor(DefaultConfig(), false).densePrefix(marked(1)).Stretches)
	assert.Equal(t, 3, newCompactor(DefaultConfig(), true).densePrefix(marked(1)).Stretches, "25 leaves up to 5%")
}

func TestLimitOnDeadWoodFollowsDensity(t *testing.T) {
	c := newCompactor(DefaultConfig(), false)
	assert.InDelta(t, 0.0985, c.deadWoodShare(0.5), 0.0001)
	assert.InDelta(t, 0.01, c.deadWoodShare(1), 0.0001)

	// Leaving the first stretch would free 46m for 40.25m of work, against 57m for 50m, but 11m is over the limit.
	sparse := generations.Marked{Capacity: 100 * m, Count: 1, Stretches: []generations.Stretch{
		{Live: 39 * m, Dead: 11 * m}, {Live: m / 2, Dead: m}, {Live: m / 2, Dead: 45 * m},
	}}
	assert.Zero(t, c.densePrefix(sparse).Stretches)
}

func TestWhichCollectionsLeaveNoDeadWood(t *testing.T) {
	for modern, want := range map[bool][]int{false: {3, 24, 45}, true: {21, 42}} {
		c := newCompactor(DefaultConfig(), modern)
		var maximal []int
		for count := 1; count <= 50; count++ {
			if c.densePrefix(marked(count)).Stretches == 0 {
				maximal = append(maximal, count)
			}
		}
		assert.Equal(t, want, maximal)
	}
	overflowing := marked(1)
	overflowing.Overflows = true
	assert.Zero(t, newCompactor(DefaultConfig(), false).densePrefix(overflowing).Stretches)
}
