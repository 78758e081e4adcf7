package scenario

import (
	"fmt"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/internal/base/textio"
	"github.com/regionsim/regionsim/internal/observe/report"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// Fitted records how far the evidence reaches in a scenario that was fitted to a GC log.
type Fitted struct {
	// Logs are the files that it was fitted to.
	Logs []string `yaml:"logs"`
	// MinAge and MaxAge bound the ages, in bytes allocated, at which the logs saw objects.
	MinAge units.Bytes `yaml:"min_age"`
	MaxAge units.Bytes `yaml:"max_age"`
	// Figures are those that reproduced the logs, and so the only ones that a run gives, besides its
	// settings. An empty list stands for all.
	Figures []string `yaml:"figures"`
	// RanOut is set if the logged JVM ran out of memory, so that no heap is known to be enough.
	RanOut bool `yaml:"ran_out"`
	// Unanswered is what the scenario cannot tell, and why.
	Unanswered []Question `yaml:"unanswered"`
}

// Question is something that a fitted scenario cannot answer. A run that asks it gets a warning.
// With neither HeapBelow nor Unless, every run does.
type Question struct {
	// About completes "cannot answer for", and Because gives the reason.
	About   string `yaml:"about"`
	Because string `yaml:"because"`
	// Figures are those that runs leave out for this reason.
	Figures []string `yaml:"figures"`
	// HeapBelow is the heap size under which a run asks it. The least heap is then not known.
	HeapBelow units.Bytes `yaml:"heap_below"`
	// HoldsLess says that the scenario may hold less than the program did. Otherwise it errs on the
	// safe side, and a heap that is enough for the scenario is enough for the program too.
	HoldsLess bool `yaml:"holds_less"`
	// Unless has settings as KEY=VALUE. A run asks it by having another value for any of them.
	Unless []string `yaml:"unless"`
}

// String is the warning for a run that asks the question.
func (q Question) String() string {
	return fmt.Sprintf("this fitted scenario cannot answer for %s: %s", q.About, q.Because)
}

func (q Question) askedBy(s Scenario) bool {
	changed := slices.ContainsFunc(q.Unless, func(setting string) bool {
		key, fitted, _ := strings.Cut(setting, "=")
		value, _ := s.Get(key)
		return value != fitted
	})
	return changed || s.Heap.Size < q.HeapBelow || q.isAlwaysAsked()
}

func (q Question) isAlwaysAsked() bool {
	return len(q.Unless) == 0 && q.HeapBelow == 0 && len(q.Figures) == 0
}

// recordInstead is the way forward where a log is not enough.
const recordInstead = "to ask that, record the program with `regionsim record`, and give this log to --calibrate"

// Require returns an error that names the cause if runs leave out one of the figures. Like the
// methods below it takes a nil f, for a scenario that was not fitted.
func (f *Fitted) Require(figures ...string) error {
	for _, figure := range figures {
		if f.gives(figure) {
			continue
		}
		because := "a GC log does not show it"
		asks := func(q Question) bool { return slices.Contains(q.Figures, figure) || q.isAlwaysAsked() }
		if i := slices.IndexFunc(f.Unanswered, asks); i >= 0 {
			because = f.Unanswered[i].Because
		}
		return textio.Errorf("", 0, "%s; %s", Question{About: figure, Because: because}, recordInstead)
	}
	return nil
}

func (f *Fitted) gives(figure string) bool {
	return f == nil || len(f.Figures) == 0 || slices.Contains(f.Figures, figure) ||
		report.Describe(figure).Span == report.Given
}

// RequireLeastHeap returns an error that names the cause if the scenario's least heap is not the program's.
func (f *Fitted) RequireLeastHeap() error {
	return f.requireHeap(func(q Question) bool { return q.HeapBelow > 0 })
}

// RequireHeap returns an error that names the cause if a heap of the given size may be enough for
// the scenario, and yet too small for the program.
func (f *Fitted) RequireHeap(size units.Bytes) error {
	return f.requireHeap(func(q Question) bool { return size < q.HeapBelow && q.HoldsLess })
}

func (f *Fitted) requireHeap(asks func(Question) bool) error {
	if f == nil {
		return nil
	}
	if f.RanOut {
		return textio.Errorf("", 0, "the JVM that wrote %s ran out of memory, so the program needs more than "+
			"that heap, and how much more is unknown; fit a log from a heap in which it completes",
			prose.List(f.Logs))
	}
	if i := slices.IndexFunc(f.Unanswered, asks); i >= 0 {
		return textio.Errorf("", 0, "%s; fit a log with a few full collections (jcmd PID GC.run), "+
			"or make a recording with `regionsim record`", f.Unanswered[i])
	}
	return nil
}

// absentFigures names the figures that the scenario's runs cannot know, and so leave out.
func (s Scenario) absentFigures() []string {
	var absent []string
	for _, figure := range report.Figures() {
		if !s.Fitted.gives(figure.Name) {
			absent = append(absent, figure.Name)
		}
	}
	return absent
}

// How many times smaller or larger than the log's an eden may be before its survival counts as
// extrapolated. A smaller one keeps objects for less time than the log followed them. A larger one
// keeps them for longer, and whether they die in that time decides what is promoted.
const (
	smallerReach = 2.5
	largerReach  = 1.5
)

// Reaches reports whether the logs saw the ages at which a run with the given eden collects.
func (f *Fitted) Reaches(eden units.Bytes) bool {
	if f == nil || f.MinAge == 0 {
		return true
	}
	ratio := float64(eden) / float64(f.MinAge)
	return ratio >= 1/smallerReach && ratio <= largerReach
}

// fittedWarnings says if a finished run went beyond the evidence.
func (s Scenario) fittedWarnings(summary sim.Summary) []string {
	if s.Fitted == nil {
		return nil
	}
	warnings := s.Fitted.ageWarnings(s.Definition(), summary)
	for _, q := range s.Fitted.Unanswered {
		if q.askedBy(s) {
			warnings = append(warnings, q.String())
		}
	}
	return warnings
}

func (f *Fitted) ageWarnings(definition collector.Definition, summary sim.Summary) []string {
	count := func(trait collector.Traits) (pauses int) {
		for _, kind := range definition.PauseKinds(trait) {
			pauses += summary.Pauses[kind]
		}
		return pauses
	}
	collections := max(count(collector.Evacuates), count(collector.WholeHeap), summary.MinorCycles+summary.MajorCycles)
	age := summary.BytesAllocated / units.Bytes(max(1, collections))
	if f.Reaches(age) {
		return nil
	}
	return []string{fmt.Sprintf("this run collects every %s, and so at ages outside those that the scenario was "+
		"fitted on (the log collected every %s and saw ages up to %s); their survival is extrapolated, "+
		"so for a reliable answer use `regionsim record`",
		age.Rounded(), f.MinAge.Rounded(), f.MaxAge.Rounded())}
}
