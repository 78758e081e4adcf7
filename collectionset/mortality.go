package collectionset

import (
	"math"
	"slices"

	"github.com/regionsim/regionsim/region"
)

// mortality is a life table: for each age, the share of the bytes that die on the way to it from the age before.
type mortality struct {
	// byAge is what has been measured. Each measurement of an age decays the earlier ones.
	byAge []deaths
}

// deaths is the bytes that died at an age, out of those that were at risk.
type deaths struct{ died, atRisk float64 }

// span is some bytes that were alive at one age, and how many of them were dead at a later one.
type span struct {
	from, to int
	deaths
}

// spansOf sums up results by the ages that they span. Regions at the maximum age may be any age beyond it.
func spansOf(results []Result, maxAge region.Age) (spans []span) {
	for _, r := range results {
		from, to := max(0, int(r.Age)-r.Untraced), int(r.Age)
		if from == to || r.Age >= maxAge || r.Before <= 0 {
			continue
		}
		i := slices.IndexFunc(spans, func(s span) bool { return s.from == from && s.to == to })
		if i < 0 {
			i, spans = len(spans), append(spans, span{from: from, to: to})
		}
		spans[i].atRisk += float64(r.Before)
		spans[i].died += float64(max(0, r.Before-r.After))
	}
	return spans
}

// hazards returns the table up to an age. An age that has not been measured follows the one before it, with
// a hazard that falls in proportion to age: the one guess that has no time scale of its own.
func (m *mortality) hazards(oldest int) hazards {
	h := make(hazards, oldest+1)
	for age := 1; age <= oldest; age++ {
		if age < len(m.byAge) && m.byAge[age].atRisk > 0 {
			h[age] = m.byAge[age].died / m.byAge[age].atRisk
		} else {
			h[age] = h[age-1] * float64(age-1) / float64(age)
		}
	}
	return h
}

// oldest returns the greatest age that has been measured.
func (m *mortality) oldest() region.Age { return region.Age(max(0, len(m.byAge)-1)) }

// hazards is indexed by age.
type hazards []float64

// survival returns the share of the bytes alive at one age that are still alive at another.
func (h hazards) survival(from, to int) float64 {
	alive := 1.0
	for age := max(0, from) + 1; age <= to; age++ {
		alive = float64(alive * (1 - h[age]))
	}
	return alive
}

// The fit of a measurement ends when no hazard moves by more than fitTolerance, or after mostFitRounds.
// One that ended sooner would spread a peak of deaths over the ages around it.
const (
	fitTolerance  = 1e-4
	mostFitRounds = 200
)

// learn adds a measurement. A span does not say at which of its ages the bytes died, so this is Turnbull's
// estimator: it spreads the deaths evenly, and then again and again as the table so far makes likely.
func (m *mortality) learn(spans []span) {
	oldest := 0
	for _, s := range spans {
		oldest = max(oldest, s.to)
	}
	m.byAge = append(m.byAge, make([]deaths, max(0, oldest+1-len(m.byAge)))...)
	earlier := slices.Clone(m.byAge)
	var likely hazards
	for range mostFitRounds {
		measured := make([]deaths, oldest+1)
		for _, s := range spans {
			s.spread(likely, measured)
		}
		for age, now := range measured {
			if before := earlier[age]; now.atRisk > 0 {
				m.byAge[age] = before.then(now)
			}
		}
		previous := likely
		likely = m.hazards(oldest)
		if slices.EqualFunc(previous, likely, func(a, b float64) bool { return math.Abs(a-b) <= fitTolerance }) {
			return
		}
	}
}

// then decays what was measured earlier, as OpenJ9 does its projections, and adds a later measurement.
func (d deaths) then(later deaths) deaths {
	const kept = 1 - projectionWeight
	return deaths{float64(kept*d.died) + later.died, float64(kept*d.atRisk) + later.atRisk}
}

// spread adds the span to a table by age. With no hazards to go by, each age gets as many of its deaths.
func (s span) spread(likely hazards, table []deaths) {
	var all float64
	if likely != nil {
		all = 1 - likely.survival(s.from, s.to)
	}
	alive, unscaled := s.atRisk, 1.0
	for age := s.from + 1; age <= s.to; age++ {
		died := s.died / float64(s.to-s.from)
		if all > 0 {
			died = s.died * unscaled * likely[age] / all
			unscaled = float64(unscaled * (1 - likely[age]))
		}
		died = min(died, alive)
		table[age].died += died
		table[age].atRisk += alive
		alive -= died
	}
}
