package gclog

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// textWidth is the most columns that a line takes.
const textWidth = 100

// WriteJSON writes the summary as one indented object.
func (s Summary) WriteJSON(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(s)
}

// WriteText writes the summary for a person to read.
func (s Summary) WriteText(w io.Writer) error {
	var out strings.Builder
	fmt.Fprintf(&out, "%s\n\n", s.title())
	s.writePauses(&out)
	out.WriteString("\n")
	for _, line := range s.lines() {
		if line[1] != "" {
			out.WriteString(prose.Wrap(fmt.Sprintf("  %-13s", line[0]), line[1], textWidth))
		}
	}
	s.writeSurvival(&out)
	_, err := io.WriteString(w, out.String())
	return err
}

// lines returns the labelled lines below the table. One with no text is left out.
func (s Summary) lines() [][2]string {
	if s.ZGCSummary != nil {
		return s.zgcLines()
	}
	return [][2]string{
		{"No memory", s.outOfMemoryText()},
		{"Machine", s.machineText()},
		{"Time", s.timeText()},
		{"Causes", s.causesText()},
		s.markingLine(),
		{"Allocated", s.sizeText("bytes_allocated", s.Allocated, rateText(s.AllocationRate))},
		{"Promoted", s.sizeText("promoted_bytes", s.Promoted, " in young pauses"+rateText(s.PromotionRate))},
		s.copiedLine(),
		{"Regions", s.regionsText()},
		{"Live set", s.liveSetText()},
		{"Left out", s.leftOutText()},
	}
}

func (s Summary) title() string {
	title := s.collector.Title
	if version := cmp.Or(s.JDK, s.OpenJ9); version != "" {
		title += " on " + s.collector.product + " " + version
	}
	if s.Heap > 0 {
		title += ", " + s.Heap.Rounded() + " heap"
	}
	if s.Heap > 0 && s.MaxHeap > s.Heap {
		title += " (limit " + s.MaxHeap.Rounded() + ")"
	}
	if s.ZGCSummary != nil && s.SoftMaxHeap > 0 && s.SoftMaxHeap < s.MaxHeap {
		title += ", soft limit " + s.SoftMaxHeap.Rounded()
	}
	if s.RegionSize > 0 {
		title += " in regions of " + s.RegionSize.Rounded()
	}
	if s.Runs > 1 {
		title += ", " + prose.Count(s.Runs, "JVM run")
	}
	return title
}

func (s Summary) writePauses(out io.Writer) {
	width, heading, sum := 8, "pause", "all"
	if s.ZGCSummary != nil {
		width, heading, sum = len("allocation stall"), "", "all pauses"
	}
	for _, kind := range s.collector.Kinds {
		width = max(width, len(kind))
	}
	const row = "  %-*s %8s %11s %11s %11s %11s %11s\n"
	write := func(name string, count int, t Spread) {
		if count == 0 {
			fmt.Fprintf(out, "  %-*s %8d\n", width, name, count)
			return
		}
		fmt.Fprintf(out, row, width, name, prose.Number(count), prose.Duration(t.Total), prose.Duration(t.P50),
			prose.Duration(t.P90), prose.Duration(t.P99), prose.Duration(t.Max))
	}
	fmt.Fprintf(out, row, width, heading, "count", "total", "median", "p90", "p99", "longest")
	all := 0
	for _, kind := range s.collector.Kinds {
		if all += s.Pauses[kind]; s.Pauses[kind] > 0 {
			write(string(kind), s.Pauses[kind], s.PauseTimes[kind])
		}
	}
	if s.Spread != nil {
		write(sum, all, *s.Spread)
	}
	if s.ZGCSummary != nil {
		s.writeCycles(write)
	}
}

func (s Summary) timeText() string {
	if s.Measured == 0 {
		return "unknown, and so are the rates: that takes " + s.collector.timeNeeds
	}
	return fmt.Sprintf("%s from the first pause to the last, %s of it paused",
		prose.Duration(s.Measured), prose.Percent(s.GCPercent/100))
}

func (s Summary) causesText() string {
	causes := slices.SortedFunc(maps.Keys(s.Causes), func(a, b string) int {
		return cmp.Or(s.Causes[b]-s.Causes[a], cmp.Compare(a, b))
	})
	for i, cause := range causes {
		causes[i] = prose.Number(s.Causes[cause]) + " " + strings.TrimPrefix(cause, "g1 ")
	}
	return strings.Join(causes, ", ")
}

