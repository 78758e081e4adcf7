package experiment

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/internal/observe/plot"
	"github.com/regionsim/regionsim/units"
)

// layout says which varied key runs along the horizontal axis. The others tell the lines apart.
type layout struct {
	axes   []Axis
	across int // an index into axes, or -1 when nothing is varied
}

// newLayout puts the heap size across if it is varied, else the last key with numbers for values,
// else the last key.
func newLayout(axes []Axis) layout {
	l := layout{axes, slices.IndexFunc(axes, func(a Axis) bool { return a.Key == HeapKey })}
	for i := len(axes) - 1; i >= 0 && l.across < 0; i-- {
		if _, numeric := axes[i].unit(); numeric {
			l.across = i
		}
	}
	if l.across < 0 {
		l.across = len(axes) - 1
	}
	return l
}

// unit returns what the values count in, and whether they are all numbers of that kind.
func (a Axis) unit() (unit, bool) {
	var common unit
	for _, value := range a.Values {
		q, err := parseQuantity(value)
		switch {
		case err != nil, q.unit != plain && common != plain && q.unit != common:
			return plain, false
		case q.unit != plain:
			common = q.unit
		}
	}
	return common, true
}

// CheckChart refuses axes that would give a chart more lines than can be told apart.
func CheckChart(axes []Axis) error {
	l, lines := newLayout(axes), 1
	for i, axis := range axes {
		if i != l.across {
			lines *= len(axis.Values)
		}
	}
	if lines > plot.MaxLines {
		return badInput("--plot would draw %d lines, and at most %d can be told apart; vary fewer values, or plot the CSV yourself", lines, plot.MaxLines)
	}
	return nil
}

// lineName names a configuration by its values, but for that of one axis.
func lineName(axes []Axis, values []string, except int) string {
	var parts []string
	for i, axis := range axes {
		switch {
		case i == except:
		case axis.Key == SelectorKey || axis.Key == "collector" || axis.Key == "jvm_flags":
			parts = append(parts, values[i])
		default:
			parts = append(parts, axis.Key+" = "+values[i])
		}
	}
	return strings.Join(parts, ", ")
}

// horizontal labels the panel's horizontal axis, and returns where on it a configuration lies.
func (l layout) horizontal(panel *plot.Panel, heapColumn int) func(configuration) float64 {
	if l.across < 0 {
		panel.Categories = []string{"all runs"}
		return func(configuration) float64 { return 0 }
	}
	axis := l.axes[l.across]
	kind, numeric := axis.unit()
	scale := 1.0
	switch panel.XLabel = axis.Key; {
	case axis.Key == HeapKey && kind == multiple:
		panel.XLabel = "Heap size (multiple of the minimum heap)"
	case axis.Key == HeapKey && heapColumn >= 0:
		panel.XLabel = "Heap size (MiB)"
		return func(c configuration) float64 { return c[0].figures[heapColumn] / float64(units.MiB) }
	case !numeric:
		panel.Categories = axis.Values
		return func(c configuration) float64 { return float64(slices.Index(axis.Values, c.values()[l.across])) }
	case kind == size:
		panel.XLabel, scale = axis.Key+" (MiB)", float64(units.MiB)
	}
	return func(c configuration) float64 {
		q, _ := parseQuantity(c.values()[l.across])
		value, _ := q.value.Float64()
		return value / scale
	}
}

// Chart draws a panel for each figure, against the heap size or whatever else was varied.
func Chart(t *Table, figures []string) (plot.Figure, error) {
	columns, err := t.figureColumns(figures)
	if err != nil {
		return plot.Figure{}, err
	}
	all := t.configurations()
	l := newLayout(axesOf(t.Keys(), all))
	if err := CheckChart(l.axes); err != nil {
		return plot.Figure{}, err
	}
	chart := plot.Figure{Notes: chartNotes(all)}
	for i, name := range figures {
		panel := plot.Panel{YLabel: describe(name).label()}
		x := l.horizontal(&panel, slices.Index(t.Figures(), heapColumn))
		for _, c := range all {
			point := estimatePoint(c, columns[i], describe(name).scale())
			point.X = x(c)
			addPoint(&panel, lineName(l.axes, c.values(), l.across), point)
		}
		for _, line := range panel.Lines {
			slices.SortStableFunc(line.Points, func(a, b plot.Point) int { return cmp.Compare(a.X, b.X) })
		}
		chart.Panels = append(chart.Panels, panel)
	}
	return chart, nil
}

func axesOf(keys []string, all []configuration) []Axis {
	axes := make([]Axis, len(keys))
	for i, key := range keys {
		axes[i].Key = key
		seen := map[string]bool{}
		for _, c := range all {
			if value := c.values()[i]; !seen[value] {
				seen[value], axes[i].Values = true, append(axes[i].Values, value)
			}
		}
	}
	return axes
}

// estimatePoint leaves a gap if any seed ran out of memory: a mean of the others would flatter.
func estimatePoint(c configuration, column int, scale float64) plot.Point {
	sample := c.figure(column)
	if c.outOfMemory() > 0 || slices.ContainsFunc(sample, math.IsNaN) {
		return plot.Point{Y: math.NaN()}
	}
	e := mean(sample)
	if e.Interval == nil {
		return plot.Point{Y: e.Value * scale}
	}
	return plot.Point{Y: e.Value * scale, Low: e.Interval.Low * scale, High: e.Interval.High * scale}
}

func addPoint(panel *plot.Panel, name string, point plot.Point) {
	at := slices.IndexFunc(panel.Lines, func(line plot.Line) bool { return line.Name == name })
	if at < 0 {
		at, panel.Lines = len(panel.Lines), append(panel.Lines, plot.Line{Name: name})
	}
	panel.Lines[at].Points = append(panel.Lines[at].Points, point)
}

func chartNotes(all []configuration) []string {
	var notes []string
	if slices.ContainsFunc(all, func(c configuration) bool { return !c.deterministic() }) {
		notes = append(notes, fmt.Sprintf("Means of %d seeds, with 95%% confidence intervals.", len(all[0])))
	}
	if slices.ContainsFunc(all, func(c configuration) bool { return c.outOfMemory() > 0 }) {
		notes = append(notes, "A missing point ran out of memory.")
	}
	return notes
}
