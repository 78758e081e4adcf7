package chart

import (
	"slices"

	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/internal/observe/plot"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// rateWindows is how many stretches of a run get a rate of their own. More would show only the
// rounding of single pauses to whole regions.
const rateWindows = 60

// flow returns the bytes that a pause adds to a rate, and whether the log has them.
type flow func(*gclog.Pause) (bytes units.Bytes, known bool)

func allocatedBefore(p *gclog.Pause) (units.Bytes, bool) {
	return p.Allocated, p.Committed > 0 && !p.AllocationUnread
}

// promotedIn counts young pauses alone, as the summary does.
func promotedIn(p *gclog.Pause) (units.Bytes, bool) {
	if p.Kind != sim.Young {
		return 0, p.Committed > 0
	}
	return p.Promoted, p.Committed > 0
}

// leftEdenIn stands for promotion under Balanced, which has no old generation.
func leftEdenIn(p *gclog.Pause) (units.Bytes, bool) {
	if p.Kind != sim.Partial || p.Balanced == nil {
		return 0, p.Kind != sim.Partial
	}
	return p.Balanced.FromEden.Copied, p.Basis == gclog.Exact
}

func ratePanels(axis logAxis) []plot.Panel {
	name, kept := "Promoted", flow(promotedIn)
	if len(axis.runs) > 0 &&
		slices.ContainsFunc(axis.runs[0].pauses, func(p gclog.Pause) bool { return p.Balanced != nil }) {
		name, kept = "Copied from eden", leftEdenIn
	}
	if len(axis.runs) > 0 && !(&gclog.Run{Pauses: axis.runs[0].pauses}).ShowsPromotion() {
		kept = func(*gclog.Pause) (units.Bytes, bool) { return 0, false }
	}
	if !axis.timed {
		percent := func(p *gclog.Pause) float64 { return float64(p.Allocated) / 100 }
		return []plot.Panel{ratePanel(axis, name+" (% of allocated)", kept, percent)}
	}
	perMiB := func(p *gclog.Pause) float64 { return float64(p.Mutator) / 1000 * float64(units.MiB) }
	return []plot.Panel{ratePanel(axis, "Allocated (MiB/s)", allocatedBefore, perMiB),
		ratePanel(axis, name+" (MiB/s)", kept, perMiB)}
}

func ratePanel(axis logAxis, label string, bytes flow, per func(*gclog.Pause) float64) plot.Panel {
	panel := plot.Panel{XLabel: axis.label, YLabel: label, Smooth: true}
	for nth, run := range axis.runs {
		addLine(&panel, "", nth, axis.rates(run, bytes, per))
	}
	return panel
}

// rates divides the sum of a flow by the sum of per, in each window. A window ends only at a pause
// that empties eden, since the others report a part of an interval, and not at one that follows
// another at once.
func (a logAxis) rates(run placedRun, bytes flow, per func(*gclog.Pause) float64) []plot.Point {
	var points []plot.Point
	var sum, divisor float64
	drawn := 0 // the column of the last point
	for i := range run.pauses {
		p := &run.pauses[i]
		added, known := bytes(p)
		if p.Follows && (known || p.Kind == sim.MarkIncrement) { // the next collection states an increment's bytes
			sum, divisor = sum+float64(added), divisor+per(p)
		}
		column := a.column(run.at[i], rateWindows)
		if ends := column > drawn || i == len(run.pauses)-1; ends && divisor > 0 && emptiesEden(p) &&
			!p.FollowsAtOnce() {
			points = append(points, plot.Point{X: run.at[i], Y: max(0, sum/divisor)})
			sum, divisor, drawn = 0, 0, column
		}
	}
	return points
}
