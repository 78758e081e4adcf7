package fit

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/regionsim/regionsim/internal/base/textio"
	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/internal/jvm/gclog/logfile"
	"github.com/regionsim/regionsim/internal/observe/report"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/zgc"
	"github.com/regionsim/regionsim/units"
)

// A trial under ZGC writes its log and reads it back, so that both sides of the check are counted by the same code.

func (m *model) isZGC() bool { return m.log.Collector == gclog.ZGC }

// zgcLevels returns the most that was alive at each young collection. A major cycle shows exactly how much.
func zgcLevels(edens []gclog.Eden) []level {
	bounds := gclog.ZLiveLevels(edens)
	levels := make([]level, len(bounds))
	for i, bound := range bounds {
		levels[i] = level{clock: float64(bound.Clock), total: float64(bound.Bytes)}
		if bound.Exact {
			levels[i].evidence = afterFull
		}
		if !edens[i].PromotesAll {
			levels[i].request = requestOfCycle(edens[i].Cycle)
		}
	}
	return withoutStartUp(levels, bounds[len(bounds)-1].Clock)
}

// requestOfCycle returns what the scenario must ask for in place of a cycle that no director started.
func requestOfCycle(c *gclog.Cycle) sim.Scope {
	if slices.Contains([]string{"warmup", "proactive", "timer", "high usage"}, c.Cause) {
		return ""
	}
	switch trigger := (&gclog.Pause{Cause: c.Cause}).Trigger(); {
	case trigger == gclog.ByAllocation, trigger == gclog.UnknownTrigger:
		return ""
	case !c.Major:
		return sim.CollectYoung
	case trigger == gclog.ByRequest:
		return sim.CollectGlobal
	}
	return sim.CollectConcurrent
}

// duringLastCycle returns about what the program allocated from the last young mark start to the end of the log.
func duringLastCycle(run gclog.Run) units.Bytes {
	edens := run.Edens()
	last := edens[len(edens)-1]
	if !last.Timed {
		return 0
	}
	return min(last.Eden, units.Bytes(float64(gclog.EdenRate(edens))*float64(run.Timeline().End-last.Start)/1000))
}

// mostJitter is the largest that a scenario may have, in percent.
const mostJitter = 100

// retuneZGC first matches the number of cycles, by the scatter that the director allows for. A scenario's pace
// and survival are smoother than a program's, so it needs more than the scatter of the log's own times. What ZGC
// copies depends on how the survivors lie in their pages, so survival then follows what it marks.
func (m *model) retuneZGC(t tuning, s totals) tuning {
	got, want := s.youngCollections, m.real.youngCollections
	if distance(got, want) > cycleSlack && max(got-want, want-got) > 1 {
		const least = 10 // so that there is something to scale
		was := t.jitter
		t.jitter = math.Round(min(mostJitter, max(0, (was+least)*math.Pow(correction(got, want), 3)-least)))
		if t.jitter != was {
			return t
		}
	}
	marked := nudge(s.marked, m.real.marked, copiedSlack)
	t.survival, t.tenure = bounded(t.survival*marked, 1, maxScaling), bounded(t.tenure*marked, 1, maxScaling)
	return t
}

// cycleTotals are the [totals] that only ZGC has.
type cycleTotals struct {
	youngCollections, minors, majors, stalls int
	// marked is what the young collections found alive.
	marked, oldMoved units.Bytes
	// stalled is summed over the threads, and stopped is the time in which any was paused or stalled.
	// Working is the length of the concurrent phases, times their workers.
	stalled, stopped, longestStop, working units.Millis
}

func (t *cycleTotals) addScaled(part cycleTotals, times float64) {
	count := func(n int) int { return int(math.Round(times * float64(n))) }
	t.youngCollections += count(part.youngCollections)
	t.minors, t.majors, t.stalls = t.minors+count(part.minors), t.majors+count(part.majors), t.stalls+count(part.stalls)
	t.marked += units.Bytes(times * float64(part.marked))
	t.oldMoved += units.Bytes(times * float64(part.oldMoved))
	t.stalled += units.Millis(times) * part.stalled
	t.stopped += units.Millis(times) * part.stopped
	t.working += units.Millis(times) * part.working
}

