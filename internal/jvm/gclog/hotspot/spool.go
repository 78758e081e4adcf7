package hotspot

import (
	"encoding/binary"
	"iter"
	"math"
	"slices"

	"github.com/klauspost/compress/s2"

	"github.com/regionsim/regionsim/survivor"
	"github.com/regionsim/regionsim/units"
)

// spool holds the entries of a run until its end, when their number is known and its pauses can be
// made in one piece. It packs all but the latest to a tenth of their size. A slice of them, with the
// copies that it leaves as it grows, would take four times the memory of the pauses themselves.
type spool struct {
	// latest are not packed, since later lines may still change them.
	latest []entry

	blocks [][]byte
	packed int
	// shapes are the entries without their numbers. A log has few that differ.
	shapes  []entry
	shapeOf map[entry]int
	ages    []*survivor.AgeTable
}

const (
	// blockEntries are packed together.
	blockEntries = 1024
	// reach is how many of the latest entries a line may change: an evacuation, a remark and a cleanup.
	reach = 3
)

func (p *entry) sizes() [19]*units.Bytes {
	return [...]*units.Bytes{
		&p.Heap.Before, &p.Heap.After, &p.Committed, &p.Eden.Before, &p.Eden.After, &p.EdenTarget,
		&p.Survivor.Before, &p.Survivor.After, &p.SurvivorLimit, &p.DesiredSurvivors,
		&p.Humongous.Before, &p.Humongous.After, &p.Survived, &p.Promoted,
		&p.young.Before, &p.young.After, &p.youngSize, &p.old.Before, &p.old.After,
	}
}

func (p *entry) times() [4]*units.Millis {
	return [...]*units.Millis{&p.Start, &p.Duration, &p.Evacuation, &p.System}
}

func (s *spool) len() int { return s.packed + len(s.latest) }

func (s *spool) add(pause entry) {
	if len(s.latest) == blockEntries+reach {
		var block []byte
		for i := range blockEntries {
			block = s.pack(block, &s.latest[i])
		}
		s.blocks, s.packed = append(s.blocks, slices.Clone(s2.EncodeBetter(nil, block))), s.packed+blockEntries
		s.latest = slices.Delete(s.latest, 0, blockEntries)
	}
	s.latest = append(s.latest, pause)
}

// pack moves an entry's numbers to the block, and leaves its shape.
func (s *spool) pack(block []byte, p *entry) []byte {
	block = binary.AppendVarint(block, int64(p.ID))
	for _, size := range p.sizes() {
		block, *size = binary.AppendVarint(block, int64(*size)), 0
	}
	for _, time := range p.times() {
		block, *time = binary.AppendVarint(block, int64(math.Float64bits(float64(*time)))), 0
	}
	ages := 0
	if p.Ages != nil {
		s.ages = append(s.ages, p.Ages)
		ages = len(s.ages)
	}
	p.ID, p.Ages = 0, nil
	shape, known := s.shapeOf[*p]
	if !known {
		if s.shapeOf == nil {
			s.shapeOf = map[entry]int{}
		}
		shape = len(s.shapes)
		s.shapes, s.shapeOf[*p] = append(s.shapes, *p), shape
	}
	return binary.AppendVarint(binary.AppendVarint(block, int64(ages)), int64(shape))
}

// unpack reads one entry into p, and returns the rest of the block.
func (s *spool) unpack(block []byte, p *entry) []byte {
	const sizesAt, timesAt, agesAt = 1, 20, 24
	var numbers [agesAt + 2]int64
	for i := range numbers {
		value, length := binary.Varint(block)
		numbers[i], block = value, block[length:]
	}
	*p = s.shapes[numbers[agesAt+1]]
	p.ID = int(numbers[0])
	for i, size := range p.sizes() {
		*size = units.Bytes(numbers[sizesAt+i])
	}
	for i, time := range p.times() {
		*time = units.Millis(math.Float64frombits(uint64(numbers[timesAt+i])))
	}
	if ages := numbers[agesAt]; ages > 0 {
		p.Ages = s.ages[ages-1]
	}
	return block
}

// all yields a copy of each entry, valid until the next.
func (s *spool) all() iter.Seq[*entry] {
	return func(yield func(*entry) bool) {
		var p entry
		var plain []byte
		for _, block := range s.blocks {
			plain, _ = s2.Decode(plain[:cap(plain)], block) // add encoded it
			for rest := plain; len(rest) > 0; {
				if rest = s.unpack(rest, &p); !yield(&p) {
					return
				}
			}
		}
		for _, p = range s.latest {
			if !yield(&p) {
				return
			}
		}
	}
}
