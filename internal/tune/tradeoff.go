package tune

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/internal/experiment"
	"github.com/regionsim/regionsim/internal/observe/plot"
	"github.com/regionsim/regionsim/units"
)

// The picture's heaps and young sizes, as multiples of the advised ones. Each pair costs a run.
var (
	heapScales  = []float64{0.6, 0.7, 0.85, 1, 1.25, 1.5, 2, 2.5, 3}
	youngScales = []float64{0.25, 0.5, 1, 2, 4}
)

// series is one choice of options, in each heap of the picture.
type series struct {
	name     string
	options  []option
	outcomes []outcome
}

// TradeOff draws how the time in GC and the pauses change with the heap and the young size, around the advice.
func (a *Advice) TradeOff(ctx context.Context) (plot.Figure, error) {
	t, all := a.tuner, a.series()
	var heaps []units.Bytes
	for _, scale := range heapScales {
		heaps = append(heaps, scaled(a.Predicted.HeapSize, scale).AlignUp(t.grain))
	}
	var cells [][2]int
	for i := range all {
		all[i].outcomes = make([]outcome, len(heaps))
		for j := range heaps {
			cells = append(cells, [2]int{i, j})
		}
	}
	err := experiment.ForEach(ctx, t.Jobs, cells, func(ctx context.Context, cell [2]int) (err error) {
		s := all[cell[0]]
		s.outcomes[cell[1]], err = t.run(ctx, t.line(heaps[cell[1]], s.options), trial{})
		return err
	})
	if err != nil {
		return plot.Figure{}, err
	}
	var panels []plot.Panel
	pause := a.pauseFigure()
	for _, axes := range [][]string{{heapFigure, gcTimeFigure}, {heapFigure, pause}, {pause, gcTimeFigure}} {
		if t.given.Fitted.Require(axes...) == nil {
			panels = append(panels, a.panel(all, axes[0], axes[1]))
		}
	}
	if len(panels) == 0 {
		return plot.Figure{}, t.given.Fitted.Require(gcTimeFigure)
	}
	return plot.Figure{
		Panels: panels,
		Notes: []string{"The filled dot is the advice, with a bar up to its worst trial. " +
			"Other settings are as advised. A heap that is too small to complete has no point."},
	}, nil
}

// series returns several young sizes if the search chose one, and else the advice alone.
func (a *Advice) series() []series {
	t := a.tuner
	advised, young := t.optionsAt(a.point), option{keys: t.young}
	if !t.searches(young) {
		return []series{{name: "the advised settings", options: advised}}
	}
	size := a.Predicted.HeapSize / 4
	if s, err := a.Line.apply(t.Source); err == nil {
		for _, key := range t.young {
			if fixed := sizeOf(s, key); fixed > 0 {
				size = fixed
			}
		}
	}
	others := slices.DeleteFunc(advised, young.overrides)
	all := []series{{name: "young size not tuned", options: others}}
	for _, scale := range youngScales {
		young.flags = youngFlag + scaled(size, scale).AlignUp(t.grain).String()
		if young.flags != all[len(all)-1].name {
			all = append(all, series{name: young.flags, options: append(slices.Clone(others), young)})
		}
	}
	return all
}

// pauseFigure is the length of pause that the user asked about.
func (a *Advice) pauseFigure() string {
	for _, name := range a.tuner.figures() {
		if strings.HasPrefix(name, "pause_") && isTime(name) {
			return name
		}
	}
	return tailFigure
}

func (a *Advice) panel(all []series, x, y string) plot.Panel {
	xLabel, xScale := experiment.Label(x)
	yLabel, yScale := experiment.Label(y)
	panel := plot.Panel{XLabel: xLabel, YLabel: yLabel}
	left, right := math.Inf(1), math.Inf(-1)
	for _, s := range all {
		line := plot.Line{Name: s.name}
		for _, o := range s.outcomes {
			if o.completed() {
				line.Points = append(line.Points, plot.Point{X: o.figures[x] * xScale, Y: o.figures[y] * yScale})
				left, right = min(left, o.figures[x]*xScale), max(right, o.figures[x]*xScale)
			}
		}
		if len(line.Points) > 0 {
			panel.Lines = append(panel.Lines, line)
		}
	}
	for _, goal := range a.tuner.Goals {
		if limit := goal.Limit * yScale; goal.Figure == y && left <= right {
			ends := []plot.Point{{X: left, Y: limit}, {X: right, Y: limit}}
			panel.Lines = append(panel.Lines, plot.Line{Name: goal.String(), Points: ends})
		}
	}
	var advised plot.Point
	for _, c := range a.Figures {
		switch c.Figure {
		case x:
			advised.X = c.After * xScale
		case y:
			advised.Y, advised.Low, advised.High = c.After*yScale, c.After*yScale, c.Worst*yScale
		}
	}
	panel.Lines = append(panel.Lines, plot.Line{Points: []plot.Point{advised}})
	return panel
}
