package synthetic

import (
	"slices"

	"cmp"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/units"
)

// The sizes of what holds a structure together, with compressed references.
const (
	arrayHeader   units.Bytes = 16
	referenceSize units.Bytes = 4
	queueHeader   units.Bytes = 24
)

// shape is a [List], [Tree], [Array], [Queue], [Cache] or [Popular].
type shape interface{ start() structure }

// structure is the part of a shape that is being worked on. The nodes live in the simulated heap
// alone, so a structure of any size costs the workload a few words.
type structure interface {
	// grow allocates one object, and reports whether that completes a unit of the population's count.
	grow(s *source) (whole bool, err error)
	// finish starts the lifetime of what is under construction, complete or not.
	finish(s *source)
}

func outlivesPhase(s shape) bool {
	switch s.(type) {
	case Queue, Cache, Popular:
		return true
	}
	return false
}

func containerOf(s shape) string {
	if _, isQueue := s.(Queue); isQueue {
		return "queue"
	}
	return "table"
}

// building is what lists, trees and arrays share: one root, and a lifetime that starts at the end.
type building struct {
	top   root
	nodes int64
}

func (b *building) finish(s *source) {
	if b.top.ref != heap.Null {
		s.startLifetime(b.top, 0)
	}
	*b = building{}
}

// added counts a node, and finishes the structure if it was the last.
func (b *building) added(s *source, nodes int64) bool {
	if b.nodes++; b.nodes < nodes {
		return false
	}
	b.finish(s)
	return true
}

type list struct {
	List
	building
}

func (l List) start() structure { return &list{List: l} }

func (l *list) grow(s *source) (bool, error) {
	head, err := s.root(s.object(1))
	if err == nil && l.top.ref != heap.Null {
		err = cmp.Or(s.run.sim.Store(head.ref, 0, l.top.ref), s.run.sim.RemoveRoot(l.top.thread, l.top.ref))
	}
	if err != nil {
		return false, err
	}
	l.top = head
	return l.added(s, l.Length), nil
}

type tree struct {
	Tree
	building
	size int64
	path []branch // from the root down to the node that gets the next child
}

type branch struct {
	node     heap.Ref
	children int
}

func (t Tree) start() structure { return &tree{Tree: t, size: int64(objectsPerCount(t))} }

func (t *tree) grow(s *source) (bool, error) {
	if t.top.ref == heap.Null {
		t.path = t.path[:0]
	}
	slots := t.Fanout
	if len(t.path)+1 == t.Depth {
		slots = 0
	}
	node, err := s.object(slots)
	if len(t.path) == 0 {
		t.top, err = s.root(node, err)
	} else if parent := &t.path[len(t.path)-1]; err == nil {
		err = s.run.sim.Store(parent.node, parent.children, node)
		parent.children++
	}
	if err != nil {
		return false, err
	}
	if slots > 0 {
		t.path = append(t.path, branch{node: node})
	}
	for len(t.path) > 0 && t.path[len(t.path)-1].children == t.Fanout {
		t.path = t.path[:len(t.path)-1]
	}
	return t.added(s, t.size), nil
}

type array struct {
	Array
	building
}

func (a Array) start() structure { return &array{Array: a} }

func (s *source) table(slots int) (root, error) {
	return s.root(s.sized(s.container, arrayHeader+referenceSize*units.Bytes(slots), slots))
}

// fill stores a new object without slots.
func (s *source) fill(holder heap.Ref, slot int) error {
	element, err := s.object(0)
	if err != nil {
		return err
	}
	return s.run.sim.Store(holder, slot, element)
}

func (a *array) grow(s *source) (whole bool, err error) {
	if a.top.ref == heap.Null {
		a.top, err = s.table(a.Length)
		return false, err
	}
	if err := s.fill(a.top.ref, int(a.nodes)); err != nil {
		return false, err
	}
	return a.added(s, int64(a.Length)), nil
}

// lasting is what queues and caches share: one root, and a lifetime that starts at the beginning.
type lasting struct {
	top   root
	until units.Bytes
	nodes int64
}

func (*lasting) finish(*source) {}

func (l *lasting) expired(s *source) bool { return s.run.clock >= l.until }

func (l *lasting) renew(s *source, top root) {
	// It gets at least one object, or a count could never be reached.
	*l = lasting{top: top, until: s.startLifetime(top, 1)}
}

// The slots of a queue's header.
const (
	headSlot = iota
	tailSlot
)

type queue struct {
	Queue
	lasting
	head, tail heap.Ref
}

func (q Queue) start() structure { return &queue{Queue: q} }

func (q *queue) grow(s *source) (bool, error) {
	if q.expired(s) {
		top, err := s.root(s.sized(s.container, queueHeader, 2))
		q.renew(s, top)
		return false, err
	}
	node, err := s.object(1)
	if err != nil {
		return false, err
	}
	sim, last := s.run.sim, q.tail
	if q.nodes == 0 {
		q.head, last = node, q.top.ref // the header's head slot and a node's next are both slot 0
	}
	q.tail = node
	err = cmp.Or(sim.Store(last, headSlot, node), sim.Store(q.top.ref, tailSlot, node))
	if err != nil || q.nodes < q.Length {
		q.nodes++
		return true, err
	}
	leaving := q.head
	if q.head, err = sim.Load(leaving, 0); err == nil && q.Unlink {
		err = sim.Store(leaving, 0, heap.Null)
	}
	return true, cmp.Or(err, sim.Store(q.top.ref, headSlot, q.head))
}

type cache struct {
	Cache
	lasting
}

func (c Cache) start() structure { return &cache{Cache: c} }

func (c *cache) grow(s *source) (bool, error) {
	if c.expired(s) {
		top, err := s.table(c.Entries)
		c.renew(s, top)
		return false, err
	}
	slot := int(c.nodes)
	if slot < c.Entries {
		c.nodes++
	} else {
		slot = int(s.random.Uint64() % uint64(c.Entries))
	}
	return true, s.fill(c.top.ref, slot)
}

type popular struct {
	Popular
	targets []heap.Ref
}

func (p Popular) start() structure { return &popular{Popular: p} }

func (*popular) finish(*source) {}

func (p *popular) grow(s *source) (bool, error) {
	if len(p.targets) < p.Targets {
		target, err := s.root(s.object(0))
		p.targets = append(p.targets, target.ref)
		return false, err
	}
	admirer, err := s.root(s.object(1))
	if err != nil {
		return false, err
	}
	s.startLifetime(admirer, 0)
	return true, s.run.sim.Store(admirer.ref, 0, p.targets[s.random.Uint64()%uint64(p.Targets)])
}

func (p *program) HasPointers() bool { return p.whole.hasShapes() }

func (p phase) hasShapes() bool {
	shaped := func(p *population) bool { return p.shape != nil }
	return slices.ContainsFunc(p.counted, shaped) || slices.ContainsFunc(p.shared, shaped) ||
		slices.ContainsFunc(p.phases, phase.hasShapes)
}
