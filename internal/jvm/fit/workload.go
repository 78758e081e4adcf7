package fit

import (
	"math"
	"sort"

	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/internal/jvm/logged"
	"github.com/regionsim/regionsim/units"
)

// workload is the program that one tuning makes of the model.
type workload struct {
	// flows go with the model's phases.
	flows []inflow
	knots []level
	// spread has the requested collections, if they are too many for a knot each.
	spread []level
	// small and large are the objects that live long.
	small, large []stream
}

// inflow is a span of the allocation clock over which one survival curve holds.
type inflow struct {
	from, to float64
	curve
	bursts bursts
}

// transientAt returns the transient bytes that remain at a moment.
func (f inflow) transientAt(at float64) float64 {
	return f.transientBelow(at-f.from) - f.transientBelow(at-f.to)
}

func (w workload) transientAt(at float64) (bytes float64) {
	for _, flow := range w.flows {
		bytes += flow.transientAt(at)
	}
	return bytes
}

// liveAt returns the bytes that are alive at a moment, but for a batch.
func (w workload) liveAt(at float64) float64 {
	return w.transientAt(at) + held(w.small, at) + held(w.large, at)
}

// batchAt returns the size of the batches that come and go around a moment.
func (w workload) batchAt(at float64) float64 { return w.flows[w.phaseAt(at)].bursts.batch }

// fullest returns the moment at which most is alive.
func (w workload) fullest() (at float64) {
	most := 0.0
	for _, knot := range w.knots {
		if live := w.liveAt(knot.clock) + w.batchAt(knot.clock); live > most {
			at, most = knot.clock, live
		}
	}
	return at
}

// peak returns the most that is alive.
func (w workload) peak() float64 {
	at := w.fullest()
	return w.liveAt(at) + w.batchAt(at)
}

func (w workload) end() float64 { return w.knots[len(w.knots)-1].clock }

// phaseAt returns the index of the model's phase that holds a moment.
func (w workload) phaseAt(at float64) int {
	return sort.Search(len(w.flows)-1, func(i int) bool { return w.flows[i].to > at })
}

// liveSlack is how far, as a share, the scenario's live set may be from a knot's. Lowering it makes
// more objects kept, and fewer turn over.
const liveSlack = 0.02

func (m *model) workload(t tuning) workload {
	var w workload
	live := liveLevels(m.levels, t, m.inherited == 0)
	requested := requests(live)
	if len(requested) > maxRequested {
		w.spread, requested = requested, nil
	}
	w.knots = m.knots(live, requested)
	from := 0.0
	for i, to := range m.phaseEnds() {
		p := m.phases[i]
		var b bursts
		if t.brief {
			b = p.bursts
			b.batch *= t.survival
		}
		even := 1 - b.weight
		c := p.curve(even*t.survival, even*t.tenure, m.tailRoom())
		c.transient, c.tenured = c.transient*(1-p.humongous), c.tenured*(1-p.humongous)
		w.flows, from = append(w.flows, inflow{from, to, c, b}), to
	}
	w.large = m.largeStreams(w)
	w.small = m.smallStreams(w, t)
	return w
}

// demands has one for each step, with the given share and bytes.
func (w workload) demands(of func(phase int, knot level) (share, bytes float64)) []demand {
	var demands []demand
	for i, knot := range w.knots[1:] {
		from := w.knots[i].clock
		share, bytes := of(w.phaseAt((from+knot.clock)/2), knot)
		demands = append(demands, demand{
			from: from, to: knot.clock, share: share, most: 1, bytes: max(0, bytes), slack: liveSlack * knot.total,
		})
	}
	return demands
}

// unnoticed is the bytes that a log may gain or lose in rounding, but never much of its live set.
func (m *model) unnoticed() float64 {
	const most = 0.05
	return min(float64(m.jvm.RegionSize), most*m.fullest)
}

// largeStreams lets large objects die at once unless they are kept, as buffers do.
func (m *model) largeStreams(w workload) []stream {
	demands := w.demands(func(phase int, knot level) (float64, float64) {
		return m.phases[phase].humongous, knot.large
	})
	for i, d := range demands {
		demands[i].slack = max(d.slack, m.unnoticed())
	}
	return newLedger(atOnce, w.knots[0].large, demands).streams
}

// atOnce is the mean lifetime, in bytes, of objects that die as they are born.
const atOnce = 1e-3

// briefTurnover is how many times shorter than they could be the lives of tenured objects are, under a
// tuning that has a resident live set with brief garbage beside it.
const briefTurnover = 8

func (m *model) smallStreams(w workload, t tuning) []stream {
	demands := w.demands(func(phase int, knot level) (float64, float64) {
		// A sample may or may not have caught a batch.
		return w.flows[phase].tenured, knot.total - knot.large - w.transientAt(knot.clock) - w.batchAt(knot.clock)/2
	})
	inherited := w.knots[0].total - w.knots[0].large
	for i, d := range demands {
		demands[i].most = max(0, 1-shareOf(w.large, d.from))
		demands[i].slack = max(d.slack, m.unnoticed())
	}
	// With no sample, the occupancy is only a bound. A curve that was measured says more than that.
	if len(m.samples) == 0 && (m.intervals.HaveAges() || m.log.Collector == gclog.Balanced) {
		return keptWhole(inherited, demands)
	}
	shortest := 2 * m.intervals.MeanEden()
	mean := longestMean(shortest, inherited, demands)
	if t.brief {
		mean = max(shortest, mean/briefTurnover)
	}
	return newLedger(mean, inherited, demands).streams
}

// keptWhole lets nothing die that the survival curves count as tenured.
func keptWhole(inherited float64, demands []demand) []stream {
	streams := []stream{{-1, 0, inherited, forever, forever}}
	for _, d := range demands {
		streams = append(streams, stream{d.from, d.to, min(d.share, d.most), forever, forever})
	}
	return streams
}

// shareOf adds up the streams of the step that starts at a moment.
func shareOf(streams []stream, from float64) (share float64) {
	for _, s := range streams {
		if s.from == from {
			share += s.share
		}
	}
	return share
}

// A scenario allocates about usualObjects objects, unless they would have to be larger than a
// region holds several of. Past maxObjects one run takes minutes.
const (
	usualObjects = 1 << 21
	maxObjects   = 1 << 31
)

func (m *model) objects() float64 { return m.length / float64(m.objectSize()) }

// objectSize is a stand-in: a log counts bytes, not objects.
func (m *model) objectSize() units.Bytes {
	size := logged.PowerOfTwoAbove((units.Bytes(m.length) + m.inherited) / usualObjects)
	size = min(max(size, 64), m.jvm.RegionSize/8)
	// Parallel's PLABs hold a little less than a power of two, so objects of such a size would waste up to half.
	if m.log.Collector == gclog.Parallel && size >= 512 {
		size -= size / 64
	}
	return size
}

// phaseEnds returns the moment at which each of the model's phases ends.
func (m *model) phaseEnds() []float64 {
	var ends []float64
	clock, grain := 0.0, m.grain()
	for _, p := range m.phases {
		clock += p.length
		ends = append(ends, math.Ceil(clock/grain)*grain)
	}
	return ends
}
