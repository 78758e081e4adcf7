// Package lifetimes reads and replays lifetime recordings: sampled objects with their births and
// deaths on the allocation clock, and no pointers.
package lifetimes

import (
	"encoding/binary"
	"io"
	"math/bits"
	"slices"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/units"
)

// batchSize is the cohorts between two looks at the context.
const batchSize = 1024

// Recording is a parsed recording. It never changes, so many runs can replay it at once.
type Recording struct {
	name    string
	cohorts []heap.Cohort
	length  units.Bytes // of all the cohorts
	// CheckpointGap is the median distance between checkpoints, or 0 if nothing died.
	CheckpointGap units.Bytes
	Warnings      []string
}

// Digest writes all that a replay depends on, for a hash. Sweep files hold that hash, so these bytes
// must never change.
func (r *Recording) Digest(w io.Writer) error {
	var buffer []byte
	for batch := range slices.Chunk(r.cohorts, batchSize) {
		buffer = buffer[:0]
		for _, c := range batch {
			for _, field := range [...]int64{int64(c.Size), c.Count, int64(c.Death)} {
				buffer = binary.LittleEndian.AppendUint64(buffer, uint64(field))
			}
		}
		if _, err := w.Write(buffer); err != nil {
			return err
		}
	}
	return nil
}

// cohortsOf turns rows, in order of birth, into whole objects with a moment of death. The rows'
// clock stops at end.
func cohortsOf(rows *rowList, checkpoints []units.Bytes, end units.Bytes) ([]heap.Cohort, units.Bytes) {
	cohorts := make([]heap.Cohort, 0, rows.len)
	var carry fractions
	var clock units.Bytes
	sightings := sightings{checkpoints: checkpoints}
	for r := range rows.all() {
		if count := carry.round(r.size, r.count); count > 0 {
			clock += r.size * units.Bytes(count)
			// The row's objects are born one after another, and none can die before it is born.
			cohorts = append(cohorts, heap.Cohort{Size: r.size, Count: count, Death: max(clock, r.likelyDeath(&sightings))})
		}
	}
	// Rounding may stop the clock a little early, which must not spare those who died at the last.
	for i := range cohorts {
		if cohorts[i].Death <= end {
			cohorts[i].Death = min(cohorts[i].Death, clock)
		}
	}
	return cohorts, clock
}

// likelyDeath is the middle of the interval in which the object died: after its birth and the
// checkpoint that last saw it, and before the one that missed it.
func (r *row) likelyDeath(s *sightings) units.Bytes {
	if r.death == heap.Never {
		return heap.Never
	}
	lastSeen := max(r.birth, s.before(r.death))
	return lastSeen + (r.death-lastSeen)/2
}

// sightings finds the checkpoint before a death.
type sightings struct {
	checkpoints []units.Bytes
	recent      [recentDeaths]struct{ death, before units.Bytes }
}

// before returns 0 for the first checkpoint.
func (s *sightings) before(death units.Bytes) units.Bytes {
	known := &s.recent[slotOf(death)]
	if known.death != death {
		known.death, known.before = death, 0
		if i, _ := slices.BinarySearch(s.checkpoints, death); i > 0 {
			known.before = s.checkpoints[i-1]
		}
	}
	return known.before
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
