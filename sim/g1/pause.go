package g1

import (
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// Phase is the place of a young or mixed pause in G1's cycle, in HotSpot's words.
type Phase string

// The phases.
const (
	PhaseNormal          Phase = "Normal"
	PhaseConcurrentStart Phase = "Concurrent Start"
	PhasePrepareMixed    Phase = "Prepare Mixed"
	PhaseMixed           Phase = "Mixed"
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

// Pause is what only G1 has to say about a pause. It is the [sim.Pause.Own] of each.
type Pause struct {
	// Phase is empty unless the pause is young or mixed, and SurvivorLimit is then 0 too.
	Phase Phase
	// SystemGC is set for a Concurrent Start that System.gc() asked for.
	SystemGC bool
	// CycleUndone is set when a Concurrent Start freed so much that its cycle was called off.
	CycleUndone bool
	// SurvivorLimit is the most survivor regions that the pause could fill.
	SurvivorLimit int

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

// PauseOf returns G1's part of a pause, or nil if another collector made the pause.
func PauseOf(p *sim.Pause) *Pause {
	own, _ := p.Own.(*Pause)
	return own
}
