package balanced

import (
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
)

// close completes the pause's table. It comes before the regions age, so the first column has
// eden's survivors.
func (l *ledger) close() {
	l.creditSurvivors()
	report := l.pause.Balanced
	report.RegionsByAge = make([]int, l.config.MaxAge+1)
	for id, role := range l.regions.InUse() {
		group := &l.groups[l.group(l.regions.Role(l.heap.Owner(id)))]
		group.RegionsAfter++
		if role.Kind == region.Leaf {
			group.LeafRegionsAfter++
			continue
		}
		report.RegionsByAge[role.Age]++
		group.ProjectedLive += l.notes[id].projected
		group.ProjectionError += l.notes[id].projectionError
	}
	for i := range l.groups {
		group := &l.groups[i]
		group.Context, group.Age = region.Context(i/len(report.RegionsByAge)), region.Age(i%len(report.RegionsByAge))
		group.SurvivalRate, group.ProjectedSurvivalRate = l.histories[i].SurvivalRate, l.histories[i].ProjectedSurvivalRate
		countReclaimed(group)
		if group.Age == l.config.MaxAge { // OpenJ9 leaves these two cells at zero
			group.ReclaimableBytesBefore, group.ReclaimableBytesAfter = 0, 0
		}
	}
	report.Groups = l.groups
	report.LeavesFreed = l.leavesFound - l.regions.Count(region.Leaf)
	if l.vm.Wants(sim.RememberedSets) {
		report.RememberedSets = make([]sim.RememberedSet, l.regions.Len())
		for id, role := range l.regions.InUse() {
			report.RememberedSets[id] = sim.RememberedSet{Age: role.Age, Tracking: l.heap.Tracking(id), Cards: l.heap.Cards(id)}
		}
	}
}

// creditSurvivors counts the bytes that are left of the set, for the group that they came from.
func (l *ledger) creditSurvivors() {
	for _, move := range l.pause.Moves {
		l.groups[l.set[move.From].group].ReclaimableBytesAfter += move.Bytes
	}
	for _, leaf := range l.leaves {
		if l.regions.Role(leaf.id).Kind == region.Leaf {
			l.groups[leaf.group].ReclaimableBytesAfter += l.regions.Size()
		}
	}
}

// countReclaimed fills in the regions that the collection did not win back. OpenJ9 counts around a
// sweep, which takes no new region. Copying can, so a group that grew has won back none.
func countReclaimed(g *sim.Group) {
	g.ReclaimableRegionsAfter = g.ReclaimableRegionsBefore - max(0, g.RegionsBefore-g.RegionsAfter)
	g.ReclaimableLeafRegionsAfter = g.ReclaimableLeafRegionsBefore - max(0, g.LeafRegionsBefore-g.LeafRegionsAfter)
}
