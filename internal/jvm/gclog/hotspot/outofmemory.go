package hotspot

import (
	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/units"
)

// HotSpot's log has no line for an allocation that fails. It shows the last resort: a second full
// collection for the same request, which clears soft references and leaves no dead wood.

// outOfMemoryLine is the error, where the program's output is mixed in, or G1's overhead limit.
var outOfMemoryLine = tells([]string{"outofmemoryerror", "overhead limit"},
	`java\.lang\.outofmemoryerror: (?:java heap space|gc overhead limit)`, `gc overhead limit exceeded too often`)

// readOutOfMemory believes the error only after a full collection, since a program may quote another's.
func (p *Parser) readOutOfMemory(line string) {
	if last := p.last(); outOfMemoryLine.matches(line) && last != nil && last.IsFull() {
		last.OutOfMemory = true
	}
}

// deadWoodPercent of the heap is the most that a last resort frees without clearing anything. It is
// MarkSweepDeadRatio, the garbage that an ordinary full collection may leave in place.
const deadWoodPercent = 5

// markOutOfMemory finds each last resort that freed nothing and that the program did not get past:
// with nothing more allocated, either the log ends or the program lets go of most of its objects.
func markOutOfMemory(pauses []gclog.Pause) {
	var full, lastResort *gclog.Pause // both since the program last allocated
	for i := range pauses {
		p := &pauses[i]
		if p.Committed == 0 {
			continue
		}
		if !p.FollowsAtOnce() {
			full, lastResort = nil, nil
		}
		switch {
		case lastResort != nil && p.Heap.After < lastResort.Heap.After/2:
			lastResort.OutOfMemory = true
			full, lastResort = nil, nil
		case !isForcedFull(p):
		case full != nil && p.Heap.Before-p.Heap.After <= percentOfHeap(p, deadWoodPercent)+units.MiB:
			lastResort = p
		default:
			full, lastResort = p, nil
		}
	}
	if lastResort != nil {
		lastResort.OutOfMemory = true
	}
}

func percentOfHeap(p *gclog.Pause, percent units.Bytes) units.Bytes {
	return p.Committed * percent / 100
}

// isForcedFull reports whether p is a full collection for want of room. JDK 7 logs no cause, so there
// it takes a heap that stays three quarters full.
func isForcedFull(p *gclog.Pause) bool {
	if !p.IsFull() {
		return false
	}
	switch p.Trigger() {
	case gclog.ByAllocation, gclog.ByHumongous:
		return true
	case gclog.UnknownTrigger:
		return p.Heap.After > percentOfHeap(p, 75)
	}
	return false
}
