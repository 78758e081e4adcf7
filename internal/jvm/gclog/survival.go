package gclog

import (
	"iter"

	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// Step is the fate of the bytes that met a pause at one age.
type Step struct {
	Met      units.Bytes `json:"bytes"`
	Survived units.Bytes `json:"survived_bytes"`
}

// Rate returns the share that survived, or 1 if nothing was seen.
func (s Step) Rate() float64 {
	if s.Met == 0 {
		return 1
	}
	return min(1, float64(s.Survived)/float64(s.Met))
}

// LifeTable is indexed by age, where eden is 0.
type LifeTable [MaxAge + 1]Step

// seen returns the steps up to the oldest age that met a collection.
func (t LifeTable) seen() (steps []Step) {
	for age, step := range t {
		if step.Met > 0 {
			steps = t[:age+1]
		}
	}
	return steps
}

// LifeTableOf follows each age from one pause's age table to the next. Where survivor space
// overflowed, the log does not say which ages spilled, so such a pause counts only towards eden.
func LifeTableOf(pauses []Pause) LifeTable { return lifeTableOf(each(pauses)) }

func lifeTableOf(pauses iter.Seq[*Pause]) LifeTable {
	var table LifeTable
	for p := range pauses {
		if p.showsAges() && !p.SurvivorsOverflowed {
			table.follow(p)
		}
	}
	for p := range pauses {
		if survivors, known := table.EdenSurvivors(p); known {
			table[0].Met += p.Eden.Before
			table[0].Survived += survivors
		}
	}
	return table
}

func (t *LifeTable) follow(p *Pause) {
	tenurable := p.Tenurable()
	for age := 1; age <= MaxAge; age++ {
		met := p.AgesBefore[age]
		switch {
		case met == 0:
		case age < int(p.Threshold) && age < MaxAge:
			t[age].Met += met
			t[age].Survived += min(met, p.Ages[age+1])
		case age >= int(p.Threshold) && p.Kind == sim.Young && p.Basis == Exact:
			t[age].Met += met
			t[age].Survived += units.Bytes(float64(met) * min(1, float64(p.Promoted)/float64(tenurable)))
		}
	}
}

// EdenSurvivors returns the bytes of eden that outlived p. Where the age table does not show them,
// they are what p copied less what the older ages should have given.
func (t *LifeTable) EdenSurvivors(p *Pause) (bytes units.Bytes, known bool) {
	switch {
	case p.Balanced != nil:
		eden := p.Balanced.FromEden
		return eden.Copied + eden.InPlace, p.Basis == Exact && p.Eden.Before > 0 &&
			(eden.Regions > 0 || p.Balanced.RegionsUnread)
	case !p.showsAges() || p.Eden.Before == 0:
		return 0, false
	case p.Threshold > 0 && (!p.SurvivorsOverflowed || p.Kind == sim.Mixed):
		return p.Ages[1], true
	}
	bytes = p.Copied()
	for age := 1; age <= MaxAge; age++ {
		bytes -= units.Bytes(float64(p.AgesBefore[age]) * t[age].Rate())
	}
	return min(max(bytes, p.Ages[1]), p.Eden.Before), p.Kind == sim.Young
}

func (p *Pause) showsAges() bool {
	return p.Basis >= FromAges && p.Ages != nil && p.AgesBefore != nil && p.DesiredSurvivors > 0 && !p.EvacuationFailed
}

// Tenurable returns the bytes that p found old enough to promote.
func (p *Pause) Tenurable() (bytes units.Bytes) {
	for age := int(p.Threshold); age <= MaxAge; age++ {
		bytes += p.AgesBefore[age]
	}
	return bytes
}
