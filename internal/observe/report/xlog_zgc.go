package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/zgc"
	"github.com/regionsim/regionsim/units"
)

var (
	logPhases     = logChannel{"info", "gc,phases"}
	logRelocation = logChannel{"info", "gc,reloc"}
	logExact      = logChannel{"debug", "gc,heap"}
)

var zCauses = map[sim.Cause]string{
	zgc.CauseTimer: "Timer", zgc.CauseWarmup: "Warmup", zgc.CauseProactive: "Proactive",
	zgc.CauseAllocationRate: "Allocation Rate", zgc.CauseHighUsage: "High Usage", zgc.CauseStall: "Allocation Stall",
	zgc.CauseMetadata: "Metadata GC Threshold", sim.CauseExplicit: "System.gc()",
}

var zPauses = map[sim.PauseKind]string{
	zgc.MarkStart: "Mark Start", zgc.MarkEnd: "Mark End", zgc.RelocateStart: "Relocate Start",
}

var zPhases = map[sim.PhaseKind]string{
	sim.PhaseMark: "Mark", zgc.PhaseNonStrong: "Process Non-Strong", zgc.PhaseSelect: "Select Relocation Set",
	sim.PhaseRelocate: "Relocate",
}

// openCycles has the first collection of each cycle that has started and not ended, oldest first.
type openCycles []*zgc.Collection

func (x *xlogWriter) isZGC() bool { return x.definition.Name == "zgc" }

// zgcRelease returns the JDK whose rules a run follows. One from before generational ZGC stands for the latest.
func zgcRelease(jdk int) int {
	const first, latest = 21, 25
	if jdk < first {
		return latest
	}
	return jdk
}

func (x *xlogWriter) logZGC(p *sim.Pause) {
	x.logInterval(p.Since)
	n, name := zgc.CollectionOf(p.Own), zPauses[p.Kind]
	x.now = max(x.now, p.Start)
	if p.CycleStarted {
		x.startCycle(n)
	}
	if p.Kind == zgc.MarkStart {
		x.logIn(n, logPhases, "%s", generationTitle(n))
		if n.Major && !n.PromotesAll {
			name += " (Major)"
		}
	}
	x.now = p.Start + p.Duration
	x.logIn(n, logPhases, "Pause %s %.3fms", name, p.Duration)
}

// logInterval logs each phase and each stall at its end.
func (x *xlogWriter) logInterval(since sim.Interval) {
	stalls := since.Stalls
	for i := range since.Phases {
		phase := &since.Phases[i]
		for ; len(stalls) > 0 && stalls[0].Start+stalls[0].Duration < phase.Start+phase.Duration; stalls = stalls[1:] {
			x.logStall(stalls[0])
		}
		x.logPhase(phase)
	}
	for _, stall := range stalls {
		x.logStall(stall)
	}
}

func (x *xlogWriter) logStall(stall sim.Stall) {
	x.now, x.id = stall.Start+stall.Duration, noID
	for thread := range stall.Threads {
		x.log(logGC, "Allocation Stall (thread-%d) %.3fms", thread, stall.Duration)
	}
}

func (x *xlogWriter) logPhase(p *sim.Phase) {
	n := zgc.CollectionOf(p.Own)
	x.now = p.Start + p.Duration
	if p.Kind == zgc.PhaseSelect && n.Generation == zgc.Young {
		how := "Computed"
		if n.PromotesAll {
			how = "Promote All"
		}
		x.logIn(n, logRelocation, "Using tenuring threshold: %d (%s)", n.Threshold, how)
	}
	x.logIn(n, logPhases, "Concurrent %s %.3fms", zPhases[p.Kind], p.Duration)
	if p.Kind != sim.PhaseRelocate {
		return
	}
	x.logAgeTable(n)
	x.logStatistics(n)
	x.logIn(n, logPhases, "%s %s", generationTitle(n), x.change(n, n))
	if p.Completes != "" {
		x.endCycle(n)
	} else if !n.PromotesAll {
		x.log(logPhases, "O: Old Generation")
	}
}

func (x *xlogWriter) startCycle(first *zgc.Collection) {
	x.id, x.zCycles = first.Cycle, append(x.zCycles, first)
	x.log(logGC, "%s", cycleTitle(first))
	x.log(logTask, "Using %d Workers for Young Generation", first.Workers)
	if first.Major {
		x.log(logTask, "Using %d Workers for Old Generation", first.OldWorkers)
	}
}

func (x *xlogWriter) endCycle(last *zgc.Collection) {
	at := slices.IndexFunc(x.zCycles, func(first *zgc.Collection) bool { return first.Cycle == last.Cycle })
	x.log(logGC, "%s %s", cycleTitle(last), x.change(x.zCycles[at], last))
	x.zCycles = slices.Delete(x.zCycles, at, at+1)
}

// endZGC logs what followed the last pause. As in a JVM, the end of the program aborts the cycles under way.
func (x *xlogWriter) endZGC() {
	x.logInterval(x.run.SincePause())
	x.now, x.id = max(x.now, x.run.Now()), noID
	if x.run.Summary().Outcome == sim.OutOfMemory {
		x.log(logGC, "Out Of Memory (thread-0)")
	}
	for _, first := range x.zCycles {
		x.id = first.Cycle
		x.log(logGC, "%s Aborted", cycleTitle(first))
	}
}

