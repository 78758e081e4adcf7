package synthetic

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/regionsim/regionsim/units"
)

// A draw takes 32 random bits: the top ones pick a cell, and the rest a place within it.
const (
	cellBits  = 10
	cells     = 1 << cellBits
	placeBits = 32 - cellBits

	// tolerance is how far, as one part in so many, a cell's straight line may miss the true quantile.
	tolerance = 200
)

// law is a distribution as a function from a uniform number to a value: its pieces' quantile
// functions, side by side.
type law struct {
	pieces []piece
	ends   []float64 // where each piece's share ends
}

func newLaw(pieces []piece) law {
	l := law{pieces: slices.DeleteFunc(pieces, func(p piece) bool { return p.share <= 0 })}
	end := 0.0
	for _, p := range l.pieces {
		end += p.share
		l.ends = append(l.ends, end)
	}
	return l
}

// at returns the value for a number from 0 to 1, and the piece that it comes from.
func (l law) at(u float64) (units.Bytes, int) {
	i, _ := slices.BinarySearch(l.ends[:len(l.ends)-1], u)
	const edge = 0x1p-53 // some quantiles are infinite at 0 or 1
	within := 1 - (l.ends[i]-u)/l.pieces[i].share
	return l.pieces[i].quantile(min(max(within, edge), 1-edge)), i
}

// constant returns the value of a law that has only one.
func (l law) constant() (units.Bytes, bool) {
	least, _ := l.at(0)
	most, _ := l.at(1)
	return least, len(l.pieces) == 1 && least == most
}

// roughMean is good enough for a progress bar.
func (l law) roughMean() float64 {
	const points = 32
	sum := 0.0
	for i := range points {
		value, _ := l.at((float64(i) + 0.5) / points)
		sum += float64(value)
	}
	return sum / points
}

// sampler draws from a law through a table of its quantiles, many times faster than evaluating
// them. Where a straight line does not fit, which is in the tails and where two pieces meet, it does
// evaluate them, so rare values keep their true probability.
type sampler struct {
	law   law
	table [cells]cell
}

// cell is a straight line from base to base+span. A negative span stands for no line. Cells are
// narrow to stay in the first-level cache; an object with larger values is slow to simulate anyway.
type cell struct {
	base uint32
	span int32
}

func newSampler(l law) *sampler {
	s := &sampler{law: l}
	low, lowPiece := l.at(0)
	for i := range s.table {
		middle, _ := l.at((float64(i) + 0.5) / cells)
		high, highPiece := l.at(float64(i+1) / cells)
		span := high - low
		miss := low + span/2 - middle
		inexact := max(miss, -miss) > max(1, middle/tolerance)
		if lowPiece != highPiece || high > math.MaxUint32 || span > math.MaxInt32 || inexact {
			span = -1
		}
		s.table[i] = cell{uint32(low), int32(span)}
		low, lowPiece = high, highPiece
	}
	return s
}

// lookUp draws from the table, and reports false where [sampler.evaluate] has to.
func (s *sampler) lookUp(bits uint32) (units.Bytes, bool) {
	c := s.table[bits>>placeBits]
	place := units.Bytes(bits % (1 << placeBits))
	return units.Bytes(c.base) + (units.Bytes(c.span)*place+1<<(placeBits-1))>>placeBits, c.span >= 0
}

// evaluate takes more random bits, to reach far into a tail.
func (s *sampler) evaluate(bits uint32, random *rand.PCG) units.Bytes {
	value, _ := s.law.at((float64(bits>>placeBits) + float64(random.Uint64()>>11)/(1<<53)) / cells)
	return value
}

func (s *sampler) draw(random *rand.PCG) units.Bytes {
	bits := uint32(random.Uint64())
	if value, ok := s.lookUp(bits); ok {
		return value
	}
	return s.evaluate(bits, random)
}
