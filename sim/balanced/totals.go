package balanced

import (
	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
)

// The totals that OpenJ9's verbose log shows. No decision depends on them.

// splitCopyForward credits the survivors of the traced regions to eden or to the others.
func (l *ledger) splitCopyForward(traced []collectionset.Choice, evacuation heap.Evacuation) {
	p := l.pause
	source := make(map[region.ID]*sim.CopyForward, len(traced))
	for _, choice := range traced {
		from := &p.Balanced.FromOthers
		if l.set[choice.Region].eden {
			from = &p.Balanced.FromEden
		}
		from.Regions++
		source[choice.Region] = from
	}
	for _, move := range evacuation.Moves {
		if move.From == move.To {
			source[move.From].InPlace += move.Bytes
		} else {
			source[move.From].Copied += move.Bytes
		}
	}
	p.Balanced.Forwarded = evacuation.Copied
}

func (c *collector) rememberedTotals() sim.RememberedTotals {
	var totals sim.RememberedTotals
	if !c.vm.Wants(sim.RememberedSets) {
		return totals
	}
	for id := range c.regions.InUse() {
		totals.Cards += c.heap.Cards(id)
		switch c.heap.Tracking(id) {
		case heap.Overflowed:
			totals.Overflowed++
		case heap.Stable:
			totals.Stable++
		case heap.Rebuilding:
			totals.Rebuilding++
		case heap.Complete:
		}
	}
	return totals
}
