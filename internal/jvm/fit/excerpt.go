package fit

import (
	"math"

	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/units"
)

// Simulating a pause costs several times as much as reading it, and a fit simulates up to maxTrials
// times. So the scenario for a long log is tried in excerpts. Each starts from the live set that the
// scenario has at that moment. What the excerpts copy is then scaled up to the length of their phases.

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

// A long log's best trial is run whole for the check, unless it has more intervals or objects than
// these. Each stands for a few seconds.
const (
	wholeIntervals = 10_000
	wholeObjects   = 1 << 25
)

func (m *model) canRunWhole() bool {
	return len(m.intervals) <= wholeIntervals && m.objects() <= wholeObjects
}

// An excerpt is a scenario that stands for a part of the whole one.
type excerpt struct {
	window
	// weight is the allocation that it stands for.
	weight float64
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

// excerpts returns what to simulate for a trial.
func (m *model) excerpts(w workload) []excerpt {
	var excerpts []excerpt
	var fullest float64
	affordable := m.budget() * float64(m.objectSize())
	for i, p := range m.phases {
		flow, share := w.flows[i], p.length/m.length
		overhead := w.liveAt(flow.to) + settling*p.eden()
		count := max(1, math.Min(math.Round(spread*share), math.Floor(share*affordable/overhead/spread)))
		length := max(shortestExcerpt*p.eden(), share*affordable/count-overhead, 2*p.bursts.period)
		length = math.Ceil(min(p.length/count, length)/p.eden()) * p.eden()
		for j := range int(count) {
			at := flow.from + (float64(j)+0.5)/count*p.length
			e := m.settledExcerpt(w, at-length/2, at+length/2)
			e.weight = p.length / count
			excerpts, fullest = append(excerpts, e), max(fullest, w.liveAt(at))
		}
	}
	// One more finds out whether the scenario runs out of memory, if it gets much fuller than in those.
	const margin = 1.1
	if at := w.fullest(); w.liveAt(at) > margin*fullest {
		excerpts = append(excerpts, m.settledExcerpt(w, at, at+m.phases[w.phaseAt(at)].eden()))
	}
	return excerpts
}

// settledExcerpt measures the workload between two moments.
func (m *model) settledExcerpt(w workload, from, to float64) excerpt {
	from = max(0, from)
	start := max(0, from-settling*m.phases[w.phaseAt(from)].eden())
	part := m.window(w, start, to)
	part.warmup += units.Bytes(from - start)
	return excerpt{window: part}
}
