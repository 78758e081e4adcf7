// Package collectionset owns the choice of which regions a pause collects: the survival history
// of each compact group, and the selectors that turn it into a choice with a reason.
//
// A selector sees only a [View], so it can be written and tested without a heap.
package collectionset

import (
	"math/rand/v2"

	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/units"
)

// Selector chooses the regions that a partial collection takes besides the nursery.
type Selector interface {
	// Select returns some of the view's candidates, each at most once.
	Select(view View) []Choice
}

// SelectorFunc makes a [Selector] of a function.
type SelectorFunc func(view View) []Choice

// Select calls f. A nil function chooses nothing.
func (f SelectorFunc) Select(view View) []Choice {
	if f == nil {
		return nil
	}
	return f(view)
}

// View is what a selector may know. It is a copy: a selector may sort it, and changes to it reach
// nothing else. It is valid until Select returns.
type View struct {
	// Candidates are the regions that may be chosen, from the lowest address up: older than the
	// nursery, younger than the maximum age, and with a complete remembered set.
	Candidates []Candidate
	// RegionSize is the size of every region.
	RegionSize units.Bytes
	// Nursery is the number of regions that are in the collection set already.
	Nursery int
	// Budget is the number of regions to spend on a good return.
	Budget int
	// CoreSampleBudget is the number of regions to spend on measuring groups that were not chosen.
	CoreSampleBudget int
	// MinGain is the share of a region, from 0 to 1, below which copying it does not pay.
	MinGain float64
	// TrueLive returns the bytes of a region that are really reachable. The first call in a pause
	// traces the whole heap, which no real collector could afford.
	TrueLive func(region.ID) units.Bytes
	// TrueHeapLive is the same for the whole heap.
	TrueHeapLive func() units.Bytes
	// Rand is seeded from the run's seed.
	Rand *rand.Rand

	// Regions is the size of the whole heap. Free of them are free as the pause starts, and Eden of
	// them were allocated since the last one.
	Regions, Free, Eden int
	// Marking says where the global mark phase stands.
	Marking Marking
	// Cards returns a region's remembered cards. Each call counts them afresh.
	Cards func(region.ID) int
	// Price returns what it costs to collect a region of which the given bytes survive: the cost
	// model's time for one worker, as gc_cpu_ms counts it. It includes the region's cards, and takes
	// the survivors to be objects of the heap's average size.
	Price func(id region.ID, live units.Bytes) units.Millis
	// GlobalPrice returns, likewise, what it costs to find the garbage that no selector takes, when
	// the given bytes of the heap are alive: a global mark phase and its sweep, or under [MarkingOff]
	// a global collection.
	GlobalPrice func(live units.Bytes) units.Millis
}

// Marking is the state of the global mark phase.
type Marking string

// The states.
const (
	// MarkingIdle is the time between two phases.
	MarkingIdle Marking = "idle"
	// MarkingRunning is a phase under way. It will find what was dead when it began.
	MarkingRunning Marking = "running"
	// MarkingSwept is the first partial collection after a phase, when ObjectBytes is at its most exact.
	MarkingSwept Marking = "swept"
	// MarkingOff leaves old garbage to global collections.
	MarkingOff Marking = "off"
)

// Candidate is a region that may be chosen. Regions of one Context and Age form a compact group.
type Candidate struct {
	Region  region.ID
	Context region.Context
	Age     region.Age
	// ObjectBytes is the size of its objects that are not known to be dead.
	ObjectBytes units.Bytes
	// ProjectedLive is the bytes that the group's history expects to be alive.
	ProjectedLive units.Bytes
	// SurvivalRate is the share of its group that survived lately, from 0 to 1. It is 1 until the
	// group has been collected once.
	SurvivalRate float64
}

// Choose returns the choice of c for a reason, with the number behind it.
func (c Candidate) Choose(reason Reason, score float64) Choice {
	return Choice{Region: c.Region, Reason: reason, Score: score}
}

// Choice is one region of a collection set.
type Choice struct {
	Region region.ID
	Reason Reason
	// Score is the number behind the reason; each [Reason] says what it means.
	Score float64
	// Age and Context name the region's compact group under Balanced. The collector fills them in.
	Age     region.Age
	Context region.Context
}

// Reason says why a region was chosen. A selector may use words of its own.
type Reason string

// The built-in reasons. Score is 0 where nothing else is said.
const (
	// ReasonNursery is a young region, which every evacuation takes.
	ReasonNursery Reason = "nursery"
	// ReasonRateOfReturn is scored by the share of its group that died lately, from 0 to 1.
	ReasonRateOfReturn Reason = "rate-of-return"
	// ReasonProjectedSurvival is scored by the share of the region expected to be garbage.
	ReasonProjectedSurvival Reason = "projected-survival"
	// ReasonCoreSample is scored by its group's share of the regions left to sample.
	ReasonCoreSample Reason = "core-sample"
	// ReasonDefragmentation is scored by the share of the region that is empty and likely to stay so.
	ReasonDefragmentation Reason = "defragmentation"
	// ReasonGarbageFirst is scored by the share of the region that marking found reclaimable.
	ReasonGarbageFirst Reason = "garbage-first"
	// ReasonRetained is a region that failed evacuation in the pause before (JDK 25).
	ReasonRetained Reason = "retained"
	// ReasonOldestFirst is scored by the region's age.
	ReasonOldestFirst Reason = "oldest-first"
	// ReasonRandom was drawn by lot.
	ReasonRandom Reason = "random"
	// ReasonOracle is scored by the share of the region that really is garbage.
	ReasonOracle Reason = "oracle"
	// ReasonGlobal is any region of a global or full collection.
	ReasonGlobal Reason = "global"
)

// Budget limits how many regions a step of selection may take.
type Budget struct {
	// Percent is a share of the nursery's regions, rounded down.
	Percent float64 `yaml:"percent"`
	// Regions, unless it is 0, is a fixed number that replaces Percent.
	Regions int `yaml:"regions"`
}

// For returns the budget in regions for a nursery of the given number of regions.
func (b Budget) For(nursery int) int {
	if b.Regions != 0 {
		return b.Regions
	}
	return int(float64(nursery) * (b.Percent / 100))
}