func totalsOfCycles(run gclog.Run) totals {
	t := newTotals()
	for i := range run.Pauses {
		t.pauses[run.Pauses[i].Kind]++
		t.paused += run.Pauses[i].Duration
	}
	for i := range run.Cycles {
		switch c := &run.Cycles[i]; {
		case c.Ended && c.Major:
			t.majors++
		case c.Ended:
			t.minors++
		}
	}
	for _, c := range run.Collections() {
		t.addCollection(c)
	}
	for _, stall := range run.Stalls {
		if !stall.Relocation {
			t.stalls, t.stalled = t.stalls+1, t.stalled+stall.Duration
		}
	}
	t.cycles, t.timeline = t.majors, run.Timeline()
	t.elapsed = t.timeline.End - t.timeline.Start
	for _, stop := range t.timeline.Stops() {
		t.stopped, t.longestStop = t.stopped+stop.Length, max(t.longestStop, stop.Length)
	}
	return t
}

func (t *totals) addCollection(c *gclog.Collection) {
	if !c.Sized {
		return
	}
	t.committed, t.fullest = max(t.committed, c.Committed), max(t.fullest, c.Fullest)
	t.working += (c.Mark.Length + c.Rest + c.Relocate.Length) * units.Millis(max(1, c.Workers))
	if c.Old {
		t.oldMoved += c.Compacted
		return
	}
	t.youngCollections++
	t.allocated, t.marked = t.allocated+c.Eden, t.marked+c.Live
	t.survived, t.promoted = t.survived+c.Compacted, t.promoted+c.Promoted
}

// simulatedRun is a scenario's run as its log shows it.
type simulatedRun struct {
	gclog.Run
	// warm is the time of the first pause after the warm-up.
	warm units.Millis
}

// logOf runs a scenario. One that has more pauses than the given number counts as out of memory.
func logOf(ctx context.Context, s scenario.Scenario, mostPauses float64, progress func(float64)) (simulatedRun, error) {
	result := simulatedRun{warm: units.Millis(math.Inf(1))}
	run, err := s.NewRun()
	if err != nil {
		return result, err
	}
	var text bytes.Buffer
	writer := report.NewXlog(&text, run.Simulator, run.ReportOptions(), run.Simulator.Config())
	run.Simulator.Observe(func(p *sim.Pause) error {
		if progress(run.Progress()); p.Clock >= s.Warmup {
			result.warm = min(result.warm, p.Start)
		}
		if float64(p.ID) > mostPauses {
			return errThrashing
		}
		return writer.Observe(p)
	}, 0)
	summary, err := run.Execute(ctx)
	if result.OutOfMemory = errors.Is(err, errThrashing); result.OutOfMemory {
		return result, nil
	}
	if err = errors.Join(err, writer.Close()); err != nil || summary.Pauses[zgc.MarkStart] == 0 {
		return result, err
	}
	file, err := textio.NewReader("the scenario's log", &text)
	if err != nil {
		return result, err
	}
	log, err := logfile.Read(file)
	if err == nil {
		result.Run = log.Longest()
	}
	return result, err
}

func (r simulatedRun) afterWarmup() gclog.Run {
	warm := r.warm - stampStep
	r.Cycles = slices.DeleteFunc(slices.Clone(r.Cycles), func(c gclog.Cycle) bool { return c.Start < warm })
	r.Pauses = slices.DeleteFunc(slices.Clone(r.Pauses), func(p gclog.Pause) bool { return p.Start < warm })
	r.Stalls = slices.DeleteFunc(slices.Clone(r.Stalls), func(s gclog.Stall) bool { return s.Start < warm })
	return r.Run
}

func (m *model) simulateZGC(
	ctx context.Context, s scenario.Scenario, progress func(float64),
) (got, whole totals, err error) {
	const thrashing, fewest = 20, 1000 // times the log's pauses, and pauses
	run, err := logOf(ctx, s, float64(thrashing*len(m.log.Longest().Pauses)+fewest), progress)
	if err != nil {
		return got, whole, fmt.Errorf("running the fitted scenario: %w", err)
	}
	got, whole = totalsOfCycles(run.afterWarmup()), totalsOfCycles(run.Run)
	got.outOfMemory = run.OutOfMemory
	return got, whole, nil
}

