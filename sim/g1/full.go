package g1

import (
	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/survivor"
	"github.com/regionsim/regionsim/units"
)

// full marks the whole heap and slides what is alive towards the low regions, all of it old
// afterwards. Only the last resort bothers with regions that are nearly full.
func (c *collector) full(cause sim.Cause) error {
	return c.pause(sim.Full, cause, func(p *sim.Pause) {
		for id, role := range c.regions.InUse() {
			if role.Kind.HoldsObjects() {
				p.CollectionSet = append(p.CollectionSet, collectionset.Choice{Region: id, Reason: collectionset.ReasonGlobal})
			}
		}
		humongous := c.humongousRegions()
		p.Work.MarkedBytes, p.Work.Regions = c.heap.MarkAndSweep(), len(p.CollectionSet)
		p.G1.HumongousReclaimed = humongous - c.humongousRegions()

		maximal := cause == sim.CauseLastResort
		dense := c.regions.Size() * units.Bytes(100-c.config.DeadPercent) / 100
		var sliding []region.ID
		for id := range region.ID(c.regions.Len()) {
			kind := c.regions.Role(id).Kind
			if kind.Young() {
				c.regions.Assign(id, region.Role{Kind: region.Old})
			}
			if kind != region.Humongous && kind != region.HumongousTail && (maximal || c.heap.Usage(id).ObjectBytes <= dense) {
				sliding = append(sliding, id)
			}
		}
		p.AddCompaction(c.heap.CompactAll([][]region.ID{sliding}, maximal && c.jdk >= 25))

		c.tenurer.Abandon()
		c.cycle, c.candidates, c.retained, c.ages = cycle{}, collectionset.GarbageFirst{}, nil, survivor.AgeTable{}
		c.analytics.lastPause, c.ihop.humongous = c.vm.MutatorTime(), c.bytes(c.humongousRegions())
		c.resizeYoung()
		c.requestMarking()
	})
}
