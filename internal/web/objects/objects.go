// Package objects records what a collector does to single objects, for the page's picture of objects and
// pointers. It watches the heap, so it knows no collector. The types in assets/objects-types.js mirror the
// JSON written here.
package objects

import (
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/units"
)

// Act is one operation of the heap: the objects as it found them, and its steps. A pause has an act for each
// operation in it, and for each that ran beside the program before the next pause.
type Act struct {
	Operation string `json:"operation"`
	// Concurrent is set if it ran beside the program.
	Concurrent bool `json:"concurrent,omitempty"`
	// Folded is set if like regions share an area and like objects a box. Offsets then mean nothing.
	Folded bool   `json:"folded,omitempty"`
	Areas  []Area `json:"areas"`
	Boxes  []Box  `json:"boxes"`
	Steps  []Step `json:"steps"`
}

// Area is a region that holds objects at either end of an act, or several like ones.
type Area struct {
	// Region is the first of Regions.
	Region  region.ID `json:"region"`
	Regions int       `json:"regions"`
	Before  Role      `json:"before"`
	After   Role      `json:"after"`
	// Collected is set if the operation takes it.
	Collected bool `json:"collected,omitempty"`
}

// Role is what a region is used for.
type Role struct {
	Kind string     `json:"kind"`
	Age  region.Age `json:"age"`
}

// Place is a position in the area of that index.
type Place struct {
	Area   int         `json:"area"`
	Offset units.Bytes `json:"offset"`
}

// Box is an object, or several that have one fate.
type Box struct {
	// Name may be empty, and Nth is 0 unless it tells objects of one name apart.
	Name string `json:"name"`
	Nth  int64  `json:"nth,omitempty"`
	// Count is 0 for dead cohorts, of which the heap knows only the bytes.
	Count int64       `json:"count"`
	Bytes units.Bytes `json:"bytes"`
	At    Place       `json:"at"`
	// To is set if the act moves it.
	To *Place `json:"to,omitempty"`

	Root bool `json:"root,omitempty"`
	// Dead is the truth, which the collector may not know: no root leads to it.
	Dead bool `json:"dead,omitempty"`
	// Marked is set if it is marked when the act begins.
	Marked    bool      `json:"marked,omitempty"`
	Reclaimed bool      `json:"reclaimed,omitempty"`
	Pointers  []Pointer `json:"pointers,omitempty"`
}

// Pointer is a reference to the box of that index, and whether a remembered set has it at each end of the act.
type Pointer struct {
	Target          int  `json:"target"`
	Remembered      bool `json:"remembered,omitempty"`
	RememberedAfter bool `json:"rememberedAfter,omitempty"`

	slot int
}

// StepKind says what happens in a [Step].
type StepKind string

// The kinds of step. Begin, Condemn and End have no box.
const (
	// Begin shows the regions that the act takes.
	Begin StepKind = "begin"
	// Barrier is a store of the program, since the previous act, that the write barrier remembered.
	Barrier StepKind = "barrier"
	Mark    StepKind = "mark"
	Copy    StepKind = "copy"
	// Forward is a pointer to an object that has been copied already, and Revisit one to a marked object.
	Forward StepKind = "forward"
	Revisit StepKind = "revisit"
	// Remember is the collector adding a pointer to a remembered set.
	Remember StepKind = "remember"
	// Condemn shows what the act is about to reclaim.
	Condemn StepKind = "condemn"
	// End shows the heap as the act left it.
	End StepKind = "end"
)

// none stands for no box.
const none = -1

// Step is one thing that happens to a box. Holder is the box whose pointer led to it, or -1.
type Step struct {
	Kind   StepKind `json:"kind"`
	Box    int      `json:"box"`
	Holder int      `json:"holder"`
}

// byCard reports whether a step started from a remembered pointer, whose holder the act does not collect.
func (a *Act) byCard(s Step) bool {
	return s.Holder != none && !a.Areas[a.Boxes[s.Holder].At.Area].Collected
}

// Nepotism reports whether a step keeps an object for the sake of a dead one that the act does not collect.
func (a *Act) Nepotism(s Step) bool {
	return (s.Kind == Copy || s.Kind == Mark) && a.byCard(s) && a.Boxes[s.Holder].Dead && a.Boxes[s.Box].Dead
}

// Telling returns the step that says most about a pause, counting through all its acts. That is the first at
// which a dead object keeps another, or else the write barrier's first, or else the one that shows the garbage.
func Telling(acts []Act) int {
	best, weight, position := 0, 0, 0
	for _, act := range acts {
		for _, s := range act.Steps {
			if w := act.weightOf(s); w > weight {
				best, weight = position, w
			}
			position++
		}
	}
	return best
}

func (a *Act) weightOf(s Step) int {
	switch {
	case a.Nepotism(s):
		return 3
	case s.Kind == Barrier:
		return 2
	case s.Kind == Condemn:
		return 1
	}
	return 0
}
