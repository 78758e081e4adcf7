package sim

import (
	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/internal/setting"
	"github.com/regionsim/regionsim/region/numa"
	"github.com/regionsim/regionsim/units"
)

// Config holds the settings that all collectors share. Start from [DefaultConfig]. The yaml tags
// are the keys of a scenario file.
type Config struct {
	// Seed drives everything random in a run.
	Seed uint64 `yaml:"seed"`
	// JDK is 11, 17, 21 or 25, and picks the rules of HotSpot's collectors.
	JDK int `yaml:"jdk"`
	// Workers is the number of simulated GC threads (ParallelGCThreads, -Xgcthreads).
	Workers int `yaml:"workers"`
	// DynamicWorkers lets G1 and Parallel leave some of them idle in a pause (UseDynamicNumberOfGCThreads).
	DynamicWorkers bool `yaml:"dynamic_workers"`
	// Processors is what the program's threads and those of a [Phase] share. Zero is enough for all. A scenario
	// sets it from its machine.
	Processors int `yaml:"-"`
	// DisableExplicitGC ignores the program's calls of System.gc() (DisableExplicitGC, -Xdisableexplicitgc).
	DisableExplicitGC bool `yaml:"disable_explicit_gc"`

	Heap heap.Config `yaml:"heap"`
	NUMA numa.Config `yaml:"numa"`
	Cost CostModel   `yaml:"cost"`

	OverheadLimit OverheadLimit `yaml:"overhead_limit"`

	// Verify checks the whole heap before and after every pause.
	Verify bool `yaml:"verify"`
}

// MaxWorkers is the most GC workers that a run may have.
const MaxWorkers = 1024

// DefaultConfig returns a 256m heap with two workers on one node. Its costs are round figures between those
// measured for G1, Serial and Parallel, which a scenario gives to those three.
func DefaultConfig() Config {
	return Config{
		Seed: 1, JDK: 17, Workers: 2,
		Heap: heap.Config{Size: 256 * units.MiB, ObjectAlignment: 8, MinObjectSize: 16},
		NUMA: numa.Config{Nodes: 1, PageSize: 4 * units.KiB},
		Cost: CostModel{
			AllocationRate: 256 * units.MiB, Pause: 0.5, Region: 0.01,
			CopyRate: 4 * units.GiB, ObjectNanos: 70, RefillNanos: 200,
			MarkRate: 64 * units.GiB, MarkObjectNanos: 45, MarkingCPUs: 1,
			ReferenceNanos: 8, CardNanos: 400, BarrierNanos: 2, LoadBarrierPercent: 4,
		},
		OverheadLimit: OverheadLimit{FreePercent: 100},
	}
}

// SettingError reports a setting that is impossible, alone or beside another. Its Key is the
// setting's dotted path in a scenario file, such as "heap.size", and its Problem says what is
// wrong and, where there is one, the fix.
type SettingError = setting.Error

// validate leaves the heap's geometry to the heap.
func (c Config) validate() error {
	var check setting.Checker
	check.That(c.JDK == 11 || c.JDK == 17 || c.JDK == 21 || c.JDK == 25, "jdk", "%d is not modelled; use 11, 17, 21 or 25", c.JDK)
	setting.Between(&check, "workers", c.Workers, 1, MaxWorkers)
	setting.Between(&check, "machine.processors", c.Processors, 0, setting.MaxCount)
	setting.Between(&check, "numa.nodes", c.NUMA.Nodes, 1, numa.MaxNodes)
	check.PowerOfTwo("numa.page_size", c.NUMA.PageSize, units.KiB, 16*units.GiB)
	c.Cost.check(&check)
	setting.Between(&check, "overhead_limit.gc_percent", c.OverheadLimit.GCPercent, 0, 100)
	setting.Between(&check, "overhead_limit.free_percent", c.OverheadLimit.FreePercent, 0, 100)
	return check.Err()
}
