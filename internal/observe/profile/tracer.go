package profile

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

const planName = "profiler"

// leastGrowth is how many objects or cohorts may be added before the dead are looked for. Beyond
// it that happens whenever their number has doubled, so memory follows the live size.
const leastGrowth = 1 << 16

// tracer stands between a workload and the heap, and finds the moment at which each object died.
// It uses the Merlin algorithm: an object is stamped whenever it loses a reference, and a later
// trace passes the stamps of the unreachable on to what they point to.
type tracer struct {
	vm    *sim.VM
	heap  *heap.Heap
	tally *tally
	sites siteTable

	objects []object // by the heap's row, which is the low half of a Ref
	held    []uint32 // the rows in use
	cohorts []cohort // those that were alive when last looked at

	objectLimit, cohortLimit int
	nextCollection           units.Bytes // the clock
	abandoned                units.Bytes
}

type object struct {
	ref         heap.Ref
	size, birth units.Bytes
	stamp       units.Bytes // when it last lost a reference
	roots       int64
	slots       int32
	seen        bool
	// abandoned means that its only root is a replay's guard, and not the program's.
	abandoned bool
}

// cohort is objects that were born one after another, the first at start plus its size.
type cohort struct {
	heap.Cohort
	start units.Bytes
}

func newTracer() *tracer {
	return &tracer{
		tally: newTally(), sites: siteTable{DefaultLastingAge, map[sim.Site]*Site{}},
		objectLimit: leastGrowth, cohortLimit: leastGrowth, nextCollection: heapSize / 64,
	}
}

func (t *tracer) plan() sim.Plan {
	return sim.Plan{
		Name: planName, Kinds: []sim.PauseKind{sim.Full}, Layout: heap.Layout{Barrier: heap.NoBarrier},
		New: func(vm *sim.VM) (sim.Collector, error) {
			t.vm, t.heap = vm, vm.Heap()
			return t, nil
		},
	}
}

// InterceptsMutator asks the simulator for the workload's operations.
func (*tracer) InterceptsMutator() {}

func (t *tracer) clock() units.Bytes { return t.heap.Allocated().Bytes }

func (t *tracer) at(ref heap.Ref) *object { return &t.objects[uint32(ref)] }

func (t *tracer) Allocate(thread heap.Thread, size units.Bytes, slots int) (heap.Ref, error) {
	if len(t.held) >= t.objectLimit {
		if err := t.collect(sim.CauseAllocationFailure); err != nil {
			return heap.Null, err
		}
	}
	ref, err := t.heap.Allocate(thread, size, slots)
	if err != nil {
		return ref, err
	}
	if missing := int(uint32(ref)) + 1 - len(t.objects); missing > 0 {
		t.objects = append(t.objects, make([]object, missing)...)
	}
	*t.at(ref) = object{ref: ref, size: size, birth: t.clock(), stamp: t.clock(), slots: int32(slots)}
	t.held = append(t.held, uint32(ref))
	t.tally.allocate(size, 1)
	return ref, nil
}

// AllocateCohorts keeps the cohorts here. The heap gets only garbage of their size, for its clock.
func (t *tracer) AllocateCohorts(thread heap.Thread, cohorts []heap.Cohort) error {
	const filler, longest = regionSize / 8, units.Bytes(1) << 60
	before := t.clock()
	clock := before
	for _, c := range cohorts {
		if c.Count < 0 || c.Size <= 0 || c.Count > 0 && c.Size > (longest-clock)/units.Bytes(c.Count) {
			return fmt.Errorf("%w: %d objects of %d bytes", heap.ErrInvalid, c.Count, c.Size)
		}
		t.cohorts = append(t.cohorts, cohort{c, clock})
		t.tally.allocate(c.Size, c.Count)
		clock += c.Size * units.Bytes(c.Count)
	}
	garbage := []heap.Cohort{{Size: filler, Count: int64((clock - before) / filler)}}
	if rest := (clock - before) % filler; rest > 0 {
		garbage = append(garbage, heap.Cohort{Size: rest, Count: 1})
	}
	err := t.heap.AllocateCohorts(thread, garbage)
	if len(t.cohorts) >= t.cohortLimit {
		t.countDeadCohorts()
	}
	return err
}

