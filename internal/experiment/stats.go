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

// Estimate is a value and its 95% confidence interval.
type Estimate struct {
	Value float64 `json:"value"`
	// Interval is nil when the runs all agree: an interval of no width would claim a precision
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

// critical is the two-sided quantile of Student's t with some degrees of freedom.
func critical(freedom float64) float64 {
	return distuv.StudentsT{Sigma: 1, Nu: freedom}.Quantile((1 + confidence) / 2)
}

func constant(sample []float64) bool { return slices.Min(sample) == slices.Max(sample) }

// mean returns a sample's mean with Student's interval.
func mean(sample []float64) Estimate {
	if constant(sample) {
		return Estimate{Value: sample[0]}
	}
	centre, deviation := stat.MeanStdDev(sample, nil)
	margin := critical(float64(len(sample)-1)) * stat.StdErr(deviation, float64(len(sample)))
	return Estimate{centre, &Interval{centre - margin, centre + margin}}
}

// crossedMean returns the mean of a table that has a row for each heap size and a column for each seed. Both
// count as random samples. So more seeds cannot hide what depends on the size, nor more sizes what depends
// on the seed.
//
// This is the two-way model with random effects, and Satterthwaite's degrees of freedom. Unless the seeds
// have an effect that lasts across the sizes, it comes to Student's interval for the means of the rows.
func crossedMean(table [][]float64) Estimate {
	if len(table) == 1 {
		return mean(table[0])
	}
	sizes, seeds := float64(len(table)), float64(len(table[0]))
	bySize, bySeed := make([]float64, len(table)), make([]float64, len(table[0]))
	for i, row := range table {
		bySize[i] = stat.Mean(row, nil)
		floats.AddScaled(bySeed, 1/sizes, row)
	}
	if constant(bySeed) {
		return mean(bySize)
	}
	centre, residue := stat.Mean(bySize, nil), 0.0
	for i, row := range table {
		for j, value := range row {
			unexplained := value - bySize[i] - bySeed[j] + centre
			residue += unexplained * unexplained
		}
	}
	// The mean squares of the analysis of variance.
	ofSizes, ofSeeds := seeds*stat.Variance(bySize, nil), sizes*stat.Variance(bySeed, nil)
	ofBoth := residue / (sizes - 1) / (seeds - 1)
	if ofSeeds <= ofBoth {
		return mean(bySize)
	}
	total := ofSizes + ofSeeds - ofBoth
	freedom := total * total /
		(ofSizes*ofSizes/(sizes-1) + ofSeeds*ofSeeds/(seeds-1) + ofBoth*ofBoth/(sizes-1)/(seeds-1))
	margin := critical(max(freedom, min(sizes, seeds)-1)) * math.Sqrt(total/sizes/seeds)
	return Estimate{centre, &Interval{centre - margin, centre + margin}}
}

// exp turns an estimate of a logarithm into one of the ratio.
func (e Estimate) exp() *Estimate {
	ratio := Estimate{Value: math.Exp(e.Value)}
	if e.Interval != nil {
		ratio.Interval = &Interval{math.Exp(e.Interval.Low), math.Exp(e.Interval.High)}
	}
	return &ratio
}

// logRatios returns the logarithms of sample[i]/baseline[i], or nil if a figure is zero on one side only.
func logRatios(sample, baseline []float64) []float64 {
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
	return logs
}

func differences(sample, baseline []float64) []float64 {
	return floats.SubTo(make([]float64, len(sample)), sample, baseline)
}

// pairedRatio returns the geometric mean of the ratios sample[i]/baseline[i], with Student's
// interval on their logarithms. It returns nil if a figure is zero on one side only.
func pairedRatio(sample, baseline []float64) *Estimate {
	logs := logRatios(sample, baseline)
	if logs == nil {
		return nil
	}
	return mean(logs).exp()
}

// pairedDifference returns the mean of sample[i]-baseline[i].
func pairedDifference(sample, baseline []float64) Estimate {
	return mean(differences(sample, baseline))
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
	part, whole := differences(baseline, policy), differences(baseline, oracle)
	p, w := stat.Mean(part, nil), stat.Mean(whole, nil)
	if constant(floats.DivTo(make([]float64, n), part, whole)) {
		return &Estimate{Value: p / w}
	}
	scale := math.Pow(critical(float64(n-1)), 2) / float64(n)
	a := w*w - scale*stat.Variance(whole, nil)
	b := p*w - scale*stat.Covariance(part, whole, nil)
	c := p*p - scale*stat.Variance(part, nil)
	root := math.Sqrt(max(0, b*b-a*c))
	return &Estimate{p / w, &Interval{(b - root) / a, (b + root) / a}}
}
