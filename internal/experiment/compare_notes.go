package experiment

import (
	"fmt"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/scenario"
)

// ClairvoyantNote explains the mark that [Marked] adds.
const ClairvoyantNote = "* Has a clairvoyant policy, which looks at the future or knows what is alive " +
	"without tracing it. No real collector can."

// hiddenCostNote is for a concurrent collector on a fitted scenario, which gives few figures.
const hiddenCostNote = "This workload cannot show stalls or the work beside the program, so these figures flatter a " +
	"concurrent collector. For those, and the heap that it needs, use `regionsim record`."

// Marked returns a name, with a mark if it stands for a clairvoyant policy.
func Marked(name string, clairvoyant bool) string {
	if clairvoyant {
		return strings.TrimSpace(name + " *")
	}
	return name
}

// scopeNote says what the intervals cover, and what they do not.
func (e *Experiment) scopeNote(c Comparison) string {
	switch {
	case len(c.matrix.sizes) > 1:
		return e.rangeNote()
	case c.Key == HeapKey:
		return e.seedNote(c.hasIntervals)
	}
	return strings.TrimSpace(e.seedNote(c.hasIntervals) +
		" A heap of a slightly different size can give other ratios: --heap 2x..4x covers a range.")
}

func (e *Experiment) rangeNote() string {
	covered, advice := "the choice of heap sizes and seeds", ""
	switch reason := e.NoSeed(); {
	case reason != "":
		covered, advice = "the choice of heap sizes, since "+reason, e.PerturbationHint()
	case e.Seeds() == 1:
		covered, advice = "the choice of heap sizes", " For the seed as well, add --seeds 3."
	}
	return "An overall ratio is a geometric mean. Its 95% interval covers " + covered +
		". It says nothing of other programs, or of the model's error." + advice
}

func (e *Experiment) seedNote(hasIntervals bool) string {
	switch reason := e.NoSeed(); {
	case reason != "" && hasIntervals:
		return "The intervals show only a selector's random draws, since " + reason + "."
	case reason != "":
		return "There are no intervals, since " + reason + ". " +
			"The ratios are exact for this one run of the program, and say nothing of the next." +
			e.PerturbationHint()
	case e.Seeds() == 1:
		return "One seed gives no interval, so any difference may be noise. Add --seeds 10."
	case !hasIntervals:
		return "There are no intervals, since every seed gave the same figures."
	case e.first().Workload.Perturb:
		return "The intervals show how much the figures depend on where the pauses fall. Every seed plays the same recording."
	}
	return ""
}

// PerturbationHint is a sentence, after a space, that offers seeds to a workload that can have them.
func (e *Experiment) PerturbationHint() string {
	s, err := e.scenario(1)
	s.Workload.Perturb = true
	if err != nil || s.Validate() != nil {
		return ""
	}
	return " For intervals, add --set workload.perturb=true."
}

// notePace is for a concurrent collector, which races the program. It says so if the program's speed is a guess.
func (e *Experiment) notePace(s scenario.Scenario) {
	if file, flag := s.Origin(paceKey); file+flag != "" || s.Cost.Calibrated || slices.Contains(e.keys(), paceKey) {
		return
	}
	e.paceNote = fmt.Sprintf("Whether %s keeps up depends on how fast the program allocates, which is taken to be %s "+
		"a second, and on the processors. --calibrate takes both from a GC log of any collector. Or set %s and "+
		"machine.processors.", s.Definition().Title, s.Cost.AllocationRate.Rounded(), paceKey)
}

func (c *Comparison) addNotes(all []configuration) {
	if slices.ContainsFunc(all, configuration.clairvoyant) {
		c.Notes = append(c.Notes, ClairvoyantNote)
	}
	failed := slices.ContainsFunc(all, func(c configuration) bool { return c.outOfMemory() > 0 })
	if failed && !c.question.Brief {
		c.Notes = append(c.Notes,
			"A seed on which either side ran out of memory is left out of that pair, which flatters the side that failed.")
	}
	if failed && len(c.Overall) > 0 {
		c.Notes = append(c.Notes, failureMark+" This ratio leaves out the heaps in which either side ran out of memory, "+
			"which flatters the side that failed. Out of memory: "+strings.Join(abridge(c.matrix.failures()), "; ")+".")
	}
	if len(c.Needs) > 0 {
		c.Notes = append(c.Notes, "The heap needed is the smallest of these sizes from which no run stalls, "+
			"falls back on full collections or runs out of memory.")
	}
	if stalling := c.matrix.stalling(); len(stalling) > 0 && !slices.Contains(c.question.Figures, stallColumn) {
		c.Notes = append(c.Notes, fmt.Sprintf("With %s, allocations also stalled, which no figure of pauses counts. "+
			"Add %s to --figure.", prose.List(stalling), stallColumn))
	}
	if c.hasOracle && !c.question.Brief {
		c.Notes = append(c.Notes, "Oracle's gain: what a selector saves on "+c.Baseline+", "+
			"as a share of what the oracle saves. It is blank where the oracle saves under 1% or only noise. "+
			"The oracle is not optimal, so a share can pass 100%.")
	}
}

// failures names each value that ran out of memory, with the program and the heap sizes.
func (m matrix) failures() []string {
	var failures []string
	for _, block := range m.blocks {
		for _, side := range block.sides {
			for program, bySize := range side.runs {
				var sizes []string
				for size, c := range bySize {
					if c.outOfMemory() > 0 {
						sizes = append(sizes, m.sizes[size])
					}
				}
				if sizes != nil {
					failures = append(failures, side.value+phrase(" on ", m.programs[program])+
						phrase(" in ", prose.List(sizes))+phrase(" with ", block.where))
				}
			}
		}
	}
	return failures
}

// stalling returns the values under which some allocation stalled.
func (m matrix) stalling() []string {
	var values []string
	column := m.column(stallColumn)
	for _, block := range m.blocks {
		for _, side := range block.sides {
			stalls := func(c configuration) bool { return c.most(column) > 0 }
			if slices.ContainsFunc(slices.Concat(side.runs...), stalls) && !slices.Contains(values, side.value) {
				values = append(values, side.value)
			}
		}
	}
	return values
}

// phrase returns some words after their lead, or nothing if there are none.
func phrase(lead, words string) string {
	if words == "" {
		return ""
	}
	return lead + words
}
