package logged

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/internal/jvm/ergonomics"
	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/g1"
	"github.com/regionsim/regionsim/units"
)

// Settings are those that a log states or implies.
type Settings struct {
	// JDK picks HotSpot's rules, and is 0 for OpenJ9.
	JDK int
	// Heap is the largest that the heap may be, and Peak the most that the JVM committed.
	Heap, Peak units.Bytes
	// InitialHeap is zero if the heap has a fixed size.
	InitialHeap units.Bytes
	// RegionSize is also the step in which a log's sizes are taken to be rounded.
	RegionSize units.Bytes
	// Young is the young generation, or Balanced's eden. It is zero if the collector chose it.
	Young units.Bytes
	// LargeObject is the size of the objects that were not allocated in eden.
	LargeObject units.Bytes
	// Notes say where the settings may depart from the JVM's.
	Notes []string

	// selection is the flag that picks the collector, and flags are the other settings where they differ
	// from the defaults. ownSizing holds while the collector chooses the young size, and fixedSizing
	// while it does not.
	selection                     string
	flags, ownSizing, fixedSizing []string
}

// NamesCollector is false for a log that has lost its header, and has no detail that tells.
func NamesCollector(log *gclog.Log) bool {
	return log.Collector != gclog.SerialOrParallel && log.Collector != gclog.Unnamed
}

// DetailsFlag returns the option with which the log's HotSpot would have logged the size of each space.
func DetailsFlag(log *gclog.Log) string {
	if log.Longest().JVM.Legacy {
		return "-XX:+PrintGCDetails"
	}
	return "-Xlog:gc*"
}

// SettingsOf returns those of the log's longest run. The log must name its collector.
func SettingsOf(log *gclog.Log, intervals Intervals) Settings {
	switch run := log.Longest(); log.Collector {
	case gclog.G1:
		return g1Of(run, intervals)
	case gclog.Balanced:
		return balancedOf(run, intervals)
	case gclog.ZGC:
		return zgcOf(run)
	case gclog.Serial:
		return serialOf(run, intervals)
	default:
		return parallelOf(run, intervals)
	}
}

// EnvironmentOf returns the log's machine, JDK, collector and workers. Each is zero where the log does not say.
func EnvironmentOf(log *gclog.Log) scenario.Environment {
	run := log.Longest()
	var env scenario.Environment
	env.Machine.Memory, env.Machine.Processors = run.JVM.Machine.Memory, run.JVM.Machine.Processors
	if log.Collector != gclog.Balanced {
		env.JDK = release(run)
	}
	if NamesCollector(log) {
		env.Collector = log.Collector.Name
	}
	if NamesCollector(log) && log.Collector != gclog.Serial && log.Collector != gclog.ZGC {
		env.Workers = Workers(run)
	}
	return env
}

// release returns HotSpot's feature release, or 0. From JDK 15 on, a header that gives G1's region size
// also gives the release, so one that does not is taken for JDK 11's.
func release(run gclog.Run) int {
	switch jvm := run.JVM; {
	case jvm.Release == 0 && jvm.Legacy:
		return 8
	case jvm.Release == 0 && run.FromStart && jvm.RegionSize > 0:
		return 11
	}
	return run.JVM.Release
}

// rulesOf picks the nearest JDK that the simulator has.
func rulesOf(run gclog.Run) int {
	return ergonomics.NearestJDK(cmp.Or(release(run), sim.DefaultConfig().JDK))
}

// Workers returns the typical number of active workers, which may be below ParallelGCThreads.
func Workers(run gclog.Run) int {
	var active []int
	for i := range run.Pauses {
		if p := &run.Pauses[i]; p.Evacuates() && p.Workers > 0 {
			active = append(active, p.Workers)
		}
	}
	return min(cmp.Or(Median(active), run.JVM.Workers, sim.DefaultConfig().Workers), sim.MaxWorkers)
}

// CommandLine returns the settings as flags, with the given young size, or the collector's own for 0.
func (j Settings) CommandLine(young units.Bytes) string {
	initial, sizing := cmp.Or(j.InitialHeap, j.Heap), j.ownSizing
	if young > 0 {
		sizing = append([]string{"-Xmn" + young.String()}, j.fixedSizing...)
	}
	if young != j.Young { // it might not fit the heap that the JVM began with
		initial = max(initial, j.roomFor(young))
	}
	heap := []string{j.selection, "-Xmx" + j.Heap.String(), "-Xms" + initial.String()}
	return strings.Join(slices.Concat(heap, sizing, j.flags), " ")
}

// roomFor returns the heap in which the JVM could have had a young generation of the given size.
func (j Settings) roomFor(young units.Bytes) units.Bytes {
	if j.JDK == 0 {
		return j.Peak
	}
	return min(j.Peak, (young * 100 / units.Bytes(g1.DefaultConfig().MaxYoungPercent)).AlignUp(j.RegionSize))
}

// limitHeap takes the heap's limit from the log's header, or else from what was committed.
func (j *Settings) limitHeap(stated units.Bytes) {
	j.Heap = max(j.Peak, stated)
	if stated == 0 && j.InitialHeap < j.Peak {
		j.note("The log does not say how far its heap could grow, so the limit is the most that was committed.")
	}
	if j.InitialHeap >= j.Heap {
		j.InitialHeap = 0
	}
}

func (j *Settings) note(format string, args ...any) {
	j.Notes = append(j.Notes, fmt.Sprintf(format, args...))
}

// take adds an option of the log's header to a list, if the simulator takes it.
func (j *Settings) take(option string, list *[]string) {
	if probe := scenario.Default(); probe.ApplyJVMFlags(j.selection+" -Xmx"+j.Heap.String()+" "+option) != nil {
		j.note("The simulator does not take the JVM's option %s.", option)
		return
	}
	name, _, _ := strings.Cut(option, "=")
	*list = slices.DeleteFunc(*list, func(inferred string) bool { return strings.HasPrefix(inferred, name+"=") })
	*list = append(*list, option)
}

func peakCommitted(run gclog.Run) units.Bytes {
	var peak units.Bytes
	for i := range run.Pauses {
		peak = max(peak, run.Pauses[i].Committed)
	}
	return peak
}

// PowerOfTwoAbove returns the least power of two that is no less than a size.
func PowerOfTwoAbove(b units.Bytes) units.Bytes { return 1 << bits.Len64(uint64(max(1, b)-1)) }

func (all Intervals) median(of func(Interval) units.Bytes) units.Bytes {
	sizes := make([]units.Bytes, len(all))
	for i, in := range all {
		sizes[i] = of(in)
	}
	return Median(sizes)
}

// steady returns what a size was in nine of ten intervals, or 0 if it changed more often.
func (all Intervals) steady(of func(Interval) units.Bytes) units.Bytes {
	usual := all.median(of)
	if all.share(func(in Interval) bool { return of(in) == usual }) < 0.9 {
		return 0
	}
	return usual
}
