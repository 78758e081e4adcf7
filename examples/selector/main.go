// Selector is the regionsim command with one more policy, "cost-benefit".
package main

import (
	"cmp"
	"os"
	"slices"

	"github.com/regionsim/regionsim/cli"
	"github.com/regionsim/regionsim/collectionset"
)

// costBenefit takes the regions whose garbage, weighted by age, best repays copying the rest.
type costBenefit struct{}

func (costBenefit) Select(view collectionset.View) []collectionset.Choice {
	var chosen []collectionset.Choice
	for _, c := range view.Candidates {
		live := float64(c.ProjectedLive) / float64(view.RegionSize)
		garbage := float64(c.ObjectBytes-c.ProjectedLive) / float64(view.RegionSize)
		if garbage > view.MinGain {
			chosen = append(chosen, c.Choose("cost-benefit", garbage*float64(c.Age)/(1+live)))
		}
	}
	slices.SortStableFunc(chosen, func(a, b collectionset.Choice) int { return cmp.Compare(b.Score, a.Score) })
	chosen = chosen[:min(len(chosen), view.Budget)]
	return append(chosen, collectionset.CoreSample(view, chosen)...)
}

func main() {
	newSelector := func() collectionset.Selector { return costBenefit{} }
	os.Exit(cli.Main(os.Args[1:], cli.WithSelector("cost-benefit", newSelector)))
}
