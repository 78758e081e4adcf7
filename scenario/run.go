package scenario

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/internal/base/suggest"
	"github.com/regionsim/regionsim/internal/observe/report"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/tgc"
	"github.com/regionsim/regionsim/workload"
	"github.com/regionsim/regionsim/workload/script"
	"github.com/regionsim/regionsim/workload/synthetic"
	"github.com/regionsim/regionsim/workload/trace"
)

// Run is a scenario that is ready to go, once.
type Run struct {
	// Simulator has an empty heap until [Run.Execute]. Attach observers to it before that.
	Simulator *sim.Simulator

	scenario   Scenario
	workload   workload.Workload
	meter      *report.Meter
	rehearsals rehearsals
}

// Validate returns the error that [Scenario.NewRun] would.
func (s Scenario) Validate() error {
	_, err := s.NewRun()
	return err
}

// NewRun checks the scenario, reads its recording if no copy of it has done so, and builds its
// simulator.
func (s Scenario) NewRun() (*Run, error) {
	if err := s.checkReporting(); err != nil {
		return nil, err
	}
	if err := s.derive(); err != nil {
		return nil, err
	}
	simulator, hindsight, err := s.newSimulator()
	if err != nil {
		return nil, err
	}
	w, err := s.newWorkload()
	if err != nil {
		return nil, s.locate("workload", err)
	}
	if err := s.scheduleRequests(simulator); err != nil {
		return nil, err
	}
	r := &Run{Simulator: simulator, scenario: s, workload: w}
	// What a script may do next depends on what has been reclaimed, so it is written for one course of a run.
	if s.Workload.Script == nil {
		r.rehearsals.policy = hindsight
	}
	// The meter is the first observer, so it also counts a pause at which another stops the run.
	r.meter = report.Attach(simulator, r.ReportOptions())
	return r, nil
}

func (s Scenario) scheduleRequests(simulator *sim.Simulator) error {
	switch w := s.Workload; {
	case w.CollectEvery < 0:
		return s.refuse("workload.collect_every", "%d is negative; 0 asks for no collections", w.CollectEvery)
	case w.GlobalEvery < 0:
		return s.refuse("workload.global_every", "%d is negative; 0 asks for no global collections", w.GlobalEvery)
	case w.GlobalEvery > 0 && w.CollectEvery == 0:
		return s.refuse("workload.global_every", "it counts the collections of workload.collect_every; set that too")
	default:
		return simulator.CollectEvery(w.CollectEvery, w.GlobalEvery)
	}
}

func (s Scenario) checkReporting() error {
	if s.TGC.Every < 0 {
		return s.refuse("tgc.every", "%d is negative; 1 prints every table", s.TGC.Every)
	}
	if _, err := tgc.ParseTables(s.TGC.Tables); err != nil && s.TGC.Tables != "" {
		return s.refuse("tgc.tables", "%v", err)
	}
	return nil
}

// NewSimulator builds the heap and the collector alone, for a caller that brings its own workload.
func (s Scenario) NewSimulator() (*sim.Simulator, error) {
	simulator, _, err := s.newSimulator()
	return simulator, err
}

// newSimulator also returns the first of its policies that has hindsight, or nil.
func (s Scenario) newSimulator() (_ *sim.Simulator, hindsight collector.Hindsight, _ error) {
	if err := cmp.Or(s.derive(), s.checkJVM(), s.checkPolicyNames()); err != nil {
		return nil, nil, err
	}
	definition := s.definitionOf(s.Collector)
	if definition == nil {
		fix := suggest.Fix(string(s.Collector), s.collectorNames())
		return nil, nil, s.refuse(collectorKey, "%.40q is not known; %s", s.Collector, fix)
	}
	if logged := s.Cost.CalibratedFor; logged != "" && s.definitionOf(Collector(logged)) == nil {
		fix := suggest.Fix(logged, s.collectorNames())
		return nil, nil, s.refuse("cost.calibrated_for", "%.40q is not known; %s", logged, fix)
	}
	s.Cost = s.Costs()
	config := s.block(definition.Name, definition.NewConfig)
	for slot, policy := range s.chosenPolicies() {
		if err := slot.Fill(definition.Name, config, policy, s.Config, s.policyConfig(policy)); err != nil {
			return nil, nil, s.locate("", err)
		}
		if hindsight == nil {
			hindsight = slot.Hindsight(config)
		}
	}
	if s.Processors = s.Machine.Processors; s.jvm.machine != nil {
		s.Processors = s.jvm.machine.Processors
	}
	simulator, err := definition.New(s.Config, config)
	return simulator, hindsight, s.locate("", err)
}

