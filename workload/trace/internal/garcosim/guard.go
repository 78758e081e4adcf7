package garcosim

import (
	"errors"
	"slices"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/internal/base/probe"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// keeper is the thread that holds static fields and guarded objects. No line can name it, so a
// stray "-" cannot take one of those roots away.
const keeper heap.Thread = heap.MaxThreads - 1

// guardedShare bounds a guard's hold to this fraction of the heap, so that a trace which never
// anchors its garbage, or never closes a lock, does not run out of memory for it.
const guardedShare = 4

// freshGuard keeps each new object alive until a line anchors it. A recorded trace may allocate
// again before it says who holds the last object.
type freshGuard struct {
	// newest needs no root until the next allocation, which is the next chance of a pause. Most
	// objects are anchored by then and cost nothing.
	newest     heap.Ref
	newestSize units.Bytes

	held   map[heap.Ref]units.Bytes
	order  []heap.Ref // oldest first; it may still list objects that were let go
	bytes  units.Bytes
	budget units.Bytes
	// abandoned is the bytes that were let go without ever being anchored.
	abandoned units.Bytes
	profile   *probe.Probe // nil in an ordinary run
}

// holdNewest precedes an allocation that finds the newest object still loose.
func (g *freshGuard) holdNewest(s *sim.Simulator) error {
	if len(g.order) > 2*len(g.held) {
		g.order = slices.DeleteFunc(g.order, func(ref heap.Ref) bool { return g.held[ref] == 0 })
	}
	err := g.shrink(s, g.budget-g.newestSize)
	g.held[g.newest], g.bytes = g.newestSize, g.bytes+g.newestSize
	g.order = append(g.order, g.newest)
	return errors.Join(err, s.AddRoot(keeper, g.newest))
}

// anchor notes that a root or a field now holds the object.
func (g *freshGuard) anchor(s *sim.Simulator, ref heap.Ref) error {
	if ref == g.newest {
		g.newest = heap.Null
	} else if g.bytes > 0 {
		return g.release(s, ref)
	}
	return nil
}

func (g *freshGuard) release(s *sim.Simulator, ref heap.Ref) error {
	size, ok := g.held[ref]
	if !ok {
		return nil
	}
	delete(g.held, ref)
	g.bytes -= size
	return s.RemoveRoot(keeper, ref)
}

// shrink lets the oldest objects go until at most the given bytes are held.
func (g *freshGuard) shrink(s *sim.Simulator, bytes units.Bytes) (err error) {
	for ; err == nil && len(g.order) > 0 && g.bytes > bytes; g.order = g.order[1:] {
		size := g.held[g.order[0]]
		g.abandoned += size
		if size > 0 && g.profile != nil {
			g.profile.Abandoned(uint64(g.order[0]))
		}
		err = g.release(s, g.order[0])
	}
	return err
}

// lockGuard stands in for postponing collection while a lock is open, when the trace's roots are
// incomplete: it keeps every object that is allocated or loses a reference in that time.
type lockGuard struct {
	depth  int
	held   []heap.Ref
	since  units.Bytes // the clock when held was last empty
	budget units.Bytes
}

func (g *lockGuard) hold(s *sim.Simulator, ref heap.Ref) error {
	if ref == heap.Null || !s.Holds(ref) {
		return nil
	}
	// A stretch without allocation is bounded too: the heap has no more objects than words.
	if s.Clock()-g.since > g.budget || len(g.held) > int(g.budget.Words()) {
		if err := g.release(s); err != nil {
			return err
		}
	}
	g.held = append(g.held, ref)
	return s.AddRoot(keeper, ref)
}

func (g *lockGuard) release(s *sim.Simulator) error {
	for _, ref := range g.held {
		if err := s.RemoveRoot(keeper, ref); err != nil {
			return err
		}
	}
	g.held, g.since = g.held[:0], s.Clock()
	return nil
}
