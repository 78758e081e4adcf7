package fit

import (
	"bytes"
	"context"
	"fmt"
	"math"

	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// try writes the scenario and runs it, as a user would. It calls progress with the share that is done.
func (m *model) try(ctx context.Context, t tuning, progress func(float64)) (*Fit, error) {
	fit := &Fit{
		Real: m.real, Notes: m.notes(t), Advice: m.advice(), MinAge: m.minAge, MaxAge: m.maxAge,
		collector: m.log.Collector, basis: m.basis,
	}
	w := m.workload(t)
	file := m.file(t, w, fit)
	fit.YAML = file.yaml()
	excerpts := m.excerpts(w)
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

// measurement is the totals of a simulation after its warm-up.
type measurement struct {
	Totals
	// span is the allocation that led to its evacuations, and least the lowest occupancy that
	// collecting old regions reached.
	span, least units.Bytes
}

func (m *model) simulate(ctx context.Context, f file, progress func(float64)) (measurement, error) {
	s, err := scenario.Read("the fitted scenario", bytes.NewReader(f.yaml()))
	var run *scenario.Run
	if err == nil {
		run, err = s.NewRun()
	}
	if err != nil {
		return measurement{}, m.errorf("the log's settings cannot be simulated: %w", err)
	}
	var got measurement
	var evacuatedAt units.Bytes
	run.Simulator.Observe(func(p *sim.Pause) error {
		progress(run.Progress())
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
		return nil
	}, 0)
	summary, err := run.Execute(ctx)
	if err != nil {
		return measurement{}, fmt.Errorf("running the fitted scenario: %w", err)
	}
	got.OutOfMemory = summary.Outcome == sim.OutOfMemory
	return got, nil
}

// addExcerpt adds the pauses of an excerpt, scaled up to the allocation that it stands for.
func (t *Totals) addExcerpt(e excerpt, got measurement) {
	t.OutOfMemory = t.OutOfMemory || got.OutOfMemory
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
	t.Survived += units.Bytes(times * float64(got.Survived))
	t.Promoted += units.Bytes(times * float64(got.Promoted))
	t.Paused += units.Millis(times) * got.Paused
	t.left, t.oldCollections = t.left+got.left, t.oldCollections+got.oldCollections
}
