// Package scenario owns the description of one run: a collector, its settings and a workload. A
// scenario comes from a file, a built-in name or a trace, is changed by keys and by real JVM flags,
// and is turned into a [Run].
//
// An error in a scenario names the file and line, or the flag, that set the key at fault. An
// impossible setting wraps a [*sim.SettingError].
package scenario

import (
	"github.com/regionsim/regionsim/internal/jvm/ergonomics"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
	"github.com/regionsim/regionsim/workload/script"
	"github.com/regionsim/regionsim/workload/synthetic"
	"github.com/regionsim/regionsim/workload/trace"
)

// Scenario is everything that decides a run. Start from [Default] or [Load]. The yaml tags are the
// keys of a scenario file. The keys of a collector's own block are reached by [Scenario.Set] and
// [Scenario.Get].
//
// A copy is cheap, and no method called on it changes the original. Copies share the recordings
// they have read, and may be used from several goroutines.
type Scenario struct {
	// Catalog has the collectors and policies that the keys can name.
	Catalog `yaml:"-"`

	// Name is the built-in name or the path that the scenario was loaded from.
	Name        string    `yaml:"-"`
	Description string    `yaml:"description"`
	Lesson      *Lesson   `yaml:"lesson"`
	Fitted      *Fitted   `yaml:"fitted"`
	Collector   Collector `yaml:"collector"`

	sim.Config `yaml:",inline"`

	// Machine is what a JVM's ergonomics see.
	Machine Machine `yaml:"machine"`
	Layout  Layout  `yaml:"layout"`

	// FinalGC ends the run with a global collection.
	FinalGC bool `yaml:"final_gc"`
	// Census asks for floating garbage in the summary, at the cost of a whole-heap trace in each pause.
	Census bool `yaml:"census"`
	// Warmup is the bytes allocated before the summary's figures start to count.
	Warmup units.Bytes `yaml:"warmup"`
	TGC    TGC         `yaml:"tgc"`

	Workload Workload `yaml:"workload"`

	file    string // on disk, if the scenario was read from one
	origins *layer
	jvm     jvmState
	// defaultCosts are those that Cost had before any was set.
	defaultCosts sim.CostModel
	// blocks holds, by key, what has been set of each collector and policy.
	// The map and what its pointers point to are never changed, so copies can share them.
	blocks map[string]any
	traces *traceCache
}

// Collector names a collector.
type Collector string

// The two region collectors. Any other is named by its definition.
const (
	Balanced Collector = "balanced"
	G1       Collector = "g1"
)

const selectorKey = "balanced.selector"

// Choices lists the built-in collectors' names.
func (Collector) Choices() []string { return Catalog{}.collectorNames() }

// TGC says which of OpenJ9's tables the command prints.
type TGC struct {
	// Tables is a comma-separated list of -Xtgc names, "all" or "none". Empty is
	// dynamicCollectionSet in text format, and none in the others.
	Tables string `yaml:"tables"`
	// Every, when above 1, prints the tables of only every Nth collection.
	Every int `yaml:"every"`
	// Last prints those of the last collection: alone when Every is 0, and otherwise as well.
	Last bool `yaml:"last"`
}

// Workload is the program that runs: exactly one of Trace, Script and Synthetic.
type Workload struct {
	// Trace is the path of a trace or a recording. A scenario file gives it relative to itself.
	Trace string `yaml:"trace"`
	// Format overrides the format that the trace's content suggests.
	Format trace.Format `yaml:"format"`
	// Strict makes a trace's zombie references and unmatched root removals fatal.
	Strict bool `yaml:"strict"`
	// RootSets reads a GarCoSim trace as its early versions meant it: a thread holds an object once.
	RootSets bool `yaml:"root_sets"`
	// Replays, if above 1, plays a recording that many times, back to back.
	Replays int `yaml:"replays"`
	// Perturb lets the seed move a recording's pauses, by adding one young collection early in the run.
	Perturb bool `yaml:"perturb"`
	// Literal plays a recording with nothing inferred: deaths midway between checkpoints, and no nepotism.
	Literal bool `yaml:"literal"`
	// CollectEvery, unless it is 0, has the program ask for a young collection after every so many bytes, and
	// GlobalEvery for a global one in place of every Nth.
	CollectEvery units.Bytes `yaml:"collect_every"`
	GlobalEvery  int         `yaml:"global_every"`

	Script    []script.Step          `yaml:"script"`
	Synthetic *synthetic.Description `yaml:",inline"`
}

// Default returns Balanced on a 256m heap, with no workload.
func Default() Scenario {
	return Scenario{
		Collector: Balanced, Config: sim.DefaultConfig(), traces: &traceCache{}, defaultCosts: sim.DefaultConfig().Cost,
		Machine: ergonomics.DefaultMachine(), Layout: Layout{CompressedReferences: true, CompressedClassPointers: true},
	}
}

// Inputs returns the paths of the files that the scenario reads, which no output may replace.
func (s Scenario) Inputs() []string {
	var paths []string
	for _, path := range []string{s.file, s.Workload.Trace} {
		if path != "" && !isBuiltinTrace(path) {
			paths = append(paths, path)
		}
	}
	return paths
}
