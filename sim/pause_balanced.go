package sim

import (
	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/units"
)

// BalancedPause is what only Balanced has to say about a pause.
type BalancedPause struct {
	// RegionsByAge counts object regions from age 0 to the maximum, after the collection and before
	// the regions age. It and Groups are nil for a mark increment, which prints no table.
	RegionsByAge []int
	// Groups has every compact group, context by context and age by age.
	Groups []Group
	// RememberedSets is indexed by region, at the same moment. It needs [RememberedSets].
	RememberedSets []RememberedSet
	// RememberedBefore and RememberedAfter sum up all remembered sets at the two ends of the pause.
	// They need [RememberedSets].
	RememberedBefore, RememberedAfter RememberedTotals
	// RememberedSetSize is a region's share of the pool of cards, and RememberedSetLimit the most
	// that one region may hold.
	RememberedSetSize, RememberedSetLimit int
	// Threads is the number of mutator threads in each context.
	Threads []int

	// DynamicSelection is false when only the nursery is ever chosen.
	DynamicSelection bool
	// Budget and CoreSampleBudget are the regions that the selector was offered, and Candidates
	// the regions it could spend them on.
	Budget, CoreSampleBudget, Candidates int
	// Uncollectable is the regions below the maximum age whose remembered set ruled them out.
	Uncollectable int
	// MarkOnly is set when nothing was copied forward: the first partial collection, or no free region.
	MarkOnly bool
	// FromEden and FromOthers split the copy-forward by the kind of region that it collected, and
	// Forwarded is all that it copied. The rest of [Work.CopiedBytes] went through the compactor.
	FromEden, FromOthers CopyForward
	Forwarded            heap.Totals
	// NoEvacuation is the regions marked in place as a precaution, and Compacted those that then
	// went through the sliding compactor.
	NoEvacuation, Compacted int
	// Swept is set when the pause swept what a global mark phase had found, and SweptBytes is the
	// garbage that it found.
	Swept      bool
	SweptBytes units.Bytes
	// LeavesFreed is the arraylet leaves whose spine was found dead.
	LeavesFreed int
	// Overflowed, Stabilized and Rebuilt count the remembered sets that changed state in this pause.
	Overflowed, Stabilized, Rebuilt int

	// Marking is set while a global mark phase is under way after the pause, and MarkEnded when this
	// increment was its last.
	Marking, MarkEnded bool
	// PartialsLeft is the forecast of partial collections until memory runs out, and Intermission
	// the mark increments to skip before the next phase starts. Both are -1 when there is no end in sight.
	PartialsLeft, Intermission int
	// EdenRegions and NextEdenRegions are eden's size before and after the pause.
	EdenRegions, NextEdenRegions int
}

// CopyForward is what a partial collection found alive in some of its regions.
type CopyForward struct {
	Regions int
	// Copied left the regions, and InPlace was marked where it lay.
	Copied, InPlace units.Bytes
}

// RememberedTotals counts the cards in all remembered sets, and the regions whose set is not complete.
type RememberedTotals struct {
	Cards, Overflowed, Stable, Rebuilding int
}

// Group is one compact group in one collection: a column of the TGC tables. "Reclaimable" regions
// are those in the collection set and those that a sweep in the same pause emptied. Their count falls by
// as many regions as the group's does, and their surviving bytes are credited to the group they came from.
type Group struct {
	Context region.Context `json:"context"`
	Age     region.Age     `json:"age"`
	// SurvivalRate is the decayed share of the group that survived. The rate of return is 1 less this.
	SurvivalRate float64 `json:"survival_rate"`
	// SurvivalRateAtChoice is what the selector saw: SurvivalRate before this collection's copying.
	SurvivalRateAtChoice float64 `json:"survival_rate_at_choice"`

	RegionsBefore                int         `json:"regions_before"`
	LeafRegionsBefore            int         `json:"leaf_regions_before"`
	RegionsAfter                 int         `json:"regions_after"`
	LeafRegionsAfter             int         `json:"leaf_regions_after"`
	OverflowRegions              int         `json:"overflow_regions"`
	OverflowLeafRegions          int         `json:"overflow_leaf_regions"`
	ReclaimableRegionsBefore     int         `json:"reclaimable_regions_before"`
	ReclaimableLeafRegionsBefore int         `json:"reclaimable_leaf_regions_before"`
	ReclaimableRegionsAfter      int         `json:"reclaimable_regions_after"`
	ReclaimableLeafRegionsAfter  int         `json:"reclaimable_leaf_regions_after"`
	ReclaimableBytesBefore       units.Bytes `json:"reclaimable_bytes_before"`
	ReclaimableBytesAfter        units.Bytes `json:"reclaimable_bytes_after"`

	// ProjectedLive is the bytes expected to be alive in the group's regions.
	ProjectedLive units.Bytes `json:"projected_live_bytes"`
	// ProjectedSurvivalRate is the share expected to survive from one collection to the next.
	ProjectedSurvivalRate float64 `json:"projected_survival_rate"`
	// ProjectionError sums, over the group's object regions, how far the projection was from the
	// truth at each region's last sweep.
	ProjectionError units.Bytes `json:"projection_error_bytes"`
}

// RememberedSet is the size and state of one region's remembered set.
type RememberedSet struct {
	Age      region.Age
	Tracking heap.Tracking
	Cards    int
}
