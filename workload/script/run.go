package script

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/internal/setting"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/workload/internal/gauge"
)

// checkEvery is the operations between two looks at the context.
const checkEvery = 1024

// program is a checked script.
type program struct {
	gauge.Gauge
	steps      []Step
	operations float64
}

func (*program) Warnings() []string { return nil }

func (*program) HasPointers() bool { return true }

func (p *program) Run(ctx context.Context, s *sim.Simulator) error {
	r := &run{program: p, ctx: ctx, sim: s, groups: map[string]*group{}}
	if err := r.runSteps(p.steps); err != nil {
		return r.locate(err)
	}
	p.Set(1)
	return nil
}

// run is a script as it runs.
type run struct {
	*program
	ctx           context.Context
	sim           *sim.Simulator
	groups        map[string]*group
	done, checkAt int64

	// trail is the failed step's place in each enclosing list, innermost first.
	trail  []int
	failed *Step
}

// fault is a step's failure that the heap has no error for.
type fault struct{ error }

func faultf(format string, args ...any) error { return fault{fmt.Errorf(format, args...)} }

// locate names the step, if the failure was its fault.
func (r *run) locate(err error) error {
	problem := err.Error()
	switch {
	case errors.Is(err, heap.ErrZombie):
		problem = "the object has been reclaimed; keep it rooted or reachable until this step"
	case !errors.As(err, new(fault)) && !errors.Is(err, heap.ErrNotRoot) && !errors.Is(err, heap.ErrInvalid):
		return err
	}
	at := setting.Key("script")
	for i := len(r.trail) - 1; i > 0; i-- {
		at = at.Item(r.trail[i]).In("repeat.steps")
	}
	kind, _ := r.failed.kind(at)
	return at.Item(r.trail[0]).In(kind).Errorf("%s", problem)
}

// tick counts operations.
func (r *run) tick(operations int64) error {
	if r.done += operations; r.done < r.checkAt {
		return nil
	}
	r.checkAt = r.done + checkEvery
	r.Set(float64(r.done) / r.operations)
	return r.ctx.Err()
}

func (r *run) runSteps(steps []Step) error {
	for i := range steps {
		if err := cmp.Or(r.step(&steps[i]), r.tick(1)); err != nil {
			r.trail, r.failed = append(r.trail, i), cmp.Or(r.failed, &steps[i])
			return err
		}
	}
	return nil
}

func (r *run) step(s *Step) error {
	switch {
	case s.Allocate != nil:
		return r.allocate(s.Allocate)
	case s.Cohort != nil:
		return r.cohort(s.Cohort)
	case s.Store != nil:
		return r.eachSlot(s.Store, r.sim.Store)
	case s.Expect != nil:
		return r.eachSlot(s.Expect, r.expect)
	case s.Root != nil:
		return r.eachRoot(s.Root, (*group).root)
	case s.Unroot != nil:
		return r.eachRoot(s.Unroot, (*group).unroot)
	case s.Drop != "":
		r.groups[s.Drop].drop(r.sim)
		return nil
	case s.Collect != "":
		return cmp.Or(r.sim.Request(sim.Scope(strings.ToLower(string(s.Collect)))), r.ctx.Err())
	}
	for i := int64(0); i < s.Repeat.Times && len(s.Repeat.Steps) > 0; i++ {
		if err := r.runSteps(s.Repeat.Steps); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) allocate(a *Allocate) error {
	var g *group
	if a.Name != "" {
		g = r.group(a.Name)
	}
	for range setting.Or(a.Count, 1) {
		ref, err := r.sim.Allocate(a.Thread, a.Size, a.Slots)
		switch {
		case err != nil:
		case g != nil:
			r.sim.Name(ref, a.Name)
			err = g.add(r.sim, a.Thread, ref, !a.Unrooted)
		case !a.Unrooted:
			err = r.sim.AddRoot(a.Thread, ref)
		}
		if err = cmp.Or(err, r.tick(1)); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) cohort(c *Cohort) error {
	const chunk = 1 << 20 // objects: a vast cohort can still be interrupted
	death := r.sim.Clock() + min(setting.Or(c.Lifetime, heap.Never), heap.Never-r.sim.Clock())
	for left := setting.Or(c.Count, 1); left > 0; left -= chunk {
		part := [...]heap.Cohort{{Size: c.Size, Count: min(left, chunk), Death: death}}
		if err := cmp.Or(r.sim.AllocateCohorts(c.Thread, part[:]), r.tick(part[0].Count)); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) eachRoot(root *Root, do func(*group, *sim.Simulator, heap.Thread, heap.Ref) error) error {
	g, refs, err := r.resolve(root.Object)
	for i := 0; err == nil && i < len(refs); i++ {
		err = do(g, r.sim, root.Thread, refs[i])
	}
	return err
}

func (r *run) eachSlot(slot *Slot, do func(holder heap.Ref, slot int, value heap.Ref) error) error {
	_, holders, err := r.resolve(slot.Holder)
	values := []heap.Ref{heap.Null}
	if err == nil && !slot.Value.isNull() {
		_, values, err = r.resolve(slot.Value)
	}
	switch {
	case err != nil:
	case len(holders) == 1:
		for i := 0; err == nil && i < len(values); i++ {
			err = do(holders[0], slot.Slot+i, values[i])
		}
	case len(values) == 1 || len(values) == len(holders):
		for i := 0; err == nil && i < len(holders); i++ {
			err = do(holders[i], slot.Slot, values[i%len(values)])
		}
	default:
		err = faultf("%d holders cannot be paired with %d values; name one of either, as in %s.0",
			len(holders), len(values), slot.Value)
	}
	return err
}

func (r *run) expect(holder heap.Ref, slot int, value heap.Ref) error {
	held, err := r.sim.Load(holder, slot)
	if err == nil && held != value {
		return faultf("slot %d does not hold the expected value", slot)
	}
	return err
}
