// Package lifetimes reads and replays lifetime recordings: sampled objects with their births and
// deaths on the allocation clock.
package lifetimes

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"math/bits"
	"slices"
	"strconv"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/internal/jvm/ergonomics"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// batchSize is the cohorts between two looks at the context.
const batchSize = 1024

// Recording is a parsed recording. It never changes, so many runs can replay it at once.
type Recording struct {
	name    string
	version int
	// cohorts are in order of birth. From version 3 on, row N is cohort N, even if it rounds to no object.
	cohorts []heap.Cohort
	length  units.Bytes // of all the cohorts
	// births has the clock at which each cohort starts, and then the length. It is nil before version 3.
	births []units.Bytes
	// shapes go with the cohorts, whose sizes are in layout. They are nil if the file has no slots.
	shapes []shape
	layout Layout
	// meanShapes sums them up for a heap. It is nil but in a recording that [Recording.In] has made.
	meanShapes *heap.Shapes
	others     *variants
	// checkpoints has, for each, the rows that were born before it. It is nil before version 3.
	checkpoints []rowNumber
	// explicit has, for each System.gc(), the cohort that follows it.
	explicit []int
	// midway has each cohort's death if nothing is inferred. It is nil in a recording that has links.
	midway []units.Bytes
	// pointers are as the file has them. links are nil but in a recording that [Recording.In] has made with them.
	pointers *pointerLines
	links    *links
	// origins go with the cohorts. They are nil if the file has neither threads nor sites, and sites is nil if it
	// has no sites.
	origins []origin
	sites   []sim.Site
	// CheckpointGap is the median distance between checkpoints, or 0 if nothing died.
	CheckpointGap units.Bytes
	// JVM is the one that the program's own command line gave, and OwnLayout its layout. They are zero before
	// version 3.
	JVM       ergonomics.Environment
	OwnLayout Layout
	Warnings  []string
}

// Digest writes what was recorded, for a hash. Sweep files hold that hash, so these bytes must never
// change, and nothing that is inferred is among them.
func (r *Recording) Digest(w io.Writer) error {
	out := bufio.NewWriterSize(w, 24*batchSize)
	for i, c := range r.cohorts {
		entry := out.AvailableBuffer()
		for _, field := range [...]int64{int64(c.Size), c.Count, int64(r.midway[i])} {
			entry = binary.LittleEndian.AppendUint64(entry, uint64(field))
		}
		if r.origins != nil {
			entry = binary.LittleEndian.AppendUint16(entry, r.origins[i].thread)
			entry = append(append(entry, r.siteOf(i)...), 0)
		}
		_, _ = out.Write(entry) // Flush returns the error
	}
	if r.version >= 3 {
		r.digestFacts(out)
	}
	return out.Flush()
}

// digestFacts writes what version 3 adds.
func (r *Recording) digestFacts(out *bufio.Writer) {
	for _, s := range r.shapes {
		entry := binary.LittleEndian.AppendUint32(out.AvailableBuffer(), uint32(s.slots))
		_, _ = out.Write(strconv.AppendBool(append(entry, s.padding), s.array))
	}
	for _, l := range []Layout{r.layout, r.OwnLayout} {
		fmt.Fprintf(out, "%d %d %d %d\n", l.Header, l.ArrayHeader, l.Reference, l.Alignment)
	}
	fmt.Fprintf(out, "%d %q %d %d %d\n", r.JVM.JDK, r.JVM.Collector, r.JVM.Machine.Memory, r.JVM.Machine.Processors,
		r.explicit)
	if r.pointers != nil {
		r.pointers.digest(out)
	}
}

// fill turns rows, in order of birth, into whole objects with a moment of death. The rows' clock stops at end.
func (r *Recording) fill(rows *rowList, checkpoints []units.Bytes, end units.Bytes, columns header) {
	r.cohorts, r.midway = make([]heap.Cohort, 0, rows.len), make([]units.Bytes, 0, rows.len)
	deaths := newDeathEstimator(rows, checkpoints, columns.has(siteColumn))
	var carry fractions
	var births []units.Bytes
	if r.version >= 3 {
		births = make([]units.Bytes, 0, rows.len+1)
	}
	if columns.has(slotsColumn) {
		r.shapes = make([]shape, 0, rows.len)
	}
	if columns.has(siteColumn) || columns.has(threadColumn) {
		r.origins = make([]origin, 0, rows.len)
	}
	for next := range rows.all() {
		count := carry.round(next.size, next.count)
		if count == 0 && r.version < 3 {
			continue
		}
		r.length += next.size * units.Bytes(count)
		death, midway := deaths.deathOf(next), deaths.midwayOf(next)
		if r.version < 3 { // the row's objects are born one after another, and none can die before it is born
			death, midway = max(r.length, death), max(r.length, midway)
		} else {
			births = append(births, next.birth)
		}
		r.cohorts = append(r.cohorts, heap.Cohort{Size: next.size, Count: count, Death: death})
		r.midway = append(r.midway, midway)
		if columns.has(slotsColumn) {
			r.shapes = append(r.shapes, next.shape)
		}
		if columns.has(siteColumn) || columns.has(threadColumn) {
			r.origins = append(r.origins, next.origin)
		}
	}
	if r.version >= 3 { // events name rows, so deaths must keep their places among the rows
		for _, checkpoint := range checkpoints {
			before, _ := slices.BinarySearch(births, checkpoint)
			r.checkpoints = append(r.checkpoints, rowNumber(before))
		}
		r.retime(append(births, max(1, end)), nil)
		end = r.length
	}
	// Rounding may stop the clock a little early, which must not spare those who died at the last.
	for i := range r.cohorts {
		if r.midway[i] <= end {
			r.midway[i], r.cohorts[i].Death = min(r.midway[i], r.length), min(r.cohorts[i].Death, r.length)
		}
	}
}

// fractions is the bytes that rounding still owes, for each power of two of size. Carrying bytes
// keeps the replay's clock on the recording's. Carrying them only among like sizes keeps large
// objects, which live differently, from being paid out as small ones.
type fractions [64]float64

// round returns the whole number just below or just above count, whichever leaves less owing.
func (f *fractions) round(size units.Bytes, count float64) int64 {
	whole := int64(count)
	fraction := count - float64(whole)
	if fraction == 0 {
		return whole
	}
	owed := &f[bits.Len64(uint64(size))]
	*owed += float64(fraction * float64(size))
	var up int64 // as often 1 as 0, so it must not become a branch
	if 2**owed >= float64(size) {
		up = 1
	}
	*owed -= float64(up * int64(size))
	return whole + up
}
