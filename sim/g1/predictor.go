package g1

import "math"

// The weight of the newest sample in HotSpot's decaying averages.
const (
	analyticsWeight = 0.3
	ihopWeight      = 0.05
)

// trustedSamples is how many samples a predictor needs before it believes its own deviation.
const trustedSamples = 5

// predictor forecasts a series by its decaying average, padded with a share of its deviation
// (TruncatedSeq, G1Predictions).
type predictor struct {
	weight, sigma float64
	// jitter is the deviation, as a share of the average, that real samples would have and these lack.
	jitter            float64
	samples           int
	average, variance float64
}

func (p *predictor) add(sample float64) {
	if p.samples++; p.samples == 1 {
		p.average = sample
		return
	}
	// Each product is rounded on its own, so that fused multiply-add cannot change a decision.
	difference := sample - p.average
	step := float64(p.weight * difference)
	p.average += step
	p.variance = (1 - p.weight) * (p.variance + float64(step*difference))
}

func (p *predictor) predict() float64 {
	deviation := math.Hypot(math.Sqrt(p.variance), p.jitter*p.average)
	if p.samples < trustedSamples {
		deviation = max(deviation, p.average*float64(trustedSamples-p.samples)/2)
	}
	return p.average + float64(p.sigma*deviation)
}
