package g1

import (
	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/survivor"
	"github.com/regionsim/regionsim/units"
)

// HeapView is the part of its view that every policy has. A view is a copy: changes to it reach
// nothing else. It is valid until the policy returns.
//
// Each view also has the answer of HotSpot's own rule, under the [Config]'s settings. A policy that
// returns it, with a reason, gives the same run as no policy.
type HeapView struct {
	RegionSize units.Bytes
	// Regions is the present size of the whole heap, and the five others add up to it.
	Regions, Free, Eden, Survivors, Old, Humongous int
	// MaxRegions is the size that the heap may grow to.
	MaxRegions int
	// Clock is the bytes allocated so far, and MutatorTime how long that took, pauses left out.
	Clock       units.Bytes
	MutatorTime units.Millis
}

// Why is the explanation that comes with a decision.
type Why = sim.Why

// YoungPolicy sizes eden: before the first allocation, and after each young, mixed or full pause.
type YoungPolicy interface {
	SizeEden(view YoungView) YoungDecision
}

// YoungView is what a [YoungPolicy] may know.
type YoungView struct {
	HeapView
	// MixedNext is set if the next pause will take old regions too.
	MixedNext   bool
	PauseTarget units.Millis
	// Predict returns what G1 has learned to expect of the next pause, if eden has the given regions:
	// its length without any old regions, and the bytes of eden that survive.
	Predict func(eden int) (pause units.Millis, survivors units.Bytes)
	// HotSpotEden is HotSpot's answer.
	HotSpotEden int
}

// YoungDecision is the answer of a [YoungPolicy].
type YoungDecision struct {
	// Eden is the regions to fill before the next pause. The bounds and the reserve of the [Config]
	// do not apply, but the pause comes sooner if no region is free, or as a preventive one. Zero is
	// raised to 1. A negative number, or more regions than the heap has, ends the run.
	Eden int
	Why
}

// MarkingPolicy decides when a marking cycle starts. It is asked right after the [YoungPolicy] would
// be. In a pause that starts a cycle for a humongous object it is asked once before that too, and the
// cycle is called off if the heap is then under the threshold.
type MarkingPolicy interface {
	MarkingThreshold(view MarkingView) MarkingDecision
}

// MarkingView is what a [MarkingPolicy] may know.
type MarkingView struct {
	HeapView
	// Occupancy is the size of the old and humongous regions.
	Occupancy units.Bytes
	// Live is what the last marking cycle or full collection found alive, or 0 before the first.
	Live units.Bytes
	// InCycle is set from the request for a cycle to its last mixed pause. No other can start meanwhile.
	InCycle bool
	// OldGrowth is the forecast of how fast Occupancy grows, in bytes a millisecond of the mutator's time.
	OldGrowth float64
	// CycleTime is the forecast of the mutator's time from the start of a cycle to its first mixed
	// pause, or 0 until there has been one.
	CycleTime units.Millis
	// HotSpotThreshold is HotSpot's answer, the IHOP. A policy that returns it also follows the IHOP as
	// it moves before the next pause.
	HotSpotThreshold units.Bytes
}

// MarkingDecision is the answer of a [MarkingPolicy].
type MarkingDecision struct {
	// Threshold is the Occupancy above which a cycle starts: in the next pause if the heap is past it
	// now, or at once if a humongous object would take it there. One of the heap's size or more is
	// lowered to that size, which Occupancy never passes. A negative one ends the run.
	Threshold units.Bytes
	Why
}

// MixedPolicy chooses the old regions of each mixed pause.
type MixedPolicy interface {
	ChooseOld(view MixedView) MixedDecision
}

// MixedView is what a [MixedPolicy] may know.
type MixedView struct {
	HeapView
	// Candidates are the regions that may be chosen, as the cycle's Cleanup found them, the best return
	// for their time first. MixedLivePercent and HeapWastePercent of the [Config] decide which are among them.
	Candidates []collectionset.OldRegion
	// Available is the pause target less the predicted time of the young regions. It may be negative.
	Available units.Millis
	// HotSpotCount is HotSpot's answer: it takes so many from the start of Candidates.
	HotSpotCount int
}

// MixedDecision is the answer of a [MixedPolicy].
type MixedDecision struct {
	// Choices are some of the candidates, each at most once and with a reason. Any other choice ends
	// the run with a [*collectionset.ChoiceError].
	Choices []collectionset.Choice
	// Last drops the other candidates, which ends the cycle. So does choosing none.
	Last bool
	Why
}

// TenuringPolicy decides, at the start of each young or mixed pause, which survivors stay young.
type TenuringPolicy interface {
	Tenure(view TenuringView) TenuringDecision
}

// TenuringView is what a [TenuringPolicy] may know.
type TenuringView struct {
	HeapView
	// Ages is the bytes that the previous pause left in survivor regions, by their age.
	Ages survivor.AgeTable
	// HotSpotThreshold and HotSpotSurvivorLimit are HotSpot's answer.
	HotSpotThreshold     region.Age
	HotSpotSurvivorLimit int
}

// TenuringDecision is the answer of a [TenuringPolicy].
type TenuringDecision struct {
	// Threshold is the age from which objects are promoted, from 0, which promotes all, to 16, which
	// no object reaches. Any other ends the run.
	Threshold region.Age
	// SurvivorLimit is the most survivor regions to fill; what does not fit is promoted. More than are
	// free is lowered to that. A negative number, or more regions than the heap has, ends the run.
	SurvivorLimit int
	Why
}

// PretenuringPolicy decides which allocation sites put their objects straight into old regions. HotSpot
// has no such rule. It is asked when a site first allocates after a pause, and its answer holds until
// the next pause. Only a recording from version 2 on has sites.
type PretenuringPolicy interface {
	Pretenure(view PretenuringView) PretenuringDecision
}

// PretenuringView is what a [PretenuringPolicy] may know.
type PretenuringView struct {
	HeapView
	Site sim.Site
}

// PretenuringDecision is the answer of a [PretenuringPolicy].
type PretenuringDecision struct {
	// Old allocates the site's objects in old regions, for as long as more than the reserve is free.
	// Humongous objects stay humongous.
	Old bool
	// Why is needed only when the answer for a site changes. Each starts in eden.
	Why
}
