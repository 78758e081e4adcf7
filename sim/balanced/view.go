package balanced

import (
	"slices"

	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// view is what the selector may know. Costly fields are computed only when called.
func (c *collector) view(nursery []collectionset.Choice, p *sim.Pause) collectionset.View {
	report, census := p.Balanced, &lazyCensus{heap: c.heap, pause: p}
	return collectionset.View{
		Candidates: c.candidates, MaxAge: c.config.MaxAge, RegionSize: c.regions.Size(), Nursery: len(nursery),
		Budget: report.Budget, CoreSampleBudget: report.CoreSampleBudget,
		MinGain: c.config.FragmentationTargetPercent / 100, Rand: c.rand,
		Clock: p.Clock, Time: p.Start,

		Regions: c.regions.Committed(), Free: c.free(), Eden: c.regions.Count(region.Eden), IdealEden: c.eden.ideal,
		SurvivorRoom: c.rates.survivorRegions, Consumption: c.rates.consumption,
		Marking: c.markingState(report), UntilMark: c.untilMark(), UntilFull: c.mark.partialsLeft,

		Last: c.collected, LastPause: c.timing.latestPause, NurserySurvival: nurserySurvival(c.collected),
		Swept: c.swept,
		Cards: c.heap.Cards, Price: c.regionPrices(), GlobalPrice: c.globalPrice,

		TrueLive: census.ofRegion, TrueHeapLive: census.ofHeap,
		TrueSurvivors: func(chosen []region.ID) map[region.ID]collectionset.Survivors {
			p.Clairvoyant = true
			return c.trueSurvivors(regionsOf(nursery), chosen)
		},
	}
}

// untilMark turns the intermission, which counts mark points, into partial collections.
func (c *collector) untilMark() int {
	switch config := c.config.GlobalMark; {
	case !config.Enabled:
		return c.mark.partialsLeft
	case c.mark.running:
		return 0
	case c.mark.intermission == unbounded:
		return collectionset.NotInSight
	default:
		return c.taxation.partialsBeforeMark(config, c.mark.intermission)
	}
}

// trueSurvivors passes over what is no candidate.
func (c *collector) trueSurvivors(nursery, chosen []region.ID) map[region.ID]collectionset.Survivors {
	chosen = slices.DeleteFunc(slices.Clone(chosen), func(id region.ID) bool { return c.ruleAgainst(id) != "" })
	set := slices.Concat(nursery, chosen)
	kept := c.heap.Survivors(set, c.heldByChains(set))
	leaves := map[region.ID]units.Bytes{}
	for leaf, owner := range c.leafOwners() {
		leaves[owner] += kept[leaf].Bytes
	}
	survivors := make(map[region.ID]collectionset.Survivors, len(chosen))
	for _, id := range chosen {
		work := sim.Work{
			Regions: 1, Cards: int64(c.heap.Cards(id)), CopiedBytes: kept[id].Bytes, CopiedObjects: kept[id].Objects,
		}
		survivors[id] = collectionset.Survivors{
			ObjectBytes: kept[id].Bytes, LeafBytes: leaves[id], Price: c.vm.WorkTime(work),
		}
	}
	return survivors
}

func (c *collector) markingState(report *sim.BalancedPause) collectionset.Marking {
	switch {
	case !c.config.GlobalMark.Enabled:
		return collectionset.MarkingOff
	case report.Swept:
		return collectionset.MarkingSwept
	case c.mark.running:
		return collectionset.MarkingRunning
	default:
		return collectionset.MarkingIdle
	}
}

// lazyCensus traces the heap when it is first asked.
type lazyCensus struct {
	heap  *heap.Heap
	pause *sim.Pause
	live  []units.Bytes
}

func (c *lazyCensus) byRegion() []units.Bytes {
	if c.live == nil {
		c.live, c.pause.Clairvoyant = c.heap.Census(), true
	}
	return c.live
}

func (c *lazyCensus) ofRegion(id region.ID) units.Bytes {
	if !c.heap.Regions().Has(id) {
		return 0
	}
	return c.byRegion()[id]
}

func (c *lazyCensus) ofHeap() (total units.Bytes) {
	for _, live := range c.byRegion() {
		total += live
	}
	return total
}

// regionPrices returns the view's Price. It counts a region's cards and objects once in a pause.
func (c *collector) regionPrices() func(region.ID, units.Bytes) units.Millis {
	type counts struct {
		cards    int
		contents heap.Totals
	}
	counted := map[region.ID]counts{}
	return func(id region.ID, live units.Bytes) units.Millis {
		n, found := counted[id]
		if !found {
			n = counts{c.heap.Cards(id), c.heap.Contents(id)}
			counted[id] = n
		}
		work := copying(live, n.contents)
		work.Regions, work.Cards = 1, int64(n.cards)
		return c.vm.WorkTime(work)
	}
}

func (c *collector) globalPrice(live units.Bytes) units.Millis {
	var work sim.Work
	if !c.config.GlobalMark.Enabled {
		work = copying(live, c.heap.Held())
	}
	work.MarkedBytes, work.Regions = live, c.regions.Committed()
	return c.vm.WorkTime(work)
}

// copying is the work of moving some bytes, in objects of a sample's average size.
func copying(bytes units.Bytes, sample heap.Totals) sim.Work {
	objects := float64(bytes) * float64(sample.Objects) / float64(max(1, sample.Bytes))
	return sim.Work{CopiedBytes: bytes, CopiedObjects: int64(objects)}
}
