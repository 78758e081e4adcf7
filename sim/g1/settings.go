package g1

import (
	"slices"

	spec "github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/internal/setting"
	"github.com/regionsim/regionsim/units"
)

// settings describes every key of a [Config]. Limits that depend on another key are in resolve.
func settings() []spec.Setting {
	return slices.Concat(youngSettings, heapSettings, tenuringSettings, oldSettings, plabSettings)
}

var youngSettings = []spec.Setting{
	{
		Key: "young_size", Flags: spec.Flags("-Xmn"), Often: "heap/4 heap/8 heap/2 region heap 7*region/2",
		ByClock: "0",
		Help:    "Unless 0, fixes the size of the young generation, eden plus survivors, and replaces its other bounds.",
		Control: spec.Control{
			Label: "Eden and survivors", Zero: "adaptive",
			Values: "0 heap/32 heap/16 3*heap/32 heap/8 3*heap/16 heap/4 3*heap/8 heap/2",
		},
	}, {
		Key: "min_young_size", Flags: spec.Flags("-Xmns"), Seldom: "heap/8 heap/2",
		Help: "Unless 0, the smallest young generation, in place of `min_young_percent`.",
	}, {
		Key: "max_young_size", Flags: spec.Flags("-Xmnx"), Seldom: "heap/4 heap",
		Help: "Unless 0, the largest young generation, in place of `max_young_percent`.",
	}, {
		Key: "new_ratio", Range: spec.AtLeast(0), Flags: []spec.Flag{{Name: "-XX:NewRatio", Least: 1}}, Seldom: "1 3 8",
		Help: "Unless 0 or a size is given, fixes the ratio of old to young.",
	}, {
		Key: "min_young_percent", Range: spec.Percent(), Flags: spec.Flags("-XX:G1NewSizePercent"),
		Help: "The least share of the heap for young regions.",
	}, {
		Key: "max_young_percent", Range: spec.Percent(), Flags: spec.Flags("-XX:G1MaxNewSizePercent"),
		Help: "The greatest share of the heap for young regions.",
	}, {
		Key: "reserve_percent", Range: spec.Between(0, 50), Flags: spec.Flags("-XX:G1ReservePercent"), Seldom: "0 50",
		Help: "The share of the heap that eden leaves free for copying.",
	}, {
		Key: "pause_target_ms", Range: spec.Between(0.001, setting.MaxMillis), Flags: spec.Flags("-XX:MaxGCPauseMillis"),
		Often: "10 1 30", Tune: "5 10 20 35 50 100 200",
		Help: "The pause that young sizing aims to stay under.",
	}, {
		Key: "pause_interval_ms", Flags: []spec.Flag{{Name: "-XX:GCPauseIntervalMillis", Least: 1}},
		Help: "The span that may hold one pause of the target's length. 0 is the target plus 1.",
	}, {
		Key: "confidence_percent", Range: spec.Percent(), Flags: spec.Flags("-XX:G1ConfidencePercent"), Seldom: "1 100 0",
		Help: "Pads every prediction with this share of its deviation, or on JDK 25 with the rest of it.",
	}, {
		Key: "preventive_gc", Flags: []spec.Flag{{Name: "-XX:+G1UsePreventiveGC", JDKs: []int{17}}}, Often: "false",
		Help: "Pause early when survivors might not fit. Only JDK 17 does.",
	},
}

