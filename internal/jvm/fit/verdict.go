package fit

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/units"
)

// Verdict says which questions a scenario can answer, and which not.
type Verdict struct {
	Answered   []string
	Unanswered []scenario.Question
}

// LiveSet compares what the scenario holds with what the log shows.
type LiveSet struct {
	// Logged and Held are the peaks. LoggedMedian and HeldMedian are over the moments of the log's
	// samples. The log's figures are 0 if it has no sample.
	Logged, Held             units.Bytes
	LoggedMedian, HeldMedian units.Bytes
	// Exact is set if the log's figures are from full collections, and are not only upper bounds.
	Exact bool
}

// How far a figure may be from the log's, as a share of it, and still count as reproduced.
const (
	liveTolerance     = 0.2
	pauseTolerance    = 0.2
	copiedTolerance   = 0.3
	timeTolerance     = 0.35
	promotedTolerance = 0.5
	// countSlack is how far a count of cycles or full collections may be off in any case.
	countSlack = 2
)

func within[T int | units.Bytes | units.Millis](simulated, logged T, tolerance float64) bool {
	return math.Abs(float64(simulated-logged)) <= tolerance*float64(logged)
}

// Reproduced reports whether the scenario holds the log's live set.
func (l LiveSet) Reproduced() bool {
	return l.Logged > 0 && within(l.Held, l.Logged, liveTolerance) && within(l.HeldMedian, l.LoggedMedian, liveTolerance)
}

// liveSet goes by full collections if there are any after start-up, as the summary of a log does.
func (m *model) liveSet(w workload) LiveSet {
	fullest := w.fullest()
	live := LiveSet{Held: units.Bytes(w.liveAt(fullest) + w.batchAt(fullest))}
	if len(m.samples) == 0 {
		return live
	}
	last := m.samples[len(m.samples)-1].clock
	samples := slices.DeleteFunc(slices.Clone(m.samples), func(l level) bool { return l.clock < last/gclog.StartUpShare })
	if exact := samplesOf(samples, afterFull); len(exact) > 0 {
		samples, live.Exact = exact, true
	}
	live.Logged = units.Bytes(slices.MaxFunc(samples, byTotal).total)
	var logged, held []float64
	const enough = 256 // moments
	for i := 0; i < len(samples); i += 1 + len(samples)/enough {
		logged, held = append(logged, samples[i].total), append(held, w.liveAt(samples[i].clock)+w.batchAt(samples[i].clock)/2)
	}
	live.LoggedMedian, live.HeldMedian = units.Bytes(median(logged)), units.Bytes(median(held))
	return live
}

// judge builds a verdict one question at a time.
type judge struct {
	*model
	fit      *Fit
	scenario scenario.Scenario
	Verdict
}

// verdict judges a fit, whose scenario is s.
func (m *model) verdict(fit *Fit, t tuning, s scenario.Scenario) Verdict {
	j := judge{model: m, fit: fit, scenario: s}
	if fit.Simulated.OutOfMemory {
		return Verdict{Unanswered: []scenario.Question{{About: "anything", Because: "it runs out of memory before the end of its own log"}}}
	}
	j.rule(scenario.Question{About: "a smaller heap, and when it runs out", Because: j.unprovenLiveSet(), HeapBelow: m.jvm.peak})
	if because := j.unreproduced(); because != "" {
		j.rule(scenario.Question{About: "the number of pauses, their times and what they copy", Because: because})
		return j.Verdict
	}
	j.Answered = append(j.Answered, "the number of pauses and what they copy, with an eden of 0.4 to 1.5 times the log's")
	j.rule(scenario.Question{About: "pause times", Because: j.untimed()})
	j.rule(j.oldCollections())
	if keys := j.settings("max_tenuring_threshold", "survivor_ratio", "target_survivor_percent", "nursery_max_age"); keys != nil {
		j.rule(scenario.Question{About: "other tenuring settings", Because: j.unaged(), Unless: keys})
	}
	if keys := j.settings("pause_target_ms"); keys != nil && t.young > m.jvm.young {
		because := "the collector's own young sizing did not give the log's pauses, so the young size is fixed"
		j.rule(scenario.Question{About: "another pause goal", Because: because, Unless: keys})
	}
	j.rule(scenario.Question{
		About: "another collector", Because: "its lifetimes and costs were fitted through this one's rules", Unless: j.values("collector"),
	})
	j.rule(scenario.Question{
		About: "region size, alignment, PLABs or remembered sets", Because: "its sizes are stand-ins, and it has no pointers",
		Unless: append(j.values("heap.region_size", "heap.object_alignment", "heap.survivor_alignment"), j.settings("plab.", "remembered")...),
	})
	return j.Verdict
}

