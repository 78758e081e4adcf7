package balanced

import (
	"cmp"
	"slices"

	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/units"
)

// fragmented is a region that a global sweep found partly empty.
type fragmented struct {
	id    region.ID
	group int
	// used is its objects; the rest of the region is slack.
	used units.Bytes
	// score is the share of the region that is empty and likely to stay so.
	score float64
}

// maxFragmented is how many regions OpenJ9 ranks in one pause.
const maxFragmented = 1024

// pickFragmented chooses regions to compact, best first, until their objects pass a goal, so even a
// goal of 0 takes one. It leaves out those whose slack would not help their compact group to free one
// more region.
func pickFragmented(regions []fragmented, regionSize, goal units.Bytes) []collectionset.Choice {
	ranked := slices.DeleteFunc(slices.Clone(regions), func(r fragmented) bool { return r.score <= 0 })
	slices.SortStableFunc(ranked, func(a, b fragmented) int { return cmp.Compare(b.score, a.score) })
	ranked = ranked[:min(len(ranked), maxFragmented)]

	slack := map[int]units.Bytes{}
	for _, r := range ranked {
		slack[r.group] += regionSize - r.used
	}
	for i, r := range slices.Backward(ranked) {
		if without := slack[r.group] - (regionSize - r.used); without/regionSize == slack[r.group]/regionSize {
			slack[r.group], ranked[i].score = without, 0
		}
	}
	var choices []collectionset.Choice
	for _, r := range ranked {
		if r.score > 0 && goal >= 0 {
			choices = append(choices, collectionset.Choice{Region: r.id, Reason: collectionset.ReasonDefragmentation, Score: r.score})
			goal -= r.used
		}
	}
	return choices
}
