package report

import (
	"math"

	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/plab"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/region/numa"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// pauseRecord is the published form of a pause, kept apart from [sim.Pause] so that neither binds
// the other. Its scalars, in this order, are the CSV columns.
type pauseRecord struct {
	ID         int           `json:"id"`
	Kind       sim.PauseKind `json:"kind"`
	Cause      sim.Cause     `json:"cause"`
	Clock      units.Bytes   `json:"clock_bytes"`
	Start      units.Millis  `json:"start_ms"`
	Duration   units.Millis  `json:"pause_ms"`
	UsedBefore units.Bytes   `json:"used_before"`
	UsedAfter  units.Bytes   `json:"used_after"`

	CollectionSet     []choiceRecord `json:"collection_set"`
	CollectionSetSize int            `json:"collection_set_size"`
	RegionsByAge      []int          `json:"regions_by_age,omitempty"`
	Groups            []sim.Group    `json:"groups,omitempty"`

	Work             sim.Work     `json:"work"`
	ConcurrentMarked units.Bytes  `json:"concurrent_marked_bytes"`
	CycleStarted     bool         `json:"cycle_started"`
	EvacuationFailed bool         `json:"evacuation_failed"`
	FloatingGarbage  *units.Bytes `json:"floating_garbage_bytes,omitempty"`
	Before           kindCounts   `json:"regions_before"`
	After            kindCounts   `json:"regions_after"`

	PLAB     plabRecord      `json:"plab,omitzero"`
	Balanced *balancedRecord `json:"balanced,omitempty"`
	G1       *g1Record       `json:"g1,omitempty"`
	NUMA     *numaRecord     `json:"numa,omitempty"`
}

type choiceRecord struct {
	Region  region.ID            `json:"region"`
	Reason  collectionset.Reason `json:"reason"`
	Age     *region.Age          `json:"age,omitempty"`
	Context region.Context       `json:"context,omitempty"`
	Score   float64              `json:"score,omitempty"`
}

type kindCounts struct {
	Free      int `json:"free"`
	Eden      int `json:"eden"`
	Survivor  int `json:"survivor"`
	Old       int `json:"old"`
	Humongous int `json:"humongous"`
	Aged      int `json:"aged"`
	Leaf      int `json:"leaf"`
}

type plabRecord struct {
	Survivor *plab.Stats `json:"survivor,omitempty"`
	Old      *plab.Stats `json:"old,omitempty"`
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
	Overflowed       int         `json:"overflowed"`
	Stabilized       int         `json:"stabilized"`
	Rebuilt          int         `json:"rebuilt"`
	Marking          bool        `json:"marking"`
	MarkEnded        bool        `json:"mark_ended"`
	PartialsLeft     int         `json:"partials_left"`
	Intermission     int         `json:"intermission"`
}

type g1Record struct {
	Phase               sim.G1Phase    `json:"phase,omitempty"`
	CycleUndone         bool           `json:"cycle_undone"`
	DesiredSurvivorSize units.Bytes    `json:"desired_survivor_bytes"`
	TenuringThreshold   region.Age     `json:"tenuring_threshold"`
	AgeTable            []units.Bytes  `json:"age_table,omitempty"`
	SurvivorLimit       int            `json:"survivor_limit"`
	SurvivorOverflow    units.Bytes    `json:"survivor_overflow_bytes"`
	HumongousReclaimed  int            `json:"humongous_reclaimed"`
	OldReclaimed        int            `json:"old_reclaimed"`
	Candidates          int            `json:"candidates"`
	Pruned              int            `json:"pruned"`
	YoungTarget         int            `json:"young_target"`
	NextYoungTarget     int            `json:"next_young_target"`
	YoungLimit          sim.YoungLimit `json:"young_limit"`
	Occupancy           units.Bytes    `json:"occupancy_bytes"`
	MarkingThreshold    units.Bytes    `json:"marking_threshold_bytes"`
	MarkingRequested    bool           `json:"marking_requested"`
}

type numaRecord struct {
	Placement      matrixRecord `json:"placement"`
	WorkerLocality matrixRecord `json:"worker_locality"`
}

type matrixRecord struct {
	Hits     int64     `json:"hits"`
	Requests int64     `json:"requests"`
	Matrix   [][]int64 `json:"matrix"`
}

func newPauseRecord(p *sim.Pause, census bool) pauseRecord {
	r := pauseRecord{
		ID: p.ID, Kind: p.Kind, Cause: p.Cause, Clock: p.Clock, Start: p.Start, Duration: p.Duration,
		UsedBefore: p.UsedBefore, UsedAfter: p.UsedAfter,
		CollectionSet: choiceRecords(p), CollectionSetSize: len(p.CollectionSet),
		Work: p.Work, ConcurrentMarked: p.ConcurrentMarked, CycleStarted: p.CycleStarted, EvacuationFailed: p.EvacuationFailed,
		Before: countKinds(p.RegionsBefore), After: countKinds(p.RegionsAfter),
		PLAB: plabRecord{Survivor: p.SurvivorPLAB, Old: p.OldPLAB},
	}
	if census {
		r.FloatingGarbage = &p.FloatingGarbage
	}
	if b := p.Balanced; b != nil {
		r.RegionsByAge, r.Groups, r.Balanced = b.RegionsByAge, b.Groups, newBalancedRecord(b)
	}
	if p.G1 != nil {
		r.G1 = newG1Record(p.G1)
	}
	if p.NUMA != nil {
		r.NUMA = &numaRecord{Placement: newMatrixRecord(p.NUMA.Placement), WorkerLocality: newMatrixRecord(p.NUMA.WorkerLocality)}
	}
	return r
}

func choiceRecords(p *sim.Pause) []choiceRecord {
	records := make([]choiceRecord, len(p.CollectionSet))
	for i, choice := range p.CollectionSet {
		records[i] = choiceRecord{Region: choice.Region, Reason: choice.Reason, Context: choice.Context}
		if p.Balanced != nil {
			records[i].Age = &p.CollectionSet[i].Age
		}
		// A user's selector may divide by zero, and JSON has no word for the result.
		if !math.IsNaN(choice.Score) && !math.IsInf(choice.Score, 0) {
			records[i].Score = choice.Score
		}
	}
	return records
}

func countKinds(counts map[region.Kind]int) kindCounts {
	return kindCounts{
		Free: counts[region.Free], Eden: counts[region.Eden], Survivor: counts[region.Survivor], Old: counts[region.Old],
		Humongous: counts[region.Humongous] + counts[region.HumongousTail], Aged: counts[region.Aged], Leaf: counts[region.Leaf],
	}
}

func newBalancedRecord(b *sim.BalancedPause) *balancedRecord {
	return &balancedRecord{
		Eden: b.EdenRegions, NextEden: b.NextEdenRegions, Budget: b.Budget, CoreSampleBudget: b.CoreSampleBudget,
		Candidates: b.Candidates, Uncollectable: b.Uncollectable,
		MarkOnly: b.MarkOnly, NoEvacuation: b.NoEvacuation, Compacted: b.Compacted,
		Swept: b.Swept, SweptBytes: b.SweptBytes, LeavesFreed: b.LeavesFreed,
		Overflowed: b.Overflowed, Stabilized: b.Stabilized, Rebuilt: b.Rebuilt,
		Marking: b.Marking, MarkEnded: b.MarkEnded, PartialsLeft: b.PartialsLeft, Intermission: b.Intermission,
	}
}

func newG1Record(g *sim.G1Pause) *g1Record {
	return &g1Record{
		Phase: g.Phase, CycleUndone: g.CycleUndone,
		DesiredSurvivorSize: g.DesiredSurvivorSize, TenuringThreshold: g.TenuringThreshold, AgeTable: g.AgeTable,
		SurvivorLimit: g.SurvivorLimit, SurvivorOverflow: g.SurvivorOverflow,
		HumongousReclaimed: g.HumongousReclaimed, OldReclaimed: g.OldReclaimed, Candidates: g.Candidates, Pruned: g.Pruned,
		YoungTarget: g.YoungTarget, NextYoungTarget: g.NextYoungTarget, YoungLimit: g.YoungLimit,
		Occupancy: g.Occupancy, MarkingThreshold: g.MarkingThreshold, MarkingRequested: g.MarkingRequested,
	}
}

func newMatrixRecord(m numa.Matrix) matrixRecord {
	record := matrixRecord{Hits: m.Total().Hits, Requests: m.Total().Requests}
	for _, requested := range matrixRows(m) {
		row := make([]int64, m.Nodes())
		for obtained := range row {
			row[obtained] = m.Count(requested, numa.Node(obtained))
		}
		record.Matrix = append(record.Matrix, row)
	}
	return record
}
