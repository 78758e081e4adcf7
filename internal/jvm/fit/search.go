package fit

import (
	"context"
	"math"

	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// maxTrials bounds the search. It ends sooner after patience trials in a row that take less than
// progressMade off the misfit.
const (
	maxTrials    = 9
	patience     = 2
	progressMade = 0.01
)

// search is the method of simulated moments: it adjusts each part of the tuning by the ratio of the
// total that it bears on most, and returns the trial with the least misfit.
func (m *model) search(ctx context.Context, progress func(share float64)) (best trial, err error) {
	t, least := m.firstTuning(), math.Inf(1)
	for n, stale := 0, 0; n < maxTrials && stale < patience; n++ {
		tried, err := m.try(ctx, t, func(share float64) { progress((float64(n) + share) / maxTrials) })
		if err != nil {
			return tried, err
		}
		misfit := m.misfit(tried)
		stale++
		if misfit < least-progressMade || best.got.outOfMemory || n < 2 {
			stale = 0
		}
		if n == 0 || misfit < least {
			best, least = tried, misfit
		}
		if n == 0 && m.mayBeBrief() { // the log cannot tell the two apart without simulation
			t.brief = true
			continue
		}
		if n == 1 && m.mayBeBrief() {
			tried = best
		}
		if tried.got.outOfMemory && !best.got.outOfMemory { // the last step went too far
			t = best.tuning.halfwayTo(tried.tuning)
			continue
		}
		if t = m.retune(tried.tuning, tried.got); t == tried.tuning {
			break
		}
	}
	return best, nil
}

// distance is the size of the logarithm of a ratio. Adding 1 keeps it finite.
func distance[T int | units.Bytes](simulated, logged T) float64 {
	return math.Abs(math.Log(float64(simulated+1) / float64(logged+1)))
}

// apart is the distance between two totals of bytes copied. Those that are lost in rounding count for little.
func (m *model) apart(simulated, logged units.Bytes) float64 {
	return distance(simulated+m.rounding(), logged+m.rounding())
}

// misfit is a weighted sum of distances. Rare events weigh least, since their counts are the most a matter of chance.
func (m *model) misfit(t trial) float64 {
	s, r := t.got, m.real
	if s.outOfMemory {
		return math.Inf(1)
	}
	misfit := 2*distance(s.evacuations(), r.evacuations()) + m.apart(s.promoted, r.promoted)/4
	misfit += distance(s.committed, r.committed) / 4
	if t.sampled == 0 { // excerpts are too short to count these
		misfit += distance(s.fulls(), r.fulls())/10 + distance(s.cycles+1, r.cycles+1)/8
		misfit += distance(s.pauses[sim.Mixed]+1, r.pauses[sim.Mixed]+1) / 16
	}
	if s.held() > 0 && r.held() > 0 {
		misfit += distance(s.held(), r.held())
	}
	for _, live := range m.liveRows(t.workload) { // Within its tolerance, a sample's garbage may explain the difference.
		if !live.passed() {
			misfit += distance(units.Bytes(live.simulated), units.Bytes(live.logged))
		}
	}
	if m.basis > gclog.FromHeap {
		misfit += m.apart(s.copied(), r.copied())
	}
	return misfit
}
