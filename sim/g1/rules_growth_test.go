package g1

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/regionsim/regionsim/units"
)

func TestTheLimitOnPauseTimeFallsTo1PercentInASmallHeap(t *testing.T) {
	sizer := sizerFrom(8 * units.MiB) // of 1,024 regions
	for committed, want := range map[int]float64{600: 1.0 / 13, 256: 1.0 / 26, 8: 0.01} {
		assert.InDelta(t, want, sizer.limit(committed), 1e-9, "%d regions", committed)
	}
}

func TestAStepOfGrowthIsAFifthToTwiceTheUsualOne(t *testing.T) {
	sizer := sizerFrom(8 * units.MiB)
	assert.InDelta(t, 20, sizer.growth(100, 0.0001), 1e-9)
	assert.InDelta(t, 200, sizer.growth(100, 0.9), 1e-9)
}
