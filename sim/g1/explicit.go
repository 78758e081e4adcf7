package g1

import (
	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/sim"
)

// Collect runs an explicit collection.
func (c *collector) Collect(scope sim.Scope) error {
	if err := c.catchUp(); err != nil {
		return err
	}
	if scope == sim.CollectGlobal {
		return c.full(sim.CauseExplicit, 0)
	}
	return c.collectYoung()
}

func (c *collector) collectYoung() error {
	if err := c.evacuate(sim.CauseExplicit, 0); err != nil || c.free()+c.uncommitted() > 0 {
		return err
	}
	return c.full(sim.CauseAllocationFailure, 0)
}

// StartCycle runs a Concurrent Start pause, unless a cycle is marking already.
func (c *collector) StartCycle() error {
	if err := c.catchUp(); err != nil {
		return err
	}
	if c.cycle.state == marking || c.cycle.state == rebuilding {
		return nil
	}
	return c.startCycle(cycle{state: requested})
}

// startCycle calls off the mixed pauses that are left of the last one.
func (c *collector) startCycle(next cycle) error {
	c.cycle, c.candidates = next, collectionset.GarbageFirst{}
	return c.collectYoung()
}

// SystemGC answers System.gc(). If that is to be concurrent, the caller waits for a cycle that is under
// way and then for one of its own.
func (c *collector) SystemGC() error {
	if !c.config.ExplicitGCConcurrent {
		return c.Collect(sim.CollectGlobal)
	}
	if err := c.consultFirst(); err != nil {
		return err
	}
	if err := c.awaitCycle(); err != nil {
		return err
	}
	if err := c.startCycle(cycle{state: requested, explicit: true}); err != nil {
		return err
	}
	return c.awaitCycle()
}
