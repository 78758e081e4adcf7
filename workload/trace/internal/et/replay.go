// Package et replays traces of Elephant Tracks and its successors. An object is a root from its
// allocation until its death record. Its references stay until it is reclaimed, so nepotism shows.
package et

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/internal/base/textio"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
	"github.com/regionsim/regionsim/workload/trace/internal/stream"
)

var (
	tornLine = &stream.Fault{
		Name: "torn line", Meaning: "it is not one whole record, or has a negative number", Effect: "ignored",
	}
	repeatedID = &stream.Fault{
		Name: "repeated allocation", Meaning: "an object with that id is alive", Effect: "ignored",
	}
	unknownID = &stream.Fault{
		Name: "unknown id", Meaning: "the object was never allocated, or has died",
		Effect: "taken to be outside the heap",
	}
	noRoom = &stream.Fault{
		Name: "unplaced store", Meaning: "the holder is too small to have that field", Effect: "ignored",
	}
)

// maxEarly is how many stores to unknown holders wait for an allocation record. ET2 writes that
// record after the constructor's stores.
const maxEarly = 64

type replay struct {
	sim     *sim.Simulator
	faults  *stream.Faults
	dialect Dialect

	alive   map[id]object
	threads map[id]uint16
	layouts layouts
	bags    bags
	early   []record

	allocations, deaths int64
	interleaved         bool // some allocation came after a death
}

// Replay runs a trace, and closes it. It returns what the trace as a whole gives cause to warn of.
func Replay(
	ctx context.Context, s *sim.Simulator, text *textio.Reader, faults *stream.Faults, dialect Dialect,
) ([]string, error) {
	r := &replay{
		sim: s, faults: faults, dialect: dialect,
		alive: map[id]object{}, threads: map[id]uint16{}, bags: bags{},
		layouts: layouts{map[classAndField]int{}, map[uint64]int{}},
	}
	if err := stream.Ahead(ctx, text, parser{et1: dialect.Version == 1}.parseBlock, r.apply); err != nil {
		return r.warnings(false), err
	}
	if r.allocations == 0 {
		return nil, textio.Errorf(faults.File, 0,
			"no line is an allocation record of Elephant Tracks %d; check the trace format", r.dialect.Version)
	}
	for _, store := range r.early {
		if err := faults.Add(unknownID, store.line); err != nil {
			return nil, err
		}
	}
	return r.warnings(true), r.cutEdgesToDead()
}

func (r *replay) warnings(complete bool) []string {
	const effect = "so every object stays alive and no collection can free anything"
	var warning string
	switch {
	case r.allocations == 0 || r.interleaved:
		return nil
	case !complete && r.deaths == 0:
		warning = "the trace had no death records (D) up to where the run ended, " + effect +
			"; derive the deaths and sort them into place"
	case r.deaths == 0:
		warning = "the trace has no death records (D), " + effect + "; derive the deaths and sort them into place"
	default:
		warning = "all death records (D) come at the end of the trace, " + effect +
			" until then; sort them into place by their time"
	}
	return []string{r.faults.File + ": " + warning}
}

func (r *replay) apply(records []record) error {
	for i := range records {
		var err error
		switch next := &records[i]; next.kind {
		case newObject, newArray:
			err = r.allocate(next)
		case update:
			err = r.update(next)
		case death:
			err = r.die(next)
		default:
			err = r.faults.Add(tornLine, next.line)
		}
		if err != nil {
			return r.faults.Blame(records[i].line, err)
		}
	}
	return nil
}

