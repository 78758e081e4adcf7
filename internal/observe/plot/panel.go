package plot

import (
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/regionsim/regionsim/units"
)

// markersPerCurve is how many points of a smooth curve get a marker.
const markersPerCurve = 6

// build lays the panel out. A line's look follows from its place among the names.
func (p Panel) build(names []string, width vg.Length) (*plot.Plot, error) {
	chart := plot.New()
	grid := plotter.NewGrid()
	grid.Horizontal.Color, grid.Vertical.Color = gridColor, gridColor
	chart.Add(grid)
	for i, line := range p.Lines {
		pen := penFor(slices.Index(names, line.Name))
		if line.Faint {
			pen = pen.faint()
		}
		if err := p.addLine(chart, line.Points, pen, i); err != nil {
			return nil, err
		}
	}
	chart.Title.Text, chart.X.Label.Text = shorten(p.Title, width*0.75), p.XLabel
	chart.Y.Label.Text = " " // keeps room for drawYLabel
	chart.Title.TextStyle.Font.Size, chart.Title.Padding = 10, 3
	for _, axis := range []*plot.Axis{&chart.X, &chart.Y} {
		axis.Label.TextStyle.Font.Size, axis.Label.Padding = 9, 2
		axis.Tick.Label.Font.Size, axis.Tick.Length, axis.Padding = 8, 4, 0
		axis.Tick.Marker = plot.TickerFunc(roundTicks)
	}
	p.scaleX(chart, width)
	chart.Y.Min, chart.Y.Max = p.rangeY(chart.Y.Min, chart.Y.Max)
	if p.LogY {
		chart.Y.Scale, chart.Y.Tick.Marker = plot.LogScale{}, plot.TickerFunc(decadeTicks)
	}
	p.addRules(chart, names)
	return chart, nil
}

// drawYLabel centres the label beside the data. The library would lay it out around the mean of the axis's ends,
// which on a logarithmic axis is near the top, and leave a gap above the panel for it.
func (p Panel) drawYLabel(chart *plot.Plot, cell draw.Canvas) {
	style := chart.Y.Label.TextStyle
	style.Rotation, style.YAlign = math.Pi/2, draw.YTop
	data := chart.DataCanvas(cell)
	cell.FillText(style, vg.Point{X: cell.Min.X, Y: data.Center().Y}, p.YLabel)
}

// addRules draws the line at a ratio of 1, the dividers and the thresholds, once the axes are settled.
func (p Panel) addRules(chart *plot.Plot, names []string) {
	plain := draw.LineStyle{Color: neutral, Width: 0.5}
	upright := func(x float64, style draw.LineStyle) {
		chart.Add(&plotter.Line{XYs: plotter.XYs{{X: x, Y: chart.Y.Min}, {X: x, Y: chart.Y.Max}}, LineStyle: style})
	}
	if p.Ratios && chart.X.Min < chart.X.Max {
		chart.Add(&plotter.Line{XYs: plotter.XYs{{X: chart.X.Min, Y: 1}, {X: chart.X.Max, Y: 1}}, LineStyle: plain})
	}
	for _, category := range p.Dividers {
		upright(float64(category)-0.5, plain)
	}
	for _, line := range p.Lines {
		if line.Threshold != 0 {
			ink := penFor(slices.Index(names, line.Name)).line.Color
			upright(line.Threshold, draw.LineStyle{Color: ink, Width: 0.7, Dashes: []vg.Length{1, 2}})
		}
	}
}

// rangeY returns the ends of the vertical axis for data from low to high.
func (p Panel) rangeY(low, high float64) (bottom, top float64) {
	if p.Ratios {
		low, high = min(low, 0.99), max(high, 1.01)
	}
	switch {
	case p.LogY:
		return low / 1.2, high * 1.2
	case p.Ratios:
		return low - 0.08*(high-low), high + 0.08*(high-low)
	case p.YMax > 0:
		return 0, p.YMax
	case high <= 0:
		return 0, 1
	}
	return 0, 1.08 * high
}

func (p Panel) scaleX(chart *plot.Plot, width vg.Length) {
	// A point that is a gap still widens the axis, to show where nothing completed.
	for _, line := range p.Lines {
		for _, point := range line.Points {
			chart.X.Min, chart.X.Max = min(chart.X.Min, point.X), max(chart.X.Max, point.X)
		}
	}
	switch room := (chart.X.Max - chart.X.Min) * 0.04; {
	case len(p.Categories) > 0:
		chart.X.Min, chart.X.Max = -0.5, float64(len(p.Categories))-0.5
		labelCategories(&chart.X, p.Categories, width)
	case p.LogX && p.BytesX && chart.X.Min <= chart.X.Max:
		chart.X.Min, chart.X.Max = chart.X.Min/1.5, chart.X.Max*1.5
		chart.X.Scale, chart.X.Tick.Marker = plot.LogScale{}, plot.TickerFunc(sizeTicks)
	case p.LogX && room > 0:
		chart.X.Scale, chart.X.Tick.Marker = plot.LogScale{}, plot.TickerFunc(decadeTicks)
	case room > 0:
		chart.X.Min, chart.X.Max = chart.X.Min-room, chart.X.Max+room
	}
}

