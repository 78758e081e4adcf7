package report

import (
	"bufio"
	"cmp"
	"fmt"
	"io"

	"github.com/regionsim/regionsim/collector"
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

// noID marks a line that belongs to no collection.
const noID = -1

type xlogWriter struct {
	out        *bufio.Writer
	definition collector.Definition
	config     sim.Config
	run        Run

	// now and id decorate the next line. HotSpot pads each decorator to the widest so far.
	now                   units.Millis
	id                    int
	levelWidth, tagsWidth int

	nextID int
	// A concurrent cycle has an id of its own, which its remark and cleanup share.
	cycleID    int
	cycleStart units.Millis
	zCycles    openCycles
}

// NewXlog returns a writer of HotSpot's unified log, worded as the JDK in the resolved settings
// words it. The collector must be one of HotSpot's. Closing it logs what the run did after its last pause.
func NewXlog(w io.Writer, run Run, options Options, config sim.Config) PauseWriter {
	x := &xlogWriter{
		out: bufio.NewWriter(w), definition: options.Collector, config: config, run: run, id: noID, cycleID: noID,
	}
	name, heap, jdk := x.definition.Title, "Heap ", config.JDK
	if x.isZGC() {
		name, heap, jdk = "The Z Garbage Collector", "", zgcRelease(jdk)
	}
	x.log(logGC, "Using %s", name)
	x.log(logInit, "Version: %d (simulated by regionsim)", jdk)
	if m := options.Machine; m != nil {
		x.log(logInit, "CPUs: %[1]d total, %[1]d available", m.Processors)
		x.log(logInit, "Memory: %s", exactSize(m.Memory))
	}
	if config.NUMA.Nodes > 1 {
		x.log(logInit, "NUMA Support: Enabled")
		x.log(logInit, "NUMA Nodes: %d", config.NUMA.Nodes)
	}
	if x.isG1() {
		x.log(logInit, "Heap Region Size: %s", exactSize(config.Heap.RegionSize))
	}
	initial := cmp.Or(initialSize(config.Heap), config.Heap.Size)
	x.log(logInit, "%sMin Capacity: %s", heap, exactSize(initial))
	x.log(logInit, "%sInitial Capacity: %s", heap, exactSize(initial))
	x.log(logInit, "%sMax Capacity: %s", heap, exactSize(config.Heap.Size))
	if !x.isSerial() && !x.isZGC() {
		x.log(logInit, "Parallel Workers: %d", config.Workers)
	}
	return x
}

func (x *xlogWriter) Close() error {
	if x.isZGC() {
		x.endZGC()
	}
	return x.out.Flush()
}

func (x *xlogWriter) Observe(p *sim.Pause) error {
	switch {
	case !x.definition.JVM.HotSpot():
		return fmt.Errorf("HotSpot's log has no form for a %s pause", p.Kind)
	case x.isG1():
		x.logG1(p)
	case x.isZGC():
		x.logZGC(p)
	default:
		x.logPause(p)
	}
	return x.out.Flush()
}

func (x *xlogWriter) logThreshold(t *sim.Tenuring) {
	if t != nil {
		x.log(logThreshold, "Desired survivor size %d bytes, new threshold %d (max threshold %d)", t.DesiredSize,
			t.Threshold, t.MaxThreshold)
	}
}

func (x *xlogWriter) logAges(t *sim.Tenuring) {
	if t == nil {
		return
	}
	if x.config.JDK >= 25 {
		x.log(logAges, "Age table:")
	} else {
		x.log(logAges, "Age table with threshold %d (max threshold %d)", t.Threshold, t.MaxThreshold)
	}
	var total units.Bytes
	for age, bytes := range t.AgeTable {
		total += bytes
		if bytes > 0 {
			x.log(logAges, "- age %3d: %10d bytes, %10d total", age, bytes, total)
		}
	}
}

func (x *xlogWriter) logEnd(title string, p *sim.Pause) {
	committed := p.CommittedAfter
	if len(p.Spaces) > 0 { // which leave out the empty survivor space, as HotSpot does here
		committed = 0
		for _, space := range p.Spaces {
			committed += space.Capacity
		}
	}
	x.log(logGC, "%s %dM->%dM(%dM) %.3fms",
		title, p.UsedBefore/units.MiB, p.UsedAfter/units.MiB, committed/units.MiB, p.Duration)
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
