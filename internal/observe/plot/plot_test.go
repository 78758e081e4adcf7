package plot

import (
	"bytes"
	"encoding/xml"
	"image/png"
	"io"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func sample(names ...string) Figure {
	panel := Panel{XLabel: "Heap size (MiB)", YLabel: "Pause (ms)"}
	for i, name := range names {
		y := float64(i)
		panel.Lines = append(panel.Lines, Line{Name: name, Points: []Point{
			{X: 16, Y: math.NaN()}, {X: 32, Y: y + 9, Low: y + 8, High: y + 10}, {X: 64, Y: y + 4},
		}})
	}
	return Figure{Panels: []Panel{panel}, Notes: []string{"Means of 5 seeds."}}
}

func render(t *testing.T, f Figure, format Format) []byte {
	t.Helper()
	var out bytes.Buffer
	require.NoError(t, f.Write(&out, format))
	return out.Bytes()
}

func TestSVGKeepsTextAsText(t *testing.T) {
	var page struct {
		Level   []string `xml:"g>text"`
		Rotated []string `xml:"g>g>text"`
	}
	require.NoError(t, xml.Unmarshal(render(t, sample("oracle", "<script>&"), SVG), &page))
	assert.Subset(t, page.Level, []string{"Heap size (MiB)", "oracle", "<script>&", "Means of 5 seeds.", "0", "20"})
	assert.Contains(t, page.Rotated, "Pause (ms)")
}

func TestPNGAndPDF(t *testing.T) {
	picture, err := png.Decode(bytes.NewReader(render(t, sample("a", "b"), PNG)))
	require.NoError(t, err)
	assert.Equal(t, 1020, picture.Bounds().Dx(), "3.4 inches at 300 dots")
	assert.True(t, bytes.HasPrefix(render(t, sample("a", "é"), PDF), []byte("%PDF-")))
}

func TestAwkwardDataIsDrawn(t *testing.T) {
	line := func(points ...Point) []Line { return []Line{{Name: "a", Points: points}} }
	for name, panel := range map[string]Panel{
		"no line":        {},
		"no curve":       {LogX: true},
		"only gaps":      {Lines: line(Point{X: 1, Y: math.NaN()})},
		"one point":      {Lines: line(Point{X: 1, Y: 1})},
		"one log point":  {LogX: true, Lines: line(Point{X: 1, Y: 1})},
		"all zero":       {Lines: line(Point{X: 1}, Point{X: 2})},
		"far from zero":  {Lines: line(Point{X: 1e19, Y: 1}, Point{X: 1e19, Y: 2})},
		"categories":     {Categories: []string{"x", "y"}, Lines: line(Point{X: 0, Y: 1}, Point{X: 1, Y: 2})},
		"below the axis": {Lines: line(Point{X: 1, Y: 1, Low: -5, High: 7})},
	} {
		svg := string(render(t, Figure{Panels: []Panel{panel, panel, panel}}, SVG))
		assert.NotContains(t, svg, "NaN", name)
		assert.NotContains(t, svg, "Inf", name)
	}
	assert.Error(t, Figure{}.Write(io.Discard, SVG))
}

func TestLinesDifferWithoutColour(t *testing.T) {
	grey := func(index int) pen {
		p := penFor(index)
		p.line.Color, p.marker.Color = nil, nil
		return p
	}
	for i := range MaxLines {
		for j := range i {
			assert.NotEqual(t, grey(i), grey(j))
		}
	}
}

func TestFormatOf(t *testing.T) {
	format, err := FormatOf("out/Figure 1.PDF")
	require.NoError(t, err)
	assert.Equal(t, PDF, format)
	_, err = FormatOf("figure.jpg")
	assert.ErrorContains(t, err, ".svg, .pdf or .png")
}

func TestALogarithmicAxisHasEnoughLabels(t *testing.T) {
	labels := func(low, high float64) (labels []string) {
		for _, tick := range decadeTicks(low, high) {
			if !tick.IsMinor() {
				labels = append(labels, tick.Label)
			}
		}
		return labels
	}
	assert.Equal(t, []string{"200", "500", "1000", "2000", "5000"}, labels(160, 9000))
	assert.Equal(t, []string{"0.1", "1", "10"}, labels(0.02, 70))
}
