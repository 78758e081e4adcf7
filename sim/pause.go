package sim

import (
	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/plab"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/region/numa"
	"github.com/regionsim/regionsim/units"
)

// Observer receives every pause of a run. It may keep a pause but must not change it, and may look
// at the simulator but must not mutate or collect. An error ends the run.
type Observer func(*Pause) error

// Detail is a set of things that cost time to gather, and so are gathered only for an observer
// that asks. None changes any other result.
type Detail uint8

// The details. Combine them with |.
const (
	// Snapshots fills [Pause.Before], [Pause.After] and [Pause.Moves].
	Snapshots Detail = 1 << iota
	// Census traces the whole heap, to fill [Pause.FloatingGarbage] and [RegionState.Live].
	Census
	// RememberedSets fills [BalancedPause.RememberedSets].
	RememberedSets
)

// PauseKind says what a pause did.
type PauseKind string

// Balanced has the first three kinds, and G1 the rest.
const (
	Partial       PauseKind = "partial"
	MarkIncrement PauseKind = "mark-increment"
	Global        PauseKind = "global"
	Young         PauseKind = "young"
	Mixed         PauseKind = "mixed"
	Remark        PauseKind = "remark"
	Cleanup       PauseKind = "cleanup"
	Full          PauseKind = "full"
)

// Cause says why a pause ran.
type Cause string

// The causes, with HotSpot's wording where it has one.
const (
	// CauseTaxation is Balanced's schedule: the mutator has spent its allocation budget.
	CauseTaxation Cause = "allocation-taxation"
	// CauseEdenFull is "G1 Evacuation Pause": the young generation has reached its target.
	CauseEdenFull Cause = "eden-full"
	// CauseHumongous is "G1 Humongous Allocation".
	CauseHumongous Cause = "humongous-allocation"
	// CausePreventive is "G1 Preventive Collection": survivors might not fit if the pause waited.
	CausePreventive Cause = "preventive"
	// CauseMarking is a step of G1's concurrent cycle that has come due.
	CauseMarking Cause = "concurrent-marking"
	// CauseAllocationFailure is "G1 Compaction Pause", or Balanced finding no free region.
	CauseAllocationFailure Cause = "allocation-failure"
	// CauseLastResort is the maximal or aggressive collection before out-of-memory.
	CauseLastResort Cause = "last-resort"
	// CauseExplicit was asked for by the workload: "System.gc()" or "WhiteBox Initiated Young GC".
	CauseExplicit Cause = "explicit"
)

// Pause is the one event of a run: everything that one stop of the world did, and why.
type Pause struct {
	ID    int // from 0
	Kind  PauseKind
	Cause Cause
	// Clock is the bytes allocated so far, in the workload's own sizes.
	Clock    units.Bytes
	Start    units.Millis
	Duration units.Millis
	// Workers is the GC threads that shared the work.
	Workers int
	// CPU is the time of all workers in the pause, and of the work beside the program and the
	// barriers since the previous one.
	CPU units.Millis
	// Since is what has happened since the previous pause.
	Since Interval
	// UsedBefore and UsedAfter are the heap's occupancy, waste included.
	UsedBefore, UsedAfter units.Bytes
	// CommittedBefore and CommittedAfter are the heap's size, which changes only if it resizes.
	CommittedBefore, CommittedAfter units.Bytes
	// RegionsBefore and RegionsAfter count committed regions by kind. A kind with none is absent.
	RegionsBefore, RegionsAfter map[region.Kind]int

	CollectionSet []collectionset.Choice
	Work          Work
	// Copied is the bytes that the pause moved, by destination.
	Copied Copied
	// DeadSurvivors is the bytes that survived an evacuation only because dead objects outside its set referred
	// to them: nepotism. It is known for a recording with pointers. HeldBy divides it by where those objects
	// were allocated, the most first.
	DeadSurvivors units.Bytes
	HeldBy        []Holding
	// Decisions is what the collector's policies decided in the pause, and why.
	Decisions []Decision
	// Clairvoyant is set when a policy asked for what no real collector could know.
	Clairvoyant bool
	// ConcurrentMarked is the bytes marked beside the mutator since the previous pause.
	ConcurrentMarked units.Bytes
	// ConcurrentCPU is the time of the part of that marking which was no [Phase].
	ConcurrentCPU units.Millis
	// BarrierStores is the stores that went through the write barrier since the previous pause.
	BarrierStores int64
	// CycleStarted is set when the pause began a marking cycle or a global mark phase.
	CycleStarted bool
	// EvacuationFailed is set when some object found no room: an abort, in Balanced's terms.
	EvacuationFailed bool
	// SurvivorPLAB is set when the pause copied through buffers, and OldPLAB too if it could promote.
	SurvivorPLAB, OldPLAB *plab.Stats
	// Tenuring is set when the pause aged young objects, under a collector that has survivor space.
	Tenuring *Tenuring

	// Spaces is set under a collector that divides the heap into contiguous spaces, the oldest last.
	Spaces []Space
	// Stranded is the space that held no object and yet could not take the allocation that caused
	// the pause: the fragmentation of the heap.
	Stranded units.Bytes

	// Balanced is set for every pause of that collector, and has the numbers behind a TGC table.
	Balanced *BalancedPause
	// Own is whatever else a collector has to say about its pause, in a type of its own. The
	// collector's explanations read it, and so may observers that know the collector.
	Own any
	// NUMA is set when there is more than one node.
	NUMA *NUMAStats

	// Before and After are indexed by region, and need [Snapshots].
	Before, After []RegionState
	// Moves needs [Snapshots]. It is sorted by source, then destination.
	Moves []heap.Move
	// FloatingGarbage is the unreachable bytes that the heap still holds. It needs [Census].
	FloatingGarbage units.Bytes

	// heldBy is each evacuation's part of HeldBy, until the pause ends.
	heldBy []map[heap.Tag]units.Bytes
}

