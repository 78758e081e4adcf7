package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// Figure is the one description of a number that a run gives. Sweep columns, charts, the page's
// totals, the library and the manual all take its name, its unit and its meaning from here.
type Figure struct {
	// Name is its key in the summary's JSON, and its column in a sweep.
	Name string
	// Title is a few words that stand alone, for an axis or a heading.
	Title string
	Unit  sim.Unit
	Span  Coverage
	Help  string
}

// Coverage says which part of a run a figure describes.
type Coverage uint8

// The coverages. A given figure is a setting, after rounding.
const (
	Given Coverage = iota
	WholeRun
	AfterWarmup
)

const (
	count   sim.Unit = ""
	size             = sim.UnitBytes
	millis           = sim.UnitMillis
	percent          = sim.UnitPercent
)

// figures is in the order of a sweep's columns, to which a new one is added at the end.
var figures = slices.Concat([]Figure{
	{"allocations", "allocations", count, WholeRun, "Objects allocated."},
	{"bytes_allocated", "allocated", size, WholeRun, "The sizes of the objects allocated, before alignment."},
	{"final_objects", "final objects", count, WholeRun,
		"Objects that the heap still holds, dead or alive. After `--final-gc`, exactly those that are reachable."},
	{"final_bytes", "final", size, WholeRun,
		"Bytes that the heap still holds, dead or alive. After `--final-gc`, exactly those that are reachable."},
	{"concurrent_cycles", "concurrent cycles", count, WholeRun,
		"Marking cycles, or global mark phases, that were started."},
	{"evacuation_failures", "evacuation failures", count, WholeRun,
		"Pauses that ran out of room to copy into. OpenJ9 calls them aborts."},
	{"survivor_bytes", "Copied to survivor regions", size, WholeRun,
		"Copied to survivor space, or anywhere by a collector that has no old generation."},
	{"promoted_bytes", "promoted", size, WholeRun, "Copied to the old generation in young pauses. " +
		"Under ZGC, also what is alive in pages that became old where they lay."},
	{"old_moved_bytes", "old moved", size, WholeRun,
		"Copied to the old generation in pauses that also collected a part of it, such as mixed pauses, " +
			"or by ZGC's old collections."},
	{"total_pause_ms", "Total pause time", millis, WholeRun, "All pauses together, by the scenario's cost model."},
	{"mark_cons", "Mark/cons (bytes traced per byte allocated)", count, AfterWarmup,
		"Bytes marked or copied over bytes allocated."},
}, kindFigures(releasedKinds), []Figure{
	{"heap_bytes", "heap", size, Given, "The largest that the heap may be."},
	{"region_bytes", "region", size, Given, "The size of a region."},
	{"warmup_bytes", "warmup", size, Given, "The allocation that counts as warm-up."},
	{"measured_ms", "Run time after warm-up", millis, AfterWarmup,
		"The time after the warm-up. 0 if the run ended first."},
	{"measured_pause_ms", "Pause time after warm-up", millis, AfterWarmup, "The time in pauses after the warm-up."},
	{"gc_percent", "Time in GC", percent, AfterWarmup,
		"The share of the time spent in pauses and allocation stalls. Work beside the program does not count."},
	pausePercentile("p50", "Median pause", "The median pause"),
	pausePercentile("p90", "90th percentile pause", "The 90th percentile of the pauses"),
	pausePercentile("p99", "99th percentile pause", "The 99th percentile of the pauses"),
	{"pause_max_ms", "Longest pause", millis, AfterWarmup, "The longest pause of any kind. 0 without pauses."},
	mmu(10), mmu(100), mmu(1000), bmu(10), bmu(100), bmu(1000),
	{"peak_footprint_bytes", "Peak footprint", size, AfterWarmup,
		"The most regions in use, in bytes. Room borrowed during a pause does not count."},
	{"plab_waste_bytes", "PLAB waste", size, AfterWarmup,
		"Space taken for copies that holds none: `wasted` + `unused` + `region_end_waste`."},
	{"plab_waste_percent", "PLAB waste", percent, AfterWarmup,
		"The share of the space taken for copies that holds none."},
	{"alignment_padding_bytes", "alignment padding", size, AfterWarmup, "Space spent on aligning survivors."},
	{"floating_garbage_mean_bytes", "floating garbage mean", size, AfterWarmup,
		"Unreachable bytes still held after an average pause. It needs the census."},
	{"floating_garbage_peak_bytes", "floating garbage peak", size, AfterWarmup,
		"The most unreachable bytes that any pause left in the heap. It needs the census."},
	{"numa_placement_percent", "numa placement", percent, WholeRun,
		"Requests for a region that got the NUMA node they asked for, as HotSpot counts them. It needs more than " +
			"one node."},
	{"numa_locality_percent", "numa locality", percent, WholeRun,
		"Slow-path copies that came from the worker's own NUMA node, as HotSpot counts them. It needs more than one " +
			"node."},

	{"gc_cpu_ms", "Total GC cost", millis, AfterWarmup,
		"All GC work: that of every worker in the pauses, that beside the program, and the barriers."},
	{"concurrent_marked_bytes", "Marked concurrently", size, AfterWarmup, "Bytes marked beside the mutator."},
	{"cards_scanned", "Cards scanned", count, AfterWarmup,
		"Remembered cards that the collector scanned. It needs a workload with pointers."},
	{"barrier_stores", "Barrier stores", count, AfterWarmup,
		"Stores that went through the write barrier. It needs a workload with pointers, other than a recording."},
	{"peak_committed_bytes", "Peak heap size", size, AfterWarmup, "The largest that the heap became."},
	{"final_committed_bytes", "Final heap size", size, WholeRun, "The size of the heap at the end."},
	{"pause_count", "Pauses", count, WholeRun, "How often the program was stopped, by pauses of every kind."},
	{"whole_heap_pauses", "Collections of the whole heap", count, WholeRun,
		"Pauses that collected the whole heap, such as full and global collections."},
	{"copied_bytes", "Copied in all", size, WholeRun,
		"Live bytes that were moved, by evacuation or by compaction. Copying is most of what a pause costs."},
	{"promoted_early_bytes", "Promoted early", size, WholeRun,
		"Copied to the old generation only because survivor space was full, in mixed pauses too."},
	{"direct_to_old_bytes", "Copied directly to old", size, WholeRun,
		"Copied to the old generation one object at a time, because the PLAB was too small for them."},
	{"overflowed_sets", "Overflowed remembered sets", count, WholeRun,
		"How often a region's remembered set outgrew its limit. It needs a workload with pointers."},
	{"fragmentation_percent", "Fragmentation", percent, AfterWarmup,
		"The share of the heap that held no object and yet could not take the allocation that caused a pause, on " +
			"average. It needs a collector that measures it, such as mark-sweep, and a workload that is no recording."},
	{"dead_survivor_bytes", "Dead survivors", size, WholeRun,
		"Already dead when a pause copied them or kept them in place: dead objects in regions that it did not " +
			"collect still led to them (nepotism). It needs a recording with pointers."},
	{"mean_footprint_bytes", "Mean footprint", size, AfterWarmup,
		"The regions in use, in bytes, averaged over the time between pauses."},
	{"allocation_stalls", "Allocation stalls", count, WholeRun,
		"How often a thread had to wait for the collector to free memory beside it."},
	{"stall_ms", "Time in stalls", millis, WholeRun, "The time of those waits, summed over the threads."},
	{"longest_stop_ms", "Longest pause or stall", millis, AfterWarmup,
		"The longest that the program stood still, in a pause or an allocation stall."},
	{"minor_cycles", "Minor cycles", count, WholeRun,
		"Completed collections of the young generation alone. It needs a collector such as ZGC."},
	{"major_cycles", "Major cycles", count, WholeRun,
		"Completed collections of both generations. It needs a collector such as ZGC."},
})

