package sim

import "github.com/regionsim/regionsim/units"

// Outcome says how a run ended.
type Outcome string

// The outcomes.
const (
	OK          Outcome = "ok"
	OutOfMemory Outcome = "out-of-memory"
)

// Summary totals a run so far.
type Summary struct {
	Collector string  `json:"collector"`
	Seed      uint64  `json:"seed"`
	Outcome   Outcome `json:"outcome"`

	Allocations    int64       `json:"allocations"`
	BytesAllocated units.Bytes `json:"bytes_allocated"`
	// FinalObjects and FinalBytes are what the heap still holds, dead or alive.
	FinalObjects int64       `json:"final_objects"`
	FinalBytes   units.Bytes `json:"final_bytes"`

	// Pauses has every kind of the collector, zeros too.
	Pauses             map[PauseKind]int `json:"pauses"`
	ConcurrentCycles   int               `json:"concurrent_cycles"`
	EvacuationFailures int               `json:"evacuation_failures"`

	// SurvivorBytes were copied to G1's survivor regions, or copied forward by Balanced.
	SurvivorBytes units.Bytes `json:"survivor_bytes"`
	// PromotedBytes were copied to old regions in G1's young pauses, and OldMovedBytes in its
	// mixed pauses.
	PromotedBytes units.Bytes `json:"promoted_bytes"`
	OldMovedBytes units.Bytes `json:"old_moved_bytes"`

	TotalPause units.Millis `json:"total_pause_ms"`
	// MarkCons is the bytes marked or copied over the bytes allocated.
	MarkCons float64 `json:"mark_cons"`
}

func (s *Summary) count(p *Pause) {
	s.Pauses[p.Kind]++
	s.TotalPause += p.Duration
	if p.CycleStarted {
		s.ConcurrentCycles++
	}
	if p.EvacuationFailed {
		s.EvacuationFailures++
	}
	if p.SurvivorPLAB != nil {
		s.SurvivorBytes += p.SurvivorPLAB.Copied()
	}
	if p.OldPLAB != nil && p.Kind == Mixed {
		s.OldMovedBytes += p.OldPLAB.Copied()
	} else if p.OldPLAB != nil {
		s.PromotedBytes += p.OldPLAB.Copied()
	}
}