func rateText(rate units.Bytes) string {
	if rate == 0 {
		return ""
	}
	return ", at " + rate.Rounded() + "/s"
}

func (s Summary) about(key string) string {
	if slices.Contains(s.Estimated, key) {
		return "about "
	}
	return ""
}

// sizeText is empty if the log does not have the figure.
func (s Summary) sizeText(key string, size *units.Bytes, after string) string {
	if size == nil {
		return ""
	}
	return s.about(key) + size.Rounded() + after
}

func (s Summary) markingLine() [2]string {
	failures := "the log does not show " + s.collector.failure + "s"
	if s.EvacuationFailures != nil {
		failures = s.about("evacuation_failures") + prose.Count(*s.EvacuationFailures, s.collector.failure)
	}
	if s.collector.cycle == "" {
		return [2]string{"Failures", failures}
	}
	return [2]string{"Marking", prose.Count(s.ConcurrentCycles, s.collector.cycle) + "; " + failures}
}

func (s Summary) copiedLine() [2]string {
	if s.EdenCopied != nil {
		sources := fmt.Sprintf(": %s from eden, %s from other regions", s.EdenCopied.Rounded(), s.OtherCopied.Rounded())
		return [2]string{"Copied", s.sizeText("survivor_bytes", s.Survived, sources)}
	}
	destinations := " " + s.collector.survivors
	if s.OldMoved != nil && s.Pauses[s.collector.Reclaiming] > 0 {
		destinations += ", " + s.OldMoved.Rounded() + " to old regions in mixed pauses"
	}
	return [2]string{"Also copied", s.sizeText("survivor_bytes", s.Survived, destinations)}
}

func (s Summary) regionsText() string {
	var parts []string
	if s.OtherRegions != nil {
		parts = append(parts, s.about("other_regions")+prose.Number(*s.OtherRegions)+" collected besides eden")
	}
	if s.Overflowed != nil {
		parts = append(parts, fmt.Sprintf("at most %s overflowed and %s stable at a time", prose.Number(*s.Overflowed),
			prose.Number(*s.Stable)))
	}
	return strings.Join(parts, "; ")
}

func (s Summary) outOfMemoryText() string {
	switch {
	case s.Unsatisfied > 0:
		return "no collection could make room for " + prose.Count(s.Unsatisfied, "allocation")
	case s.Outcome == sim.OutOfMemory:
		return "the JVM ran out of memory, so the program needs more than this heap"
	}
	return ""
}

func (s Summary) machineText() string {
	var parts []string
	if s.Machine.Memory > 0 {
		parts = append(parts, s.Machine.Memory.Rounded())
	}
	if s.Machine.Processors > 0 {
		parts = append(parts, prose.Count(s.Machine.Processors, "processor"))
	}
	return strings.Join(parts, ", ")
}

func (s Summary) liveSetText() string {
	l, c := s.LiveSet, s.collector
	if l == nil {
		return ""
	}
	median, peak, doubt := l.Median.Rounded(), l.Peak.Rounded(), c.noRound+" shows how much of it is garbage"
	switch {
	case l.After == c.Full:
		return fmt.Sprintf("%s (median after %s; peak %s)", median,
			prose.Count(l.Samples, string(c.Full)+" collection"), peak)
	case l.After == c.Reclaiming:
		return fmt.Sprintf("at most %s (median after %s of %s; peak %s)", median, prose.Count(l.Samples, "round"),
			c.round, peak)
	case l.outgrown:
		doubt = "old objects were last collected before the heap grew to that"
	}
	return fmt.Sprintf("at most %s (the peak after %s pauses; %s)", peak, c.Young, doubt)
}

func (s Summary) leftOutText() string {
	if s.Unread+s.Unfinished == 0 {
		return ""
	}
	return prose.Count(s.Unread, "pause line") + " not understood, " +
		prose.Count(s.Unfinished, "pause") + " with no end"
}

func (s Summary) writeSurvival(out io.Writer) {
	if len(s.Survival) == 0 {
		fmt.Fprintln(out, "\n  "+s.collector.agesAdvice)
		return
	}
	const row = "  %-8s %13s %11s\n"
	met := "met a pause"
	if s.ZGCSummary != nil {
		met = "met a cycle"
	}
	fmt.Fprintf(out, "\n"+row, "age", met, "survived")
	for age, step := range s.Survival {
		name := fmt.Sprint(age)
		if age == 0 {
			name = "eden"
		}
		if step.Met > 0 {
			fmt.Fprintf(out, row, name, step.Met.Rounded(), prose.Percent(step.Rate()))
		}
	}
}
