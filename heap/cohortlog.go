package heap

import (
	"math"
	"slices"

	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/units"
)

// loggedCohort is a run of rowless objects in one eden region.
type loggedCohort struct {
	death         units.Bytes
	region        region.ID
	offset, size  uint32
	count, thread uint16
}

const (
	maxLogged = math.MaxUint16 // objects in one entry
	// pageEntries keeps both pages of a cohortLog in the processor's cache.
	pageEntries = 4096
)

// cohortLog lists the rowless objects that may be alive, in the order of their allocation. It is
// generational itself: entries are written to two pages in turn, and only those still alive when
// their page is needed again move on.
type cohortLog struct {
	old               []loggedCohort
	previous, current []loggedCohort
}

// reserve returns room for at least one entry and at most n.
func (l *cohortLog) reserve(n int, clock units.Bytes) []loggedCohort {
	if len(l.current) == pageEntries {
		l.turnPage(clock)
	}
	n = min(n, pageEntries-len(l.current))
	l.current = slices.Grow(l.current, n)
	return l.current[len(l.current):][:n]
}

// commit adds the first n of the entries reserved.
func (l *cohortLog) commit(n int) { l.current = l.current[:len(l.current)+n] }

// turnPage lets the old list grow only if most of it is still alive.
func (l *cohortLog) turnPage(clock units.Bytes) {
	if len(l.old)+len(l.previous) > cap(l.old) {
		l.old = appendAlive(l.old[:0], l.old, clock)
		l.old = slices.Grow(l.old, len(l.old)+len(l.previous))
	}
	l.old = appendAlive(l.old, l.previous, clock)
	l.previous, l.current = l.current, l.previous[:0]
}

// drain empties the log and returns what is alive. The result is valid until the next entry.
func (l *cohortLog) drain(clock units.Bytes) []loggedCohort {
	l.old = appendAlive(l.old[:0], l.old, clock)
	l.turnPage(clock)
	l.turnPage(clock)
	alive := l.old
	l.old = l.old[:0]
	return alive
}

// appendAlive needs room for all the entries. It has no branch for the processor to mispredict.
func appendAlive(to, entries []loggedCohort, clock units.Bytes) []loggedCohort {
	n := len(to)
	to = to[:cap(to)]
	for i := range entries {
		to[n] = entries[i]
		n += int(uint64(clock-entries[i].death) >> 63)
	}
	return to[:n]
}
