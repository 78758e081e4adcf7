package balanced

import (
	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
)

// global marks, sweeps and compacts the whole heap in one pause. Compact groups stay apart, but
// everything is in one group afterwards, so a second global collection can free a little more.
func (c *collector) global(cause sim.Cause) error {
	return c.pause(sim.Global, cause, func(p *sim.Pause) error {
		ledger := c.openLedger(p)
		var swept []member
		for id, role := range c.regions.InUse() {
			if role.Kind.HoldsObjects() {
				p.CollectionSet = append(p.CollectionSet, collectionset.Choice{Region: id, Reason: collectionset.ReasonGlobal})
				swept = append(swept, ledger.memberOf(id))
				p.Balanced.Rebuilt += count(c.heap.Tracking(id) != heap.Complete)
			}
		}
		ledger.noteSet(c.label(p.CollectionSet))

		before := c.objectBytes()
		p.Work.MarkedBytes, p.Work.Regions = c.heap.MarkAndSweep(), len(swept)
		ledger.noteSweep(swept)
		c.mark.noteGlobalSweep(before, c.objectBytes())
		var left []region.ID
		for id, role := range c.regions.InUse() {
			if role.Kind.HoldsObjects() {
				role.Kind = region.Aged
				c.regions.Assign(id, role)
				c.notes[id].defragment = false
				left = append(left, id)
			}
		}
		compaction := c.heap.CompactAll(c.byGroup(left), false)
		p.AddCompaction(compaction)
		p.Balanced.Compacted = len(left)
		ledger.noteCompaction(nil, compaction.Moves)
		c.limitRememberedSets(p)
		ledger.close()

		for id, role := range c.regions.InUse() {
			c.setAge(id, role, c.config.MaxAge)
		}
		c.compactRatio = 0
		c.eden.fit(c.free())
		c.restartSchedule()
		return nil
	})
}
