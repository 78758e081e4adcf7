package chart

import (
	"fmt"

	"github.com/regionsim/regionsim/internal/observe/plot"
	"github.com/regionsim/regionsim/internal/observe/profile"
	"github.com/regionsim/regionsim/units"
)

// The two ways to weigh a share, which look the same in every panel.
const (
	byBytes   = "bytes"
	byObjects = "objects"
)

// Profile draws a workload's live size, survival and sizes, and the ages of its pointers if it has any.
func Profile(p profile.Profile) plot.Figure {
	figure := plot.Figure{Panels: []plot.Panel{livePanel(p), survivalPanel(p), sizePanel(p)}}
	if p.Pointers != nil {
		figure.Panels = append(figure.Panels, pointerPanel(*p.Pointers))
	}
	if p.CheckpointGap > 0 {
		figure.Notes = []string{fmt.Sprintf("Deaths were found at checkpoints about %s apart, "+
			"so survival at lower ages and the live size between them are estimates.", p.CheckpointGap.Rounded())}
	}
	return figure
}

// unitFor returns the largest unit of which there are at least four in a size.
func unitFor(size units.Bytes) (name string, unit float64) {
	name, unit = "bytes", 1
	for _, larger := range []string{"KiB", "MiB", "GiB", "TiB"} {
		if float64(size) >= 4*1024*unit {
			name, unit = larger, 1024*unit
		}
	}
	return name, unit
}

func livePanel(p profile.Profile) plot.Panel {
	clockName, clockUnit := unitFor(p.BytesAllocated)
	sizeName, sizeUnit := unitFor(p.PeakLive)
	line := plot.Line{Name: byBytes}
	for _, s := range p.Live {
		line.Points = append(line.Points, plot.Point{X: float64(s.Clock) / clockUnit, Y: float64(s.Peak) / sizeUnit})
	}
	return plot.Panel{XLabel: "Allocated (" + clockName + ")", YLabel: "Live (" + sizeName + ")", Smooth: true,
		Lines: []plot.Line{line}}
}

func sharePanel(xLabel, yLabel string, names ...string) plot.Panel {
	panel := plot.Panel{XLabel: xLabel, YLabel: yLabel + " (%)", LogX: true, BytesX: true}
	for _, name := range names {
		panel.Lines = append(panel.Lines, plot.Line{Name: name})
	}
	return panel
}

// addShares gives each line of a panel its next point.
func addShares(panel plot.Panel, at units.Bytes, shares ...float64) {
	for i, share := range shares {
		panel.Lines[i].Points = append(panel.Lines[i].Points, plot.Point{X: float64(at), Y: 100 * share})
	}
}

func survivalPanel(p profile.Profile) plot.Panel {
	panel := sharePanel("Age (bytes allocated)", "Still alive", byBytes, byObjects)
	for _, s := range p.SurvivalFromFirstChange() {
		addShares(panel, s.Age, s.Bytes, s.Objects)
	}
	return panel
}

func sizePanel(p profile.Profile) plot.Panel {
	panel := sharePanel("Object size (bytes)", "At most that size", byBytes, byObjects)
	var bytes, objects float64
	for _, s := range p.Sizes {
		bytes, objects = bytes+float64(s.Bytes), objects+float64(s.Objects)
		addShares(panel, s.MaxSize, bytes/float64(p.BytesAllocated), objects/float64(p.Allocations))
	}
	return panel
}

func pointerPanel(p profile.Pointers) plot.Panel {
	panel := sharePanel("Age at the store (bytes allocated)", "At most that age", "holders", "targets",
		"difference of their ages")
	var holders, targets, distances float64
	for _, a := range p.Ages {
		holders, targets, distances = holders+float64(a.Holders), targets+float64(a.Targets),
			distances+float64(a.Distances)
		stores := float64(p.Stores)
		addShares(panel, a.MaxAge, holders/stores, targets/stores, distances/stores)
	}
	return panel
}
