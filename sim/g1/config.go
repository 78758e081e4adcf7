package g1

import (
	"github.com/regionsim/regionsim/plab"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/units"
)

// Config holds G1's own settings. Start from [DefaultConfig]. The yaml tags are the keys under
// "g1" in a scenario file, and each comment ends with HotSpot's flag.
type Config struct {
	// YoungSize, unless it is 0, fixes eden plus survivors and replaces the other bounds (-Xmn).
	YoungSize units.Bytes `yaml:"young_size"`
	// MinYoungSize and MaxYoungSize, unless 0, replace the two percentages (NewSize, MaxNewSize).
	MinYoungSize units.Bytes `yaml:"min_young_size"`
	MaxYoungSize units.Bytes `yaml:"max_young_size"`
	// NewRatio, unless it is 0 or a size is given, fixes the ratio of old to young (NewRatio).
	NewRatio int `yaml:"new_ratio"`
	// MinYoungPercent and MaxYoungPercent are shares of the heap (G1NewSizePercent, G1MaxNewSizePercent).
	MinYoungPercent int `yaml:"min_young_percent"`
	MaxYoungPercent int `yaml:"max_young_percent"`
	// ReservePercent is the share of the heap that eden leaves free for copying (G1ReservePercent).
	ReservePercent int `yaml:"reserve_percent"`
	// PauseTarget is the pause that young sizing aims to stay under (MaxGCPauseMillis).
	PauseTarget units.Millis `yaml:"pause_target_ms"`
	// PauseInterval is the span that may hold one such pause. Zero is PauseTarget+1 (GCPauseIntervalMillis).
	PauseInterval units.Millis `yaml:"pause_interval_ms"`
	// ConfidencePercent pads every prediction with a share of its deviation (G1ConfidencePercent).
	ConfidencePercent int `yaml:"confidence_percent"`
	// PreventiveGC pauses early when survivors might not fit. Only JDK 17 does (G1UsePreventiveGC).
	PreventiveGC bool `yaml:"preventive_gc"`

	// MinHeapSize, unless it is 0, is the size that the heap may shrink to, in place of its initial size (MinHeapSize).
	MinHeapSize units.Bytes `yaml:"min_heap_size"`
	// GCTimeRatio is the mutator's time over that of pauses, below which the heap grows (GCTimeRatio).
	GCTimeRatio int `yaml:"gc_time_ratio"`
	// ExpandPercent is the share of what is uncommitted in a usual step of growth (G1ExpandByPercentOfAvailable).
	ExpandPercent int `yaml:"expand_percent"`
	// MinFreePercent and MaxFreePercent bound the free share of the heap after a marking
	// (MinHeapFreeRatio, MaxHeapFreeRatio).
	MinFreePercent int `yaml:"min_free_percent"`
	MaxFreePercent int `yaml:"max_free_percent"`

	// SurvivorRatio is the young size over the survivor size (SurvivorRatio).
	SurvivorRatio int `yaml:"survivor_ratio"`
	// TargetSurvivorPercent is how full the tenuring threshold keeps survivor space (TargetSurvivorRatio).
	TargetSurvivorPercent int `yaml:"target_survivor_percent"`
	// MaxTenuringThreshold is from 0, which is AlwaysTenure, to 16, which is NeverTenure (MaxTenuringThreshold).
	MaxTenuringThreshold region.Age `yaml:"max_tenuring_threshold"`

	// IHOPPercent is the old occupancy at which marking starts (InitiatingHeapOccupancyPercent).
	IHOPPercent int `yaml:"ihop_percent"`
	// AdaptiveIHOP replaces it with a forecast (G1UseAdaptiveIHOP).
	AdaptiveIHOP bool `yaml:"adaptive_ihop"`
	// IHOPSamples is the cycles needed before that forecast is trusted (G1AdaptiveIHOPNumInitialSamples).
	IHOPSamples int `yaml:"ihop_samples"`

	// MixedLivePercent is how live an old region may be and still be collected (G1MixedGCLiveThresholdPercent).
	MixedLivePercent int `yaml:"mixed_live_percent"`
	// HeapWastePercent is the garbage that mixed pauses may leave (G1HeapWastePercent).
	HeapWastePercent int `yaml:"heap_waste_percent"`
	// MixedCountTarget is the most mixed pauses after one cycle (G1MixedGCCountTarget).
	MixedCountTarget int `yaml:"mixed_count_target"`
	// MixedMaxPercent is the share of the heap that one mixed pause may add (G1OldCSetRegionThresholdPercent).
	MixedMaxPercent int `yaml:"mixed_max_percent"`
	// RetainLivePercent is how live a region that failed evacuation may be and still be retried at
	// once, on JDK 25 (G1RetainRegionLiveThresholdPercent).
	RetainLivePercent int `yaml:"retain_live_percent"`
	// DeadPercent is the garbage that a full collection may leave in a region (MarkSweepDeadRatio).
	DeadPercent int `yaml:"dead_percent"`

	// EagerReclaim frees dead humongous arrays in young pauses (G1EagerReclaimHumongousObjects).
	EagerReclaim bool `yaml:"eager_reclaim"`
	// EagerReclaimLimit is the most remembered cards that such an array may have. Zero is the JDK's
	// default for the region size (G1EagerReclaimRemSetThreshold).
	EagerReclaimLimit int `yaml:"eager_reclaim_limit"`

	// ExplicitGCConcurrent answers System.gc() with a marking cycle, and not a full collection
	// (ExplicitGCInvokesConcurrent).
	ExplicitGCConcurrent bool `yaml:"explicit_gc_concurrent"`
	// ClassSharing gives up the regions in which the JDK's class-sharing archive keeps its objects (-Xshare).
	ClassSharing bool `yaml:"class_sharing"`

	// OverheadLimit ends a run that does little but collect. Only JDK 25 has it (UseGCOverheadLimit).
	OverheadLimit bool `yaml:"overhead_limit"`
	// GCTimeLimitPercent and HeapFreeLimitPercent are its two bounds (GCTimeLimit, GCHeapFreeLimit).
	GCTimeLimitPercent   int `yaml:"gc_time_limit_percent"`
	HeapFreeLimitPercent int `yaml:"heap_free_limit_percent"`

	PLAB plab.Config `yaml:"plab"`

	// Each policy, unless it is nil, takes a decision in place of HotSpot's rule. A scenario file names
	// them under the keys "young_policy", "marking_policy", "mixed_policy" and "tenuring_policy".
	YoungPolicy    YoungPolicy    `yaml:"-"`
	MarkingPolicy  MarkingPolicy  `yaml:"-"`
	MixedPolicy    MixedPolicy    `yaml:"-"`
	TenuringPolicy TenuringPolicy `yaml:"-"`
	// PretenuringPolicy, unless it is nil, picks allocation sites for the old generation. Its key is "pretenuring_policy".
	PretenuringPolicy PretenuringPolicy `yaml:"-"`
}

// DefaultConfig returns HotSpot's defaults.
func DefaultConfig() Config {
	return Config{
		MinYoungPercent: 5, MaxYoungPercent: 60, ReservePercent: 10,
		PauseTarget: 200, ConfidencePercent: 50, PreventiveGC: true,
		GCTimeRatio: 12, ExpandPercent: 20, MinFreePercent: 40, MaxFreePercent: 70,
		SurvivorRatio: 8, TargetSurvivorPercent: 50, MaxTenuringThreshold: 15,
		IHOPPercent: 45, AdaptiveIHOP: true, IHOPSamples: 3,
		MixedLivePercent: 85, HeapWastePercent: 5, MixedCountTarget: 8, MixedMaxPercent: 10,
		RetainLivePercent: 85, DeadPercent: 5,
		EagerReclaim:  true,
		OverheadLimit: true, GCTimeLimitPercent: 98, HeapFreeLimitPercent: 2,
		PLAB: plab.DefaultConfig(),
	}
}
