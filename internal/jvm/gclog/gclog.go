// Package gclog holds what the GC log of a real JVM says, in terms that belong to no one JVM, and
// sums it up. The packages hotspot and openj9 each parse one JVM's logs, and logfile picks between them.
package gclog

import (
	"iter"
	"slices"

	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/g1"
	"github.com/regionsim/regionsim/survivor"
	"github.com/regionsim/regionsim/units"
)

// Log is everything read from a set of files.
type Log struct {
	// Files are in the order in which they were written.
	Files     []string
	Collector *Collector
	// Runs has one entry for each start of a JVM that went on to pause.
	Runs []Run
	// ConcurrentCycles counts the marking cycles started, but not those undone.
	ConcurrentCycles int
	// Losses are not in Runs.
	Losses
	// UnsatisfiedAllocations counts the requests that no collection made room for. Only OpenJ9 logs them.
	UnsatisfiedAllocations int
	// Warnings tell a user of the losses, and of other damage.
	Warnings []string
}

// Run is the life of one JVM, or the part of it that the log covers.
type Run struct {
	JVM JVM
	// Pauses is empty only for a plain log of ZGC.
	Pauses []Pause
	// Cycles, in the order of their starts, and Stalls are ZGC's.
	Cycles []Cycle
	Stalls []Stall
	// OutOfMemory is set if ZGC has logged an allocation that failed. Other logs show it in a pause.
	OutOfMemory bool
	// FromStart is set if the run begins with its JVM's first pause.
	FromStart bool
}

// JVM is what a log says of the JVM that wrote it. A field is zero where it says nothing.
type JVM struct {
	// Version is as in "17.0.15" or "1.8.0_121".
	Version string
	// Release is the JDK's feature release, such as 8 or 17. JDK 9 to 14 do not log it, nor does OpenJ9.
	Release int
	// Legacy is set for the format of JDK 7 and 8.
	Legacy bool
	// Simulated is set for a log that regionsim wrote.
	Simulated bool
	Machine   Machine
	// Flags are the "CommandLine flags" of JDK 7 and 8, or OpenJ9's options that start with -X.
	Flags string

	RegionSize, MinHeap, InitialHeap, MaxHeap units.Bytes
	// SoftMaxHeap is ZGC's SoftMaxHeapSize.
	SoftMaxHeap units.Bytes
	// Workers is ParallelGCThreads or -Xgcthreads.
	Workers int
	// ConcurrentWorkers is the most that one of ZGC's collections may have, and FixedWorkers is set if
	// each has all of its generation's.
	ConcurrentWorkers int
	FixedWorkers      bool
	// Ready is when ZGC had set up its heap, which takes the longer the more of it is committed at once.
	Ready units.Millis
	// PreTouch is set if the JVM touched the pages of its heap as it committed them.
	PreTouch bool
	// PauseTarget is MaxGCPauseMillis, which a unified log shows only in passing.
	PauseTarget units.Millis
}

// Machine is what the JVM saw of its host or container. A field is zero where the log says nothing.
type Machine struct {
	Memory units.Bytes `json:"memory_bytes,omitempty"`
	// Processors counts those that the JVM could use. JDK 7 to 14 do not log it.
	Processors int `json:"processors,omitempty"`
}

// MaxAge is the most that a HotSpot object's header can hold (markWord::max_age).
const MaxAge = 15

// Change is a size before and after a pause.
type Change struct{ Before, After units.Bytes }

// Basis says which lines of a log a pause's copied bytes come from.
type Basis uint8

// Each basis is more exact than the one before.
const (
	// FromHeap knows only the heap's occupancy: Promoted is its net growth, which may be negative.
	FromHeap Basis = iota
	// FromSpaces knows the size of each space, to a region.
	FromSpaces
	// FromAges also has the age table, which makes Survived exact.
	FromAges
	// Exact has the collector's own count: G1's PLAB statistics, the spaces of Serial and Parallel, or
	// Balanced's copy-forward.
	Exact
)

// Pause is one stop of the world. A field is zero where the log says nothing.
// A log may have millions, so the small fields stand together at the end.
type Pause struct {
	// ID is the number in "GC(n)", or that of OpenJ9's gc-end. JDK 7 and 8 have none.
	ID    int
	Kind  sim.PauseKind
	Phase g1.Phase
	// Cause is in the JVM's words, in lower case. [Pause.Trigger] sorts it.
	Cause string
	// Start counts from an arbitrary moment, and is valid only if Timed.
	Start, Duration units.Millis
	// Evacuation is the part of Duration in which the workers scanned roots and copied.
	Evacuation units.Millis
	// System is the time that all threads spent in the kernel in the pause, to 10 ms.
	System units.Millis

	Heap Change
	// Committed leaves out the empty survivor space of Serial and Parallel, as their logs do.
	Committed units.Bytes
	Workers   int

	// Eden, Survivor and Humongous count whole regions under G1. Under Balanced, Humongous is the
	// large arrays, and Eden the other objects. EdenTarget is the next eden.
	Eden, Survivor, Humongous Change
	EdenTarget                units.Bytes
	// SurvivorLimit is the most survivor space that the pause could fill, and DesiredSurvivors the
	// part of it that the tenuring threshold aims for. Under Serial and Parallel the old generation's
	// size is Committed less EdenTarget and SurvivorLimit.
	SurvivorLimit, DesiredSurvivors units.Bytes
	Threshold, MaxThreshold         region.Age
	// Ages is what the pause left in survivor space, and AgesBefore what it found. Each is nil if unknown.
	Ages, AgesBefore *survivor.AgeTable

	// Survived went to survivor regions. Promoted went to old regions, which in a mixed pause
	// includes what came from old regions and is known only where the basis is Exact. Balanced promotes nothing.
	Survived, Promoted units.Bytes

	// Allocated and Mutator are the bytes and the time since the pause before. Unless the pause
	// Follows, Allocated is one eden and Mutator is zero.
	Allocated units.Bytes
	Mutator   units.Millis

	// Balanced is set for every pause of that collector.
	Balanced *BalancedPause

	Basis Basis
	Timed bool
	// Follows is set when the log has all that happened since the pause before.
	Follows          bool
	EvacuationFailed bool
	// SurvivorsOverflowed is set if survivor space may have run out. It is known only with Ages.
	SurvivorsOverflowed bool
	// AllocationUnread is set if the log should state Allocated and does not.
	AllocationUnread bool
	// OutOfMemory is set if the allocation that the pause ran for failed all the same.
	OutOfMemory bool
	// BeginsCycle is set if a marking cycle or a global mark phase began with the pause.
	BeginsCycle bool
}

