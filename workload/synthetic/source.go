package synthetic

import (
	"math/rand/v2"
	"strings"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/units"
)

// source is a population as it allocates.
type source struct {
	run              *run
	name             string
	container        string      // the name of the queue's header, or the table, that holds its objects
	pinned           heap.Thread // negative for none
	random           *rand.PCG
	sizes, lifetimes *sampler
	structure        structure // nil for plain objects
	// inRuns is set if the objects have one size and one moment of death, so that many make one cohort.
	inRuns bool
	credit float64 // bytes
	thread heap.Thread
}

func (r *run) source(p *population) *source {
	if r.sources[p.index] == nil {
		r.sources[p.index] = r.newSource(p)
	}
	return r.sources[p.index]
}

func (r *run) newSource(p *population) *source {
	s := &source{
		run: r, name: p.name, pinned: p.thread, random: r.stream(p.index), sizes: newSampler(p.size),
		lifetimes: newSampler(p.lifetime),
	}
	if p.shape == nil {
		_, oneSize := p.size.constant()
		lifetime, oneLifetime := p.lifetime.constant()
		s.inRuns = oneSize && oneLifetime && (lifetime == 0 || lifetime >= forever)
		return s
	}
	s.structure, s.container = p.shape.start(), strings.TrimSpace(p.name+" "+containerOf(p.shape))
	if p.name != "" && outlivesPhase(p.shape) {
		if r.structures[p.name] == nil {
			r.structures[p.name] = s.structure
		}
		s.structure = r.structures[p.name]
	}
	return s
}

// allocate goes on until the clock reaches until or it has done count units, and returns the units done.
func (s *source) allocate(thread heap.Thread, until units.Bytes, count int64) (done int64, err error) {
	r := s.run
	if s.thread = thread; s.pinned >= 0 {
		s.thread = s.pinned
	}
	for r.clock < until && done < count {
		if s.structure != nil || s.thread != r.batchThread || len(r.batch) == batchSize || r.deaths.due(r.clock) {
			if err := r.catchUp(); err != nil {
				return done, err
			}
		}
		switch {
		case s.structure != nil:
			whole, err := s.structure.grow(s)
			if err != nil {
				return done, err
			}
			if whole {
				done++
			}
		case s.inRuns:
			done += s.addRun(min(until, r.deaths.next()), count-done)
		default:
			done += s.fillBatch(min(until, r.deaths.next()), count-done)
		}
	}
	return done, nil
}

// fillBatch is the inner loop of a workload without pointers. One random number gives an object
// both its size and its lifetime.
func (s *source) fillBatch(until units.Bytes, count int64) int64 {
	r := s.run
	room := r.batch[len(r.batch):batchSize]
	room = room[:min(int64(len(room)), count)]
	clock, n := r.clock, 0
	for ; n < len(room) && clock < until; n++ {
		bits := s.random.Uint64()
		size, ok := s.sizes.lookUp(uint32(bits))
		if !ok {
			size = s.sizes.evaluate(uint32(bits), s.random)
		}
		lifetime, ok := s.lifetimes.lookUp(uint32(bits >> 32))
		if !ok {
			lifetime = s.lifetimes.evaluate(uint32(bits>>32), s.random)
		}
		clock += size
		room[n] = heap.Cohort{Size: size, Count: 1, Death: r.death(clock, lifetime)}
	}
	r.clock, r.batch, r.batchThread = clock, r.batch[:len(r.batch)+n], s.thread
	return int64(n)
}

// addRun is fillBatch for objects that make one cohort. Those of lifetime 0 get the first one's
// death, since no pause can tell the difference.
func (s *source) addRun(until units.Bytes, count int64) int64 {
	r := s.run
	size, lifetime := s.sizes.draw(s.random), s.lifetimes.draw(s.random)
	count = min(count, int64((until-r.clock+size-1)/size))
	r.batch = append(r.batch, heap.Cohort{Size: size, Count: count, Death: r.death(r.clock+size, lifetime)})
	r.clock, r.batchThread = r.clock+size*units.Bytes(count), s.thread
	return count
}

// object allocates one of the population's objects, unrooted.
func (s *source) object(slots int) (heap.Ref, error) {
	return s.sized(s.name, s.sizes.draw(s.random), slots)
}

func (s *source) sized(name string, size units.Bytes, slots int) (heap.Ref, error) {
	s.run.clock += size
	ref, err := s.run.sim.Allocate(s.thread, size, slots)
	s.run.sim.Name(ref, name)
	return ref, err
}

// root makes the thread that has the turn hold an object.
func (s *source) root(ref heap.Ref, err error) (root, error) {
	if err != nil {
		return root{}, err
	}
	return root{s.thread, ref}, s.run.sim.AddRoot(s.thread, ref)
}

// startLifetime arranges for a root to be removed, and returns when that will be.
func (s *source) startLifetime(held root, atLeast units.Bytes) units.Bytes {
	at := max(s.run.death(s.run.clock, s.lifetimes.draw(s.random)), s.run.clock+atLeast)
	if at != heap.Never {
		s.run.deaths.push(death{at, held})
	}
	return at
}
