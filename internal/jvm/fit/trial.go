package fit

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"github.com/regionsim/regionsim/internal/base/textio"
	"github.com/regionsim/regionsim/internal/jvm/logged"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// trial is the scenario that one tuning gives, and what it did.
type trial struct {
	tuning   tuning
	workload workload
	// got leaves out the phase that fills the heap of a log that starts late, and whole does not.
	got, whole totals
	// sampled is the pauses from which the totals are scaled up, or 0 if the whole scenario ran.
	sampled int
}

// try writes the scenario and runs it, as a user would. It calls progress with the share that is done.
func (m *model) try(ctx context.Context, t tuning, progress func(float64)) (trial, error) {
	tried := trial{tuning: t, workload: m.workload(t), got: newTotals()}
	if len(m.intervals) <= longLog {
		err := m.runWhole(ctx, &tried, progress)
		return tried, err
	}
	excerpts := m.excerpts(tried.workload)
	for i, e := range excerpts {
		step := func(share float64) { progress((float64(i) + share) / float64(len(excerpts))) }
		got, _, err := m.simulate(ctx, m.file(t, e.window), step)
		if err != nil {
			return tried, err
		}
		// Only young pauses count as promoting, and an excerpt has more or fewer mixed ones by chance.
		got.promoted = units.Bytes(float64(got.promoted) * m.real.unmixedShare() / got.unmixedShare())
		tried.got.addScaled(got, e.weight/float64(max(1, got.allocated)))
		tried.sampled += max(1, got.evacuations())
	}
	tried.whole = tried.got
	return tried, nil
}

func (m *model) runWhole(ctx context.Context, t *trial, progress func(float64)) (err error) {
	t.sampled = 0
	t.got, t.whole, err = m.simulate(ctx, m.file(t.tuning, m.wholeWindow(t.workload)), progress)
	return err
}

// errThrashing ends a trial that has far more full collections than the log. It is as good as out of
// memory, and running it to its end could take minutes.
var errThrashing = errors.New("the heap is thrashing")

// simulate returns the totals of a scenario after its warm-up, and with it.
func (m *model) simulate(ctx context.Context, f file, progress func(float64)) (got, whole totals, err error) {
	s, err := m.read(f)
	if err != nil {
		return got, whole, err
	}
	if m.isZGC() {
		return m.simulateZGC(ctx, s, progress)
	}
	got, whole = newTotals(), newTotals()
	var last sim.Pause
	mostFulls := 3*m.real.fulls() + 50
	measured, err := observe(ctx, s, progress, func(p *sim.Pause) error {
		e := simulatedEvent(p, &last, m.jvm.RegionSize)
		if whole.add(e); p.Clock >= s.Warmup {
			got.add(e)
		}
		if last = *p; whole.fulls() > mostFulls {
			return errThrashing
		}
		return nil
	})
	thrashes := errors.Is(err, errThrashing)
	if err != nil && !thrashes {
		return got, whole, fmt.Errorf("running the fitted scenario: %w", err)
	}
	got.timeline, got.elapsed = measured.Report.Timeline, measured.Report.Measured
	got.fullest = measured.Report.PeakFootprint
	got.outOfMemory = thrashes || measured.Outcome == sim.OutOfMemory
	whole.timeline, whole.elapsed, whole.allocated = got.timeline, got.elapsed, measured.BytesAllocated
	return got, whole, nil
}

func (m *model) read(f file) (scenario.Scenario, error) {
	s, err := read(f.yaml())
	if err == nil {
		err = s.Validate()
	}
	if placed, ok := errors.AsType[*textio.Error](err); ok {
		err = placed.Err // the user has not seen the line
	}
	if err != nil {
		return s, logged.Errorf(m.log, "the log's settings cannot be simulated: %w", err)
	}
	return s, nil
}

func read(yaml []byte) (scenario.Scenario, error) {
	return scenario.Read("the fitted scenario", bytes.NewReader(yaml))
}

// observe runs a scenario, and shows each of its pauses to a function.
func observe(
	ctx context.Context, s scenario.Scenario, progress func(float64), each sim.Observer,
) (scenario.Measurement, error) {
	run, err := s.NewRun()
	if err != nil {
		return scenario.Measurement{}, err
	}
	run.Simulator.Observe(func(p *sim.Pause) error {
		progress(run.Progress())
		return each(p)
	}, 0)
	return run.Measure(ctx)
}
