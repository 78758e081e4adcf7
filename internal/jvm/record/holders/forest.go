package holders

import (
	"cmp"
	"slices"
)

// node is a holder, with the ways to it.
type node struct {
	born, last Row
	// oldest is the first birth on any path to it.
	oldest Row
	class  Class
	// parents are the holders that died with it and before it, each earlier in the forest, or -1.
	parents [2]int32
	// rows are the samples on whose main path it lies. otherRows and others are its further targets.
	rows, otherRows []Row
	others          []int32
	// cyclic says that its members reach each other, and holdsParent that they reach the first parent too.
	cyclic, holdsParent bool
}

type forest []node

// among leaves out the other samples, and the holders that then lead to none.
func (f forest) among(kept selection) forest {
	for i := range f {
		n := &f[i]
		n.rows, n.otherRows, n.others = kept.filter(n.rows), distinct(kept.filter(n.otherRows)), distinct(n.others)
	}
	return f.pruned()
}

// size is the holders, with an allowance for the targets that are on no main path.
func (f forest) size() int {
	others := 0
	for _, n := range f {
		others += len(n.others) + len(n.otherRows)
	}
	return len(f) + others/linksPerHolder
}

// mainPaths leaves out all other pointers.
func (f forest) mainPaths() forest {
	for i := range f {
		f[i].others, f[i].otherRows = nil, nil
	}
	return f.pruned()
}

func (f forest) pruned() forest {
	needed := make([]bool, len(f))
	for i, n := range slices.Backward(f) {
		needed[i] = needed[i] || len(n.rows)+len(n.otherRows)+len(n.others) > 0
		for _, parent := range n.parents {
			if needed[i] && parent >= 0 {
				needed[parent] = true
			}
		}
	}
	kept, places := f[:0], slices.Repeat([]int32{-1}, len(f))
	for i, n := range f {
		if needed[i] {
			places[i] = int32(len(kept))
			kept = append(kept, n.renumbered(places))
		}
	}
	for i, n := range kept {
		for j, other := range n.others {
			n.others[j] = places[other]
		}
		kept[i].others = slices.DeleteFunc(n.others, func(place int32) bool { return place < 0 })
	}
	return kept
}

func (n node) renumbered(places []int32) node {
	for i, parent := range n.parents {
		if parent >= 0 {
			n.parents[i] = places[parent]
		}
	}
	return n
}

// coarsened needs a forest of main paths. It counts a longer time as one moment. A holder joins its only parent
// if they lived together, and lets go of the samples that are as old as everything that leads to it.
func (f forest) coarsened(within Row) forest {
	kept, places := f[:0], make([]int32, len(f))
	var bounds []Row
	for i, n := range f {
		n = n.renumbered(places)
		n.rows = slices.DeleteFunc(n.rows, func(r Row) bool { return r <= n.oldest+within })
		parent := max(n.parents[0], n.parents[1])
		only := parent >= 0 && min(n.parents[0], n.parents[1]) < 0
		if only && n.born <= kept[parent].born+within && n.last <= bounds[parent]+within {
			kept[parent].last = max(kept[parent].last, n.last)
			kept[parent].rows = append(kept[parent].rows, n.rows...)
			places[i] = parent
			continue
		}
		places[i] = int32(len(kept))
		kept, bounds = append(kept, n), append(bounds, n.last)
	}
	return kept.pruned()
}

// holders returns the forest with its cycles spread, from those that hold so many samples on.
func (f forest) holders(leastSpread int) []Holder {
	holders := make([]Holder, len(f))
	for i, n := range f {
		holders[i] = Holder{Born: n.born, Last: n.last, Class: n.class, Rows: distinct(append(n.rows, n.otherRows...))}
		for _, parent := range n.parents {
			if parent >= 0 {
				holders[parent].Holders = append(holders[parent].Holders, i)
			}
		}
	}
	for i, n := range f {
		for _, other := range n.others {
			holders[i].Holders = append(holders[i].Holders, int(other))
		}
		if n.holdsParent {
			holders[i].Holders = append(holders[i].Holders, int(n.parents[0]))
		}
		holders[i].Holders = distinct(holders[i].Holders)
	}
	for i, held := range f.rowsHeld() {
		if f[i].cyclic && !f[i].holdsParent && held >= leastSpread {
			holders = spread(holders, i)
		}
	}
	return holders
}

func distinct[T cmp.Ordered](list []T) []T {
	slices.Sort(list)
	return slices.Compact(list)
}

// rowsHeld counts the samples that each holder leads to among those that died with it.
func (f forest) rowsHeld() []int {
	held := make([]int, len(f))
	for i, n := range slices.Backward(f) {
		if held[i] += len(n.rows) + len(n.otherRows); n.parents[0] >= 0 {
			held[n.parents[0]] += held[i]
		}
	}
	return held
}

// spread gives a holder back the far end of its cycle. Its members lie among all that they hold, so if
// survivor space overflows while that is copied, one of them is promoted and then holds the rest. Copying
// scans the first target last, so the target of that stands for the last member.
func spread(holders []Holder, first int) []Holder {
	h, next := &holders[first], len(holders)
	h.Holders = slices.Insert(h.Holders, 0, next)
	middle := Holder{Born: h.Born, Last: h.Last, Class: h.Class, Holders: []int{next + 1}}
	last := Holder{Born: h.Born, Last: h.Last, Class: h.Class, Holders: []int{first}}
	return append(holders, middle, last)
}
