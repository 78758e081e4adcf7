package calibration

import (
	"cmp"

	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/g1"
	"github.com/regionsim/regionsim/units"
)

// How G1's marking relates to its copying, where a log shows only the second. On six programs, a thread
// with a processor to itself marked 1.4 to 1.8 times as fast as a worker copied, and one that shared
// two processors with four busy threads got about half of that.
const (
	markingOverCopying = 1.5
	// busyShare is what a marking thread gets of a processor, unless the program is known to leave one free.
	busyShare = 0.5
)

// markingThreads is the default of ConcGCThreads.
func markingThreads(run gclog.Run) int { return max(1, (run.JVM.Workers+2)/4) }

// calibrateMarking sets the rate of one of G1's workers, which prices full collections, and the share
// of it that concurrent marking had.
func (c *Calibration) calibrateMarking(run gclog.Run) {
	concurrent := concurrentMarkRate(run)
	if c.Cost.CopyRate == fastest { // the log does not price copying
		c.Cost.MarkRate = concurrent
		return
	}
	byCopying := min(units.Bytes(markingOverCopying*float64(c.Cost.CopyRate)), fastest)
	c.Cost.MarkRate = cmp.Or(fullMarkRate(run, c.Workers, c.Cost), byCopying)
	c.Cost.MarkingCPUs, c.guessedMarking = busyShare*float64(markingThreads(run)), concurrent == 0
	if concurrent > 0 {
		c.Cost.MarkingCPUs = min(float64(concurrent)/float64(c.Cost.MarkRate), sim.MaxWorkers)
	} else {
		c.warn("the log has no marking cycle, so the speed of marking is estimated from that of copying; " +
			"for a tight heap, calibrate on a log that has some")
	}
}

// missNanos is about one cache miss, which is what marking an object costs.
const missNanos = 60

// boundMarking corrects a guessed marking rate, once the mean size of an object is known. A pause that
// scans many cards makes copying look up to twice as slow as it is, and so marking too.
func (c *Calibration) boundMarking(objectSize float64) {
	if c.guessedMarking {
		byMisses := units.Bytes(min(objectSize*1e9/missNanos, float64(fastest)))
		c.Cost.MarkRate = min(max(c.Cost.MarkRate, byMisses), 2*c.Cost.MarkRate)
	}
}

// concurrentMarkRate returns the bytes marked over the mutator's time from Concurrent Start to Remark, or 0
// if no cycle got that far. What a cycle marked is at most the occupancy at its start, and at most
// what the next collection of old regions left.
func concurrentMarkRate(run gclog.Run) units.Bytes {
	var clock, marking units.Bytes
	var elapsed units.Millis
	var total pace
	samples := run.LiveSamples()
	for i := range run.Pauses {
		p := &run.Pauses[i]
		clock, elapsed = clock+p.Allocated, elapsed+p.Mutator
		for len(samples) > 0 && samples[0].Clock < clock {
			samples = samples[1:]
		}
		switch {
		case p.Phase == g1.PhaseConcurrentStart:
			marking, elapsed = p.Heap.After, 0
			if len(samples) > 0 {
				marking = min(marking, samples[0].Bytes)
			}
		case p.Kind == sim.Full || !p.Follows:
			marking = 0
		case p.Kind == sim.Remark && marking > 0:
			total.add(marking, elapsed)
			marking = 0
		}
	}
	return total.rate()
}

// fullMarkRate returns the rate of one worker in the full collections, or 0 if there were none. The
// simulator prices one as marking what is alive and copying it, so marking gets the time that copying
// leaves, and at least half.
func fullMarkRate(run gclog.Run, workers int, cost sim.CostModel) units.Bytes {
	var total pace
	for i := range run.Pauses {
		if p := &run.Pauses[i]; p.IsFull() {
			copying := cost.PauseTime(sim.Work{CopiedBytes: p.Heap.After}, workers)
			total.add(p.Heap.After, max(p.Duration/2, p.Duration-copying))
		}
	}
	return total.rate() / units.Bytes(workers)
}

// balancedMarkRate returns the bytes that one worker marks in a second, or 0 if the log shows no
// marking. OpenJ9 counts only the objects that it scans, so what a marking found is taken from the
// heap that it left. The scanned bytes serve if no marking got that far.
func balancedMarkRate(run gclog.Run, workers int) units.Bytes {
	var found, scanned, firstPause pace
	var phase units.Millis
	whole, ended := false, false // the log has the phase from its start; the next collection sweeps
	for i := range run.Pauses {
		p, b := &run.Pauses[i], run.Pauses[i].Balanced
		if p.BeginsCycle {
			phase = 0
		}
		whole, phase = p.BeginsCycle || whole && p.Follows, phase+b.MarkTime
		scanned.add(b.Scanned, b.MarkTime)
		objects := p.Heap.After - p.Humongous.After
		switch {
		case p.Committed == 0:
		case p.Kind == sim.Global && !whole:
			found.add(objects, b.MarkTime)
		case p.Kind == sim.Global, p.Kind == sim.Partial && ended && whole:
			found.add(objects, phase)
			whole = false
		case i == 0 && p.Kind == sim.Partial && p.Survived == 0 && b.FromEden.InPlace > 0:
			firstPause.add(objects, b.TraceTime)
		}
		ended = b.MarkEnded
	}
	return cmp.Or(found.rate(), scanned.rate(), firstPause.rate()) / units.Bytes(workers)
}

// pace adds up bytes and the time that they took.
type pace struct {
	bytes units.Bytes
	time  units.Millis
}

func (p *pace) add(bytes units.Bytes, time units.Millis) {
	if time > 0 {
		p.bytes, p.time = p.bytes+max(0, bytes), p.time+time
	}
}

// rate returns bytes a second, or 0 if the time is too short to tell.
func (p *pace) rate() units.Bytes {
	if p.time < 1 {
		return 0
	}
	return units.Bytes(min(1000*float64(p.bytes)/float64(p.time), float64(fastest)))
}