// BalancedPause is what only Balanced's log says of a pause.
type BalancedPause struct {
	// FromEden and FromOthers need the basis Exact, and their Regions that RegionsUnread is not set.
	FromEden, FromOthers sim.CopyForward
	RegionsUnread        bool
	// CommittedBefore is the heap's size as the pause began.
	CommittedBefore units.Bytes
	// Remembered is the state after the pause, or nil if it was not read.
	Remembered *sim.RememberedTotals
	// Scanned and MarkTime are the marking done in the pause, and beside the mutator before it.
	// OpenJ9 does not count objects without references as scanned.
	Scanned  units.Bytes
	MarkTime units.Millis
	// TraceTime is the length of the copy-forward, or of the marking in the pause itself.
	TraceTime units.Millis
	// MarkEnded is set on the last increment of a global mark phase.
	MarkEnded bool
	// Traced is set if the log shows how the pause found what is alive, and so whether it aborted.
	Traced bool
	// SweptOrCompacted is set if a partial collection did more than copy forward.
	SweptOrCompacted bool
}

// Evacuates reports whether p copies eden's survivors out of it.
func (p *Pause) Evacuates() bool { return p.IsYoung() || p.Kind == sim.Mixed }

// IsYoung reports whether p is its collector's everyday pause: a young pause or a partial collection.
func (p *Pause) IsYoung() bool { return p.Kind == sim.Young || p.Kind == sim.Partial }

// IsFull reports whether p collects the whole heap.
func (p *Pause) IsFull() bool { return p.Kind == sim.Full || p.Kind == sim.Global }

// FollowsAtOnce reports whether the program allocated next to nothing since the pause before: a hundredth
// of the heap at most, which other threads or the log's rounding may account for.
func (p *Pause) FollowsAtOnce() bool { return p.Follows && p.Allocated <= p.Committed/100 }

// Repeats reports whether p is another copy of the same pause. No two real ones agree to the microsecond.
// A cut may have taken the sizes of one, which some logs give after its length.
func (p *Pause) Repeats(other *Pause) bool {
	return p.ID == other.ID && p.Start == other.Start && p.Duration == other.Duration && p.Kind == other.Kind &&
		(p.Heap == other.Heap || p.Committed == 0 || other.Committed == 0)
}

// Copied returns the bytes that p moved.
func (p *Pause) Copied() units.Bytes { return p.Survived + p.Promoted }

// ShowsPromotion reports whether most young pauses give the old generation's size. The heap's growth
// alone does not tell promoted objects from humongous ones, or from those in survivor space.
func (r *Run) ShowsPromotion() bool { return showsPromotion(each(r.Pauses)) }

// RanOutOfMemory reports whether the log shows an allocation that failed. No log can show that none did.
func (r *Run) RanOutOfMemory() bool {
	for i := range r.Pauses {
		if r.Pauses[i].OutOfMemory {
			return true
		}
	}
	return r.OutOfMemory
}

// RanOutOfMemory reports whether any of the log's runs did.
func (l *Log) RanOutOfMemory() bool {
	return slices.ContainsFunc(l.Runs, func(r Run) bool { return r.RanOutOfMemory() })
}

// pauses yields those of all runs.
func (l *Log) pauses() iter.Seq[*Pause] {
	return func(yield func(*Pause) bool) {
		for _, run := range l.Runs {
			for p := range each(run.Pauses) {
				if !yield(p) {
					return
				}
			}
		}
	}
}

func each(pauses []Pause) iter.Seq[*Pause] {
	return func(yield func(*Pause) bool) {
		for i := range pauses {
			if !yield(&pauses[i]) {
				return
			}
		}
	}
}

func (l *Log) pauseCount() (n int) {
	for _, run := range l.Runs {
		n += len(run.Pauses)
	}
	return n
}

// Longest returns the run with the most pauses and cycles. A log has at least one run.
func (l *Log) Longest() Run {
	longest := l.Runs[0]
	for _, run := range l.Runs {
		if len(run.Pauses)+len(run.Cycles) > len(longest.Pauses)+len(longest.Cycles) {
			longest = run
		}
	}
	return longest
}
