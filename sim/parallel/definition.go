package parallel

import (
	"slices"

	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/internal/setting"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/internal/generations"
	"github.com/regionsim/regionsim/survivor"
	"github.com/regionsim/regionsim/units"
)

// Definition describes Parallel to scenarios, observers and commands.
func Definition() collector.Definition {
	d := collector.Define(name, DefaultConfig, New)
	d.Title, d.Failure, d.Resizes = "Parallel", "promotion failure", true
	d.Kinds, d.Settings = generations.Kinds(), settings()
	d.JVM = collector.JVM{
		Flag: "-XX:+UseParallelGC", Log: log,
		Defaults: map[string]string{name + ".adaptive_sizing": "true"},
	}
	d.Costs = costs
	return d
}

// costs were fitted to real runs of the suite, on OpenJDK 17 and two processors: see suite/README.md.
func costs(c *sim.CostModel) {
	c.Pause, c.Region = 0.64, 0.0041
	c.CopyRate, c.TouchRate = 6800*units.MiB, units.GiB
	c.ObjectNanos, c.MarkObjectNanos, c.ReferenceNanos, c.CardNanos = 72, 130, 7.7, 330
}

func log(_ sim.Config, p *sim.Pause) []collector.LogLine {
	return generations.HeapLines(p, "PSYoungGen", "ParOldGen")
}

// plabWords is from the smallest buffer that holds an object to the largest that HotSpot takes.
var plabWords = collector.Between(8, 1<<28)

func settings() []collector.Setting {
	return slices.Concat(generations.Settings(), adaptiveSettings, []collector.Setting{
		{
			Key: "survivor_ratio", Range: collector.AtLeast(1),
			Flags: collector.Flags("-XX:SurvivorRatio"), Often: "2 1 30", Tune: "2 4 8 16",
			Help:    "Eden's size over that of one survivor space.",
			Control: collector.Control{Label: "Survivor ratio", Values: "1 2 3 4 6 8 12 16 32"},
		}, {
			Key: "initial_survivor_ratio", Range: collector.AtLeast(0), Seldom: "3 10",
			Flags: []collector.Flag{{Name: "-XX:InitialSurvivorRatio", Least: 1}},
			Help: "Unless 0, the young generation's size over that of one survivor space, in place of " +
				"`survivor_ratio`.",
		}, {
			Key: "adaptive_sizing", Flags: collector.Flags("-XX:+UseAdaptiveSizePolicy"), Often: "true",
			Tune: "false true", ByClock: "true",
			Help: "Resize the spaces and move the tenuring threshold after every pause. " +
				"`-XX:+UseParallelGC` turns it on, as in a JVM.",
		}, {
			Key: "initial_tenuring_threshold", Range: collector.Between(0, float64(survivor.MaxAge+1)),
			Flags: collector.Flags("-XX:InitialTenuringThreshold"), Seldom: "0 1",
			Help: "The first tenuring threshold under `adaptive_sizing`. " +
				"Without that it is always `max_tenuring_threshold`.",
		}, {
			Key: "young_plab_size", Range: plabWords, Flags: collector.Flags("-XX:YoungPLABSize"), Often: "1024 16384",
			Help: "A worker's buffer in survivor space, in words of 8 bytes.",
			Control: collector.Control{
				Label: "Survivor PLAB", Values: "258 512 1024 2048 4096 8192 16384", Scale: units.Word,
			},
		}, {
			Key: "old_plab_size", Range: plabWords, Flags: collector.Flags("-XX:OldPLABSize"), Often: "4096 16384",
			Help: "A worker's buffer in the old generation, in words of 8 bytes.",
		}, {
			Key: "dead_percent", Range: collector.Between(-1, 100),
			Flags:  []collector.Flag{{Name: "-XX:MarkSweepDeadRatio"}},
			Seldom: "0 50 100",
			Help: "The share of the old generation that a full collection may leave as dead wood. " +
				"Before JDK 25 it is the least " +
				"that the limit falls to. -1 is the JDK's default: 1, or 5 on JDK 25.",
		}, {
			Key: "compaction_interval", Range: collector.AtLeast(0),
			Flags:  collector.Flags("-XX:HeapMaximumCompactionInterval"),
			Seldom: "0 1",
			Help:   "The most full collections in a row that leave dead wood.",
		},
	})
}

var adaptiveSettings = []collector.Setting{
	{
		Key: "min_heap_size", Flags: collector.Flags("-XX:MinHeapSize"), Seldom: "heap/8 region",
		Help: "Unless 0, the size that the heap may shrink to, in place of the size at which it starts.",
	}, {
		Key: "min_survivor_ratio", Range: collector.AtLeast(0), Seldom: "3 10",
		Flags: []collector.Flag{{Name: "-XX:MinSurvivorRatio", Least: 3}},
		Help: "The largest young generation's size over that of the largest survivor space. " +
			"0 is 3, or two more than a `survivor_ratio` that is not the default.",
	}, {
		Key: "pause_target_ms", Range: collector.Between(0, setting.MaxMillis), Seldom: "0.5 10",
		Flags: []collector.Flag{{Name: "-XX:MaxGCPauseMillis", Least: 1}},
		Help:  "Unless 0, adaptive sizing shrinks the generation whose pauses are longer than this.",
	}, {
		Key: "gc_time_ratio", Range: collector.AtLeast(0), Flags: collector.Flags("-XX:GCTimeRatio"), Often: "0 4",
		Help: "Adaptive sizing grows the generations while pauses take more than 1 / (1 + this) of the time.",
	}, {
		Key: "young_increment_percent", Range: collector.Percent(), Seldom: "0 100",
		Flags: collector.Flags("-XX:YoungGenerationSizeIncrement"),
		Help:  "The step by which eden grows, once the larger steps of start-up are over.",
	}, {
		Key: "old_increment_percent", Range: collector.Percent(), Seldom: "0 100",
		Flags: collector.Flags("-XX:TenuredGenerationSizeIncrement"),
		Help:  "The same for the free room in the old generation.",
	}, {
		Key: "decrement_divisor", Range: collector.AtLeast(1), Seldom: "1",
		Flags: collector.Flags("-XX:AdaptiveSizeDecrementScaleFactor"),
		Help:  "A step of growth over a step of shrinking.",
	}, {
		Key: "time_weight_percent", Range: collector.Percent(), Seldom: "0 100",
		Flags: collector.Flags("-XX:AdaptiveTimeWeight"),
		Help:  "The weight of the latest pause in adaptive sizing's averages of time.",
	}, {
		Key: "overhead_limit", Flags: collector.Flags("-XX:+UseGCOverheadLimit"), Seldom: "false",
		Help: "Under adaptive sizing, end the run as out of memory after five full collections in a row that " +
			"pass both of the next two limits.",
	}, {
		Key: "gc_time_limit_percent", Range: collector.Percent(), Flags: collector.Flags("-XX:GCTimeLimit"),
		Help: "The share of the time that pauses may take.",
	}, {
		Key: "heap_free_limit_percent", Range: collector.Percent(), Flags: collector.Flags("-XX:GCHeapFreeLimit"),
		Help: "The share of the largest eden, or of the largest old generation, that must stay free.",
	},
}
