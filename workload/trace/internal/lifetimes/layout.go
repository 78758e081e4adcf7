package lifetimes

import (
	"fmt"
	"math/bits"
	"slices"
	"sync"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/units"
)

// Layout is how a JVM lays out its objects.
type Layout struct {
	// Header is where an object's fields start, and ArrayHeader where the elements of a byte array do.
	Header, ArrayHeader units.Bytes
	// Reference is the size of a reference slot.
	Reference units.Bytes
	// Alignment is the power of two that every size is rounded up to.
	Alignment units.Bytes
}

// usualLayout is HotSpot's in a heap under 32g, and that of a file which names none.
var usualLayout = Layout{Header: 12, ArrayHeader: 16, Reference: 4, Alignment: 8}

// mostOverhead is HotSpot's largest ObjectAlignmentInBytes, and is far above any header.
const mostOverhead = 256

// Validate refuses a layout that no JVM could have.
func (l Layout) Validate() error {
	switch {
	case l.Reference != 4 && l.Reference != 8:
		return fmt.Errorf("a reference takes 4 or 8 bytes, not %d", l.Reference)
	case !l.Alignment.IsPowerOfTwo() || l.Alignment < units.Word || l.Alignment > mostOverhead:
		return fmt.Errorf("the alignment is %d, but must be a power of two from 8 to %d", l.Alignment, mostOverhead)
	case min(l.Header, l.ArrayHeader) < 1 || max(l.Header, l.ArrayHeader) > mostOverhead:
		return fmt.Errorf("a header takes from 1 to %d bytes", mostOverhead)
	}
	return nil
}

// shape is what a size is made of. Recordings have it from version 3 on.
type shape struct {
	slots int32
	// padding is the bytes that only round the size up.
	padding uint8
	array   bool
}

// overhead returns the bytes of an object that depend on the layout, but for its padding.
func (l Layout) overhead(s shape) units.Bytes {
	header := l.Header
	if s.array {
		header = l.ArrayHeader
	}
	return header + units.Bytes(s.slots)*l.Reference
}

// variant is a way to play a recording.
type variant struct {
	layout Layout
	linked bool
}

// variants holds a recording as runs have asked for it.
type variants struct {
	sync.Mutex
	recordings map[variant]*Recording
}

// HasShapes reports whether the sizes can follow a layout.
func (r *Recording) HasShapes() bool { return r.shapes != nil }

// ResizesUsualObjects reports whether a layout has other headers or references than most JVMs. A heap
// can apply an alignment by itself.
func (l Layout) ResizesUsualObjects() bool {
	return l.Header != usualLayout.Header || l.Reference != usualLayout.Reference
}

// HasPointers reports whether the recorder looked for them.
func (r *Recording) HasPointers() bool { return r.pointers != nil }

// In returns a recording that was read, as the program would have made it under a valid layout, and with
// its links unless literal is set. The objects are the same, and each dies at the same point of the program.
// Without shapes, the sizes stay as they are.
func (r *Recording) In(layout Layout, literal bool) *Recording {
	if !r.HasShapes() {
		layout = r.layout
	}
	wanted := variant{layout, !literal && (r.HasPointers() || r.HasShapes())}
	if wanted == (variant{layout: r.layout}) {
		return r
	}
	r.others.Lock()
	defer r.others.Unlock()
	if r.others.recordings[wanted] == nil {
		r.others.recordings[wanted] = r.derive(wanted)
	}
	return r.others.recordings[wanted]
}

