package heap

import (
	"errors"

	"github.com/regionsim/regionsim/internal/setting"
	"github.com/regionsim/regionsim/units"
)

// Config gives a heap's geometry.
type Config struct {
	// Size is the whole heap, which never grows or shrinks (-Xmx).
	Size units.Bytes `yaml:"size"`
	// RegionSize is a power of two from 1k to 512m. Zero lets the collector choose as its JVM does.
	RegionSize units.Bytes `yaml:"region_size"`
	// ObjectAlignment is a power of two from 8 to 256 (ObjectAlignmentInBytes).
	ObjectAlignment units.Bytes `yaml:"object_alignment"`
	// SurvivorAlignment aligns the addresses of copied survivors (SurvivorAlignmentInBytes).
	// Zero means the object alignment, which has no effect.
	SurvivorAlignment units.Bytes `yaml:"survivor_alignment"`
	// MinObjectSize is the smallest object and so the smallest filler: 16, or 8 with compact headers.
	MinObjectSize units.Bytes `yaml:"min_object_size"`
}

// Limits on what one heap may hold.
const (
	MaxRegions = 1 << 22
	MaxObjects = 1 << 28 // held at one time
	MaxSlots   = 1 << 26 // in one object
	MaxThreads = 1 << 16

	maxSlotsHeld = 1 << 30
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

// Tracking is the state of a region's remembered set.
type Tracking uint8

// Only a region whose remembered set is Complete can be collected without tracing the whole heap.
const (
	Complete   Tracking = iota
	Overflowed          // it outgrew its limit and was dropped
	Stable              // it was dropped on purpose, to save the upkeep
	Rebuilding          // a marking cycle is filling it again
)

// String returns the state's name in lower case.
func (t Tracking) String() string {
	return [...]string{"complete", "overflowed", "stable", "rebuilding", "unknown"}[min(t, Rebuilding+1)]
}

// Bounds on a region's size. The upper one is G1's on JDK 25.
const (
	MinRegionSize = units.KiB
	MaxRegionSize = 512 * units.MiB
)

const (
	minRegions         = 2
	maxObjectAlignment = 256
)

// Validate returns an error that names the setting if the geometry is impossible. The region size must be set.
func (c Config) Validate() error {
	var check setting.Checker
	check.PowerOfTwo("heap.region_size", c.RegionSize, MinRegionSize, MaxRegionSize)
	check.PowerOfTwo("heap.object_alignment", c.ObjectAlignment, units.Word, maxObjectAlignment)
	check.PowerOfTwo("heap.min_object_size", c.MinObjectSize, units.Word, 4*units.Word)
	if check.Err() != nil {
		return check.Err()
	}
	if c.SurvivorAlignment != 0 {
		check.PowerOfTwo("heap.survivor_alignment", c.SurvivorAlignment, c.ObjectAlignment, c.RegionSize/2)
	}
	check.That(c.Size/c.RegionSize >= minRegions, "heap.size",
		"%v holds fewer than %d regions of %v; raise it or lower heap.region_size", c.Size, minRegions, c.RegionSize)
	check.That(c.Size/c.RegionSize <= MaxRegions, "heap.size",
		"%v makes more than the limit of %d regions of %v; lower it or raise heap.region_size", c.Size, MaxRegions, c.RegionSize)
	return check.Err()
}