func (t *tracer) AddRoot(thread heap.Thread, ref heap.Ref) error {
	err := t.heap.AddRoot(thread, ref)
	if err == nil {
		t.at(ref).roots++
	}
	return err
}

func (t *tracer) RemoveRoot(thread heap.Thread, ref heap.Ref) error {
	if err := t.heap.RemoveRoot(thread, ref); err != nil {
		return err
	}
	o := t.at(ref)
	if !o.abandoned {
		o.stamp = t.clock()
	}
	o.roots, o.abandoned = o.roots-1, false
	return nil
}

func (t *tracer) abandon(ref uint64) {
	o := t.at(heap.Ref(ref))
	o.abandoned = true
	t.abandoned += o.size
}

func (t *tracer) Store(holder heap.Ref, slot int, value heap.Ref) error {
	old, _ := t.heap.Load(holder, slot) // Store fails where this does
	if err := t.heap.Store(holder, slot, value); err != nil {
		return err
	}
	now := t.clock()
	if old != heap.Null {
		t.at(old).stamp = now
	}
	if value != heap.Null {
		t.tally.store(now-t.at(holder).birth, now-t.at(value).birth)
	}
	return nil
}

func (t *tracer) MakeRoom(thread heap.Thread, size units.Bytes) error {
	if t.clock() >= t.nextCollection {
		if err := t.collect(sim.CauseAllocationFailure); err != nil {
			return err
		}
	}
	return t.vm.Escalate(thread, size, t.collect)
}

func (t *tracer) Collect(sim.Scope) error { return t.collect(sim.CauseExplicit) }

func (t *tracer) collect(cause sim.Cause) error {
	t.countDeadObjects() // while the heap still has their slots
	t.objectLimit, t.nextCollection = 2*len(t.held)+leastGrowth, t.clock()+heapSize/64
	return t.vm.Pause(sim.Full, cause, func(p *sim.Pause) error {
		t.vm.MarkCompact(p, sim.FullCollection{})
		return nil
	})
}

// countDeadObjects counts and forgets the objects that are unreachable.
func (t *tracer) countDeadObjects() {
	var stack []*object
	for _, row := range t.held {
		if o := &t.objects[row]; o.roots > 0 {
			stack = t.spread(o, stack, func(*object) {})
		}
	}
	var dead []*object
	t.held = slices.DeleteFunc(t.held, func(row uint32) bool {
		o := &t.objects[row]
		if !o.seen {
			dead = append(dead, o)
		}
		return !o.seen
	})
	// The latest stamp that reaches an object is its death, so the latest go first.
	slices.SortFunc(dead, func(a, b *object) int { return cmp.Compare(b.stamp, a.stamp) })
	for _, last := range dead {
		stack = t.spread(last, stack, func(o *object) {
			t.tally.die(cohort{heap.Cohort{Size: o.size, Count: 1, Death: last.stamp}, o.birth - o.size})
		})
	}
	for _, row := range t.held {
		t.objects[row].seen = false
	}
}

// spread visits whatever an object reaches that has not been seen. It returns the stack, for reuse.
func (t *tracer) spread(from *object, stack []*object, visit func(*object)) []*object {
	reach := func(o *object) {
		if !o.seen {
			o.seen, stack = true, append(stack, o)
			visit(o)
		}
	}
	for reach(from); len(stack) > 0; {
		o := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		for slot := range int(o.slots) {
			if target, _ := t.heap.Load(o.ref, slot); target != heap.Null {
				reach(t.at(target))
			}
		}
	}
	return stack
}

func (t *tracer) countDeadCohorts() {
	now, alive := t.clock(), t.cohorts[:0]
	for _, c := range t.cohorts {
		if c.Death > now {
			alive = append(alive, c)
		} else {
			t.tally.die(c)
		}
	}
	t.cohorts, t.cohortLimit = alive, 2*len(alive)+leastGrowth
}

// finish counts the last deaths, and those who outlive the run.
func (t *tracer) finish() {
	t.countDeadObjects()
	t.countDeadCohorts()
	for _, row := range t.held {
		o := &t.objects[row]
		t.tally.outlive(cohort{heap.Cohort{Size: o.size, Count: 1}, o.birth - o.size})
	}
	for _, c := range t.cohorts {
		t.tally.outlive(c)
	}
}
