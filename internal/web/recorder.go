// Package web owns the page that shows a run: the recorder that gathers its data, the
// self-contained report, and the lab that adds controls to it. Package server puts a lab on HTTP,
// and package site puts one in the browser.
//
// The page is plain HTML, CSS and JavaScript modules under assets. The types in assets/types.js
// mirror the JSON written here.
package web

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/internal/observe/report"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/tgc"
	"github.com/regionsim/regionsim/units"
)

// maxRegions is the most regions that a page shows. Past it a region is less than two pixels wide.
const maxRegions = 1 << 16

// run is what the page knows about one run.
type run struct {
	about
	Collector scenario.Collector `json:"collector"`
	Title     string             `json:"title"`
	// Spaces is set for a collector that has no generations, whose kinds of region mean nothing to a reader.
	Spaces spaces `json:"spaces,omitempty"`
	// Concurrent, Promotes and Tables are the collector's traits that decide which charts and notes apply.
	Concurrent  bool        `json:"concurrent"`
	Promotes    bool        `json:"promotes"`
	Tables      bool        `json:"tables"`
	Resizes     bool        `json:"resizes"`
	Regions     int         `json:"regions"`
	RegionSize  units.Bytes `json:"regionSize"`
	Nodes       int         `json:"nodes"`
	MaxAge      region.Age  `json:"maxAge"`
	Allocated   units.Bytes `json:"allocated"`
	Pauses      int         `json:"pauses"`
	OutOfMemory bool        `json:"outOfMemory"`
	// Partial is set if the run was stopped before its end.
	Partial bool `json:"partial"`
	// Clairvoyant is set if a policy uses what no real collector could know.
	Clairvoyant bool `json:"clairvoyant"`
	// Longest is the pause that the total pause_max_ms measures.
	Longest int      `json:"longest"`
	Opening *opening `json:"opening,omitempty"`
	// TableNames are the tables that any frame has.
	TableNames []scenario.Panel `json:"tableNames"`
	Notices    []string         `json:"notices"`
	Totals     []total          `json:"totals"`
	Points     []point          `json:"points"`
	Frames     []frame          `json:"frames"`
	// Length is the simulated time. Spans is null if the run has too many.
	Length units.Millis `json:"ms"`
	Spans  []span       `json:"spans"`
	// End is the heap at the end of a run that had no pause, as a deflated [detail].
	End []byte `json:"end,omitempty"`

	// Only a lab has controls.
	Controls []control `json:"controls,omitempty"`
}

// spaces is how a collector that always collects the whole heap divides it.
type spaces string

const (
	oneSpace  spaces = "one"
	twoSpaces spaces = "two"
)

func spacesOf(definition collector.Definition) spaces {
	switch {
	case len(definition.PauseKinds(collector.WholeHeap)) < len(definition.Kinds):
		return ""
	case evacuates(definition):
		return twoSpaces
	}
	return oneSpace
}

// Recorder gathers a page's data from a run, in bounded memory however long the run is.
type Recorder struct {
	scenario  scenario.Scenario
	simulator *sim.Simulator
	config    sim.Config

	meter   *report.Meter
	history tgc.History
	// maxAge is the age at which regions stop aging, or the greatest so far where that is not known.
	maxAge   region.Age
	series   series
	timeline timeline
	film     film
	filler   filler
	opener   opener
	closeUps *closeUps
	// longest and last get a frame however the film is thinned.
	longest, last shot
}

// Record starts recording a run of the scenario, which must not have begun.
func Record(s scenario.Scenario, ready *scenario.Run) (*Recorder, error) {
	simulator := ready.Simulator
	config := simulator.Config()
	if err := fitsPage(config); err != nil {
		return nil, err
	}
	definition := s.Definition()
	options := ready.ReportOptions()
	options.Census = true // the page shows floating garbage, whether or not the run's summary does
	r := &Recorder{
		scenario: s, simulator: simulator, config: config, opener: newOpener(s.Lesson),
		meter:  report.NewMeter(config, options),
		series: series{definition: definition, stride: 1},
		film: film{
			definition: definition, config: config, stride: 1, budget: filmBudget, tables: map[scenario.Panel]bool{},
		},
	}
	r.closeUps = recordCloseUps(simulator, s.Lesson, r.film.deflate)
	simulator.Observe(r.observe, sim.Snapshots|sim.Census)
	return r, nil
}

