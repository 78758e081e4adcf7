package simtest

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
	"github.com/regionsim/regionsim/workload/script"
)

// Run checks one program, followed by a global collection, against every invariant. It ignores the
// workload of the settings. A broken invariant is a [*Failure]; any other error means that the
// settings or an operation are impossible.
func Run(settings scenario.Scenario, program Program) (Coverage, error) {
	return runCase(settings, program, true)
}

func runCase(settings scenario.Scenario, program Program, twins bool) (Coverage, error) {
	t, err := newTrial(settings)
	if err != nil {
		return nil, err
	}
	if err = t.run(program); err == nil && twins {
		err = t.compareTwins()
	}
	if err == nil && twins {
		err = t.compareSeeds()
	}
	if err == nil || errors.Is(err, heap.ErrInvalid) {
		return t.coverage, err
	}
	return t.coverage, t.failure(err)
}

const everyDetail = sim.Snapshots | sim.Census | sim.RememberedSets

// trial is one run of a program with the verifier, the model and every detail on.
type trial struct {
	settings  scenario.Scenario
	subject   subject
	simulator *sim.Simulator
	model     *Model
	pauses    []*sim.Pause
	coverage  Coverage
	marking   bool
	exhausted bool
	revivals  int // counted so far
	// stalled is the pauses since the program last allocated anything or began an operation.
	stalled []*sim.Pause
}

// subject is what the audits know of the collector that they check.
type subject struct {
	definition collector.Definition
	layout     heap.Layout
	geometry   heap.Config
}

func (s subject) collectsAll(p *sim.Pause) bool {
	return s.definition.Kind(p.Kind).Has(collector.WholeHeap)
}

// isLarge reports whether an object is humongous, an arraylet, or too large for a small page.
func (s subject) isLarge(size units.Bytes) bool {
	if s.layout.Pages.Areas > 0 {
		return size > s.geometry.RegionSize/8
	}
	if s.layout.Humongous {
		return size > s.geometry.RegionSize/2
	}
	return size > s.geometry.RegionSize-s.geometry.ObjectAlignment
}

// mostStalls is the pauses in a row, for each region, after which a collector is taken to be stuck.
const mostStalls = 20

func newTrial(settings scenario.Scenario) (*trial, error) {
	settings.Verify, settings.FinalGC = true, false
	simulator, err := start(settings)
	if err != nil {
		return nil, err
	}
	t := &trial{
		settings: settings, simulator: simulator, coverage: Coverage{"case": 1},
		subject: subject{
			definition: settings.Definition(), layout: simulator.Layout(), geometry: simulator.Config().Heap,
		},
	}
	t.model = newModel(simulator, t.subject.collectsAll)
	simulator.Observe(t.observe, everyDetail)
	return t, nil
}

func withScript(settings scenario.Scenario, steps []script.Step) scenario.Scenario {
	settings.Workload = scenario.Workload{Script: append([]script.Step{}, steps...)}
	return settings
}

func (t *trial) lastPause() *sim.Pause {
	if len(t.pauses) == 0 {
		return nil
	}
	return t.pauses[len(t.pauses)-1]
}

func (t *trial) observe(p *sim.Pause) error {
	previous := t.lastPause()
	t.pauses = append(t.pauses, p)
	// Cycles beside the program may follow one another for as long as it takes to allocate one object.
	if previous != nil && p.Clock > previous.Clock || !notAfter(p.Since.Length, p.Since.Delay) {
		t.stalled = nil
	}
	if t.stalled = append(t.stalled, p); len(t.stalled) > mostStalls*len(p.After) {
		return fmt.Errorf("the collector is stuck: it has paused %d times in a row for one operation", len(t.stalled))
	}
	if err := t.model.compare(p); err != nil {
		return err
	}
	t.coverage.countPause(p, previous)
	t.coverage.count("revival", t.model.revived > t.revivals)
	t.coverage.count("revival-in-marking", t.model.revived > t.revivals && t.marking)
	t.revivals, t.marking = t.model.revived, marksAfter(p, t.marking)
	return auditPause(p, previous, t.subject, t.model.live)
}

// run returns the first thing that is wrong.
func (t *trial) run(program Program) (err error) {
	defer catchPanic(&err)
	if err := t.execute(program); err != nil {
		return firstOf(err)
	}
	return t.auditSummary()
}

// catchPanic is to be deferred.
func catchPanic(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
	}
}

// firstOf keeps the verifier's word on a corrupt heap, and drops what the audits then made of it.
func firstOf(err error) error {
	var joined interface{ Unwrap() []error }
	if errors.As(err, &joined) {
		return joined.Unwrap()[0]
	}
	return err
}

func (t *trial) execute(program Program) error {
	for _, op := range program {
		t.stalled = nil
		err := t.model.Apply(op)
		if errors.Is(err, sim.ErrOutOfMemory) {
			t.exhausted = true
			t.coverage["out-of-memory"]++
			return t.auditOutOfMemory(op.Size, err)
		}
		if err != nil {
			return err
		}
	}
	if final := (Op{Kind: Collect, Scope: sim.CollectGlobal}); len(program) == 0 || program[len(program)-1] != final {
		if err := t.model.Apply(final); err != nil {
			return err
		}
	}
	_, err := t.simulator.Run(context.Background(), ended{})
	return err
}

// ended is the rest of a program that has no operation left. Its phases still run up to that time.
type ended struct{}

func (ended) Run(context.Context, *sim.Simulator) error { return nil }

func (t *trial) auditSummary() error {
	f, summary := &findings{when: "in the summary"}, t.simulator.Summary()
	allocated, held := totalsOf(summary)
	agree(f, invariantModel, "allocated", allocated, t.model.graph.allocated)
	// The settings may have ignored the final collection, or made a concurrent cycle of it.
	collectedAll := t.subject.definition.Concurrent || t.lastPause() != nil && t.model.collectsAll(t.lastPause())
	if collectedAll && !t.settings.DisableExplicitGC {
		agree(f, invariantModel, "left at the end", held, t.model.Live())
	}
	agree(f, invariantEvents, "out of memory", summary.Outcome == sim.OutOfMemory, t.exhausted)
	t.auditIntervals(f, summary)
	var paused units.Millis
	kinds, failures := map[sim.PauseKind]int{}, 0
	for _, p := range t.pauses {
		paused += p.Duration
		kinds[p.Kind]++
		if p.EvacuationFailed {
			failures++
		}
	}
	agree(f, invariantEvents, "evacuation failures", summary.EvacuationFailures, failures)
	agree(f, invariantEvents, "total pause", summary.TotalPause, paused)
	for kind, count := range kinds {
		agree(f, invariantEvents, string(kind)+" pauses", summary.Pauses[kind], count)
	}
	return f.err()
}
