// Package script runs a workload that is written out step by step. There is a step for every
// operation of a mutator, so any run can be written as a script. The yaml tags are the keys of a
// scenario file.
package script

import (
	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// Step has exactly one of its fields.
type Step struct {
	Allocate *Allocate `yaml:"allocate"`
	Cohort   *Cohort   `yaml:"cohort"`
	Store    *Slot     `yaml:"store"`
	// Expect fails the run unless the slot holds the value.
	Expect *Slot `yaml:"expect"`
	// Root adds one root, and Unroot removes one. A thread can hold an object several times.
	Root   *Root `yaml:"root"`
	Unroot *Root `yaml:"unroot"`
	// Drop removes every root, of any thread, to the objects of a name.
	Drop string `yaml:"drop"`
	// Collect runs an explicit collection.
	Collect sim.Scope `yaml:"collect"`
	Repeat  *Repeat   `yaml:"repeat"`
}

// Objects names objects: "chunks" is all that have that name, "chunks.0" the first of them and
// "chunks.last" the newest.
type Objects string

// Allocate creates objects, which are roots of their thread until they are dropped.
type Allocate struct {
	// Name lets later steps refer to the objects. They join any that have the name already, unless
	// those have been dropped.
	Name string `yaml:"name"`
	// Count is the number of objects. Nil means one.
	Count *int64 `yaml:"count"`
	// Size is the bytes of each, header included.
	Size units.Bytes `yaml:"size"`
	// Slots is the references that each can hold.
	Slots  int         `yaml:"slots"`
	Thread heap.Thread `yaml:"thread"`
	// Unrooted objects are garbage unless a step anchors them before the next pause.
	Unrooted bool `yaml:"unrooted"`
}

// Cohort creates nameless objects without slots, which die together.
type Cohort struct {
	// Count is the number of objects. Nil means one.
	Count *int64      `yaml:"count"`
	Size  units.Bytes `yaml:"size"`
	// Lifetime counts the bytes allocated from the start of this step. Nil means immortal.
	Lifetime *units.Bytes `yaml:"lifetime"`
	Thread   heap.Thread  `yaml:"thread"`
}

// Slot pairs a reference slot with a value. Several holders all take the one value, or each its
// own of as many values. One holder takes several values in consecutive slots.
type Slot struct {
	Holder Objects `yaml:"holder"`
	Slot   int     `yaml:"slot"`
	// Value is null when it is empty.
	Value Objects `yaml:"value"`
}

// Root is a thread's hold on objects.
type Root struct {
	Object Objects     `yaml:"object"`
	Thread heap.Thread `yaml:"thread"`
}

// UnmarshalText reads the short form, which names the objects and means thread 0.
func (r *Root) UnmarshalText(text []byte) error {
	*r = Root{Object: Objects(text)}
	return nil
}

// Repeat runs its steps several times.
type Repeat struct {
	Times int64  `yaml:"times"`
	Steps []Step `yaml:"steps"`
}
