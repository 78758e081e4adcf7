package balanced

import (
	"slices"

	spec "github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/internal/setting"
	"github.com/regionsim/regionsim/units"
)

// settings describes every key of a [Config]. Limits that depend on another key are in resolve.
func settings() []spec.Setting {
	return slices.Concat(
		edenSettings, selectionSettings, copySettings, globalMarkSettings, rememberedSetSettings, heapSettings,
	)
}

// onOff returns the two options of -Xgc that turn a switch on and off.
func onOff(on, off string) []spec.Flag {
	return []spec.Flag{{Name: "-Xgc:" + on, Value: "true"}, {Name: "-Xgc:" + off, Value: "false"}}
}

var edenSettings = []spec.Setting{
	{
		Key: "eden_size", Often: "heap/8 2*region heap/2 heap/16 7*region/2", Seldom: "3*heap/4 heap", ByClock: "0",
		Help: "How much the program allocates between partial collections, or at first if eden adapts. " +
			"0 is a quarter of the heap. An adaptive eden starts no larger than `heap.initial_size`.",
		Control: spec.Control{
			Label: "Eden", Zero: "a quarter",
			Values: "0 heap/32 heap/16 3*heap/32 heap/8 3*heap/16 heap/4 3*heap/8 heap/2",
		},
	}, {
		Key: "adaptive_eden", Often: "true",
		Help: "Resize eden, weighing the pause target against the share of time in GC.",
	}, {
		Key: "min_eden_size", Seldom: "region heap/4",
		Help: "The floor of an adaptive eden. 0 is two regions for each context.",
	}, {
		Key: "max_eden_size", Seldom: "heap/2 heap",
		Help: "The ceiling of an adaptive eden. 0 is three quarters of the heap.",
	}, {
		Key: "pause_target_ms", Range: spec.Between(0.001, setting.MaxMillis), Often: "1 10", Tune: "10 25 50 100 200",
		Flags: spec.Flags("-Xgc:targetPausetime"),
		Help:  "The pause above which an adaptive eden shrinks.",
	}, {
		Key: "min_gc_percent", Range: spec.Percent(),
		Flags: spec.Flags("-Xgc:dnssExpectedTimeRatioMinimum"),
		Help:  "The least share of time in GC that an adaptive eden aims for.",
	}, {
		Key: "max_gc_percent", Range: spec.Percent(),
		Flags: spec.Flags("-Xgc:dnssExpectedTimeRatioMaximum"),
		Help:  "The greatest share of time in GC that an adaptive eden aims for.",
	},
}

var selectionSettings = []spec.Setting{
	{
		Key: "nursery_max_age", Range: spec.Between(0, oldestAge), Often: "0 0 2",
		Help:    "The oldest age that every partial collection takes.",
		Control: spec.Control{Label: "Nursery age", Values: "1 2 3 4 5"},
	}, {
		Key: "max_age", Range: spec.Between(1, oldestAge), Often: "5 3 8 255 4 14 40 2 1", Tune: "4 8 14 24",
		Flags:   spec.Flags("-Xgc:tarokRegionMaxAge"),
		Help:    "The age at which regions stop aging and selectors stop seeing them.",
		Control: spec.Control{Label: "Maximum age", Values: "2 3 4 6 8 10 12 16 20 24"},
	}, {
		Key: "dynamic_selection", Seldom: "false",
		Flags:   onOff("tarokEnableDynamicCollectionSetSelection", "tarokDisableDynamicCollectionSetSelection"),
		Help:    "Let the selector pick regions older than the nursery.",
		Control: spec.Control{Label: "Dynamic selection"},
	}, {
		Key: "budget.percent", Range: spec.Between(0, 10_000), Often: "50 200",
		Help: "Regions that the selector may take, as a share of the nursery, rounded down.",
	}, {
		Key: "budget.regions", Range: spec.AtLeast(0), Often: "2 1 100",
		Flags: spec.Flags("-Xgc:tarokDynamicCollectionSetSelectionAbsoluteBudget"),
		Help:  "Unless 0, a fixed number of regions that the selector may take, in place of `budget.percent`.",
	}, {
		Key: "core_sample_budget.percent", Range: spec.Between(0, 10_000), Often: "50 200",
		Help: "Regions that core sampling may take, as a share of the nursery, rounded down.",
	}, {
		Key: "core_sample_budget.regions", Range: spec.AtLeast(0), Seldom: "2 1 100",
		Flags: spec.Flags("-Xgc:tarokCoreSamplingAbsoluteBudget"),
		Help: "Unless 0, a fixed number of regions that core sampling may take, " +
			"in place of `core_sample_budget.percent`.",
	}, {
		Key: "fragmentation_target_percent", Range: spec.Percent(), Seldom: "0 50 100",
		Flags: spec.Flags("-Xgc:tarokCopyForwardFragmentationTarget"),
		Help:  "Sizes copy caches, and is the least gain worth copying a region for.",
	}, {
		Key: "defragment_threshold_percent", Range: spec.Percent(), Often: "10 1 40 100",
		Flags: []spec.Flag{{Name: "-Xgc:tarokDefragmentEmptinessThreshold", Words: map[string]string{"auto": ""}}},
		Help:  "How empty a region must be to be defragmented. 0 is the waste that copying would cause.",
	},
}

