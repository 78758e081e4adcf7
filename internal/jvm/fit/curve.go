package fit

import (
	"math"

	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/optimize"
)

// curve is the share of allocated bytes that is alive at each age, counted in bytes allocated:
//
//	alive(age) = tenured + transient * exp(-(age/scale)^shape)
//
// The rest dies at once. When the tenured share dies is for the live set to say.
type curve struct {
	tenured, transient float64
	scale, shape       float64
}

// point says that the share alive outlived the pause at which it was between from and to old.
type point struct {
	from, to, alive, weight float64
}

// mean returns the mean of alive over a span of ages.
func (c curve) mean(from, to float64) float64 {
	return c.tenured + (c.transientBelow(to)-c.transientBelow(from))/(to-from)
}

// transientBelow returns the transient bytes that are alive and younger than age.
func (c curve) transientBelow(age float64) float64 {
	if c.transient == 0 || age <= 0 {
		return 0
	}
	return c.transientHeld() * mathext.GammaIncReg(1/c.shape, math.Pow(age/c.scale, c.shape))
}

// transientHeld returns the transient bytes that are alive in the long run: their share of the mean lifetime.
func (c curve) transientHeld() float64 {
	return c.transient * c.scale * math.Gamma(1+1/c.shape)
}

// Where a log shows too few ages to decide, the curve leans to one with no jump at age 0 and a
// heavy tail, which is the weak generational hypothesis.
const (
	usualShape = 0.3
	leaning    = 1e-4
)

// The bounds of the search.
const (
	minShape, maxShape = 0.15, 4
	minScale           = 16 // bytes
	maxScaleInEdens    = 32
)

// fitCurve fits by weighted least squares, with a slight penalty for leaving the usual shape. The first
// point is eden's. Past the last point, the transient share may hold about room bytes in the long run,
// so that its tail cannot outgrow the live set.
func fitCurve(points []point, room float64) curve {
	first, last := points[0], points[len(points)-1]
	decode := func(x []float64) curve {
		tenured := first.alive * logistic(x[0])
		return curve{
			tenured:   tenured,
			transient: (1 - tenured) * logistic(x[1]),
			scale:     logScale(minScale, maxScaleInEdens*first.to, logistic(x[2])),
			shape:     logScale(minShape, maxShape, logistic(x[3])),
		}
	}
	misfit := func(x []float64) float64 {
		c := decode(x)
		total := leaning * (math.Pow(math.Log(c.transient+c.tenured), 2) + math.Pow(math.Log(c.shape/usualShape), 2))
		if tail := c.transientHeld() - c.transientBelow(last.to); tail > room {
			total += math.Pow(math.Log(tail/room), 2)
		}
		for _, p := range points {
			total += p.weight * math.Pow((c.mean(p.from, p.to)-p.alive)/first.alive, 2)
		}
		return total
	}
	// One start is a heavy tail, and the other a small share that lives for a few edens.
	starts := [][]float64{{0, 2, 0, -1}, {-1, math.Log(first.alive), 2, 1}}
	best, least := starts[0], math.Inf(1)
	for _, start := range starts {
		result, _ := optimize.Minimize(optimize.Problem{Func: misfit}, start,
			&optimize.Settings{FuncEvaluations: 1500}, &optimize.NelderMead{SimplexSize: 1})
		if result != nil && result.F < least {
			best, least = result.X, result.F
		}
	}
	return decode(best)
}

func logistic(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

// logScale goes from low to high on a logarithmic scale as share goes from 0 to 1.
func logScale(low, high, share float64) float64 { return low * math.Pow(high/low, share) }
