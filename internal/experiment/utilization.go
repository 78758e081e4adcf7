package experiment

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/internal/observe/plot"
	"github.com/regionsim/regionsim/internal/observe/report"
)

// The figures that are curves over the length of a window, not columns.
const (
	MMU = "mmu"
	BMU = "bmu"
)

const curvePoints = 120

func isCurve(name string) bool { return name == MMU || name == BMU }

// UtilizationChart draws both curves of one run.
func UtilizationChart(timeline report.Timeline) plot.Figure {
	panel := curvePanel("Mutator utilisation")
	panel.Lines = []plot.Line{curveLine("minimum (MMU)", MMU, timeline), curveLine("bounded (BMU)", BMU, timeline)}
	return plot.Figure{Panels: []plot.Panel{panel}}
}

func curvePanel(label string) plot.Panel {
	return plot.Panel{XLabel: "Window (ms)", YLabel: label + " (%)", LogX: true, YMax: 100, Smooth: true}
}

func curveLine(name, kind string, timeline report.Timeline) plot.Line {
	line := plot.Line{Name: name}
	for _, u := range timeline.Curve(curvePoints) {
		share := u.Minimum
		if kind == BMU {
			share = u.Bounded
		}
		line.Points = append(line.Points, plot.Point{X: float64(u.Window), Y: 100 * share})
	}
	return line
}

// Chart is like the function [Chart], but also draws the curves [MMU] and [BMU]. A table has no
// pauses in it, so each curve takes one more run.
func (e *Experiment) Chart(ctx context.Context, t *Table, figures []string, jobs int) (plot.Figure, error) {
	chart, err := Chart(t, slices.DeleteFunc(slices.Clone(figures), isCurve))
	if err != nil || !slices.ContainsFunc(figures, isCurve) {
		return chart, err
	}
	if len(chart.Panels) == 0 {
		chart.Notes = nil
	}
	title, names, runs := e.chooseCurves(t.configurations())
	timelines := make([]report.Timeline, len(runs))
	err = forEach(ctx, jobs, runs, func(ctx context.Context, run int) error {
		summary, err := e.measure(ctx, run)
		timelines[slices.Index(runs, run)] = summary.Timeline
		return err
	})
	for at, kind := range figures {
		if !isCurve(kind) {
			continue
		}
		panel := curvePanel(map[string]string{MMU: "Minimum", BMU: "Bounded"}[kind] + " mutator utilisation")
		panel.Title = title
		for i, timeline := range timelines {
			panel.Lines = append(panel.Lines, curveLine(names[i], kind, timeline))
		}
		chart.Panels = slices.Insert(chart.Panels, at, panel)
	}
	return chart, err
}

// chooseCurves picks the runs to draw: the first seed of each configuration that completed. If
// there is a second key, the one that runs across the other panels is held at one value.
func (e *Experiment) chooseCurves(all []configuration) (title string, names []string, runs []int) {
	axes, held, value := e.design.Axes, -1, ""
	if len(axes) > 1 || len(all) > plot.MaxLines {
		held = newLayout(axes).across
		value = middleValue(axes[held], held, all)
		title = axes[held].Key + " = " + value
	}
	for index, c := range all {
		if c[0].ok && (held < 0 || c.values()[held] == value) {
			names, runs = append(names, lineName(axes, c.values(), held)), append(runs, e.firstRun(index))
		}
	}
	if e.Seeded() {
		title = strings.TrimPrefix(fmt.Sprintf("%s, seed %d", title, e.seeds[0]), ", ")
	}
	return title, names, runs
}

// middleValue returns the middle one of an axis's values at which the fewest runs failed.
func middleValue(axis Axis, index int, all []configuration) string {
	failures := map[string]int{}
	for _, c := range all {
		failures[c.values()[index]] += c.outOfMemory()
	}
	fewest := failures[slices.MinFunc(axis.Values, func(a, b string) int { return failures[a] - failures[b] })]
	values := slices.DeleteFunc(slices.Clone(axis.Values), func(value string) bool { return failures[value] > fewest })
	return values[(len(values)-1)/2]
}
