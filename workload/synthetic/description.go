// Package synthetic makes a workload from a description of a program: its phases, and the
// populations of objects that each phase allocates. The yaml tags are the keys of a scenario file.
//
// The operations depend on the description and the seed alone, never on the heap or the collector,
// so two configurations can be compared on the very same program.
package synthetic

import (
	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// Description is a program: phases that run in order.
type Description struct {
	// Threads is the number of mutator threads, which take turns at random. Zero means one.
	Threads int `yaml:"threads"`
	// Turn is the bytes that a thread allocates, over all populations, before the next thread's
	// turn. It sets how finely populations are mixed in the heap. Zero means 4k.
	Turn units.Bytes `yaml:"turn"`
	// Repeat is how many times the whole list of phases runs. Nil means once.
	Repeat *int    `yaml:"repeat"`
	Phases []Phase `yaml:"phases"`
}

// Phase is a stretch of a program in which the mix of objects stays the same. It either allocates
// populations or groups other phases.
type Phase struct {
	Name string `yaml:"name"`
	// Repeat is how many times the phase runs. Nil means once.
	Repeat *int `yaml:"repeat"`
	// Allocate is the phase's length on the allocation clock. It may be left out when every
	// population has a count.
	Allocate units.Bytes `yaml:"allocate"`
	// Threads overrides [Description.Threads].
	Threads     int          `yaml:"threads"`
	Populations []Population `yaml:"populations"`
	// Phases run in order, in place of Populations, so that a cycle of phases can be repeated.
	Phases []Phase `yaml:"phases"`
	// Collect ends the phase with an explicit collection, unless it is empty.
	Collect sim.Scope `yaml:"collect"`
}

// Population is a stream of like objects. They hold no references unless it has one of the
// shapes List, Tree, Array, Queue, Cache and Popular.
type Population struct {
	// Name is optional. Populations of the same name share their queue, cache or popular objects,
	// which is how a later phase carries on with one.
	Name string `yaml:"name"`
	// Share is the population's part of the phase's bytes, relative to the others. Nil means 1.
	Share *float64 `yaml:"share"`
	// Count, in place of Share, allocates so many objects at the start of the phase: whole lists,
	// trees or arrays where the population has that shape.
	Count *int64 `yaml:"count"`
	// Thread allocates the whole population. Nil means whichever thread has the turn.
	Thread *heap.Thread `yaml:"thread"`
	// Size is the bytes of each object, header included.
	Size Distribution `yaml:"size"`
	// Lifetime is the bytes that the program allocates before an object dies. A list, tree or array
	// dies as a whole, and its lifetime starts when it is complete. A queue or cache that is given
	// a lifetime is dropped at its end and begun afresh.
	Lifetime Distribution `yaml:"lifetime"`

	List    *List    `yaml:"list"`
	Tree    *Tree    `yaml:"tree"`
	Array   *Array   `yaml:"array"`
	Queue   *Queue   `yaml:"queue"`
	Cache   *Cache   `yaml:"cache"`
	Popular *Popular `yaml:"popular"`
}

// List links objects into lists that grow at the head, so newer nodes point at older ones.
type List struct {
	Length int64 `yaml:"length"`
}

// Tree links objects into complete trees, built from the root down.
type Tree struct {
	// Depth counts levels: 1 is a lone root.
	Depth int `yaml:"depth"`
	// Fanout is the children of each inner node. Zero means two.
	Fanout int `yaml:"fanout"`
}

// Array allocates arrays of references, and fills each with new objects.
type Array struct {
	Length int `yaml:"length"`
}

// Queue links objects into one queue, oldest to newest. A node that leaves keeps its pointer to
// the next, so a dead node in an uncollected region keeps every later one alive: nepotism.
type Queue struct {
	// Length is the nodes that the queue holds once it has filled.
	Length int64 `yaml:"length"`
	// Unlink clears the pointer of a node that leaves, which is the cure.
	Unlink bool `yaml:"unlink"`
}

// Cache puts objects in one table. Once the table is full, each evicts a random entry.
type Cache struct {
	Entries int `yaml:"entries"`
}

// Popular makes every object point at one of a few that live for ever, and whose regions'
// remembered sets grow accordingly.
type Popular struct {
	// Targets is the number of popular objects. Zero means one.
	Targets int `yaml:"targets"`
}
