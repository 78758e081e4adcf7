// Package chart says what the pictures of experiments and runs show. Package plot draws them.
package chart

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/internal/base/textio"
	"github.com/regionsim/regionsim/internal/experiment"
	"github.com/regionsim/regionsim/internal/observe/plot"
	"github.com/regionsim/regionsim/units"
)

const (
	// wideRange is the ratio of the highest point to the lowest from which a panel is logarithmic. One
	// heap that thrashes would otherwise flatten every line.
	wideRange = 30
	// maxNamedGaps is how many points that ran out of memory a note lists.
	maxNamedGaps = 24

	multiplesLabel = "Heap size (multiple of the minimum heap)"
	sizesLabel     = "Heap size (MiB)"
)

// layout says which varied key runs along the horizontal axis. The others tell the lines apart.
type layout struct {
	axes   []experiment.Axis
	across int // an index into axes, or -1 when nothing is varied
}

// newLayout puts the heap size across if it is varied, else the last key with numbers for values,
// else the last key.
func newLayout(axes []experiment.Axis) layout {
	l := layout{axes, slices.IndexFunc(axes, func(a experiment.Axis) bool { return a.Key == experiment.HeapKey })}
	for i := len(axes) - 1; i >= 0 && l.across < 0; i-- {
		if axes[i].Numeric() {
			l.across = i
		}
	}
	if l.across < 0 {
		l.across = len(axes) - 1
	}
	return l
}

// Check refuses axes that would give a chart more lines than can be told apart.
func Check(axes []experiment.Axis) error {
	l, lines := newLayout(axes), 1
	for i, axis := range axes {
		if i != l.across {
			lines *= len(axis.Values)
		}
	}
	return checkLines(lines)
}

func checkLines(lines int) error {
	if lines > plot.MaxLines {
		return textio.Errorf("", 0, "--plot would draw %d lines, and at most %d can be told apart; "+
			"vary fewer values, or plot the CSV yourself", lines, plot.MaxLines)
	}
	return nil
}

// lineName names a configuration by its values, but for that of one axis.
func lineName(axes []experiment.Axis, values []string, except int) string {
	var parts []string
	for i, axis := range axes {
		switch {
		case i == except:
		case slices.Contains(selfEvident, axis.Key):
			parts = append(parts, values[i])
		default:
			parts = append(parts, axis.Key+" = "+values[i])
		}
	}
	return strings.Join(parts, ", ")
}

// selfEvident are the keys whose values need no introduction.
var selfEvident = []string{experiment.SelectorKey, experiment.ProgramKey, "collector", "jvm_flags"}

// horizontal labels the panel's horizontal axis, and returns where on it a cell lies.
func (l layout) horizontal(panel *plot.Panel, heapsKnown bool) func(experiment.Cell) float64 {
	if l.across < 0 {
		panel.Categories = []string{"all runs"}
		return func(experiment.Cell) float64 { return 0 }
	}
	axis := l.axes[l.across]
	numbers, unit := axis.Numbers()
	place := func(c experiment.Cell) int { return slices.Index(axis.Values, c.Values[l.across]) }
	scale := 1.0
	switch panel.XLabel = axis.Key; {
	case axis.Key == experiment.HeapKey && unit == experiment.Multiple:
		panel.XLabel = multiplesLabel
	case axis.Key == experiment.HeapKey && heapsKnown:
		panel.XLabel = sizesLabel
		return func(c experiment.Cell) float64 { return float64(c.Heap) / float64(units.MiB) }
	case numbers == nil:
		panel.Categories = axis.Values
		return func(c experiment.Cell) float64 { return float64(place(c)) }
	case unit == experiment.Size:
		panel.XLabel, scale = axis.Key+" (MiB)", float64(units.MiB)
	}
	return func(c experiment.Cell) float64 { return numbers[place(c)] / scale }
}

