package gclog

import (
	"iter"
	"math"

	"github.com/regionsim/regionsim/internal/observe/report"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/survivor"
	"github.com/regionsim/regionsim/units"
)

// ZPage is the size of ZGC's small pages, of which every other page's is a multiple (ZGranuleSize).
const ZPage = 2 * units.MiB

// Cycle is one of ZGC's minor or major collections. A plain log has only its first and its last line.
type Cycle struct {
	ID int
	// Cause is in the JVM's words, in lower case.
	Cause string
	// Start is valid only if Timed. Duration and Heap need Ended.
	Start, Duration units.Millis
	Heap            Change
	// Collections are one young collection, or a major's one or two and then its old one.
	Collections []Collection

	Major, Timed bool
	// Ended is not set for a cycle that was aborted, or whose end is not in the log.
	Ended bool
}

// Collection is the part of a [Cycle] that collects one generation.
type Collection struct {
	// Start is that of its first pause, and is valid only if Timed.
	Start units.Millis
	// Mark and Relocate are those concurrent phases, and Rest is the length of all that lie between them.
	Mark, Relocate report.Span
	Rest           units.Millis
	Workers        int
	Threshold      region.Age

	// The sizes need Sized. Used is the generation's pages, at mark start and at relocate end.
	Used Change
	// HeapBefore is the pages of both generations at mark start.
	HeapBefore units.Bytes
	// Committed and Fullest are the most that the whole heap reached during the collection.
	Committed, Fullest units.Bytes
	// Compacted was copied within the generation. Promoted became old, and PromotedInPlace is the part
	// of it whose pages did so where they lay.
	Live, Compacted, Promoted, PromotedInPlace units.Bytes
	// Eden is about what the program allocated since the young collection before, and Ages the live
	// bytes of each age. Ages is nil if the log has no age table.
	Eden units.Bytes
	Ages *survivor.AgeTable

	// PromotesAll is set for the extra young collection with which some majors begin.
	Old, PromotesAll bool
	Timed, Sized     bool
}

// Copied returns the bytes that the collection moved.
func (c *Collection) Copied() units.Bytes { return c.Compacted + c.Promoted - c.PromotedInPlace }

// Stall is a time for which one of the program's threads waited for ZGC.
type Stall struct {
	// Start is valid only if Timed.
	Start, Duration units.Millis
	Thread          string
	// After is the id of the newest cycle when it ended.
	After int
	// Relocation is set if the thread waited for an object to be moved, and not for a page.
	Relocation, Timed bool
}

// Collections yields those of all cycles, each with its cycle. The young ones are in order.
func (r *Run) Collections() iter.Seq2[*Cycle, *Collection] {
	return func(yield func(*Cycle, *Collection) bool) {
		for i := range r.Cycles {
			for j := range r.Cycles[i].Collections {
				if !yield(&r.Cycles[i], &r.Cycles[i].Collections[j]) {
					return
				}
			}
		}
	}
}

// Timeline returns ZGC's run from its first event to its last, with the pauses and the stalls of all
// threads. It is empty for a log with no time stamps.
func (r *Run) Timeline() report.Timeline {
	t := report.Timeline{Start: units.Millis(math.Inf(1)), End: units.Millis(math.Inf(-1))}
	cover := func(start, length units.Millis) report.Span {
		t.Start, t.End = min(t.Start, start), max(t.End, start+length)
		return report.Span{Start: start, Length: length}
	}
	for p := range each(r.Pauses) {
		if p.Timed {
			t.Pauses = append(t.Pauses, cover(p.Start, p.Duration))
		}
	}
	for _, stall := range r.Stalls {
		if stall.Timed {
			t.Stalls = append(t.Stalls, cover(stall.Start, stall.Duration))
		}
	}
	for i := range r.Cycles {
		if c := &r.Cycles[i]; c.Timed {
			cover(c.Start, c.Duration)
		}
	}
	if t.End < t.Start {
		return report.Timeline{}
	}
	return t
}

// Eden is what the program did from one of ZGC's young mark starts to the next, with the collection
// that followed.
type Eden struct {
	*Collection
	Cycle *Cycle
	// Before is the young collection before, or nil if the log does not have it.
	Before *Collection
	// Running is the time in which no thread was held up. It is 0 without Before, or without time stamps.
	Running units.Millis
}

// Edens returns one for each young collection whose sizes the log has.
func (r *Run) Edens() []Eden {
	var edens []Eden
	var before *Collection
	held, beforeID := r.Timeline().Stops(), 0
	for cycle, c := range r.Collections() {
		if c.Old {
			continue
		}
		if cycle.ID > beforeID+1 {
			before = nil
		}
		eden := Eden{Collection: c, Cycle: cycle, Before: before}
		if before != nil && before.Timed && c.Timed {
			var lost units.Millis
			lost, held = timeWithin(held, before.Start, c.Start)
			eden.Running = max(0, c.Start-before.Start-lost)
		}
		if before, beforeID = nil, cycle.ID; c.Sized {
			edens, before = append(edens, eden), c
		}
	}
	return edens
}

// timeWithin adds up the parts of the spans that lie between two moments, and returns those that go on after.
func timeWithin(spans []report.Span, from, to units.Millis) (total units.Millis, rest []report.Span) {
	for ; len(spans) > 0 && spans[0].Start < to; spans = spans[1:] {
		end := spans[0].Start + spans[0].Length
		if total += max(0, min(end, to)-max(spans[0].Start, from)); end > to {
			break
		}
	}
	return total, spans
}

// EdenRate returns the bytes allocated in each second that the program ran, or 0 if the log does not show that.
func EdenRate(edens []Eden) units.Bytes {
	var allocated units.Bytes
	var running units.Millis
	for _, eden := range edens {
		if eden.Before != nil && eden.Before.Timed && eden.Timed {
			allocated, running = allocated+eden.Eden, running+eden.Running
		}
	}
	if running < 1 {
		return 0
	}
	return units.Bytes(1000 * float64(allocated) / float64(running))
}

// Marked returns what a major cycle found alive in both generations, or false if it does not show that.
// The objects that its last young collection promoted count once, since their pages were not yet old.
func (c *Cycle) Marked() (units.Bytes, bool) {
	n := len(c.Collections)
	if n < 2 {
		return 0, false
	}
	young, old := &c.Collections[n-2], &c.Collections[n-1]
	return young.Live + old.Live, old.Old && old.Sized && young.Sized && !young.PromotesAll
}

// ZLiveLevels returns the most that can have been alive at each eden's end. At a major cycle that is
// Exact. Between them, everything that was promoted counts.
func ZLiveLevels(edens []Eden) []LiveSample {
	levels := make([]LiveSample, len(edens))
	var clock, old units.Bytes
	for i, eden := range edens {
		clock += eden.Eden
		if eden.Before == nil { // all of the heap that was not young
			old = max(0, eden.HeapBefore-eden.Used.Before)
		}
		marked, exact := eden.Cycle.Marked()
		if exact = exact && !eden.PromotesAll; exact {
			old = marked - eden.Live
		}
		levels[i] = LiveSample{Clock: clock, Bytes: old + eden.Live, Exact: exact}
		old += eden.Promoted
	}
	return levels
}
