package fit

import (
	"slices"
	"sort"

	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/internal/jvm/logged"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/g1"
	"github.com/regionsim/regionsim/units"
)

// What a log shows of the live set. Each pause bounds it from above, and only one that follows a
// collection of old regions, a sample, says how much of the occupancy is garbage.

// evidence is how much a level says about the live set.
type evidence int

const (
	unsampled evidence = iota
	// afterMarking leaves some garbage: what died since the marking began, or was not worth moving.
	afterMarking
	afterFull
)

// level is the bytes in the heap at one moment of the allocation clock.
type level struct {
	clock float64
	// total includes large, the objects that do not go through eden.
	total, large float64
	evidence     evidence
	// unjudged is the part of a sample that came after its marking began, and may be alive or not.
	unjudged float64
	// request is the collection that the scenario must ask for here, since no full heap brought it on.
	request sim.Scope
}

// requestOf returns the collection to ask for in place of a pause that the program, a tool, a timer or
// metaspace caused. It is empty for any other pause.
func requestOf(p *gclog.Pause) sim.Scope {
	switch trigger := p.Trigger(); {
	case trigger != gclog.ByRequest && trigger != gclog.ByMetaspace && trigger != gclog.ByOther:
	case p.IsFull():
		return sim.CollectGlobal
	case p.Phase == g1.PhaseConcurrentStart:
		return sim.CollectConcurrent
	}
	return ""
}

func requests(levels []level) []level {
	var requested []level
	for _, l := range levels {
		if l.request != "" {
			requested = append(requested, l)
		}
	}
	return requested
}

// levelsOf returns the occupancy after each pause that emptied eden.
func levelsOf(run gclog.Run, collector *gclog.Collector) []level {
	if collector == gclog.ZGC {
		return zgcLevels(run.Edens())
	}
	levels := make([]level, 0, len(run.Pauses))
	var clock, sinceLast, large, marked units.Bytes
	var last *gclog.Pause
	for i := range run.Pauses {
		p := &run.Pauses[i]
		marked = markedAfter(p, marked)
		clock, sinceLast = clock+p.Allocated, sinceLast+p.Allocated
		if p.Committed == 0 || !p.Evacuates() && !p.IsFull() {
			continue
		}
		switch {
		case run.JVM.Legacy && collector == gclog.G1:
			large = legacyLarge(p, last, large)
		case p.Basis > gclog.FromHeap || p.Eden.Before > 0:
			large = p.Humongous.After
		case p.Trigger() == gclog.ByHumongous: // a plain log has only the cause to go by
			large = max(0, large+p.Heap.After-p.Heap.Before+sinceLast)
		}
		sinceLast = 0
		large = min(large, p.Heap.After)
		l := level{clock: float64(clock), total: float64(p.Heap.After), large: float64(large), request: requestOf(p)}
		if marked > 0 && followsFruitlessCycle(run.Pauses, i) {
			l.evidence, l.unjudged = afterMarking, max(0, l.total-float64(marked))
		}
		levels, last = append(levels, l), p
	}
	markSamples(levels, run.LiveSamples())
	return withoutStartUp(levels, clock)
}

// withoutStartUp takes no sample from the start of a run of the given length, which says nothing of the rest.
func withoutStartUp(levels []level, length units.Bytes) []level {
	for i := range firstAfter(levels, float64(length)/gclog.StartUpShare) {
		levels[i].evidence, levels[i].unjudged = unsampled, 0
	}
	return levels
}

// markedAfter follows the bytes that G1's latest cycle began with and has not freed.
func markedAfter(p *gclog.Pause, marked units.Bytes) units.Bytes {
	switch {
	case p.Phase == g1.PhaseConcurrentStart:
		return p.Heap.After
	case p.Kind == sim.Remark || p.Kind == sim.Cleanup:
		return marked - (p.Heap.Before - p.Heap.After)
	}
	return marked
}

// legacyLarge estimates the humongous bytes after a pause of JDK 7 or 8, which does not log them:
// they are the growth of the old generation that came from outside eden.
func legacyLarge(p, last *gclog.Pause, before units.Bytes) units.Bytes {
	old := p.Heap.After - p.Survivor.After
	switch {
	case p.Basis == gclog.FromHeap && p.Evacuates():
		return 0
	case last == nil:
		return max(0, min(old-p.Promoted, p.Allocated-p.Eden.Before))
	case p.Kind != sim.Young:
		return units.Bytes(float64(before) * min(1, float64(p.Heap.After)/float64(max(1, last.Heap.After))))
	}
	growth := old - (last.Heap.After - last.Survivor.After) - p.Promoted
	arrived := max(0, p.Heap.Before-p.Eden.Before-last.Heap.After)
	return max(0, min(before+min(growth, arrived), old))
}

