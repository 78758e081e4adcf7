// Package plot draws line charts for papers: a grid of panels over one legend, as SVG, PDF or PNG.
// Lines differ in colour, dashes and marker, so a figure survives colour blindness and grey print.
package plot

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"
)

// MaxLines is the most lines that a reader can tell apart in one panel.
const MaxLines = 16

// A panel is as wide as one column of a two-column paper.
const (
	panelWidth  = 3.4 * vg.Inch
	panelHeight = 2.5 * vg.Inch
	margin      = vg.Length(6)
	pngDPI      = 300
)

// Figure is one or more panels, two to a row. Lines of the same name look the same in all of them.
type Figure struct {
	Panels []Panel
	// Wide gives each panel a row of its own, as wide as a page.
	Wide bool
	// Notes are printed under the legend.
	Notes []string
}

// Panel is one pair of axes. The vertical one starts at zero, unless it shows ratios or is logarithmic.
type Panel struct {
	Title          string
	XLabel, YLabel string
	// LogX makes the horizontal axis logarithmic. Every X must then be above zero.
	LogX bool
	// LogY does the same for the vertical one.
	LogY bool
	// BytesX labels a logarithmic horizontal axis with sizes, such as 64k.
	BytesX bool
	// Categories, if any, name the positions 0, 1, 2 and so on, and points are not joined.
	Categories []string
	// YMax, unless it is 0, fixes the top of the vertical axis.
	YMax float64
	// Dividers are the categories that a vertical line sets apart from those before them.
	Dividers []int
	// Ratios fits the vertical axis to the values, which lie around 1, and draws a line there.
	Ratios bool
	// Smooth says that the points sample a curve, so that only a few of them get a marker.
	Smooth bool
	Lines  []Line
}

// Line is one series, in the order of X. A line with no name is grey, and not in the legend.
type Line struct {
	Name   string
	Points []Point
	// Faint draws the line lighter than the legend shows it, to lay it over another of the same name.
	Faint bool
	// Threshold, unless it is 0, is an X at which an upright dotted rule is drawn in the line's colour.
	Threshold float64
}

// Point is a value with the interval from Low to High, which is drawn if Low is below High.
// A Y that is NaN leaves a gap in the line.
type Point struct {
	X, Y, Low, High float64
}

// Format is a kind of picture file.
type Format string

// The formats, named as their file extensions.
const (
	SVG Format = "svg"
	PDF Format = "pdf"
	PNG Format = "png"
)

// FormatOf returns the format that a path's extension names.
func FormatOf(path string) (Format, error) {
	switch format := Format(strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))); format {
	case SVG, PDF, PNG:
		return format, nil
	}
	return "", errors.New("the name of a plot must end in .svg, .pdf or .png")
}

func (f Format) canvas(width, height vg.Length) vg.CanvasWriterTo {
	switch f {
	case PDF:
		return vgpdf.New(width, height)
	case PNG:
		return vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(pngDPI))}
	}
	return vgsvg.New(width, height)
}

// Write draws the figure.
func (f Figure) Write(w io.Writer, format Format) error {
	names := f.lineNames()
	if len(f.Panels) == 0 || len(names) > MaxLines {
		return fmt.Errorf("a figure needs a panel and at most %d lines", MaxLines)
	}
	columns := min(2, len(f.Panels))
	width := panelWidth * vg.Length(columns)
	if f.Wide {
		columns, width = 1, 2*panelWidth
	}
	rows := (len(f.Panels) + columns - 1) / columns
	grid := make([][]*plot.Plot, rows)
	for row := range grid {
		grid[row] = make([]*plot.Plot, columns)
	}
	for i, panel := range f.Panels {
		var err error
		if grid[i/columns][i%columns], err = panel.build(names, width/vg.Length(columns)); err != nil {
			return fmt.Errorf("cannot draw %s: %w", panel.YLabel, err)
		}
	}

	foot := newFooter(names, f.Notes, width-2*margin)
	page := format.canvas(width, f.rowHeight()*vg.Length(rows)+foot.height())
	canvas := draw.New(page)
	canvas.SetColor(paper) // or a dark page would show through an SVG
	canvas.Fill(canvas.Path())
	canvas = draw.Crop(canvas, margin, -margin, margin, -margin)
	foot.draw(canvas)
	tiles := draw.Tiles{Rows: rows, Cols: columns, PadX: 2 * margin, PadY: 2 * margin}
	cells := plot.Align(grid, tiles, draw.Crop(canvas, 0, 0, foot.height(), 0))
	for i, panel := range f.Panels {
		chart, cell := grid[i/columns][i%columns], cells[i/columns][i%columns]
		chart.Draw(cell)
		panel.drawYLabel(chart, cell)
	}
	_, err := page.WriteTo(w)
	return err
}

// rowHeight leaves room for the names of categories, which may be slanted.
func (f Figure) rowHeight() vg.Length {
	if !f.Wide && slices.ContainsFunc(f.Panels, func(p Panel) bool { return len(p.Categories) > 1 }) {
		return panelHeight + vg.Inch/2
	}
	return panelHeight
}

func (f Figure) lineNames() []string {
	var names []string
	seen := map[string]bool{}
	for _, panel := range f.Panels {
		for _, line := range panel.Lines {
			if line.Name != "" && !seen[line.Name] {
				seen[line.Name], names = true, append(names, line.Name)
			}
		}
	}
	return names
}