// rule counts a question as answered unless there is a reason not to.
func (j *judge) rule(q scenario.Question) {
	if q.Because == "" {
		j.Answered = append(j.Answered, q.About)
	} else {
		j.Unanswered = append(j.Unanswered, q)
	}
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

// The methods below return the reason for doubt, or "" if there is none.

func (j *judge) unreproduced() string {
	s, r := j.fit.Simulated, j.fit.Real
	switch {
	case !within(s.Evacuations, r.Evacuations, pauseTolerance) && max(s.Evacuations-r.Evacuations, r.Evacuations-s.Evacuations) > 1:
		return fmt.Sprintf("it has %d %s, and its own log %d", s.Evacuations, wordsOf(j.log.Collector).evacuations, r.Evacuations)
	case j.basis > gclog.FromHeap && j.differ(s.Copied(), r.Copied(), copiedTolerance):
		return fmt.Sprintf("it copies %s, and its own log %s", s.Copied().Rounded(), r.Copied().Rounded())
	}
	return ""
}

// differ overlooks a slight difference, and one that is small beside the heap.
func (j *judge) differ(simulated, logged units.Bytes, tolerance float64) bool {
	const unnoticed = 20 // as a divisor of the heap
	return !within(simulated, logged, tolerance) && max(simulated-logged, logged-simulated) > max(j.fit.slight, j.jvm.peak/unnoticed)
}

func (j *judge) untimed() string {
	s, r := j.fit.Simulated, j.fit.Real
	switch {
	case j.basis == gclog.FromHeap:
		return "the log does not show the bytes copied, so every pause costs the same"
	case !within(s.Paused, r.Paused, timeTolerance):
		return "its total is " + deviation(s.Paused, r.Paused) + " from that of its own log"
	}
	return ""
}

func (j *judge) unprovenLiveSet() string {
	// Marking leaves garbage of up to G1HeapWastePercent of the heap, a quarter of this share.
	const leastProven = 0.2
	switch live := j.fit.Live; {
	case live.Logged == 0:
		return "the log does not show old objects dying, so the live set is a guess"
	case !within(live.Held, live.Logged, liveTolerance):
		return fmt.Sprintf("its live set is not within 20%% of the log's: it holds up to %s, and the log shows %s",
			live.Held.Rounded(), live.Logged.Rounded())
	case !live.Reproduced():
		return fmt.Sprintf("its live set is not within 20%% of the log's: it mostly holds %s, and the log shows %s",
			live.HeldMedian.Rounded(), live.LoggedMedian.Rounded())
	case !live.Exact && float64(live.Logged) < leastProven*float64(j.jvm.peak):
		return fmt.Sprintf("the log shows only that at most %s is alive, and in a heap so much larger a good part of that may be garbage",
			live.Logged.Rounded())
	}
	return ""
}

func (j *judge) oldCollections() scenario.Question {
	s, r := j.fit.Simulated, j.fit.Real
	q := scenario.Question{About: "how often old objects are collected", Unless: j.values("heap.size")}
	off := func(simulated, logged int) bool {
		return j.fit.Sampled == 0 && !within(simulated, logged, promotedTolerance) && max(simulated-logged, logged-simulated) > countSlack
	}
	switch {
	case off(s.Fulls, r.Fulls) || j.fit.Sampled == 0 && s.Fulls == 0 && r.Fulls > 0:
		q.Because, q.Unless = fmt.Sprintf("it has %d %s collections, and its own log %d", s.Fulls, j.log.Collector.Full, r.Fulls), nil
	case off(s.Markings, r.Markings):
		q.Because, q.Unless = fmt.Sprintf("it has %d %s, and its own log %d", s.Markings, wordsOf(j.log.Collector).markings, r.Markings), nil
	case j.differ(s.Promoted, r.Promoted, promotedTolerance):
		q.Because, q.Unless = fmt.Sprintf("it promotes %s, and its own log %s", s.Promoted.Rounded(), r.Promoted.Rounded()), nil
	case j.fit.Sampled > 0:
		q.Because = "the log is too long for that to have been checked"
	case len(j.samples) == 0:
		q.Because = "the log has no such collection"
	}
	return q
}

func (j *judge) unaged() string {
	if j.intervals[len(j.intervals)/2].Ages == nil {
		return "the log has no age tables, so survival by age is a guess"
	}
	return ""
}
