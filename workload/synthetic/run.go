package synthetic

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
	"github.com/regionsim/regionsim/workload/internal/gauge"
)

// batchSize is the cohorts passed to the simulator at once, and the objects between two looks at
// the context.
const batchSize = 1024

// program is a checked description.
type program struct {
	gauge.Gauge
	whole       phase
	turn        units.Bytes
	populations int
}

func (*program) Warnings() []string { return nil }

func (p *program) Run(ctx context.Context, s *sim.Simulator) error {
	r := &run{
		program: p, ctx: ctx, sim: s, seed: s.Config().Seed, start: s.Clock(), clock: s.Clock(),
		batch: make([]heap.Cohort, 0, batchSize), sources: make([]*source, p.populations),
		structures: map[string]structure{},
	}
	r.turns = rand.New(r.stream(-1))
	if err := r.phase(&p.whole); err != nil {
		return err
	}
	p.Set(1)
	return nil
}

// run is a program as it runs.
type run struct {
	*program
	ctx   context.Context
	sim   *sim.Simulator
	seed  uint64
	turns *rand.Rand

	// clock is ahead of the simulator's by what waits in batch.
	start, clock, phaseEnd units.Bytes
	batch                  []heap.Cohort
	batchThread            heap.Thread
	unchecked              int // objects since the last look at the context

	sources    []*source            // by population index
	structures map[string]structure // by population name
	deaths     deaths
}

// stream gives each population random numbers of its own, so that changing one leaves the sizes
// and lifetimes of the others as they were.
func (r *run) stream(index int) *rand.PCG {
	mixer := rand.NewPCG(r.seed, uint64(index))
	return rand.NewPCG(mixer.Uint64(), mixer.Uint64())
}

func (r *run) phase(p *phase) error {
	for range p.repeat {
		for i := range p.phases {
			if err := r.phase(&p.phases[i]); err != nil {
				return err
			}
		}
		r.phaseEnd = r.clock + p.bytes
		if err := r.allocateCounted(p); err != nil {
			return err
		}
		if err := r.allocateShared(p); err != nil {
			return err
		}
		if err := r.endPhase(p); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) nextThread(p *phase) heap.Thread {
	if p.threads == 1 {
		return 0
	}
	return heap.Thread(r.turns.IntN(p.threads))
}

func (r *run) allocateCounted(p *phase) error {
	for _, pop := range p.counted {
		for left := pop.count; left > 0; {
			done, err := r.source(pop).allocate(r.nextThread(p), r.clock+r.turn, left)
			if err != nil {
				return err
			}
			left -= done
		}
	}
	return nil
}

// allocateShared is deficit round robin: each turn credits every population with its share, and
// one that overdraws, as with a large array, sits out until it has paid that back.
func (r *run) allocateShared(p *phase) error {
	for r.clock < r.phaseEnd {
		thread, idle := r.nextThread(p), math.Inf(1)
		for _, pop := range p.shared {
			idle = min(idle, -r.source(pop).credit/pop.share)
		}
		grant := max(0, idle) + float64(min(r.turn, r.phaseEnd-r.clock))
		for _, pop := range p.shared {
			source, before := r.source(pop), r.clock
			if source.credit += float64(grant * pop.share); source.credit <= 0 {
				continue
			}
			until := min(r.clock+units.Bytes(math.Ceil(source.credit)), r.phaseEnd)
			if _, err := source.allocate(thread, until, math.MaxInt64); err != nil {
				return err
			}
			source.credit -= float64(r.clock - before)
		}
	}
	return nil
}

func (r *run) endPhase(p *phase) error {
	for _, pop := range p.shared {
		if source := r.source(pop); source.structure != nil {
			source.structure.finish(source)
		}
	}
	if err := r.catchUp(); err != nil {
		return err
	}
	if p.collect != "" {
		if err := r.sim.Request(p.collect); err != nil {
			return err
		}
	}
	return r.check()
}

// catchUp brings the simulator to the run's clock.
func (r *run) catchUp() error {
	if len(r.batch) > 0 {
		if err := r.sim.AllocateCohorts(r.batchThread, r.batch); err != nil {
			return err
		}
		r.unchecked, r.batch = r.unchecked+len(r.batch), r.batch[:0]
	}
	for r.deaths.due(r.clock) {
		dead := r.deaths.pop()
		if err := r.sim.RemoveRoot(dead.thread, dead.ref); err != nil {
			return err
		}
	}
	if r.unchecked++; r.unchecked < batchSize {
		return nil
	}
	return r.check()
}

func (r *run) check() error {
	r.unchecked = 0
	r.Set(float64(r.clock-r.start) / max(1, r.whole.length))
	return r.ctx.Err()
}

// death turns a lifetime that starts at the given clock into a moment.
func (r *run) death(clock, lifetime units.Bytes) units.Bytes {
	switch {
	case lifetime < forever:
		return clock + lifetime
	case lifetime == untilPhase:
		return max(clock, r.phaseEnd)
	case lifetime >= untilStart:
		return max(clock, r.start+lifetime-untilStart)
	}
	return heap.Never
}