func (x *xlogWriter) logAgeTable(n *zgc.Collection) {
	if n.Generation == zgc.Old || n.Pages == 0 {
		return
	}
	x.logIn(n, logRelocation, "Age Table:")
	x.logIn(n, logRelocation, "%-11s%s", "", headings("Live", "Garbage", "Small", "Medium", "Large"))
	for age, group := range n.Ages {
		name := fmt.Sprintf("Survivor %d", age)
		if age == 0 {
			name = "Eden"
		} else if group.Size == 0 {
			continue
		}
		cells := []string{x.cell(group.Live), x.cell(group.Size - group.Live)}
		for class, pages := range group.Pages {
			cells = append(cells, fmt.Sprintf("%7d / %d", pages, group.Selected[class]))
		}
		x.logIn(n, logRelocation, "%-11s%s", name, row(cells...))
	}
}

// logStatistics has a dash where the simulator keeps no figure.
func (x *xlogWriter) logStatistics(n *zgc.Collection) {
	const none = "       -"
	moments := []string{"Mark Start", "Mark End", "Relocate Start", "Relocate End", "High", "Low"}
	logRow := func(name string, cells ...string) { x.logIn(n, logHeap, "%9s: %s", name, row(cells...)) }
	x.logIn(n, logHeap, "Max Capacity: %s", x.occupancy(x.config.Heap.Size))
	x.logIn(n, logHeap, "Soft Max Capacity: %s", x.occupancy(n.SoftMax))
	x.logIn(n, logHeap, "Heap Statistics:")
	x.logIn(n, logHeap, "%11s%s", "", headings(moments...))
	logRow("Capacity", none, none, none, x.cell(n.Committed), x.cell(n.Committed), none)
	logRow("Used", x.cell(n.HeapUsedBefore), none, none, x.cell(n.HeapUsedAfter), x.cell(n.Fullest), none)

	x.logIn(n, logHeap, "%s Statistics:", generationName(n))
	x.logIn(n, logHeap, "%11s%s", "", headings(moments[:4]...))
	logRow("Used", x.cell(n.UsedBefore), none, none, x.cell(n.UsedAfter))
	logRow("Live", none, x.cell(n.Live), none, none)
	logRow("Reclaimed", none, none, none, x.cell(n.Reclaimed))
	if n.Generation == zgc.Young {
		logRow("Promoted", none, none, x.cell(n.PromotedInPlace), x.cell(n.Promoted))
	}
	logRow("Compacted", none, none, none, x.cell(n.Compacted))
	x.logIn(n, logExact, "Exact Bytes: %d live, %d compacted, %d promoted (%d in place)",
		n.Live, n.Compacted, n.Promoted, n.PromotedInPlace)
}

// logIn logs a line of one collection.
func (x *xlogWriter) logIn(n *zgc.Collection, channel logChannel, format string, args ...any) {
	prefix := "y: "
	if n.Generation == zgc.Old {
		prefix = "O: "
	} else if n.Major {
		prefix = "Y: "
	}
	x.id = n.Cycle
	x.log(channel, prefix+format, args...)
}

func cycleTitle(n *zgc.Collection) string {
	cause, known := zCauses[n.Cause]
	if !known { // It is from a director of the user's own.
		cause = string(n.Cause)
	}
	switch {
	case n.Major:
		return "Major Collection (" + cause + ")"
	case n.Cause == sim.CauseExplicit:
		cause = "WhiteBox Initiated Young GC"
	}
	return "Minor Collection (" + cause + ")"
}

func generationName(n *zgc.Collection) string {
	if n.Generation == zgc.Old {
		return "Old Generation"
	}
	return "Young Generation"
}

func generationTitle(n *zgc.Collection) string {
	switch {
	case n.PromotesAll:
		return generationName(n) + " (Promote All)"
	case n.Precleaned && n.Generation == zgc.Young:
		return generationName(n) + " (Collect Roots)"
	}
	return generationName(n)
}

// change spells the heap and the time from the start of one collection to the end of another.
func (x *xlogWriter) change(first, last *zgc.Collection) string {
	return fmt.Sprintf("%s->%s %.3fs",
		x.occupancy(first.HeapUsedBefore), x.occupancy(last.HeapUsedAfter), (last.End-first.Start)/1000)
}

func (x *xlogWriter) occupancy(size units.Bytes) string {
	return fmt.Sprintf("%dM(%.0f%%)", size/units.MiB, x.percentOfHeap(size))
}

func (x *xlogWriter) cell(size units.Bytes) string {
	return fmt.Sprintf("%8dM (%.0f%%)", size/units.MiB, x.percentOfHeap(size))
}

func (x *xlogWriter) percentOfHeap(size units.Bytes) float64 {
	return 100 * float64(size) / float64(x.config.Heap.Size)
}

// cellWidth is that of each column in ZGC's tables.
const cellWidth = 18

func row(cells ...string) string {
	var text strings.Builder
	for _, cell := range cells {
		fmt.Fprintf(&text, "%-*s ", cellWidth, cell)
	}
	return strings.TrimRight(text.String(), " ")
}

// headings centres each in its column.
func headings(names ...string) string {
	cells := make([]string, len(names))
	for i, name := range names {
		cells[i] = strings.Repeat(" ", (cellWidth-len(name))/2) + name
	}
	return row(cells...)
}
