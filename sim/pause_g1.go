package sim

import (
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/units"
)

// G1Phase is the place of a young or mixed pause in G1's cycle, in HotSpot's words.
type G1Phase string

// The phases.
const (
	PhaseNormal          G1Phase = "Normal"
	PhaseConcurrentStart G1Phase = "Concurrent Start"
	PhasePrepareMixed    G1Phase = "Prepare Mixed"
	PhaseMixed           G1Phase = "Mixed"
)

// YoungLimit names the rule that decided the size of G1's young generation.
type YoungLimit string

// The rules.
const (
	LimitFixed       YoungLimit = "fixed"        // -Xmn or NewRatio
	LimitPauseTarget YoungLimit = "pause-target" // a larger eden is predicted to overrun the pause target
	LimitFreeSpace   YoungLimit = "free-space"   // a larger eden might leave no room for its survivors
	LimitMaximum     YoungLimit = "maximum"      // the upper bound
	LimitMixed       YoungLimit = "mixed"        // the lower bound, to leave time for old regions
	LimitPolicy      YoungLimit = "policy"       // one that replaces HotSpot's; its reason is among the pause's decisions
)

// G1Pause is what only G1 has to say about a pause.
type G1Pause struct {
	// Phase is empty unless the pause is young or mixed, as are the fields down to SurvivorOverflow.
	Phase G1Phase
	// CycleUndone is set when a Concurrent Start freed so much that its cycle was called off.
	CycleUndone bool
	// DesiredSurvivorSize is the share of survivor space that HotSpot's tenuring threshold aims to fill.
	DesiredSurvivorSize units.Bytes
	// TenuringThreshold is the age at which this pause promoted.
	TenuringThreshold, MaxTenuringThreshold region.Age
	// AgeTable is the bytes copied to survivor regions, indexed by their new age.
	AgeTable []units.Bytes
	// SurvivorLimit is the most survivor regions that the pause could fill.
	SurvivorLimit int
	// SurvivorOverflow is the bytes promoted early because survivor space was full.
	SurvivorOverflow units.Bytes

	// HumongousReclaimed is the humongous regions freed, and OldReclaimed the old regions that a
	// remark found empty.
	HumongousReclaimed, OldReclaimed int
	// Candidates is the old regions waiting for mixed pauses afterwards, and Pruned those that a
	// cleanup dropped as not worth collecting.
	Candidates, Pruned int

	// YoungTarget and NextYoungTarget are eden plus survivors, in regions, before and after the pause.
	YoungTarget, NextYoungTarget int
	// YoungLimit is the rule that set NextYoungTarget.
	YoungLimit YoungLimit
	// Occupancy is the old and humongous regions afterwards. When it passes MarkingThreshold (the
	// IHOP), MarkingRequested is set and the next young pause starts a cycle.
	Occupancy, MarkingThreshold units.Bytes
	MarkingRequested            bool
}
