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

	Work             workRecord   `json:"work"`
	ConcurrentMarked units.Bytes  `json:"concurrent_marked_bytes"`
	CycleStarted     bool         `json:"cycle_started"`
	EvacuationFailed bool         `json:"evacuation_failed"`
	FloatingGarbage  *units.Bytes `json:"floating_garbage_bytes,omitempty"`
	Before           kindCounts   `json:"regions_before"`
	After            kindCounts   `json:"regions_after"`

	PLAB plabRecord `json:"plab,omitzero"`
	OwnParts
	NUMA *numaRecord `json:"numa,omitempty"`

	CommittedBefore units.Bytes      `json:"committed_before"`
	CommittedAfter  units.Bytes      `json:"committed_after"`
	CPU             units.Millis     `json:"cpu_ms"`
	BarrierStores   *int64           `json:"barrier_stores,omitempty"`
	Copied          copiedRecord     `json:"copied"`
	Tenuring        *tenuringRecord  `json:"tenuring,omitempty"`
	Decisions       []decisionRecord `json:"decisions,omitempty"`
	Workers         int              `json:"workers"`
	DeadSurvivors   *units.Bytes     `json:"dead_survivor_bytes,omitempty"`
	HeldBy          []sim.Holding    `json:"held_by,omitempty"`
	Delay           units.Millis     `json:"delay_ms"`
	Phases          []phaseRecord    `json:"phases,omitempty"`
	Stalls          []stallRecord    `json:"stalls,omitempty"`
}

type phaseRecord struct {
	Kind          sim.PhaseKind    `json:"kind"`
	Start         units.Millis     `json:"start_ms"`
	Duration      units.Millis     `json:"duration_ms"`
	Threads       float64          `json:"threads"`
	CPU           units.Millis     `json:"cpu_ms"`
	Work          workRecord       `json:"work"`
	Copied        copiedRecord     `json:"copied"`
	Reclaimed     units.Bytes      `json:"reclaimed_bytes"`
	CollectionSet []choiceRecord   `json:"collection_set,omitempty"`
	Decisions     []decisionRecord `json:"decisions,omitempty"`
	Cancelled     bool             `json:"cancelled,omitempty"`
	Completes     sim.Scope        `json:"completes,omitempty"`
}

type stallRecord struct {
	Start    units.Millis `json:"start_ms"`
	Duration units.Millis `json:"duration_ms"`
	Threads  int          `json:"threads"`
}

type workRecord struct {
	CopiedBytes   units.Bytes `json:"copied_bytes"`
	CopiedObjects int64       `json:"copied_objects"`
	MarkedBytes   units.Bytes `json:"marked_bytes"`
	Regions       int         `json:"regions"`
	Cards         *int64      `json:"cards,omitempty"`
}

type copiedRecord struct {
	Survivor  units.Bytes `json:"survivor_bytes"`
	Promoted  units.Bytes `json:"promoted_bytes"`
	OldMoved  units.Bytes `json:"old_moved_bytes"`
	Compacted units.Bytes `json:"compacted_bytes"`
}

type tenuringRecord struct {
	Threshold     region.Age    `json:"threshold"`
	MaxThreshold  region.Age    `json:"max_threshold"`
	SurvivorSpace units.Bytes   `json:"survivor_space_bytes"`
	DesiredSize   units.Bytes   `json:"desired_bytes"`
	AgeTable      []units.Bytes `json:"age_table,omitempty"`
	Overflow      units.Bytes   `json:"overflow_bytes"`
}

type decisionRecord struct {
	quantityRecord
	Reason string           `json:"reason,omitempty"`
	Inputs []quantityRecord `json:"inputs,omitempty"`
}

type quantityRecord struct {
	Name  string   `json:"name"`
	Value *float64 `json:"value"`
	Unit  sim.Unit `json:"unit,omitempty"`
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
	Archive   int `json:"archive"`
	Aged      int `json:"aged"`
	Leaf      int `json:"leaf"`
}

