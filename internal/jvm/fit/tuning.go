package fit

import (
	"math"

	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/units"
)

// tuning is what simulation adjusts, because a log shows it only through the collector's rules.
type tuning struct {
	// survival scales what outlives eden, tenure what lives longer, and live the live set.
	survival, tenure, live float64
	// young is the fixed young size, or 0 to let the collector choose.
	young units.Bytes
}

func (m *model) firstTuning() tuning {
	return tuning{survival: 1, tenure: 1, live: 1, young: m.jvm.young}
}

// How far, as a ratio's logarithm, a figure may be from the log's before it is adjusted.
const (
	pauseSlack    = 0.05
	copiedSlack   = 0.03
	heldSlack     = 0.05
	promotedSlack = 0.15
)

// distance is the size of the logarithm of a ratio. Adding 1 keeps it finite.
func distance[T int | units.Bytes](simulated, logged T) float64 {
	return math.Abs(math.Log(float64(simulated+1) / float64(logged+1)))
}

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

// farOff keeps the search going where it makes no progress. The tenuring threshold holds the bytes
// in survivor space steady over a wide range of survival, and the search must cross that.
func (f *Fit) farOff() bool {
	const far = 0.25
	return f.Simulated.OutOfMemory || f.basis > gclog.FromHeap && distance(f.Simulated.Copied(), f.Real.Copied()) > far
}

func (f *Fit) misfit() float64 {
	if f.Simulated.OutOfMemory {
		return math.MaxFloat64
	}
	s, r := f.Simulated, f.Real
	misfit := 2*distance(s.Evacuations, r.Evacuations) + distance(s.Promoted, r.Promoted)/4 + distance(s.Fulls, r.Fulls)/10
	if f.collector == gclog.Balanced { // the split of its copying is rougher than the total
		misfit += distance(s.Survived, r.Survived)/4 + distance(s.Copied(), r.Copied())
	}
	if s.held() > 0 && r.held() > 0 {
		misfit += distance(s.held(), r.held())
	}
	if f.basis > gclog.FromHeap {
		misfit += distance(s.Copied(), r.Copied())
	}
	return misfit
}

// retune returns the tuning to try next, or the same if the simulation is close enough.
func (m *model) retune(t tuning, s Totals) tuning {
	const shrink = 0.75
	r := m.real
	if s.OutOfMemory || s.Fulls > 2*r.Fulls+1 { // the log's live set was an upper bound
		t.live *= shrink
		if len(m.live) == 0 {
			t.tenure *= shrink
		}
		if s.OutOfMemory {
			return t
		}
	} else if len(m.live) > 0 && s.held() > 0 && distance(s.held(), r.held()) > heldSlack {
		// Mixed pauses leave garbage, so occupancy moves less than the live set does.
		t.live *= math.Pow(correction(s.held(), r.held()), 1.5)
	}
	if m.jvm.young == 0 && distance(s.Evacuations, r.Evacuations) > pauseSlack {
		was := t.young
		if t.young = m.pinnedYoung(t.young, s); was == 0 {
			return t
		}
	}
	copied, promoted := nudge(s.Copied(), r.Copied(), copiedSlack), nudge(s.Promoted, r.Promoted, promotedSlack)
	switch {
	case m.log.Collector == gclog.Balanced: // each has a figure of its own
		copied, promoted = nudge(s.Survived, r.Survived, copiedSlack), nudge(s.Promoted, r.Promoted, copiedSlack)
	case m.basis == gclog.FromHeap:
		copied = promoted
	case m.log.Collector != gclog.G1 && m.intervals[len(m.intervals)/2].Ages == nil: // the curve is a guess
	case m.basis >= gclog.FromAges: // the shape of the curve was measured
		promoted = copied
	}
	t.survival, t.tenure = t.survival*copied, t.tenure*promoted
	return t
}

// pinnedYoung fixes the young size where the collector's own choice, which depends on the clock
// and on goals that the log may not show, gives the wrong number of pauses.
func (m *model) pinnedYoung(young units.Bytes, s Totals) units.Bytes {
	size := float64(young) / correction(s.Evacuations, m.real.Evacuations)
	if young == 0 {
		size = m.length / float64(m.real.Evacuations)
		if m.log.Collector != gclog.Balanced { // HotSpot's young size includes the survivors
			size += float64(m.real.Survived) / float64(m.real.Evacuations)
		}
	}
	const mostOfHeap = 0.9
	regions := math.Round(min(size, mostOfHeap*float64(m.jvm.heap)) / float64(m.jvm.regionSize))
	return units.Bytes(max(1, regions)) * m.jvm.regionSize
}
