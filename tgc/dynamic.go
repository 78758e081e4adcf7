package tgc

import (
	"strconv"
	"strings"

	"github.com/regionsim/regionsim/sim"
)

// Row is one row of the dynamicCollectionSet table, without padding. The first three rows have a
// cell for each age, and the others one for each compact group.
type Row struct {
	Label string
	Cells []string
}

// History holds the averages that the dynamicCollectionSet table carries from one collection to the
// next. The zero value has seen none.
type History struct {
	slow, fast []float64 // AvgHis and AvgH10, by age
}

// Add takes the next pause of a run and returns the 16 rows of its table, or nil for a pause that
// has none: a mark increment, or any of G1's.
func (h *History) Add(p *sim.Pause) []Row {
	if !hasTable(p) {
		return nil
	}
	h.update(p.Balanced.RegionsByAge)
	return h.rows(p.Balanced)
}

func hasTable(p *sim.Pause) bool {
	return p != nil && p.Balanced != nil && len(p.Balanced.RegionsByAge) > 0
}

func (h *History) update(regionsByAge []int) {
	first := len(h.slow) != len(regionsByAge)
	if first {
		h.slow, h.fast = make([]float64, len(regionsByAge)), make([]float64, len(regionsByAge))
	}
	for age, regions := range regionsByAge {
		count := float64(regions)
		// Each product is rounded on its own, so that fused multiply-add cannot change a digit.
		h.slow[age] = float64(h.slow[age]*0.9) + float64(count*0.1)
		h.fast[age] = float64(h.fast[age]/2) + float64(count/2)
		if first { // OpenJ9 primes only this one
			h.slow[age] = count
		}
	}
}

const (
	labelReturn    = "ROR"
	labelReclaimed = "RcPct"
	labelChosenAt  = "RORSel"
)

func (h *History) rows(b *sim.BalancedPause) []Row {
	truncate := func(average float64) string { return strconv.Itoa(int(average)) }
	counts := func(label string, count func(sim.Group) int) Row {
		return row(label, b.Groups, func(g sim.Group) string { return strconv.Itoa(count(g)) })
	}
	return []Row{
		row("RegCnt", b.RegionsByAge, strconv.Itoa),
		row("AvgHis", h.slow, truncate),
		row("AvgH10", h.fast, truncate),
		counts(labelReturn, rateOfReturn),
		counts("RgCtB", func(g sim.Group) int { return g.RegionsBefore }),
		counts("RgLfB", func(g sim.Group) int { return g.LeafRegionsBefore }),
		counts("RgCtA", func(g sim.Group) int { return g.RegionsAfter }),
		counts("RgLfA", func(g sim.Group) int { return g.LeafRegionsAfter }),
		counts("RgOv", func(g sim.Group) int { return g.OverflowRegions }),
		counts("RgLfOv", func(g sim.Group) int { return g.OverflowLeafRegions }),
		counts("RcRgB", func(g sim.Group) int { return g.ReclaimableRegionsBefore }),
		counts("RcLfB", func(g sim.Group) int { return g.ReclaimableLeafRegionsBefore }),
		counts("RcRgA", func(g sim.Group) int { return g.ReclaimableRegionsAfter }),
		counts("RcLfA", func(g sim.Group) int { return g.ReclaimableLeafRegionsAfter }),
		row("RcBcB", b.Groups, func(g sim.Group) string {
			return strings.TrimSpace(formatBytes(g.ReclaimableBytesBefore))
		}),
		row("RcBcA", b.Groups, func(g sim.Group) string {
			return strings.TrimSpace(formatBytes(g.ReclaimableBytesAfter))
		}),
	}
}

// rateOfReturn is in thousandths.
func rateOfReturn(g sim.Group) int { return int((1 - g.SurvivalRate) * 1000) }

func chosenAtRow(groups []sim.Group) Row {
	return row(labelChosenAt, groups, func(g sim.Group) string {
		return strconv.Itoa(rateOfReturn(sim.Group{SurvivalRate: g.SurvivalRateAtChoice}))
	})
}

func reclaimedRow(groups []sim.Group) Row {
	return row(labelReclaimed, groups, func(g sim.Group) string {
		return strings.TrimSpace(formatDelta(g.ReclaimableBytesBefore, g.ReclaimableBytesAfter))
	})
}
