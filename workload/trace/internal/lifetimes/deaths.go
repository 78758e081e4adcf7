package lifetimes

import (
	"math/bits"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/units"
)

// A recording knows a death only to lie between two checkpoints. But the checkpoints meet the samples
// at all ages, so together they show the survival curve far below their own distance. Each death is
// drawn from the curve of its kind of sample, within its interval.

// kind is the samples that share a survival curve: those of one site, and of like size.
type kind struct {
	census census
	// first counts those that met their first checkpoint, and lasted those that were alive at it.
	first, lasted int32
	curve         *curve
	// draw steps round the unit interval by the golden ratio, which covers it more evenly than chance.
	draw uint64
}

const (
	// exactSizes is the size up to which each size is a kind of its own, as it stands for a class.
	exactSizes = 256
	sizeKinds  = exactSizes/8 + 64
	// leastKind is how many samples a site needs to be told apart from others of its size.
	leastKind = 64
	// curveReach is how many checkpoints after its birth a sample counts in the curve. A later death is
	// about as likely anywhere in its interval.
	curveReach = 2
)

func sizeKind(size units.Bytes) int {
	if size <= exactSizes {
		return int(size / 8)
	}
	return exactSizes/8 + bits.Len64(uint64(size))
}

// sortIntoKinds sets each row's kind, and returns them.
func sortIntoKinds(rows *rowList, hasSites bool) []kind {
	if !hasSites {
		for r := range rows.all() {
			r.kind = int32(sizeKind(r.size))
		}
		return make([]kind, sizeKinds)
	}
	// At first every pair of a site and a size is a kind.
	type pair struct{ samples, kind int32 }
	var pairs []pair
	numbers := map[int64]int32{}
	for r := range rows.all() {
		key := int64(r.site)*sizeKinds + int64(sizeKind(r.size))
		number, known := numbers[key]
		if !known {
			number = int32(len(pairs))
			numbers[key], pairs = number, append(pairs, pair{kind: int32(sizeKind(r.size))})
		}
		r.kind = number
		pairs[number].samples++
	}
	kinds := int32(sizeKinds)
	for i, p := range pairs {
		if p.samples >= leastKind {
			pairs[i].kind = kinds
			kinds++
		}
	}
	for r := range rows.all() {
		r.kind = pairs[r.kind].kind
	}
	return make([]kind, kinds)
}

// deathEstimator places deaths between the checkpoints.
type deathEstimator struct {
	sightings
	kinds []kind
}

func newDeathEstimator(rows *rowList, checkpoints []units.Bytes, hasSites bool) *deathEstimator {
	o := &deathEstimator{sightings: sightings{checkpoints: checkpoints}, kinds: sortIntoKinds(rows, hasSites)}
	o.takeCensus(rows)
	var all census
	for i := range o.kinds {
		all.merge(&o.kinds[i].census)
	}
	pooled, gap := all.estimate(nil), medianGap(checkpoints)
	for i := range o.kinds {
		if k := &o.kinds[i]; k.first > 0 {
			guess := pooled.levelledAt(gap, float64(k.lasted)/float64(k.first))
			fitted := k.census.estimate(&guess)
			k.curve = &fitted
		} else {
			k.curve = &pooled
		}
	}
	return o
}

func (o *deathEstimator) takeCensus(rows *rowList) {
	ahead := o.checkpoints
	for r := range rows.all() {
		for len(ahead) > 0 && ahead[0] <= r.birth {
			ahead = ahead[1:]
		}
		k := &o.kinds[r.kind]
		for i, checkpoint := range ahead[:min(curveReach, len(ahead))] {
			alive := r.death > checkpoint
			k.census.add(max(0, checkpoint-r.made()), alive)
			if i == 0 {
				k.first++
			}
			if i == 0 && alive {
				k.lasted++
			}
		}
	}
}

// made is the clock at which the sample existed, from which its age counts.
func (r *row) made() units.Bytes { return r.birth + r.size }

// deathOf draws a death from the row's interval.
func (o *deathEstimator) deathOf(r *row) units.Bytes {
	if r.death == heap.Never {
		return heap.Never
	}
	k, made := &o.kinds[r.kind], min(r.made(), r.death)
	k.draw += 0x9e3779b97f4a7c15
	share := float64(k.draw>>11) / (1 << 53)
	lastSeen := max(made, o.before(r.death))
	if lastSeen-made > curveReach*(r.death-lastSeen)/2 {
		return lastSeen + units.Bytes(share*float64(r.death-lastSeen))
	}
	return made + k.curve.quantile(lastSeen-made, r.death-made, share)
}

// midwayOf is the middle of the row's interval, which is where a recording played as it stands has the death.
func (o *deathEstimator) midwayOf(r *row) units.Bytes {
	if r.death == heap.Never {
		return heap.Never
	}
	lastSeen := max(r.birth, o.before(r.death))
	return lastSeen + (r.death-lastSeen)/2
}