var heapSettings = []spec.Setting{
	{
		Key: "min_heap_size", Flags: spec.Flags("-XX:MinHeapSize"), Seldom: "heap/8 region",
		Help: "Unless 0, the size that the heap may shrink to, in place of the size at which it starts.",
	}, {
		Key: "gc_time_ratio", Range: spec.AtLeast(0), Seldom: "0 1 99",
		Flags: []spec.Flag{{Name: "-XX:GCTimeRatio", Words: map[string]string{"0": "12"}}},
		Help:  "The heap grows when pauses take more than 1 / (1 + this) of the time.",
	}, {
		Key: "expand_percent", Range: spec.Percent(), Flags: spec.Flags("-XX:G1ExpandByPercentOfAvailable"), Seldom: "0 100",
		Help: "The share of the uncommitted heap that a usual step of growth adds.",
	}, {
		Key: "min_free_percent", Range: spec.Percent(), Flags: spec.Flags("-XX:MinHeapFreeRatio"), Seldom: "0 10",
		Help: "After Remark or a full collection, the heap grows until this share of it is free.",
	}, {
		Key: "max_free_percent", Range: spec.Percent(), Flags: spec.Flags("-XX:MaxHeapFreeRatio"), Seldom: "40 100",
		Help: "After Remark or a full collection, the heap shrinks until at most this share of it is free.",
	}, {
		Key: "class_sharing", Seldom: "true",
		Flags: []spec.Flag{{Name: "-Xshare", Words: map[string]string{"off": "false", "on": "true", "auto": "true"}}},
		Help:  "Give up the one or two regions that hold the objects of the JDK's class-sharing archive.",
	}, {
		Key: "overhead_limit", Flags: spec.Flags("-XX:+UseGCOverheadLimit"), Seldom: "false",
		Help: "On JDK 25, run out of memory when five allocations in a row need a full collection and pass the next two limits.",
	}, {
		Key: "gc_time_limit_percent", Range: spec.Percent(), Flags: spec.Flags("-XX:GCTimeLimit"),
		Help: "The share of time in the last ten pauses from which the overhead limit counts.",
	}, {
		Key: "heap_free_limit_percent", Range: spec.Percent(), Flags: spec.Flags("-XX:GCHeapFreeLimit"),
		Help: "The free share of the heap below which the overhead limit counts.",
	},
}

var tenuringSettings = []spec.Setting{
	{
		Key: "survivor_ratio", Range: spec.AtLeast(1), Flags: spec.Flags("-XX:SurvivorRatio"), Often: "2 1 100",
		Tune:    "2 4 8 16",
		Help:    "The young generation's size over that of survivor space.",
		Control: spec.Control{Label: "Survivor ratio", Values: "1 2 3 4 6 8 12 16 32"},
	}, {
		Key: "target_survivor_percent", Range: spec.Percent(), Flags: spec.Flags("-XX:TargetSurvivorRatio"), Seldom: "0 100",
		Help: "How full the tenuring threshold keeps survivor space.",
	}, {
		Key: "max_tenuring_threshold", Range: spec.Between(0, float64(neverTenure)), Often: "1 0 2 16",
		Flags: []spec.Flag{
			{Name: "-XX:MaxTenuringThreshold"}, {Name: "-XX:+AlwaysTenure", Value: "0"}, {Name: "-XX:+NeverTenure", Value: "16"},
		},
		Tune:    "1 2 4 15",
		Help:    "The most pauses that an object survives before it is promoted. 0 always tenures, and 16 never does.",
		Control: spec.Control{Label: "Tenuring age", Values: "0 1 2 3 4 6 8 10 12 15"},
	},
}

