package simtest

import (
	"math"

	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// timeSlack is for the rounding of times that were added up in another order.
const timeSlack = 1e-6

func near(a, b units.Millis) bool {
	return math.Abs(float64(a-b)) <= timeSlack*max(1, float64(a), float64(b))
}

func notAfter(a, b units.Millis) bool { return a <= b || near(a, b) }

// checkInterval holds the work beside the program against the time from the previous pause to the given end.
func (s subject) checkInterval(f *findings, since sim.Interval, previous *sim.Pause, end units.Millis) {
	var start units.Millis
	if previous != nil {
		start = previous.Start + previous.Duration
	}
	f.require(near(start+since.Length, end) && since.Delay >= 0 && notAfter(since.Delay, since.Length), invariantEvents,
		"an interval of %v ms, with %v ms of delay, lies between %v and %v ms", since.Length, since.Delay, start, end)
	f.require(since.Footprint <= since.PeakFootprint && since.PeakFootprint <= s.geometry.Size, invariantEvents,
		"the footprint was %d bytes on average and %d at most", since.Footprint, since.PeakFootprint)
	endsWithin := func(from, length units.Millis) bool {
		return length >= 0 && notAfter(start, from+length) && notAfter(from+length, end)
	}
	for _, p := range since.Phases {
		// One that is cancelled in a pause is listed after it.
		f.require(p.Cancelled || endsWithin(p.Start, p.Duration), invariantEvents,
			"the phase %q ran for %v ms from %v ms, and is listed between %v and %v ms", p.Kind, p.Duration, p.Start, start, end)
		f.require(p.Reclaimed >= 0 && p.CPU >= 0, invariantEvents,
			"the phase %q reclaimed %d bytes in %v ms", p.Kind, p.Reclaimed, p.CPU)
		f.require(p.Kind != sim.PhaseUnscheduled, invariantEvents,
			"the collector marked or moved objects outside any pause or phase")
	}
	for _, stall := range since.Stalls {
		f.require(stall.Threads > 0 && endsWithin(stall.Start, stall.Duration), invariantEvents,
			"the stall %+v is listed between %v and %v ms", stall, start, end)
	}
}

// auditIntervals adds up all the run's intervals, and holds them against its summary.
func (t *trial) auditIntervals(f *findings, summary sim.Summary) {
	tail := t.simulator.SincePause()
	t.subject.checkInterval(f, tail, t.lastPause(), t.simulator.Now())
	intervals := []sim.Interval{tail}
	for _, p := range t.pauses {
		intervals = append(intervals, p.Since)
	}
	var stalls, cycles int
	var charged, ended units.Millis
	for _, since := range intervals {
		charged += since.CPU
		for _, stall := range since.Stalls {
			stalls += stall.Threads
		}
		for _, p := range since.Phases {
			if ended += p.CPU; p.Completes != "" {
				cycles++
			}
		}
	}
	agree(f, invariantEvents, "allocation stalls", summary.AllocationStalls, stalls)
	agree(f, invariantEvents, "cycles", summary.MinorCycles+summary.MajorCycles, cycles)
	f.require(notAfter(ended, charged) && notAfter(charged, summary.GCCPU), invariantEvents,
		"phases took %v ms of CPU, of which %v ms were charged, and the total is %v ms", ended, charged, summary.GCCPU)
}

// auditStalledOut is for a collector that has no pause for the whole heap. It may give up only when a cycle has
// left no garbage and no room.
func (t *trial) auditStalledOut(request units.Bytes) error {
	f := findings{when: "at out-of-memory"}
	_, held := totalsOf(t.simulator.Summary())
	f.require(held == t.model.Live(), invariantOutOfMemory,
		"it is premature: the heap holds %+v, and only %+v is reachable", held, t.model.Live())
	free, needed := 0, t.subject.regionsOf(footprint(t.subject.geometry, request))
	for _, r := range t.simulator.Regions(0) {
		if r.Kind == region.Free {
			free++
		}
	}
	if t.subject.isLarge(request) {
		needed = max(needed, t.subject.layout.Pages.Medium)
	}
	f.require(free < needed || t.subject.layout.Pages.Areas == 0, invariantOutOfMemory,
		"it is premature: a request of %d bytes failed with %d regions free", request, free)
	return f.err()
}
