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
	for _, line := range [][2]string{
		{"Time", s.timeText()},
		{"Causes", s.causesText()},
		{"Marking", prose.Count(s.ConcurrentCycles, "concurrent cycle") + "; " + prose.Count(s.EvacuationFailures, "evacuation failure")},
		{"Allocated", "about " + s.Allocated.Rounded() + rateText(s.AllocationRate)},
		{"Promoted", s.about("promoted_bytes") + s.Promoted.Rounded() + " in young pauses" + rateText(s.PromotionRate)},
		{"Also copied", s.copiedText()},
		{"Live set", s.LiveSet.text()},
		{"Left out", s.leftOutText()},
	} {
		if line[1] != "" {
			out.WriteString(prose.Wrap(fmt.Sprintf("  %-13s", line[0]), line[1], textWidth))
		}
	}
	s.writeSurvival(&out)
	_, err := io.WriteString(w, out.String())
	return err
}

func (s Summary) title() string {
	title := "G1"
	if s.JDK != "" {
		title += " on JDK " + s.JDK
	}
	title += ", " + s.Heap.Rounded() + " heap"
	if s.RegionSize > 0 {
		title += " in regions of " + s.RegionSize.Rounded()
	}
	if s.Runs > 1 {
		title += ", " + prose.Count(s.Runs, "JVM run")
	}
	return title
}

func (s Summary) writePauses(out io.Writer) {
	const row = "  %-8s %8s %11s %11s %11s %11s %11s\n"
	write := func(name string, count int, t Spread) {
		fmt.Fprintf(out, row, name, prose.Number(count), prose.Duration(t.Total), prose.Duration(t.P50),
			prose.Duration(t.P90), prose.Duration(t.P99), prose.Duration(t.Max))
	}
	fmt.Fprintf(out, row, "pause", "count", "total", "median", "p90", "p99", "longest")
	all := 0
	for _, kind := range kinds {
		if all += s.Pauses[kind]; s.Pauses[kind] > 0 {
			write(string(kind), s.Pauses[kind], s.PauseTimes[kind])
		}
	}
	write("all", all, s.Spread)
}

func (s Summary) timeText() string {
	if s.Measured == 0 {
		return "unknown, and so are the rates: that takes two pauses and a time decorator"
	}
	return fmt.Sprintf("%s from the first pause to the last, %s of it paused", prose.Duration(s.Measured), prose.Percent(s.GCPercent/100))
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

func (s Summary) copiedText() string {
	if s.Survived == nil {
		return ""
	}
	text := s.about("survivor_bytes") + s.Survived.Rounded() + " to survivor regions"
	if s.OldMoved != nil && s.Pauses[sim.Mixed] > 0 {
		text += ", " + s.OldMoved.Rounded() + " to old regions in mixed pauses"
	}
	return text
}

func (l *LiveSet) text() string {
	switch {
	case l == nil:
		return ""
	case l.After == sim.Full:
		return fmt.Sprintf("%s (median after %s; peak %s)", l.Median.Rounded(), prose.Count(l.Samples, "full collection"), l.Peak.Rounded())
	case l.After == sim.Mixed:
		return fmt.Sprintf("at most %s (median after %s of mixed pauses; peak %s)", l.Median.Rounded(), prose.Count(l.Samples, "round"), l.Peak.Rounded())
	}
	return fmt.Sprintf("at most %s (the peak after young pauses; no mixed or full collection shows how much of it is garbage)", l.Peak.Rounded())
}

func (s Summary) leftOutText() string {
	if s.Unread+s.Unfinished == 0 {
		return ""
	}
	return prose.Count(s.Unread, "pause line") + " not understood, " + prose.Count(s.Unfinished, "pause") + " with no end"
}

func (s Summary) writeSurvival(out io.Writer) {
	if len(s.Survival) == 0 {
		fmt.Fprintln(out, "\n  Survival by age needs -Xlog:gc*,gc+age=trace (JDK 8: -XX:+PrintTenuringDistribution).")
		return
	}
	const row = "  %-8s %13s %11s\n"
	fmt.Fprintf(out, "\n"+row, "age", "met a pause", "survived")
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
