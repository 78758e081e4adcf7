// Package verbosegc writes a run under Balanced as OpenJ9's verbose GC log, valid by its schema.
// What has no counterpart in the model is left out where the schema allows that, and is 0 otherwise.
package verbosegc

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"time"

	"github.com/regionsim/regionsim/internal/observe/report"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// Detail is what a [Writer] must be observing with.
const Detail = sim.RememberedSets

// Writer writes each pause as it happens.
type Writer struct {
	out       *bufio.Writer
	simulator *sim.Simulator
	config    sim.Config
	options   report.Options

	// lastID is the number of the latest event, and now the time of the next.
	lastID int
	now    micros
	// paused adds up the pauses so far, so that rounding their lengths loses nothing in the total.
	paused units.Millis
	// latest is when each kind of event last happened, for its intervalms.
	latest map[string]micros

	// stop is the stop of the world that is still open, or nil.
	stop *stop
	// markCycle is the id of the global mark phase under way, or 0.
	markCycle int
	// collectedAt is the allocation clock at the last partial or global collection, and
	// leavesHeld the arraylet leaves that it left.
	collectedAt units.Bytes
	leavesHeld  int
	// stoppedAt is the allocation clock at the last stop.
	stoppedAt units.Bytes
}

// stop is one stop of the world. The collections for a failed allocation share one, which stays
// open until it is known whether they made room.
type stop struct {
	start micros
	cause sim.Cause
	clock units.Bytes
}

// micros is a time in the log's resolution.
type micros int64

func microsOf(t units.Millis) micros { return micros(math.Round(1000 * float64(t))) }

// String writes milliseconds.
func (t micros) String() string { return fmt.Sprintf("%d.%03d", t/1000, t%1000) }

// epoch is when every simulated JVM starts, so that a run gives the same bytes each time.
var epoch = time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)

// New starts the log of a simulator under Balanced.
func New(w io.Writer, simulator *sim.Simulator, options report.Options) *Writer {
	v := &Writer{
		out: bufio.NewWriter(w), simulator: simulator, config: simulator.Config(), options: options,
		latest: map[string]micros{},
	}
	v.writeHeader()
	return v
}

// fillers tells a reader which zeros are not results.
const fillers = `<!-- The schema demands these, which the model lacks. Their 0 means "not known":
     the sizes of failed requests, discardedBytes, bytesdiscarded, memory-cardclean, remembered-set-cleared,
     the objects that were marked or traced, and the objects and largest of arraylets. -->`

// thread stands for the address of the thread that stops the world.
const thread = "0000000000000001"

func (v *Writer) writeHeader() {
	heap, initial := v.config.Heap, v.simulator.Summary().PeakCommitted
	v.line(`<?xml version="1.0" ?>` + "\n")
	v.line(`<verbosegc xmlns="http://www.ibm.com/j9/verbosegc" version="(simulated by regionsim)">` + "\n")
	v.line(fillers + "\n")
	v.line(`<initialized id="%d" %s>`, v.id(), v.timestamp())
	v.line(`  <attribute name="gcPolicy" value="-Xgcpolicy:balanced" />`)
	v.line(`  <attribute name="maxHeapSize" value="%#x" />`, int64(heap.Size))
	v.line(`  <attribute name="initialHeapSize" value="%#x" />`, int64(initial))
	v.line(`  <attribute name="gcthreads" value="%d" />`, v.config.Workers)
	nodes := v.config.NUMA.Nodes
	if nodes == 1 {
		nodes = 0 // as OpenJ9 says that it does not use NUMA
	}
	v.line(`  <attribute name="numaNodes" value="%d" />`, nodes)
	v.line(`  <region>`)
	v.line(`    <attribute name="regionSize" value="%d" />`, heap.RegionSize)
	v.line(`    <attribute name="regionCount" value="%d" />`, heap.Size/heap.RegionSize)
	v.line(`    <attribute name="arrayletLeafSize" value="%d" />`, heap.RegionSize)
	v.line(`  </region>`)
	v.line(`  <system>`)
	if m := v.options.Machine; m != nil {
		v.line(`    <attribute name="physicalMemory" value="%d" />`, m.Memory)
		v.line(`    <attribute name="numCPUs" value="%d" />`, m.Processors)
	}
	v.line(`  </system>`)
	v.line(`  <vmargs>`)
	v.line(`  </vmargs>`)
	v.line(`</initialized>` + "\n")
}

// Observe is a [sim.Observer].
func (v *Writer) Observe(p *sim.Pause) error {
	if v.stop != nil && (p.Cause != sim.CauseLastResort || p.Clock != v.stop.clock) {
		v.closeStop(true)
	}
	if v.stop == nil {
		start := max(v.now, microsOf(p.Start))
		v.writeConcurrentMarking(p, start)
		v.now = start
		v.openStop(p)
	}
	length := microsOf(v.paused+p.Duration) - microsOf(v.paused)
	v.paused += p.Duration
	v.writeCollection(p, length)
	if !v.stop.failedAllocation() {
		v.closeStop(true)
	}
	return v.out.Flush()
}

