package story

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/region"
)

// Batch is some regions of a collection set that have something in common.
type Batch []collectionset.Choice

// split returns the batches with equal keys, in the order of their first regions.
func split[K comparable](choices Batch, key func(collectionset.Choice) K) []Batch {
	var batches []Batch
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

// ByReason splits a collection set by the reason for each choice.
func ByReason(choices Batch) []Batch {
	return split(choices, func(c collectionset.Choice) collectionset.Reason { return c.Reason })
}

// ByGroup splits by compact group, best score first.
func ByGroup(choices Batch) []Batch {
	batches := split(choices, func(c collectionset.Choice) [2]int { return [2]int{int(c.Context), int(c.Age)} })
	slices.SortStableFunc(batches, func(a, b Batch) int { return cmp.Compare(b[0].Score, a[0].Score) })
	return batches
}

// Ages spells "5 regions of age 2", "5 regions (3 of age 2 and 2 of age 7)" or "9 regions of ages 2 to 9".
func (b Batch) Ages() string {
	counts := map[region.Age]int{}
	for _, c := range b {
		counts[c.Age]++
	}
	ages := slices.Sorted(maps.Keys(counts))
	switch {
	case len(ages) == 1:
		return fmt.Sprintf("%s of age %d", Regions(len(b)), ages[0])
	case len(ages) > 3:
		return fmt.Sprintf("%s of ages %d to %d", Regions(len(b)), ages[0], ages[len(ages)-1])
	}
	var parts []string
	for _, age := range ages {
		parts = append(parts, fmt.Sprintf("%s of age %d", prose.Number(counts[age]), age))
	}
	return fmt.Sprintf("%s (%s)", Regions(len(b)), prose.List(parts))
}

// Scores spells "62%" or "40% to 62%".
func (b Batch) Scores() string {
	byScore := func(a, b collectionset.Choice) int { return cmp.Compare(a.Score, b.Score) }
	low, high := prose.Percent(slices.MinFunc(b, byScore).Score), prose.Percent(slices.MaxFunc(b, byScore).Score)
	if low == high {
		return low
	}
	return low + " to " + high
}
