package report

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/regionsim/regionsim/units"
)

// naiveMMU slides the window over a run that is paused or not in each whole millisecond.
func naiveMMU(paused []bool, window int) float64 {
	worst := 0
	for start := 0; start+window <= len(paused); start++ {
		count := 0
		for _, stopped := range paused[start : start+window] {
			if stopped {
				count++
			}
		}
		worst = max(worst, count)
	}
	return 1 - float64(worst)/float64(window)
}

func TestUtilizationMatchesANaiveTwin(t *testing.T) {
	boundedWasLower := false
	rapid.Check(t, func(t *rapid.T) {
		const start = 1000
		timeline := Timeline{Start: start}
		paused := make([]bool, rapid.IntRange(1, 9).Draw(t, "first gap"))
		for range rapid.IntRange(0, 12).Draw(t, "pauses") {
			length := rapid.IntRange(0, 6).Draw(t, "length")
			timeline.Pauses = append(timeline.Pauses, Span{units.Millis(start + len(paused)), units.Millis(length)})
			for range length {
				paused = append(paused, true)
			}
			paused = append(paused, make([]bool, rapid.IntRange(0, 15).Draw(t, "gap"))...)
		}
		timeline.End = units.Millis(start + len(paused))

		bounded := 1.0
		for window := len(paused); window > 0; window-- {
			minimum := naiveMMU(paused, window)
			bounded = min(bounded, minimum)
			require.InDelta(t, minimum, timeline.MMU(units.Millis(window)), 1e-9, "MMU(%d)", window)
			require.InDelta(t, bounded, timeline.BMU(units.Millis(window)), 1e-9, "BMU(%d)", window)
			boundedWasLower = boundedWasLower || bounded < minimum
		}
	})
	assert.True(t, boundedWasLower, "no case told the two curves apart")
}

func TestWindowLongerThanTheRunIsCutToIt(t *testing.T) {
	timeline := Timeline{End: 50, Pauses: []Span{{10, 5}, {40, 5}}}
	assert.InDelta(t, 0.8, timeline.MMU(1000), 1e-12)
	assert.InDelta(t, 0.8, timeline.BMU(1000), 1e-12)
	assert.InDelta(t, 1, Timeline{}.BMU(10), 0)
}

func TestCurveRunsFromZeroToTheWholeRunsShare(t *testing.T) {
	curve := Timeline{End: 50, Pauses: []Span{{10, 4}, {20, 1}}}.Curve(20)
	require.Len(t, curve, 20)
	assert.Equal(t, Utilization{Window: 2}, curve[0])
	assert.Equal(t, Utilization{Window: 50, Minimum: 0.9, Bounded: 0.9}, curve[19])
	assert.Empty(t, Timeline{}.Curve(20))
}

func TestPercentileIsTheNearestRank(t *testing.T) {
	sorted := []units.Millis{1, 2, 3, 4, 5, 6, 7, 8, 9, 10}
	for percent, want := range map[float64]units.Millis{0: 1, 50: 5, 70: 7, 90: 9, 91: 10, 100: 10} {
		assert.InDelta(t, float64(want), float64(Percentile(sorted, percent)), 0, "p%v", percent)
	}
	assert.Zero(t, Percentile(nil, 50))
}

func BenchmarkBMUOfAMillionPauses(b *testing.B) {
	var timeline Timeline
	for i := range 1_000_000 {
		timeline.Pauses = append(timeline.Pauses, Span{Start: timeline.End, Length: units.Millis(1 + i*i%7)})
		timeline.End += units.Millis(8 + i*i%1009)
	}
	for b.Loop() {
		timeline.BMU(100)
	}
}
