package fit

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/internal/observe/report"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// There is one rule: a scenario gives a figure if some row of the check supports it, and all such rows
// passed. The verdict only groups the figures into questions. It then adds the settings that the log
// cannot speak for, because it shows a single value of each.

// judge builds a verdict one question at a time.
type judge struct {
	*model
	*Fit
	trial    trial
	scenario scenario.Scenario
	// withFill is the check with the phase that fills the heap, which a run's totals include.
	withFill []row
}

// conclude checks the best trial, and writes the verdict into its scenario.
func (m *model) conclude(t trial) (*Fit, error) {
	file := m.file(t.tuning, m.wholeWindow(t.workload))
	s, err := m.read(file)
	if err != nil {
		return nil, err
	}
	fit := &Fit{rows: m.check(t, t.got), notes: m.notes(t), advice: m.advice()}
	// The list is never empty, which would stand for all figures.
	fit.fitted = scenario.Fitted{Figures: []string{"heap_bytes"}, RanOut: m.log.RanOutOfMemory()}
	fit.fitted.MinAge, fit.fitted.MaxAge = m.ages()
	for _, path := range m.log.Files {
		fit.fitted.Logs = append(fit.fitted.Logs, filepath.Base(path))
	}
	j := judge{model: m, Fit: fit, trial: t, scenario: s, withFill: m.check(t, t.whole)}
	j.decide()
	file.Fitted, file.Notes = &fit.fitted, fit.notes
	fit.YAML = file.yaml()
	return fit, nil
}

func (j *judge) decide() {
	if j.trial.got.outOfMemory {
		j.doubt(scenario.Question{About: "anything", Because: "it runs out of room before the end of its own log"})
		j.doubt(scenario.Question{
			About: heapQuestion, Because: "it does not fit where the program did", HeapBelow: anyHeap, HoldsLess: true,
		})
		return
	}
	j.decideHeap()
	if first := j.rows[0]; !first.passed() {
		about := fmt.Sprintf("the number of %ss, their times and what they copy", wordsOf(j.log.Collector).collection)
		j.doubt(scenario.Question{About: about, Because: first.fault()})
		return
	}
	if j.isZGC() {
		j.decideCycles()
	} else {
		j.decidePauses()
	}
	j.decideFigures("the total work of collecting", workFigures...)
	j.decideFigures("how large and how full the heap gets",
		"peak_committed_bytes", "final_committed_bytes", "peak_footprint_bytes")
	j.decideSettings()
}

func (j *judge) decidePauses() {
	j.decideFigures("the number of pauses", countFigure(j.log.Collector.Young), "pause_count", "bytes_allocated")
	j.decideFigures("what pauses copy", "survivor_bytes", "promoted_bytes")
	j.decideFigures("the time spent in pauses", timeFigures...)
	j.decideFigures("pause times, up to the longest", tailFigures...)
	j.decideOldCollections()
}

// faultsOf returns what is wrong with the rows that support a figure.
func faultsOf(rows []row, figure string) []string {
	var faults []string
	for _, r := range rows {
		if slices.Contains(r.supports, figure) && !r.passed() {
			faults = append(faults, r.fault())
		}
	}
	return faults
}

// whyNot returns why the scenario does not give a figure, or "" if it does.
func (j *judge) whyNot(figure string) string {
	if faults := faultsOf(j.rows, figure); faults != nil {
		return faults[0]
	}
	if report.Describe(figure).Span == report.WholeRun && faultsOf(j.withFill, figure) != nil {
		return "a run's totals include the first phase, which fills the heap and is not in the log"
	}
	return ""
}

// give passes on those of the figures whose rows passed, and returns the question of the others.
func (j *judge) give(about string, figures ...string) scenario.Question {
	q := scenario.Question{About: about}
	var reasons []string
	for _, figure := range figures {
		if !slices.ContainsFunc(j.rows, func(r row) bool { return slices.Contains(r.supports, figure) }) {
			continue
		}
		reason := j.whyNot(figure)
		if reason == "" {
			j.fitted.Figures = append(j.fitted.Figures, figure)
			continue
		}
		q.Figures = append(q.Figures, figure)
		if !slices.Contains(reasons, reason) {
			reasons = append(reasons, reason)
		}
	}
	q.Because = strings.Join(reasons, "; ")
	return q
}

func (j *judge) decideFigures(about string, figures ...string) { j.rule(j.give(about, figures...)) }