var copySettings = []spec.Setting{
	{
		Key: "copy_forward", Seldom: "false",
		Flags: onOff("tarokPGCOnlyCopyForward", "tarokPGCOnlyMarkCompact"),
		Help:  "False makes every partial collection mark and compact.",
	}, {
		Key: "min_plab_size", Often: "100 region/4 8 region",
		Flags: []spec.Flag{{Name: "-Xgc:scanCacheMinimumSize", Least: 1}},
		Help:  "The smallest copy cache. 0 is 8k, or an eighth of a region if that is less.",
	}, {
		Key: "max_plab_size", Range: spec.Between(0, float64(units.GiB)), Seldom: "region 4*region",
		Flags: []spec.Flag{{Name: "-Xgc:scanCacheMaximumSize", Least: 1}},
		Help: "The largest copy cache: the most that a worker takes at once to copy into. 0 is 128k, " +
			"or a region if that is less.",
		Control: spec.Control{Label: "Largest PLAB", Values: "0 1k 2k 4k 8k 16k 32k 64k 128k", Zero: "automatic"},
	},
}

var globalMarkSettings = []spec.Setting{
	{
		Key: "global_mark.enabled", Seldom: "false",
		Flags: onOff("tarokEnableIncrementalGMP", "tarokDisableIncrementalGMP"),
		Help:  "False runs no global mark phase, and leaves old garbage to global collections.",
	}, {
		Key: "global_mark.concurrent", Often: "false",
		Flags: onOff("tarokEnableConcurrentGMP", "tarokDisableConcurrentGMP"),
		Help:  "Let a global mark phase also mark between pauses.",
	}, {
		Key: "global_mark.ratio_partial", Range: spec.Between(1, 1000), Seldom: "2 3",
		Help: "The n of n:d, the ratio of partial collections to mark increments. One side must be 1.",
	}, {
		Key: "global_mark.ratio_mark", Range: spec.Between(1, 1000), Seldom: "2 4",
		Help: "The d of n:d, the ratio of partial collections to mark increments. One side must be 1.",
	}, {
		Key: "global_mark.intermission", Range: spec.AtLeast(-1), Often: "0 1 4",
		Flags: []spec.Flag{{Name: "-Xgc:tarokGMPIntermission", Words: map[string]string{"auto": "-1"}}},
		Help:  "Increments to skip between global mark phases. -1 starts each phase just in time.",
	}, {
		Key: "global_mark.increment_ms", Range: spec.Between(0, setting.MaxMillis), Often: "1 0.01 5",
		Flags: spec.Flags("-Xgc:tarokGlobalMarkIncrementTimeMillis"),
		Help:  "The length of a mark increment. 0 follows the partial pauses.",
	}, {
		Key: "global_mark.headroom_percent", Range: spec.Percent(), Seldom: "0 50 100",
		Help: "The share of free memory that should be left when a global mark phase ends.",
	}, {
		Key:   "global_mark.headroom",
		Flags: spec.Flags("-Xgc:tarokKickoffHeadroomInBytes"),
		Help: "Unless 0, the bytes that should be left when a global mark phase ends, " +
			"in place of `global_mark.headroom_percent`.",
	},
}

var rememberedSetSettings = []spec.Setting{
	{
		Key: "remembered_set.size", Range: spec.AtLeast(0), Seldom: "1 2",
		Flags: spec.Flags("-Xgc:tarokRememberedSetCardListSize"),
		Help:  "Each region's share of a common pool of remembered cards. 0 is a hundredth of the region's bytes.",
	}, {
		Key: "remembered_set.limit", Range: spec.AtLeast(0), Often: "1 2 4 16",
		Flags: spec.Flags("-Xgc:tarokRememberedSetCardListMaxSize"),
		Help:  "The most remembered cards that one region may hold. 0 is 8 times `remembered_set.size`.",
	}, {
		Key: "remembered_set.stable_regions", Seldom: "false",
		Flags: onOff("tarokEnableStableRegionDetection", "tarokDisableStableRegionDetection"),
		Help:  "Drop the remembered sets of full regions at the maximum age.",
	},
}

var heapSettings = []spec.Setting{
	{
		Key: "excessive_gc", Seldom: "false",
		Flags: []spec.Flag{
			{Name: "-Xenableexcessivegc", Value: "true"}, {Name: "-Xdisableexcessivegc", Value: "false"},
		},
		Help: "Run out of memory when pauses take nearly all the time, " +
			"and two global collections in a row free at most 3% of a full-grown heap.",
	}, {
		Key: "excessive_gc_percent", Range: spec.Percent(), Flags: spec.Flags("-Xgc:excessiveGCratio"),
		Help: "The mean share of time in pauses above which `excessive_gc` counts.",
	}, {
		Key: "resize.min_free_percent", Range: spec.Percent(), Seldom: "0 10",
		Help: "The least share of the space outside eden that a heap with an initial size aims to keep free.",
	}, {
		Key: "resize.max_free_percent", Range: spec.Percent(), Seldom: "35 100",
		Help: "The greatest share of the space outside eden that a heap with an initial size aims to keep free.",
	}, {
		Key: "resize.min_gc_percent", Range: spec.Percent(), Seldom: "0 5",
		Help: "The blended share of time in GC below which a heap with an initial size shrinks.",
	}, {
		Key: "resize.max_gc_percent", Range: spec.Percent(), Seldom: "20 100",
		Help: "The blended share of time in GC above which a heap with an initial size grows.",
	}, {
		Key:  "min_region_size",
		Help: "The smallest region that Balanced picks by itself. 0 is 512k; OpenJ9 has had 1m since release 0.60.",
	}, {
		Key:   "off_heap_arrays",
		Flags: onOff("enableVirtualLargeObjectHeap", "disableVirtualLargeObjectHeap"),
		Help: "The JVM to predict keeps large arrays off the heap. They are simulated as arraylets, " +
			"and a run that has any warns.",
	},
}
