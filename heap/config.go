package heap

import (
	"math/bits"

	"github.com/regionsim/regionsim/internal/setting"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/units"
)

// Config gives a heap's geometry.
type Config struct {
	// Size is the largest that the heap may be (-Xmx).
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
	// InitialSize is the size at which the heap starts, under a collector that resizes it. Zero is a
	// heap that stays at Size (-Xms).
	InitialSize units.Bytes `yaml:"initial_size"`
}

// Limits on what one heap may hold.
const (
	MaxObjects = 1 << 28 // held at one time
	MaxSlots   = 1 << 26 // in one object
	MaxThreads = 1 << 16

	maxSlotsHeld = 1 << 30
)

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
	check.That(c.Size/c.RegionSize <= region.MaxCount, "heap.size",
		"%v makes more than the limit of %d regions of %v; lower it or raise heap.region_size",
		c.Size, region.MaxCount, c.RegionSize)
	check.That(c.InitialSize >= 0, "heap.initial_size", "%d is negative; 0 is a heap of a fixed size", c.InitialSize)
	return check.Err()
}

// Divided returns the geometry with a region size, if it has none: the largest that makes at least
// the given number of regions.
func (c Config) Divided(regions int) Config {
	if c.RegionSize == 0 {
		wanted := min(max(c.Size/units.Bytes(max(1, regions)), MinRegionSize), MaxRegionSize)
		c.RegionSize = 1 << (bits.Len64(uint64(wanted)) - 1)
	}
	return c
}

// InitialRegions returns the initial size, rounded down to regions. An initial size above the maximum is the
// maximum, so that a search for the smallest heap can pass below it.
func (c Config) InitialRegions() int {
	if c.InitialSize == 0 {
		return int(c.Size / c.RegionSize)
	}
	return max(minRegions, int(min(c.InitialSize, c.Size)/c.RegionSize))
}
