// Package fit turns a real G1 log into a scenario that behaves like it, or into a cost model for a
// recording of the same program.
//
// The log is cut into phases. For each, a survival curve is fitted to the age tables, and the live
// set says how long tenured objects stay. The scenario is then simulated, and scaled until it
// copies what the log did.
package fit

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/regionsim/regionsim/internal/base/textio"
	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// Fit is a scenario, and how well it reproduces the log that it came from.
type Fit struct {
	// YAML is the scenario file.
	YAML []byte
	// Real is the log's longest run, and Simulated the scenario's.
	Real, Simulated Totals
	// MinAge and MaxAge bound the ages, in bytes allocated, at which the log saw survival.
	MinAge, MaxAge units.Bytes
	// Notes say where the scenario departs from the JVM, and Advice how to make a better log.
	Notes, Advice []string

	basis gclog.Basis
}

// Totals are the figures on which a log and a scenario are compared.
type Totals struct {
	// Evacuations counts young and mixed pauses.
	Evacuations, Remarks, Fulls int
	// Survived is over young and mixed pauses, and Promoted over young ones.
	Survived, Promoted units.Bytes
	Paused             units.Millis
	OutOfMemory        bool

	// left adds up the heap's occupancy after the pauses that collected old regions.
	left           units.Bytes
	oldCollections int
}

// Copied returns the bytes that young objects cost to move.
func (t Totals) Copied() units.Bytes { return t.Survived + t.Promoted }

// held returns the mean occupancy after a mixed or full collection, or 0 if there was none.
func (t Totals) held() units.Bytes { return t.left / units.Bytes(max(1, t.oldCollections)) }

func (t *Totals) add(kind sim.PauseKind, length units.Millis, survived, promoted, after units.Bytes) {
	t.Paused += length
	if kind == sim.Mixed || kind == sim.Full {
		t.left, t.oldCollections = t.left+after, t.oldCollections+1
	}
	switch kind {
	case sim.Young:
		t.Evacuations, t.Survived, t.Promoted = t.Evacuations+1, t.Survived+survived, t.Promoted+promoted
	case sim.Mixed:
		t.Evacuations, t.Survived = t.Evacuations+1, t.Survived+survived
	case sim.Remark:
		t.Remarks++
	case sim.Full:
		t.Fulls++
	}
}

// ample is the number of young pauses from which a log is long enough to trust.
const ample = 20

// model is all that was read from the log.
type model struct {
	log       *gclog.Log
	intervals []interval
	// basis is the detail that most pauses have.
	basis       gclog.Basis
	jvm         jvm
	calibration Calibration
	phases      []phase
	length      float64
	live        []gclog.LiveSample
	// inherited is what the old generation held when a log that starts late begins.
	inherited units.Bytes
	real      Totals
}

// Scenario fits a scenario to the longest run of a log. It calls progress after each simulation.
func Scenario(ctx context.Context, log *gclog.Log, progress func()) (*Fit, error) {
	m, err := modelOf(log)
	if err != nil {
		return nil, err
	}
	var best *Fit
	tuning := m.firstTuning()
	for trial, stale := 0, 0; trial < MaxTrials && stale < patience; trial++ {
		fit, err := m.try(ctx, tuning)
		if err != nil {
			return nil, err
		}
		progress()
		if stale++; best == nil || fit.Simulated.OutOfMemory || fit.misfit() < best.misfit()-progressMade {
			stale = 0
		}
		if best == nil || fit.misfit() < best.misfit() {
			best = fit
		}
		next := m.retune(tuning, fit.Simulated)
		if next == tuning {
			break
		}
		tuning = next
	}
	return best, nil
}

