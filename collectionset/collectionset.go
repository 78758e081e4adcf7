// Package collectionset owns the choice of which regions a pause collects: the survival history
// of each compact group, and the selectors that turn it into a choice with a reason.
//
// A selector sees only a [View], so it can be written and tested without a heap.
package collectionset

import (
	"github.com/regionsim/regionsim/region"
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
	// ReasonPayback is scored by the share that is expected back of the space taken from its group.
	ReasonPayback Reason = "payback"
	// ReasonOracle is scored likewise, but by the share that will really come back.
	ReasonOracle Reason = "oracle"
	// ReasonGlobal is any region of a global or full collection, or of a sweep.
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
