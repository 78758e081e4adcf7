// Package lifetimes reads and replays lifetime recordings: sampled objects with their births and
// deaths on the allocation clock, and no pointers.
package lifetimes

import (
	"bufio"
	"encoding/binary"
	"io"
	"math/bits"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// batchSize is the cohorts between two looks at the context.
const batchSize = 1024

// Recording is a parsed recording. It never changes, so many runs can replay it at once.
type Recording struct {
	name    string
	cohorts []heap.Cohort
	length  units.Bytes // of all the cohorts
	// midway has each cohort's death if nothing is inferred.
	midway     []units.Bytes
	structures []structure
	// origins go with the cohorts. They are nil if the file has neither threads nor sites, and sites is if it has no sites.
	origins []origin
	sites   []sim.Site
	// CheckpointGap is the median distance between checkpoints, or 0 if nothing died.
	CheckpointGap units.Bytes
	Warnings      []string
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
	return out.Flush()
}

// fill turns rows, in order of birth, into whole objects with a moment of death. The rows' clock stops at end.
func (r *Recording) fill(rows *rowList, checkpoints []units.Bytes, end units.Bytes, columns layout) {
	r.cohorts, r.midway = make([]heap.Cohort, 0, rows.len), make([]units.Bytes, 0, rows.len)
	deaths := newDeathEstimator(rows, checkpoints, columns.has(siteColumn))
	links := newLinker(rows, deaths, columns.has(siteColumn))
	var carry fractions
	for next := range rows.all() {
		count := carry.round(next.size, next.count)
		if count == 0 {
			continue
		}
		r.length += next.size * units.Bytes(count)
		death := deaths.deathOf(next)
		links.consider(next, len(r.cohorts), death)
		// The row's objects are born one after another, and none can die before it is born.
		r.cohorts = append(r.cohorts, heap.Cohort{Size: next.size, Count: count, Death: max(r.length, death)})
		r.midway = append(r.midway, max(r.length, deaths.midwayOf(next)))
		if columns.has(siteColumn) || columns.has(threadColumn) {
			r.origins = append(r.origins, next.origin)
		}
	}
	r.structures = links.link(r.cohorts)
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
