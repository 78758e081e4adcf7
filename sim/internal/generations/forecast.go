package generations

import (
	"math"

	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// Forecast is a decaying average of the bytes promoted, padded by its deviation (HotSpot's
// AdaptivePaddedNoZeroDevAverage).
type Forecast struct {
	// WeightPercent is the weight of the newest sample, once there are enough (AdaptiveSizePolicyWeight).
	WeightPercent int
	// Padding is the number of deviations added (PromotedPadding).
	Padding int

	average, deviation float64
	samples            int
}

func (f *Forecast) sample(promoted units.Bytes) {
	f.samples++
	weight := float64(max(f.WeightPercent, 100/f.samples)) / 100
	// Each product is rounded on its own, so that fused multiply-add cannot change the sum.
	blend := func(old, sample float64) float64 { return float64((1-weight)*old) + float64(weight*sample) }
	f.average = blend(f.average, float64(promoted))
	if promoted != 0 {
		f.deviation = blend(f.deviation, math.Abs(float64(promoted)-f.average))
	}
}

func (f *Forecast) padded() units.Bytes {
	return units.Bytes(f.average + float64(float64(f.Padding)*f.deviation))
}

func (f *Forecast) inputs() []sim.Quantity {
	return []sim.Quantity{sim.InBytes("average promotion", units.Bytes(f.average)), sim.InBytes("padded", f.padded())}
}
