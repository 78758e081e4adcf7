package chart

import (
	"cmp"
	"slices"

	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/internal/observe/plot"
	"github.com/regionsim/regionsim/units"
)

// cycleAxis is the horizontal axis of ZGC's logs: the time since a run's first cycle, or else the cycle's id.
type cycleAxis struct {
	logAxis
	unit float64
}

// cycleRun is one run on that axis. nth counts the runs of a figure.
type cycleRun struct {
	gclog.Run
	axis   cycleAxis
	origin units.Millis
	nth    int
}

// cyclePanels draws ZGC's heap, what held the program up, the cycles' lengths and the allocation rate.
func cyclePanels(runs []LabelledRun) (panels []plot.Panel, timed bool) {
	axis := newCycleAxis(runs)
	unitName, unit := unitFor(largestHeap(runs))
	heap := plot.Panel{XLabel: axis.label, YLabel: "Heap (" + unitName + ")", Smooth: true}
	held := plot.Panel{XLabel: axis.label, YLabel: "Pause or stall (ms)", LogY: true}
	lengths := plot.Panel{XLabel: axis.label, YLabel: "Cycle (ms)"}
	rate := plot.Panel{XLabel: axis.label, YLabel: "Allocated (MiB/s)", Smooth: true}
	for nth, run := range runs {
		r := cycleRun{Run: run.Run, axis: axis, origin: run.Timeline().Start, nth: nth}
		r.drawHeap(&heap, unit)
		r.drawHeld(&held)
		r.drawLengths(&lengths)
		addLine(&rate, "", nth, r.rates())
	}
	return []plot.Panel{heap, held, lengths, rate}, axis.timed
}

func newCycleAxis(runs []LabelledRun) cycleAxis {
	byTime, byID := cycleAxis{logAxis: logAxis{timed: true}}, cycleAxis{logAxis{label: "Cycle"}, 1}
	for _, run := range runs {
		timeline := run.Timeline()
		byTime.timed = byTime.timed && timeline.End > timeline.Start
		byTime.end = max(byTime.end, float64(timeline.End-timeline.Start))
		if n := len(run.Cycles); n > 0 {
			byID.end = max(byID.end, float64(run.Cycles[n-1].ID))
		}
	}
	if !byTime.timed {
		return byID
	}
	name, unit := timeUnitFor(byTime.end)
	byTime.label, byTime.unit, byTime.end = "Time since the first cycle ("+name+")", unit, byTime.end/unit
	return byTime
}

func largestHeap(runs []LabelledRun) (most units.Bytes) {
	for _, run := range runs {
		most = max(most, run.JVM.MaxHeap)
		for i := range run.Cycles {
			most = max(most, run.Cycles[i].Heap.Before)
		}
	}
	return most
}

// add appends the point of an event, unless the axis needs a time that the event lacks.
func (r cycleRun) add(points *[]plot.Point, id int, start units.Millis, timed bool, y float64) {
	switch {
	case !r.axis.timed:
		*points = append(*points, plot.Point{X: float64(id), Y: y})
	case timed:
		*points = append(*points, plot.Point{X: float64(start-r.origin) / r.axis.unit, Y: y})
	}
}

// thinned puts points in order, since cycles overlap, and keeps as many as can be told apart.
func (r cycleRun) thinned(points []plot.Point) []plot.Point {
	slices.SortStableFunc(points, func(a, b plot.Point) int { return cmp.Compare(a.X, b.X) })
	return r.axis.extremes(points)
}

func (r cycleRun) drawHeap(panel *plot.Panel, unit float64) {
	var used, fullest, committed, live []plot.Point
	for i := range r.Cycles {
		c := &r.Cycles[i]
		if c.Ended {
			r.add(&used, c.ID, c.Start, c.Timed, float64(c.Heap.Before)/unit)
			r.add(&used, c.ID, c.Start+c.Duration, c.Timed, float64(c.Heap.After)/unit)
		}
		if marked, known := c.Marked(); known {
			r.add(&live, c.ID, c.Start, c.Timed, float64(marked)/unit)
		}
	}
	for _, eden := range r.Edens() {
		r.add(&fullest, eden.Cycle.ID, eden.Start, eden.Timed, float64(eden.Fullest)/unit)
		r.add(&committed, eden.Cycle.ID, eden.Start, eden.Timed, float64(eden.Committed)/unit)
	}
	addLine(panel, "used as a cycle starts or ends", r.nth, r.thinned(used))
	addLine(panel, "committed", r.nth, r.thinned(committed))
	addLine(panel, "fullest in a cycle", r.nth, r.thinned(fullest))
	addLine(panel, "live at a major cycle", r.nth, r.thinned(live))
}

// shortestLogged is the step in which a log gives lengths, and so stands for 0 on a logarithmic axis.
const shortestLogged = 0.001

func (r cycleRun) drawHeld(panel *plot.Panel) {
	var pauses, allocation, relocation []plot.Point
	for i := range r.Pauses {
		p := &r.Pauses[i]
		r.add(&pauses, p.ID, p.Start, p.Timed, max(shortestLogged, float64(p.Duration)))
	}
	for _, stall := range r.Stalls {
		points := &allocation
		if stall.Relocation {
			points = &relocation
		}
		r.add(points, stall.After, stall.Start, stall.Timed, max(shortestLogged, float64(stall.Duration)))
	}
	addLine(panel, "pause", r.nth, unjoined(r.thinned(pauses)))
	addLine(panel, "allocation stall", r.nth, unjoined(r.thinned(allocation)))
	addLine(panel, "relocation stall", r.nth, unjoined(r.thinned(relocation)))
}

func (r cycleRun) drawLengths(panel *plot.Panel) {
	for _, major := range []bool{false, true} {
		var points []plot.Point
		var kind string
		for i := range r.Cycles {
			if c := &r.Cycles[i]; c.Ended && c.Major == major {
				kind = c.Kind()
				r.add(&points, c.ID, c.Start, c.Timed, float64(c.Duration))
			}
		}
		addLine(panel, kind+" cycle", r.nth, unjoined(r.thinned(points)))
	}
}

// rates has one point for each window of the run, by the time in which no thread was held up.
func (r cycleRun) rates() (points []plot.Point) {
	edens := r.Edens()
	for window := range slices.Chunk(edens, 1+len(edens)/rateWindows) {
		last := window[len(window)-1]
		if rate := gclog.EdenRate(window); rate > 0 {
			r.add(&points, last.Cycle.ID, last.Start, last.Timed, float64(rate)/float64(units.MiB))
		}
	}
	return points
}