func (r *Recording) derive(v variant) *Recording {
	other := *r
	other.layout, other.others = v.layout, nil
	other.cohorts, other.midway = slices.Clone(r.cohorts), nil
	if !v.linked {
		other.midway = slices.Clone(r.midway)
	}
	if v.layout != r.layout {
		for i, s := range r.shapes {
			// HotSpot packs fields into every gap, so only their total matters.
			primitives := max(0, r.cohorts[i].Size-r.layout.overhead(s)-units.Bytes(s.padding))
			other.cohorts[i].Size = (v.layout.overhead(s) + primitives).AlignUp(v.layout.Alignment)
		}
	}
	lines := &pointerLines{}
	if v.linked && r.HasPointers() {
		lines = r.pointers
	}
	other.retime(r.births, lines.births(len(r.cohorts)))
	other.meanShapes = other.weighShapes()
	if v.linked {
		other.links = other.link(lines)
	}
	other.CheckpointGap = units.Bytes(float64(r.CheckpointGap) * float64(other.length) / float64(max(1, r.length)))
	return &other
}

// weighShapes weighs each object by its lifetime, as that is how likely a collector is to meet it.
func (r *Recording) weighShapes() *heap.Shapes {
	if !r.HasShapes() {
		return nil
	}
	var shapes heap.Shapes
	for i, c := range r.cohorts {
		lifetime := max(0, min(c.Death, r.length)-r.births[i])
		shapes.Add(c.Size, int(r.shapes[i].slots), float64(c.Count)*float64(lifetime))
	}
	return &shapes
}

// retime puts the recording on the clock that its cohorts' sizes and counts give, and the holders that are
// born with each row, if any. The deaths are on an earlier clock, by which the rows had the given births.
func (r *Recording) retime(births []units.Bytes, holders []int32) {
	r.births = make([]units.Bytes, len(r.cohorts)+1)
	for i, c := range r.cohorts {
		r.births[i+1] = r.births[i] + c.Size*units.Bytes(c.Count)
		if holders != nil {
			r.births[i+1] += holderSize * units.Bytes(holders[i])
		}
	}
	r.length = r.births[len(r.cohorts)]
	clocks := newClockMap(births, r.births)
	for i, born := range r.births[1:] {
		r.cohorts[i].Death = max(born, clocks.at(r.cohorts[i].Death))
	}
	for i, death := range r.midway {
		r.midway[i] = max(r.births[i+1], clocks.at(death))
	}
}

// clockMap takes moments from one allocation clock to another. It knows each row's birth on both, and
// then the end, and is proportional within a row.
type clockMap struct {
	from, to []units.Bytes
	// rowAt has the row that is being born at each multiple of 1<<shift, which spares most of a search.
	rowAt []int32
	shift int
}

func newClockMap(from, to []units.Bytes) *clockMap {
	rows := len(from) - 1
	m := &clockMap{from: from, to: to, shift: bits.Len64(uint64(from[rows]) / uint64(rows))}
	m.rowAt = make([]int32, from[rows]>>m.shift+2)
	row := 0
	for i := range m.rowAt {
		for row < rows-1 && from[row+1] <= units.Bytes(i)<<m.shift {
			row++
		}
		m.rowAt[i] = int32(row)
	}
	return m
}

// rowOf returns the row that is being born at a moment of the first clock, or the number of rows after its end.
func (m *clockMap) rowOf(moment units.Bytes) int {
	if rows := len(m.from) - 1; moment >= m.from[rows] {
		return rows
	}
	at := max(0, moment) >> m.shift
	first, last := int(m.rowAt[at]), int(m.rowAt[at+1])
	later, _ := slices.BinarySearch(m.from[first+1:last+1], moment+1)
	return first + later
}

// at keeps the order of moments, and a moment after a row's birth stays after it.
func (m *clockMap) at(moment units.Bytes) units.Bytes {
	rows := len(m.from) - 1
	if moment == heap.Never {
		return heap.Never
	}
	if moment >= m.from[rows] {
		return m.to[rows] + moment - m.from[rows]
	}
	row := m.rowOf(moment)
	high, low := bits.Mul64(uint64(moment-m.from[row]), uint64(m.to[row+1]-m.to[row]))
	within, rest := bits.Div64(high, low, uint64(m.from[row+1]-m.from[row]))
	return m.to[row] + units.Bytes(within+min(rest, 1))
}
