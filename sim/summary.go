package sim

import "github.com/regionsim/regionsim/units"

// Outcome says how a run ended.
type Outcome string

// The outcomes.
const (
	OK          Outcome = "ok"
	OutOfMemory Outcome = "out-of-memory"
	// Interrupted is a run whose context was cancelled. Its summary is partial.
	Interrupted Outcome = "interrupted"
)

// Summary totals a run so far.
type Summary struct {
	Collector string  `json:"collector"`
	Seed      uint64  `json:"seed"`
	Outcome   Outcome `json:"outcome"`
	// Clairvoyant is set if a policy used what no real collector could know, so that the run is only a yardstick.
	Clairvoyant bool `json:"clairvoyant,omitempty"`

	Allocations    int64       `json:"allocations"`
	BytesAllocated units.Bytes `json:"bytes_allocated"`
	// FinalObjects and FinalBytes are what the heap still holds, dead or alive.
	FinalObjects int64       `json:"final_objects"`
	FinalBytes   units.Bytes `json:"final_bytes"`

	// Pauses has every kind of the collector, zeros too.
	Pauses             map[PauseKind]int `json:"pauses"`
	ConcurrentCycles   int               `json:"concurrent_cycles"`
	EvacuationFailures int               `json:"evacuation_failures"`

	// SurvivorBytes, PromotedBytes and OldMovedBytes total the destinations of [Copied].
	SurvivorBytes units.Bytes `json:"survivor_bytes"`
	PromotedBytes units.Bytes `json:"promoted_bytes"`
	OldMovedBytes units.Bytes `json:"old_moved_bytes"`

	TotalPause units.Millis `json:"total_pause_ms"`
	// MarkCons is the bytes marked or copied over the bytes allocated.
	MarkCons float64 `json:"mark_cons"`

	// PeakCommitted is the largest that the heap has been.
	PeakCommitted units.Bytes `json:"peak_committed_bytes"`
	// GCCPU is all GC work: that of every worker in the pauses, that beside the program, and the barriers.
	GCCPU units.Millis `json:"gc_cpu_ms"`
	// ConcurrentMarked is the bytes marked beside the mutator.
	ConcurrentMarked units.Bytes `json:"concurrent_marked_bytes"`
	// CardsScanned is the remembered cards that the pauses scanned.
	CardsScanned int64 `json:"cards_scanned"`
	// BarrierStores is the stores that went through the write barrier.
	BarrierStores int64 `json:"barrier_stores"`

	// MinorCycles and MajorCycles are the young and the global cycles that phases completed.
	MinorCycles int `json:"minor_cycles"`
	MajorCycles int `json:"major_cycles"`
	// AllocationStalls and StallTime add up over the threads that waited, as the lines of a JVM's log do.
	AllocationStalls int          `json:"allocation_stalls"`
	StallTime        units.Millis `json:"stall_ms"`
}

func (s *Summary) count(p *Pause) {
	s.Pauses[p.Kind]++
	s.TotalPause += p.Duration
	s.Clairvoyant = s.Clairvoyant || p.Clairvoyant
	if p.CycleStarted {
		s.ConcurrentCycles++
	}
	if p.EvacuationFailed {
		s.EvacuationFailures++
	}
	s.countWork(p.Work, p.Copied)
	s.GCCPU += p.CPU
	s.BarrierStores += p.BarrierStores
}

func (s *Summary) countPhase(p *Phase) {
	s.countWork(p.Work, p.Copied)
	s.ConcurrentMarked += p.Work.MarkedBytes
	switch p.Completes {
	case CollectYoung:
		s.MinorCycles++
	case CollectGlobal:
		s.MajorCycles++
	}
}

func (s *Summary) countWork(work Work, copied Copied) {
	s.SurvivorBytes += copied.Survivor
	s.PromotedBytes += copied.Promoted
	s.OldMovedBytes += copied.OldMoved
	s.CardsScanned += work.Cards
}

func (s *Summary) countStall(stall Stall) {
	s.AllocationStalls += stall.Threads
	s.StallTime += units.Millis(stall.Duration * units.Millis(stall.Threads))
}
