package sim

import (
	"slices"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/plab"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/units"
)

// Collector decides when to pause and what to collect. It pauses through [VM.Pause], and works beside
// the program through [VM.Concurrently]. One that marks concurrently
// may also have the methods "StartCycle() error", for [CollectConcurrent], and
// "SystemGC() error", to answer System.gc() with something else than a global collection.
type Collector interface {
	// MakeRoom is called before an allocation that needs free regions. It returns nil once the
	// heap can meet the demand, and [ErrOutOfMemory] if it never will.
	MakeRoom(thread heap.Thread, size units.Bytes) error
	// Collect runs an explicit collection.
	Collect(scope Scope) error
}

// Plan describes a collector to [New].
type Plan struct {
	// Name is the summary's Collector, and Kinds are the pauses that it counts.
	Name  string
	Kinds []PauseKind
	// Layout is how the collector wants the heap arranged.
	Layout heap.Layout
	// LoadBarrier is set if the program pays [CostModel.LoadBarrierPercent], as it must where objects move beside it.
	LoadBarrier bool
	// New makes the collector, or returns a [*SettingError].
	New func(*VM) (Collector, error)
}

// AddEvacuation is for a [Collector]: it adds an evacuation of the given number of regions to the pause.
func (p *Pause) AddEvacuation(e heap.Evacuation, regions int) {
	p.Work.CopiedBytes += e.Copied.Bytes
	p.Work.CopiedObjects += e.Copied.Objects
	p.Copied.Survivor += e.Copied.Bytes
	p.Work.MarkedBytes += e.InPlace.Bytes
	p.Work.Cards += e.Cards
	p.Work.Regions += regions
	p.AddDeadSurvivors(e)
	p.EvacuationFailed = p.EvacuationFailed || e.Failed
	p.Moves = append(p.Moves, e.Moves...)
}

// AddDeadSurvivors is the part of [Pause.AddEvacuation] for a marking that a phase pays for.
func (p *Pause) AddDeadSurvivors(e heap.Evacuation) {
	p.DeadSurvivors += e.Dead
	if e.HeldBy != nil {
		p.heldBy = append(p.heldBy, e.HeldBy)
	}
}

// SetPLABs is for a [Collector] that copies through buffers, after [Pause.AddEvacuation]. It reports the
// buffers' counters, and sorts the copies by them into survivors and promoted. Old may be nil.
func (p *Pause) SetPLABs(survivor, old *plab.Stats) {
	p.SurvivorPLAB, p.OldPLAB = survivor, old
	p.Copied.Survivor = survivor.Copied()
	if old != nil {
		p.Copied.Promoted = old.Copied()
	}
}

// AddRefills is for a [Collector] that copies through buffers: it adds the slow paths that the pause's
// PLAB counters show to its work.
func (p *Pause) AddRefills() {
	plabs := p.PLABs()
	p.Work.Refills += plabs.Refills + plabs.DirectAllocations
}

// AddCompaction is for a [Collector]: it adds a compaction to the pause. Its moves replace those
// that said that the same regions' objects had stayed.
func (p *Pause) AddCompaction(c heap.Compaction) {
	p.Work.CopiedBytes += c.Moved.Bytes
	p.Work.CopiedObjects += c.Moved.Objects
	p.Copied.Compacted += c.Moved.Bytes
	compacted := map[region.ID]bool{}
	for _, move := range c.Moves {
		compacted[move.From] = true
	}
	p.Moves = slices.DeleteFunc(p.Moves, func(m heap.Move) bool { return m.From == m.To && compacted[m.From] })
	p.Moves = append(p.Moves, c.Moves...)
}
