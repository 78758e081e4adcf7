package fit

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/internal/observe/report"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// How far a figure may be from the log's, as a share of it, and still count as reproduced.
const (
	// closeTolerance is for the number of pauses and for the live set, on which all else depends.
	closeTolerance = 0.2
	usualTolerance = 0.3
)

// row compares one figure of the log with the scenario's.
type row struct {
	// title is indented if the row is a part of the one above.
	title             string
	unit              sim.Unit
	logged, simulated float64
	// tolerance is a share of the logged value, and slack a difference that the log could not show.
	tolerance, slack float64
	// unchecked, unless it is empty, says why the two cannot be compared.
	unchecked string
	// supports names the figures of a run that rest on this row.
	supports []string
}

func compare[T int | float64 | units.Bytes | units.Millis](title string, unit sim.Unit, logged, simulated T) row {
	return row{
		title: title, unit: unit, logged: float64(logged), simulated: float64(simulated), tolerance: usualTolerance,
	}
}

func counts(title string, logged, simulated int) row { return compare(title, "", logged, simulated) }

func sizes(title string, logged, simulated units.Bytes) row {
	return compare(title, sim.UnitBytes, logged, simulated)
}

func times(title string, logged, simulated units.Millis) row {
	return compare(title, sim.UnitMillis, logged, simulated)
}

func (r row) closely() row {
	r.tolerance = closeTolerance
	return r
}

func (r row) within(slack float64) row {
	r.slack = slack
	return r
}

// under returns the row with more figures that rest on it.
func (r row) under(figures ...string) row {
	r.supports = slices.Concat(r.supports, figures)
	return r
}

// unless returns the row as unchecked, if there is a reason.
func (r row) unless(reason string) row {
	r.unchecked = cmp.Or(r.unchecked, reason)
	return r
}

// passed allows a count to be one off, since a run may end just before or after an event. But none is not one.
func (r row) passed() bool {
	miss := math.Abs(r.simulated - r.logged)
	oneOff := r.unit == "" && miss <= 1 && min(r.logged, r.simulated) > 0
	return r.unchecked == "" && (miss <= max(r.tolerance*r.logged, r.slack) || oneOff)
}

// fault says why the row did not pass.
func (r row) fault() string {
	spell := report.Figure{Unit: r.unit}.Spell
	return cmp.Or(r.unchecked,
		fmt.Sprintf("%s: %s against the log's %s", strings.TrimSpace(r.title), spell(r.simulated), spell(r.logged)))
}

// The figures that rest on several rows.
var (
	// workFigures add up copying and marking of every kind, which no log states as one number.
	workFigures = []string{"copied_bytes", "mark_cons", "gc_cpu_ms"}
	timeFigures = []string{"total_pause_ms", "measured_pause_ms", "measured_ms", "gc_percent", "pause_p50_ms"}
	tailFigures = []string{
		"pause_p90_ms", "pause_p99_ms", "pause_max_ms",
		"mmu_10ms", "bmu_10ms", "mmu_100ms", "bmu_100ms", "mmu_1000ms", "bmu_1000ms",
	}
)

func countFigure(kind sim.PauseKind) string { return "pauses_" + string(kind) }

// checker makes the rows for the totals of one trial.
type checker struct {
	*model
	got totals
	// estimated is the reason not to trust a figure that excerpts are too short for, or "".
	estimated string
}

// check compares a trial's totals with the log's. Every figure rests on the first row.
func (m *model) check(t trial, got totals) []row {
	c := checker{model: m, got: got}
	if t.sampled > 0 {
		c.estimated = "the log is too long for a run of the whole scenario to check that; fit on fewer of its files"
	}
	var rows []row
	if live := m.liveRows(t.workload); m.isZGC() {
		rows = slices.Concat(c.cycleRows(), c.relocationRows(), live, c.heapRows(), c.stopRows())
	} else {
		rows = slices.Concat(c.pauseRows(), c.copyRows(), c.oldRows(), live, c.heapRows(), c.timeRows())
	}
	for _, r := range rows[1:] {
		rows[0] = rows[0].under(r.supports...)
	}
	return rows
}

