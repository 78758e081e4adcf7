package simtest

import (
	"errors"
	"fmt"
	"testing"

	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/workload/script"
)

// replays is how often a saved case is run. One that was saved for being nondeterministic may pass
// by chance, half of the time or so.
const replays = 20

// Replay runs a case that [Check] saved against every invariant, and fails the test if it still
// breaks one. Of the options, it needs those that add a collector or a policy.
func Replay(t testing.TB, path string, options Options) {
	t.Helper()
	if err := options.replay(path); err != nil {
		t.Fatalf("%v", err)
	}
}

func (o Options) replay(path string) error {
	toolkit, err := o.addCode(scenario.Default())
	if err != nil {
		return err
	}
	saved, err := toolkit.Load(path)
	if err != nil {
		return err
	}
	program, err := programOf(saved.Workload.Script)
	for i := 0; err == nil && i < replays; i++ {
		_, err = Run(saved, program)
	}
	if failure, ok := errors.AsType[*Failure](err); ok {
		return fmt.Errorf("%s: the %s invariant is broken\n%w", path, failure.Invariant, err)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// programOf is the inverse of [Program.script].
func programOf(steps []script.Step) (Program, error) {
	if len(steps) == 0 {
		return nil, errors.New("it has no script, so it is not a saved case")
	}
	var program Program
	objects := objectNames{"": 0}
	for i, step := range steps {
		ops, ok := objects.operations(step)
		if !ok {
			return nil,
				fmt.Errorf("step %d is not of a kind that a saved case has; run the file with the command instead", i)
		}
		program = append(program, ops...)
	}
	return program, nil
}

// objectNames numbers the objects that a script has allocated.
type objectNames map[script.Objects]Object

func (names objectNames) operations(step script.Step) (_ []Op, ok bool) {
	switch {
	case step.Allocate != nil:
		return names.allocate(*step.Allocate)
	case step.Cohort != nil && step.Cohort.Count != nil && step.Cohort.Lifetime != nil:
		c := step.Cohort
		return []Op{{Kind: Cohort, Thread: c.Thread, Size: c.Size, Count: *c.Count, Lifetime: *c.Lifetime}}, true
	case step.Store != nil:
		holder := names[step.Store.Holder]
		value, known := names[step.Store.Value]
		return []Op{{Kind: Store, Object: holder, Slot: step.Store.Slot, Value: value}}, known && holder != 0
	case step.Root != nil:
		return names.root(Root, *step.Root)
	case step.Unroot != nil:
		return names.root(Unroot, *step.Unroot)
	case step.Collect != "":
		return []Op{{Kind: Collect, Scope: step.Collect}}, true
	}
	return nil, step.Expect != nil // the model checks every slot anyway
}

func (names objectNames) allocate(a script.Allocate) (_ []Op, ok bool) {
	if _, taken := names[script.Objects(a.Name)]; taken || a.Count != nil {
		return nil, false
	}
	object := Object(len(names))
	names[script.Objects(a.Name)] = object
	ops := []Op{{Kind: Allocate, Thread: a.Thread, Object: object, Size: a.Size, Slots: a.Slots}}
	if !a.Unrooted {
		ops = append(ops, Op{Kind: Root, Thread: a.Thread, Object: object})
	}
	return ops, true
}

func (names objectNames) root(kind OpKind, r script.Root) (_ []Op, ok bool) {
	return []Op{{Kind: kind, Thread: r.Thread, Object: names[r.Object]}}, names[r.Object] != 0
}
