package fit

import (
	"math"
	"slices"
)

// The most phases that a scenario gets, and the fewest pauses in one.
const (
	maxPhases   = 6
	phasePauses = 3
)

// segment cuts a series where its level changes, and returns the end of each part. It makes the
// best cut again and again, then keeps as many as the Bayesian information criterion pays for.
func segment(series []float64) []int {
	n := len(series)
	sums, squares := make([]float64, n+1), make([]float64, n+1)
	for i, y := range series {
		sums[i+1], squares[i+1] = sums[i]+y, squares[i]+y*y
	}
	scatter := func(from, to int) float64 {
		total := sums[to] - sums[from]
		return squares[to] - squares[from] - total*total/float64(to-from)
	}
	floor := 0.01*squares[n] + math.SmallestNonzeroFloat64 // a change under a tenth of the level is no phase
	criterion := func(residual float64, parts int) float64 {
		return float64(n)*math.Log(residual+floor) + 2*float64(parts)*math.Log(float64(n))
	}
	ends, residual := []int{n}, scatter(0, n)
	best, least := ends, criterion(residual, 1)
	for len(ends) < maxPhases {
		cut, gain := bestCut(ends, scatter)
		if cut == 0 {
			break
		}
		ends, residual = slices.Sorted(slices.Values(append(slices.Clone(ends), cut))), residual-gain
		if score := criterion(residual, len(ends)); score < least {
			best, least = ends, score
		}
	}
	return best
}

func bestCut(ends []int, scatter func(from, to int) float64) (cut int, gain float64) {
	from := 0
	for _, to := range ends {
		for at := from + phasePauses; at <= to-phasePauses; at++ {
			if g := scatter(from, to) - scatter(from, at) - scatter(at, to); g > gain {
				cut, gain = at, g
			}
		}
		from = to
	}
	return cut, gain
}
