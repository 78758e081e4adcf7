package balanced

import (
	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/units"
)

// Config holds Balanced's own settings. Start from [DefaultConfig]. The yaml tags are the keys
// under "balanced" in a scenario file, and each comment ends with OpenJ9's flag.
type Config struct {
	// EdenSize is eden's size, or its first size when it adapts. Zero is a quarter of the heap. An
	// adaptive eden starts no larger than the heap does, unless MinEdenSize asks for more (-Xmn, -Xmns).
	EdenSize units.Bytes `yaml:"eden_size"`
	// AdaptiveEden resizes eden to balance the pause target against the share of time in GC.
	AdaptiveEden bool `yaml:"adaptive_eden"`
	// MinEdenSize bounds an adaptive eden. Zero is two regions for each context (-Xmns).
	MinEdenSize units.Bytes `yaml:"min_eden_size"`
	// MaxEdenSize bounds an adaptive eden. Zero is three quarters of the heap (-Xmnx).
	MaxEdenSize units.Bytes `yaml:"max_eden_size"`
	// PauseTarget is the pause above which an adaptive eden shrinks (-Xgc:targetPausetime).
	PauseTarget units.Millis `yaml:"pause_target_ms"`
	// MinGCPercent and MaxGCPercent are the share of time in GC that an adaptive eden aims for
	// (-Xgc:dnssExpectedTimeRatioMinimum, -Xgc:dnssExpectedTimeRatioMaximum).
	MinGCPercent float64 `yaml:"min_gc_percent"`
	MaxGCPercent float64 `yaml:"max_gc_percent"`

	// MaxAge is the age at which regions stop aging and selectors stop seeing them (tarokRegionMaxAge).
	MaxAge region.Age `yaml:"max_age"`
	// NurseryMaxAge is the oldest age that every partial collection takes (tarokNurseryMaxAge).
	NurseryMaxAge region.Age `yaml:"nursery_max_age"`

	// Selector chooses regions besides the nursery. Nil is [collectionset.RateOfReturn]. A scenario
	// file names it under the key "selector".
	Selector collectionset.Selector `yaml:"-"`
	// DynamicSelection lets the selector run (tarokEnableDynamicCollectionSetSelection).
	DynamicSelection bool `yaml:"dynamic_selection"`
	// Budget is the selector's (tarokDynamicCollectionSetSelection{Percentage,Absolute}Budget).
	Budget collectionset.Budget `yaml:"budget"`
	// CoreSampleBudget is core sampling's (tarokCoreSampling{Percentage,Absolute}Budget).
	CoreSampleBudget collectionset.Budget `yaml:"core_sample_budget"`

	// FragmentationTargetPercent sizes copy caches and is the least gain worth copying a region
	// for (tarokCopyForwardFragmentationTarget).
	FragmentationTargetPercent float64 `yaml:"fragmentation_target_percent"`
	// DefragmentThresholdPercent is how empty a region must be to be defragmented. Zero is the
	// waste that copying it would cause (tarokDefragmentEmptinessThreshold).
	DefragmentThresholdPercent float64 `yaml:"defragment_threshold_percent"`
	// CopyForward is false to make every partial collection mark and compact (tarokPGCOnlyMarkCompact).
	CopyForward bool `yaml:"copy_forward"`
	// MinPLABSize and MaxPLABSize bound a copy cache. Zero is 8k and 128k, or less in proportion
	// for regions under 64k (scanCacheMinimumSize, scanCacheMaximumSize).
	MinPLABSize units.Bytes `yaml:"min_plab_size"`
	MaxPLABSize units.Bytes `yaml:"max_plab_size"`

	GlobalMark    GlobalMarkConfig    `yaml:"global_mark"`
	RememberedSet RememberedSetConfig `yaml:"remembered_set"`
	Resize        ResizeConfig        `yaml:"resize"`

	// ExcessiveGC ends a run that does little but collect (-Xenableexcessivegc, -Xdisableexcessivegc).
	ExcessiveGC bool `yaml:"excessive_gc"`
	// ExcessiveGCPercent is the share of time in pauses above which it does (-Xgc:excessiveGCratio).
	ExcessiveGCPercent float64 `yaml:"excessive_gc_percent"`

	// MinRegionSize is the smallest region that Balanced picks by itself. Zero is 512k, as in OpenJ9
	// up to release 0.59. Later releases have 1m.
	MinRegionSize units.Bytes `yaml:"min_region_size"`
	// OffHeapArrays says that the JVM to predict keeps large arrays off the heap. They are simulated as
	// arraylets all the same, and a run that has any says so (enableVirtualLargeObjectHeap).
	OffHeapArrays bool `yaml:"off_heap_arrays"`
}

