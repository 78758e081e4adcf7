package explain

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/region"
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
		return fmt.Sprintf("The last global mark found holes in it: %s of the region is empty and likely to stay so.", score)
	case collectionset.ReasonGarbageFirst:
		return fmt.Sprintf("Marking found %s of this old region reclaimable, among the best returns for the work.", score)
	case collectionset.ReasonRetained:
		return "It could not be emptied in an earlier pause, and holds little enough to try again."
	case collectionset.ReasonOldestFirst:
		return fmt.Sprintf("At age %d it is among the oldest candidates.", c.Age)
	case collectionset.ReasonRandom:
		return "It was drawn by lot."
	case collectionset.ReasonOracle:
		return fmt.Sprintf("The oracle knows that %s of this region is garbage.", score)
	case collectionset.ReasonGlobal:
		return "A collection of the whole heap takes every region."
	}
	return fmt.Sprintf("The selector gave the reason %q, with a score of %.3g.", c.Reason, c.Score)
}

// A batch is some regions of a collection set that have something in common.
type batch []collectionset.Choice

// split returns the batches with equal keys, in the order of their first regions.
func split[K comparable](choices batch, key func(collectionset.Choice) K) []batch {
	var batches []batch
	index := map[K]int{}
	for _, c := range choices {
		i, seen := index[key(c)]
		if !seen {
			i, index[key(c)], batches = len(batches), len(batches), append(batches, nil)
		}
		batches[i] = append(batches[i], c)
	}
	return batches
}

func byReason(choices batch) []batch {
	return split(choices, func(c collectionset.Choice) collectionset.Reason { return c.Reason })
}

// byGroup splits by compact group, best score first.
func byGroup(choices batch) []batch {
	batches := split(choices, func(c collectionset.Choice) [2]int { return [2]int{int(c.Context), int(c.Age)} })
	slices.SortStableFunc(batches, func(a, b batch) int { return cmp.Compare(b[0].Score, a[0].Score) })
	return batches
}

// ages spells "5 regions of age 2", "5 regions (3 of age 2 and 2 of age 7)" or "9 regions of ages 2 to 9".
func (b batch) ages() string {
	counts := map[region.Age]int{}
	for _, c := range b {
		counts[c.Age]++
	}
	ages := slices.Sorted(maps.Keys(counts))
	switch {
	case len(ages) == 1:
		return fmt.Sprintf("%s of age %d", regions(len(b)), ages[0])
	case len(ages) > 3:
		return fmt.Sprintf("%s of ages %d to %d", regions(len(b)), ages[0], ages[len(ages)-1])
	}
	var parts []string
	for _, age := range ages {
		parts = append(parts, fmt.Sprintf("%s of age %d", prose.Number(counts[age]), age))
	}
	return fmt.Sprintf("%s (%s)", regions(len(b)), prose.List(parts))
}

// scores spells "62%" or "40% to 62%".
func (b batch) scores() string {
	byScore := func(a, b collectionset.Choice) int { return cmp.Compare(a.Score, b.Score) }
	low, high := prose.Percent(slices.MinFunc(b, byScore).Score), prose.Percent(slices.MaxFunc(b, byScore).Score)
	if low == high {
		return low
	}
	return low + " to " + high
}
