package tune

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/regionsim/regionsim/internal/observe/report"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

func TestScatteredPausesAreAsLongAsInRandomDraws(t *testing.T) {
	const deviation, draws = 0.25, 500
	random := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{1, 30, 300} {
		var pauses []report.Span
		for i := range n {
			pauses = append(pauses, report.Span{Length: units.Millis(10 - 3*(i%3))})
		}
		for name, rank := range tailRanks {
			mean := 0.0
			for range draws {
				var lengths []float64
				for _, pause := range pauses {
					lengths = append(lengths, float64(pause.Length)*(1+deviation*random.NormFloat64()))
				}
				slices.Sort(lengths)
				mean += lengths[int(math.Ceil(rank*float64(n)))-1] / draws
			}
			assert.InEpsilon(t, mean, scattered(pauses, rank, deviation), 0.04, "%s of %d", name, n)
		}
	}
	assert.Zero(t, scattered(nil, 1, deviation))
}

func TestAnOutlierCountsInTheRanksThatItReaches(t *testing.T) {
	o := outcome{figures: map[string]float64{"pause_p50_ms": 5, "pause_p90_ms": 6, tailFigure: 7, longestFigure: 8}}
	o.summary.PauseCount = 6
	o.allowForOutliers([]sim.Outlier{{Every: 20, Delay: 10}, {Every: 500, Delay: 40}})
	want := map[string]float64{"pause_p50_ms": 5, "pause_p90_ms": 6, tailFigure: 15, longestFigure: 45}
	assert.Equal(t, want, o.figures)
}
