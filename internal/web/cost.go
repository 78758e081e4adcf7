package web

import (
	"context"

	"github.com/regionsim/regionsim/internal/observe/report"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
)

// price is what one run cost: a point in the picture of cost against heap size.
type price struct {
	// Costs has the same entries in every run.
	Costs       []total `json:"costs"`
	OutOfMemory bool    `json:"outOfMemory"`
	Partial     bool    `json:"partial"`
	Clairvoyant bool    `json:"clairvoyant"`
	// Doubts say why a fitted scenario may not answer for this run.
	Doubts []string `json:"doubts"`
}

// costFigures are those that the picture can show.
var costFigures = []shownFigure{
	{"gc_percent", "Time lost to pauses and stalls"},
	{"gc_cpu_ms", "GC work, on all threads"},
	{"longest_stop_ms", "Longest pause or stall"},
}

// priceOf runs a scenario without the snapshots and the census that a map needs.
func (l *Lab) priceOf(ctx context.Context, configured scenario.Scenario) (*price, error) {
	ready, err := configured.NewRun()
	if err != nil {
		return nil, err
	}
	meter := report.Attach(ready.Simulator, ready.ReportOptions())
	stopped, err := l.execute(ctx, ready)
	if err != nil {
		return nil, err
	}
	summary := meter.Summary(ready.Simulator)
	result := &price{
		Costs: totalsOf(summary, costFigures), OutOfMemory: summary.Outcome == sim.OutOfMemory, Partial: stopped != nil,
		Clairvoyant: summary.Clairvoyant || configured.Clairvoyant(), Doubts: []string{},
	}
	if configured.Fitted != nil {
		result.Doubts = NoticesOf(ready.Warnings())
	}
	return result, nil
}
