package balanced

import (
	"math"

	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// OpenJ9's constants for sizing the heap (MemorySubSpaceTarok).
const (
	// markWeight is the share of global marking in the score. The rest is that of free memory.
	markWeight = 0.4
	// searchShare bounds the search for a size with a good score: a share of the heap when it is to
	// grow, and of its free tenure when it is to shrink.
	searchShare = 0.25
	// scoreMargin keeps a new size just clear of growing again.
	scoreMargin = 0.1
	// If the search fails, the heap grows by growthFactor percent for each point that the score is too
	// high, and for leastExcess points at least.
	growthFactor, leastExcess = 2, 5
	// leastGrowth is -Xmine.
	leastGrowth = units.MiB
	// settlingCollections must pass after the heap has grown before it may shrink.
	settlingCollections = 3
)

// heapSizer chooses the heap's size in regions. It is a pure controller: it sees only a heapLoad.
type heapSizer struct {
	ResizeConfig
	least, most int
	leastGrowth float64
}

// heapLoad is the heap at the end of a partial or global collection. Space is in regions.
type heapLoad struct {
	committed, free int
	// request is what the allocation that waits for the pause needs.
	request int
	// edenChange is what eden asks for, or gives back.
	edenChange int
	// tenure is the heap less eden and its survivors, and freeTenure the estimate of what is free in it.
	tenure, freeTenure float64

	// marked is set when the whole heap has just been marked and swept, so that freeTenure is known best.
	marked bool
	// markPercent is the share of time that global marking takes, with partialsPerPhase partial
	// collections to a phase. If that count is 0, the share does not depend on the heap's size.
	markPercent      float64
	partialsPerPhase int
	// keep rules out that the tenure shrinks.
	keep bool
}

// newHeapSizer takes the regions as they are at the start.
func newHeapSizer(config ResizeConfig, regions *region.Table) heapSizer {
	return heapSizer{
		ResizeConfig: config, least: regions.Committed(), most: regions.Len(),
		leastGrowth: float64(leastGrowth) / float64(regions.Size()),
	}
}

// grown returns how far a heap has come from its initial size to its maximum, from 0 to 1.
func (s heapSizer) grown(committed int) float64 {
	if s.least == s.most {
		return 1
	}
	return float64(committed-s.least) / float64(s.most-s.least)
}

// decide returns the heap's next size: the present one, plus eden's change, plus the tenure's. The
// decision is for a size that differs from the present one.
func (s heapSizer) decide(load heapLoad) (regions int, why sim.Decision) {
	forTenure, reason := s.tenureChange(load)
	change := forTenure + float64(load.edenChange)
	switch {
	case change*forTenure > 0:
	case change > 0:
		reason = "eden and its survivors need more room"
	default:
		reason = "eden has shrunk"
	}
	// Growth rounds up and shrinking rounds down. Whatever eden gives back, the request must fit.
	regions = load.committed + int(math.Ceil(min(change, float64(s.most))))
	regions = min(max(regions, load.committed-load.free+load.request, s.least), s.most)
	return regions, sim.Decision{
		Choice: regionCount(decidedHeap, regions), Reason: reason,
		Inputs: []sim.Quantity{
			regionCount("before", load.committed),
			regionCount("change for eden", load.edenChange),
			percentage("free outside eden", 100*min(1, ratio(load.freeTenure, load.tenure))),
			percentage("blended share of time in GC", s.score(load, 0)),
		},
	}
}

func (s heapSizer) tenureChange(load heapLoad) (regions float64, reason string) {
	score := s.score(load, 0)
	if score > s.MaxGCPercent && (load.marked || load.freeTenure == 0) {
		regions, reason = max(s.growth(load, score), s.leastGrowth), "global marking is too frequent, or too little is free outside eden"
	}
	if load.request > load.free && float64(load.request) > regions {
		return max(float64(load.request), s.leastGrowth), "the waiting allocation does not fit"
	}
	if score > s.MaxGCPercent || !load.marked || load.keep || load.request >= load.free {
		return regions, reason
	}
	if surplus := s.surplus(load, score); surplus <= float64(min(load.free, load.committed/2)) {
		return -surplus, "global marking is rare enough, and enough is free outside eden, for less memory to do"
	}
	return 0, ""
}

// growth returns the least change that brings the score into its range, or else a bold guess.
func (s heapSizer) growth(load heapLoad, score float64) float64 {
	for change := 1.0; change <= searchShare*float64(load.committed); change++ {
		if s.acceptable(load, change) {
			return change
		}
	}
	return float64(load.committed) * growthFactor * max(score-s.MaxGCPercent, leastExcess) / 100
}

// surplus is growth's counterpart. A heap whose score is in range already thus gives up one region.
func (s heapSizer) surplus(load heapLoad, score float64) float64 {
	for change := 1.0; change < searchShare*load.freeTenure; change++ {
		if s.acceptable(load, -change) {
			return change
		}
	}
	return float64(load.committed) * max(0, s.MinGCPercent-score) / 100
}

func (s heapSizer) acceptable(load heapLoad, change float64) bool {
	score := s.score(load, change)
	return score >= s.MinGCPercent && score <= s.MaxGCPercent-scoreMargin
}

// score is the blended share of time in GC that the heap would have after a change, in percent.
func (s heapSizer) score(load heapLoad, change float64) float64 {
	marking := load.markPercent
	if partials := float64(load.partialsPerPhase); change != 0 && partials > 0 {
		// A phase comes when the free tenure is used up.
		after := math.Floor(partials * ratio(load.freeTenure+change, load.freeTenure))
		if after <= 0 {
			return math.Inf(1)
		}
		marking *= partials / after
	}
	return average(marking, s.memoryScore(load, change), markWeight)
}

// memoryScore maps the range of free memory onto the range of time in GC, and rises steeply as the
// last of the memory goes.
func (s heapSizer) memoryScore(load heapLoad, change float64) float64 {
	const steepness = 10 // the percentage of free memory at which the score is doubled
	free, tenure := load.freeTenure+change, load.tenure+change
	switch {
	case load.freeTenure > load.tenure: // the estimate is from before eden grew
		return 2 * s.MaxGCPercent
	case free <= 0:
		return 100
	}
	percent := 100 * free / tenure
	slope := ratio(s.MaxGCPercent-s.MinGCPercent, s.MaxFreePercent-s.MinFreePercent)
	return max(0, (s.MaxGCPercent-float64((percent-s.MinFreePercent)*slope))*(percent+steepness)/percent)
}
