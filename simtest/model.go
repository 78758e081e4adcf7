package simtest

import (
	"fmt"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
	"github.com/regionsim/regionsim/workload/script"
)

// Model is the naive reference: a graph of Go pointers that follows a simulator through a program,
// and knows only what is reachable. After every pause, and any phase that reclaims, it requires the heap to hold
// all of that with the same references, and after a global or full collection to hold nothing else.
type Model struct {
	graph     graph
	simulator *sim.Simulator
	// collectsAll says which pauses must leave nothing but what is reachable.
	collectsAll func(*sim.Pause) bool
	// arriving is the rest of the cohort that is being allocated, which a pause may interrupt.
	arriving heap.Cohort
	live     []heap.Cohort // at the latest pause
	// done has the operations that were not skipped, and revived counts those that gave a root or a
	// reachable holder to an object that the latest pause had found unreachable.
	done    Program
	revived int
	// reclaimed is the simulator's count when the two were last compared.
	reclaimed int64
}

// NewModel returns a model that observes a simulator, under any collector. The simulator must be
// new, and get its operations only through [Model.Apply].
func NewModel(s *sim.Simulator) *Model {
	m := newModel(s, func(p *sim.Pause) bool { return p.Kind == sim.Global || p.Kind == sim.Full })
	s.Observe(m.compare, 0)
	return m
}

func newModel(s *sim.Simulator, collectsAll func(*sim.Pause) bool) *Model {
	return &Model{graph: newGraph(), simulator: s, collectsAll: collectsAll}
}

// Live returns the objects that are reachable now, and their bytes in the program's own sizes.
func (m *Model) Live() heap.Totals { return total(m.graph.trace()) }

// Apply performs an operation on the simulator and on the model, or skips it as [Program] says. It
// returns the simulator's error, [sim.ErrOutOfMemory] included, or else where the two disagree.
func (m *Model) Apply(op Op) error {
	if !m.graph.allows(op) {
		return nil
	}
	m.done = append(m.done, op)
	if err := m.perform(op); err != nil || m.simulator.Reclaimed() == m.reclaimed {
		return err
	}
	f := findings{when: "after work beside the program"}
	m.compareHeap(&f, false)
	return f.err()
}

func (m *Model) perform(op Op) error {
	s, n, value := m.simulator, m.graph.find(op.Object), m.graph.find(op.Value)
	var err error
	switch op.Kind {
	case Allocate:
		return m.allocate(op)
	case Cohort:
		return m.allocateCohort(op)
	case Store:
		err = s.Store(n.ref, op.Slot, refOf(value))
		m.noteRevival(value, n.reachable)
	case Root:
		err = s.AddRoot(op.Thread, n.ref)
		m.noteRevival(n, true)
	case Unroot:
		err = s.RemoveRoot(op.Thread, n.ref)
	case Collect:
		err = s.Request(op.Scope)
	default:
		err = fmt.Errorf("%w: there is no kind %.40q", heap.ErrInvalid, op.Kind)
	}
	if err == nil {
		m.graph.apply(op)
	}
	return err
}

func (m *Model) allocate(op Op) error {
	ref, err := m.simulator.Allocate(op.Thread, op.Size, op.Slots)
	if err == nil {
		m.graph.apply(op)
		n := m.graph.find(op.Object)
		n.ref, n.reachable = ref, true
	}
	return err
}

func (m *Model) allocateCohort(op Op) error {
	if op.Size <= 0 || op.Lifetime < 0 {
		return fmt.Errorf("%w: a cohort of size %d and lifetime %d", heap.ErrInvalid, op.Size, op.Lifetime)
	}
	m.arriving = m.graph.cohortOf(op)
	err := m.simulator.AllocateCohorts(op.Thread, []heap.Cohort{m.arriving})
	m.admitArrivals()
	m.arriving = heap.Cohort{}
	return err
}

// admitArrivals adds as much of the arriving cohort as the simulator's clock says exists.
func (m *Model) admitArrivals() {
	if part := m.arriving; part.Count > 0 {
		part.Count = min(part.Count, int64((m.simulator.Clock()-m.graph.allocated.Bytes)/part.Size))
		m.graph.addCohort(part)
		m.arriving.Count -= part.Count
	}
}

func (m *Model) noteRevival(n *node, held bool) {
	if n != nil && held && !n.reachable {
		n.reachable = true
		m.revived++
	}
}

func refOf(n *node) heap.Ref {
	if n == nil {
		return heap.Null
	}
	return n.ref
}

// slotsPerCard is the compressed references on a card of 512 bytes.
const slotsPerCard = 128

func (m *Model) compare(p *sim.Pause) error {
	f := findings{when: fmt.Sprintf("after pause %d (%s)", p.ID, p.Kind)}
	var cards int64
	for _, n := range m.graph.nodes {
		cards += int64(len(n.slots)+slotsPerCard-1) / slotsPerCard
	}
	f.require(p.Work.Cards <= cards, invariantModel,
		"it scanned %d cards, but all slots together lie on %d", p.Work.Cards, cards)
	m.compareHeap(&f, m.collectsAll(p))
	return f.err()
}

func (m *Model) compareHeap(f *findings, collectedAll bool) {
	m.admitArrivals()
	m.live, m.reclaimed = m.graph.trace(), m.simulator.Reclaimed()
	for _, n := range m.graph.nodes {
		m.compareNode(f, n)
	}
	m.graph.forget(func(n *node) bool { return !m.simulator.Holds(n.ref) })

	allocated, held := totalsOf(m.simulator.Summary())
	live := total(m.live)
	f.require(allocated == m.graph.allocated, invariantModel,
		"the heap has allocated %+v, but the program %+v", allocated, m.graph.allocated)
	holdsGarbage := held.Objects > live.Objects && held.Bytes > live.Bytes
	f.require(held == live || holdsGarbage && !collectedAll, invariantModel,
		"the heap holds %+v, and %+v is reachable", held, live)
}

func totalsOf(s sim.Summary) (allocated, held heap.Totals) {
	return heap.Totals{Objects: s.Allocations, Bytes: s.BytesAllocated},
		heap.Totals{Objects: s.FinalObjects, Bytes: s.FinalBytes}
}

// compareNode covers dead objects too, since a program may revive any that the heap still holds.
func (m *Model) compareNode(f *findings, n *node) {
	if !m.simulator.Holds(n.ref) {
		if n.reachable {
			f.add(invariantModel, "%s is reachable, but the heap has reclaimed it", n.object.name())
			f.probes = append(f.probes, script.Step{Root: &script.Root{Object: n.object.name()}})
		}
		return
	}
	for slot, target := range n.slots {
		if got, err := m.simulator.Load(n.ref, slot); err != nil || got != refOf(target) {
			probe := script.Slot{Holder: n.object.name(), Slot: slot}
			if target != nil {
				probe.Value = target.object.name()
			}
			f.add(invariantModel, "slot %d of %s no longer holds what was stored in it", slot, probe.Holder)
			f.probes = append(f.probes, script.Step{Expect: &probe})
		}
	}
}

// footprint is the space that an object takes, unless it is an arraylet.
func footprint(geometry heap.Config, size units.Bytes) units.Bytes {
	return max(size, geometry.MinObjectSize).AlignUp(geometry.ObjectAlignment)
}
