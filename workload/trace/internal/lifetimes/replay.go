package lifetimes

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"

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
	// Literal infers nothing: deaths fall midway between checkpoints, and no link is made.
	Literal bool
	// Report is told the share done from time to time.
	Report func(done float64)

	sim     *sim.Simulator
	pauseAt units.Bytes // the clock of that collection, or Never
	// start is the clock at which the present round began, and latest the last death that it has.
	start, latest units.Bytes
	// events are those still to come in the round, and objects the holders and chains that it has made.
	events  []event
	objects []heap.Linkable
}

// Run plays the recording.
func (r *Replay) Run(ctx context.Context, s *sim.Simulator) error {
	r.sim, r.pauseAt = s, heap.Never
	if r.Perturb { // no collector goes longer without a pause than it takes to fill the heap
		// Each heap size draws afresh. With one share for all, a seed would be lucky in a whole range of sizes,
		// and three seeds would be three samples, however many sizes they were run in.
		size := s.Config().Heap.Size
		share := rand.New(rand.NewPCG(s.Config().Seed, perturbationStream+uint64(size))).Float64()
		r.pauseAt = s.Clock() + units.Bytes(share*float64(min(size, r.length)))
	}
	if !r.HasPointers() || r.Literal {
		s.ChainCohorts()
	}
	s.SetShapes(r.meanShapes)
	s.NameHolders(r.sites)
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
	r.start = r.sim.Clock()
	r.latest = heap.Never - r.start
	if round < r.Times-1 { // what was alive at exit makes way for the next round
		r.latest = r.length
	}
	if r.links != nil {
		r.events, r.objects = r.links.events, make([]heap.Linkable, r.links.objects)
	}
	explicit := r.explicit
	shifted := make([]heap.Cohort, 0, batchSize)
	for from, to := 0, 0; from < len(r.cohorts); from = to {
		if err := ctx.Err(); err != nil {
			return err
		}
		var err error
		if explicit, err = r.request(ctx, explicit, from); err != nil {
			return err
		}
		to = min(from+batchSize, len(r.cohorts))
		if len(explicit) > 0 {
			to = min(to, explicit[0])
		}
		batch := r.cohorts[from:to]
		if r.start > 0 || r.Times > 1 || r.Literal {
			batch = r.shift(append(shifted[:0], batch...), from)
		}
		if err := r.allocate(batch, from); err != nil {
			return err
		}
		r.Report((float64(round) + float64(to)/float64(len(r.cohorts))) / float64(r.Times))
	}
	_, err := r.request(ctx, explicit, len(r.cohorts))
	return err
}

// request plays the calls of System.gc() that come before a cohort, and returns the later ones.
func (r *Replay) request(ctx context.Context, explicit []int, cohort int) ([]int, error) {
	for ; len(explicit) > 0 && explicit[0] == cohort; explicit = explicit[1:] {
		if err := cmp.Or(ctx.Err(), r.sim.Request(sim.CollectGlobal)); err != nil {
			return nil, err
		}
	}
	return explicit, nil
}

// shift moves the deaths of a copy of the cohorts from the given one on to the simulator's clock.
func (r *Replay) shift(batch []heap.Cohort, from int) []heap.Cohort {
	for i := range batch {
		if r.Literal {
			batch[i].Death = r.midway[from+i]
		}
		batch[i].Death = r.start + min(batch[i].Death, r.latest)
	}
	return batch
}

// allocate hands the simulator as many cohorts at a time as it can. They go one by one while the
// perturbation is still to come, and if the collector wants their sites.
func (r *Replay) allocate(batch []heap.Cohort, from int) error {
	for len(batch) > 0 {
		n, err := 1, error(nil)
		plain := len(batch)
		if len(r.events) > 0 {
			plain = min(plain, int(r.events[0].row)-from)
		}
		switch {
		case plain == 0:
			err = r.allocateLinked(from, batch[0])
		case r.pauseAt != heap.Never:
			err = r.allocateAround(from, batch[0])
		case r.sim.HeedsSites():
			err = r.allocateOne(from, batch[0])
		default:
			n = r.sameThread(from, plain)
			err = r.sim.AllocateCohorts(r.threadOf(from), batch[:n])
		}
		if err != nil {
			return err
		}
		batch, from = batch[n:], from+n
	}
	return nil
}

func (r *Replay) allocateOne(index int, c heap.Cohort) error {
	return r.sim.AllocateAt(r.siteOf(index), r.threadOf(index), c)
}

// allocateAround allocates a cohort, with the perturbation before the object that it falls in.
func (r *Replay) allocateAround(index int, c heap.Cohort) error {
	before := c
	before.Count = min(c.Count, int64(max(0, r.pauseAt-r.sim.Clock())/c.Size))
	if err := r.allocateOne(index, before); err != nil || before.Count == c.Count {
		return err
	}
	r.pauseAt = heap.Never
	if err := r.sim.Collect(sim.CollectYoung); err != nil {
		return err
	}
	c.Count -= before.Count
	return r.allocateOne(index, c)
}

// allocateLinked plays a row that has events.
func (r *Replay) allocateLinked(row int, c heap.Cohort) (err error) {
	for ; err == nil && len(r.events) > 0 && int(r.events[0].row) == row; r.events = r.events[1:] {
		switch e := r.events[0]; e.action {
		case makeHolder:
			holder := r.links.holders[e.object]
			holder.Death = r.start + min(holder.Death, r.latest)
			holder.OnStack = r.start + min(holder.OnStack, r.latest)
			r.objects[e.object], err = r.sim.AllocateHolder(r.threadOf(row), holder)
		case makeChain:
			r.objects[e.object], err = r.sim.AllocateChain(r.siteOf(row), r.threadOf(row), heap.Chain{
				Cohort: c, Primitive: r.shapes == nil || r.shapes[row].slots == 0,
			})
			c.Count = 0
		case makeOwningLink:
			r.sim.Own(r.objects[e.object], r.objects[e.target])
			fallthrough
		case makeLink:
			err = r.sim.Link(r.objects[e.object], int(e.slot), r.objects[e.target])
		case endLink:
			err = r.sim.Link(r.objects[e.object], int(e.slot), 0)
		}
	}
	if err != nil || c.Count == 0 {
		return err
	}
	return r.allocateOne(row, c)
}
