// Package gclog reads the logs of HotSpot's G1 collector: unified logging from JDK 9 on, with any
// decorators, and PrintGCDetails from JDK 7 and 8. It also sums a log up.
package gclog

import (
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// Log is everything read from a set of files.
type Log struct {
	// Files are in the order in which they were written.
	Files []string
	// Runs has one entry for each start of a JVM that went on to pause.
	Runs []Run
	// ConcurrentCycles counts the marking cycles started, but not those undone.
	ConcurrentCycles int
	// Unread counts the lines that look like a pause but were not understood, and Unfinished the
	// pauses whose end is missing. Neither is in Runs.
	Unread, Unfinished int
	// Warnings tell a user of those, and of other damage.
	Warnings []string
}

// Run is the life of one JVM, or the part of it that the log covers.
type Run struct {
	JVM    JVM
	Pauses []Pause
}

// JVM is what a log says of the JVM that wrote it. A field is zero where it says nothing.
type JVM struct {
	// Version is as in "17.0.15" or "1.8.0_121".
	Version string
	// Legacy is set for the format of JDK 7 and 8, and Flags is then its "CommandLine flags".
	Legacy bool
	Flags  string

	RegionSize, MaxHeap units.Bytes
	// Workers is ParallelGCThreads.
	Workers int
	// PauseTarget is MaxGCPauseMillis, which a unified log shows only in passing.
	PauseTarget units.Millis
}

// Change is a size before and after a pause.
type Change struct{ Before, After units.Bytes }

// Basis says which lines of a log a pause's copied bytes come from.
type Basis int

// Each basis is more exact than the one before.
const (
	// FromHeap knows only the heap's occupancy: Promoted is its net growth, which may be negative.
	FromHeap Basis = iota
	// FromSpaces knows the size of each space, to a region.
	FromSpaces
	// FromAges also has the age table, which makes Survived exact.
	FromAges
	// FromPLABs is exact.
	FromPLABs
)

// Pause is one stop of the world. A field is zero where the log says nothing.
type Pause struct {
	// ID is the number in "GC(n)". JDK 7 and 8 have none.
	ID    int
	Kind  sim.PauseKind
	Phase sim.G1Phase
	// Cause is in HotSpot's words, in lower case.
	Cause string
	// Start counts from an arbitrary moment, and is valid only if Timed.
	Start, Duration units.Millis
	Timed           bool

	Heap             Change
	Committed        units.Bytes
	Workers          int
	EvacuationFailed bool

	// Eden, Survivor and Humongous count whole regions. EdenTarget is the next eden.
	Eden, Survivor, Humongous Change
	EdenTarget                units.Bytes
	// SurvivorLimit is the most survivor space that the pause could fill, and DesiredSurvivors the
	// part of it that the tenuring threshold aims for.
	SurvivorLimit, DesiredSurvivors units.Bytes
	Threshold, MaxThreshold         region.Age
	// Ages is the bytes copied to survivor space, indexed by their new age. It is nil if not logged.
	Ages []units.Bytes
	// AgesBefore is the table that the pause found, if that is known.
	AgesBefore []units.Bytes

	// Survived went to survivor regions. Promoted went to old regions, which in a mixed pause
	// includes what came from old regions and is known only FromPLABs.
	Survived, Promoted units.Bytes
	Basis              Basis

	// Allocated and Mutator are the bytes and the time since the pause before. Follows is set when
	// the log has all that happened in between; otherwise Allocated is one eden and Mutator is zero.
	Allocated units.Bytes
	Mutator   units.Millis
	Follows   bool

	old       Change
	hasSpaces bool
	inRegions bool // the spaces are still counts of regions, whose size may not be known yet
	plabLines int
}

// Evacuates reports whether p is a young or a mixed pause.
func (p *Pause) Evacuates() bool { return p.Kind == sim.Young || p.Kind == sim.Mixed }

// Copied returns the bytes that p moved.
func (p *Pause) Copied() units.Bytes { return p.Survived + p.Promoted }

// Longest returns the run with the most pauses. A log has at least one run.
func (l *Log) Longest() Run {
	longest := l.Runs[0]
	for _, run := range l.Runs {
		if len(run.Pauses) > len(longest.Pauses) {
			longest = run
		}
	}
	return longest
}
