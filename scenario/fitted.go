package scenario

import (
	"fmt"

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
}

// fittedReach is how many times more or less often than the log a run may collect before its
// survival rates count as extrapolated.
const fittedReach = 2.5

// warnings says if a finished run went beyond the evidence.
func (f *Fitted) warnings(definition collector.Definition, summary sim.Summary) []string {
	if f == nil || f.MinAge == 0 {
		return nil
	}
	collections := 0
	for _, kind := range definition.PauseKinds(collector.Evacuates) {
		collections += summary.Pauses[kind]
	}
	age := summary.BytesAllocated / units.Bytes(max(1, collections))
	if ratio := float64(age) / float64(f.MinAge); ratio >= 1/fittedReach && ratio <= fittedReach {
		return nil
	}
	return []string{fmt.Sprintf("this run collects every %s, and so at ages outside those that the scenario was fitted on "+
		"(the log collected every %s and saw ages up to %s); their survival is extrapolated, so for a reliable answer use `regionsim record`",
		age.Rounded(), f.MinAge.Rounded(), f.MaxAge.Rounded())}
}
