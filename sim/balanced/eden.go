package balanced

import (
	"math"

	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// OpenJ9's constants for sizing eden while the heap can still grow.
const (
	// nearlyGrown is how far from its initial size to its maximum the heap must have come for the
	// rule of a grown heap to start taking over.
	nearlyGrown = 0.9
	// A step is this share of eden, within two bounds in regions.
	stepShare           = 0.05
	leastStep, mostStep = 2, 10
	// pauseLeeway is how many milliseconds below the target a pause starts to count against eden.
	pauseLeeway = 20
)

// OpenJ9's constants for sizing eden in a grown heap.
const (
	edenCandidates   = 100
	worthwhileScore  = 0.975 // a new size must beat the present one by this much
	stepAfterMark    = 0.5
	stepBetweenMarks = 0.25
	partialsPerStep  = 16
	pausePenaltyBase = 1.0156 // per millisecond over the target
	// tenureShare is how much of the free space that the last sweep found eden may ask for.
	tenureShare = 0.75
	// unknownPhaseInPauses is the guess at a global mark phase's work before one has begun.
	unknownPhaseInPauses = 20
)

// edenSizer chooses eden's size in regions. It is a pure controller: it sees only an edenLoad.
type edenSizer struct {
	// ideal is the size that it wants, and actual what the free regions allow of that.
	ideal, actual          int
	first, least, most     int
	regionSize             float64
	target                 units.Millis
	minPercent, maxPercent float64 // of time in GC
}

// edenLoad is what the present size has cost.
type edenLoad struct {
	timing
	justSwept bool
	// grown is how far the heap has come from its initial size to its maximum, from 0 to 1.
	grown float64
	// tenure is the free regions besides eden and its survivors.
	tenure float64
}

func newEdenSizer(config Config, regionSize units.Bytes) edenSizer {
	first := int(config.EdenSize / regionSize)
	e := edenSizer{
		ideal: first, actual: first, first: first, least: first, most: first, regionSize: float64(regionSize),
		target: config.PauseTarget, minPercent: config.MinGCPercent, maxPercent: config.MaxGCPercent,
	}
	if config.AdaptiveEden {
		e.least, e.most = max(1, int(config.MinEdenSize/regionSize)), int(config.MaxEdenSize/regionSize)
	}
	return e
}

// fit keeps eden within the free regions.
func (e *edenSizer) fit(free int) { e.actual = max(1, min(e.ideal, free)) }

// decide returns the ideal size after a partial collection. The decision is for a size that differs
// from the present one.
func (e *edenSizer) decide(load edenLoad) (ideal int, why sim.Decision) {
	step, reason := e.stepWhileGrowing(load)
	if load.grown > nearlyGrown {
		share := stepBetweenMarks
		if load.justSwept {
			share = stepAfterMark
		} else if load.sinceSweep%partialsPerStep != 0 {
			return e.ideal, why
		}
		searched := math.Floor(share * (e.bestSize(load) - float64(e.ideal)))
		weight := (load.grown - nearlyGrown) / (1 - nearlyGrown)
		blend := average(searched, step, min(1, weight))
		if blend*searched > 0 {
			reason = "that is on the way to the size with the best forecast of pauses and of time in GC"
		}
		step = blend
	}
	ideal = min(max(e.ideal+int(step), e.least), e.most)
	return ideal, sim.Decision{
		Choice: regionCount(decidedEden, ideal), Reason: reason,
		Inputs: []sim.Quantity{
			regionCount("before", e.ideal),
			percentage("time in partial collections", load.gcPercent),
			duration("mean pause", load.pause),
		},
	}
}

// stepWhileGrowing keeps the share of time in GC within its range. A long pause counts as too small a
// share, since the cure for both is a smaller eden.
func (e *edenSizer) stepWhileGrowing(load edenLoad) (regions float64, reason string) {
	step := min(max(math.Ceil(stepShare*float64(e.ideal)), leastStep), mostStep)
	ofPause := e.minPercent + float64((e.maxPercent-e.minPercent)/pauseLeeway*float64(e.target-load.latestPause))
	switch score := (load.gcPercent + min(load.gcPercent, ofPause)) / 2; {
	case score > e.maxPercent:
		return step, "partial collections take too much of the time"
	case score >= e.minPercent:
		return 0, ""
	case ofPause < load.gcPercent:
		return -step, "the pause before this one was near or over the target"
	default:
		return -step, "partial collections take so little of the time that less memory will do"
	}
}

// bestSize tries evenly spaced sizes, and returns the one with the lowest score.
func (e *edenSizer) bestSize(load edenLoad) float64 {
	present := float64(e.ideal)
	if load.pause == 0 || load.interval == 0 {
		return present
	}
	best, lowest := present, worthwhileScore*e.score(present, load)
	for i := range edenCandidates {
		size := (present + load.tenure) * float64(edenCandidates-i) / edenCandidates
		if score := e.score(size, load); score < lowest {
			best, lowest = size, score
		}
	}
	return best
}

// score blends the predicted share of time in GC with a penalty for pauses over the target. A larger
// eden makes partial collections rarer, and global mark phases more frequent.
func (e *edenSizer) score(size float64, load edenLoad) float64 {
	present := float64(e.ideal)
	growth := edenScale(size*e.regionSize) - edenScale(present*e.regionSize)
	pause := max(shortestPause, load.pause+units.Millis(load.pauseSlope*units.Millis(growth)))
	mutator := max(0, load.interval-load.pause) * units.Millis(size/present)
	partials := units.Millis(float64(load.partialsPerPhase()) * (load.tenure + present - size) / load.tenure)
	phase := load.phase
	if phase == 0 {
		phase = unknownPhaseInPauses * load.pause
	}
	gc := phase + units.Millis(partials*pause)
	percent := 100 * float64(gc/(gc+units.Millis(partials*mutator)))
	penalty := (e.minPercent + e.maxPercent) / 2
	if pause > e.target {
		penalty = min(100, math.Pow(pausePenaltyBase, float64(pause-e.target))+penalty-1)
	}
	return (percent + penalty) / 2
}
