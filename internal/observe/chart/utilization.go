package chart

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/internal/experiment"
	"github.com/regionsim/regionsim/internal/observe/plot"
	"github.com/regionsim/regionsim/internal/observe/report"
)

const curvePoints = 120

// Utilization draws both curves of one run.
func Utilization(timeline report.Timeline) plot.Figure {
	panel := curvePanel("Mutator utilisation")
	panel.Lines = []plot.Line{
		curveLine("minimum (MMU)", experiment.MMU, timeline), curveLine("bounded (BMU)", experiment.BMU, timeline),
	}
	return plot.Figure{Panels: []plot.Panel{panel}}
}

func curvePanel(label string) plot.Panel {
	return plot.Panel{XLabel: "Window (ms)", YLabel: label + " (%)", LogX: true, YMax: 100, Smooth: true}
}

func curveLine(name, kind string, timeline report.Timeline) plot.Line {
	line := plot.Line{Name: name}
	for _, u := range timeline.Curve(curvePoints) {
		share := u.Minimum
		if kind == experiment.BMU {
			share = u.Bounded
		}
		line.Points = append(line.Points, plot.Point{X: float64(u.Window), Y: 100 * share})
	}
	return line
}

var curveTitles = map[string]string{experiment.MMU: "Minimum mutator utilisation",
	experiment.BMU: "Bounded mutator utilisation"}

// Experiment is like [Sweep], but also draws utilisation curves. A table has no pauses in it, so
// each curve takes one more run.
func Experiment(
	ctx context.Context, e *experiment.Experiment, t *experiment.Table, figures []string, jobs int,
) (plot.Figure, error) {
	chart, err := Sweep(t, slices.DeleteFunc(slices.Clone(figures), experiment.IsCurve))
	if err != nil || !slices.ContainsFunc(figures, experiment.IsCurve) {
		return chart, err
	}
	if len(chart.Panels) == 0 {
		chart.Notes = slices.DeleteFunc(chart.Notes, func(note string) bool { return note != experiment.ClairvoyantNote })
	}
	grid, err := t.Grid(nil)
	if err != nil {
		return chart, err
	}
	title, names, chosen := chooseCurves(grid)
	if e.Seeded() {
		title = strings.TrimPrefix(fmt.Sprintf("%s, seed %d", title, e.FirstSeed()), ", ")
	}
	timelines, err := e.Timelines(ctx, chosen, jobs)
	for at, kind := range figures {
		if !experiment.IsCurve(kind) {
			continue
		}
		panel := curvePanel(curveTitles[kind])
		panel.Title = title
		for i, timeline := range timelines {
			panel.Lines = append(panel.Lines, curveLine(names[i], kind, timeline))
		}
		chart.Panels = slices.Insert(chart.Panels, at, panel)
	}
	return chart, err
}

// chooseCurves picks the configurations to draw: those that completed. If there is a second key, the
// one that runs across the other panels is held at one value.
func chooseCurves(grid experiment.Grid) (title string, names []string, chosen []int) {
	axes, held, value := grid.Axes, -1, ""
	if len(axes) > 1 || len(grid.Cells) > plot.MaxLines {
		held = newLayout(axes).across
		value = middleValue(grid, held)
		title = axes[held].Key + " = " + value
	}
	for index, cell := range grid.Cells {
		if cell.OutOfMemory == 0 && (held < 0 || cell.Values[held] == value) {
			names, chosen = append(names, lineName(axes, cell.Values, held)), append(chosen, index)
		}
	}
	return title, names, chosen
}

// middleValue returns the middle one of an axis's values at which the fewest runs failed.
func middleValue(grid experiment.Grid, axis int) string {
	failures := map[string]int{}
	for _, cell := range grid.Cells {
		failures[cell.Values[axis]] += cell.OutOfMemory
	}
	all := grid.Axes[axis].Values
	fewest := failures[slices.MinFunc(all, func(a, b string) int { return failures[a] - failures[b] })]
	values := slices.DeleteFunc(slices.Clone(all), func(value string) bool { return failures[value] > fewest })
	return values[(len(values)-1)/2]
}
