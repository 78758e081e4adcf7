// Package garcosim replays traces in the format of GarCoSim's TraceFileSim and TraceFileGen.
package garcosim

import (
	"context"
	"errors"
	"fmt"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/internal/base/probe"
	"github.com/regionsim/regionsim/internal/base/textio"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
	"github.com/regionsim/regionsim/workload/trace/internal/stream"
)

var (
	zombie = &stream.Fault{
		Name: "zombie reference", Meaning: "the object was already reclaimed, or never allocated",
		Effect: "taken as null",
	}
	unmatchedRemoval = &stream.Fault{
		Name: "unmatched root removal", Meaning: "the thread does not hold the object as a root", Effect: "ignored",
	}
	repeatedID = &stream.Fault{
		Name: "repeated allocation", Meaning: "the heap still holds an object with that id",
		Effect: "the id now names the new object",
	}
	unmatchedUnlock = &stream.Fault{Name: "unmatched unlock", Meaning: "no lock is open", Effect: "ignored"}
	unknownKey      = &stream.Fault{
		Name: "unknown attribute", Meaning: "its letter is none of T O P C S N # F I V L", Effect: "ignored",
	}
)

type staticField struct{ class, field int64 }

type replay struct {
	sim       *sim.Simulator
	faults    *stream.Faults
	rootSets  bool
	ids       idTable
	reclaimed int64 // when ids was last swept
	statics   map[staticField]heap.Ref
	newestID  id
	fresh     freshGuard
	lock      lockGuard
}

// Replay runs a trace, and closes it. With rootSets, roots follow the rules of versions 3 and 4:
// an allocation roots its object, and a thread holds an object at most once.
func Replay(
	ctx context.Context, s *sim.Simulator, text *textio.Reader, faults *stream.Faults, rootSets bool,
) (warnings []string, err error) {
	budget := s.Config().Heap.Size / guardedShare
	profile := probe.From(ctx)
	if profile != nil {
		budget = profile.Guard
	}
	r := &replay{
		sim: s, faults: faults, rootSets: rootSets,
		ids:     idTable{strays: map[id]heap.Ref{}},
		statics: map[staticField]heap.Ref{},
		fresh:   freshGuard{held: map[heap.Ref]units.Bytes{}, budget: budget, profile: profile},
		lock:    lockGuard{budget: budget},
	}
	p := &parser{file: text.Name(), threads: map[int64]int32{}}
	if err := stream.Ahead(ctx, text, p.parseBlock, r.apply); err != nil {
		return nil, err
	}
	err = errors.Join(r.fresh.shrink(s, 0), r.lock.release(s))
	if r.fresh.abandoned > 0 && s.PauseCount() > 0 && profile == nil {
		warnings = append(warnings,
			fmt.Sprintf("%s: %s of objects were never rooted or stored; each was kept alive for a while in case "+
				"a later line anchored it, so collections found more survivors than there were",
				faults.File, r.fresh.abandoned.Rounded()))
	}
	return warnings, err
}

func (r *replay) apply(ops []op) error {
	for i := range ops {
		var err error
		switch o := &ops[i]; o.code {
		case opAllocate:
			err = r.allocate(o)
		case opAddRoot:
			err = r.addRoot(o)
		case opRemoveRoot:
			err = r.removeRoot(o)
		case opStore:
			err = r.store(o)
		case opStoreStatic:
			err = r.storeStatic(o)
		case opLock:
			err = r.setLock(o)
		default:
			err = r.faults.Add(unknownKey, o.line)
		}
		if err != nil {
			return r.faults.Blame(ops[i].line, err)
		}
	}
	return nil
}

