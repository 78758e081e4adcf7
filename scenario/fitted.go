package scenario

import (
	"fmt"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/collector"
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
	// Unanswered is what else the scenario cannot tell.
	Unanswered []Question `yaml:"unanswered"`
}

// Question is something that a fitted scenario cannot answer. A run that asks it gets a warning.
// With neither HeapBelow nor Unless, every run does.
type Question struct {
	// About completes "cannot answer for", and Because gives the reason.
	About   string `yaml:"about"`
	Because string `yaml:"because"`
	// HeapBelow is the heap size under which a run asks it.
	HeapBelow units.Bytes `yaml:"heap_below"`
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
	return changed || s.Heap.Size < q.HeapBelow || len(q.Unless) == 0 && q.HeapBelow == 0
}

// How many times smaller or larger than the log's an eden may be before its survival counts as
// extrapolated. A smaller one keeps objects for less time than the log followed them. A larger one
// keeps them for longer, and whether they die in that time decides what is promoted.
const (
	smallerReach = 2.5
	largerReach  = 1.5
)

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
	if f.MinAge == 0 {
		return nil
	}
	collections := 0
	for _, kind := range definition.PauseKinds(collector.Evacuates) {
		collections += summary.Pauses[kind]
	}
	age := summary.BytesAllocated / units.Bytes(max(1, collections))
	if ratio := float64(age) / float64(f.MinAge); ratio >= 1/smallerReach && ratio <= largerReach {
		return nil
	}
	return []string{fmt.Sprintf("this run collects every %s, and so at ages outside those that the scenario was fitted on "+
		"(the log collected every %s and saw ages up to %s); their survival is extrapolated, so for a reliable answer use `regionsim record`",
		age.Rounded(), f.MinAge.Rounded(), f.MaxAge.Rounded())}
}
