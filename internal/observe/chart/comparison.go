package chart

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/internal/experiment"
	"github.com/regionsim/regionsim/internal/observe/plot"
	"github.com/regionsim/regionsim/internal/observe/report"
	"github.com/regionsim/regionsim/units"
)

// wideRatios is the ratio of the highest point to the lowest from which a panel of ratios is logarithmic,
// so that half and twice lie equally far from 1.
const wideRatios = 20

// CheckSuite is [Check] for [Suite].
func CheckSuite(axes []experiment.Axis) error {
	lines := 1
	for i, axis := range axes {
		switch {
		case i == 0:
			lines *= len(axis.Values) - 1
		case axis.Key != experiment.HeapKey && axis.Key != experiment.ProgramKey:
			lines *= len(axis.Values)
		}
	}
	return checkLines(lines)
}

// Suite draws a comparison over several programs. Each figure has a panel with the programs' ratios to the
// baseline and their geometric means, and one with the mean against the heap size.
func Suite(c experiment.Comparison, figures []string) plot.Figure {
	chart := plot.Figure{Wide: true}
	var drawn []experiment.Overall
	for _, figure := range figures {
		overall := slices.DeleteFunc(slices.Clone(c.Overall), func(o experiment.Overall) bool { return o.Figure != figure })
		label := prose.Capital(report.Describe(figure).Title) + " / " + c.BaselineName()
		chart.Panels = append(chart.Panels, ratioPanel(byProgram(overall), label))
		if sizes := c.HeapSizes(); len(sizes.Values) > 1 {
			chart.Panels = append(chart.Panels, ratioPanel(bySize(overall, sizes), label))
		}
		drawn = append(drawn, overall...)
	}
	chart.Notes = []string{c.Title() + ".", "Bars are 95% intervals. Names in capitals are geometric means of programs."}
	if slices.Contains(c.Notes, experiment.ClairvoyantNote) {
		chart.Notes = append(chart.Notes, experiment.ClairvoyantNote)
	}
	if slices.ContainsFunc(drawn, experiment.Overall.Partial) {
		chart.Notes = append(chart.Notes, failureNote(drawn))
	}
	return chart
}

func byProgram(overall []experiment.Overall) plot.Panel {
	var panel plot.Panel
	// The results are in the order of the categories, once for each combination of any other keys.
	var scopes []experiment.Overall
	for _, o := range overall {
		same := func(s experiment.Overall) bool { return s.Program == o.Program && s.Group == o.Group }
		at := slices.IndexFunc(scopes, same)
		if at < 0 {
			at, scopes = len(scopes), append(scopes, o)
			panel.Categories = append(panel.Categories, cmp.Or(o.Program, strings.ToUpper(string(o.Group))))
			if at > 0 && (o.Group != scopes[at-1].Group || o.Program == "" && o.Group == experiment.AllPrograms) {
				panel.Dividers = append(panel.Dividers, at)
			}
		}
		if o.Partial() && !strings.HasSuffix(panel.Categories[at], " !") {
			panel.Categories[at] += " !"
		}
		addPoint(&panel, rivalName(o), estimatePoint(float64(at), o.Ratio, 1))
	}
	return panel
}

func bySize(overall []experiment.Overall, sizes experiment.Axis) plot.Panel {
	panel := plot.Panel{Title: "Geometric mean of all programs, by heap size", XLabel: multiplesLabel}
	numbers, unit := sizes.Numbers()
	scale := 1.0
	switch {
	case numbers == nil:
		panel.XLabel, panel.Categories = "Heap size", sizes.Values
	case unit != experiment.Multiple:
		panel.XLabel, scale = sizesLabel, float64(units.MiB)
	}
	for _, o := range overall {
		if o.Program != "" || o.Group != experiment.AllPrograms {
			continue
		}
		for i, ratio := range o.BySize {
			point := plot.Point{X: float64(i), Y: math.NaN()}
			if numbers != nil {
				point.X = numbers[i] / scale
			}
			if ratio != nil {
				point.Y = *ratio
			}
			addPoint(&panel, rivalName(o), point)
		}
	}
	sortPoints(panel)
	return panel
}

func rivalName(o experiment.Overall) string {
	return strings.TrimSuffix(o.Name()+", "+o.Where, ", ")
}

func ratioPanel(panel plot.Panel, label string) plot.Panel {
	panel.YLabel, panel.Ratios = label, true
	lowest, highest := extent(panel)
	panel.LogY = lowest > 0 && max(1, highest) > wideRatios*min(1, lowest)
	return panel
}

// failureNote names the sides that ran out of memory.
func failureNote(drawn []experiment.Overall) string {
	var failed []string
	for _, o := range drawn {
		if o.BaselineOutOfMemory > 0 && !slices.Contains(failed, "the baseline") {
			failed = append(failed, "the baseline")
		}
		if o.OutOfMemory > 0 && !slices.Contains(failed, o.Value) {
			failed = append(failed, o.Value)
		}
	}
	return "! Heaps in which " + prose.Alternatives(failed) + " ran out of memory are left out, " +
		"which flatters the side that failed."
}