// Space is a part of the heap, such as eden, and the bytes in use in it before and after a pause.
type Space struct {
	Name                    string
	Capacity, Before, After units.Bytes
	// CapacityBefore is its size when the pause began. A collector whose spaces never resize may leave it 0.
	CapacityBefore units.Bytes
}

// Copied is the bytes that a pause moved, by destination. Those that went through PLABs include
// their alignment padding, as in a JVM's log.
//
// [Pause.AddEvacuation] counts its copies as Survivor. A collector with more destinations sorts them
// afterwards, as [Pause.SetPLABs] does.
type Copied struct {
	// Survivor went to survivor space, or anywhere under a collector that has no old generation.
	Survivor units.Bytes
	// Promoted went to the old generation in a young pause.
	Promoted units.Bytes
	// OldMoved went to the old generation in a pause that also collected a part of it.
	OldMoved units.Bytes
	// Compacted slid within the regions that were collected.
	Compacted units.Bytes
}

// PLABs adds up the counters of the pause's destinations.
func (p *Pause) PLABs() plab.Stats {
	var total plab.Stats
	for _, stats := range []*plab.Stats{p.SurvivorPLAB, p.OldPLAB} {
		if stats != nil {
			total.Add(*stats)
		}
	}
	return total
}

// Traced returns the bytes that count towards [Summary.MarkCons]: those copied or marked in the
// pause, and beside the mutator before it.
func (p *Pause) Traced() units.Bytes {
	traced := p.Work.CopiedBytes + p.Work.MarkedBytes + p.ConcurrentMarked
	for _, phase := range p.Since.Phases {
		traced += phase.Work.CopiedBytes
	}
	return traced
}

// RegionState is one region at one moment. Of its Used bytes, ObjectBytes are in objects, and of
// those, Live are reachable: ObjectBytes-Live is garbage and Used-ObjectBytes is waste.
type RegionState struct {
	Kind        region.Kind
	Tracking    heap.Tracking
	Age         region.Age
	Context     region.Context
	Node        numa.Node
	Used        units.Bytes
	ObjectBytes units.Bytes
	// Live needs [Census].
	Live units.Bytes
	// Uncommitted is set for a free region that the heap has not grown into, or has given up.
	Uncommitted bool
	// Serial gives the order in which regions were filled, and tells one use of a region from the next.
	Serial region.Serial
	// Continues is set for a further region of a page that has several. It is the Serial of the first.
	Continues region.Serial
}

// NUMAStats holds HotSpot's two matrices, counted from the start of the run.
type NUMAStats struct {
	// Placement counts regions taken from the free list ("Placement match ratio").
	Placement numa.Matrix
	// WorkerLocality counts slow-path copies by the worker's node and the source region's
	// ("Worker task locality match ratio").
	WorkerLocality numa.Matrix
	// Threads and Workers are the mutator threads and GC workers bound to each node.
	Threads, Workers []int
	// EdenBefore, SurvivorsBefore and SurvivorsAfter are G1's young regions on each node.
	EdenBefore, SurvivorsBefore, SurvivorsAfter []int
}
