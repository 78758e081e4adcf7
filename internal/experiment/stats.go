package experiment

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

const (
	confidence = 0.95
	// leastGain is the least part of the baseline's cost that is worth taking a share of.
	leastGain = 0.01
)

// Estimate is a value and its 95% confidence interval over seeds.
type Estimate struct {
	Value float64 `json:"value"`
	// Interval is nil when the seeds all agree: an interval of no width would claim a precision
	// that was never measured.
	Interval *Interval `json:"interval"`
}

// Interval is a confidence interval.
type Interval struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// allows reports whether the estimate cannot be told from the given value.
func (e Estimate) allows(value float64) bool {
	if e.Interval == nil {
		return e.Value == value
	}
	return e.Interval.Low <= value && value <= e.Interval.High
}

// critical is the two-sided quantile of Student's t for a sample of n.
func critical(n int) float64 {
	return distuv.StudentsT{Sigma: 1, Nu: float64(n - 1)}.Quantile((1 + confidence) / 2)
}

func constant(sample []float64) bool { return slices.Min(sample) == slices.Max(sample) }

// mean returns a sample's mean with Student's interval.
func mean(sample []float64) Estimate {
	if constant(sample) {
		return Estimate{Value: sample[0]}
	}
	centre, deviation := stat.MeanStdDev(sample, nil)
	margin := critical(len(sample)) * stat.StdErr(deviation, float64(len(sample)))
	return Estimate{centre, &Interval{centre - margin, centre + margin}}
}

// pairedRatio returns the geometric mean of the ratios sample[i]/baseline[i], with Student's
// interval on their logarithms. It returns nil if a figure is zero on one side only.
func pairedRatio(sample, baseline []float64) *Estimate {
	logs := make([]float64, len(sample))
	for i := range sample {
		switch {
		case sample[i] == baseline[i]:
		case sample[i] > 0 && baseline[i] > 0:
			logs[i] = math.Log(sample[i] / baseline[i])
		default:
			return nil
		}
	}
	ratio := mean(logs)
	ratio.Value = math.Exp(ratio.Value)
	if ratio.Interval != nil {
		ratio.Interval = &Interval{math.Exp(ratio.Interval.Low), math.Exp(ratio.Interval.High)}
	}
	return &ratio
}

// pairedDifference returns the mean of sample[i]-baseline[i].
func pairedDifference(sample, baseline []float64) Estimate {
	return mean(floats.SubTo(make([]float64, len(sample)), sample, baseline))
}

// shareOfGain returns what a policy saves on the baseline's cost over what the oracle saves, with
// Fieller's interval for a ratio of paired means. It returns nil unless the oracle's saving is
// worth the name and clear of noise. The second is also what keeps that interval bounded.
func shareOfGain(policy, oracle, baseline []float64) *Estimate {
	gain := pairedDifference(baseline, oracle)
	if gain.Value <= leastGain*math.Abs(stat.Mean(baseline, nil)) || gain.allows(0) {
		return nil
	}
	n := len(baseline)
	part, whole := floats.SubTo(make([]float64, n), baseline, policy), floats.SubTo(make([]float64, n), baseline, oracle)
	p, w := stat.Mean(part, nil), stat.Mean(whole, nil)
	if constant(floats.DivTo(make([]float64, n), part, whole)) {
		return &Estimate{Value: p / w}
	}
	scale := critical(n) * critical(n) / float64(n)
	a := w*w - scale*stat.Variance(whole, nil)
	b := p*w - scale*stat.Covariance(part, whole, nil)
	c := p*p - scale*stat.Variance(part, nil)
	root := math.Sqrt(max(0, b*b-a*c))
	return &Estimate{p / w, &Interval{(b - root) / a, (b + root) / a}}
}