// addLine draws the panel's nth line.
func (p Panel) addLine(chart *plot.Plot, points []Point, pen pen, nth int) error {
	var marked, stretch plotter.XYs
	var bars errorBars
	for i, point := range append(slices.Clone(points), Point{Y: math.NaN()}) {
		if math.IsNaN(point.Y) {
			if len(stretch) > 1 && len(p.Categories) == 0 {
				chart.Add(&plotter.Line{XYs: stretch, LineStyle: pen.line})
			}
			stretch = nil
			continue
		}
		at := plotter.XY{X: point.X, Y: point.Y}
		if err := plotter.CheckFloats(at.X, at.Y, point.Low, point.High); err != nil {
			return err
		}
		if len(p.Categories) > 0 {
			at.X += 0.6 * ((float64(nth)+0.5)/float64(len(p.Lines)) - 0.5) // side by side
		}
		stretch = append(stretch, at)
		if every := max(1, len(points)/markersPerCurve); !p.Smooth || at.Y > 0 && i%every == nth*every/len(p.Lines) {
			marked = append(marked, at)
		}
		if point.Low < point.High {
			bars.add(at, max(p.floorOf(point), point.Low), point.High)
		}
	}
	bars.addTo(chart, pen)
	chart.Add(&plotter.Scatter{XYs: marked, GlyphStyle: pen.marker})
	return nil
}

// floorOf is where an interval that reaches below zero is cut off.
func (p Panel) floorOf(point Point) float64 {
	if p.LogY && point.Low <= 0 {
		return point.Y / 10
	}
	return 0
}

type errorBars struct{ plotter.YErrorBars }

func (b *errorBars) add(at plotter.XY, low, high float64) {
	b.XYs = append(b.XYs, at)
	b.YErrors = append(b.YErrors, struct{ Low, High float64 }{at.Y - low, high - at.Y})
}

func (b *errorBars) addTo(chart *plot.Plot, pen pen) {
	b.Color, b.Width, b.CapWidth = pen.line.Color, 0.6, vg.Length(4)
	chart.Add(&b.YErrorBars)
}

// roundTicks puts four to eight ticks on multiples of 1, 2 or 5.
func roundTicks(low, high float64) []plot.Tick {
	exponent := math.Floor(math.Log10((high - low) / 8))
	step := math.Pow(10, exponent)
	for _, factor := range []float64{2, 2.5, 2} {
		if (high-low)/step > 8 {
			step *= factor
		}
	}
	decimals := max(0, -int(math.Floor(math.Log10(step)+1e-9)))
	var ticks []plot.Tick
	for i, first := 0.0, math.Ceil(low/step); i <= 9 && (first+i)*step <= high; i++ {
		value := (first + i) * step
		ticks = append(ticks, plot.Tick{Value: value, Label: strconv.FormatFloat(value, 'f', decimals, 64)})
	}
	return ticks
}

// decadeTicks labels the powers of ten in plain digits, and twice and five times each if they are few.
func decadeTicks(low, high float64) []plot.Tick {
	if high < 20*low {
		return roundTicks(low, high)
	}
	var ticks []plot.Tick
	for exponent := math.Floor(math.Log10(low)); exponent <= math.Log10(high); exponent++ {
		for digit := 1.0; digit < 10; digit++ {
			tick := plot.Tick{Value: digit * math.Pow(10, exponent)}
			if digit == 1 || high < 300*low && (digit == 2 || digit == 5) {
				tick.Label = strconv.FormatFloat(tick.Value, 'f', -1, 32)
			}
			if low <= tick.Value && tick.Value <= high { // one outside would still be given room
				ticks = append(ticks, tick)
			}
		}
	}
	return ticks
}

// sizeTicks marks the powers of two, and labels up to seven of them.
func sizeTicks(low, high float64) []plot.Tick {
	first, last := max(0, int(math.Ceil(math.Log2(low)))), int(math.Log2(high))
	every := (last-first)/7 + 1
	var ticks []plot.Tick
	for exponent := first; exponent <= last; exponent++ {
		tick := plot.Tick{Value: math.Ldexp(1, exponent)}
		if exponent%every == 0 {
			tick.Label = units.Bytes(tick.Value).String()
		}
		ticks = append(ticks, tick)
	}
	return ticks
}

// labelCategories slants the names if they would run into each other.
func labelCategories(axis *plot.Axis, names []string, width vg.Length) {
	ticks := make(plot.ConstantTicks, len(names))
	for i, name := range names {
		ticks[i] = plot.Tick{Value: float64(i), Label: shorten(name, 0.4*panelWidth)}
		if label := &axis.Tick.Label; label.Width(ticks[i].Label) > 0.75*width/vg.Length(len(names)) {
			label.Rotation, label.XAlign = math.Pi/7, draw.XRight
		}
	}
	axis.Tick.Marker = ticks
}
