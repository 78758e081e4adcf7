package fit

import (
	"math"

	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/units"
)

// Simulating a pause costs several times as much as reading it, and a fit simulates up to maxTrials
// times. So the scenario for a long log is tried in excerpts. Each starts from the live set that the
// scenario has at that moment, which is simple because tenured lifetimes are exponential, and so
// have no memory. What the excerpts copy is then scaled up to the length of their phases.

// longLog is the most intervals for which the whole scenario is simulated.
const longLog = 1000

const (
	// settling is the pauses after which survivors of every age are there, and the young size has
	// forgotten the filling of the heap. It is above the greatest age of any built-in collector.
	settling = 25
	// shortestExcerpt is the fewest pauses that are measured in one.
	shortestExcerpt = 20
	// spread is the most excerpts that a phase as long as the whole log gets.
	spread = 4
)

// An excerpt is a scenario that stands for a part of the whole one.
type excerpt struct {
	phases []filePhase
	warmup units.Bytes
	// weight is how many times its pauses count.
	weight float64
	// heldScale, unless it is 0, says that it is there to collect old regions once. It turns the
	// occupancy that the log has after that collection into the mean over the log.
	heldScale float64
}

// budget returns the objects that one trial may allocate: so many for each pause of the log that all
// trials take about three times as long as reading it. A plain log is the quickest to read, and XML
// the slowest.
func (m *model) budget() float64 {
	perPause := 24.0
	switch {
	case m.log.Collector == gclog.Balanced:
		perPause = 80
	case m.basis == gclog.FromHeap:
		perPause = 8
	}
	return perPause * float64(len(m.intervals))
}

// excerpts returns what to simulate for a trial: the whole scenario, unless the log is long.
func (m *model) excerpts(w workload) []excerpt {
	if len(m.intervals) <= longLog {
		return []excerpt{{phases: w.phases, warmup: w.warmup, weight: 1}}
	}
	var excerpts []excerpt
	var fullest float64
	affordable := m.budget() * float64(m.objectSize())
	for i, p := range m.phases {
		flow, share := w.flowOf(i), p.length/m.length
		overhead := w.liveAt(flow.to) + settling*p.eden()
		count := max(1, math.Min(math.Round(spread*share), math.Floor(share*affordable/overhead/spread)))
		length := min(p.length/count, max(shortestExcerpt*p.eden(), share*affordable/count-overhead))
		length = math.Ceil(length/p.eden()) * p.eden()
		for j := range int(count) {
			at := flow.from + (float64(j)+0.5)/count*p.length
			e := m.settledExcerpt(w, i, at, length)
			e.weight = p.length / count
			excerpts, fullest = append(excerpts, e), max(fullest, w.liveAt(at))
		}
	}
	if e, needed := m.peakExcerpt(w, fullest); needed {
		excerpts = append(excerpts, e)
	}
	if e, needed := m.reclaimingExcerpt(w, affordable); needed {
		excerpts = append(excerpts, e)
	}
	return excerpts
}

// settledExcerpt measures a phase for a while, from a given moment.
func (m *model) settledExcerpt(w workload, phase int, at, length float64) excerpt {
	settle := units.Bytes(settling * m.phases[phase].eden())
	fill := m.fill(w, phase, at, 0)
	fill.Collect = true
	measured := w.phaseOf(phase)
	measured.Allocate = settle + units.Bytes(length)
	return excerpt{phases: []filePhase{fill, measured}, warmup: fill.Allocate + settle}
}

// peakExcerpt finds out whether the scenario runs out of memory, if it gets much fuller than in any
// other excerpt.
func (m *model) peakExcerpt(w workload, fullest float64) (e excerpt, needed bool) {
	const margin = 1.1
	for i, p := range m.phases {
		if end := w.flowOf(i).to; w.liveAt(end) > margin*fullest {
			e, needed, fullest = m.settledExcerpt(w, i, end, p.eden()), true, w.liveAt(end)/margin
		}
	}
	return e, needed
}

// reclaimingExcerpt is needed if the log collects old regions too seldom for the other excerpts to
// get that far. It starts with as much garbage as the log's middle such collection found.
func (m *model) reclaimingExcerpt(w workload, affordable float64) (e excerpt, needed bool) {
	if len(m.live) == 0 || m.length/float64(len(m.live)) < affordable/spread/spread || m.real.held() == 0 {
		return e, false
	}
	sample := m.live[len(m.live)/2]
	at, phase := float64(sample.Clock), 0
	for phase < len(m.phases)-1 && w.flowOf(phase).to < at {
		phase++
	}
	// The log's collector began at about that occupancy, and the simulated one must not fall just short.
	occupancy := min(1.1*float64(sample.Before), float64(sample.Before+m.jvm.heap)/2)
	fill := m.fill(w, phase, at, max(0, occupancy-w.liveAt(at)))
	measured := w.phaseOf(phase)
	measured.Allocate = units.Bytes(2 * settling * m.phases[phase].eden())
	scale := float64(m.real.held()) / float64(max(1, sample.Bytes))
	return excerpt{phases: []filePhase{fill, measured}, warmup: fill.Allocate, heldScale: scale}, true
}

// cohort is bytes that are alive at one moment, and the mean of what remains of their lives.
type cohort struct {
	name        string
	bytes, life float64
}

// cohortsAt splits the live set of a moment. Transient lifetimes do have a memory, so they get the
// mean that leaves as much of them after the settling pauses as the curve does.
func (m *model) cohortsAt(w workload, phase int, at float64) []cohort {
	later := at + settling*m.phases[phase].eden()
	var transient, lasting float64
	for _, flow := range w.flows {
		if flow.from < at {
			flow.to = min(flow.to, at)
			transient, lasting = transient+flow.transientAt(at), lasting+flow.transientAt(later)
		}
	}
	life := math.Inf(1)
	if transient > lasting {
		life = (later - at) / math.Log((transient+1)/(max(0, lasting)+1))
	}
	resident := w.stay.resident * w.flows[0].held(at, math.Inf(1))
	return []cohort{
		{"resident", resident, math.Inf(1)},
		{"tenured", w.liveAt(at) - resident - transient, w.stay.mean},
		{"transient", transient, life},
	}
}

// fill is a phase that leaves the live set of a moment, mixed with garbage.
func (m *model) fill(w workload, phase int, at, garbage float64) filePhase {
	size := m.objectSize()
	garbage += float64(size) // a phase cannot be empty
	cohorts := m.cohortsAt(w, phase, at)
	length, total := w.liveAt(at)+garbage, garbage
	populations := []population{{"garbage", garbage, size, "phase"}}
	for _, c := range cohorts {
		bytes := max(0, c.bytes)
		if lives := length / c.life; lives > 0 { // some die while the others are allocated
			bytes *= min(maxMakeUp, lives/-math.Expm1(-lives))
		}
		populations, total = append(populations, population{c.name, bytes, size, exponential(c.life)}), total+bytes
	}
	fill := filePhase{Name: "fill", Allocate: units.Bytes(total).AlignUp(size)}
	for _, p := range populations {
		p.Share /= total
		if p.Share > negligibleShare {
			fill.Populations = append(fill.Populations, p)
		}
	}
	return fill
}

// maxMakeUp bounds how much more of a cohort a fill allocates than it should leave.
const maxMakeUp = 2
