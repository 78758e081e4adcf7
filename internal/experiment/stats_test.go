package experiment

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestMeanUsesStudentsInterval(t *testing.T) {
	e := mean([]float64{1, 2, 3, 4, 5})
	margin := 2.776445 * math.Sqrt(2.5/5) // t at 97.5% with 4 degrees of freedom
	assert.InDelta(t, 3-margin, e.Interval.Low, 1e-5)
	assert.InDelta(t, 3+margin, e.Interval.High, 1e-5)
	assert.Nil(t, mean([]float64{7, 7, 7}).Interval)
}

func TestPairingCancelsTheSeed(t *testing.T) {
	ratio := pairedRatio([]float64{9, 91, 890, 9000}, []float64{10, 100, 1000, 10000})
	assert.InDelta(t, 0.9, ratio.Value, 0.001)
	assert.Equal(t, Lower, judge(*ratio, 1))
	assert.Equal(t, WithinNoise, judge(*pairedRatio([]float64{9, 110, 990}, []float64{10, 100, 1000}), 1))
	assert.Equal(t, Same, judge(*pairedRatio([]float64{0, 5}, []float64{0, 5}), 1))
	assert.Nil(t, pairedRatio([]float64{1, 2}, []float64{0, 2}))
}

func TestShareOfGainNeedsAGain(t *testing.T) {
	assert.Equal(t, &Estimate{Value: 0.25}, shareOfGain([]float64{95}, []float64{80}, []float64{100}))
	assert.Nil(t, shareOfGain([]float64{95}, []float64{100}, []float64{100}), "no gain")
	assert.Nil(t, shareOfGain([]float64{120}, []float64{99.9}, []float64{100}), "next to none")
	assert.Nil(t, shareOfGain([]float64{95}, []float64{110}, []float64{100}), "a loss")
	assert.Nil(t, shareOfGain([]float64{99, 99, 98}, []float64{90, 105, 99}, []float64{100, 100, 100}), "noise")
}

// A 95% interval must hold the truth in 95 experiments of 100.
func TestIntervalsCoverTheTruth(t *testing.T) {
	const trials, seeds = 4000, 5
	random := rand.New(rand.NewPCG(1, 2))
	var ratios, shares float64
	for range trials {
		var baseline, scaled, policy, oracle []float64
		for range seeds {
			cost := 1000 + 100*random.NormFloat64()
			baseline = append(baseline, cost)
			scaled = append(scaled, cost*0.8*math.Exp(0.1*random.NormFloat64()))
			policy = append(policy, cost-60+20*random.NormFloat64())
			oracle = append(oracle, cost-200+20*random.NormFloat64())
		}
		if pairedRatio(scaled, baseline).allows(0.8) {
			ratios++
		}
		share := shareOfGain(policy, oracle, baseline)
		require.NotNil(t, share)
		if share.allows(0.3) {
			shares++
		}
	}
	assert.InDelta(t, 0.95, ratios/trials, 0.012)
	assert.InDelta(t, 0.95, shares/trials, 0.012)
}
