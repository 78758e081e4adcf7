package simtest

import (
	"fmt"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
	"github.com/regionsim/regionsim/workload/script"
)

// Program is a mutator, operation by operation. Any part of a program is a program too, because an
// operation that cannot be done is skipped: one on an object that was never allocated or has been
// reclaimed, a store past the last slot, or the removal of a root that is not held.
type Program []Op

// Object numbers an object within a program. 0 is null.
type Object int

// OpKind says what an [Op] does, and which of its fields count.
type OpKind string

// The kinds of operation.
const (
	// Allocate has Thread make Object, of Size bytes with Slots null slots. Nothing holds it yet.
	Allocate OpKind = "allocate"
	// Cohort has Thread make Count nameless objects of Size bytes, which die Lifetime bytes later.
	Cohort OpKind = "cohort"
	// Store writes Value into Slot of Object.
	Store OpKind = "store"
	// Root has Thread hold Object once more.
	Root OpKind = "root"
	// Unroot has Thread hold Object once less.
	Unroot OpKind = "unroot"
	// Collect asks for a collection of Scope, as a program does. The settings may change or ignore it.
	Collect OpKind = "collect"
)

// Op is one operation of a mutator.
type Op struct {
	Kind     OpKind
	Thread   heap.Thread
	Object   Object
	Size     units.Bytes
	Slots    int
	Slot     int
	Value    Object
	Count    int64
	Lifetime units.Bytes
	Scope    sim.Scope
}

// name is the object's in a script and in messages.
func (o Object) name() script.Objects {
	if o == 0 {
		return ""
	}
	return script.Objects(fmt.Sprintf("o%d", o))
}

// script writes out a program of which no operation is skipped.
func (p Program) script() []script.Step {
	steps := make([]script.Step, 0, len(p))
	for i, op := range p {
		if i > 0 && p[i-1].Kind == Allocate && op == (Op{Kind: Root, Thread: p[i-1].Thread, Object: p[i-1].Object}) {
			steps[len(steps)-1].Allocate.Unrooted = false
		} else {
			steps = append(steps, op.step())
		}
	}
	return steps
}

func (op Op) step() script.Step {
	switch name := op.Object.name(); op.Kind {
	case Allocate:
		return script.Step{
			Allocate: &script.Allocate{
				Name: string(name), Size: op.Size, Slots: op.Slots, Thread: op.Thread, Unrooted: true,
			},
		}
	case Cohort:
		return script.Step{
			Cohort: &script.Cohort{Count: new(op.Count), Size: op.Size, Lifetime: new(op.Lifetime), Thread: op.Thread},
		}
	case Store:
		return script.Step{Store: &script.Slot{Holder: name, Slot: op.Slot, Value: op.Value.name()}}
	case Root:
		return script.Step{Root: &script.Root{Object: name, Thread: op.Thread}}
	case Unroot:
		return script.Step{Unroot: &script.Root{Object: name, Thread: op.Thread}}
	default:
		return script.Step{Collect: op.Scope}
	}
}
