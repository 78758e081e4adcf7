package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/regionsim/regionsim/internal/base/outfile"
	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/internal/observe/report"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
)

// addOns are the parts of `run`. They see each pause, and finish, in this order.
func addOns() []addOn {
	return []addOn{
		explainAddOn,
		tablesAddOn,
		stepAddOn,

		// files
		plotAddOn,
		htmlAddOn,
		flightAddOn,

		resultsAddOn,
	}
}

// addOn declares some flags of `run` and returns what to do about them.
type addOn func(a *app, cmd *cobra.Command) hooks

// hooks are called at three points of a run. Any may be nil.
type hooks struct {
	adjust func(*scenario.Scenario) error // before the simulator is built
	attach func(*session) error           // before the workload starts
	finish func(*session) error           // after it, failed or not, if attach succeeded
}

// session is one run of the command.
type session struct {
	ctx      context.Context
	scenario scenario.Scenario
	inputs   []string
	run      *scenario.Run
	format   format
	// results is standard output. So is out, which takes text for people, unless that would spoil
	// a format for programs: then it is standard error.
	results, out *output
	files        []*outfile.File

	// observing is set while a pause is being shown, which is the only time that a run can block.
	observing atomic.Bool

	summary report.Summary
	err     error
}

// create starts an output file, which is dropped unless it is committed by the end of the session.
// A run that has files to write goes on when standard output is closed.
func (s *session) create(path string, kind outfile.Kind) (*outfile.File, error) {
	file, err := outfile.Create(path, kind, s.inputs...)
	if err != nil {
		return nil, err
	}
	s.files, s.results.optional = append(s.files, file), true
	return file, nil
}

func (a *app) runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run [SOURCE]",
		Short: "Simulate one program under one collector",
		Long: `Simulate one program under one collector.

SOURCE is a built-in name (see "regionsim scenarios"), a scenario file, a trace or
recording, or - for standard input. With none, the demo runs.

Later wins: defaults, the scenario's jvm_flags, its keys, --jvm-flags, other flags.`,
		Example: `  regionsim run
  regionsim run h2 --tgc-last
  regionsim run h2 --jvm-flags "-XX:+UseG1GC -Xmx1g -Xmn32m" --format json
  regionsim run server.trace.gz --heap 64m --verify --final-gc
  regionsim run mine.yaml --set balanced.selector=oracle --explain
  zcat server.trace.gz | regionsim run - --format csv > pauses.csv`,
	}
	flags := a.addScenarioFlags(cmd)
	minHeap := addMinHeapFlag(cmd)
	hotSpots, _ := collectorsThat(a.catalog, hasXlog)
	openJ9s, _ := collectorsThat(a.catalog, hasTables)
	output := addFormats(cmd, "text; json: the summary; jsonl or csv: a row for each pause; "+
		"xlog: HotSpot's log, for "+hotSpots+"; verbosegc: OpenJ9's log, for "+openJ9s,
		formatText, formatJSON, formatJSONL, formatCSV, formatXlog, formatVerboseGC)
	addTableFlags(flags)
	var all []hooks
	for _, add := range addOns() {
		all = append(all, add(a, cmd))
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		loaded, err := flags.loadSized(cmd.Context(), args, minHeap.size)
		if err != nil {
			return err
		}
		flags.warnOfIdlePolicies(loaded)
		s, err := prepare(cmd.Context(), loaded, flags, all)
		if err != nil {
			return err
		}
		s.format = output.chosen
		return a.conduct(s, all)
	}
	return cmd
}

func prepare(ctx context.Context, loaded scenario.Scenario, flags *scenarioFlags, all []hooks) (*session, error) {
	for _, h := range all {
		if h.adjust != nil {
			if err := h.adjust(&loaded); err != nil {
				return nil, err
			}
		}
	}
	run, err := interruptible(ctx, loaded.NewRun)
	return &session{ctx: ctx, scenario: loaded, inputs: flags.inputs(loaded), run: run}, err
}

// conduct takes a session through the hooks and the run.
func (a *app) conduct(s *session, all []hooks) error {
	s.results = a.newOutput(a.stdout)
	if s.out = s.results; s.format != formatText {
		s.out = a.newOutput(a.stderr)
	}
	s.run.Simulator.Observe(func(*sim.Pause) error { s.observing.Store(true); return nil }, 0)

	attached := slices.IndexFunc(all, func(h hooks) bool {
		if h.attach != nil {
			s.err = h.attach(s)
		}
		return s.err != nil
	})
	if attached < 0 {
		attached = len(all)
		a.simulate(s)
	}
	err := s.err
	for _, h := range all[:attached] {
		if h.finish != nil {
			err = cmp.Or(err, h.finish(s))
		}
	}
	for _, file := range s.files {
		file.Discard()
	}
	// A pipe that nobody empties must not outlast Ctrl-C.
	_, unwritten := interruptible(s.ctx, func() (struct{}, error) {
		return struct{}{}, cmp.Or(s.out.flush(), s.results.flush())
	})
	return cmp.Or(err, unwritten, s.outOfMemory())
}

// simulate runs the workload under a progress bar, and passes on its warnings.
func (a *app) simulate(s *session) {
	var pauses atomic.Int64
	s.run.Simulator.Observe(func(*sim.Pause) error {
		defer s.observing.Store(false)
		pauses.Add(1)
		return cmp.Or(s.out.show(), s.results.show())
	}, 0)
	stop := a.watch(func() (string, float64) { return prose.Count(pauses.Load(), "pause"), s.run.Progress() })
	measure := func() (scenario.Measurement, error) { return s.run.Measure(s.ctx) }
	measured, err := awaitUnlessBlocked(s.ctx, measure, s.observing.Load)
	stop()
	s.summary, s.err = measured.Report, err
	if cause := exhausted(s.ctx); cause != nil {
		s.err = cmp.Or(memoryNeed(cause, measured.Summary, s.run.Simulator.Config().Heap.Size), s.err)
	}
	if s.err == nil || s.partial() {
		for _, warning := range s.run.Warnings() {
			a.warn("%s", warning)
		}
	}
}

// partial reports whether Ctrl-C stopped the run where its summary so far can be given.
func (s *session) partial() bool {
	return s.summary.Outcome == sim.Interrupted && exhausted(s.ctx) == nil
}

func (s *session) outOfMemory() error {
	if s.summary.Outcome != sim.OutOfMemory {
		return nil
	}
	return withExit(exitOutOfMemory, fmt.Errorf("the simulated heap of %s ran out of memory after %s of allocation; "+
		"`regionsim minheap` finds the smallest that is enough",
		s.run.Simulator.Config().Heap.Size.Rounded(), s.summary.BytesAllocated.Rounded()))
}