var oldSettings = []spec.Setting{
	{
		Key: "ihop_percent", Range: spec.Percent(), Flags: spec.Flags("-XX:InitiatingHeapOccupancyPercent"),
		Often: "15 0 30 100", Tune: "25 45 60 75",
		Help: "The old occupancy at which marking starts.",
	}, {
		Key: "adaptive_ihop", Flags: spec.Flags("-XX:+G1UseAdaptiveIHOP"), Seldom: "false",
		Help: "Start marking by a forecast, in place of `ihop_percent`.",
	}, {
		Key: "ihop_samples", Range: spec.AtLeast(1), Flags: spec.Flags("-XX:G1AdaptiveIHOPNumInitialSamples"), Often: "1",
		Help: "The marking cycles needed before the forecast of `adaptive_ihop` is trusted.",
	}, {
		Key: "mixed_live_percent", Range: spec.Percent(), Flags: spec.Flags("-XX:G1MixedGCLiveThresholdPercent"),
		Seldom: "100 30 0",
		Help:   "How live an old region may be and still be collected.",
	}, {
		Key: "heap_waste_percent", Range: spec.Percent(), Flags: spec.Flags("-XX:G1HeapWastePercent"), Often: "0 0 20",
		Help: "The garbage that mixed pauses may leave, as a share of the heap.",
	}, {
		Key: "mixed_count_target", Range: spec.AtLeast(0), Often: "2 1 0",
		Flags: []spec.Flag{{Name: "-XX:G1MixedGCCountTarget", Words: map[string]string{"0": "1"}}},
		Help:  "The most mixed pauses after one marking cycle.",
	}, {
		Key: "mixed_max_percent", Range: spec.Percent(), Flags: spec.Flags("-XX:G1OldCSetRegionThresholdPercent"),
		Seldom: "0 100",
		Help:   "The share of the heap that one mixed pause may add.",
	}, {
		Key: "retain_live_percent", Range: spec.Percent(), Seldom: "100 0",
		Flags: []spec.Flag{{Name: "-XX:G1RetainRegionLiveThresholdPercent", JDKs: []int{25}}},
		Help:  "How live a region that failed evacuation may be and be retried at once, on JDK 25.",
	}, {
		Key: "explicit_gc_concurrent", Flags: spec.Flags("-XX:+ExplicitGCInvokesConcurrent"), Seldom: "true",
		Help: "Answer `System.gc()` with a marking cycle, and not with a full collection.",
	}, {
		Key: "dead_percent", Range: spec.Percent(), Flags: spec.Flags("-XX:MarkSweepDeadRatio"), Seldom: "0 50 100",
		Help: "The garbage that a full collection may leave in a region.",
	}, {
		Key: "eager_reclaim", Seldom: "false",
		Flags: []spec.Flag{{Name: "-XX:+G1EagerReclaimHumongousObjects", JDKs: []int{11, 17}}},
		Help:  "Free dead humongous primitive arrays in young pauses.",
	}, {
		Key: "eager_reclaim_limit", Range: spec.AtLeast(0), Seldom: "1 1000",
		Flags: []spec.Flag{{Name: "-XX:G1EagerReclaimRemSetThreshold", Words: map[string]string{"0": ""}}},
		Help:  "The most remembered cards that a humongous array may have and be freed early. 0 is the JDK's rule.",
	},
}

var plabSettings = []spec.Setting{
	{
		Key: "plab.young_size", Flags: []spec.Flag{{Name: "-XX:YoungPLABSize", Least: 1}}, Often: "32 8 101",
		Help:    "A worker's survivor buffer, in words of 8 bytes. While buffers are resized, it holds for the first pause only.",
		Control: spec.Control{Label: "Survivor PLAB", Values: "258 512 1024 2048 4096 8192 16384", Scale: units.Word},
	}, {
		Key: "plab.old_size", Flags: []spec.Flag{{Name: "-XX:OldPLABSize", Least: 1}}, Often: "32 8 101",
		Help: "A worker's first buffer in old regions, in words of 8 bytes.",
	}, {
		Key: "plab.min_size", Flags: []spec.Flag{{Name: "-XX:MinTLABSize", Least: 1}}, Seldom: "8 100",
		Help: "The smallest buffer in bytes, less its end reserve.",
	}, {
		Key: "plab.resize", Flags: spec.Flags("-XX:+ResizePLAB"), Often: "false",
		Help:    "Let each pause size the next one's buffers.",
		Control: spec.Control{Label: "Resize PLABs"},
	}, {
		Key: "plab.buffer_waste_percent", Range: spec.Percent(), Flags: spec.Flags("-XX:ParallelGCBufferWastePct"),
		Often: "50 100 0",
		Help:  "An object that does not fit gets a new buffer if it is under this share of one, and else is placed directly.",
	}, {
		Key: "plab.target_waste_percent", Range: spec.Between(1, 100), Flags: spec.Flags("-XX:TargetPLABWastePct"),
		Seldom: "1 100",
		Help:   "The waste that resizing of buffers aims for.",
	}, {
		Key: "plab.last_occupancy_percent", Range: spec.Between(0.001, 99.999), Seldom: "1 99",
		Flags: []spec.Flag{{Name: "-XX:G1LastPLABAverageOccupancy", Fraction: true}},
		Help:  "How full a worker's last buffer is expected to be.",
	}, {
		Key: "plab.weight_percent", Range: spec.Percent(), Flags: spec.Flags("-XX:PLABWeight"), Seldom: "0 100",
		Help: "The weight of the newest sample when buffers are resized.",
	},
}