func (c checker) kindRow(title string, kind sim.PauseKind) row {
	return counts(title, c.real.pauses[kind], c.got.pauses[kind]).under(countFigure(kind))
}

func (c checker) pauseRows() []row {
	all := counts(wordsOf(c.log.Collector).evacuations, c.real.evacuations(), c.got.evacuations()).closely()
	rows := []row{all.under(countFigure(c.log.Collector.Young))}
	if c.log.Collector == gclog.G1 {
		mixed := c.kindRow("  mixed", sim.Mixed).under(workFigures...).unless(c.estimated)
		if c.real.pauses[sim.Mixed]+c.got.pauses[sim.Mixed] > 0 {
			rows = append(rows, c.kindRow("  young", sim.Young))
		}
		rows = append(rows, mixed)
	}
	return append(rows, sizes("allocated", c.real.allocated, c.got.allocated).under("bytes_allocated"))
}

func (c checker) copyRows() []row {
	words, unknown := wordsOf(c.log.Collector), ""
	if c.basis == gclog.FromHeap && c.real.evacuations() > 0 {
		unknown = "the log does not show the bytes copied, on which the length of a pause depends"
	}
	rough := func(title string, exact gclog.Basis) string {
		if c.basis < exact {
			return title + " (rough)"
		}
		return title
	}
	copied := sizes(rough("copied", gclog.Exact), c.real.copied(), c.got.copied()).under(workFigures...).unless(unknown)
	// A difference that is lost in the log's rounding, or small beside the heap, says nothing against the times.
	const unnoticed = 20 // as a divisor of the heap
	if unknown != "" || math.Abs(copied.simulated-copied.logged) > float64(max(c.rounding(), c.jvm.Peak/unnoticed)) {
		copied = copied.under(timeFigures...).under(tailFigures...)
	}
	survived := sizes(rough("  "+words.survived, gclog.FromAges), c.real.survived, c.got.survived).unless(unknown)
	promoted := sizes(rough("  "+words.promoted, gclog.Exact), c.real.promoted, c.got.promoted).unless(unknown)
	if c.log.Collector == gclog.Balanced {
		return []row{copied.under("survivor_bytes"), survived, promoted}
	}
	return []row{copied, survived.under("survivor_bytes"), promoted.under("promoted_bytes")}
}

// rounding is a total of bytes copied that is lost where a log counts whole regions.
func (m *model) rounding() units.Bytes {
	if m.basis == gclog.Exact {
		return m.jvm.RegionSize
	}
	const regionsInPause = 0.25
	return units.Bytes(regionsInPause * float64(m.real.evacuations()) * float64(m.jvm.RegionSize))
}

// oldRows are on the collection of old objects, and on what brings it about.
func (c checker) oldRows() []row {
	cycles := counts("marking cycles", c.real.cycles, c.got.cycles).under("concurrent_cycles")
	var rows []row
	switch c.log.Collector {
	case gclog.G1:
		rows = []row{cycles, c.kindRow("remark pauses", sim.Remark), c.kindRow("cleanup pauses", sim.Cleanup)}
	case gclog.Balanced:
		rows = []row{cycles, c.kindRow("mark increments", sim.MarkIncrement)}
	}
	full := c.log.Collector.Full
	rows = append(rows,
		c.kindRow(string(full)+" collections", full).under("whole_heap_pauses").under(workFigures...),
		counts("failed evacuations", c.real.failures, c.got.failures).under("evacuation_failures"))
	for i := range rows {
		rows[i] = rows[i].unless(c.estimated)
	}
	marked := sizes("marked in cycles", 0, 0).under("mark_cons", "gc_cpu_ms")
	if c.real.cycles+c.got.cycles > 0 || c.estimated != "" {
		rows = append(rows, marked.unless("no log shows how much a marking cycle marks"))
	}
	var logged, simulated int
	for _, kind := range c.log.Collector.Kinds {
		logged, simulated = logged+c.real.pauses[kind], simulated+c.got.pauses[kind]
	}
	return append(rows, counts("pauses of all kinds", logged, simulated).closely().under("pause_count"))
}

