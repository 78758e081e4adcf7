package heap

import (
	"math/bits"

	"github.com/regionsim/regionsim/units"
)

// Objects of up to exactSizes bytes are told apart by their size in words, and larger ones by powers of two.
const (
	exactSizes  = 512
	exactShapes = exactSizes/8 + 1
)

// Shapes says how many reference slots the objects of a cohort have, on average for their size. A row has no
// room for that number, which only costs depend on. The zero value knows of no object.
type Shapes struct {
	classes [exactShapes + 64]struct{ slots, bytes float64 }
}

func shapeClass(size units.Bytes) int {
	if size <= exactSizes {
		return int(size / 8)
	}
	return exactShapes + bits.Len64(uint64(size))
}

// Add counts an object with the given weight.
func (s *Shapes) Add(size units.Bytes, slots int, weight float64) {
	class := &s.classes[shapeClass(size)]
	class.slots += float64(weight * float64(slots))
	class.bytes += float64(weight * float64(size))
}

func (s *Shapes) slots(size units.Bytes) int64 {
	class := &s.classes[shapeClass(size)]
	if class.slots == 0 {
		return 0
	}
	return int64(class.slots*float64(size)/class.bytes + 0.5)
}

// SetShapes describes the cohorts and chains. Without it, an object has no slot in a cohort and one in a chain.
func (h *Heap) SetShapes(shapes *Shapes) { h.shapes = shapes }

// countReferences adds the slots of so many objects of a row to the ledger.
func (h *Heap) countReferences(o *object, count int64) {
	each := int64(len(h.slots.of(o)))
	if h.shapes != nil && (o.slotCount == 0 || o.slotCount == chained) {
		each = h.shapes.slots(units.Bytes(o.size))
	}
	h.ledger.References += each * count
}
