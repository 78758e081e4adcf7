package fit

import (
	"math"

	"github.com/regionsim/regionsim/internal/jvm/gclog"
)

// inflow is a span of the allocation clock over which one survival curve holds.
type inflow struct {
	from, to float64
	curve
}

// held returns the tenured bytes that remain at a moment, if their lifetimes are exponential with
// the given mean.
func (f inflow) held(at, mean float64) float64 {
	if at <= f.from {
		return 0
	}
	end := min(at, f.to)
	if math.IsInf(mean, 1) {
		return f.tenured * (end - f.from)
	}
	return f.tenured * mean * (math.Exp((end-at)/mean) - math.Exp((f.from-at)/mean))
}

// transientAt returns the transient bytes that remain at a moment.
func (f inflow) transientAt(at float64) float64 {
	return f.transientBelow(at-f.from) - f.transientBelow(at-f.to)
}

// tenure says when long-lived objects die: the share resident of the first phase's never does, as
// a program's start-up data, and the others after an exponential time with the given mean.
type tenure struct {
	resident, mean float64
}

var immortal = tenure{resident: 1, mean: math.Inf(1)}

// fitTenure finds the tenure that best gives the live set, scaled by a factor. With no sample of
// the live set nothing was seen to die. Means are tried on a grid; resident then has a closed form.
func fitTenure(flows []inflow, samples []gclog.LiveSample, factor, eden float64) tenure {
	if len(samples) == 0 {
		return immortal
	}
	tenured := make([]float64, len(samples))
	for i, sample := range samples {
		tenured[i] = factor * float64(sample.Bytes)
		for _, flow := range flows {
			tenured[i] -= flow.transientAt(float64(sample.Clock))
		}
	}
	best, least := immortal, math.Inf(1)
	const step = 1.05
	for mean := 2 * eden; mean < 20*flows[len(flows)-1].to; mean *= step {
		var xx, xy, yy float64 // x is what a resident share of 1 would add, y what is missing without it
		for i, sample := range samples {
			at, y := float64(sample.Clock), tenured[i]
			for _, flow := range flows {
				y -= flow.held(at, mean)
			}
			x := flows[0].held(at, math.Inf(1)) - flows[0].held(at, mean)
			xx, xy, yy = xx+x*x, xy+x*y, yy+y*y
		}
		resident := min(1, max(0, xy/max(1, xx)))
		if misfit := yy - 2*resident*xy + resident*resident*xx; misfit < least {
			best, least = tenure{resident, mean}, misfit
		}
	}
	return best
}

// liveSamplesOf returns none if all are from start-up, which says nothing of later deaths.
func liveSamplesOf(run gclog.Run, length float64) []gclog.LiveSample {
	samples := run.LiveSamples()
	if len(samples) == 0 || float64(samples[len(samples)-1].Clock) < length/20 {
		return nil
	}
	return samples
}

// thinned returns evenly spaced samples, few enough that fitting to them takes no time.
func thinned(samples []gclog.LiveSample) []gclog.LiveSample {
	const most = 256
	if len(samples) <= most {
		return samples
	}
	kept := make([]gclog.LiveSample, most)
	for i := range kept {
		kept[i] = samples[i*(len(samples)-1)/(most-1)]
	}
	return kept
}

// tailRoom gives the transient share at most a quarter of the live set, where that is known.
func (m *model) tailRoom() float64 {
	if len(m.live) == 0 {
		return math.Inf(1)
	}
	var sizes []float64
	for _, sample := range m.live {
		sizes = append(sizes, float64(sample.Bytes))
	}
	return max(1, median(sizes)/4)
}