// ResizeConfig steers a heap that has an initial size. The four bounds are not separate triggers: the
// free share of the space outside eden is turned into a share of time, and blended with the time that
// global marking takes.
type ResizeConfig struct {
	// MinFreePercent and MaxFreePercent are the free share to aim for (-Xminf, -Xmaxf).
	MinFreePercent float64 `yaml:"min_free_percent"`
	MaxFreePercent float64 `yaml:"max_free_percent"`
	// The heap shrinks below MinGCPercent and grows above MaxGCPercent (-Xmint, -Xmaxt).
	MinGCPercent float64 `yaml:"min_gc_percent"`
	MaxGCPercent float64 `yaml:"max_gc_percent"`
}

// GlobalMarkConfig schedules the global mark phase.
type GlobalMarkConfig struct {
	// RatioPartial to RatioMark is n:d in tarokPGCtoGMP. One of the two must be 1. With n:1 a mark
	// increment halves every n-th gap between partial collections. With 1:d, whatever the name
	// suggests, OpenJ9 cuts eden into d+1 parts, for one increment and d partial collections.
	RatioPartial int `yaml:"ratio_partial"`
	RatioMark    int `yaml:"ratio_mark"`
	// Intermission is the increments to skip between phases, or -1 to start each phase just in
	// time (tarokGMPIntermission).
	Intermission int `yaml:"intermission"`
	// Increment is the length of one increment. Zero follows the partial pauses (tarokGlobalMarkIncrementTimeMillis).
	Increment units.Millis `yaml:"increment_ms"`
	// HeadroomPercent is the share of free memory left over when a phase should end (tarokKickoffHeadroomRegionRate).
	HeadroomPercent float64 `yaml:"headroom_percent"`
	// Headroom, unless it is 0, replaces HeadroomPercent (tarokKickoffHeadroomInBytes).
	Headroom units.Bytes `yaml:"headroom"`
	// Enabled is false to leave old garbage to global collections (tarokEnableIncrementalGMP).
	Enabled bool `yaml:"enabled"`
	// Concurrent also marks between pauses (tarokEnableConcurrentGMP).
	Concurrent bool `yaml:"concurrent"`
}

// RememberedSetConfig limits the remembered sets, in cards.
type RememberedSetConfig struct {
	// Size is each region's share of a common pool. Zero is a hundredth of the region's bytes
	// (tarokRememberedSetCardListSize).
	Size int `yaml:"size"`
	// Limit is the most that one region may hold. Zero is 8 times Size (tarokRememberedSetCardListMaxSize).
	Limit int `yaml:"limit"`
	// StableRegions drops the sets of full regions at the maximum age (tarokEnableStableRegionDetection).
	StableRegions bool `yaml:"stable_regions"`
}

// DefaultConfig returns OpenJ9's defaults, but with a fixed eden and the rate-of-return selector.
func DefaultConfig() Config {
	return Config{
		ExcessiveGC: true, ExcessiveGCPercent: 95,
		PauseTarget: 200, MinGCPercent: 2, MaxGCPercent: 5,
		MaxAge: 24, NurseryMaxAge: 1,
		DynamicSelection:           true,
		Budget:                     collectionset.Budget{Percent: 7},
		CoreSampleBudget:           collectionset.Budget{Percent: 3},
		FragmentationTargetPercent: 5,
		CopyForward:                true,
		GlobalMark: GlobalMarkConfig{
			RatioPartial: 1, RatioMark: 1, Intermission: -1, HeadroomPercent: 2, Enabled: true, Concurrent: true,
		},
		RememberedSet: RememberedSetConfig{StableRegions: true},
		Resize:        ResizeConfig{MinFreePercent: 30, MaxFreePercent: 60, MinGCPercent: 2, MaxGCPercent: 5},
	}
}