const kindPrefix = "pauses_"

func kindFigures(kinds []sim.PauseKind) []Figure {
	var counts []Figure
	for _, kind := range kinds {
		name := string(kind)
		counts = append(counts, Figure{kindPrefix + name, name + " pauses", count, WholeRun,
			"The number of " + name + " pauses."})
	}
	return counts
}

func pausePercentile(name, title, what string) Figure {
	return Figure{"pause_" + name + "_ms", title, millis, AfterWarmup,
		what + ", by nearest rank, all kinds together. 0 without pauses."}
}

func mmu(window int) Figure {
	return utilization("mmu", window, "Minimum mutator utilisation, from 0 to 1: the least share of any %d ms that "+
		"pauses and stalls left to the program.")
}

func bmu(window int) Figure {
	return utilization("bmu", window, "Bounded mutator utilisation, from 0 to 1: the least share of any %d ms or "+
		"longer that pauses and stalls left to the program.")
}

func utilization(name string, window int, help string) Figure {
	title := fmt.Sprintf("%s at %d ms (share of window)", strings.ToUpper(name), window)
	return Figure{fmt.Sprintf("%s_%dms", name, window), title, count, AfterWarmup, fmt.Sprintf(help, window)}
}

// Figures returns every figure, and last the count of each of the given kinds of pause that has
// none among those.
func Figures(kinds ...sim.PauseKind) []Figure {
	all := slices.Clone(figures)
	for _, figure := range kindFigures(kinds) {
		if !slices.Contains(all, figure) {
			all = append(all, figure)
		}
	}
	return all
}

// Describe returns the figure of the given name. One that is not known is a plain number.
func Describe(name string) Figure {
	if i := slices.IndexFunc(figures, func(f Figure) bool { return f.Name == name }); i >= 0 {
		return figures[i]
	}
	if kind, ok := strings.CutPrefix(name, kindPrefix); ok {
		return kindFigures([]sim.PauseKind{sim.PauseKind(kind)})[0]
	}
	return Figure{Name: name, Title: strings.ReplaceAll(name, "_", " ")}
}

// Spell returns a value of the figure for people, with its unit.
func (f Figure) Spell(value float64) string {
	suffix := ""
	if f.Unit == percent {
		suffix = "%"
	}
	switch {
	case f.Unit == size:
		return units.Bytes(math.Round(value)).Rounded()
	case f.Unit == millis:
		return prose.Duration(units.Millis(value))
	case value >= 1000:
		return prose.Number(int64(math.Round(value))) + suffix
	}
	return strconv.FormatFloat(value, 'g', 3, 64) + suffix
}
