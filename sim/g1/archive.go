package g1

import (
	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/units"
)

// archive is the objects that a JVM maps from its class-sharing archive into the highest regions,
// before the program starts. The model counts their regions and not their bytes.
type archive struct {
	// parts each start in a region of their own.
	parts []units.Bytes
	// pinned parts keep their regions for good. Others are old objects that a full collection compacts.
	pinned bool
}

// archiveOf returns the archive that comes with a JDK. JDK 11 ships none.
func archiveOf(jdk int) archive {
	switch {
	case jdk >= 21:
		return archive{parts: []units.Bytes{1074 * units.KiB}}
	case jdk >= 17:
		return archive{parts: []units.Bytes{units.MiB / 2, units.MiB / 2}, pinned: true}
	}
	return archive{}
}

// compressedHeap is the heap from which references take 8 bytes. A pinned archive is not mapped there.
const compressedHeap = 32 * units.GiB

// regions returns how many the archive takes at the start. It takes none in a scale model, and none
// if the heap's objects are laid out otherwise than its own.
func (a archive) regions(geometry heap.Config) int {
	if geometry.RegionSize < minRegionSize || geometry.ObjectAlignment != units.Word ||
		a.pinned && geometry.Size >= compressedHeap {
		return 0
	}
	count := 0
	for _, part := range a.parts {
		count += int(part.AlignUp(geometry.RegionSize) / geometry.RegionSize)
	}
	return count
}

// mapArchive takes the archive's regions. In a heap that starts below its maximum, they are committed on top of it.
func (c *collector) mapArchive() {
	count, all := c.rules.archive.regions(c.heap.Config()), c.regions.Len()
	if !c.config.ClassSharing || count >= all {
		return
	}
	for id := region.ID(all - count); id < region.ID(all); id++ {
		c.regions.Assign(id, region.Role{Kind: region.Archive})
	}
}

// releaseArchive lets a full collection pack an archive that is not pinned, so that it keeps only the regions
// that it fills.
func (c *collector) releaseArchive() {
	held := c.regions.OfKind(region.Archive)
	if c.rules.archive.pinned || len(held) == 0 {
		return
	}
	filled := int(c.rules.archive.parts[0] / c.regions.Size())
	for _, id := range held[:len(held)-filled] {
		c.regions.Assign(id, region.Role{})
	}
}