func (s Scenario) newWorkload() (workload.Workload, error) {
	w := s.Workload
	kinds := 0
	for _, given := range []bool{w.Trace != "", w.Script != nil, w.Synthetic != nil} {
		if given {
			kinds++
		}
	}
	switch {
	case kinds == 0:
		return nil, &sim.SettingError{Problem: "there is no program to run; give it a trace, a script or phases"}
	case kinds > 1:
		return nil, &sim.SettingError{
			Problem: "give only one of a trace, a script and a synthetic description (phases, threads)",
		}
	case w.Trace == "" && w.checkReplay("") != nil:
		return nil, w.checkReplay("")
	case w.Script != nil:
		return script.New(w.Script)
	case w.Synthetic != nil:
		return synthetic.New(*w.Synthetic)
	}
	t, err := s.trace()
	if err != nil {
		return nil, err
	}
	options := trace.Options{
		Strict: w.Strict, RootSets: w.RootSets, Replays: w.Replays, Perturb: w.Perturb, Literal: w.Literal,
	}
	if t.Format() == trace.Lifetimes {
		options.Layout = s.traceLayout()
	}
	return t.Replay(options), w.checkReplay(t.Format())
}

// checkReplay refuses the keys of a recording for any other workload.
func (w Workload) checkReplay(format trace.Format) error {
	const maxReplays = 1_000_000
	switch {
	case w.Replays < 0 || w.Replays > maxReplays:
		problem := fmt.Sprintf("%d is not from 1 to the limit of %d", w.Replays, maxReplays)
		return &sim.SettingError{Key: "replays", Problem: problem}
	case format != trace.Lifetimes && w.Replays > 1:
		const problem = "only a lifetime recording can be played again; phases have workload.repeat"
		return &sim.SettingError{Key: "replays", Problem: problem}
	case format != trace.Lifetimes && w.Perturb:
		return &sim.SettingError{Key: "perturb", Problem: "only a lifetime recording can be perturbed"}
	case format != trace.Lifetimes && w.Literal:
		return &sim.SettingError{Key: "literal", Problem: "only a lifetime recording has deaths that are inferred"}
	}
	return nil
}

// Execute runs the workload, and then the final collection if the scenario has one. Running out of
// memory is an outcome in the summary, not an error. A policy with [collector.Hindsight] rehearses first.
func (r *Run) Execute(ctx context.Context) (sim.Summary, error) {
	r.rehearse(ctx)
	var w sim.Workload = r.workload
	if r.scenario.FinalGC {
		w = thenCollect{w}
	}
	summary, err := r.Simulator.Run(ctx, w)
	return summary, r.scenario.locate("workload", err)
}

// Progress returns the share of the workload that has run, from 0 to 1, or 0 if its length is not
// known. It may be called from any goroutine.
func (r *Run) Progress() float64 { return r.rehearsals.progress(r.workload.Progress()) }

// Warnings returns what [Run.Execute] met that was odd but not fatal, such as zombie references.
func (r *Run) Warnings() []string {
	fitted := r.scenario.fittedWarnings(r.Simulator.Summary())
	return slices.Concat(r.workload.Warnings(), r.Simulator.Warnings(), r.rehearsals.warnings, fitted)
}

// thenCollect is a workload followed by a global collection.
type thenCollect struct{ sim.Workload }

func (w thenCollect) Run(ctx context.Context, s *sim.Simulator) error {
	if err := w.Workload.Run(ctx, s); err != nil {
		return err
	}
	return s.Collect(sim.CollectGlobal)
}