// rule counts a question as answered unless there is a reason not to.
func (j *judge) rule(q scenario.Question) {
	if q.Because == "" {
		j.answered = append(j.answered, q.About)
	} else {
		j.doubt(q)
	}
}

func (j *judge) doubt(q scenario.Question) { j.fitted.Unanswered = append(j.fitted.Unanswered, q) }

const heapQuestion = "a smaller heap, and when it runs out"

// anyHeap is above every heap that can be simulated.
const anyHeap = 1024 * units.TiB

func (j *judge) decideHeap() {
	if j.fitted.RanOut {
		j.doubt(scenario.Question{
			About: "whether the program completes, in this or any heap", HeapBelow: anyHeap,
			Because: fmt.Sprintf("its JVM ran out of memory in %v, so it needs more than that, and the log ends "+
				"before it shows how much", j.jvm.Heap),
		})
		return
	}
	q := scenario.Question{About: heapQuestion, HeapBelow: j.jvm.Peak, Because: j.unprovenLiveSet(j.trial.workload)}
	for _, r := range j.rows {
		if slices.Contains(r.supports, leastHeap) && !r.passed() {
			q.Because = cmp.Or(q.Because, r.fault())
			// Holding too much errs on the safe side, and a few regions are the JVM's own, or rounding.
			safe := r.unit == sim.UnitBytes && r.simulated >= r.logged-float64((ownRegions+1)*j.jvm.RegionSize)
			q.HoldsLess = q.HoldsLess || !safe
		}
	}
	j.rule(q)
}

func (j *judge) decideOldCollections() {
	figures := []string{"concurrent_cycles", "whole_heap_pauses", "evacuation_failures"}
	for _, kind := range j.log.Collector.Kinds[1:] {
		figures = append(figures, countFigure(kind))
	}
	q := j.give("how often old objects are collected", figures...)
	if q.Because == "" {
		// The counts are the log's. In another heap they follow from what is promoted, and from when it dies.
		q.Because = strings.Join(slices.Concat(faultsOf(j.rows, "promoted_bytes"), faultsOf(j.rows, leastHeap)), "; ")
		if !j.collectsOldUnasked() {
			q.Because = "the log has no such collection that a full heap brought about"
		}
	}
	q.Unless = j.values("heap.size")
	j.rule(q)
}

func (m *model) collectsOldUnasked() bool {
	return len(m.samples) > 0 && m.real.cycles+m.real.fulls() > len(requests(m.levels))
}

func (j *judge) decideSettings() {
	tenuring := j.settings("tenuring_threshold", "survivor_ratio", "target_survivor_percent", "nursery_max_age")
	q := scenario.Question{About: "other tenuring settings", Unless: tenuring}
	if !j.intervals.HaveAges() {
		q.Because = "the log has no age tables, so survival by age is a guess"
	} else if faultsOf(j.rows, "promoted_bytes") != nil {
		q.Because = "what it promotes is not what the log did"
	}
	j.rule(q)
	if keys := j.settings("pause_target_ms"); keys != nil && j.trial.tuning.young > j.jvm.Young {
		j.doubt(scenario.Question{
			About: "another pause goal", Unless: keys,
			Because: "the collector's own young sizing did not give the log's pauses, so the young size is fixed",
		})
	}
	j.doubt(scenario.Question{
		About: "another collector", Unless: j.values("collector"),
		Because: "its lifetimes and costs were fitted through this one's rules",
	})
	layout := j.values("heap.region_size", "heap.object_alignment", "heap.survivor_alignment")
	j.doubt(scenario.Question{
		About:   "region size, alignment, PLABs or remembered sets",
		Unless:  append(layout, j.settings("plab.", "remembered", "garbage_percent", "medium_page")...),
		Because: "its sizes are stand-ins, and it has no pointers",
	})
}

// values returns KEY=VALUE for each of the scenario's keys.
func (j *judge) values(keys ...string) []string {
	var settings []string
	for _, key := range keys {
		if value, err := j.scenario.Get(key); err == nil {
			settings = append(settings, key+"="+value)
		}
	}
	return settings
}

// settings is values for the collector's own keys that have one of the given words in them.
func (j *judge) settings(words ...string) []string {
	return j.values(slices.DeleteFunc(j.scenario.Keys(), func(key string) bool {
		own := strings.HasPrefix(key, string(j.scenario.Collector)+".")
		return !own || !slices.ContainsFunc(words, func(word string) bool { return strings.Contains(key, word) })
	})...)
}
