package fit

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"

	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// sheet is a scenario file that is written line by line, because its comments are half of its worth.
// Package text/template would keep the linker from dropping unused methods, which adds a megabyte to
// the static site.
type sheet struct{ bytes.Buffer }

func (s *sheet) line(format string, args ...any) { fmt.Fprintf(s, format+"\n", args...) }

func (s *sheet) lineIf(wanted bool, format string, args ...any) {
	if wanted {
		s.line(format, args...)
	}
}

func (f file) yaml() []byte {
	var s sheet
	s.line("# Made by `regionsim fit` from a real %s log. Ask \"what if\" with", f.Collector.Title)
	s.line("#   regionsim run FILE --jvm-flags %s", f.example())
	for _, note := range f.Notes {
		s.line("#\n%s", comment(note))
	}
	s.line("version: 1")
	s.line("collector: %s", f.Collector.Name)
	s.lineIf(f.JDK != 0, "jdk: %d", f.JDK)
	s.lineIf(f.Machine.Memory != 0 || f.Machine.Processors != 0, "machine:")
	s.lineIf(f.Machine.Memory != 0, "  memory: %s", f.Machine.Memory)
	s.lineIf(f.Machine.Processors != 0, "  processors: %d", f.Machine.Processors)
	s.line("jvm_flags: %s", f.Flags)
	s.lineIf(f.Warmup != 0, "warmup: %s", f.Warmup)
	if f.Fitted != nil {
		s.evidence(f.Fitted)
	}
	s.costs(f.Cost, f.Collector.Name)
	if f.Collector == gclog.ZGC {
		s.concurrentCosts(f.Cost)
	}
	s.line("\n# Shares are percent of the bytes, and lifetimes are bytes allocated. Sizes are stand-ins, since a")
	s.line("# log does not count objects.")
	s.line("workload:")
	s.lineIf(f.Threads > 1, "  threads: %d # as many as were stalled at one time", f.Threads)
	s.phases("  ", f.Phases)
	return s.Bytes()
}

func (f file) example() string {
	if f.Collector == gclog.ZGC {
		return "-XX:ConcGCThreads=2"
	}
	return "-Xmn64m"
}

func (s *sheet) evidence(f *scenario.Fitted) {
	s.line("\n# The ages, in bytes allocated, at which the log saw objects survive; the figures that reproduced the")
	s.line("# log, and so are the only ones that a run gives; and the questions that the scenario cannot answer.")
	s.line("fitted:")
	s.line("  logs: %s", list(f.Logs))
	s.line("  min_age: %s", f.MinAge)
	s.line("  max_age: %s", f.MaxAge)
	s.line("  figures: [%s]", strings.Join(f.Figures, ", "))
	s.lineIf(f.RanOut, "  ran_out: true")
	s.line("  unanswered:")
	for _, q := range f.Unanswered {
		s.line("    - about: %q", q.About)
		s.line("      because: %q", q.Because)
		s.lineIf(len(q.Figures) > 0, "      figures: [%s]", strings.Join(q.Figures, ", "))
		s.lineIf(q.HeapBelow != 0, "      heap_below: %s", q.HeapBelow)
		s.lineIf(q.HoldsLess, "      holds_less: true")
		s.lineIf(len(q.Unless) > 0, "      unless: %s", list(q.Unless))
	}
}

func (s *sheet) costs(c sim.CostModel, collector string) {
	rate := func(b units.Bytes) units.Bytes { return roundSize(float64(b)) }
	s.line("\n# From the log's own times. Rates are bytes a second, for one worker where they mark or copy.")
	s.line("cost:")
	s.line("  calibrated: true")
	s.line("  calibrated_for: %s", collector)
	s.line("  allocation_rate: %s", rate(c.AllocationRate))
	s.line("  mark_rate: %s", rate(c.MarkRate))
	s.line("  copy_rate: %s", rate(c.CopyRate))
	s.line("  pause_ms: %s", number(c.Pause))
	s.line("  region_ms: %s", number(c.Region))
	s.line("  marking_cpus: %.3g", c.MarkingCPUs)
	s.line("  jitter_percent: %.3g", c.JitterPercent)
	s.line("  object_ns: 0")
	s.line("  mark_object_ns: 0")
	s.line("  reference_ns: 0")
	s.line("  card_ns: 0")
	s.lineIf(len(c.Outliers) > 0, "  outliers: # pauses that took far longer than their work explains")
	for _, outlier := range c.Outliers {
		s.line("    - {every: %v, delay_ms: %s}", outlier.Every, number(outlier.Delay))
	}
}

func (s *sheet) concurrentCosts(c sim.CostModel) {
	s.line("  mark_roots_ms: %s", number(c.MarkRoots))
	s.line("  weak_roots_ms: %s", number(c.WeakRoots))
	s.line("  load_barrier_percent: %s", number(c.LoadBarrierPercent))
	s.lineIf(c.Startup > 0, "  startup_ms: %s", number(c.Startup))
	s.lineIf(c.Startup > 0, "  startup_size: %s", roundSize(float64(c.StartupSize)))
}

func (s *sheet) phases(indent string, phases []filePhase) {
	s.line("%sphases:", indent)
	within := indent + "    "
	for _, phase := range phases {
		s.line("%s  - name: %s", indent, phase.Name)
		s.lineIf(phase.Repeat != 0, "%srepeat: %d", within, phase.Repeat)
		if len(phase.Phases) > 0 {
			s.phases(within, phase.Phases)
			continue
		}
		s.line("%sallocate: %s", within, phase.Allocate)
		s.lineIf(phase.Collect != "", "%scollect: %s", within, phase.Collect)
		s.line("%spopulations:", within)
		for _, p := range phase.Populations {
			s.line("%s  - {name: %s, %s, size: %s, lifetime: %s}", within, p.Name, p.amount(), p.Size, p.Lifetime)
		}
	}
}

func (p population) amount() string {
	if p.Count != 0 {
		return fmt.Sprintf("count: %d", p.Count)
	}
	return "share: " + number(100*p.Share)
}

func comment(text string) string {
	const width = 98
	return "# " + strings.ReplaceAll(strings.TrimSpace(prose.Wrap("", text, width)), "\n", "\n# ")
}

func list(items []string) string {
	quoted := make([]string, len(items))
	for i, item := range items {
		quoted[i] = strconv.Quote(item)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

// number writes four digits, and no exponent.
func number[T ~float64](value T) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(float64(value), 'g', 4, 64), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}