func (r *replay) allocate(o *op) error {
	if o.object == 0 {
		return fmt.Errorf("%w: O0 is null and cannot be allocated; objects count from 1", heap.ErrInvalid)
	}
	if r.fresh.newest != heap.Null {
		if err := r.fresh.holdNewest(r.sim); err != nil {
			return err
		}
	}
	ref, err := r.sim.Allocate(heap.Thread(o.thread), units.Bytes(o.x), int(o.y))
	if err != nil {
		return err
	}
	if reclaimed := r.sim.Reclaimed(); reclaimed != r.reclaimed {
		r.reclaimed = reclaimed
		r.ids.forget(r.sim.Holds)
	}
	if old := r.ids.put(o.object, ref); old != heap.Null && r.sim.Holds(old) {
		err = r.faults.Add(repeatedID, o.line)
	}
	r.newestID, r.fresh.newest, r.fresh.newestSize = o.object, ref, units.Bytes(o.x)
	if err == nil && r.lock.depth > 0 {
		err = r.lock.hold(r.sim, ref)
	}
	if err == nil && r.rootSets {
		err = r.addRoot(o)
	}
	return err
}

// resolve returns the object that a line names. A zombie is counted, and is null.
func (r *replay) resolve(object id, line int) (heap.Ref, error) {
	if ref := r.ids.get(object); object == 0 || ref != heap.Null && r.sim.Holds(ref) {
		return ref, nil
	}
	return heap.Null, r.faults.Add(zombie, line)
}

func (r *replay) addRoot(o *op) error {
	// Nearly every root is the object just allocated, which needs no looking up.
	if ref := r.fresh.newest; ref != heap.Null && o.object == r.newestID && !r.rootSets {
		r.fresh.newest = heap.Null
		return r.sim.AddRoot(heap.Thread(o.thread), ref)
	}
	ref, err := r.resolve(o.object, o.line)
	if ref == heap.Null {
		return err
	}
	if r.rootSets {
		_ = r.sim.RemoveRoot(heap.Thread(o.thread), ref) // it fails when there is no entry to replace
	}
	if err := r.sim.AddRoot(heap.Thread(o.thread), ref); err != nil {
		return err
	}
	return r.fresh.anchor(r.sim, ref)
}

func (r *replay) removeRoot(o *op) error {
	ref := r.ids.get(o.object)
	switch {
	case o.object == 0:
		return nil
	case r.sim.RemoveRoot(heap.Thread(o.thread), ref) != nil:
		return r.faults.Add(unmatchedRemoval, o.line)
	case r.lock.depth > 0:
		return r.lock.hold(r.sim, ref)
	}
	return nil
}

func (r *replay) store(o *op) error {
	// The heap checks both objects anyway, so only a store that it refuses needs a closer look.
	holder, value := r.ids.get(id(o.x)), r.ids.get(o.object)
	if r.lock.depth == 0 && value != heap.Null && value != holder &&
		r.sim.Store(holder, int(o.y), value) == nil {
		return r.fresh.anchor(r.sim, value)
	}
	if o.x == 0 {
		return r.faults.Add(zombie, o.line)
	}
	holder, err := r.resolve(id(o.x), o.line)
	if holder == heap.Null {
		return err
	}
	value, err = r.resolve(o.object, o.line)
	if err != nil {
		return err
	}
	if r.lock.depth > 0 {
		old, _ := r.sim.Load(holder, int(o.y)) // a bad slot is reported by the store
		if err := r.lock.hold(r.sim, old); err != nil {
			return err
		}
	}
	if err := r.sim.Store(holder, int(o.y), value); err != nil || value == holder {
		return err
	}
	return r.fresh.anchor(r.sim, value)
}

func (r *replay) storeStatic(o *op) error {
	value, err := r.resolve(o.object, o.line)
	if err != nil {
		return err
	}
	field := staticField{o.x, o.y}
	if old := r.statics[field]; old != heap.Null {
		err = r.sim.RemoveRoot(keeper, old)
		if err == nil && r.lock.depth > 0 {
			err = r.lock.hold(r.sim, old)
		}
	}
	if err != nil || value == heap.Null {
		delete(r.statics, field)
		return err
	}
	r.statics[field] = value
	return errors.Join(r.sim.AddRoot(keeper, value), r.fresh.anchor(r.sim, value))
}

func (r *replay) setLock(o *op) error {
	switch {
	case o.x == 1:
		r.lock.depth++
	case r.lock.depth == 0:
		return r.faults.Add(unmatchedUnlock, o.line)
	default:
		r.lock.depth--
	}
	if r.lock.depth == int(o.x) { // the outermost lock opened or closed
		return r.lock.release(r.sim)
	}
	return nil
}
