package g1

import (
	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/survivor"
	"github.com/regionsim/regionsim/units"
)

// full marks the whole heap and slides what is alive towards the low regions, all of it old
// afterwards. Only the last resort bothers with regions that are nearly full. Request is the
// allocation that waits for it.
func (c *collector) full(cause sim.Cause, request units.Bytes) error {
	return c.pause(sim.Full, cause, func(p *sim.Pause) error {
		c.vm.ChooseWorkers(p)
		c.releaseArchive()
		humongous, maximal := c.humongousRegions(), cause == sim.CauseLastResort
		c.vm.MarkCompact(p, sim.FullCollection{
			Groups: func([]region.ID) [][]region.ID {
				return [][]region.ID{c.sliding(maximal || !c.rules.skipsDenseRegions)}
			},
			MoveHumongous: maximal && c.rules.movesHumongous,
		})
		PauseOf(p).HumongousReclaimed = humongous - c.humongousRegions()

		c.tenurer.Abandon()
		c.abandonCycle()
		c.candidates, c.retained, c.ages = collectionset.GarbageFirst{}, nil, survivor.AgeTable{}
		c.analytics.lastPause, c.ihop.humongous = c.vm.MutatorTime(), c.bytes(c.humongousRegions())
		c.live = p.Work.MarkedBytes
		c.resizeForFreeSpace(request)
		return c.planMutator()
	})
}

// sliding returns the regions that a full collection compacts, and the free ones that it may fill.
func (c *collector) sliding(all bool) []region.ID {
	dense := c.regions.Size() * units.Bytes(100-c.config.DeadPercent) / 100
	var sliding []region.ID
	for id := range region.ID(c.regions.Len()) {
		kind := c.regions.Role(id).Kind
		if kind == region.Humongous || kind == region.HumongousTail || kind == region.Archive || !c.regions.IsCommitted(id) {
			continue
		}
		if all || c.heap.Usage(id).ObjectBytes <= dense {
			sliding = append(sliding, id)
		}
	}
	return sliding
}