// stampStep is that of a log's time stamps, and so the least time lost that it can place.
const stampStep units.Millis = 1

func (c checker) cycleRows() []row {
	pauses := []string{"pause_count"}
	var logged, simulated int
	for _, kind := range gclog.ZGC.Kinds {
		pauses = append(pauses, countFigure(kind))
		logged, simulated = logged+c.real.pauses[kind], simulated+c.got.pauses[kind]
	}
	return []row{
		counts("cycles", c.real.minors+c.real.majors, c.got.minors+c.got.majors).closely().under("concurrent_cycles"),
		counts("  minor", c.real.minors, c.got.minors).under("minor_cycles"),
		counts("  major", c.real.majors, c.got.majors).under("major_cycles").unless(c.estimated),
		counts("pauses", logged, simulated).closely().under(pauses...),
		sizes("allocated", c.real.allocated, c.got.allocated).under("bytes_allocated"),
	}
}

func (c checker) relocationRows() []row {
	relocated := func(t totals) units.Bytes { return t.copied() + t.oldMoved }
	return []row{
		sizes("marked in young pages", c.real.marked, c.got.marked).under("mark_cons", "gc_cpu_ms"),
		sizes("relocated or promoted", relocated(c.real), relocated(c.got)).under(workFigures...),
		sizes("  still young", c.real.survived, c.got.survived).under("survivor_bytes"),
		sizes("  promoted", c.real.promoted, c.got.promoted).under("promoted_bytes"),
		sizes("  within the old", c.real.oldMoved, c.got.oldMoved).under("old_moved_bytes").unless(c.estimated),
		times("time of the workers", c.real.working, c.got.working).under("gc_cpu_ms"),
	}
}

// stopFigures are of the time that the program loses, most of which is in stalls if it has any.
var stopFigures = []string{
	"allocation_stalls", "stall_ms", "gc_percent", "measured_ms", "longest_stop_ms",
	"mmu_10ms", "bmu_10ms", "mmu_100ms", "bmu_100ms", "mmu_1000ms", "bmu_1000ms",
}

func (c checker) stopRows() []row {
	// The time stalled decides between a program that keeps running and one that does not.
	rows := []row{
		counts("allocation stalls", c.real.stalls, c.got.stalls).under("allocation_stalls"),
		times("time in stalls", c.real.stalled, c.got.stalled).under(stopFigures...),
		compare("share of time stopped", sim.UnitPercent, c.real.percentOfTime(c.real.stopped),
			c.got.percentOfTime(c.got.stopped)).within(c.real.percentOfTime(stampStep)).
			under("gc_percent").unless(c.untimed()),
		times("time in all", c.real.elapsed, c.got.elapsed).under("measured_ms").unless(c.untimed()),
	}
	longest := times("longest pause or stall", c.real.longestStop, c.got.longestStop).under("longest_stop_ms")
	for _, r := range append([]row{longest.unless(c.estimated).unless(c.untimed())}, c.windowRows("stopped")...) {
		rows = append(rows, r.within(float64(stampStep)))
	}
	paused := times("total pause time", c.real.paused, c.got.paused)
	rows = append(rows, paused.under("total_pause_ms", "measured_pause_ms"))
	for _, r := range c.percentileRows() {
		rows = append(rows, r.unless(c.untimed()))
	}
	return rows
}

func (j *judge) decideCycles() {
	counted := []string{"minor_cycles", "major_cycles", "concurrent_cycles", "pause_count", "bytes_allocated"}
	for _, kind := range gclog.ZGC.Kinds {
		counted = append(counted, countFigure(kind))
	}
	j.decideFigures("the number of cycles", counted...)
	j.decideFigures("what cycles relocate", "survivor_bytes", "promoted_bytes", "old_moved_bytes")
	j.decideFigures("stalls, and the time that the program loses", stopFigures...)
	j.decideFigures("pause times, up to the longest",
		"total_pause_ms", "measured_pause_ms", "pause_p50_ms", "pause_p90_ms", "pause_p99_ms", "pause_max_ms")
}
