package zgc

import (
	spec "github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

const name = "zgc"

// The three pauses of a collection, which only scan the threads' roots.
const (
	MarkStart     sim.PauseKind = "mark-start"
	MarkEnd       sim.PauseKind = "mark-end"
	RelocateStart sim.PauseKind = "relocate-start"
)

// The phases of a collection besides [sim.PhaseMark] and [sim.PhaseRelocate]. Only an old one has the first.
const (
	PhaseNonStrong sim.PhaseKind = "process-non-strong"
	PhaseSelect    sim.PhaseKind = "select-relocation-set"
)

// Why a cycle starts, besides [sim.CauseExplicit].
const (
	CauseTimer          sim.Cause = "timer"
	CauseWarmup         sim.Cause = "warmup"
	CauseProactive      sim.Cause = "proactive"
	CauseAllocationRate sim.Cause = "allocation-rate"
	CauseHighUsage      sim.Cause = "high-usage"
	CauseStall          sim.Cause = "allocation-stall"
	// CauseMetadata is [sim.CollectConcurrent]: "Metadata GC Threshold".
	CauseMetadata sim.Cause = "metadata"
)

// Definition describes ZGC to scenarios, observers and commands.
func Definition() spec.Definition {
	d := spec.Define(name, DefaultConfig, New)
	d.Title, d.Cycle, d.Concurrent, d.Resizes = "ZGC", "cycle", true, true
	d.Kinds = []spec.Kind{
		{Name: MarkStart, Title: "mark start", Traits: spec.Marks},
		{Name: MarkEnd, Title: "mark end", Traits: spec.Marks},
		{Name: RelocateStart, Title: "relocate start", Traits: spec.Marks},
	}
	d.Settings, d.Explain, d.Costs = settings, explain, Costs
	selector := spec.DefineSlot("selector", "hotspot", func(c *Config) *Selector { return &c.Selector })
	selector.Control.Label, selector.Help = "Selector", "The policy that picks the pages to relocate."
	director := spec.DefineSlot("director", "hotspot", func(c *Config) *Director { return &c.Director })
	director.Control.Label, director.Help = "Director", "The policy that starts cycles and gives them workers."
	d.Slots = []spec.Slot{selector, director}
	d.JVM = spec.JVM{Flag: "-XX:+UseZGC"}
	return d
}

// Costs gives a cost model ZGC's defaults, as a scenario does. They are the geometric means of what calibration
// finds in the roomy logs of H2, a stream and a cache, on JDK 25 and two processors. Every access of its workers goes
// through a barrier, so an object costs more than in a pause.
func Costs(c *sim.CostModel) {
	c.Pause, c.Region, c.MarkRoots, c.WeakRoots, c.JitterPercent = 0.02, 0.002, 2, 8, 15
	c.MarkRate, c.MarkObjectNanos, c.ReferenceNanos, c.CardNanos = 32*units.GiB, 200, 30, 200
	c.CopyRate, c.ObjectNanos, c.TouchRate = units.GiB, 110, 0
}

func fraction(names ...string) []spec.Flag {
	flags := spec.Flags(names...)
	for i := range flags {
		flags[i].Fraction = true
	}
	return flags
}

var settings = []spec.Setting{
	{
		Key: "soft_max_size", Range: spec.Between(0, float64(1024*units.TiB)), Flags: spec.Flags("-XX:SoftMaxHeapSize"),
		Seldom:  "heap/2 heap/8",
		Help:    "The size that the director tries to stay under. It refuses no allocation. 0 is the whole heap.",
		Control: spec.Control{Label: "Soft maximum", Values: "0 heap/4 heap/2 3*heap/4", Zero: "the heap"},
	}, {
		Key: "workers", Range: spec.Between(0, sim.MaxWorkers), Flags: []spec.Flag{{Name: "-XX:ConcGCThreads", Least: 1}},
		Often: "1 2 4", Tune: "1 2 4",
		Help: "The most threads that work beside the program. 0 is one for four processors, and at most one for " +
			"100m of heap.",
		Control: spec.Control{Label: "Concurrent workers", Values: "0 1 2 4 8", Zero: "automatic"},
	}, {
		Key: "young_workers", Range: spec.Between(0, sim.MaxWorkers), Flags: spec.Flags("-XX:ZYoungGCThreads"), Seldom: "1 3",
		Help: "Unless 0, the most of those for a young collection.",
	}, {
		Key: "old_workers", Range: spec.Between(0, sim.MaxWorkers), Flags: spec.Flags("-XX:ZOldGCThreads"), Seldom: "1 3",
		Help: "Unless 0, the most of those for an old collection.",
	}, {
		Key: "dynamic_workers", Flags: spec.Flags("-XX:+UseDynamicNumberOfGCThreads"), Seldom: "false",
		Help: "Give each cycle only the workers that it needs to end in time. Otherwise the young generation has " +
			"nine in ten.",
	}, {
		Key: "young_garbage_percent", Range: spec.Percent(), Flags: fraction("-XX:ZYoungCompactionLimit"),
		Seldom:  "0 5 90",
		Help:    "The garbage that a young page must exceed to be relocated.",
		Control: spec.Control{Label: "Young garbage limit", Values: "5 10 25 50 75"},
	}, {
		Key: "old_garbage_percent", Range: spec.Percent(), Flags: fraction("-XX:ZFragmentationLimit"), Seldom: "0 25 90",
		Help: "The same for an old page.",
	}, {
		Key: "tenuring_threshold", Range: spec.Between(computed, 15), Flags: spec.Flags("-XX:ZTenuringThreshold"),
		Seldom: "0 1 15",
		Help:   "The age from which a page's survivors are promoted. At -1, each young collection works it out.",
	}, {
		Key: "max_tenuring_threshold", Range: spec.Between(computed, 15), Flags: spec.Flags("-XX:MaxTenuringThreshold"),
		Seldom: "0 1 15",
		Help:   "The most that it may work out. At -1, that follows from the heap's size.",
	}, {
		Key: "medium_page_range", Flags: []spec.Flag{{Name: "-XX:+ZUseMediumPageSizeRange", JDKs: []int{25}}},
		Seldom: "false",
		Help:   "Take a smaller medium page if a whole one is not free. JDK 21 never does.",
	}, {
		Key: "spike_tolerance", Range: spec.Between(0, 1000), Flags: fraction("-XX:ZAllocationSpikeTolerance"),
		Seldom: "0 10", Tune: "1 2 5",
		Help:    "How many times its usual allocation rate the director expects of the program.",
		Control: spec.Control{Label: "Spike tolerance", Values: "0 1 2 3 5 10"},
	}, {
		Key: "proactive", Flags: spec.Flags("-XX:+ZProactive"), Seldom: "false",
		Help: "Start a major cycle whenever it costs under 2% of the time since the last.",
	}, {
		Key: "minor_interval_s", Range: spec.AtLeast(0), Flags: fraction("-XX:ZCollectionIntervalMinor"), Seldom: "0.01",
		Help: "Unless 0, start a minor cycle after so many seconds without a young collection.",
	}, {
		Key: "major_interval_s", Range: spec.AtLeast(0), Seldom: "0.02",
		Flags: fraction("-XX:ZCollectionIntervalMajor", "-XX:ZCollectionInterval"),
		Help:  "The same for a major cycle.",
	}, {
		Key: "intervals_only", Flags: spec.Flags("-XX:+ZCollectionIntervalOnly"), Seldom: "true",
		Help: "Turn off the director's other rules. Stalls and the program still start cycles.",
	}, {
		Key: "uncommit", Flags: spec.Flags("-XX:+ZUncommit"), Seldom: "false",
		Help: "Give up memory above the initial size that has not been needed for the delay below.",
	}, {
		Key: "uncommit_delay_s", Range: spec.AtLeast(0), Flags: spec.Flags("-XX:ZUncommitDelay"), Often: "0",
		Help: "That delay, in seconds.",
	},
}
