package chart

import (
	"slices"
	"strings"

	"github.com/regionsim/regionsim/internal/experiment"
	"github.com/regionsim/regionsim/internal/observe/plot"
	"github.com/regionsim/regionsim/units"
)

// WithNeeds marks, in the panels that [Experiment] drew against the heap size, the heap that each line needs.
func WithNeeds(chart plot.Figure, c experiment.Comparison) plot.Figure {
	if len(c.Needs) == 0 || c.Programs() > 1 {
		return chart
	}
	// The lines are in the order of the runs, in which the compared value changes slowest.
	rank := func(n experiment.Need) int {
		return slices.IndexFunc(c.Needs, func(other experiment.Need) bool { return other.Value == n.Value })
	}
	needs := slices.SortedStableFunc(slices.Values(c.Needs), func(a, b experiment.Need) int { return rank(a) - rank(b) })
	var amounts []string
	for _, panel := range chart.Panels {
		if panel.XLabel != multiplesLabel && panel.XLabel != sizesLabel {
			continue
		}
		amounts = nil
		for i, need := range needs {
			panel.Lines[i].Threshold = thresholdOf(need)
			amounts = append(amounts, panel.Lines[i].Name+", "+need.Amount())
		}
	}
	if amounts != nil {
		note := "Heap needed (dotted): " + strings.Join(amounts, "; ") + ". " +
			"In less, a run stalls, falls back on full collections or runs out of memory."
		chart.Notes = slices.Insert(chart.Notes, 0, note)
	}
	return chart
}

// thresholdOf returns where a need lies on the horizontal axis, or 0 if it lies outside the sizes that were run.
func thresholdOf(need experiment.Need) float64 {
	if need.Heap == 0 || need.TooSmall == 0 {
		return 0
	}
	if need.Multiple != 0 {
		return need.Multiple
	}
	return float64(need.Heap) / float64(units.MiB)
}
