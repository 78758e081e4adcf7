package profile

import (
	"math/bits"

	"github.com/regionsim/regionsim/units"
)

// tally sums objects up, in memory of a fixed size. Each is told of when it is allocated, and again
// when it dies or the run ends.
type tally struct {
	allocated, final amount
	live             timeline
	// dead goes by lifetime, and living by age at the end.
	dead, living ageTable
	sizes        [classes]amount
	pointers     Pointers
	pointerAges  [classes]PointerAge
}

// amount is some objects.
type amount struct {
	objects int64
	bytes   units.Bytes
}

func (a *amount) add(size units.Bytes, count int64) {
	a.objects += count
	a.bytes += size * units.Bytes(count)
}

const classes = 64

// classOf returns the exponent of the least power of two that is not below a size or an age.
func classOf(n units.Bytes) int { return bits.Len64(uint64(max(1, n) - 1)) }

func newTally() *tally { return &tally{live: newTimeline()} }

func (t *tally) allocate(size units.Bytes, count int64) {
	t.allocated.add(size, count)
	t.sizes[classOf(size)].add(size, count)
}

func (t *tally) store(holderAge, targetAge units.Bytes) {
	t.pointers.Stores++
	switch {
	case holderAge > targetAge:
		t.pointers.ToYounger++
	case holderAge < targetAge:
		t.pointers.ToOlder++
	}
	t.pointerAges[classOf(holderAge)].Holders++
	t.pointerAges[classOf(targetAge)].Targets++
	t.pointerAges[classOf(max(holderAge-targetAge, targetAge-holderAge))].Distances++
}

// die counts a cohort whose death has come. Those of its objects that were born later die at birth.
func (t *tally) die(c cohort) {
	early := c
	early.Count = min(c.Count, int64(max(0, c.Death-c.start)/c.Size))
	if early.Count > 0 {
		t.live.begin(early)
		t.live.end(c.Death, c.Size*units.Bytes(early.Count))
		t.dead.add(early, c.Death)
	}
	if c.Count -= early.Count; c.Count > 0 {
		c.start += c.Size * units.Bytes(early.Count)
		t.live.addBrief(c)
		t.dead[0].add(c.Size, c.Count)
	}
}

// outlive counts a cohort that is alive at the end of the run.
func (t *tally) outlive(c cohort) {
	t.final.add(c.Size, c.Count)
	t.live.begin(c)
	t.living.add(c, t.allocated.bytes)
}

func (t *tally) profile() Profile {
	p := Profile{
		Allocations: t.allocated.objects, BytesAllocated: t.allocated.bytes,
		FinalLive: t.final.bytes, FinalLiveObjects: t.final.objects,
		Survival: survival(&t.dead, &t.living), Sizes: []SizeClass{},
	}
	t.live.describe(&p)
	for class, a := range t.sizes {
		if a.objects > 0 {
			p.Sizes = append(p.Sizes, SizeClass{1 << class, a.objects, a.bytes})
		}
	}
	if t.pointers.Stores == 0 {
		return p
	}
	p.Pointers = &t.pointers
	for class, ages := range t.pointerAges {
		if ages != (PointerAge{}) {
			ages.MaxAge = 1 << class
			p.Pointers.Ages = append(p.Pointers.Ages, ages)
		}
	}
	return p
}
