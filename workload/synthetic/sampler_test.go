package synthetic

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/regionsim/regionsim/units"
)

// The table must not bend a distribution anywhere, least of all in its tail: a few long-lived
// objects are most of what a collector copies.
func TestDrawsFollowTheirDistribution(t *testing.T) {
	const draws, k = 1_000_000, 1024
	rare := Distribution{Mixture: []Component{
		{Weight: 9999, Distribution: Distribution{Exponential: &Exponential{k}}},
		{Weight: 1, Distribution: Distribution{Immortal: true}},
	}}
	curve := Distribution{Survival: []SurvivalPoint{{0, 0.5}, {1000, 0.1}, {9000, 0.1}, {11000, 0.02}}}
	for name, c := range map[string]struct {
		distribution Distribution
		above        func(float64) float64
		at           []units.Bytes
	}{
		"uniform": {
			Distribution{Uniform: &Uniform{k, 9 * k}}, distuv.Uniform{Min: k, Max: 9 * k}.Survival,
			[]units.Bytes{k - 1, 2 * k, 9*k - 4, 9 * k},
		},
		"exponential": {
			Distribution{Exponential: &Exponential{k}}, distuv.Exponential{Rate: 1.0 / k}.Survival,
			[]units.Bytes{10, k, 5 * k, 8 * k, 10 * k},
		},
		"lognormal": {
			Distribution{LogNormal: &LogNormal{48, 1}}, distuv.LogNormal{Mu: math.Log(48), Sigma: 1}.Survival,
			[]units.Bytes{8, 48, 500, 2500},
		},
		"weibull": {
			Distribution{Weibull: &Weibull{k * k, 0.3}}, distuv.Weibull{K: 0.3, Lambda: k * k}.Survival, []units.Bytes{
				5, k * k, 200 * k * k, 2000 * k * k,
			},
		},
		"pareto": {
			Distribution{Pareto: &Pareto{k, 0.8}}, distuv.Pareto{Xm: k, Alpha: 0.8}.Survival, []units.Bytes{
				k - 1, 3 * k, k * k, 200 * k * k,
			},
		},
		"rare part": {
			rare, func(x float64) float64 { return 1e-4 + 0.9999*math.Exp(-x/k) }, []units.Bytes{k, 7 * k, forever - 1},
		},
		"clamped": {
			Distribution{Exponential: &Exponential{k}, Min: 100, Max: 2000},
			steps(99, 1, 1999, math.Exp(-1999.5/k), 2000, 0), []units.Bytes{99, 1999, 2000},
		},
		"survival": {
			curve, steps(0, 0.4998, 500, 0.2998, 5000, 0.1, 10000, 0.06, 1e9, 0.02),
			[]units.Bytes{0, 500, 5000, 10000, 1e9},
		},
	} {
		pieces, err := c.distribution.pieces("", 0)
		require.NoError(t, err)
		s, random := newSampler(newLaw(pieces)), rand.NewPCG(1, 2)
		above := make([]float64, len(c.at))
		for range draws {
			value := s.draw(random)
			for i, at := range c.at {
				if value > at {
					above[i]++
				}
			}
		}
		for i, at := range c.at {
			p := c.above(float64(at) + 0.5) // draws are rounded to a byte
			assert.InDelta(t, draws*p, above[i], 4*math.Sqrt(draws*p*(1-p)), "%s above %d", name, at)
		}
	}
}

// steps makes a function from pairs of a whole number and its value.
func steps(pairs ...float64) func(float64) float64 {
	values := map[float64]float64{}
	for i := 0; i < len(pairs); i += 2 {
		values[pairs[i]] = pairs[i+1]
	}
	return func(x float64) float64 { return values[math.Floor(x)] }
}

func TestDeathsComeInOrder(t *testing.T) {
	var d deaths
	for _, at := range rand.New(rand.NewPCG(1, 2)).Perm(100) {
		d.push(death{at: units.Bytes(at)})
	}
	for at := range units.Bytes(100) {
		require.False(t, d.due(at-1))
		require.Equal(t, at, d.pop().at)
	}
	require.Empty(t, d)
}
