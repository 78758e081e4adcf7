package collectionset

import (
	"cmp"
	"slices"

	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/units"
)

// Fragmented is a region that a global sweep found partly empty.
type Fragmented struct {
	Region  region.ID
	Context region.Context
	Age     region.Age
	// Used is its objects; the rest of the region is slack.
	Used units.Bytes
	// Score is the share of the region that is empty and likely to stay so.
	Score float64
}

// maxFragmented is how many regions OpenJ9 ranks in one pause.
const maxFragmented = 1024

// Defragment chooses regions to compact, best first, until their objects pass a goal. It leaves
// out those whose slack would not help their compact group to free one more region.
func Defragment(regions []Fragmented, regionSize, goal units.Bytes) []Choice {
	if goal <= 0 || regionSize <= 0 {
		return nil
	}
	ranked := slices.DeleteFunc(slices.Clone(regions), func(r Fragmented) bool { return r.Score <= 0 })
	slices.SortStableFunc(ranked, func(a, b Fragmented) int { return cmp.Compare(b.Score, a.Score) })
	ranked = ranked[:min(len(ranked), maxFragmented)]

	group := func(r Fragmented) region.Role { return region.Role{Context: r.Context, Age: r.Age} }
	slack := map[region.Role]units.Bytes{}
	for _, r := range ranked {
		slack[group(r)] += regionSize - r.Used
	}
	for i, r := range slices.Backward(ranked) {
		if without := slack[group(r)] - (regionSize - r.Used); without/regionSize == slack[group(r)]/regionSize {
			slack[group(r)], ranked[i].Score = without, 0
		}
	}
	var choices []Choice
	for _, r := range ranked {
		if r.Score > 0 && goal >= 0 {
			choices = append(choices, Choice{Region: r.Region, Reason: ReasonDefragmentation, Score: r.Score})
			goal -= r.Used
		}
	}
	return choices
}
