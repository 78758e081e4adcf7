// Package serial has the rules of HotSpot's Serial collector: one worker, a tenuring threshold that
// follows the ages of the survivors, and a mark-compact of the whole heap, after which the
// generations are resized by the free share of the old one. It is compared with real JVMs.
package serial

import (
	"fmt"

	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/internal/generations"
	"github.com/regionsim/regionsim/units"
)

const name = "serial"

// Config holds Serial's own settings. Start from [DefaultConfig]. The yaml tags are the keys under
// "serial" in a scenario file, and each comment ends with HotSpot's flag.
type Config struct {
	// YoungSize, unless it is 0, is eden and both survivor spaces (-Xmn).
	YoungSize units.Bytes `yaml:"young_size"`
	// MinYoungSize and MaxYoungSize, unless they are 0, bound it in place of NewRatio (NewSize, MaxNewSize).
	MinYoungSize units.Bytes `yaml:"min_young_size"`
	MaxYoungSize units.Bytes `yaml:"max_young_size"`
	// NewRatio is otherwise the old generation's size over the young one's (NewRatio).
	NewRatio int `yaml:"new_ratio"`
	// SurvivorRatio is eden's size over that of one survivor space (SurvivorRatio).
	SurvivorRatio int `yaml:"survivor_ratio"`
	// TargetSurvivorPercent is how full the tenuring threshold keeps survivor space (TargetSurvivorRatio).
	TargetSurvivorPercent int `yaml:"target_survivor_percent"`
	// MaxTenuringThreshold is from 0, which is AlwaysTenure, to 16, which is NeverTenure (MaxTenuringThreshold).
	MaxTenuringThreshold region.Age `yaml:"max_tenuring_threshold"`
	// PretenureSize, unless it is 0, is the size from which an object that misses its TLAB is born old
	// (PretenureSizeThreshold).
	PretenureSize units.Bytes `yaml:"pretenure_size"`
	// TLABs matter only to pretenuring: without them, every object misses (UseTLAB).
	TLABs bool `yaml:"tlabs"`
	// PromotionWeightPercent is the weight of the latest scavenge in the average of promoted bytes
	// (AdaptiveSizePolicyWeight).
	PromotionWeightPercent int `yaml:"promotion_weight_percent"`
	// PromotionPadding is the deviations added to that average (PromotedPadding).
	PromotionPadding int `yaml:"promotion_padding"`
	// DeadPercent is the share of the old generation that a full collection may leave dead (MarkSweepDeadRatio).
	DeadPercent int `yaml:"dead_percent"`
	// CompactEvery is how often a full collection leaves nothing dead (MarkSweepAlwaysCompactCount).
	CompactEvery int `yaml:"compact_every"`
	// MinFreePercent and MaxFreePercent bound the free share of the old generation after a full collection
	// (MinHeapFreeRatio, MaxHeapFreeRatio).
	MinFreePercent int `yaml:"min_free_percent"`
	MaxFreePercent int `yaml:"max_free_percent"`
	// ShrinkInSteps spreads shrinking over four full collections (ShrinkHeapInSteps).
	ShrinkInSteps bool `yaml:"shrink_in_steps"`
	// LeastResize is the smallest change in the old generation's size (MinHeapDeltaBytes).
	LeastResize units.Bytes `yaml:"least_resize"`
}

// DefaultConfig returns HotSpot's defaults.
func DefaultConfig() Config {
	return Config{
		NewRatio: 2, SurvivorRatio: 8, TargetSurvivorPercent: 50, MaxTenuringThreshold: 15, TLABs: true,
		PromotionWeightPercent: 10, PromotionPadding: 3, DeadPercent: 5, CompactEvery: 4,
		MinFreePercent: 40, MaxFreePercent: 70, ShrinkInSteps: true, LeastResize: 192 * units.KiB,
	}
}

const (
	// grain is the alignment of spaces (Generation::GenGrain).
	grain = 64 * units.KiB
	// tlabsPerEden is the refills that one thread aims at between two scavenges, with
	// TLABWasteTargetPercent at 1.
	tlabsPerEden = 50
	// leastOldFree is the constant in TenuredGeneration::should_collect.
	leastOldFree units.Bytes = 10000
	// page is the alignment of the old generation's size.
	page = 4 * units.KiB
	// youngPerThread is what each of the program's threads adds to the young generation (NewSizeThreadIncrease).
	youngPerThread units.Bytes = 5320
)

// New returns a simulator under Serial, or a [*sim.SettingError]. It has one worker, whatever the
// shared settings say.
func New(shared sim.Config, config Config) (*sim.Simulator, error) {
	if err := collector.CheckRanges(name, settings(), config); err != nil {
		return nil, err
	}
	if err := generations.CheckFreeShares(name, config.MinFreePercent, config.MaxFreePercent); err != nil {
		return nil, err
	}
	sizer, err := newPolicy(shared, config)
	if err != nil {
		return nil, err
	}
	bounds, modern := sizer.bounds, shared.JDK >= 25
	rules := generations.Rules{
		Name: name, Bounds: bounds, Policy: sizer, OldGrain: sizer.page, LeastGrowth: sizer.leastResize,
		Start: bounds.Divide(bounds.Young.Initial, bounds.Old.Initial, config.SurvivorRatio+2),
		Allocation: generations.Allocation{
			Pretenure: config.PretenureSize, Oversize: func(size, eden units.Bytes) bool { return size > eden },
			FullUnlessEdenFits: !modern, SpillsIntoSurvivor: !modern, SpillsIntoOld: true,
		},
		Scavenge: generations.Scavenge{
			Threshold: config.MaxTenuringThreshold, MaxThreshold: config.MaxTenuringThreshold,
			PromotionWeightPercent: config.PromotionWeightPercent, PromotionPadding: config.PromotionPadding,
			LearnsFromFailure: !modern, CountsOnGrowth: true,
		},
		Full: generations.Full{CountsAsPromotion: modern, DensePrefix: config.densePrefix},
	}
	if config.TLABs {
		rules.Allocation.TLABsPerEden = tlabsPerEden
	}
	shared.Workers = min(shared.Workers, 1)
	return generations.New(shared, rules)
}

func newPolicy(shared sim.Config, config Config) (*policy, error) {
	geometry := generations.Geometry{
		Heap: shared.Heap, Young: config.YoungSize, MinYoung: config.MinYoungSize, MaxYoung: config.MaxYoungSize,
		NewRatio: config.NewRatio, Grain: grain, JDK: shared.JDK,
	}
	bounds, err := geometry.Bounds(name)
	return &policy{
		config: config, bounds: bounds, collectsOnGrowth: shared.JDK < 25,
		page: geometry.Scaled(page), leastResize: geometry.Scaled(config.LeastResize),
		leastOldFree: geometry.Scaled(leastOldFree), perThread: geometry.Scaled(youngPerThread),
	}, err
}

func (c Config) densePrefix(old generations.Marked) generations.Prefix {
	switch {
	case old.LastResort:
		return old.Within(0, "the last resort compacts everything")
	case old.Count%c.CompactEvery == 0:
		return old.Within(0, fmt.Sprintf("one full collection in %d compacts everything", c.CompactEvery))
	}
	return old.WithinShare(c.DeadPercent)
}
