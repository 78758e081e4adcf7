package serial

import (
	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/internal/generations"
	"github.com/regionsim/regionsim/units"
)

// Definition describes Serial to scenarios, observers and commands.
func Definition() collector.Definition {
	d := collector.Define(name, DefaultConfig, New)
	d.Title, d.Failure, d.Resizes = "Serial", "promotion failure", true
	d.Kinds, d.Settings = generations.Kinds(), settings()
	d.JVM = collector.JVM{Flag: "-XX:+UseSerialGC", Log: log}
	d.Costs = costs
	return d
}

// costs were fitted to real runs of the suite, on OpenJDK 17 and two processors: see suite/README.md.
func costs(c *sim.CostModel) {
	c.Pause, c.Region = 0.18, 0.0023
	c.CopyRate, c.TouchRate = 9900*units.MiB, units.GiB
	c.ObjectNanos, c.MarkObjectNanos, c.ReferenceNanos, c.CardNanos = 52, 46, 7.5, 1100
}

func log(_ sim.Config, p *sim.Pause) []collector.LogLine {
	return generations.HeapLines(p, "DefNew", "Tenured")
}

func settings() []collector.Setting {
	return append(generations.Settings(), []collector.Setting{
		{
			Key: "survivor_ratio", Range: collector.AtLeast(1),
			Flags: collector.Flags("-XX:SurvivorRatio"), Often: "2 1 30", Tune: "2 4 8 16",
			Help:    "Eden's size over that of one survivor space.",
			Control: collector.Control{Label: "Survivor ratio", Values: "1 2 3 4 6 8 12 16 32"},
		}, {
			Key: "target_survivor_percent", Range: collector.Percent(),
			Flags:  collector.Flags("-XX:TargetSurvivorRatio"),
			Seldom: "0 100",
			Help:   "How full the tenuring threshold keeps survivor space.",
		}, {
			Key: "pretenure_size", Range: collector.Between(0, float64(1024*units.TiB)),
			Flags: collector.Flags("-XX:PretenureSizeThreshold"), Seldom: "region/8 2*region",
			Help: "Unless 0, the size from which an object that does not fit its TLAB is allocated in " +
				"the old generation.",
		}, {
			Key: "tlabs", Flags: collector.Flags("-XX:+UseTLAB"), Seldom: "false",
			Help: "Allocate in TLABs of a fiftieth of eden. Without them, `pretenure_size` holds for every object.",
		}, {
			Key: "dead_percent", Range: collector.Percent(),
			Flags: collector.Flags("-XX:MarkSweepDeadRatio"), Seldom: "0 50 100",
			Help: "The share of the old generation that a full collection may leave as dead wood.",
		}, {
			Key: "compact_every", Range: collector.AtLeast(1),
			Flags: collector.Flags("-XX:MarkSweepAlwaysCompactCount"), Seldom: "1 2",
			Help: "One full collection in this many leaves no dead wood.",
		}, {
			Key: "shrink_in_steps", Flags: collector.Flags("-XX:+ShrinkHeapInSteps"), Seldom: "false",
			Help: "Give up 0, 10, 40 and then 100% of the old generation's excess in successive full collections.",
		}, {
			Key: "least_resize", Range: collector.Between(0, float64(1024*units.TiB)),
			Flags: collector.Flags("-XX:MinHeapDeltaBytes"), Seldom: "0 heap/4",
			Help: "The smallest step by which the old generation grows or shrinks.",
		},
	}...)
}
