package balanced

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

// Partial collections take half of the time, so every step that eden is allowed makes it larger.
func TestInTheLastTenthOfGrowthEdenStepsOnlyAfterAPhaseAndEvery16Collections(t *testing.T) {
	for name, c := range map[string]struct {
		grown      float64
		sinceSweep int
		justSwept  bool
		steps      bool
	}{
		"before the last tenth": {0.89, 8, false, true},
		"the 8th collection":    {0.91, 8, false, false},
		"the 16th collection":   {0.91, 16, false, true},
		"after a phase":         {0.91, 8, true, true},
	} {
		sizer := adaptiveEden(100)
		clock := timing{gcPercent: 50, pause: 10, latestPause: 10, interval: 20, sinceSweep: c.sinceSweep}
		got, _ := sizer.decide(edenLoad{timing: clock, grown: c.grown, justSwept: c.justSwept, tenure: 1000})
		assert.Equal(t, c.steps, got > 100, name)
	}
}
