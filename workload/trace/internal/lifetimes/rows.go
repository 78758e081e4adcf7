package lifetimes

import (
	"cmp"
	"iter"
	"slices"
)

// Rows come in chunks, so that a long recording is never copied to make room.
const (
	chunkShift = 12
	chunkRows  = 1 << chunkShift
)

// rowList is the rows of a recording. Every chunk but the last is full.
type rowList struct {
	chunks   [][]row
	len      int
	last     *row
	unsorted bool
}

func (l *rowList) add(r *row) {
	if l.len%chunkRows == 0 {
		l.chunks = append(l.chunks, make([]row, 0, chunkRows))
	}
	l.unsorted = l.unsorted || l.last != nil && r.birth < l.last.birth
	chunk := &l.chunks[l.len>>chunkShift]
	*chunk = append(*chunk, *r)
	l.last = &(*chunk)[l.len%chunkRows]
	l.len++
}

func (l *rowList) all() iter.Seq[*row] {
	return func(yield func(*row) bool) {
		for _, chunk := range l.chunks {
			for i := range chunk {
				if !yield(&chunk[i]) {
					return
				}
			}
		}
	}
}

// sort puts the rows in order of birth. No more may be added.
func (l *rowList) sort() {
	if l.unsorted {
		rows := slices.Concat(l.chunks...)
		slices.SortFunc(rows, func(a, b row) int {
			return cmp.Or(cmp.Compare(a.birth, b.birth), cmp.Compare(a.line, b.line))
		})
		l.chunks = [][]row{rows}
	}
}
