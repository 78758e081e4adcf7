package simtest

import (
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// patterns each write a burst of operations. One that is listed twice comes twice as often.
var patterns = []func(*writer){
	(*writer).churn, (*writer).churn, (*writer).churn, (*writer).churn,
	(*writer).cohorts, (*writer).list, (*writer).list, (*writer).array, (*writer).large, (*writer).popular,
	(*writer).rewire, (*writer).move, (*writer).share, (*writer).drop, (*writer).revive,
	(*writer).mislay, (*writer).collect, (*writer).linger,
}

// churn brings the next pause closer, with garbage that is dead at once or nearly.
func (w *writer) churn() {
	size := w.smallSize() + w.geometry.RegionSize/32
	count := 1 + w.upTo(w.geometry.Size/2)/footprint(w.geometry, size)
	op := Op{Kind: Cohort, Thread: w.thread(), Size: size, Count: int64(count)}
	if w.oneIn(3) {
		op.Lifetime = w.upTo(w.geometry.Size / 16)
	}
	w.emit(op)
}

// cohorts die in middle age, and leave regions part empty.
func (w *writer) cohorts() {
	for range 1 + w.rand.IntN(4) {
		size := w.smallSize() + w.geometry.RegionSize/32
		if w.oneIn(20) {
			size = w.largeSize()
		}
		count := 1 + w.upTo((w.budget-w.liveBytes)/4)/footprint(w.geometry, size)
		op := Op{Kind: Cohort, Thread: w.thread(), Size: size, Count: int64(count)}
		op.Lifetime = w.upTo(w.geometry.Size << w.rand.IntN(3))
		w.emit(op)
	}
}

// list has garbage between its nodes, and is sometimes a ring.
func (w *writer) list() {
	thread, slots := w.thread(), 1+w.rand.IntN(3)
	head := w.anchor(thread, w.allocate(thread, w.smallSize(), slots))
	tail := head
	for range w.rand.IntN(12) {
		if w.oneIn(4) {
			w.link(w.allocate(w.thread(), w.smallSize(), w.rand.IntN(2)), tail)
		}
		next := w.allocate(thread, w.smallSize(), slots)
		w.link(tail, next)
		tail = next
	}
	if w.oneIn(4) {
		w.link(tail, head)
	}
}

// array spans several cards, and has a few elements anywhere in it.
func (w *writer) array() {
	thread, size := w.thread(), w.smallSize()
	if w.oneIn(3) {
		size = w.largeSize()
	}
	lengths := []int{8, 128, 129, 254, 255, 400}
	array := w.anchor(thread, w.allocate(thread, size, lengths[w.rand.IntN(len(lengths))]))
	size = units.Bytes(8) << w.rand.IntN(4)
	for range w.rand.IntN(16) {
		w.link(array, w.allocate(w.thread(), size, w.rand.IntN(2)))
	}
}

func (w *writer) large() {
	thread := w.thread()
	if n := w.allocate(thread, w.largeSize(), 0); !w.oneIn(3) {
		w.anchor(thread, n)
	}
}

// popular has many objects point at one, to overflow a remembered set.
func (w *writer) popular() {
	target := w.pick(w.live)
	for range w.rand.IntN(12) {
		w.link(w.pick(w.live), target)
	}
}

func (w *writer) rewire() {
	for range w.rand.IntN(10) {
		if w.oneIn(3) {
			w.link(w.pick(w.live), nil)
		} else {
			w.link(w.pick(w.live), w.pick(w.live))
		}
	}
}

// move takes references from one place to another, which hides them from a marking without a barrier.
func (w *writer) move() {
	for range min(len(w.live), 6) {
		holder := w.pick(w.live)
		for slot, value := range holder.slots {
			if value != nil {
				w.anchor(w.thread(), value)
				w.store(holder, slot, nil)
				break
			}
		}
	}
}

func (w *writer) share() {
	n := w.pick(w.live)
	for range 1 + w.rand.IntN(3) {
		w.root(w.thread(), n)
	}
	w.dropRoot()
}

func (w *writer) drop() {
	for range 1 + w.rand.IntN(4) {
		w.dropRoot()
	}
}

// revive uses objects that were unreachable. A run skips those that the heap has reclaimed.
func (w *writer) revive() {
	for range min(len(w.dead), 4) {
		switch n := w.pick(w.dead); w.rand.IntN(4) {
		case 0:
			w.link(n, w.pick(w.live))
		case 1:
			w.link(n, w.pick(w.dead))
		default:
			w.anchor(w.thread(), n)
		}
	}
}

// mislay lets go of the oldest objects for a pause or two, and then takes some of them back.
func (w *writer) mislay() {
	oldest := w.live[:min(len(w.live), 8)]
	for _, n := range oldest {
		for len(n.roots) > 0 {
			w.emit(Op{Kind: Unroot, Object: n.object, Thread: n.roots[0]})
		}
	}
	for range 1 + w.rand.IntN(2) {
		w.churn()
	}
	for _, n := range oldest {
		if !w.oneIn(3) {
			w.anchor(w.thread(), n)
		}
	}
}

func (w *writer) collect() {
	op := Op{Kind: Collect, Scope: sim.CollectYoung}
	if w.oneIn(12) {
		op.Scope = sim.CollectGlobal
	}
	w.emit(op)
}

// linger asks for so many collections in a row that regions grow very old. It is seldom, since it is slow.
func (w *writer) linger() {
	if !w.oneIn(40) {
		return
	}
	for range 32 << w.rand.IntN(4) {
		w.emit(Op{Kind: Collect, Scope: sim.CollectYoung})
	}
}
