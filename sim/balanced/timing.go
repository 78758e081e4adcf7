package balanced

import (
	"math"

	"github.com/regionsim/regionsim/units"
)

// timing is what the clock has shown so far. OpenJ9 rounds pauses down to whole milliseconds. That is
// left out: a real clock's jitter evens the rounding out, but with a cost model's steady times a
// small change in the costs would change the whole course of a run.
type timing struct {
	// pause is the mean partial pause, and latestPause the last.
	pause, latestPause units.Millis
	// interval is the mean time from the start of one partial collection to that of the next.
	interval, latestStart units.Millis
	// gcPercent is the smoothed share of time in partial collections.
	gcPercent float64
	// pauseSlope is how the pause is expected to grow with ln(1 + eden in GB).
	pauseSlope units.Millis

	// phase is the work of the last global mark phase that is over, its sweep included, and
	// phaseSoFar that of the one since.
	phase, phaseSoFar units.Millis
	// sinceSweep counts partial collections, and perPhase is what it had reached when the last phase ended.
	sinceSweep, perPhase int
}

const (
	// shortestPause is what OpenJ9 expects of an eden of one region.
	shortestPause units.Millis = 5
	// firstPauseSlope holds until a pause has been longer than that. It is steep enough to keep eden small.
	firstPauseSlope units.Millis = 10_000
	// firstPhaseInPauses is the guess at a phase's work before one has run.
	firstPhaseInPauses = 5
)

func newTiming(config Config) timing {
	return timing{gcPercent: config.MaxGCPercent, pauseSlope: firstPauseSlope, latestStart: -1, perPhase: 1}
}

// startPartial is called as a partial collection begins. The mean interval starts from 0, so the
// first few collections look more costly than they are, and a new eden grows.
func (t *timing) startPartial(now units.Millis) {
	if t.latestStart >= 0 {
		t.interval = average(t.interval, now-t.latestStart, quickly)
	}
	t.latestStart = now
	t.sinceSweep++
	if t.interval > 0 && t.pause > 0 {
		t.gcPercent = average(t.gcPercent, 100*float64(t.pause/t.interval), quickly)
	}
}

// endPartial takes the pause, and the sizes of a region and of the next eden.
func (t *timing) endPartial(pause units.Millis, regionSize, eden units.Bytes) {
	t.latestPause = pause
	if t.pause == 0 {
		t.pause = pause
	}
	t.pause = average(t.pause, pause, quickly)
	if t.pause > shortestPause && eden > regionSize {
		t.pauseSlope = (t.pause - shortestPause) / units.Millis(edenScale(float64(eden))-edenScale(float64(regionSize)))
	}
}

// edenScale is the measure of eden in which pauses are taken to be linear.
func edenScale(bytes float64) float64 { return math.Log1p(bytes / 1e9) }

// startPhase is when OpenJ9 adds up the phase before.
func (t *timing) startPhase() {
	t.phase, t.phaseSoFar = t.phaseSoFar, 0
	if t.phase == 0 {
		t.phase = firstPhaseInPauses * t.pause
	}
}

// partialsPerPhase is the last span from one phase to the next, or the present one if that is longer.
func (t *timing) partialsPerPhase() int { return max(t.perPhase, t.sinceSweep) }
