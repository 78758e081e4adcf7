package gclog

import (
	"slices"

	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// LiveSet is the heap's occupancy after the most thorough kind of pause that speaks for the whole log.
// After any but a full collection it is an upper bound.
type LiveSet struct {
	Median units.Bytes   `json:"median_bytes"`
	Peak   units.Bytes   `json:"peak_bytes"`
	After  sim.PauseKind `json:"after"`
	// Samples is how many pauses the figures rest on.
	Samples int `json:"samples"`

	// outgrown is set if the log has more thorough pauses, but only before the heap filled.
	outgrown bool
}

// LiveSample is the heap's occupancy at a moment when old regions had just been collected.
type LiveSample struct {
	// Clock is the bytes allocated since the run's first line.
	Clock, Bytes units.Bytes
	// Before is the most that a pause had left since the sample before.
	Before units.Bytes
	// Exact is set after a full collection. After mixed pauses or a global mark phase some garbage remains.
	Exact bool
}

// StartUpShare divides the clock of a run's last sample of the live set. Samples from before that are
// of start-up, such as the full collections that a growing metaspace brings on.
const StartUpShare = 20

// LiveSamples returns what the run shows of its live set: nothing, if it never collected old regions.
// What is left once an OutOfMemoryError has ended a thread is no sample.
func (r *Run) LiveSamples() []LiveSample {
	var samples []LiveSample
	var clock, fullest units.Bytes
	var pending *LiveSample // the latest step of a cycle that may have more
	marked := false         // a global mark phase has ended, and the next partial collection sweeps
	failed := false         // an allocation has, and the program has not gone on since
	for i := range r.Pauses {
		p := &r.Pauses[i]
		clock += p.Allocated
		sampled := len(samples)
		failed = failed && p.FollowsAtOnce()
		switch {
		case p.Committed == 0, failed:
		case p.IsFull():
			samples, pending = append(samples, LiveSample{clock, p.Heap.After, fullest, true}), nil
		case p.Kind == sim.Partial && marked && p.Follows:
			samples = append(samples, LiveSample{clock, p.Heap.After, fullest, false})
		case p.Kind == sim.Mixed:
			pending = &LiveSample{clock, p.Heap.After, fullest, false}
		case p.Kind == sim.Young && pending != nil:
			samples, pending = append(samples, *pending), nil
		}
		if len(samples) > sampled {
			fullest = 0
		}
		fullest = max(fullest, p.Heap.After)
		marked, failed = p.Balanced != nil && p.Balanced.MarkEnded, failed || p.OutOfMemory
	}
	if pending != nil && len(samples) == 0 {
		samples = append(samples, *pending)
	}
	return samples
}

// settledSamples returns those of [Run.LiveSamples] that speak for the run. It leaves out those of
// start-up, and all of a kind if the heap went on to hold far more than any of them had seen.
func (r *Run) settledSamples() []LiveSample {
	samples := r.LiveSamples()
	for len(samples) > 0 && samples[0].Clock < samples[len(samples)-1].Clock/StartUpShare {
		samples = samples[1:]
	}
	for _, exact := range []bool{true, false} {
		ofKind := func(s LiveSample) bool { return s.Exact == exact }
		for _, last := range slices.Backward(samples) {
			if !ofKind(last) {
				continue
			}
			if r.outgrows(last.Clock) {
				samples = slices.DeleteFunc(samples, ofKind)
			}
			break
		}
	}
	return samples
}

// outgrows reports whether the pauses after a moment left half as much again as any before it. Garbage
// that piles up between two collections of old regions reaches about the same height each time. What
// rises far above that may be new live data, which no collection has looked at.
func (r *Run) outgrows(moment units.Bytes) bool {
	var clock, before, after units.Bytes
	for i := range r.Pauses {
		p := &r.Pauses[i]
		switch clock += p.Allocated; {
		case !p.Evacuates() && !p.IsFull(): // eden is partly full
		case clock <= moment:
			before = max(before, p.Heap.After)
		default:
			after = max(after, p.Heap.After-p.Survivor.After)
		}
	}
	return after > before+before/2
}

func (l *Log) liveSet() *LiveSet {
	c := l.Collector
	after := map[sim.PauseKind][]units.Bytes{}
	sampled := false
	for _, run := range l.Runs {
		sampled = sampled || len(run.LiveSamples()) > 0
		for _, sample := range run.settledSamples() {
			kind := c.Reclaiming
			if sample.Exact {
				kind = c.Full
			}
			after[kind] = append(after[kind], sample.Bytes)
		}
	}
	if len(after) == 0 {
		young := make([]units.Bytes, 0, l.pauseCount())
		for p := range l.pauses() {
			if p.IsYoung() && p.Committed > 0 {
				young = append(young, p.Heap.After)
			}
		}
		after[c.Young] = young
	}
	for _, kind := range []sim.PauseKind{c.Full, c.Reclaiming, c.Young} {
		if sizes := after[kind]; len(sizes) > 0 {
			return liveSetOf(sizes, kind, sampled && kind == c.Young)
		}
	}
	return nil
}

func liveSetOf(sizes []units.Bytes, after sim.PauseKind, outgrown bool) *LiveSet {
	slices.Sort(sizes)
	return &LiveSet{
		Median: sizes[len(sizes)/2], Peak: sizes[len(sizes)-1], After: after, Samples: len(sizes), outgrown: outgrown,
	}
}
