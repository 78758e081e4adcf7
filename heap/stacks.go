package heap

import (
	"slices"

	"github.com/regionsim/regionsim/units"
)

// StackOrder says when an evacuation scans the threads' stacks. It matters once survivor space overflows:
// what is copied late is promoted, and a promoted object keeps all that it comes to refer to.
type StackOrder uint8

// The orders.
const (
	// StacksFirst is that of Serial, G1 and Balanced.
	StacksFirst StackOrder = iota
	// StacksAnyTime is Parallel's, whose workers start with the cards and take the stacks as they get free.
	StacksAnyTime
)

// stackStripe returns the stripe before which the present evacuation scans the stacks. Under [StacksAnyTime]
// it steps through them all, in an order that jumps about.
func (h *Heap) stackStripe() int {
	const step = 5
	if h.layout.Stacks == StacksFirst {
		return 0
	}
	h.stackTurn = (h.stackTurn + step) % rootStripes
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
