package fit

import (
	"math"
	"slices"

	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/internal/jvm/logged"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// tuning is what simulation adjusts, because a log shows it only through the collector's rules.
type tuning struct {
	// survival scales what outlives eden, and tenure what lives longer.
	survival, tenure float64
	// live scales the samples of the live set that hold some garbage, and room all of them, which is
	// only for a scenario that runs out of memory.
	live, room float64
	// brief chooses between two programs that have the same live set and promotion. In one all old
	// objects turn over slowly. In the other, with brief set, most stay and the rest turn over quickly,
	// in batches if the log has bursts.
	brief bool
	// marking scales the speed of G1's concurrent marking.
	marking float64
	// jitter is the scatter of times that the collector allows for, in percent.
	jitter float64
	// young is the fixed young size, or 0 to let the collector choose.
	young units.Bytes
}

func (t tuning) halfwayTo(other tuning) tuning {
	t.survival, t.tenure = math.Sqrt(t.survival*other.survival), math.Sqrt(t.tenure*other.tenure)
	return t
}

func (m *model) mayBeBrief() bool {
	return len(m.samples) > 0 || slices.ContainsFunc(m.phases, func(p phase) bool { return p.bursts.period > 0 })
}

func (m *model) firstTuning() tuning {
	t := tuning{survival: 1, tenure: 1, live: 1, room: 1, marking: 1, jitter: m.cost.JitterPercent, young: m.jvm.Young}
	// The log's rate counts humongous objects as marked. The scenario's have no pointers, and cost nothing.
	var total, large float64
	for _, sample := range m.samples {
		total, large = total+sample.total, large+min(sample.large, sample.total)
	}
	if total > 0 && m.log.Collector == gclog.G1 {
		least := float64(len(m.samples)) * float64(m.jvm.RegionSize)
		t.marking = min(1, max(total-large, least)/total)
	}
	return t
}

// How far, as a ratio's logarithm, a figure may be from the log's before it is adjusted.
const (
	pauseSlack    = 0.05
	cycleSlack    = 0.1
	copiedSlack   = 0.03
	heldSlack     = 0.05
	promotedSlack = 0.15
)

// correction returns the factor that would turn simulated into logged, within reason.
func correction[T int | units.Bytes](simulated, logged T) float64 {
	return min(3, max(1.0/3, float64(logged+1)/float64(simulated+1)))
}

// nudge is the correction, or 1 if simulated is within the slack.
func nudge(simulated, logged units.Bytes, slack float64) float64 {
	if distance(simulated, logged) <= slack {
		return 1
	}
	return correction(simulated, logged)
}

// leastLive is the least share of a sample that is taken to be alive. Lowering it lets the scenario
// match the occupancy after mixed pauses more closely, and risks a live set that is too small.
const leastLive = 0.85

// lighter returns a tuning that needs less memory. Each call takes off more than the one before.
func (m *model) lighter(t tuning) tuning {
	const firstCut = 0.96
	t.live, t.room = leastLive, t.room*t.room*firstCut
	if len(m.samples) == 0 {
		t.tenure *= 0.75
	}
	return t
}

// retune returns the tuning to try next, or the same if the simulation is close enough.
func (m *model) retune(t tuning, s totals) tuning {
	r := m.real
	if s.outOfMemory {
		return m.lighter(t)
	}
	if m.isZGC() {
		return m.retuneZGC(t, s)
	}
	if s.held() > 0 && r.held() > 0 && distance(s.held(), r.held()) > heldSlack {
		// Mixed pauses leave garbage, so occupancy moves less than the live set does.
		t.live = min(1, max(leastLive, t.live*math.Pow(correction(s.held(), r.held()), 1.5)))
	}
	got, want := s.pauses[sim.Remark], r.pauses[sim.Remark]
	if want > 0 && 2*got > 3*want && 2*got > s.evacuations() {
		// Cycles follow one another at once, each with a pause of its own, so their length sets the pace.
		t.marking *= correction(got, want)
		return t
	}
	if m.jvm.Young == 0 && m.edenSetsThePace() && distance(s.evacuations(), r.evacuations()) > pauseSlack {
		was := t.young
		if t.young = m.pinnedYoung(t.young, s); was == 0 {
			return t
		}
	}
	copied, promoted := nudge(s.copied(), r.copied(), copiedSlack), nudge(s.promoted, r.promoted, promotedSlack)
	switch {
	case m.log.Collector == gclog.Balanced: // each has a figure of its own
		copied, promoted = nudge(s.survived, r.survived, copiedSlack), nudge(s.promoted, r.promoted, copiedSlack)
	case m.basis == gclog.FromHeap:
		copied = promoted
	case m.log.Collector != gclog.G1 && !m.intervals.HaveAges(): // the curve is a guess
	case m.basis >= gclog.FromAges: // the shape of the curve was measured
		promoted = copied
	}
	t.survival, t.tenure = bounded(t.survival*copied, 1, maxScaling), bounded(t.tenure*promoted, 1, maxScaling)
	return t
}

// A tuning may take survival maxScaling times away from the log's, and the young size maxResizing
// times. Beyond that it would only make up for something else that the scenario lacks.
const (
	maxScaling  = 8
	maxResizing = 2
)

func bounded(value, centre, factor float64) float64 {
	return min(max(value, centre/factor), centre*factor)
}

// edenSetsThePace reports whether most evacuations came of a full eden, so that its size decides their number.
// In a log that has none, eden was too large for any.
func (m *model) edenSetsThePace() bool {
	byEden := m.intervals.Where(func(in logged.Interval) bool {
		return in.Evacuates() && (in.Trigger() == gclog.ByAllocation || in.Trigger() == gclog.UnknownTrigger)
	})
	return 2*len(byEden) > len(m.intervals) || m.real.evacuations() == 0
}

// pinnedYoung fixes the young size where the collector's own choice, which depends on the clock
// and on goals that the log may not show, gives the wrong number of pauses.
func (m *model) pinnedYoung(young units.Bytes, s totals) units.Bytes {
	size := m.length / m.edens()
	if m.log.Collector != gclog.Balanced { // HotSpot's young size includes the survivors
		size += float64(m.real.survived) / m.edens()
	}
	if young > 0 {
		size = bounded(float64(young)/correction(s.evacuations(), m.real.evacuations()), size, maxResizing)
	}
	const mostOfHeap = 0.9
	regions := math.Round(min(size, mostOfHeap*float64(m.jvm.Heap)) / float64(m.jvm.RegionSize))
	return units.Bytes(max(1, regions)) * m.jvm.RegionSize
}
