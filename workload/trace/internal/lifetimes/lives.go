package lifetimes

import (
	"cmp"
	"slices"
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
	negated, referrers := make([]rowNumber, len(holders)), make([][]int32, len(holders))
	for i, h := range holders {
		negated[i] = -rowNumber(len(r.cohorts))
		for _, row := range h.rows {
			after, _ := slices.BinarySearch(r.births, r.cohorts[row].Death)
			negated[i] = max(negated[i], -rowNumber(after-1))
		}
		for _, target := range h.holders {
			referrers[target] = append(referrers[target], int32(i))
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

// raiseAlong raises each value to the highest from which a path leads to it.
func raiseAlong(values []rowNumber, next func(int32) []int32) []rowNumber {
	order := make([]int32, len(values))
	for i := range order {
		order[i] = int32(i)
	}
	// The highest go first, so that none is raised twice.
	slices.SortFunc(order, func(a, b int32) int { return cmp.Compare(values[b], values[a]) })
	var stack []int32
	for _, highest := range order {
		for stack = append(stack, highest); len(stack) > 0; {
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