type plabRecord struct {
	Survivor *plab.Stats `json:"survivor,omitempty"`
	Old      *plab.Stats `json:"old,omitempty"`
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

func newPauseRecord(p *sim.Pause, options Options) pauseRecord {
	r := pauseRecord{
		ID: p.ID, Kind: p.Kind, Cause: p.Cause, Clock: p.Clock, Start: p.Start, Duration: p.Duration,
		UsedBefore: p.UsedBefore, UsedAfter: p.UsedAfter,
		CollectionSet: choiceRecords(p.CollectionSet), CollectionSetSize: len(p.CollectionSet),
		Work: newWorkRecord(p.Work, options), Delay: p.Since.Delay,
		ConcurrentMarked: p.ConcurrentMarked, CycleStarted: p.CycleStarted, EvacuationFailed: p.EvacuationFailed,
		Before: countKinds(p.RegionsBefore), After: countKinds(p.RegionsAfter),
		PLAB:            plabRecord{Survivor: p.SurvivorPLAB, Old: p.OldPLAB},
		CommittedBefore: p.CommittedBefore, CommittedAfter: p.CommittedAfter, CPU: p.CPU, Workers: p.Workers,
		Copied: copiedRecord(p.Copied), Tenuring: (*tenuringRecord)(p.Tenuring),
		Decisions: decisionRecords(p.Decisions),
	}
	if options.Census {
		r.FloatingGarbage = &p.FloatingGarbage
	}
	if !options.NoPointers {
		r.BarrierStores = &p.BarrierStores
	}
	if options.Links {
		r.BarrierStores, r.DeadSurvivors, r.HeldBy = nil, &p.DeadSurvivors, p.HeldBy
	}
	for _, phase := range p.Since.Phases {
		r.Phases = append(r.Phases, newPhaseRecord(phase, options))
	}
	for _, stall := range p.Since.Stalls {
		r.Stalls = append(r.Stalls, stallRecord(stall))
	}
	r.addOwnParts(p, options)
	if n := p.NUMA; n != nil {
		r.NUMA = &numaRecord{Placement: newMatrixRecord(n.Placement), WorkerLocality: newMatrixRecord(n.WorkerLocality)}
	}
	return r
}

func newPhaseRecord(p sim.Phase, options Options) phaseRecord {
	return phaseRecord{
		Kind: p.Kind, Start: p.Start, Duration: p.Duration, Threads: p.Threads, CPU: p.CPU,
		Work: newWorkRecord(p.Work, options), Copied: copiedRecord(p.Copied), Reclaimed: p.Reclaimed,
		CollectionSet: choiceRecords(p.CollectionSet), Decisions: decisionRecords(p.Decisions),
		Cancelled: p.Cancelled, Completes: p.Completes,
	}
}

func newWorkRecord(w sim.Work, options Options) workRecord {
	r := workRecord{
		CopiedBytes: w.CopiedBytes, CopiedObjects: w.CopiedObjects, MarkedBytes: w.MarkedBytes, Regions: w.Regions,
	}
	if !options.NoPointers {
		r.Cards = &w.Cards
	}
	return r
}

func choiceRecords(set []collectionset.Choice) []choiceRecord {
	records := make([]choiceRecord, len(set))
	for i, choice := range set {
		records[i] = choiceRecord{Region: choice.Region, Reason: choice.Reason, Context: choice.Context}
		if isFinite(choice.Score) {
			records[i].Score = choice.Score
		}
	}
	return records
}

// isFinite is false where a user's policy has divided by zero. JSON has no word for the result.
func isFinite(value float64) bool { return !math.IsNaN(value) && !math.IsInf(value, 0) }

func decisionRecords(decisions []sim.Decision) []decisionRecord {
	var records []decisionRecord
	for _, d := range decisions {
		record := decisionRecord{quantityRecord: newQuantityRecord(d.Choice), Reason: d.Reason}
		for _, input := range d.Inputs {
			record.Inputs = append(record.Inputs, newQuantityRecord(input))
		}
		records = append(records, record)
	}
	return records
}

func newQuantityRecord(q sim.Quantity) quantityRecord {
	record := quantityRecord{Name: q.Name, Unit: q.Unit}
	if isFinite(q.Value) {
		record.Value = &q.Value
	}
	return record
}

func countKinds(counts map[region.Kind]int) kindCounts {
	return kindCounts{
		Free: counts[region.Free], Eden: counts[region.Eden], Survivor: counts[region.Survivor],
		Old:       counts[region.Old],
		Humongous: counts[region.Humongous] + counts[region.HumongousTail], Archive: counts[region.Archive],
		Aged: counts[region.Aged], Leaf: counts[region.Leaf],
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
