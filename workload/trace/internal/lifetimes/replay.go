package lifetimes

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/internal/base/textio"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// perturbationStream keeps the perturbation's random number apart from any that a policy draws.
const perturbationStream = 0x7065727475726221

// Replay is one run of a recording.
type Replay struct {
	*Recording
	// Times is how often the recording is played, back to back.
	Times int
	// Perturb asks for one young collection at a random moment early in the run. It moves every later
	// pause against the program, and leaves the program as it is.
	Perturb bool
	// Report is told the share done from time to time.
	Report func(done float64)

	sim     *sim.Simulator
	pauseAt units.Bytes // the clock of that collection, or Never
}

// Run plays the recording.
func (r *Replay) Run(ctx context.Context, s *sim.Simulator) error {
	r.sim, r.pauseAt = s, heap.Never
	if r.Perturb { // no collector goes longer without a pause than it takes to fill the heap
		share := rand.New(rand.NewPCG(s.Config().Seed, perturbationStream)).Float64()
		r.pauseAt = s.Clock() + units.Bytes(share*float64(min(s.Config().Heap.Size, r.length)))
	}
	for round := range r.Times {
		err := r.play(ctx, round)
		if errors.Is(err, heap.ErrInvalid) {
			return &textio.Error{File: r.name, Err: err}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *Replay) play(ctx context.Context, round int) error {
	// Deaths are absolute, and the simulator may have run something else before.
	start, done := r.sim.Clock(), 0
	latest := heap.Never - start
	if round < r.Times-1 { // what was alive at exit makes way for the next round
		latest = r.length
	}
	shifted := make([]heap.Cohort, 0, batchSize)
	for batch := range slices.Chunk(r.cohorts, batchSize) {
		if err := ctx.Err(); err != nil {
			return err
		}
		if start > 0 || r.Times > 1 {
			batch = append(shifted[:0], batch...)
			for i := range batch {
				batch[i].Death = start + min(batch[i].Death, latest)
			}
		}
		if err := r.allocate(batch); err != nil {
			return err
		}
		done += len(batch)
		r.Report((float64(round) + float64(done)/float64(len(r.cohorts))) / float64(r.Times))
	}
	return nil
}

// allocate goes row by row while the perturbation is still to come.
func (r *Replay) allocate(batch []heap.Cohort) error {
	for ; r.pauseAt != heap.Never && len(batch) > 0; batch = batch[1:] {
		if err := r.allocateAround(batch[0]); err != nil {
			return err
		}
	}
	return r.sim.AllocateCohorts(0, batch)
}

// allocateAround allocates a cohort, with the perturbation before the object that it falls in.
func (r *Replay) allocateAround(c heap.Cohort) error {
	before := c
	before.Count = min(c.Count, int64((r.pauseAt-r.sim.Clock())/c.Size))
	if err := r.sim.AllocateCohorts(0, []heap.Cohort{before}); err != nil || before.Count == c.Count {
		return err
	}
	r.pauseAt = heap.Never
	if err := r.sim.Collect(sim.CollectYoung); err != nil {
		return err
	}
	c.Count -= before.Count
	return r.sim.AllocateCohorts(0, []heap.Cohort{c})
}
