package chart

import (
	"fmt"
	"slices"

	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/internal/observe/plot"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// LabelledRun is the pauses of one JVM, and what a note calls them, such as "the log".
type LabelledRun struct {
	Label string
	gclog.Run
}

// Log draws the longest run of a GC log.
func Log(log *gclog.Log) plot.Figure {
	figure := Runs(LabelledRun{Run: log.Longest()})
	if len(log.Runs) > 1 {
		figure.Notes = append(figure.Notes,
			fmt.Sprintf("The log has %d JVM runs. This is the one with the most pauses.", len(log.Runs)))
	}
	return figure
}

// Runs draws the heap, the pauses, and allocation and promotion from each run's first pause on. Runs
// after the first are laid over it in lighter ink. A panel that no run has figures for is left out.
//
// Of a pause it reads Kind, Start, Timed, Duration, Heap, Committed, Allocated, Promoted, Mutator and
// Follows. Heap counts only with Committed, and the rates need Follows. Promotion is drawn only if the
// first run shows it. ZGC's runs are drawn by their cycles and stalls.
func Runs(runs ...LabelledRun) plot.Figure {
	draw, clock := pausePanels, "the bytes allocated"
	if len(runs) > 0 && len(runs[0].Cycles) > 0 {
		draw, clock = cyclePanels, "the cycles' ids"
	}
	panels, timed := draw(runs)
	figure := plot.Figure{Panels: slices.DeleteFunc(panels, func(p plot.Panel) bool { return len(p.Lines) == 0 })}
	if len(runs) > 1 {
		note := "Dark: " + runs[0].Label + ". Light: " + runs[1].Label
		for _, run := range runs[2:] {
			note += ", " + run.Label
		}
		figure.Notes = append(figure.Notes, note+".")
	}
	if slices.ContainsFunc(runs, func(run LabelledRun) bool { return len(run.Pauses) > 2*pauseColumns }) {
		figure.Notes = append(figure.Notes,
			"Where pauses are too dense to draw, only the shortest and the longest are shown.")
	}
	if !timed {
		figure.Notes = append(figure.Notes, "The log has no time stamps, so the clock is "+clock+".")
	}
	return figure
}

func pausePanels(runs []LabelledRun) (panels []plot.Panel, timed bool) {
	axis := newLogAxis(runs)
	return append([]plot.Panel{heapPanel(axis), pausePanel(axis)}, ratePanels(axis)...), axis.timed
}

// addLine adds a line of the nth run to a panel, unless it is empty.
func addLine(panel *plot.Panel, name string, nth int, points []plot.Point) {
	if len(points) > 0 {
		panel.Lines = append(panel.Lines, plot.Line{Name: name, Points: points, Faint: nth > 0})
	}
}

var heapLines = []struct {
	name string
	size func(*gclog.Pause) units.Bytes
}{
	{"used after a collection", func(p *gclog.Pause) units.Bytes { return p.Heap.After }},
	{"committed", func(p *gclog.Pause) units.Bytes { return p.Committed }},
	{"used before it", func(p *gclog.Pause) units.Bytes { return p.Heap.Before }},
}

// emptiesEden is false for the pauses of marking. They come while eden is partly full, so their
// sizes would only make the lines zigzag.
func emptiesEden(p *gclog.Pause) bool { return p.Evacuates() || p.IsFull() }

func heapPanel(axis logAxis) plot.Panel {
	var most units.Bytes
	for _, run := range axis.runs {
		for i := range run.pauses {
			most = max(most, run.pauses[i].Committed)
		}
	}
	unitName, unit := unitFor(most)
	panel := plot.Panel{XLabel: axis.label, YLabel: "Heap (" + unitName + ")", Smooth: true}
	for nth, run := range axis.runs {
		for _, line := range heapLines {
			points := run.points(func(p *gclog.Pause) (float64, bool) {
				return float64(line.size(p)) / unit, p.Committed > 0 && emptiesEden(p)
			})
			addLine(&panel, line.name, nth, axis.extremes(points))
		}
	}
	return panel
}

func pausePanel(axis logAxis) plot.Panel {
	panel := plot.Panel{XLabel: axis.label, YLabel: "Pause (ms)"}
	for nth, run := range axis.runs {
		for _, kind := range kindsOf(run.pauses) {
			points := run.points(func(p *gclog.Pause) (float64, bool) { return float64(p.Duration), p.Kind == kind })
			addLine(&panel, string(kind)+" pause", nth, unjoined(axis.extremes(points)))
		}
	}
	return panel
}

// kindsOf returns the kinds of pause that occur, the everyday one first.
func kindsOf(pauses []gclog.Pause) []sim.PauseKind {
	return slices.DeleteFunc(slices.Concat(gclog.G1.Kinds, gclog.Balanced.Kinds), func(kind sim.PauseKind) bool {
		return !slices.ContainsFunc(pauses, func(p gclog.Pause) bool { return p.Kind == kind })
	})
}
