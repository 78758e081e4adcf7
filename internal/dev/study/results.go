package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/regionsim/regionsim/internal/experiment"
	"github.com/regionsim/regionsim/internal/observe/chart"
	"github.com/regionsim/regionsim/internal/observe/plot"
	"github.com/regionsim/regionsim/units"
)

const (
	cost      = "gc_cpu_ms"
	footprint = "peak_footprint_bytes"

	startMark = "<!-- From here to the next mark, written by: go run ./internal/dev/study -->\n"
	endMark   = "<!-- End of the written part. -->\n"
)

func replaceTables(page, tables string) (string, error) {
	before, rest, started := strings.Cut(strings.ReplaceAll(page, "\r\n", "\n"), startMark)
	_, after, ended := strings.Cut(rest, endMark)
	if !started || !ended {
		return "", errors.New(pagePath + " has lost the marks around its tables")
	}
	return before + startMark + tables + endMark + after, nil
}

// results returns one selector's figure at each heap size.
func (f findings) results(figure, selector string) []experiment.Result {
	var results []experiment.Result
	for _, r := range f.comparison.Results {
		if r.Figure == figure && r.Value == selector {
			results = append(results, r)
		}
	}
	return results
}

// meanRatio spells the geometric mean of a selector's ratios over the heap sizes.
func (f findings) meanRatio(figure, selector string) string {
	var ratios []float64
	for _, r := range f.results(figure, selector) {
		if r.Ratio == nil {
			return string(r.Verdict)
		}
		ratios = append(ratios, r.Ratio.Value)
	}
	return fmt.Sprintf("%.3f", stat.GeometricMean(ratios, nil))
}

func tables(all, variants []findings) string {
	var text strings.Builder
	line := func(cells ...string) { fmt.Fprintf(&text, "| %s |\n", strings.Join(cells, " | ")) }
	head := func(title string, cells ...string) {
		fmt.Fprintf(&text, "\n%s\n\n", title)
		line(cells...)
		text.WriteString("|---" + strings.Repeat("|--:", len(cells)-1) + "|\n")
	}
	rivals := selectors.Values[1:]

	head("Ratios to `nursery-only`, as geometric means over the heap sizes. Below 1 is better.",
		"Program", "Nursery at "+heaps.Values[0], "Total cost: rate of return", "projected survival", "oracle",
		"Peak footprint: rate of return", "projected survival", "oracle")
	for _, f := range all {
		cells := []string{f.name, fmt.Sprint(f.nursery, " regions")}
		for _, figure := range []string{cost, footprint} {
			for _, selector := range rivals {
				cells = append(cells, f.meanRatio(figure, selector))
			}
		}
		line(cells...)
	}

	byHeap := func(all []findings) {
		for _, f := range all {
			for _, selector := range rivals {
				cells := []string{f.name + ", " + selector}
				for _, r := range f.results(cost, selector) {
					cells = append(cells, cell(r))
				}
				line(cells...)
			}
		}
	}
	head("Total cost as a ratio to `nursery-only`. In brackets is the share of the oracle's gain, where the oracle\n"+
		"gains 1% or more. A tilde marks a ratio that is within noise of 1.",
		append([]string{"Program and selector"}, heaps.Values...)...)
	byHeap(all)

	title := "The same on H2, when a part of Balanced is off under every selector:\n"
	for _, p := range unaided {
		title += fmt.Sprintf("\n- %s: `%s=%s`", p.name, p.key, p.value)
	}
	head(title, append([]string{"Change and selector"}, heaps.Values...)...)
	byHeap(variants)
	return text.String() + "\n"
}

func cell(r experiment.Result) string {
	if r.Ratio == nil {
		return string(r.Verdict)
	}
	text := fmt.Sprintf("%.3f", r.Ratio.Value)
	if r.Verdict == experiment.WithinNoise {
		text = "~" + text
	}
	if r.OracleShare != nil && r.Value != "oracle" {
		text += fmt.Sprintf(" (%d%%)", int(math.Round(100*r.OracleShare.Value)))
	}
	return text
}

// drawFigure gives each program a row: its cost, and the same as a ratio.
func drawFigure(w io.Writer, all []findings) error {
	figure := plot.Figure{Notes: []string{fmt.Sprintf("Bars are 95%% confidence intervals over %d seeds.", seeds)}}
	for _, f := range all {
		drawn, err := chart.Sweep(f.table, []string{cost})
		if err != nil {
			return err
		}
		absolute := drawn.Panels[0]
		absolute.Title = f.name
		relative := plot.Panel{Title: f.name, XLabel: absolute.XLabel, YLabel: "Ratio to nursery-only", Ratios: true}
		for _, selector := range selectors.Values {
			relative.Lines = append(relative.Lines, ratioLine(selector, f.results(cost, selector)))
		}
		figure.Panels = append(figure.Panels, absolute, relative)
	}
	return figure.Write(w, plot.SVG)
}

func ratioLine(name string, results []experiment.Result) plot.Line {
	line := plot.Line{Name: name}
	for i, r := range results {
		size, _ := units.ParseBytes(heaps.Values[i]) // the sweep has run with it
		point := plot.Point{X: float64(size) / float64(units.MiB), Y: math.NaN()}
		if r.Verdict == experiment.Baseline {
			point.Y = 1
		} else if r.Ratio != nil {
			point.Y = r.Ratio.Value
			if interval := r.Ratio.Interval; interval != nil {
				point.Low, point.High = interval.Low, interval.High
			}
		}
		line.Points = append(line.Points, point)
	}
	return line
}
