package tune

import (
	"math"

	"github.com/regionsim/regionsim/internal/observe/report"
)

// tailRanks has the figures that scatter lengthens, each with the share of pauses that are no longer.
var tailRanks = map[string]float64{"pause_p90_ms": 0.9, tailFigure: 0.99, longestFigure: 1, stopFigure: 1}

// scattered returns the length to expect at a rank, if each pause varies about its simulated length
// with the given standard deviation, as a share. Simulated pauses do not vary, and tuning makes many of
// them equally long, so the longest real one is well above the longest simulated.
func scattered(pauses []report.Span, rank, deviation float64) float64 {
	n := float64(len(pauses))
	// This is Blom's estimate of where the kth of n samples falls.
	below := (math.Ceil(rank*n) - 0.375) / (n + 0.25)
	low, high := 0.0, 0.0
	for _, pause := range pauses {
		high = max(high, float64(pause.Length)*(1+6*deviation))
	}
	for range 20 {
		middle, shorter := (low+high)/2, 0.0
		for _, pause := range pauses {
			shorter += math.Erfc((1-middle/float64(pause.Length))/deviation/math.Sqrt2) / 2
		}
		if shorter < below*n {
			low = middle
		} else {
			high = middle
		}
	}
	return high
}
