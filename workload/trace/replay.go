package trace

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/regionsim/regionsim/internal/base/probe"
	"github.com/regionsim/regionsim/internal/base/textio"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/workload"
	"github.com/regionsim/regionsim/workload/internal/gauge"
	"github.com/regionsim/regionsim/workload/trace/internal/et"
	"github.com/regionsim/regionsim/workload/trace/internal/garcosim"
	"github.com/regionsim/regionsim/workload/trace/internal/lifetimes"
	"github.com/regionsim/regionsim/workload/trace/internal/stream"
)

// Options say how a trace is replayed. The zero value suits most.
type Options struct {
	// Strict makes an error of the faults that are otherwise counted in a warning: zombie
	// references, unmatched root removals, and in Elephant Tracks torn lines and unknown ids.
	Strict bool
	// RootSets follows GarCoSim versions 3 and 4, where an allocation roots its object and a thread
	// holds an object at most once.
	RootSets bool
	// Replays, if above 1, plays a recording that many times, back to back. What is alive at the end
	// of one replay dies there, but for the last. The other formats ignore it.
	Replays int
	// Perturb adds a young collection to a recording's run, at a moment that the seed picks within the
	// first heap's worth of allocation. The other formats ignore it.
	Perturb bool
	// Literal plays a recording with nothing inferred: each death falls midway between its checkpoints,
	// and its pointers are left out. The other formats ignore it.
	Literal bool
	// Layout is the one that a recording's objects take their sizes from, if the recording has their
	// reference slots. The zero value is the layout of the program's own command line.
	Layout Layout
}

// Layout is how a JVM lays out its objects: the bytes of a Header, of an ArrayHeader with its length and
// of a Reference, and the Alignment that sizes are rounded up to.
type Layout = lifetimes.Layout

// MaxRows is the most rows that a recording may have.
const MaxRows = lifetimes.MaxRows

// Replay returns the workload for one run.
func (t *Trace) Replay(options Options) workload.Workload {
	return &replay{trace: t, options: options}
}

type replay struct {
	trace    *Trace
	options  Options
	text     atomic.Pointer[textio.Reader]
	done     gauge.Gauge
	warnings []string
}

func (r *replay) Run(ctx context.Context, s *sim.Simulator) error {
	t := r.trace
	if t.recording != nil {
		return r.runRecording(ctx, s)
	}
	text, err := t.text()
	if err != nil {
		return err
	}
	r.text.Store(text)
	faults := &stream.Faults{File: t.name, Strict: r.options.Strict}
	var remarks []string
	if t.format == GarCoSim {
		remarks, err = garcosim.Replay(ctx, s, text, faults, r.options.RootSets)
	} else {
		remarks, err = et.Replay(ctx, s, text, faults, t.dialect)
	}
	r.warnings = append(faults.Warnings(), remarks...)
	return err
}

func (r *replay) runRecording(ctx context.Context, s *sim.Simulator) error {
	recording := r.trace.recording
	layout := cmp.Or(r.options.Layout, recording.OwnLayout)
	if err := layout.Validate(); err != nil && recording.HasShapes() {
		return err
	}
	recording = recording.In(layout, r.options.Literal)
	r.warnings = slices.Clone(recording.Warnings)
	if layout := r.options.Layout; !recording.HasShapes() && layout != (Layout{}) && layout.ResizesUsualObjects() {
		r.warnings = append(r.warnings, fmt.Sprintf("%s has no slots column, so its objects keep the sizes that were "+
			"recorded, though headers take %d bytes here and references %d; record the program again",
			r.trace.name, layout.Header, layout.Reference))
	}
	if profile := probe.From(ctx); profile != nil {
		profile.CheckpointGap, profile.BusyThreads = recording.CheckpointGap, recording.BusyThreads()
	}
	run := lifetimes.Replay{
		Recording: recording, Times: max(1, r.options.Replays),
		Perturb: r.options.Perturb, Literal: r.options.Literal, Report: r.done.Set,
	}
	return run.Run(ctx, s)
}

func (r *replay) Progress() float64 {
	if text := r.text.Load(); text != nil {
		return text.Progress()
	}
	return r.done.Progress()
}

func (r *replay) HasPointers() bool { return r.trace.recording == nil || r.HasLinks() }

// IsSample implements [workload.Linked].
func (r *replay) IsSample() bool { return r.trace.recording != nil }

// HasLinks implements [workload.Linked].
func (r *replay) HasLinks() bool {
	return r.trace.recording != nil && r.trace.recording.HasPointers() && !r.options.Literal
}

func (r *replay) Warnings() []string { return r.warnings }
