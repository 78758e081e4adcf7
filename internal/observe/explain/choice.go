package explain

import (
	"fmt"

	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/internal/base/prose"
)

// Choice says in one sentence why a region is in a collection set.
func Choice(c collectionset.Choice) string {
	score := prose.Percent(c.Score)
	switch c.Reason {
	case collectionset.ReasonNursery:
		return "It is young, and young regions are always collected."
	case collectionset.ReasonRateOfReturn:
		return fmt.Sprintf("Age %d has returned %s lately, which earned it a share of the budget.", c.Age, score)
	case collectionset.ReasonProjectedSurvival:
		return fmt.Sprintf("Survival so far projects that %s of this region is garbage.", score)
	case collectionset.ReasonCoreSample:
		return fmt.Sprintf("It is a core sample, taken to measure how much dies at age %d.", c.Age)
	case collectionset.ReasonDefragmentation:
		return fmt.Sprintf("The last global mark found holes in it: %s of the region is empty and likely to stay so.",
			score)
	case collectionset.ReasonGarbageFirst:
		return fmt.Sprintf("Marking found %s of this old region reclaimable, among the best returns for the work.",
			score)
	case collectionset.ReasonRetained:
		return "It could not be emptied in an earlier pause, and holds little enough to try again."
	case collectionset.ReasonOldestFirst:
		return fmt.Sprintf("At age %d it is among the oldest candidates.", c.Age)
	case collectionset.ReasonRandom:
		return "It was drawn by lot."
	case collectionset.ReasonPayback:
		return fmt.Sprintf("Age %d should give back %s of its space, which saves more than copying the rest costs.",
			c.Age, score)
	case collectionset.ReasonOracle:
		return fmt.Sprintf("The oracle knows that what it takes of age %d gives back %s of its space.", c.Age, score)
	case collectionset.ReasonGlobal:
		return "A collection of the whole heap takes every region."
	}
	return fmt.Sprintf("The selector gave the reason %q, with a score of %.3g.", c.Reason, c.Score)
}