// Close ends the log. It leaves the underlying writer open.
func (v *Writer) Close() error {
	if v.stop != nil {
		v.closeStop(v.simulator.Summary().Outcome != sim.OutOfMemory || v.simulator.Clock() > v.stop.clock)
	}
	v.line(`</verbosegc>`)
	return v.out.Flush()
}

func (s *stop) failedAllocation() bool {
	return s.cause == sim.CauseAllocationFailure || s.cause == sim.CauseLastResort
}

func (v *Writer) openStop(p *sim.Pause) {
	v.stop = &stop{start: v.now, cause: p.Cause, clock: p.Clock}
	v.line(`<exclusive-start id="%d" %s %s>`, v.id(), v.timestamp(), v.interval("exclusive"))
	v.line(`  <response-info timems="0.000" idlems="0.000" threads="0" lastid="%s" lastname="main" />`, thread)
	v.line(`</exclusive-start>`)
	switch {
	case v.stop.failedAllocation():
		v.line(`<af-start id="%d" threadId="%s" totalBytesRequested="0" %s %s />`, v.id(), thread, v.timestamp(),
			v.interval("af"))
	case p.Cause == sim.CauseExplicit:
		v.line(`<sys-start reason="explicit" id="%d" %s %s />`, v.id(), v.timestamp(), v.interval("sys"))
	default:
		v.line(`<allocation-taxation id="%d" taxation-threshold="%d" %s %s />`,
			v.id(), (p.Clock - v.stoppedAt).AlignUp(v.config.Heap.RegionSize), v.timestamp(), v.interval("taxation"))
	}
	v.stoppedAt = p.Clock
}

func (v *Writer) closeStop(satisfied bool) {
	switch {
	case v.stop.failedAllocation():
		outcome := "satisfied"
		if !satisfied {
			outcome = "unsatisfied"
		}
		v.line(`<allocation-%s id="%d" threadId="%s" bytesRequested="0" />`, outcome, v.id(), thread)
		v.line(`<af-end id="%d" %s threadId="%s" success="%t" />`, v.id(), v.timestamp(), thread, satisfied)
	case v.stop.cause == sim.CauseExplicit:
		v.line(`<sys-end id="%d" %s />`, v.id(), v.timestamp())
	}
	v.line(`<exclusive-end id="%d" %s durationms="%s" />`+"\n", v.id(), v.timestamp(), v.now-v.stop.start)
	v.stop = nil
}

// writeConcurrentMarking puts the marking that was done beside the mutator right after the pause
// before, which is when OpenJ9 does it.
func (v *Writer) writeConcurrentMarking(p *sim.Pause, until micros) {
	if p.ConcurrentMarked == 0 {
		return
	}
	const kind = `type="GMP work packet processing"`
	length := microsOf(p.ConcurrentCPU / units.Millis(v.config.Workers))
	v.line(`<concurrent-start id="%d" %s contextid="%d" %s>`, v.id(), kind, v.markCycle, v.timestamp())
	v.line(`  <concurrent-mark-start scanTarget="%d" />`, p.ConcurrentMarked)
	v.line(`</concurrent-start>` + "\n")
	v.now = min(until, v.now+length)
	v.line(`<concurrent-end id="%d" %s contextid="%d" %s>`, v.id(), kind, v.markCycle, v.timestamp())
	v.line(`  <concurrent-mark-end bytesScanned="%d" reasonForTermination="Work target met" />`, p.ConcurrentMarked)
	v.writeMarking("mark increment", v.markCycle, length, p.ConcurrentMarked)
	v.line(`</concurrent-end>` + "\n")
}

// price returns the time of a part of a pause, without the cost of stopping the world.
func (v *Writer) price(work sim.Work) micros {
	cost := v.config.Cost
	cost.Pause = 0
	return microsOf(cost.PauseTime(work, v.config.Workers))
}

func (v *Writer) id() int {
	v.lastID++
	return v.lastID
}

func (v *Writer) timestamp() string {
	return time.UnixMicro(epoch.UnixMicro() + int64(v.now)).UTC().Format(`timestamp="2006-01-02T15:04:05.000"`)
}

// interval gives the time since the last event of a kind, or since the start.
func (v *Writer) interval(kind string) string {
	since := v.now - v.latest[kind]
	v.latest[kind] = v.now
	return fmt.Sprintf(`intervalms="%s"`, since)
}

// line leaves a failure to Flush, which reports it.
func (v *Writer) line(format string, args ...any) { fmt.Fprintf(v.out, format+"\n", args...) }
