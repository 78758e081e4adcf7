package heap

import (
	"slices"

	"github.com/regionsim/regionsim/units"
)

// ScanOrder says where an evacuation starts. It matters once survivor space overflows: what is copied late is
// promoted, and a promoted object keeps all that it comes to refer to.
type ScanOrder uint8

// The orders.
const (
	// StacksFirst is that of Serial, G1 and Balanced.
	StacksFirst ScanOrder = iota
	// CardsFirst is Parallel's. What dead old objects hold then takes survivor space before the living can. The
	// first worker to run out of cards takes the stacks, which may be before another has got far with its own.
	CardsFirst
)

// stackStripe returns the stripe before which the present evacuation scans the stacks. Under [CardsFirst] that
// is a race, which the stacks win in one pause of three and otherwise lose by more or less.
func (h *Heap) stackStripe() int {
	const outcomes = 3
	if h.layout.Order == StacksFirst {
		return 0
	}
	h.stackTurn = (h.stackTurn + 1) % outcomes
	return h.stackTurn
}

// stackEntry is a holder that a thread is working on, and the clock until which it does.
type stackEntry struct {
	ref   Ref
	hold  hold
	until units.Bytes
}

func (h *Heap) putOnStack(entry stackEntry) {
	if len(h.onStack) == cap(h.onStack) {
		h.popFinished()
		h.onStack = slices.Grow(h.onStack, len(h.onStack))
	}
	h.onStack = append(h.onStack, entry)
}

func (h *Heap) popFinished() {
	h.onStack = slices.DeleteFunc(h.onStack, func(e stackEntry) bool { return e.until <= h.allocated.Bytes })
}

// hideStacks keeps the scan of the regions from taking those holders for roots, until scanStacks.
func (e *evacuator) hideStacks() {
	e.popFinished()
	for _, entry := range e.onStack {
		e.objects.at(handle(entry.ref)).hold = 0
	}
}

func (e *evacuator) scanStacks() {
	for _, entry := range e.onStack {
		id := handle(entry.ref)
		o := e.objects.at(id)
		if o.hold = entry.hold; e.awaitsVisit(o) {
			e.visit(id, o, e.contextOfRoot(o))
			e.drain()
		}
	}
}
