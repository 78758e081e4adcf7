package fit

import (
	"fmt"
	"io"
	"strings"

	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/units"
)

// notes say where the scenario departs from the JVM.
func (m *model) notes(t tuning) []string {
	var notes []string
	add := func(when bool, format string, args ...any) {
		if when {
			notes = append(notes, fmt.Sprintf(format, args...))
		}
	}
	add(len(m.log.Runs) > 1, "The log has %d JVM runs, and this is the longest.", len(m.log.Runs))
	add(m.jvm.resized, "The real heap could change size. The simulated one cannot, and has the most that was committed.")
	add(m.jvm.young == 0 && t.young > 0, "The young size is fixed at its mean, %s, because letting %s choose it "+
		"gave the wrong number of pauses.", t.young.Rounded(), m.log.Collector.Title)
	add(len(m.jvm.refused) > 0, "The simulator does not take these options of the JVM's: %s.", strings.Join(m.jvm.refused, " "))
	add(m.log.Collector == gclog.Balanced && m.log.Longest().JVM.Flags == "",
		"The log does not list the JVM's options, so all but its sizes are taken to be OpenJ9's defaults.")
	add(m.log.UnsatisfiedAllocations > 0, "The real JVM ran out of memory, and the scenario is fitted so as not to.")
	add(m.inherited > 0, "The log starts in the middle of a run, so a first phase fills the old generation. "+
		"Its pauses are not the log's.")
	add(t.room < 1, "The live set is %.0f%% below the log's, because with all of it the scenario ran out of memory.", 100*(1-t.room))
	add(m.jvm.guessedMaxHeap, "The log does not say how far its heap could grow, so the limit is the most that was committed.")
	add(m.log.Longest().JVM.Legacy, "The log is from JDK 7 or 8, and the simulator follows JDK 11.")
	return notes
}

// advice names the options that would give a better fit.
func (m *model) advice() []string {
	var advice []string
	add := func(when bool, text string) {
		if when {
			advice = append(advice, text)
		}
	}
	switch {
	case m.log.Collector == gclog.Balanced:
		add(true, "The verbose log has no more to offer. It shows eden's survival, and later ages only in sum.")
	case m.log.Longest().JVM.Legacy:
		add(m.basis < gclog.FromSpaces, "-XX:+PrintGCDetails would show the size of each space.")
		add(m.basis < gclog.FromAges, "-XX:+PrintTenuringDistribution would show survival by age, which is now a guess.")
		add(true, "On JDK 11 or later, -Xlog:gc*,gc+age=trace,gc+plab=debug would show the exact bytes copied.")
	case m.log.Collector != gclog.G1:
		guessed := m.intervals[len(m.intervals)/2].Ages == nil
		add(m.basis < gclog.Exact, "-Xlog:gc* would show the size of each space, and so the bytes copied.")
		add(guessed && m.log.Collector == gclog.Serial, "-Xlog:gc+age=trace would show survival by age, which is now a guess.")
		add(m.log.Collector == gclog.Parallel, "Parallel logs no ages, so survival by age is a guess. A run under Serial or G1 would show it.")
		add(len(advice) == 0, "The log has every -Xlog option that helps: gc*,gc+age=trace.")
	default:
		hasAges := m.intervals[len(m.intervals)/2].Ages != nil
		add(m.basis < gclog.FromSpaces, "-Xlog:gc* would show the young size, the region size and the survivors.")
		add(!hasAges, "-Xlog:gc+age=trace would show survival by age, which is now a guess.")
		add(m.basis < gclog.Exact, "-Xlog:gc+plab=debug would show the exact bytes copied and promoted.")
		add(len(advice) > 0, "All together: -Xlog:gc*,gc+age=trace,gc+plab=debug:file=gc.log")
		add(len(advice) == 0, "The log has every -Xlog option that helps: gc*,gc+age=trace,gc+plab=debug.")
	}
	add(!m.intervals[0].Timed, "A time decorator, such as uptime, would show the allocation rate, which is now the default.")
	add(len(m.samples) == 0, "A log with "+wordsOf(m.log.Collector).reclaiming+" (jcmd PID GC.run) would show the live set.")
	add(len(m.intervals) < ample, fmt.Sprintf("A log with at least %d %s pauses would be less a matter of chance.", ample, m.log.Collector.Young))
	return advice
}

