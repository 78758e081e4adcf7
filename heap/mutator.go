package heap

import (
	"errors"

	"github.com/regionsim/regionsim/units"
)

// Errors that a mutator's operation can meet.
var (
	// ErrZombie means that the object named has been reclaimed, or never existed.
	ErrZombie = errors.New("the object is not in the heap")
	// ErrNotRoot means that the thread does not hold the root it tried to remove.
	ErrNotRoot = errors.New("the thread does not hold the object as a root")
	// ErrInvalid means that an operation's size, slot or thread is impossible or past a limit.
	ErrInvalid = errors.New("invalid operation")
)

// Ref names an object for as long as the heap holds it, wherever it moves. The Ref of a reclaimed
// object never names another.
type Ref uint64

// Null is the reference to no object.
const Null Ref = 0

// Thread is a mutator thread, from 0 to [MaxThreads]-1.
type Thread int

// Cohort is a run of equal objects that hold no references and that nothing refers to. Each is a
// root while the allocation clock is below Death.
type Cohort struct {
	Size  units.Bytes
	Count int64
	Death units.Bytes
}

// Never is the Death of a [Cohort] that lives to the end.
const Never units.Bytes = 1<<63 - 1