// followsFruitlessCycle reports whether a young pause is the first after a marking cycle of G1's
// that led to no mixed pause. G1 then found too little garbage to be worth collecting.
func followsFruitlessCycle(pauses []gclog.Pause, i int) bool {
	if i == 0 || pauses[i-1].Kind != sim.Cleanup || !pauses[i].Follows || pauses[i].Phase == g1.PhasePrepareMixed {
		return false
	}
	return !slices.ContainsFunc(pauses[i:min(i+2, len(pauses))], func(p gclog.Pause) bool {
		return p.Kind == sim.Mixed || p.IsFull()
	})
}

func markSamples(levels []level, samples []gclog.LiveSample) {
	for _, sample := range samples {
		at := sort.Search(len(levels), func(i int) bool { return levels[i].clock >= float64(sample.Clock) })
		for ; at < len(levels) && levels[at].clock == float64(sample.Clock); at++ {
			switch l := &levels[at]; {
			case l.total != float64(sample.Bytes):
			case sample.Exact:
				l.evidence = afterFull
			default:
				l.evidence = max(l.evidence, afterMarking)
			}
		}
	}
}

// judged returns what a sample says is alive, at most.
func (l level) judged() float64 { return l.total - l.unjudged }

// samplesOf returns the levels that have at least the given evidence, less what they have not judged.
func samplesOf(levels []level, least evidence) []level {
	var samples []level
	for _, l := range levels {
		if l.evidence >= least {
			l.total, l.unjudged = l.judged(), 0
			samples = append(samples, l)
		}
	}
	return samples
}

// liveLevels turns occupancy into an estimate of the live set at the same moments. Samples are
// scaled by the tuning first.
func liveLevels(occupancy []level, t tuning, fromStart bool) []level {
	live := slices.Clone(occupancy)
	var sampled []int
	for i, l := range occupancy {
		if l.evidence > unsampled {
			sampled = append(sampled, i)
		}
	}
	for n, i := range sampled {
		total := occupancy[i].judged()
		if occupancy[i].evidence == afterMarking {
			// One sample above both of its neighbours is more likely garbage than a burst.
			before, after := occupancy[sampled[max(0, n-1)]], occupancy[sampled[min(len(sampled)-1, n+1)]]
			large := occupancy[i].large
			total = min(total, max(before.judged(), after.judged()))
			total = min(total, large) + t.live*max(0, total-large)
		}
		live[i].total = total * t.room
		live[i].large = min(live[i].large*t.room, live[i].total)
	}
	total := func(l *level) *float64 { return &l.total }
	large := func(l *level) *float64 { return &l.large }
	interpolate(series{live, occupancy, total}, sampled, fromStart, t.room)
	interpolate(series{live, occupancy, large}, sampled, fromStart, t.room)
	return live
}

// series is one figure of the levels.
type series struct {
	live, occupancy []level
	part            func(*level) *float64
}

func (s series) held(i int) float64 { return *s.part(&s.occupancy[i]) }
func (s series) at(i int) *float64  { return s.part(&s.live[i]) }

// interpolate fills in the live set between the samples and after the last. There, only growth past
// all earlier occupancy is taken to be alive, since the rest is the garbage that always builds up.
func interpolate(s series, sampled []int, fromStart bool, scale float64) {
	from, base := -1, 0.0
	if !fromStart && len(sampled) > 0 {
		base = min(scale*s.held(0), *s.at(sampled[0]))
	}
	for _, to := range sampled {
		s.bridge(from, to, base)
		from, base = to, *s.at(to)
	}
	highest := base
	for i := range s.live {
		if i < from {
			highest = max(highest, s.held(i))
		} else if i > from {
			*s.at(i) = min(scale*s.held(i), base+scale*max(0, s.held(i)-highest))
		}
	}
}

// bridge lets the live set grow when the heap did, so that a quick load stays quick.
func (s series) bridge(from, to int, base float64) {
	rises := make([]float64, to-from+1)
	for i := from + 1; i <= to; i++ {
		before := base
		if i > 0 {
			before = s.held(i - 1)
		}
		rises[i-from] = rises[i-from-1] + max(0, s.held(i)-before)
	}
	change := *s.at(to) - base
	for i := from + 1; i < to; i++ {
		share := float64(i-from) / float64(to-from)
		if change > 0 && rises[to-from] > 0 {
			share = rises[i-from] / rises[to-from]
		}
		*s.at(i) = min(s.held(i), base+share*change)
	}
}

// tailRoom gives the transient share at most a quarter of the live set, where that is known.
func (m *model) tailRoom() float64 {
	var sizes []float64
	for _, sample := range m.samples {
		sizes = append(sizes, sample.total-sample.large)
	}
	if len(sizes) == 0 {
		return forever
	}
	return max(1, logged.Median(sizes)/4)
}
