package g1

import (
	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// heapAlignment is what one page of the card table covers. A real heap's sizes are multiples of it.
const heapAlignment = 2 * units.MiB

// aligned rounds one of the heap's sizes up as the JVM does. A scale model, whose regions are smaller
// than any JVM's, is rounded only to regions.
func aligned(size units.Bytes, geometry heap.Config) units.Bytes {
	size = min(size, geometry.Size)
	if geometry.RegionSize >= minRegionSize {
		return size.AlignUp(max(geometry.RegionSize, heapAlignment))
	}
	return size.AlignUp(geometry.RegionSize)
}

func (c *collector) uncommitted() int { return c.regions.Len() - c.regions.Committed() }

// resize commits or gives up regions to reach a size, and keeps the reason for the pause's report.
func (c *collector) resize(size int, why sim.Decision) {
	change := size - c.regions.Committed()
	if change == 0 {
		return
	}
	if change > 0 {
		c.regions.Commit(change)
	} else {
		c.regions.Uncommit(-change)
		c.tenurer.Abandon()
	}
	c.decisions = append(c.decisions, why)
}

// growForTime ends an evacuation, which may already have committed regions for its survivors.
func (c *collector) growForTime(p *sim.Pause) {
	if added := c.regions.Committed() - int(p.CommittedBefore/c.regions.Size()); added > 0 {
		c.decisions = append(c.decisions, sim.Decision{
			Choice: regionCount(decidedHeap, c.regions.Committed()), Reason: "the survivors needed more regions than were free",
			Inputs: []sim.Quantity{regionCount("added", added)},
		})
	}
	c.resize(c.sizer.afterEvacuation(c.regions.Committed(), &c.shares))
}

// resizeForFreeSpace follows a marking, which has shown how much of the heap is needed. Request is
// the allocation that waits for it.
func (c *collector) resizeForFreeSpace(request units.Bytes) {
	used := float64(c.regions.Committed() - c.free())
	if c.rules.resizesWithoutEden {
		if request > c.regions.Size()/2 {
			request = request.AlignUp(c.regions.Size())
		}
		used += float64(request)/float64(c.regions.Size()) - float64(c.regions.Count(region.Eden))
	}
	c.resize(c.sizer.afterMarking(c.regions.Committed(), used))
}

// growToMeet reports whether the heap can meet a demand, and commits regions if that is what it takes.
func (c *collector) growToMeet(demand heap.Demand) bool {
	if c.heap.CanMeet(demand) {
		return true
	}
	before, reason := c.regions.Committed(), "a humongous object found no adjacent free regions"
	if demand.Large > 0 {
		c.regions.CommitRun(demand.Large)
	} else {
		reason = "the pause had left eden no free region"
		c.regions.Commit(demand.Eden)
	}
	if c.regions.Committed() == before {
		return false
	}
	// A run of such allocations is told once, with the size that it came to.
	why := sim.Decision{Choice: regionCount(decidedHeapEarlier, c.regions.Committed()), Reason: reason}
	if last := len(c.decisions) - 1; last >= 0 && c.decisions[last].Reason == reason {
		c.decisions = c.decisions[:last]
	}
	c.decisions = append(c.decisions, why)
	return true
}

// timePause adds a pause that has done its work to the shares of time that make the heap grow.
func (c *collector) timePause(p *sim.Pause) {
	ofMarking := p.Kind == sim.Remark || p.Kind == sim.Cleanup
	if p.EvacuationFailed || ofMarking && !c.rules.timesEveryPause {
		return
	}
	length := c.vm.Price(p.Work)
	c.shares.add(length, p.Start+length, !c.rules.timesEveryPause)
}
