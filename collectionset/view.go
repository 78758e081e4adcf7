package collectionset

import (
	"math/rand/v2"

	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/units"
)

// View is what a selector may know. It is a copy: a selector may sort it, and changes to it reach
// nothing else. It is valid until Select returns.
type View struct {
	// Candidates are the regions that may be chosen, from the lowest address up: older than the
	// nursery, younger than MaxAge, and with a complete remembered set.
	Candidates []Candidate
	// MaxAge is the age at which a region stops being a candidate for good.
	MaxAge region.Age
	// RegionSize is the size of every region.
	RegionSize units.Bytes
	// Nursery is the number of regions that are in the collection set already.
	Nursery int
	// Budget is the number of regions to spend on a good return.
	Budget int
	// CoreSampleBudget is the number of regions to spend on measuring groups that were not chosen.
	CoreSampleBudget int
	// MinGain is the share of a region, from 0 to 1, below which copying it does not pay.
	MinGain float64
	// Rand is seeded from the run's seed.
	Rand *rand.Rand

	// Clock is the bytes allocated so far, and Time is when the pause started.
	Clock units.Bytes
	Time  units.Millis

	// Regions is the size of the whole heap. Free of them are free as the pause starts, and Eden of
	// them were allocated since the last one. IdealEden is the size that eden has while there is room.
	Regions, Free, Eden, IdealEden int
	// SurvivorRoom is the regions that recent partial collections needed for their survivors, and
	// Consumption those that each used up for good. Both are decayed means.
	SurvivorRoom, Consumption float64

	// Marking says where the global mark phase stands.
	Marking Marking
	// UntilMark forecasts the partial collections between this one and the start of the next global mark
	// phase. It is 0 while one is running or due. UntilFull forecasts those until memory runs out, which
	// under [MarkingOff] is UntilMark too. Either can be [NotInSight].
	UntilMark, UntilFull int

	// Last is what the previous partial collection found in each region that it traced: those of the
	// nursery, the selector's own choices, and defragmentation's. Their Reason tells them apart.
	Last []Result
	// LastPause is how long that collection took.
	LastPause units.Millis
	// NurserySurvival is the share of its nursery's bytes that survived, or 1 before the first.
	NurserySurvival float64
	// Swept is what the sweep of a global mark phase or a global collection found in each region, if there
	// has been one since the selector was last called.
	Swept []Result

	// Cards returns a region's remembered cards. Each call counts them afresh.
	Cards func(region.ID) int
	// Price returns what it costs to collect a region of which the given bytes survive: the cost
	// model's time for one worker, as gc_cpu_ms counts it. It includes the region's cards, and takes
	// the survivors to be objects of the region's average size.
	Price func(id region.ID, live units.Bytes) units.Millis
	// GlobalPrice returns, likewise, what it costs to find the garbage that no selector takes, when
	// the given bytes of the heap are alive: a global mark phase and its sweep, or under [MarkingOff]
	// a global collection.
	GlobalPrice func(live units.Bytes) units.Millis

	// Because records why the selector chose as it did, as a clause that can follow that word. It goes
	// into the pause's decisions and its explanation. Several clauses are joined.
	Because func(clause string)

	// No real collector could know what follows, so a run that asks for any of it is marked as clairvoyant.

	// TrueLive returns the bytes of a region that are really reachable. The first call in a pause
	// traces the whole heap.
	TrueLive func(region.ID) units.Bytes
	// TrueHeapLive is the same for the whole heap.
	TrueHeapLive func() units.Bytes
	// TrueSurvivors returns what each of some candidates would keep, were they collected now with the
	// nursery. That can be far more than TrueLive, since dead objects elsewhere keep their referents.
	TrueSurvivors func(chosen []region.ID) map[region.ID]Survivors
}

// NotInSight is a forecast of something that recent partial collections have brought no nearer.
const NotInSight = -1

func (v View) because(clause string) {
	if v.Because != nil {
		v.Because(clause)
	}
}

// Marking is the state of the global mark phase.
type Marking string

// The states.
const (
	// MarkingIdle is the time between two phases.
	MarkingIdle Marking = "idle"
	// MarkingRunning is a phase under way. It will find what was dead when it began.
	MarkingRunning Marking = "running"
	// MarkingSwept is the first partial collection after a phase, when ObjectBytes is at its most exact.
	MarkingSwept Marking = "swept"
	// MarkingOff leaves old garbage to global collections.
	MarkingOff Marking = "off"
)

// Candidate is a region that may be chosen. Regions of one Context and Age form a compact group.
type Candidate struct {
	Region  region.ID
	Context region.Context
	Age     region.Age
	// ObjectBytes is the size of its objects that are not known to be dead.
	ObjectBytes units.Bytes
	// ProjectedLive is the bytes that the group's history expects to be alive.
	ProjectedLive units.Bytes
	// SurvivalRate is the share of its group that survived lately, from 0 to 1. It is 1 until the
	// group has been collected once.
	SurvivalRate float64
	// LeafBytes is the leaf regions of its large arrays. They are freed with the array, and never copied.
	LeafBytes units.Bytes
	// Untraced is how much it has aged since a collection or a sweep last took the garbage out of ObjectBytes.
	Untraced int
}

// Result is what a collection or a sweep found in one region.
type Result struct {
	// Choice has the region's age at that time.
	Choice
	// Untraced is as in a [Candidate].
	Untraced int
	// Before is the bytes of its objects and leaves, and After is those that survived.
	Before, After units.Bytes
}

// Survivors is what a collection would keep of one region.
type Survivors struct {
	ObjectBytes, LeafBytes units.Bytes
	// Price is as in a [View], but for these very objects.
	Price units.Millis
}
