package simtest

import (
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// checkTable holds the rows of a TGC table against each other and against the snapshots.
func (a *pauseAudit) checkTable() {
	var sum sim.Group
	byAge := make([]int, len(a.Balanced.RegionsByAge))
	for _, g := range a.Balanced.Groups {
		a.checkGroup(g)
		byAge[g.Age] += g.RegionsAfter - g.LeafRegionsAfter
		sum.RegionsBefore += g.RegionsBefore
		sum.RegionsAfter += g.RegionsAfter
		sum.LeafRegionsBefore += g.LeafRegionsBefore
		sum.LeafRegionsAfter += g.LeafRegionsAfter
		sum.ReclaimableRegionsBefore += g.ReclaimableRegionsBefore - g.ReclaimableLeafRegionsBefore
	}
	f, size := &a.findings, a.geometry.RegionSize
	agree(f, invariantTable, "RgCtB", sum.RegionsBefore, int(a.CommittedBefore/size)-a.RegionsBefore[region.Free])
	agree(f, invariantTable, "RgCtA", sum.RegionsAfter, int(a.CommittedAfter/size)-a.RegionsAfter[region.Free])
	agree(f, invariantTable, "RgLfB", sum.LeafRegionsBefore, a.RegionsBefore[region.Leaf])
	agree(f, invariantTable, "RgLfA", sum.LeafRegionsAfter, a.RegionsAfter[region.Leaf])
	if emptiedBySweep := a.Balanced.Swept && sum.ReclaimableRegionsBefore > len(a.CollectionSet); !emptiedBySweep {
		agree(f, invariantTable, "RcRgB less RcLfB", sum.ReclaimableRegionsBefore, len(a.CollectionSet))
	}
	agree(f, invariantTable, "leaves freed", a.Balanced.LeavesFreed, sum.LeafRegionsBefore-sum.LeafRegionsAfter)
	for age, count := range byAge {
		agree(f, invariantTable, "RegCnt", a.Balanced.RegionsByAge[age], count)
	}
}

func (a *pauseAudit) checkGroup(g sim.Group) {
	var broken string
	switch size := a.geometry.RegionSize; {
	case !ascending(0, g.SurvivalRate, 1) || !ascending(0, g.ProjectedSurvivalRate, 1):
		broken = "0 <= survival rate <= 1"
	case !ascending(0, g.OverflowRegions, g.RegionsBefore-g.LeafRegionsBefore):
		broken = "RgOv <= RgCtB - RgLfB"
	case !ascending(0, g.OverflowLeafRegions, g.LeafRegionsBefore):
		broken = "RgLfOv <= RgLfB"
	case !ascending(0, g.ReclaimableLeafRegionsAfter, g.ReclaimableLeafRegionsBefore, g.LeafRegionsBefore):
		broken = "RcLfA <= RcLfB <= RgLfB"
	case !ascending(g.ReclaimableLeafRegionsBefore, g.ReclaimableRegionsBefore, g.RegionsBefore):
		broken = "RcLfB <= RcRgB <= RgCtB"
	case !ascending(0, g.ReclaimableBytesAfter, g.ReclaimableBytesBefore, units.Bytes(g.ReclaimableRegionsBefore)*size):
		broken = "RcBcA <= RcBcB <= RcRgB regions"
	case !ascending(g.ReclaimableLeafRegionsAfter, g.ReclaimableRegionsAfter, g.ReclaimableRegionsBefore):
		broken = "RcLfA <= RcRgA <= RcRgB"
	case g.ReclaimableRegionsBefore-g.ReclaimableRegionsAfter != max(0, g.RegionsBefore-g.RegionsAfter):
		broken = "RcRgB - RcRgA = max(0, RgCtB - RgCtA)"
	case !ascending(0, g.ProjectedLive, units.Bytes(g.RegionsAfter-g.LeafRegionsAfter)*size):
		broken = "projected live bytes <= the group's object regions"
	default:
		return
	}
	a.add(invariantTable, "%s does not hold in %+v", broken, g)
}

// ascending is false if a value is NaN.
func ascending[T int | float64 | units.Bytes](values ...T) bool {
	for i, value := range values[1:] {
		if inOrder := values[i] <= value; !inOrder {
			return false
		}
	}
	return true
}