// words are a collector's names for the figures of [Totals], and for what shows the live set.
type words struct{ evacuations, survived, promoted, markings, reclaiming string }

func wordsOf(collector *gclog.Collector) words {
	switch collector {
	case gclog.Balanced:
		return words{"partial collections", "from eden", "from other regions", "finished mark phases", "a global mark phase or a global collection"}
	case gclog.G1:
		return words{"young and mixed pauses", "to survivor", "promoted", "remark pauses", "mixed pauses or a full collection"}
	}
	return words{"young pauses", "to survivor", "promoted", "", "a full collection"}
}

// textWidth is the most columns that a line takes.
const textWidth = 100

// WriteText tells a person how well the scenario reproduces its log, and how far to trust it.
func (f *Fit) WriteText(w io.Writer) error {
	var out strings.Builder
	out.WriteString("How the scenario reproduces its own log\n\n")
	f.writeComparison(&out)
	if f.Sampled > 0 {
		out.WriteString("\n" + prose.Wrap("  ", fmt.Sprintf("The log is long, so the scenario's figures are scaled up from excerpts of it, "+
			"with %s in all. `regionsim run` simulates the whole.", prose.Count(f.Sampled, "pause")), textWidth))
	}
	writeList(&out, "Where it departs from the JVM", f.Notes)
	writeList(&out, "For a better fit", f.Advice)
	writeList(&out, "Verdict: it can answer for", f.Verdict.Answered)
	writeList(&out, "Verdict: it cannot answer for these, and a run that asks warns", f.unanswered())
	_, err := io.WriteString(w, out.String())
	return err
}

func (f *Fit) unanswered() []string {
	var items []string
	for _, q := range f.Verdict.Unanswered {
		items = append(items, q.About+": "+q.Because)
	}
	if !f.Simulated.OutOfMemory {
		ages := fmt.Sprintf("ages of %s to %s", f.MinAge.Rounded(), f.MaxAge.Rounded())
		if f.MinAge == f.MaxAge {
			ages = "an age of " + f.MinAge.Rounded()
		}
		items = append(items, "any other eden: the log saw survival only at "+ages+" of allocation; `regionsim record` has no such limit")
	}
	return items
}

func (f *Fit) writeComparison(out io.Writer) {
	const row = "  %-24s %12s %12s %9s\n"
	counts := func(name string, logged, simulated int) {
		fmt.Fprintf(out, row, name, prose.Number(logged), prose.Number(simulated), deviation(simulated, logged))
	}
	sizes := func(name string, logged, simulated units.Bytes, exact gclog.Basis) {
		if f.basis < exact {
			name += " (rough)"
		}
		fmt.Fprintf(out, row, name, logged.Rounded(), simulated.Rounded(), deviation(simulated, logged))
	}
	r, s, words := f.Real, f.Simulated, wordsOf(f.collector)
	fmt.Fprintf(out, row, "", "log", "scenario", "error")
	counts(words.evacuations, r.Evacuations, s.Evacuations)
	if f.basis > gclog.FromHeap {
		sizes("copied", r.Copied(), s.Copied(), gclog.Exact)
		sizes("  "+words.survived, r.Survived, s.Survived, gclog.FromAges)
	}
	sizes("  "+words.promoted, r.Promoted, s.Promoted, gclog.Exact)
	if f.Sampled == 0 { // excerpts are too short to count these
		if words.markings != "" {
			counts(words.markings, r.Markings, s.Markings)
		}
		counts(string(f.collector.Full)+" collections", r.Fulls, s.Fulls)
	}
	if live := f.Live; live.Logged > 0 {
		name := "peak live set"
		if !live.Exact {
			name += " (at most)"
		}
		sizes(name, live.Logged, live.Held, gclog.FromHeap)
	}
	if f.resizes {
		sizes("largest heap", r.Committed, s.Committed, gclog.FromHeap)
	}
	fmt.Fprintf(out, row, "total pause time", prose.Duration(r.Paused), prose.Duration(s.Paused), deviation(s.Paused, r.Paused))
}

func deviation[T int | units.Bytes | units.Millis](simulated, logged T) string {
	if logged == 0 {
		return "-"
	}
	return fmt.Sprintf("%+.1f%%", 100*(float64(simulated)/float64(logged)-1))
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