func modelOf(log *gclog.Log) (*model, error) {
	if log.Collector != gclog.G1 {
		return nil, textio.Errorf(strings.Join(log.Files, ", "), 0, "fit takes a log of G1, and this is one of %s", log.Collector.Title)
	}
	calibration, err := Calibrate(log)
	if err != nil {
		return nil, err
	}
	run := log.Longest()
	m := &model{log: log, intervals: intervalsOf(run), calibration: calibration}
	for m.basis < gclog.Exact && mostly(m.intervals, m.basis+1) {
		m.basis++
	}
	m.jvm, m.phases = jvmOf(run, m.intervals, calibration.Workers), phasesOf(m.intervals)
	for _, phase := range m.phases {
		m.length += phase.length
	}
	m.live = liveSamplesOf(run, m.length)
	if first := m.intervals[0]; !run.FromStart {
		m.inherited = max(0, first.Heap.After-first.Survivor.After)
	}
	for i := range run.Pauses {
		p := &run.Pauses[i]
		m.real.add(p.Kind, p.Duration, p.Survived, p.Promoted, p.Heap.After)
	}
	m.real.Promoted = max(0, m.real.Promoted)
	return m, m.check(run)
}

// check refuses a log that would keep the simulator busy for hours.
func (m *model) check(run gclog.Run) error {
	for i := range run.Pauses {
		p := &run.Pauses[i]
		heap := max(m.jvm.heap, run.JVM.MaxHeap) + units.MiB // a log rounds its sizes
		if size := max(p.Heap.After, p.Eden.Before, p.Survivor.After, p.Allocated/2); size > heap {
			return m.errorf("pause %d of the run shows more bytes than its heap of %s can hold; the log is damaged", i+1, m.jvm.heap.Rounded())
		}
	}
	if m.length/float64(m.objectSize()) > maxObjects {
		return m.errorf("the log covers %s of allocation, too much to simulate; fit on fewer of its files", units.Bytes(m.length).Rounded())
	}
	return nil
}

func (m *model) errorf(format string, args ...any) error {
	return textio.Errorf(strings.Join(m.log.Files, ", "), 0, format, args...)
}

// try writes the scenario and runs it, as a user would.
func (m *model) try(ctx context.Context, t tuning) (*Fit, error) {
	fit := &Fit{Real: m.real, Notes: m.notes(t), Advice: m.advice(), basis: m.basis}
	fit.MinAge, fit.MaxAge = m.ages()
	file := m.file(t, fit)
	fit.YAML = file.yaml()
	s, err := scenario.Read("the fitted scenario", bytes.NewReader(fit.YAML))
	var run *scenario.Run
	if err == nil {
		run, err = s.NewRun()
	}
	if err != nil {
		return nil, m.errorf("the log's settings cannot be simulated: %w", err)
	}
	run.Simulator.Observe(func(p *sim.Pause) error {
		if p.Clock > file.Warmup {
			survived, promoted := copiedBy(p)
			fit.Simulated.add(p.Kind, p.Duration, survived, promoted, p.UsedAfter)
		}
		return nil
	}, 0)
	summary, err := run.Execute(ctx)
	if err != nil {
		return nil, fmt.Errorf("running the fitted scenario: %w", err)
	}
	fit.Simulated.OutOfMemory = summary.Outcome == sim.OutOfMemory
	return fit, nil
}

func copiedBy(p *sim.Pause) (survived, promoted units.Bytes) {
	if p.SurvivorPLAB == nil || p.OldPLAB == nil {
		return 0, 0
	}
	return p.SurvivorPLAB.Copied(), p.OldPLAB.Copied()
}

// ages returns the mean allocation between two pauses, by which age objects have met their first,
// and the oldest age to which the log followed them.
func (m *model) ages() (youngest, oldest units.Bytes) {
	eden, steps := m.length/float64(m.real.Evacuations), 1
	for age, step := range lifeTableOf(m.intervals) {
		if step.Met > 0 {
			steps = age + 1
		}
	}
	return roundSize(eden), roundSize(eden * float64(steps))
}

// roundSize rounds by 2% at most, to a size that is short to write.
func roundSize(size float64) units.Bytes {
	unit := 1.0
	for size >= 25*1024*unit {
		unit *= 1024
	}
	return units.Bytes(math.Round(size/unit) * unit)
}
