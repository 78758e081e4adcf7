package zgc

import (
	"math"

	"github.com/regionsim/regionsim/units"
)

// What the director remembers: the program's allocation rate, and what each generation's collections took.

const (
	// samplesInAHeap is how often the rate is sampled while the program fills the soft maximum.
	samplesInAHeap = 128
	// rateWindow is the samples over which a rate is taken, and the rates that are averaged (ZStatMutatorAllocRate).
	// A shorter one would follow a burst sooner.
	rateWindow = 100
	// bootTime is about what a JVM takes from setting up its heap to its program's first byte. It is part of the
	// first rate. Without it, one early medium page would look like a spike for the next hundred samples.
	bootTime units.Millis = 60
	// newWeight is that of the latest collection in an average (ZStatCycle's alpha).
	newWeight = 0.7
	// oneInAThousand is the deviations that a normal variable passes so seldom, either way (one_in_1000).
	oneInAThousand = 3.290527
)

// Rate is the program's allocation, in bytes of pages a millisecond, stalls included.
type Rate struct {
	// Predicted continues the line through the recent rates.
	Mean, Deviation, Predicted float64
}

type rateMeter struct {
	every units.Bytes
	// pending has been taken since the last sample.
	pending units.Bytes
	sampled units.Millis

	bytes, times, rates []float64
	rate                Rate
}

func (m *rateMeter) add(taken units.Bytes, now units.Millis) {
	if m.pending += taken; m.pending < m.every || now <= m.sampled {
		return
	}
	m.bytes, m.times = slide(m.bytes, float64(m.pending)), slide(m.times, float64(now-m.sampled))
	m.pending, m.sampled = 0, now
	m.rates = slide(m.rates, sum(m.bytes)/sum(m.times))
	m.rate = describe(m.rates)
}

func slide(window []float64, sample float64) []float64 {
	return append(window[max(0, len(window)+1-rateWindow):], sample)
}

func sum(values []float64) (total float64) {
	for _, value := range values {
		total += value
	}
	return total
}

// describe fits a line to the rates by least squares.
func describe(rates []float64) Rate {
	n := float64(len(rates))
	mean, middle := sum(rates)/n, (n-1)/2
	var squares, covariance, spread float64
	for i, rate := range rates {
		x, y := float64(i)-middle, rate-mean
		squares, covariance, spread = squares+float64(y*y), covariance+float64(x*y), spread+float64(x*x)
	}
	described := Rate{Mean: mean, Deviation: math.Sqrt(squares / n), Predicted: mean}
	if spread > 0 {
		described.Predicted += float64(covariance / spread * (n - middle))
	}
	return described
}

// average decays, and starts at its first sample.
type average struct {
	mean, variance float64
	started        bool
}

// add takes a sample that a real machine would have scattered, with a deviation of the given share of it. That adds
// what it would on average to the square of the distance from the mean, which has a part of the scatter too.
func (a *average) add(sample, jitter float64) {
	if !a.started {
		*a = average{mean: sample, started: true}
		return
	}
	d := sample - a.mean
	a.mean += float64(newWeight * d)
	scatter := float64(jitter * sample * jitter * sample * 2 / (2 - newWeight))
	a.variance = (1 - newWeight) * (a.variance + float64(newWeight*(float64(d*d)+scatter)))
}

// padded is a value that one sample in a thousand is further from the mean than.
func (a *average) padded() units.Millis {
	return units.Millis(a.mean + float64(oneInAThousand*math.Sqrt(a.variance)))
}

// generation is the state and the history of one of the two.
type generation struct {
	// current is under way. Marked is an old collection that waits for the young one of its cycle.
	current, marked *collection
	markings        int

	serial, parallel, reclaimed average
	// The rest is of the last collection that ended.
	end                          units.Millis
	live, garbage, heapUsedAfter units.Bytes
	workers                      float64
}

func (g *generation) learn(n *collection, jitter float64) {
	g.current, g.end, g.heapUsedAfter = nil, n.End, n.HeapUsedAfter
	g.live, g.garbage, g.workers = n.Live, n.UsedBefore-n.Live, float64(n.Workers)
	if n.inPhases > 0 {
		g.workers = float64(n.inWorkers / n.inPhases)
	}
	if n.Precleaned && n.Generation == Young { // Neither is like the next minor cycle.
		return
	}
	g.serial.add(float64(max(0, n.End-n.Start-n.inPhases)), 0)
	g.parallel.add(float64(n.inWorkers), jitter)
	g.reclaimed.add(float64(n.Reclaimed), 0)
}
