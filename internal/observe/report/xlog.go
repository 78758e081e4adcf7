package report

import (
	"bufio"
	"fmt"
	"io"

	"github.com/regionsim/regionsim/plab"
	"github.com/regionsim/regionsim/region/numa"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// A logChannel is the level and tags of a line.
type logChannel struct{ level, tags string }

var (
	logGC        = logChannel{"info", "gc"}
	logInit      = logChannel{"info", "gc,init"}
	logStart     = logChannel{"info", "gc,start"}
	logTask      = logChannel{"info", "gc,task"}
	logHeap      = logChannel{"info", "gc,heap"}
	logThreshold = logChannel{"debug", "gc,age"}
	logAges      = logChannel{"trace", "gc,age"}
	logPLAB      = logChannel{"debug", "gc,plab"}
	logRatio     = logChannel{"info", "gc,heap,numa"}
	logMatrix    = logChannel{"debug", "gc,heap,numa"}
)

var hotSpotCauses = map[sim.Cause]string{
	sim.CauseEdenFull:          "G1 Evacuation Pause",
	sim.CauseHumongous:         "G1 Humongous Allocation",
	sim.CausePreventive:        "G1 Preventive Collection",
	sim.CauseAllocationFailure: "G1 Evacuation Pause",
	sim.CauseExplicit:          "WhiteBox Initiated Young GC",
}

// noID marks a line that belongs to no collection.
const noID = -1

type xlogWriter struct {
	out    *bufio.Writer
	config sim.Config

	// now and id decorate the next line. HotSpot pads each decorator to the widest so far.
	now                   units.Millis
	id                    int
	levelWidth, tagsWidth int

	nextID int
	// A concurrent cycle has an id of its own, which its remark and cleanup share.
	cycleID    int
	cycleStart units.Millis
}

// NewXlog returns a writer of HotSpot's unified log, worded as the JDK in the resolved settings
// words it. It takes only G1's pauses.
func NewXlog(w io.Writer, config sim.Config) PauseWriter {
	x := &xlogWriter{out: bufio.NewWriter(w), config: config, id: noID, cycleID: noID}
	x.log(logGC, "Using G1")
	x.log(logInit, "Version: %d (simulated by regionsim)", config.JDK)
	if config.NUMA.Nodes > 1 {
		x.log(logInit, "NUMA Support: Enabled")
		x.log(logInit, "NUMA Nodes: %d", config.NUMA.Nodes)
	}
	x.log(logInit, "Heap Region Size: %s", exactSize(config.Heap.RegionSize))
	for _, capacity := range []string{"Min", "Initial", "Max"} {
		x.log(logInit, "Heap %s Capacity: %s", capacity, exactSize(config.Heap.Size))
	}
	x.log(logInit, "Parallel Workers: %d", config.Workers)
	return x
}

func (x *xlogWriter) Close() error { return x.out.Flush() }

func (x *xlogWriter) Observe(p *sim.Pause) error {
	if p.G1 == nil {
		return fmt.Errorf("HotSpot's log has no form for a %s pause", p.Kind)
	}
	x.now, x.id = p.Start, x.cycleID
	if x.cycleID == noID || p.Kind != sim.Remark && p.Kind != sim.Cleanup {
		x.takeID()
	}
	title := pauseTitle(p)
	x.log(logStart, "%s", title)
	switch p.Kind {
	case sim.Young, sim.Mixed:
		title += x.logEvacuation(p)
	case sim.Full:
		x.log(logTask, "Using %[1]d workers of %[1]d for full compaction", x.config.Workers)
	}
	x.now = p.Start + p.Duration
	if p.Kind != sim.Remark && p.Kind != sim.Cleanup {
		x.logRegions(p)
	}
	x.log(logGC, "%s %dM->%dM(%dM) %.3fms", title, p.UsedBefore/units.MiB, p.UsedAfter/units.MiB, x.config.Heap.Size/units.MiB, p.Duration)
	x.logCycle(p)
	return x.out.Flush()
}

func pauseTitle(p *sim.Pause) string {
	switch {
	case p.Kind == sim.Remark:
		return "Pause Remark"
	case p.Kind == sim.Cleanup:
		return "Pause Cleanup"
	case p.Kind == sim.Full && p.Cause == sim.CauseExplicit:
		return "Pause Full (System.gc())"
	case p.Kind == sim.Full:
		return "Pause Full (G1 Compaction Pause)"
	}
	return fmt.Sprintf("Pause Young (%s) (%s)", p.G1.Phase, hotSpotCauses[p.Cause])
}

// logEvacuation logs a young or mixed pause up to its age table, and returns what the pause's last
// line adds to its title.
func (x *xlogWriter) logEvacuation(p *sim.Pause) (suffix string) {
	g, jdk25 := p.G1, x.config.JDK >= 25
	x.log(logTask, "Using %[1]d workers of %[1]d for evacuation", x.config.Workers)
	x.log(logThreshold, "Desired survivor size %d bytes, new threshold %d (max threshold %d)",
		g.DesiredSurvivorSize, g.TenuringThreshold, g.MaxTenuringThreshold)
	x.now = p.Start + p.Duration
	x.logPLAB("Young", p.SurvivorPLAB)
	x.logPLAB("Old", p.OldPLAB)
	switch {
	case p.EvacuationFailed && jdk25:
		suffix = " (Evacuation Failure: Allocation)"
	case p.EvacuationFailed:
		x.log(logGC, "To-space exhausted")
	}
	if jdk25 {
		x.log(logAges, "Age table:")
	} else {
		x.log(logAges, "Age table with threshold %d (max threshold %d)", g.TenuringThreshold, g.MaxTenuringThreshold)
	}
	var total units.Bytes
	for age, bytes := range g.AgeTable {
		if total += bytes; bytes > 0 {
			x.log(logAges, "- age %3d: %10d bytes, %10d total", age, bytes, total)
		}
	}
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
		space, s.RegionEndWaste, s.RegionsFilled, s.Refills, s.DirectAllocated, s.DirectAllocations, s.FailureUsed, s.FailureWasted)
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
	x.log(logHeap, "Eden regions: %d->%d(%d)%s", before.Eden, after.Eden, max(0, p.G1.NextYoungTarget-after.Survivor), edenNodes)
	x.log(logHeap, "Survivor regions: %d->%d(%d)%s", before.Survivor, after.Survivor, p.G1.SurvivorLimit, survivorNodes)
	x.log(logHeap, "Old regions: %d->%d", before.Old, after.Old)
	if x.config.JDK == 17 {
		x.log(logHeap, "Archive regions: 0->0")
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
	case p.G1.CycleUndone:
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

func (x *xlogWriter) takeID() {
	x.id = x.nextID
	x.nextID++
}

func (x *xlogWriter) log(channel logChannel, format string, args ...any) {
	x.levelWidth, x.tagsWidth = max(x.levelWidth, len(channel.level)), max(x.tagsWidth, len(channel.tags))
	fmt.Fprintf(x.out, "[%.3fs][%-*s][%-*s] ", x.now/1000, x.levelWidth, channel.level, x.tagsWidth, channel.tags)
	if x.id != noID {
		fmt.Fprintf(x.out, "GC(%d) ", x.id)
	}
	fmt.Fprintf(x.out, format+"\n", args...)
}

// exactSize spells a size in the largest unit that loses nothing (exact_unit_for_byte_size).
func exactSize(size units.Bytes) string {
	switch {
	case size%units.GiB == 0:
		return fmt.Sprintf("%dG", size/units.GiB)
	case size%units.MiB == 0:
		return fmt.Sprintf("%dM", size/units.MiB)
	}
	return fmt.Sprintf("%dK", size/units.KiB)
}
