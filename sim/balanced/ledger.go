package balanced

import (
	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// ledger does the bookkeeping of one collection, by compact group: it measures survival for the
// histories, keeps each region's projection, and fills in the TGC table.
type ledger struct {
	*collector
	pause  *sim.Pause
	groups []sim.Group
	// samples has each group's totals. A group learns once in a collection, from the first step
	// that takes any of it.
	samples []collectionset.Sample
	learned []bool

	set         map[region.ID]member
	leaves      []member // whose spines are in the set
	leavesFound int
	// What the rates learn from.
	edenSurvivors units.Bytes
	edenRegions   int
	agedBefore    int
}

// member is a region as it was when the collection set was fixed.
type member struct {
	id    region.ID
	group int
	used  units.Bytes
	eden  bool
}

// openLedger decays the projections and counts the regions before the collection.
func (c *collector) openLedger(p *sim.Pause) *ledger {
	n := len(c.histories)
	l := &ledger{
		collector: c, pause: p, leavesFound: c.regions.Count(region.Leaf),
		groups: make([]sim.Group, n), samples: make([]collectionset.Sample, n), learned: make([]bool, n),
	}
	for id, role := range c.regions.InUse() {
		owner := c.heap.Owner(id)
		index := c.group(c.regions.Role(owner))
		group, inaccurate := &l.groups[index], c.heap.Tracking(owner) != heap.Complete
		group.RegionsBefore++
		if role.Kind == region.Leaf {
			group.LeafRegionsBefore++
			group.OverflowLeafRegions += count(inaccurate)
			continue
		}
		group.OverflowRegions += count(inaccurate)
		notes := &c.notes[id]
		if role.Kind == region.Eden {
			*notes = regionNotes{projected: c.used(id)}
		}
		notes.previous = notes.projected
		notes.projected = units.Bytes(float64(notes.projected) * c.histories[index].ProjectedSurvivalRate)
		l.samples[index].ObjectBytes += c.used(id)
		l.samples[index].ProjectedLive += notes.projected
	}
	return l
}

func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func (l *ledger) memberOf(id region.ID) member {
	role := l.regions.Role(id)
	return member{id, l.group(role), l.used(id), role.Kind == region.Eden}
}

// noteSet records the collection set, before anything moves.
func (l *ledger) noteSet(set []collectionset.Choice) {
	l.set = make(map[region.ID]member, len(set))
	for _, choice := range set {
		m := l.memberOf(choice.Region)
		l.set[m.id] = m
		l.groups[m.group].ReclaimableRegionsBefore++
		l.groups[m.group].ReclaimableBytesBefore += m.used
		l.edenRegions += count(m.eden)
	}
	for i, history := range l.histories {
		l.groups[i].SurvivalRateAtChoice = history.SurvivalRate
	}
	l.agedBefore = l.regions.Count(region.Aged)
	if l.regions.Count(region.Leaf) == 0 {
		return
	}
	for id, role := range l.regions.InUse() {
		if spine, inSet := l.set[l.heap.Owner(id)]; inSet && role.Kind == region.Leaf {
			l.leaves = append(l.leaves, member{id: id, group: spine.group})
			group := &l.groups[spine.group]
			group.ReclaimableRegionsBefore++
			group.ReclaimableLeafRegionsBefore++
			group.ReclaimableBytesBefore += l.regions.Size()
		}
	}
}

// measure teaches the histories what survived of some regions.
func (l *ledger) measure(members []member, survived func(region.ID) units.Bytes) {
	for _, m := range members {
		if sample := &l.samples[m.group]; !l.learned[m.group] {
			sample.Collected += m.used
			sample.Survived += survived(m.id)
			sample.ProjectedCollected += l.notes[m.id].projected
			sample.PreviouslyProjected += l.notes[m.id].previous
		}
	}
	for group, sample := range l.samples {
		if !l.learned[group] && sample.Collected > 0 {
			l.histories[group].Record(sample)
			l.learned[group] = true
		}
	}
	for ages, first := int(l.config.MaxAge+1), 0; first < len(l.histories); first += ages {
		collectionset.Weigh(l.histories[first : first+ages])
	}
}

// noteSweep measures regions that have been swept where they are, and corrects their projections.
func (l *ledger) noteSweep(swept []member) {
	l.measure(swept, l.used)
	for _, m := range swept {
		if l.regions.Role(m.id).Kind == region.Free {
			l.notes[m.id] = regionNotes{}
		} else {
			l.notes[m.id].correct(l.used(m.id))
		}
	}
}

// noteEmptied counts the regions that a sweep has freed as collected. No collection set will have them.
func (l *ledger) noteEmptied() {
	regions, leaves := make([]int, len(l.groups)), make([]int, len(l.groups))
	for id, role := range l.regions.InUse() {
		index := l.group(l.regions.Role(l.heap.Owner(id)))
		regions[index]++
		leaves[index] += count(role.Kind == region.Leaf)
	}
	for i := range l.groups {
		group := &l.groups[i]
		group.ReclaimableRegionsBefore += group.RegionsBefore - regions[i]
		group.ReclaimableLeafRegionsBefore += group.LeafRegionsBefore - leaves[i]
	}
}

func (n *regionNotes) correct(live units.Bytes) {
	n.projected, n.projectionError = live, max(n.projected-live, live-n.projected)
}

// noteEvacuation measures the traced regions by what moved out of them or stayed, and returns that.
func (l *ledger) noteEvacuation(traced []collectionset.Choice, moves []heap.Move) func(region.ID) units.Bytes {
	survived := make(map[region.ID]units.Bytes, len(traced))
	for _, move := range moves {
		survived[move.From] += move.Bytes
		if l.set[move.From].eden {
			l.edenSurvivors += move.Bytes
		}
	}
	members := make([]member, len(traced))
	for i, choice := range traced {
		members[i] = l.set[choice.Region]
	}
	survivorsOf := func(id region.ID) units.Bytes { return survived[id] }
	l.measure(members, survivorsOf)
	for _, m := range members {
		if l.regions.Role(m.id).Kind == region.Free {
			l.notes[m.id] = regionNotes{}
		}
	}
	for _, move := range moves {
		if move.From == move.To {
			l.notes[move.To].correct(move.Bytes)
		} else {
			l.notes[move.To].projected += move.Bytes
		}
	}
	return survivorsOf
}

// noteCompaction measures the regions that were only compacted, and carries every compacted
// region's projection along with its objects.
func (l *ledger) noteCompaction(untraced []collectionset.Choice, moves []heap.Move) {
	members := make([]member, len(untraced))
	for i, choice := range untraced {
		members[i] = l.set[choice.Region]
	}
	l.measure(members, func(id region.ID) units.Bytes { return l.set[id].used })

	moved := map[region.ID]units.Bytes{}
	for _, move := range moves {
		moved[move.From] += move.Bytes
	}
	carried := make([]units.Bytes, len(moves))
	for i, move := range moves {
		share := float64(move.Bytes) / float64(moved[move.From])
		carried[i] = units.Bytes(float64(l.notes[move.From].projected) * share)
	}
	for _, move := range moves {
		l.notes[move.From].projected = 0
		if l.regions.Role(move.From).Kind == region.Free {
			l.notes[move.From] = regionNotes{}
		}
	}
	for i, move := range moves {
		l.notes[move.To].projected += carried[i]
	}
}
