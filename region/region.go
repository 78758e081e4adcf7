// Package region owns the division of a heap into equal regions: their kinds and ages, and the
// free list that hands them out.
package region

import "github.com/regionsim/regionsim/units"

// ID is a region's index, counted from the lowest address.
type ID int32

// None stands for no region.
const None ID = -1

// Age counts collections survived. Under Balanced it belongs to a region (its logical age);
// under G1, to an object.
type Age int

// Context is a Balanced allocation context. Context 0 is the common one, and context n serves
// NUMA node n-1. Under G1 it is always 0.
type Context int

// Kind says what a region is used for.
type Kind uint8

// The kinds of region.
const (
	Free          Kind = iota
	Eden               // the mutator allocates here
	Survivor           // G1: young objects that have been copied
	Old                // G1: promoted objects
	Humongous          // G1: the first region of a humongous object
	HumongousTail      // G1: a further region of a humongous object
	Archive            // G1: objects of the class-sharing archive, which are not simulated
	Aged               // Balanced: an object region that has been through a collection
	Leaf               // Balanced: an arraylet leaf
)

var kindNames = [...]string{"free", "eden", "survivor", "old", "humongous", "humongous-tail", "archive", "aged", "leaf"}

func (k Kind) known() bool { return int(k) < len(kindNames) }

// String returns the kind's name in lower case.
func (k Kind) String() string {
	if !k.known() {
		return "unknown"
	}
	return kindNames[k]
}

// Young reports whether every evacuation collects regions of this kind, so that references out
// of them need not be remembered.
func (k Kind) Young() bool { return k == Eden || k == Survivor }

// HoldsObjects reports whether objects start in regions of this kind.
func (k Kind) HoldsObjects() bool {
	return k != Free && k != HumongousTail && k != Leaf && k != Archive
}

// Extent is the stretch of a region from Start up to End.
type Extent struct {
	Region     ID
	Start, End units.Bytes
}

// Size returns the extent's length.
func (e Extent) Size() units.Bytes { return e.End - e.Start }
