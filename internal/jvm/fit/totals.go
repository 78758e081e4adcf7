package fit

import (
	"math"

	"github.com/regionsim/regionsim/internal/jvm/logged"
	"github.com/regionsim/regionsim/internal/observe/report"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// totals are the figures on which a log and a scenario are compared.
type totals struct {
	pauses           map[sim.PauseKind]int
	cycles, failures int

	allocated, humongous units.Bytes
	// survived is over young and mixed pauses, and promoted over young ones. Balanced promotes
	// nothing: there survived was copied out of eden, and promoted out of other regions.
	survived, promoted units.Bytes
	// committed is the largest that the heap became, and fullest the most that it held: for a
	// scenario, its footprint.
	committed, fullest units.Bytes
	// left adds up the heap's occupancy after the pauses that collected old regions.
	left           units.Bytes
	oldCollections int

	// paused is a part of elapsed. The timeline of an estimate has only the pauses that were simulated.
	paused, elapsed units.Millis
	timeline        report.Timeline
	outOfMemory     bool

	cycleTotals
}

func newTotals() totals { return totals{pauses: map[sim.PauseKind]int{}} }

func (t totals) evacuations() int {
	return t.pauses[sim.Young] + t.pauses[sim.Mixed] + t.pauses[sim.Partial] + t.youngCollections
}

// unmixedShare returns the share of the evacuations that were not mixed. It is never 0.
func (t totals) unmixedShare() float64 {
	return float64(max(1, t.evacuations()-t.pauses[sim.Mixed])) / float64(max(1, t.evacuations()))
}

func (t totals) fulls() int { return t.pauses[sim.Full] + t.pauses[sim.Global] }

func (t totals) copied() units.Bytes { return t.survived + t.promoted }

// held returns the mean occupancy after old regions were collected, or 0 if they never were.
func (t totals) held() units.Bytes { return t.left / units.Bytes(max(1, t.oldCollections)) }

// event is what a real pause and a simulated one both show.
type event struct {
	kind                          sim.PauseKind
	length                        units.Millis
	allocated, survived, promoted units.Bytes
	humongous                     units.Bytes
	before, after, committed      units.Bytes
	startsCycle, failed, swept    bool
}

func (e event) evacuates() bool {
	return e.kind == sim.Young || e.kind == sim.Mixed || e.kind == sim.Partial
}

func (t *totals) add(e event) {
	t.pauses[e.kind]++
	t.paused += e.length
	t.allocated += e.allocated
	t.humongous += e.humongous
	t.committed, t.fullest = max(t.committed, e.committed), max(t.fullest, e.before)
	if e.startsCycle {
		t.cycles++
	}
	if e.failed {
		t.failures++
	}
	if e.evacuates() {
		t.survived += e.survived
	}
	if e.evacuates() && e.kind != sim.Mixed {
		t.promoted += e.promoted
	}
	if e.kind == sim.Mixed || e.kind == sim.Full || e.kind == sim.Global || e.swept {
		t.left, t.oldCollections = t.left+e.after, t.oldCollections+1
	}
}

// addScaled adds the totals of an excerpt that counts so many times.
func (t *totals) addScaled(part totals, times float64) {
	for kind, count := range part.pauses {
		t.pauses[kind] += int(math.Round(times * float64(count)))
	}
	t.allocated += units.Bytes(times * float64(part.allocated))
	t.humongous += units.Bytes(times * float64(part.humongous))
	t.survived += units.Bytes(times * float64(part.survived))
	t.promoted += units.Bytes(times * float64(part.promoted))
	t.paused += units.Millis(times) * part.paused
	t.elapsed += units.Millis(times) * part.elapsed
	t.left, t.oldCollections = t.left+part.left, t.oldCollections+part.oldCollections
	t.committed, t.outOfMemory = max(t.committed, part.committed), t.outOfMemory || part.outOfMemory
	t.timeline.Pauses = append(t.timeline.Pauses, part.timeline.Pauses...)
	t.cycleTotals.addScaled(part.cycleTotals, times)
}

// totalsOfLog counts as the summary of a log does, so its time runs from the first pause to the last.
func (m *model) totalsOfLog() totals {
	if m.isZGC() {
		return totalsOfCycles(m.log.Longest())
	}
	t, pauses := newTotals(), m.log.Longest().Pauses
	t.timeline.Pauses = make([]report.Span, len(pauses))
	marked := false
	for i := range pauses {
		p := &pauses[i]
		e := event{
			kind: p.Kind, length: p.Duration, allocated: p.Allocated, survived: p.Survived, promoted: p.Promoted,
			before: p.Heap.Before, after: p.Heap.After, committed: p.Committed,
			startsCycle: p.BeginsCycle, failed: p.EvacuationFailed,
		}
		if b := p.Balanced; b != nil {
			e.survived, e.promoted = b.FromEden.Copied, b.FromOthers.Copied
			e.swept = marked && p.Committed > 0
			marked = b.MarkEnded
		}
		t.add(e)
		t.timeline.Pauses[i] = report.Span{Start: t.elapsed + p.Mutator, Length: p.Duration}
		t.elapsed += p.Mutator + p.Duration
	}
	t.timeline.End, t.promoted = t.elapsed, max(0, t.promoted)
	t.humongous = max(0, units.Bytes(m.intervals.Sum(func(in logged.Interval) units.Bytes { return in.InHumongous })))
	if m.jvm.InitialHeap == 0 { // Serial and Parallel log a fixed heap without its empty survivor space
		t.committed = m.jvm.Heap
	}
	return t
}

// simulatedEvent describes a pause, given the one before it. In the first, that is a zero pause.
func simulatedEvent(p, last *sim.Pause, regionSize units.Bytes) event {
	e := event{
		kind: p.Kind, length: p.Duration, allocated: p.Clock - last.Clock,
		survived: p.Copied.Survivor, promoted: p.Copied.Promoted,
		before: p.UsedBefore, after: p.UsedAfter, committed: p.CommittedAfter,
		startsCycle: p.CycleStarted, failed: p.EvacuationFailed,
	}
	for _, kind := range []region.Kind{region.Humongous, region.HumongousTail, region.Leaf} {
		e.humongous += units.Bytes(p.RegionsBefore[kind]-last.RegionsAfter[kind]) * regionSize
	}
	if b := p.Balanced; b != nil {
		e.survived, e.promoted, e.swept = b.FromEden.Copied, b.FromOthers.Copied, b.Swept
	}
	return e
}
