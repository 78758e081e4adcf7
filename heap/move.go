package heap

import (
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/units"
)

// Move is the bytes that went from one region to another in a pause. From equals To for objects
// that stayed in their region.
type Move struct {
	From, To region.ID
	Bytes    units.Bytes
}

// moveTally adds up the bytes that leave one region, by destination.
type moveTally struct {
	bytes   []units.Bytes // by region
	touched []region.ID
}

func (t *moveTally) add(to region.ID, bytes units.Bytes) {
	if t.bytes[to] == 0 {
		t.touched = append(t.touched, to)
	}
	t.bytes[to] += bytes
}

// flush appends the tally to moves and clears it.
func (t *moveTally) flush(moves []Move, from region.ID) []Move {
	for _, to := range t.touched {
		moves = append(moves, Move{From: from, To: to, Bytes: t.bytes[to]})
		t.bytes[to] = 0
	}
	t.touched = t.touched[:0]
	return moves
}