// leastHeap stands among the figures for the least heap in which the program completes.
const leastHeap = "min_heap_bytes"

func (c checker) heapRows() []row {
	var rows []row
	// A stray region or two is the rounding of a log that does not count humongous objects itself.
	if max(c.real.humongous, c.got.humongous) > units.Bytes(negligibleHumongous*c.length)+2*c.jvm.RegionSize {
		humongous := sizes("humongous bytes", c.real.humongous, c.got.humongous)
		rows = append(rows, humongous.under(leastHeap, "concurrent_cycles", "peak_footprint_bytes"))
	}
	largest := sizes("largest heap", c.real.committed, c.got.committed).under("peak_committed_bytes")
	if c.jvm.InitialHeap == 0 {
		largest = largest.under("final_committed_bytes")
	}
	fullest := sizes("fullest heap", c.real.fullest, c.got.fullest).under("peak_footprint_bytes")
	return append(rows, fullest.unless(c.estimated), largest)
}

// untimed is the reason not to check a figure that needs the time between pauses, or "".
func (c checker) untimed() string {
	if c.intervals[0].Timed {
		return ""
	}
	return "the log has no time stamps"
}

func (t totals) percentOfTime(part units.Millis) float64 {
	return 100 * float64(part) / float64(max(t.elapsed, 1e-9))
}

func (c checker) timeRows() []row {
	return slices.Concat([]row{
		times("total pause time", c.real.paused, c.got.paused).
			under("total_pause_ms", "measured_pause_ms", "gc_cpu_ms"),
		compare("share of time in pauses", sim.UnitPercent, c.real.percentOfTime(c.real.paused),
			c.got.percentOfTime(c.got.paused)).under("gc_percent").unless(c.untimed()),
		times("time in all", c.real.elapsed, c.got.elapsed).under("measured_ms").unless(c.untimed()),
	}, c.percentileRows(), c.windowRows("paused"))
}

func (c checker) percentileRows() []row {
	logged, simulated := sortedLengths(c.real.timeline), sortedLengths(c.got.timeline)
	percentile := func(title string, percent float64) row {
		return times(title, report.Percentile(logged, percent), report.Percentile(simulated, percent))
	}
	return []row{
		percentile("median pause", 50).under("pause_p50_ms"),
		percentile("p90 pause", 90).under("pause_p90_ms").unless(c.estimated),
		percentile("p99 pause", 99).under("pause_p99_ms").unless(c.estimated),
		percentile("longest pause", 100).under("pause_max_ms").unless(c.estimated),
	}
}

// windowRows are on the most time that the program lost in a window of each length.
func (c checker) windowRows(how string) []row {
	worst := func(length string, window units.Millis) row {
		lost := func(t totals) units.Millis {
			return min(window, t.elapsed) * units.Millis(1-t.timeline.MMU(window))
		}
		return times("most "+how+" in "+length, lost(c.real), lost(c.got)).unless(c.estimated).unless(c.untimed())
	}
	return []row{
		worst("10 ms", 10).under("mmu_10ms", "bmu_10ms"),
		worst("100 ms", 100).under("mmu_100ms", "bmu_100ms", "bmu_10ms"),
		worst("1 s", 1000).under("mmu_1000ms", "bmu_1000ms"),
	}
}

func sortedLengths(t report.Timeline) []units.Millis {
	lengths := make([]units.Millis, len(t.Pauses))
	for i, pause := range t.Pauses {
		lengths[i] = pause.Length
	}
	slices.Sort(lengths)
	return lengths
}
