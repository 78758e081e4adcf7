package fit

import (
	"math"
	"slices"
)

// Long-lived objects are of two sorts. Most of what a program promotes turns over: it dies after an
// exponential time, and makes the garbage that old collections find. Whatever else the live set needs
// is kept, for ever or until the live set falls. A ledger works out both from the knots.

var forever = math.Inf(1)

// stream is a share of the bytes allocated between two moments.
type stream struct {
	from, to, share float64
	// mean is that of its exponential lifetime, and until the moment at which all of it dies. One or
	// both are forever.
	mean, until float64
}

// held returns the bytes that remain at a moment.
func (s stream) held(at float64) float64 {
	if at <= s.from || at >= s.until {
		return 0
	}
	end := min(at, s.to)
	if s.mean == forever {
		return s.share * (end - s.from)
	}
	return s.share * s.mean * math.Exp((end-at)/s.mean) * -math.Expm1((s.from-end)/s.mean)
}

func held(streams []stream, at float64) (bytes float64) {
	for _, s := range streams {
		bytes += s.held(at)
	}
	return bytes
}

// demand is what one step between two knots must do.
type demand struct {
	from, to float64
	// share is the part of its allocation that lives long, as far as the log shows, and most the
	// part that could.
	share, most float64
	// bytes is what must be alive at its end, give or take slack.
	bytes, slack float64
}

// ledger meets demands one after another, with turnover of one mean lifetime.
type ledger struct {
	mean    float64
	streams []stream
	// turnover and kept are the bytes held after the last demand.
	turnover, kept float64
	// strain is how much the mean had to be helped: bytes let go early, and bytes that were too many.
	strain float64
}

// excessWeight makes bytes that outlive the log's count for more than bytes let go early. The first
// are a wrong live set, and the second only a less simple scenario.
const excessWeight = 4

func newLedger(mean, inherited float64, demands []demand) ledger {
	l := ledger{mean: mean}
	if inherited > 0 { // as if all had come in the byte before the log
		l.turnover = min(inherited, demands[0].share*mean)
		l.kept = inherited - l.turnover
		l.streams = []stream{{-1, 0, l.turnover, mean, forever}, {-1, 0, l.kept, forever, forever}}
	}
	for i, reserve := range reserves(demands) {
		l.meet(demands[i], reserve)
	}
	return l
}

// reserves returns what must be kept after each demand, because the later ones grow so fast that
// they could not make up for its death.
func reserves(demands []demand) []float64 {
	reserves := make([]float64, len(demands))
	for i := len(demands) - 1; i > 0; i-- {
		next, d := demands[i], demands[i-1]
		needed := max(reserves[i], next.bytes-next.slack) - next.most*(next.to-next.from)
		reserves[i-1] = max(0, min(needed, d.bytes+d.slack))
	}
	return reserves
}

func (l *ledger) meet(d demand, reserve float64) {
	length := d.to - d.from
	// Raise the share where survival does not account for the growth, as between two full collections.
	share := min(d.most, max(d.share, (d.bytes-d.slack-l.kept-l.turnover)/length))
	earlier := l.turnover * math.Exp(-length/l.mean)
	lasting := stream{d.from, d.to, 1, l.mean, forever}.held(d.to)
	keep := min(share, max(0, reserve-l.kept)/length)
	natural := l.kept + earlier + keep*length + (share-keep)*lasting
	if natural < d.bytes-d.slack {
		missing := d.bytes - d.slack - natural
		more := min(share-keep, missing/max(1, length-lasting))
		raised := min(d.most-share, max(0, missing-more*(length-lasting))/length)
		keep, share = keep+more+raised, share+raised
		l.strain += raised * length
	} else if excess := natural - d.bytes - d.slack; excess > 0 {
		let := min(l.kept, excess+d.slack)
		l.release(let, d.from+length/2)
		l.strain += let + excessWeight*max(0, excess-let)
		keep = min(share, max(0, reserve-l.kept)/length)
		// The live set is better known than the share, which is a mean over a whole phase.
		share = max(keep, share-max(0, excess-let)/lasting)
	}
	l.streams = append(l.streams,
		stream{d.from, d.to, share - keep, l.mean, forever},
		stream{d.from, d.to, keep, forever, forever})
	l.turnover, l.kept = earlier+(share-keep)*lasting, l.kept+keep*length
}

// release ends the lives of the kept bytes that came last, so that start-up data stays.
func (l *ledger) release(bytes, at float64) {
	l.kept -= bytes
	for i := len(l.streams) - 1; i >= 0 && bytes > 0; i-- {
		s := l.streams[i]
		if s.mean < forever || s.until < forever || s.share == 0 {
			continue
		}
		share := min(s.share, bytes/(s.to-s.from))
		l.streams[i].share -= share
		bytes -= share * (s.to - s.from)
		s.share, s.until = share, at
		l.streams = append(l.streams, s)
	}
}

// longestMean returns the longest lifetime of turnover, from shortest up, that meets the demands with
// little more strain than any other.
func longestMean(shortest, inherited float64, demands []demand) float64 {
	const step, tolerated = 1.15, 0.05
	var means, strains []float64
	peak := 0.0
	for _, d := range demands {
		peak = max(peak, d.bytes)
	}
	for mean := shortest; len(means) == 0 || mean < 20*demands[len(demands)-1].to; mean *= step {
		means, strains = append(means, mean), append(strains, newLedger(mean, inherited, demands).strain)
	}
	bound := (1+tolerated)*slices.Min(strains) + tolerated*peak
	for strains[len(means)-1] > bound {
		means = means[:len(means)-1]
	}
	return means[len(means)-1]
}
