package fit

import (
	"math"
	"slices"

	"github.com/regionsim/regionsim/internal/jvm/logged"
	"github.com/regionsim/regionsim/units"
)

// bursts says how survivors bunch up within a phase: the program now and then builds a batch of
// objects, holds it, and drops it whole. The same survivors spread evenly would fit in survivor space
// and die there, where a batch overflows it, is promoted, and leaves empty regions.
type bursts struct {
	// period is the allocation from one batch to the next, and 0 if there are none.
	period float64
	// batch is the bytes of one, and held the allocation from its start to its death.
	batch, held float64
	// weight is the share of the phase's survivors that are in batches.
	weight float64
}

// A pause is in a burst if it found burstHeight times the mean survival. A phase has bursts if there
// are minBursts, with minBurstWeight of its survivors between them.
const (
	burstHeight    = 1.5
	minBursts      = 3
	minBurstWeight = 0.5
)

// burstsOf takes the share of eden that survived each interval.
func burstsOf(intervals logged.Intervals, survival []float64) bursts {
	var survivors, eden, length float64
	for i, in := range intervals {
		survivors += survival[i] * float64(in.InEden)
		eden, length = eden+float64(in.InEden), length+float64(in.Length)
	}
	usual, high := logged.Median(slices.Clone(survival)), burstHeight*survivors/eden
	var count, span, excess float64
	for i, in := range intervals {
		if survival[i] <= high {
			continue
		}
		if i == 0 || survival[i-1] <= high {
			count++
		}
		span, excess = span+float64(in.InEden), excess+(survival[i]-usual)*float64(in.InEden)
	}
	if count < minBursts || excess < minBurstWeight*survivors {
		return bursts{}
	}
	// Each batch meets a pause, so it lives for about an eden, and longer if it meets more of them.
	return bursts{length / count, excess / count, max(span/count, excess/count), min(1, excess/survivors)}
}

// shape turns an even phase into a cycle of a burst and a lull. A batch takes the place of
// the objects that die soonest, so the other populations keep their bytes.
func (b bursts) shape(p filePhase, size units.Bytes) filePhase {
	if b.period == 0 || p.Collect != "" || float64(p.Allocate) < b.period {
		return p
	}
	cycles := int(math.Round(float64(p.Allocate) / b.period))
	cycle := p.Allocate / units.Bytes(cycles)
	batch := population{Name: "batch", Count: max(1, int64(b.batch/float64(size))), Size: size, Lifetime: "phase"}
	even, share := slices.Clone(p.Populations), b.batch/float64(cycle)
	for i, pop := range even {
		if pop.Name == temporaryName || pop.Name == transientName {
			taken := min(share, pop.Share)
			even[i].Share, share = pop.Share-taken, share-taken
		}
	}
	even = slices.DeleteFunc(even, func(pop population) bool { return pop.Share == 0 && pop.Count == 0 })
	if share > 0 || len(even) == 0 || b.held >= float64(cycle) {
		return p
	}
	held := units.Bytes(b.held).AlignUp(units.KiB)
	p.Phases = []filePhase{
		{Name: "burst", Allocate: held, Populations: append([]population{batch}, even...)},
		{Name: "lull", Allocate: max(1, cycle-held).AlignUp(units.KiB), Populations: even},
	}
	p.Repeat, p.Populations = cycles, nil
	return p
}