// Sweep draws a panel for each figure, against the heap size or whatever else was varied.
func Sweep(t *experiment.Table, figures []string) (plot.Figure, error) {
	grid, err := t.Grid(figures)
	if err == nil {
		err = Check(grid.Axes)
	}
	if err != nil {
		return plot.Figure{}, err
	}
	l := newLayout(grid.Axes)
	var chart plot.Figure
	for i, name := range figures {
		chart.Panels = append(chart.Panels, l.panel(grid.Cells, i, name))
	}
	if grid.Spread {
		chart.Notes = append(chart.Notes, fmt.Sprintf("Means of %d seeds, with 95%% confidence intervals.", grid.Seeds))
	}
	if grid.MinHeap > 0 {
		chart.Notes = append(chart.Notes, "The minimum heap is "+grid.MinHeap.Rounded()+".")
	}
	if grid.Clairvoyant {
		chart.Notes = append(chart.Notes, experiment.ClairvoyantNote)
	}
	chart.Notes = append(chart.Notes, l.gapNotes(grid.Cells)...)
	return chart, nil
}

func (l layout) panel(cells []experiment.Cell, index int, figure string) plot.Panel {
	label, scale := experiment.Label(figure)
	panel := plot.Panel{YLabel: label}
	x := l.horizontal(&panel, cells[0].Heap > 0)
	for _, cell := range cells {
		addPoint(&panel, lineName(l.axes, cell.Values, l.across), estimatePoint(x(cell), cell.Means[index], scale))
	}
	lowest, highest := extent(panel)
	panel.LogY = lowest > 0 && highest > wideRange*lowest
	sortPoints(panel)
	return panel
}

// estimatePoint returns a point with the estimate's interval, or a gap for nil.
func estimatePoint(x float64, e *experiment.Estimate, scale float64) plot.Point {
	switch {
	case e == nil:
		return plot.Point{X: x, Y: math.NaN()}
	case e.Interval == nil:
		return plot.Point{X: x, Y: e.Value * scale}
	}
	return plot.Point{X: x, Y: e.Value * scale, Low: e.Interval.Low * scale, High: e.Interval.High * scale}
}

// extent returns the heights of a panel's lowest and highest points.
func extent(panel plot.Panel) (lowest, highest float64) {
	lowest = math.Inf(1)
	for _, line := range panel.Lines {
		for _, point := range line.Points {
			if !math.IsNaN(point.Y) {
				lowest, highest = min(lowest, point.Y), max(highest, point.Y)
			}
		}
	}
	return lowest, highest
}

func sortPoints(panel plot.Panel) {
	for _, line := range panel.Lines {
		slices.SortStableFunc(line.Points, func(a, b plot.Point) int { return cmp.Compare(a.X, b.X) })
	}
}

func addPoint(panel *plot.Panel, name string, point plot.Point) {
	at := slices.IndexFunc(panel.Lines, func(line plot.Line) bool { return line.Name == name })
	if at < 0 {
		at, panel.Lines = len(panel.Lines), append(panel.Lines, plot.Line{Name: name})
	}
	panel.Lines[at].Points = append(panel.Lines[at].Points, point)
}

// gapNotes names the points that ran out of memory. Their figures stop early, and would look cheap.
func (l layout) gapNotes(cells []experiment.Cell) []string {
	failed := slices.DeleteFunc(slices.Clone(cells), func(c experiment.Cell) bool { return c.OutOfMemory == 0 })
	switch {
	case len(failed) == 0:
		return nil
	case len(failed) > maxNamedGaps || l.across < 0:
		return []string{"A missing point ran out of memory."}
	}
	var lines []string
	places := map[string][]string{}
	for _, cell := range failed {
		name := lineName(l.axes, cell.Values, l.across)
		if places[name] == nil {
			lines = append(lines, name)
		}
		places[name] = append(places[name], cell.Values[l.across])
	}
	for i, name := range lines {
		lines[i] = strings.TrimSpace(name + " at " + prose.List(places[name]))
	}
	return []string{"Out of memory, and so not drawn: " + strings.Join(lines, "; ") + "."}
}
