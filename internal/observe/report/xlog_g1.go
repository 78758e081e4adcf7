package report

import (
	"fmt"

	"github.com/regionsim/regionsim/plab"
	"github.com/regionsim/regionsim/region/numa"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/g1"
)

// G1's log has lines of its own, and ids that a concurrent cycle shares with its pauses.

func (x *xlogWriter) isG1() bool { return x.definition.Name == "g1" }

var g1Causes = map[sim.Cause]string{
	sim.CauseEdenFull:          "G1 Evacuation Pause",
	sim.CauseHumongous:         "G1 Humongous Allocation",
	sim.CausePreventive:        "G1 Preventive Collection",
	sim.CauseAllocationFailure: "G1 Evacuation Pause",
	sim.CauseExplicit:          "WhiteBox Initiated Young GC",
}

func (x *xlogWriter) logG1(p *sim.Pause) {
	x.now, x.id = p.Start, x.cycleID
	if x.cycleID == noID || p.Kind != sim.Remark && p.Kind != sim.Cleanup {
		x.takeID()
	}
	title := g1Title(p)
	x.log(logStart, "%s", title)
	switch p.Kind {
	case sim.Young, sim.Mixed:
		title += x.logEvacuation(p)
	case sim.Full:
		x.log(logTask, "Using %d workers of %d for full compaction", p.Workers, x.config.Workers)
	}
	x.now = p.Start + p.Duration
	if p.Kind != sim.Remark && p.Kind != sim.Cleanup {
		x.logRegions(p)
	}
	x.logEnd(title, p)
	x.logCycle(p)
}

func g1Title(p *sim.Pause) string {
	switch {
	case p.Kind == sim.Remark:
		return "Pause Remark"
	case p.Kind == sim.Cleanup:
		return "Pause Cleanup"
	case p.Kind == sim.Full && p.Cause == sim.CauseExplicit:
		return "Pause Full (System.gc())"
	case p.Kind == sim.Full:
		return "Pause Full (G1 Compaction Pause)"
	case g1.PauseOf(p).SystemGC:
		return "Pause Young (Concurrent Start) (System.gc())"
	}
	return fmt.Sprintf("Pause Young (%s) (%s)", g1.PauseOf(p).Phase, g1Causes[p.Cause])
}

// logEvacuation logs a young or mixed pause up to its age table, and returns what the pause's last
// line adds to its title.
func (x *xlogWriter) logEvacuation(p *sim.Pause) (suffix string) {
	x.log(logTask, "Using %d workers of %d for evacuation", p.Workers, x.config.Workers)
	x.logThreshold(p.Tenuring)
	x.now = p.Start + p.Duration
	x.logPLAB("Young", p.SurvivorPLAB)
	x.logPLAB("Old", p.OldPLAB)
	switch {
	case p.EvacuationFailed && x.config.JDK >= 25:
		suffix = " (Evacuation Failure: Allocation)"
	case p.EvacuationFailed && x.config.JDK >= 21:
		suffix = " (Evacuation Failure)"
	case p.EvacuationFailed:
		x.log(logGC, "To-space exhausted")
	}
	x.logAges(p.Tenuring)
	return suffix
}

func (x *xlogWriter) logPLAB(space string, s *plab.Stats) {
	if s == nil {
		return
	}
	x.log(logPLAB, "%s PLAB allocation: allocated: %dB, wasted: %dB, unused: %dB, used: %dB, undo waste: %dB, ",
		space, s.Allocated, s.Wasted, s.Unused, s.Used, s.UndoWaste)
	x.log(logPLAB, "%s other allocation: region end waste: %dB, regions filled: %d, num plab filled: %d, "+
		"direct allocated: %dB, num direct allocated: %d, failure used: %dB, failure wasted: %dB",
		space, s.RegionEndWaste, s.RegionsFilled, s.Refills, s.DirectAllocated, s.DirectAllocations, s.FailureUsed,
		s.FailureWasted)
	if s.Actual > 0 {
		x.log(logPLAB, "%s sizing: calculated: %dB, actual: %dB", space, s.Calculated, s.Actual)
	}
}

func (x *xlogWriter) logRegions(p *sim.Pause) {
	before, after := countKinds(p.RegionsBefore), countKinds(p.RegionsAfter)
	var edenNodes, survivorNodes string
	if n := p.NUMA; n != nil {
		edenNodes = perNode(len(n.EdenBefore), func(node numa.Node) string { return fmt.Sprintf("%d->0", n.EdenBefore[node]) })
		survivorNodes = perNode(len(n.SurvivorsAfter), func(node numa.Node) string {
			return fmt.Sprintf("%d->%d", n.SurvivorsBefore[node], n.SurvivorsAfter[node])
		})
	}
	x.log(logHeap, "Eden regions: %d->%d(%d)%s", before.Eden, after.Eden,
		max(0, g1.PauseOf(p).NextYoungTarget-after.Survivor), edenNodes)
	x.log(logHeap, "Survivor regions: %d->%d(%d)%s", before.Survivor, after.Survivor, g1.PauseOf(p).SurvivorLimit,
		survivorNodes)
	if x.config.JDK == 17 {
		x.log(logHeap, "Old regions: %d->%d", before.Old, after.Old)
		x.log(logHeap, "Archive regions: %d->%d", before.Archive, after.Archive)
	} else {
		x.log(logHeap, "Old regions: %d->%d", before.Old+before.Archive, after.Old+after.Archive)
	}
	x.log(logHeap, "Humongous regions: %d->%d", before.Humongous, after.Humongous)
	if p.NUMA != nil {
		x.logMatrix(placementLine(p.NUMA), p.NUMA.Placement)
		x.logMatrix(localityLine(p.NUMA), p.NUMA.WorkerLocality)
	}
}

func (x *xlogWriter) logMatrix(ratios string, m numa.Matrix) {
	x.log(logRatio, "%s", ratios)
	for _, line := range matrixLines(m) {
		x.log(logMatrix, "%s", line)
	}
}

// logCycle logs the concurrent cycle that the pause started, undid, completed or cut short.
func (x *xlogWriter) logCycle(p *sim.Pause) {
	switch {
	case g1.PauseOf(p).CycleUndone:
		x.takeID()
		x.log(logGC, "Concurrent Undo Cycle")
		x.log(logGC, "Concurrent Undo Cycle 0.000ms")
	case p.CycleStarted:
		x.takeID()
		x.cycleID, x.cycleStart = x.id, x.now
		x.log(logGC, "Concurrent Mark Cycle")
	case x.cycleID != noID && (p.Kind == sim.Cleanup || p.Kind == sim.Full):
		x.id, x.cycleID = x.cycleID, noID
		x.log(logGC, "Concurrent Mark Cycle %.3fms", x.now-x.cycleStart)
	}
}
