package fit

import (
	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// Totals are the figures on which a log and a scenario are compared.
type Totals struct {
	// Evacuations counts young and mixed pauses, or partial collections. Markings counts remark
	// pauses, or the global mark phases that ended.
	Evacuations, Markings, Fulls int
	// Survived is over young and mixed pauses, and Promoted over young ones. Balanced promotes
	// nothing: there Survived was copied out of eden, and Promoted out of other regions.
	Survived, Promoted units.Bytes
	Paused             units.Millis
	// Committed is the largest that the heap became.
	Committed   units.Bytes
	OutOfMemory bool

	mixed int
	// left adds up the heap's occupancy after the pauses that collected old regions.
	left           units.Bytes
	oldCollections int
}

// Copied returns the bytes that young objects cost to move.
func (t Totals) Copied() units.Bytes { return t.Survived + t.Promoted }

// held returns the mean occupancy after old regions were collected, or 0 if they never were.
func (t Totals) held() units.Bytes { return t.left / units.Bytes(max(1, t.oldCollections)) }

// event is what a real pause and a simulated one both show.
type event struct {
	kind                      sim.PauseKind
	length                    units.Millis
	survived, promoted, after units.Bytes
	committed                 units.Bytes
	markEnded, swept          bool
}

func (e event) evacuates() bool {
	return e.kind == sim.Young || e.kind == sim.Mixed || e.kind == sim.Partial
}
func (e event) isFull() bool   { return e.kind == sim.Full || e.kind == sim.Global }
func (e event) reclaims() bool { return e.kind == sim.Mixed || e.isFull() || e.swept }

func (t *Totals) add(e event) {
	t.Paused, t.Committed = t.Paused+e.length, max(t.Committed, e.committed)
	if e.reclaims() {
		t.left, t.oldCollections = t.left+e.after, t.oldCollections+1
	}
	switch {
	case e.kind == sim.Mixed:
		t.Evacuations, t.mixed, t.Survived = t.Evacuations+1, t.mixed+1, t.Survived+e.survived
	case e.evacuates():
		t.Evacuations, t.Survived, t.Promoted = t.Evacuations+1, t.Survived+e.survived, t.Promoted+e.promoted
	case e.kind == sim.Remark || e.markEnded:
		t.Markings++
	case e.isFull():
		t.Fulls++
	}
}

func totalsOf(run gclog.Run) Totals {
	var t Totals
	marked := false
	for i := range run.Pauses {
		p := &run.Pauses[i]
		e := event{kind: p.Kind, length: p.Duration, survived: p.Survived, promoted: p.Promoted, after: p.Heap.After}
		e.committed = p.Committed
		if b := p.Balanced; b != nil {
			e.survived, e.promoted = b.FromEden.Copied, b.FromOthers.Copied
			e.swept, e.markEnded = marked && p.Committed > 0, b.MarkEnded
			marked = b.MarkEnded
		}
		t.add(e)
	}
	t.Promoted = max(0, t.Promoted)
	return t
}

func simulatedEvent(p *sim.Pause) event {
	e := event{kind: p.Kind, length: p.Duration, survived: p.Copied.Survivor, promoted: p.Copied.Promoted, after: p.UsedAfter}
	e.committed = p.CommittedAfter
	if b := p.Balanced; b != nil {
		e.survived, e.promoted, e.swept, e.markEnded = b.FromEden.Copied, b.FromOthers.Copied, b.Swept, b.MarkEnded
	}
	return e
}
