package gclog

import (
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

// LifeTableOf follows each age from one pause's age table to the next. Where survivor space
// overflowed, the log does not say which ages spilled, so such a pause counts only towards eden.
func LifeTableOf(pauses []Pause) LifeTable {
	var table LifeTable
	for i := range pauses {
		if p := &pauses[i]; p.showsAges() && !p.SurvivorsOverflowed {
			table.follow(p)
		}
	}
	for i := range pauses {
		if survivors, known := table.EdenSurvivors(&pauses[i]); known {
			table[0].Met += pauses[i].Eden.Before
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
		return eden.Copied + eden.InPlace, p.Basis == Exact && p.Eden.Before > 0 && (eden.Regions > 0 || p.Balanced.RegionsUnread)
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

// LiveSample is the heap's occupancy at a moment when old regions had just been collected.
type LiveSample struct {
	// Clock is the bytes allocated since the run's first line.
	Clock, Bytes units.Bytes
	// Before is the most that a pause had left since the sample before.
	Before units.Bytes
	// Exact is set after a full collection. After mixed pauses or a global mark phase some garbage remains.
	Exact bool
}

// StartUpShare divides the clock of a run's last sample of the live set. Samples from before that are
// of start-up, such as the full collections that a growing metaspace brings on.
const StartUpShare = 20

// LiveSamples returns what the run shows of its live set: nothing, if it never collected old regions.
func (r *Run) LiveSamples() []LiveSample {
	var samples []LiveSample
	var clock, fullest units.Bytes
	var pending *LiveSample // the latest step of a cycle that may have more
	marked := false         // a global mark phase has ended, and the next partial collection sweeps
	for i := range r.Pauses {
		p := &r.Pauses[i]
		clock += p.Allocated
		sampled := len(samples)
		switch {
		case p.Committed == 0:
		case p.IsFull():
			samples, pending = append(samples, LiveSample{clock, p.Heap.After, fullest, true}), nil
		case p.Kind == sim.Partial && marked && p.Follows:
			samples = append(samples, LiveSample{clock, p.Heap.After, fullest, false})
		case p.Kind == sim.Mixed:
			pending = &LiveSample{clock, p.Heap.After, fullest, false}
		case p.Kind == sim.Young && pending != nil:
			samples, pending = append(samples, *pending), nil
		}
		if len(samples) > sampled {
			fullest = 0
		}
		fullest = max(fullest, p.Heap.After)
		marked = p.Balanced != nil && p.Balanced.MarkEnded
	}
	if pending != nil && len(samples) == 0 {
		samples = append(samples, *pending)
	}
	return samples
}
