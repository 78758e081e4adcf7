package balanced

import (
	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
)

// global marks, sweeps and compacts the whole heap in one pause. Compact groups stay apart, but
// everything is in one group afterwards, so a second global collection can free a little more.
func (c *collector) global(cause sim.Cause) error {
	return c.pause(sim.Global, cause, func(p *sim.Pause) error {
		ledger := c.openLedger(p)
		p.CollectionSet = c.label(c.vm.WholeHeap())
		var swept []member
		for _, id := range regionsOf(p.CollectionSet) {
			swept = append(swept, ledger.memberOf(id))
			p.Balanced.Rebuilt += count(c.heap.Tracking(id) != heap.Complete)
		}
		ledger.noteSet(p.CollectionSet)
		results := c.startResults(p.CollectionSet)

		compaction := c.vm.MarkCompact(p, sim.FullCollection{Kind: region.Aged, Groups: func(left []region.ID) [][]region.ID {
			c.swept = results(c.used)
			ledger.noteSweep(swept)
			for _, id := range left {
				c.notes[id].defragment = false
			}
			p.Balanced.Compacted = len(left)
			return c.byGroup(left)
		}})
		ledger.noteCompaction(nil, compaction.Moves)
		c.limitRememberedSets(p)
		ledger.close()

		for id, role := range c.regions.InUse() {
			c.setAge(id, role, c.config.MaxAge)
		}
		c.pace.compactRatio, c.rates.reclaimable = 0, c.free()
		c.resizeHeap(p)
		c.restartSchedule()
		return nil
	})
}
