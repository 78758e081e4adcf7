package chart

import (
	"cmp"
	"math"
	"slices"

	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/internal/observe/plot"
	"github.com/regionsim/regionsim/units"
)

// pauseColumns is how many columns of a panel a reader can tell apart: about one to a point.
const pauseColumns = 200

// logAxis is the horizontal axis that the panels of GC logs share: time, or else bytes allocated.
type logAxis struct {
	label string
	timed bool
	end   float64
	runs  []placedRun
}

// placedRun has the place on the axis of each pause.
type placedRun struct {
	pauses []gclog.Pause
	at     []float64
}

func newLogAxis(runs []LabelledRun) logAxis {
	axis := logAxis{timed: !slices.ContainsFunc(runs, lacksTimes)}
	for _, run := range runs {
		at := allocationClock(run.Pauses)
		if axis.timed {
			at = timeClock(run.Pauses)
		}
		axis.runs = append(axis.runs, placedRun{run.Pauses, at})
		if len(at) > 0 {
			axis.end = max(axis.end, at[len(at)-1])
		}
	}
	name, unit := unitFor(units.Bytes(axis.end))
	axis.label = "Allocated (" + name + ")"
	if axis.timed {
		name, unit = timeUnitFor(axis.end)
		axis.label = "Time since the first pause (" + name + ")"
	}
	axis.end /= unit
	for _, run := range axis.runs {
		for i := range run.at {
			run.at[i] /= unit
		}
	}
	return axis
}

// lacksTimes tolerates a few pauses whose stamps another thread's output has torn off.
func lacksTimes(run LabelledRun) bool {
	untimed := 0
	for i := range run.Pauses {
		if !run.Pauses[i].Timed {
			untimed++
		}
	}
	return 10*untimed > len(run.Pauses)
}

// timeClock never runs backwards, although a wall clock may.
func timeClock(pauses []gclog.Pause) []float64 {
	at := make([]float64, len(pauses))
	var now float64
	var previous *gclog.Pause
	for i := range pauses {
		if p := &pauses[i]; p.Timed {
			now += max(0, float64(p.Start-cmp.Or(previous, p).Start))
			previous = p
		}
		at[i] = now
	}
	return at
}

func allocationClock(pauses []gclog.Pause) []float64 {
	at := make([]float64, len(pauses))
	var allocated units.Bytes
	for i := range pauses {
		allocated += pauses[i].Allocated
		at[i] = float64(allocated)
	}
	return at
}

func timeUnitFor(millis float64) (name string, unit float64) {
	const second, minute, hour = 1e3, 60e3, 3600e3
	switch {
	case millis >= 5*hour:
		return "h", hour
	case millis >= 10*minute:
		return "min", minute
	}
	return "s", second
}

// points has one point for each pause that has the value.
func (r placedRun) points(value func(*gclog.Pause) (y float64, known bool)) []plot.Point {
	var points []plot.Point
	for i := range r.pauses {
		if y, known := value(&r.pauses[i]); known {
			points = append(points, plot.Point{X: r.at[i], Y: y})
		}
	}
	return points
}

// column returns which of so many equal parts of the axis holds x.
func (a logAxis) column(x float64, columns int) int {
	if a.end == 0 {
		return 0
	}
	return min(columns-1, int(x/a.end*float64(columns)))
}

// extremes keeps the lowest and the highest point of each column, so that a long log is quick to
// draw and loses no spike.
func (a logAxis) extremes(points []plot.Point) []plot.Point {
	if len(points) <= 2*pauseColumns {
		return points
	}
	var kept []plot.Point
	for len(points) > 0 {
		column, low, high, next := a.column(points[0].X, pauseColumns), 0, 0, 1
		for ; next < len(points) && a.column(points[next].X, pauseColumns) == column; next++ {
			if points[next].Y < points[low].Y {
				low = next
			}
			if points[next].Y > points[high].Y {
				high = next
			}
		}
		kept = append(kept, points[min(low, high)])
		if low != high {
			kept = append(kept, points[max(low, high)])
		}
		points = points[next:]
	}
	return kept
}

// unjoined puts a gap after each point.
func unjoined(points []plot.Point) []plot.Point {
	var apart []plot.Point
	for _, point := range points {
		apart = append(apart, point, plot.Point{X: point.X, Y: math.NaN()})
	}
	return apart
}
