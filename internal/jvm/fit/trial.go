package fit

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/regionsim/regionsim/internal/base/textio"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// try writes the scenario and runs it, as a user would. It calls progress with the share that is done.
func (m *model) try(ctx context.Context, t tuning, progress func(float64)) (*Fit, error) {
	fit := &Fit{
		Real: m.real, Notes: m.notes(t), Advice: m.advice(), MinAge: m.minAge, MaxAge: m.maxAge,
		collector: m.log.Collector, basis: m.basis, slight: m.slight(),
		resizes: m.jvm.initialHeap > 0 && m.jvm.initialHeap < m.jvm.heap,
	}
	w := m.workload(t)
	whole := m.window(w, 0, w.end(), 0)
	file := m.file(t, whole, fit)
	fit.YAML, fit.Live = file.yaml(), m.liveSet(w)
	excerpts := m.excerpts(w, whole)
	for i, e := range excerpts {
		file.Phases, file.Warmup = e.phases, e.warmup
		got, err := m.simulate(ctx, file, func(share float64) { progress((float64(i) + share) / float64(len(excerpts))) })
		if err != nil {
			return nil, err
		}
		if len(m.intervals) <= longLog {
			fit.Simulated = got.Totals
		} else {
			fit.Simulated.addExcerpt(e, got)
			fit.Sampled += got.Evacuations
		}
	}
	return fit, nil
}

// conclude gives the best fit its verdict, and writes that into the scenario.
func (m *model) conclude(fit *Fit, t tuning) error {
	s, err := read(fit.YAML)
	if err != nil {
		return err
	}
	fit.Verdict = m.verdict(fit, t, s)
	w := m.workload(t)
	fit.YAML = m.file(t, m.window(w, 0, w.end(), 0), fit).yaml()
	return nil
}

// measurement is the totals of a simulation after its warm-up.
type measurement struct {
	Totals
	// span is the allocation that led to its evacuations, and least the lowest occupancy that
	// collecting old regions reached.
	span, least units.Bytes
}

func read(yaml []byte) (scenario.Scenario, error) {
	return scenario.Read("the fitted scenario", bytes.NewReader(yaml))
}

// observe runs a scenario, and shows each of its pauses to a function.
func observe(ctx context.Context, s scenario.Scenario, progress func(float64), each func(*sim.Pause)) (sim.Summary, error) {
	run, err := s.NewRun()
	if err != nil {
		return sim.Summary{}, err
	}
	run.Simulator.Observe(func(p *sim.Pause) error {
		progress(run.Progress())
		each(p)
		return nil
	}, 0)
	return run.Execute(ctx)
}

func (m *model) simulate(ctx context.Context, f file, progress func(float64)) (measurement, error) {
	s, err := read(f.yaml())
	if err == nil {
		err = s.Validate()
	}
	if err != nil {
		return measurement{}, m.errorf("the log's settings cannot be simulated: %w", withoutPlace(err))
	}
	var got measurement
	var evacuatedAt units.Bytes
	summary, err := observe(ctx, s, progress, func(p *sim.Pause) {
		e := simulatedEvent(p)
		if p.Clock > f.Warmup {
			got.add(e)
			if e.reclaims() && (got.least == 0 || e.after < got.least) {
				got.least = e.after
			}
		}
		if e.evacuates() {
			if p.Clock > f.Warmup {
				got.span += p.Clock - evacuatedAt
			}
			evacuatedAt = p.Clock
		}
	})
	if err != nil {
		return measurement{}, fmt.Errorf("running the fitted scenario: %w", err)
	}
	got.OutOfMemory = summary.Outcome == sim.OutOfMemory
	return got, nil
}

// withoutPlace leaves out the line of the scenario, which the user has not seen.
func withoutPlace(err error) error {
	if placed := (*textio.Error)(nil); errors.As(err, &placed) {
		return placed.Err
	}
	return err
}

// addExcerpt adds the pauses of an excerpt, scaled up to the allocation that it stands for.
func (t *Totals) addExcerpt(e excerpt, got measurement) {
	t.OutOfMemory, t.Committed = t.OutOfMemory || got.OutOfMemory, max(t.Committed, got.Committed)
	if e.heldScale > 0 && got.least > 0 {
		t.left, t.oldCollections = units.Bytes(e.heldScale*float64(got.least)), 1
	}
	if e.weight == 0 || got.span == 0 {
		return
	}
	times := e.weight / float64(got.span)
	count := func(n int) int { return int(math.Round(times * float64(n))) }
	t.Evacuations += count(got.Evacuations)
	t.Markings += count(got.Markings)
	t.Fulls += count(got.Fulls)
	t.mixed += count(got.mixed)
	t.Survived += units.Bytes(times * float64(got.Survived))
	t.Promoted += units.Bytes(times * float64(got.Promoted))
	t.Paused += units.Millis(times) * got.Paused
	t.left, t.oldCollections = t.left+got.left, t.oldCollections+got.oldCollections
}
