package collectionset

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTheLifeTableRecoversACurveFromOneSweep(t *testing.T) {
	for name, alive := range map[string][]float64{
		"steady": {0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2},
		"early":  {0.5, 0.4, 0.35, 0.33, 0.32, 0.32, 0.32, 0.32},
		"sudden": {1, 1, 1, 1, 0.1, 0.1, 0.1, 0.1},
	} {
		var m mortality
		var spans []span
		for i, share := range alive {
			spans = append(spans, span{from: 1, to: 2 + i, deaths: deaths{died: 1 - share, atRisk: 1}})
		}
		m.learn(spans)
		for i, want := range alive {
			require.InDelta(t, want, m.hazards(9).survival(1, 2+i), 0.03, "%s, at age %d", name, 2+i)
		}
	}
}

func TestTheLifeTableDecaysAndExtrapolates(t *testing.T) {
	var m mortality
	m.learn([]span{{from: 0, to: 1, deaths: deaths{died: 100, atRisk: 100}}})
	m.learn([]span{{from: 0, to: 1, deaths: deaths{died: 10, atRisk: 100}}})
	// (0.8*100 + 10) / (0.8*100 + 100)
	require.InDeltaSlice(t, []float64{0, 0.5, 0.25, 0.5 / 3}, []float64(m.hazards(3)), 1e-12)
}
