package profile

import (
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// plainObject is an object as the naive twin knows it.
type plainObject struct {
	ref                heap.Ref // null for a member of a cohort
	size, birth, death units.Bytes
	until              units.Bytes // a cohort's death
	roots              int
	slots              []*plainObject
	dead               bool
}

// twin traces the whole graph before every allocation, and keeps every object for ever.
type twin struct {
	objects []*plainObject
	clock   units.Bytes
}

// reachable notes the deaths, and returns the objects that a program may still use.
func (w *twin) reachable() (usable []*plainObject) {
	seen := map[*plainObject]bool{nil: true}
	var reach func(*plainObject)
	reach = func(o *plainObject) {
		if !seen[o] {
			seen[o], usable = true, append(usable, o)
			for _, target := range o.slots {
				reach(target)
			}
		}
	}
	for _, o := range w.objects {
		if o.roots > 0 {
			reach(o)
		}
	}
	for _, o := range w.objects {
		if !o.dead && !seen[o] && o.until <= w.clock {
			o.dead, o.death = true, w.clock
			if o.ref == heap.Null {
				o.death = max(o.birth, o.until)
			}
		}
	}
	return usable
}

func (w *twin) allocate(o *plainObject) {
	w.reachable()
	w.clock += o.size
	o.birth, w.objects = w.clock, append(w.objects, o)
}

func (w *twin) liveAt(clock units.Bytes) (live units.Bytes) {
	for _, o := range w.objects {
		if o.birth <= clock && (!o.dead || clock <= o.death) {
			live += o.size
		}
	}
	return live
}

// step does one random operation on both.
func (w *twin) step(t *rapid.T, s *sim.Simulator, largest int) {
	usable := w.reachable()
	size := units.Bytes(rapid.IntRange(1, largest).Draw(t, "size"))
	pick := func() *plainObject { return usable[rapid.IntRange(0, len(usable)-1).Draw(t, "object")] }
	switch kind := rapid.IntRange(0, 9).Draw(t, "kind"); {
	case kind < 3 || len(usable) == 0:
		ref, err := s.Allocate(0, size, 2)
		require.NoError(t, err)
		w.allocate(&plainObject{ref: ref, size: size, roots: 1, slots: make([]*plainObject, 2)})
		require.NoError(t, s.AddRoot(0, ref))
	case kind < 6:
		holder, target, slot := pick(), pick(), rapid.IntRange(0, 1).Draw(t, "slot")
		holder.slots[slot] = target
		require.NoError(t, s.Store(holder.ref, slot, target.ref))
	case kind < 8:
		if o := pick(); o.roots > 0 {
			o.roots--
			require.NoError(t, s.RemoveRoot(0, o.ref))
		}
	case kind < 9:
		c := heap.Cohort{Size: size, Count: rapid.Int64Range(0, 9).Draw(t, "count")}
		c.Death = w.clock + units.Bytes(rapid.IntRange(0, 20*largest).Draw(t, "lifetime"))
		for range c.Count {
			w.allocate(&plainObject{size: size, until: c.Death})
		}
		require.NoError(t, s.AllocateCohorts(0, []heap.Cohort{c}))
	default:
		require.NoError(t, s.Collect(sim.CollectGlobal))
	}
}

func TestTheTracerAgreesWithATraceAtEveryAllocation(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tracer, w := newTracer(), &twin{}
		config := sim.DefaultConfig()
		config.Heap.Size, config.Heap.RegionSize = units.GiB, regionSize
		s, err := sim.New(config, tracer.plan())
		require.NoError(t, err)
		largest := rapid.SampledFrom([]int{8, 300, 100_000}).Draw(t, "largest") // the last makes the timeline coarser
		for range rapid.IntRange(1, 120).Draw(t, "steps") {
			w.step(t, s, largest)
		}
		w.reachable()
		tracer.finish()
		p := tracer.tally.profile()

		var dead, living ageTable
		var peak, final units.Bytes
		for _, o := range w.objects {
			peak = max(peak, w.liveAt(o.birth))
			table, age := &dead, o.death-o.birth
			if !o.dead {
				table, age, final = &living, w.clock-o.birth, final+o.size
			}
			step, _ := stepOf(age)
			table[step].add(o.size, 1)
		}
		require.True(t, dead == tracer.tally.dead && living == tracer.tally.living, "the lifetimes differ")
		require.Equal(t, final, p.FinalLive)
		for _, sample := range p.Live[:len(p.Live)-1] {
			require.Equal(t, w.liveAt(sample.Clock), sample.Live, "at %d", sample.Clock)
		}
		if p.Resolution == 1 {
			require.Equal(t, peak, p.PeakLive)
		}
		require.LessOrEqual(t, p.PeakLive, peak)
		require.LessOrEqual(t, peak, p.PeakLive+p.Resolution+units.Bytes(largest))
	})
}
