package lifetimes

import (
	"slices"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/units"
)

// A holder is no sample, so its death is not drawn. It lies between two bounds: the holder was alive when it took
// a target, and nothing that it leads to died before it. Both are given as the row in which it was last alive.

// knownLives returns the lower bounds.
func knownLives(holders []holderLine) []rowNumber {
	last := make([]rowNumber, len(holders))
	for i, h := range holders {
		last[i] = h.last
		for _, target := range h.holders {
			last[i] = max(last[i], holders[target].born)
		}
		for _, row := range h.rows {
			last[i] = max(last[i], row)
		}
	}
	return raiseAlong(last, func(i int32) []int32 { return holders[i].holders })
}

// likelyLives takes a holder to die with the first sample that it leads to, as samples mostly die because their
// holders do. If a checkpoint came before that, all of them outlived it, and only its lower bound is known.
func (r *Recording) likelyLives(holders []holderLine, known []rowNumber) []rowNumber {
	// The earliest death spreads backwards, which is raising its negative along the reversed links.
	negated, referrers := make([]rowNumber, len(holders)), referrersOf(holders)
	rows := newClockMap(r.births, r.births)
	for i, h := range holders {
		negated[i] = -rowNumber(len(r.cohorts))
		for _, row := range h.rows {
			negated[i] = max(negated[i], -rowNumber(rows.rowOf(r.cohorts[row].Death-1)))
		}
	}
	last := slices.Clone(known)
	for i, first := range raiseAlong(negated, func(i int32) []int32 { return referrers[i] }) {
		// A holder that the last row before a checkpoint saw alive has lived through it.
		next, _ := slices.BinarySearch(r.checkpoints, known[i]+2)
		if next < len(r.checkpoints) && -first < r.checkpoints[next] {
			last[i] = max(last[i], -first)
		}
	}
	return raiseAlong(last, func(i int32) []int32 { return holders[i].holders })
}

// referrersOf lists, for each holder, those that refer to it.
func referrersOf(holders []holderLine) [][]int32 {
	counts, total := make([]int32, len(holders)), 0
	for _, h := range holders {
		for _, target := range h.holders {
			counts[target]++
		}
		total += len(h.holders)
	}
	referrers, space := make([][]int32, len(holders)), make([]int32, total)
	for i, count := range counts {
		referrers[i], space = space[:0], space[count:]
	}
	for i, h := range holders {
		for _, target := range h.holders {
			referrers[target] = append(referrers[target], int32(i))
		}
	}
	return referrers
}

// outliveHolders moves the deaths of the holders' samples, so that none comes before its holder's. The deaths were
// drawn with the right mean, which delaying some would raise. So the others of the same site, if they died between the
// same checkpoints as their holders, move towards those until as much life is taken as was given.
func (r *Recording) outliveHolders(holders []holderLine, last []rowNumber) {
	earliest := make([]rowNumber, len(r.cohorts)) // the row at whose birth a sample may die, or 0 if nothing holds it
	for i, h := range holders {
		for _, row := range h.rows {
			earliest[row] = max(earliest[row], last[i]+1)
		}
	}
	type balance struct{ given, spare float64 }
	bySite := make([]balance, max(1, len(r.sites)))
	var later []int
	for row, first := range earliest {
		if first == 0 {
			continue
		}
		c, site := &r.cohorts[row], &bySite[r.siteNumber(row)]
		life := float64(float64(c.Death-r.births[first]) * float64(c.Size*units.Bytes(c.Count)))
		switch {
		case life < 0:
			c.Death, site.given = r.births[first], site.given-life
		case c.Death != heap.Never && c.Death <= r.checkpointAfter(first):
			later, site.spare = append(later, row), site.spare+life
		}
	}
	for _, row := range later {
		if c, site := &r.cohorts[row], bySite[r.siteNumber(row)]; site.spare > 0 {
			c.Death -= units.Bytes(float64(c.Death-r.births[earliest[row]]) * min(1, site.given/site.spare))
		}
	}
}

// checkpointAfter returns the clock of the first checkpoint after a row's birth, or 0 if there is none.
func (r *Recording) checkpointAfter(row rowNumber) units.Bytes {
	if next, _ := slices.BinarySearch(r.checkpoints, row+1); next < len(r.checkpoints) {
		return r.births[r.checkpoints[next]]
	}
	return 0
}

// raiseAlong raises each value to the highest from which a path leads to it.
func raiseAlong(values []rowNumber, next func(int32) []int32) []rowNumber {
	// The highest go first, so that none is raised twice. Each key is a value above its index.
	var order []int64
	for i, value := range values {
		if len(next(int32(i))) > 0 {
			order = append(order, int64(value)<<32|int64(i))
		}
	}
	slices.Sort(order)
	var stack []int32
	for _, highest := range slices.Backward(order) {
		for stack = append(stack, int32(highest)); len(stack) > 0; {
			i := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			for _, other := range next(i) {
				if values[other] < values[i] {
					values[other], stack = values[i], append(stack, other)
				}
			}
		}
	}
	return values
}