func (r *replay) allocate(birth *record) error {
	if birth.object == 0 {
		return r.faults.Add(tornLine, birth.line)
	}
	if r.isAlive(birth.object) {
		return r.faults.Add(repeatedID, birth.line)
	}
	slots := slotsFor(birth)
	if birth.size > math.MaxInt64 {
		return fmt.Errorf("%w: a size of %d bytes is too large", heap.ErrInvalid, birth.size)
	}
	thread := r.thread(birth.thread)
	ref, err := r.sim.Allocate(heap.Thread(thread), units.Bytes(birth.size), int(slots))
	if err != nil {
		return err
	}
	r.alive[birth.object] = object{
		ref: ref, class: birth.class, slots: int32(slots), thread: thread, array: birth.kind == newArray,
	}
	r.allocations++
	r.interleaved = r.interleaved || r.deaths > 0
	if err := r.sim.AddRoot(heap.Thread(thread), ref); err != nil {
		return err
	}
	return r.catchUp(birth.object)
}

func (r *replay) isAlive(object id) bool { return r.alive[object].ref != heap.Null }

// thread numbers threads in order of appearance. Past the heap's limit they share numbers, which
// changes nothing but NUMA placement.
func (r *replay) thread(thread id) uint16 {
	number, ok := r.threads[thread]
	switch {
	case ok:
	case len(r.threads) == heap.MaxThreads:
		number = uint16(thread % heap.MaxThreads)
	default:
		number = uint16(len(r.threads))
		r.threads[thread] = number
	}
	return number
}

// catchUp applies the stores that came before their holder's allocation record.
func (r *replay) catchUp(holder id) error {
	waiting := r.early[:0]
	for i := range r.early {
		if r.early[i].object != holder {
			waiting = append(waiting, r.early[i])
		} else if err := r.store(&r.early[i]); err != nil {
			return err
		}
	}
	r.early = waiting
	return nil
}

func (r *replay) update(store *record) (err error) {
	if r.dialect.Guessed {
		r.dialect.weigh(store, r.isAlive)
	}
	if r.dialect.Version == 2 {
		store.value, store.field = store.field, store.value
	}
	if store.object == 0 || r.isAlive(store.object) {
		return r.store(store)
	}
	if len(r.early) == maxEarly {
		err = r.faults.Add(unknownID, r.early[0].line)
		r.early = slices.Delete(r.early, 0, 1)
	}
	r.early = append(r.early, *store)
	return err
}

func (r *replay) store(store *record) error {
	holder, value := r.alive[store.object], r.alive[id(store.value)].ref
	if value == heap.Null && store.value != 0 {
		if err := r.faults.Add(unknownID, store.line); err != nil {
			return err
		}
	}
	var slot int
	switch {
	case store.object == 0: // a static field: its value is a root as it is
		return nil
	case store.noField:
		slot = r.bags.slot(r.sim, holder, r.alive[id(store.old)].ref, value)
	default:
		slot = r.layouts.slot(holder, store.field)
	}
	switch {
	case slot >= 0:
		return r.sim.Store(holder.ref, slot, value)
	case value != heap.Null:
		return r.faults.Add(noRoom, store.line)
	}
	return nil
}

func (r *replay) die(death *record) error {
	dead, ok := r.alive[death.object]
	if !ok {
		return r.faults.Add(unknownID, death.line)
	}
	r.deaths++
	delete(r.alive, death.object)
	delete(r.bags, dead.ref)
	return r.sim.RemoveRoot(heap.Thread(dead.thread), dead.ref)
}

// cutEdgesToDead lets the death records have the last word. Where a store went unrecorded, a living
// object still points at a dead one, which a final collection would otherwise count as alive.
func (r *replay) cutEdgesToDead() error {
	byRef := func(o object, ref heap.Ref) int { return cmp.Compare(o.ref, ref) }
	living := slices.SortedFunc(maps.Values(r.alive), func(a, b object) int { return byRef(a, b.ref) })
	for _, holder := range living {
		for slot := range int(holder.slots) {
			value, err := r.sim.Load(holder.ref, slot)
			if value != heap.Null {
				if _, alive := slices.BinarySearchFunc(living, value, byRef); !alive {
					err = r.sim.Store(holder.ref, slot, heap.Null)
				}
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}
