package holders

import "slices"

// selection is the samples that a recording keeps. For each sample it has the number of those before it, and then
// their total.
type selection []Row

func selectRows(fates []Fate) selection {
	s := make(selection, len(fates)+1)
	for row, fate := range fates {
		if s[row+1] = s[row]; fate.Kept {
			s[row+1]++
		}
	}
	return s
}

func (s selection) count() int { return int(s[len(s)-1]) }

// filter drops the other rows, among which are those that came after the last checkpoint.
func (s selection) filter(rows []Row) []Row {
	return slices.DeleteFunc(rows, func(r Row) bool { return r < 0 || int(r) >= len(s)-1 || s[r+1] == s[r] })
}

// numberOf returns the new number of a sample, or that of the last one before it that is kept.
func (s selection) numberOf(r Row) Row { return max(0, s[min(max(0, int(r)+1), len(s)-1)]-1) }

func (s selection) renumber(g *Graph) {
	renumber := func(rows []Row) {
		for i, r := range rows {
			rows[i] = s.numberOf(r)
		}
	}
	for i := range g.Holders {
		h := &g.Holders[i]
		h.Born, h.Last = s.numberOf(h.Born), s.numberOf(h.Last)
		renumber(h.Rows)
	}
	for i := range g.Cards {
		g.Cards[i].Born = s.numberOf(g.Cards[i].Born)
		renumber(g.Cards[i].Writes)
	}
}
