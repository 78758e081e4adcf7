package report

import (
	"slices"

	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/g1"
	"github.com/regionsim/regionsim/units"
)

// Two collectors have a part of a pause, and of its record, to themselves. Observers reach those
// parts only through this file. Any other collector has its say in a pause's decisions.

// releasedKinds are the pause kinds of Balanced and G1. They have a column in every sweep, in this
// order, whatever it runs.
var releasedKinds = []sim.PauseKind{
	sim.Partial, sim.MarkIncrement, sim.Global, sim.Young, sim.Mixed, sim.Remark, sim.Cleanup, sim.Full,
}

// OwnParts is exported only so that a record's columns can be read from it.
type OwnParts struct {
	Balanced *balancedRecord `json:"balanced,omitempty"`
	G1       *g1Record       `json:"g1,omitempty"`
}

func (r *pauseRecord) addOwnParts(p *sim.Pause, options Options) {
	if b := p.Balanced; b != nil {
		r.RegionsByAge, r.Groups, r.Balanced = b.RegionsByAge, b.Groups, newBalancedRecord(b)
		if !options.NoPointers {
			r.Balanced.Overflowed = &b.Overflowed
		}
		for i := range r.CollectionSet {
			r.CollectionSet[i].Age = &p.CollectionSet[i].Age
		}
	}
	if own := g1.PauseOf(p); own != nil {
		r.G1 = newG1Record(own, p.Tenuring)
	}
}

// OverflowedSets returns the remembered sets that outgrew their limit in a pause.
func OverflowedSets(p *sim.Pause) int {
	if p.Balanced == nil {
		return 0
	}
	return p.Balanced.Overflowed
}

// Groups returns the compact groups of a pause that has the numbers behind a TGC table, and the
// number of their ages.
func Groups(p *sim.Pause) (groups []sim.Group, ages int) {
	if p.Balanced == nil {
		return nil, 0
	}
	return p.Balanced.Groups, len(p.Balanced.RegionsByAge)
}

// Abridged returns a pause without whatever has no bound, or grows with the heap or the machine.
func Abridged(p sim.Pause) *sim.Pause {
	p.CollectionSet, p.NUMA, p.Decisions = nil, nil, nil
	p.Since.Phases = slices.Clone(p.Since.Phases)
	for i := range p.Since.Phases {
		phase := &p.Since.Phases[i]
		phase.CollectionSet, phase.Moves, phase.Decisions = nil, nil, nil
	}
	if p.Balanced != nil {
		figures := *p.Balanced
		figures.RegionsByAge, figures.Groups = nil, nil
		p.Balanced = &figures
	}
	return &p
}

type balancedRecord struct {
	Eden             int         `json:"eden_regions"`
	NextEden         int         `json:"next_eden_regions"`
	Budget           int         `json:"budget"`
	CoreSampleBudget int         `json:"core_sample_budget"`
	Candidates       int         `json:"candidates"`
	Uncollectable    int         `json:"uncollectable"`
	MarkOnly         bool        `json:"mark_only"`
	NoEvacuation     int         `json:"no_evacuation"`
	Compacted        int         `json:"compacted"`
	Swept            bool        `json:"swept"`
	SweptBytes       units.Bytes `json:"swept_bytes"`
	LeavesFreed      int         `json:"leaves_freed"`
	Overflowed       *int        `json:"overflowed,omitempty"`
	Stabilized       int         `json:"stabilized"`
	Rebuilt          int         `json:"rebuilt"`
	Marking          bool        `json:"marking"`
	MarkEnded        bool        `json:"mark_ended"`
	PartialsLeft     int         `json:"partials_left"`
	Intermission     int         `json:"intermission"`
}

type g1Record struct {
	Phase               g1.Phase      `json:"phase,omitempty"`
	CycleUndone         bool          `json:"cycle_undone"`
	DesiredSurvivorSize *units.Bytes  `json:"desired_survivor_bytes,omitempty"`
	TenuringThreshold   *region.Age   `json:"tenuring_threshold,omitempty"`
	AgeTable            []units.Bytes `json:"age_table,omitempty"`
	SurvivorLimit       int           `json:"survivor_limit"`
	SurvivorOverflow    units.Bytes   `json:"survivor_overflow_bytes"`
	HumongousReclaimed  int           `json:"humongous_reclaimed"`
	OldReclaimed        int           `json:"old_reclaimed"`
	Candidates          int           `json:"candidates"`
	Pruned              int           `json:"pruned"`
	YoungTarget         int           `json:"young_target"`
	NextYoungTarget     int           `json:"next_young_target"`
	YoungLimit          g1.YoungLimit `json:"young_limit"`
	Occupancy           units.Bytes   `json:"occupancy_bytes"`
	MarkingThreshold    units.Bytes   `json:"marking_threshold_bytes"`
	MarkingRequested    bool          `json:"marking_requested"`
}

func newBalancedRecord(b *sim.BalancedPause) *balancedRecord {
	return &balancedRecord{
		Eden: b.EdenRegions, NextEden: b.NextEdenRegions, Budget: b.Budget, CoreSampleBudget: b.CoreSampleBudget,
		Candidates: b.Candidates, Uncollectable: b.Uncollectable,
		MarkOnly: b.MarkOnly, NoEvacuation: b.NoEvacuation, Compacted: b.Compacted,
		Swept: b.Swept, SweptBytes: b.SweptBytes, LeavesFreed: b.LeavesFreed,
		Stabilized: b.Stabilized, Rebuilt: b.Rebuilt,
		Marking: b.Marking, MarkEnded: b.MarkEnded, PartialsLeft: b.PartialsLeft, Intermission: b.Intermission,
	}
}

func newG1Record(g *g1.Pause, t *sim.Tenuring) *g1Record {
	r := &g1Record{
		Phase: g.Phase, CycleUndone: g.CycleUndone,
		SurvivorLimit:      g.SurvivorLimit,
		HumongousReclaimed: g.HumongousReclaimed, OldReclaimed: g.OldReclaimed, Candidates: g.Candidates,
		Pruned:      g.Pruned,
		YoungTarget: g.YoungTarget, NextYoungTarget: g.NextYoungTarget, YoungLimit: g.YoungLimit,
		Occupancy: g.Occupancy, MarkingThreshold: g.MarkingThreshold, MarkingRequested: g.MarkingRequested,
	}
	if t != nil { // only a pause that evacuates has a threshold
		r.DesiredSurvivorSize, r.TenuringThreshold = &t.DesiredSize, &t.Threshold
		r.AgeTable, r.SurvivorOverflow = t.AgeTable, t.Overflow
	}
	return r
}
