package balanced

import (
	"math"

	"github.com/regionsim/regionsim/units"
)

// OpenJ9's constants for sizing eden in a fully expanded heap.
const (
	edenCandidates   = 100
	worthwhileScore  = 0.975 // a new size must beat the present one by this much
	stepAfterMark    = 0.5
	stepBetweenMarks = 0.25
	partialsPerStep  = 16
	oneRegionPause   = 5.0    // milliseconds
	pausePenaltyBase = 1.0156 // per millisecond over the target
)

// edenSizer chooses eden's size in regions. It is a pure controller: it sees only an edenLoad.
type edenSizer struct {
	adaptive           bool
	ideal, actual      int
	least, most        int
	regionGiB          float64
	target             float64 // the pause, in milliseconds
	wantedPercent      float64 // of time in GC: the middle of the range
	partialsSinceSweep int
}

// edenLoad is what the present size has cost. Times are in milliseconds.
type edenLoad struct {
	pause, mutator float64 // for one partial collection
	markTime       float64 // for one global mark phase
	// tenure is the free regions besides eden and its survivors, and partialsPerMark how long they last.
	tenure, partialsPerMark float64
}

func newEdenSizer(config Config, regionSize units.Bytes) edenSizer {
	initial := int(config.EdenSize / regionSize)
	return edenSizer{
		adaptive: config.AdaptiveEden, ideal: initial, actual: initial,
		least: max(1, int(config.MinEdenSize/regionSize)), most: int(config.MaxEdenSize / regionSize),
		regionGiB: float64(regionSize) / float64(units.GiB),
		target:    float64(config.PauseTarget), wantedPercent: (config.MinGCPercent + config.MaxGCPercent) / 2,
	}
}

// fit keeps eden within the free regions.
func (e *edenSizer) fit(free int) { e.actual = max(1, min(e.ideal, free)) }

// step returns how far to go towards the best size after this partial collection, which is mostly not at all.
func (e *edenSizer) step(justSwept bool) float64 {
	e.partialsSinceSweep++
	switch {
	case !e.adaptive:
		return 0
	case justSwept:
		e.partialsSinceSweep = 0
		return stepAfterMark
	case e.partialsSinceSweep%partialsPerStep == 0:
		return stepBetweenMarks
	default:
		return 0
	}
}

// move takes a step towards the size with the lowest score.
func (e *edenSizer) move(step float64, load edenLoad) {
	present := float64(e.ideal)
	best, lowest := present, worthwhileScore*e.score(present, load)
	largest := present + max(0, load.tenure)
	for i := range edenCandidates {
		size := largest * float64(edenCandidates-i) / edenCandidates
		if score := e.score(size, load); score < lowest && size >= 1 {
			best, lowest = size, score
		}
	}
	e.ideal = min(max(e.ideal+int(step*(best-present)), e.least), e.most)
}

// score blends the predicted share of time in GC with a penalty for pauses over the target.
func (e *edenSizer) score(size float64, load edenLoad) float64 {
	present := float64(e.ideal)
	pause := e.predictPause(size, load.pause)
	partials := load.partialsPerMark
	if load.tenure > 0 {
		partials *= max(0, load.tenure+present-size) / load.tenure
	}
	partials = max(1, partials)
	gc := load.markTime + float64(partials*pause)
	percent := 100 * ratio(gc, gc+float64(partials*load.mutator*size/present))
	penalty := e.wantedPercent
	if pause > e.target {
		penalty = min(100, math.Pow(pausePenaltyBase, pause-e.target)+e.wantedPercent-1)
	}
	return (percent + penalty) / 2
}

// predictPause is linear in ln(1 + eden), through one region and the present size.
func (e *edenSizer) predictPause(size, presentPause float64) float64 {
	scale := func(regions float64) float64 { return math.Log1p(regions * e.regionGiB) }
	// A pause already under OpenJ9's figure for one region must not be predicted to shrink as eden grows.
	smallest := min(oneRegionPause, presentPause)
	slope := ratio(presentPause-smallest, scale(float64(e.ideal))-scale(1))
	return smallest + float64(slope*(scale(size)-scale(1)))
}

func (c *collector) resizeEden(justSwept bool) {
	if step := c.eden.step(justSwept); step > 0 {
		load := edenLoad{
			pause: c.rates.pause, mutator: c.rates.mutator, markTime: float64(c.mark.time),
			tenure: float64(c.free()-c.eden.ideal) - c.rates.survivorRegions, partialsPerMark: horizon,
		}
		if load.markTime == 0 || c.mark.running {
			load.markTime = float64(c.markTime(c.bytesToMark()))
		}
		if c.rates.consumption > 0 {
			load.partialsPerMark = min(horizon, load.tenure/c.rates.consumption)
		}
		c.eden.move(step, load)
	}
	c.eden.fit(c.free())
}