func fitsPage(config sim.Config) error {
	if regions := regionsOf(config); regions > maxRegions {
		return &sim.SettingError{Key: "heap.region_size", Problem: fmt.Sprintf(
			"the page shows at most %s and this heap has %s; use larger regions or a smaller heap",
			prose.Count(maxRegions, "region"), prose.Number(regions))}
	}
	return nil
}

func regionsOf(config sim.Config) int { return int(config.Heap.Size / config.Heap.RegionSize) }

func (r *Recorder) observe(p *sim.Pause) error {
	r.noteAges(p)
	r.series.add(p)
	r.timeline.add(p.Since)
	if err := r.meter.Observe(p); err != nil {
		return err
	}
	if r.last.Pause != nil {
		r.last.earlier, r.last.earlierClock = r.last.After, r.last.Clock
	}
	r.last.table = r.history.Add(p)
	r.last.Pause, r.last.filler = r.filler.recount(p)
	r.opener.see(r.last)
	if p.Clock >= r.scenario.Warmup && r.last.outlasts(r.longest) {
		r.longest = r.last
	}
	return r.film.add(r.last)
}

func (r *Recorder) noteAges(p *sim.Pause) {
	if _, ages := report.Groups(p); ages > 0 {
		r.maxAge = region.Age(ages - 1)
	}
	for _, state := range p.After {
		if state.Kind == region.Aged {
			r.maxAge = max(r.maxAge, state.Age)
		}
	}
}

// finish returns the run so far, with the given notices ahead of the recorder's own.
func (r *Recorder) finish(notices []string) (*run, error) {
	s, summary := r.scenario, r.meter.Summary(r.simulator)
	tail := r.simulator.SincePause()
	r.series.addInterval(tail, summary.PauseCount)
	opening := r.opener.finish(r.last, summary.Outcome == sim.OutOfMemory)
	frames, err := r.film.finish(r.longest, r.last, r.opener.best)
	if err := errors.Join(err, r.closeUps.attach(frames)); err != nil {
		return nil, err
	}
	definition := s.Definition()
	result := &run{
		about: aboutOf(s), Collector: s.Collector, Spaces: spacesOf(definition), Opening: opening,
		Title: prose.Capital(definition.Title), Concurrent: definition.Concurrent,
		Promotes: len(definition.PauseKinds(collector.Promotes)) > 0 || summary.PromotedBytes > 0,
		Length:   toMicros(summary.Timeline.End), Spans: r.timeline.finish(tail),
		Tables: definition.Tables, Resizes: r.config.Heap.InitialSize > 0,
		Regions: regionsOf(r.config), RegionSize: r.config.Heap.RegionSize,
		Nodes: r.config.NUMA.Nodes, MaxAge: r.maxAge,
		Allocated: summary.BytesAllocated, Pauses: summary.PauseCount, OutOfMemory: summary.Outcome == sim.OutOfMemory,
		Notices: NoticesOf(slices.Concat(notices, r.thinningNotices(len(frames), summary.PauseCount))),
		Totals:  totalsOf(summary, figuresFor(s.Lesson)), Points: orEmpty(r.series.points), Frames: orEmpty(frames),
	}
	result.Clairvoyant = summary.Clairvoyant || s.Clairvoyant()
	result.TableNames = orEmpty(slices.Sorted(maps.Keys(r.film.tables)))
	if len(frames) == 0 {
		result.End, err = r.film.deflate(stillOf(r.simulator.Regions(sim.Census)))
	}
	if r.longest.Pause != nil {
		result.Longest = r.longest.ID
	}
	return result, err
}

func (r *Recorder) thinningNotices(frames, pauses int) []string {
	if frames == pauses {
		return nil
	}
	charts := "The totals and the charts of occupancy, pause times and copying cover every pause."
	if r.series.stride > 1 {
		charts = fmt.Sprintf("The totals cover every pause, and the charts show the longest of every %s.",
			prose.Number(r.series.stride))
	}
	trouble := "those in trouble"
	if r.film.troubleLost {
		trouble = "the earlier of those in trouble"
	}
	return []string{fmt.Sprintf(
		"Thinned to keep the page small: the map shows %s of %s "+
			"(the longest of every %s, %s, the first of each kind, and the last). %s",
		prose.Number(frames), prose.Count(pauses, "pause"), prose.Number(r.film.stride), trouble, charts)}
}

// orEmpty keeps a list from being written as null.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
