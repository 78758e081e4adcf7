package generations

import "math"

// Average is a decaying average that can be padded by its deviation (HotSpot's AdaptivePaddedAverage).
type Average struct {
	// WeightPercent is the weight of the newest sample. While there are few, they all weigh the same.
	WeightPercent int
	// Padding is the number of deviations that Padded adds.
	Padding int
	// ZeroIsNoDeviation lets a sample of 0 lower the mean alone (AdaptivePaddedNoZeroDevAverage).
	ZeroIsNoDeviation bool

	mean, deviation float64
	samples         int
}

// Sample adds a value.
func (a *Average) Sample(value float64) {
	a.samples++
	weight := float64(max(a.WeightPercent, 100/a.samples)) / 100
	// Each product is rounded on its own, so that fused multiply-add cannot change the sum.
	blend := func(old, sample float64) float64 { return float64((1-weight)*old) + float64(weight*sample) }
	a.mean = blend(a.mean, value)
	if value != 0 || !a.ZeroIsNoDeviation {
		a.deviation = blend(a.deviation, math.Abs(value-a.mean))
	}
}

// Mean is 0 before the first sample.
func (a *Average) Mean() float64 { return a.mean }

// Padded returns a value that few samples pass.
func (a *Average) Padded() float64 { return a.mean + float64(float64(a.Padding)*a.deviation) }

// Samples returns how many values were added.
func (a *Average) Samples() int { return a.samples }
