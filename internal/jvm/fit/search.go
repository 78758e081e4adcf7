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
		if stale++; misfit < least-progressMade || m.farOff(tried.got) || n < 2 {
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
		if t = m.retune(tried.tuning, tried.got); t == tried.tuning {
			break
		}
	}
	if m.log.Collector == gclog.Balanced {
		tried := best
		for range 3 {
			factor := nudge(tried.got.copied(), m.real.copied(), copiedSlack)
			if factor == 1 || tried.got.outOfMemory {
				break
			}
			t := tried.tuning
			t.survival, t.tenure = t.survival*factor, t.tenure*factor
			if tried, err = m.try(ctx, t, func(float64) {}); err != nil {
				return tried, err
			}
			if misfit := m.misfit(tried); misfit < least {
				best, least = tried, misfit
			}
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

// farOff keeps the search going where it makes no progress. The tenuring threshold holds the bytes
// in survivor space steady over a wide range of survival, and the search must cross that.
func (m *model) farOff(got totals) bool {
	const far = 0.25
	return got.outOfMemory || m.basis > gclog.FromHeap && m.apart(got.copied(), m.real.copied()) > far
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
	if m.log.Collector == gclog.Balanced { // the split of its copying is rougher than the total
		misfit += distance(s.survived, r.survived)/4 + distance(s.copied(), r.copied())
	}
	if s.held() > 0 && r.held() > 0 {
		misfit += distance(s.held(), r.held())
	}
	if m.basis > gclog.FromHeap {
		misfit += m.apart(s.copied(), r.copied())
	}
	return misfit
}
