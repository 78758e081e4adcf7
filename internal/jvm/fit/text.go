package fit

import (
	"fmt"
	"io"
	"strings"

	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/internal/jvm/logged"
	"github.com/regionsim/regionsim/internal/observe/report"
)

// sentences collects those that apply.
type sentences []string

func (s *sentences) add(when bool, format string, args ...any) {
	if when {
		*s = append(*s, fmt.Sprintf(format, args...))
	}
}

// notes say where the scenario departs from the JVM.
func (m *model) notes(t trial) []string {
	notes := append(sentences{}, m.jvm.Notes...)
	notes.add(len(m.log.Runs) > 1, "The log has %d JVM runs, and this is the longest.", len(m.log.Runs))
	notes.add(m.jvm.Young == 0 && t.tuning.young > 0, "The young size is fixed at its mean, %s, because letting %s "+
		"choose it gave the wrong number of pauses.", t.tuning.young.Rounded(), m.log.Collector.Title)
	notes.add(t.tuning.jitter != m.cost.JitterPercent, "The director allows for cycles that scatter by %.0f%%, "+
		"because the log's %.0f%% gave the wrong number of them.", t.tuning.jitter, m.cost.JitterPercent)
	notes.add(m.log.RanOutOfMemory(), "The real JVM ran out of memory. The scenario has what fitted into its heap.")
	notes.add(m.inherited > 0, "The log starts with old objects in the heap, so a first phase fills the old "+
		"generation. Its pauses are not the log's.")
	notes.add(t.tuning.room < 1, "The live set is %.0f%% below the log's, because with all of it the scenario ran "+
		"out of room.", 100*(1-t.tuning.room))
	notes.add(m.log.Longest().JVM.Legacy, "The log is from JDK 7 or 8, and the simulator follows JDK 11.")
	notes.add(t.sampled > 0, "The log is long, so the scenario's figures are scaled up from excerpts of it, "+
		"with %s in all. `regionsim run` simulates the whole.",
		prose.Count(t.sampled, wordsOf(m.log.Collector).collection))
	return notes
}

// advice names the options that would give a better fit.
func (m *model) advice() []string {
	const guessedAges = " would show survival by age, which is now a guess."
	var advice sentences
	collector, hasAges := m.log.Collector, m.intervals.HaveAges()
	switch {
	case collector == gclog.Balanced, m.isZGC(), m.real.evacuations() == 0:
	case m.log.Longest().JVM.Legacy:
		advice.add(m.basis < gclog.FromSpaces, "-XX:+PrintGCDetails would show the size of each space.")
		advice.add(!hasAges && collector != gclog.Parallel, "-XX:+PrintTenuringDistribution"+guessedAges)
		advice.add(collector == gclog.G1, "On JDK 11 or later, -Xlog:gc*,gc+age=trace,gc+plab=debug would show the "+
			"exact bytes copied.")
	case collector == gclog.G1:
		advice.add(m.basis < gclog.FromSpaces,
			"-Xlog:gc* would show the young size, the region size and the survivors.")
		advice.add(!hasAges, "-Xlog:gc+age=trace"+guessedAges)
		advice.add(m.basis < gclog.Exact, "-Xlog:gc+plab=debug would show the exact bytes copied and promoted.")
		advice.add(len(advice) > 0, "All together: -Xlog:gc*,gc+age=trace,gc+plab=debug:file=gc.log")
	default:
		advice.add(m.basis == gclog.FromHeap, "-Xlog:gc* would show the size of each space, and so the bytes copied.")
		advice.add(!hasAges && collector == gclog.Serial, "-Xlog:gc+age=trace"+guessedAges)
	}
	advice.add(collector == gclog.Parallel, "Parallel logs no ages. A run under Serial or G1"+guessedAges)
	advice.add(!m.intervals[0].Timed, "Time stamps would show the allocation rate, which is now the default.")
	advice.add(len(m.samples) == 0, "A log with %s (jcmd PID GC.run) would show the live set.",
		wordsOf(collector).reclaiming)
	advice.add(len(m.intervals.Young()) < logged.AmplePauses, "A log with at least %d %ss would be less a "+
		"matter of chance.", logged.AmplePauses,
		strings.TrimSpace(string(collector.Young)+" "+wordsOf(collector).collection))
	return advice
}

// words are a collector's names for some of the [totals], and for what shows the live set.
type words struct{ collection, evacuations, survived, promoted, reclaiming string }

func wordsOf(collector *gclog.Collector) words {
	switch collector {
	case gclog.Balanced:
		return words{
			"pause", "partial collections", "from eden", "from other regions",
			"a global mark phase or a global collection",
		}
	case gclog.G1:
		return words{"pause", "young and mixed pauses", "to survivor", "promoted", "mixed pauses or a full collection"}
	case gclog.ZGC:
		return words{"cycle", "cycles", "still young", "promoted", "a major cycle after start-up"}
	}
	return words{"pause", "young pauses", "to survivor", "promoted", "a full collection"}
}

// textWidth is the most columns that a line takes.
const textWidth = 100

// WriteText tells a person how well the scenario reproduces its log, and how far to trust it.
func (f *Fit) WriteText(w io.Writer) error {
	var out strings.Builder
	out.WriteString("How the scenario reproduces its own log\n\n")
	writeRows(&out, f.rows)
	writeList(&out, "Where it departs from the JVM", f.notes)
	writeList(&out, "For a better fit", f.advice)
	writeList(&out, "Verdict: it can answer for", f.answered)
	writeList(&out, "Verdict: it cannot answer for these, and a run leaves the figure out or warns", f.unanswered())
	_, err := io.WriteString(w, out.String())
	return err
}

func (f *Fit) unanswered() []string {
	var items []string
	for _, q := range f.fitted.Unanswered {
		item := q.About
		if len(q.Figures) > 0 {
			item += " (no " + strings.Join(q.Figures, ", ") + ")"
		}
		items = append(items, item+": "+q.Because)
	}
	if len(f.answered) == 0 {
		return items
	}
	ages := fmt.Sprintf("ages of %s to %s", f.fitted.MinAge.Rounded(), f.fitted.MaxAge.Rounded())
	if f.fitted.MinAge == f.fitted.MaxAge {
		ages = "an age of " + f.fitted.MinAge.Rounded()
	}
	return append(items, "an eden below 0.4 or above 1.5 times the log's: the log saw survival only at "+ages+
		" of allocation; `regionsim record` has no such limit")
}

// writeRows leaves out the rows that were not checked, and the parts of a row that both have none of.
func writeRows(out io.Writer, rows []row) {
	const layout = "  %-24s %12s %12s %9s%s\n"
	fmt.Fprintf(out, layout, "", "log", "scenario", "error", "")
	for _, r := range rows {
		if r.unchecked != "" || r.logged == 0 && r.simulated == 0 && r.title[0] == ' ' {
			continue
		}
		spell, deviation, mark := report.Figure{Unit: r.unit}.Spell, "-", ""
		if r.logged > 0 {
			deviation = fmt.Sprintf("%+.1f%%", 100*(r.simulated/r.logged-1))
		}
		if !r.passed() {
			mark = "   not reproduced"
		}
		fmt.Fprintf(out, layout, r.title, spell(r.logged), spell(r.simulated), deviation, mark)
	}
}

func writeList(out *strings.Builder, title string, items []string) {
	if len(items) == 0 {
		return
	}
	fmt.Fprintf(out, "\n%s\n", title)
	for _, item := range items {
		out.WriteString(prose.Wrap("  - ", item, textWidth))
	}
}
