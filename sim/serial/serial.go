// Package serial has the rules of HotSpot's Serial collector: one worker, a tenuring threshold that
// follows the ages of the survivors, and a mark-compact of the whole heap. Its generations have a
// fixed size. Its pause counts and its copying are compared with real JVMs.
package serial

import (
	"cmp"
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
)

// New returns a simulator under Serial, or a [*sim.SettingError]. It has one worker, whatever the
// shared settings say.
func New(shared sim.Config, config Config) (*sim.Simulator, error) {
	if err := collector.CheckRanges(name, settings(), config); err != nil {
		return nil, err
	}
	geometry := generations.Geometry{
		Heap: shared.Heap.Size, Young: cmp.Or(config.YoungSize, config.MinYoungSize, config.MaxYoungSize),
		NewRatio:      config.NewRatio,
		SurvivorShare: config.SurvivorRatio + 2, Grain: grain,
	}
	sizes, err := geometry.Divide(name)
	if err != nil {
		return nil, err
	}
	rules := generations.Rules{
		Name: name, Sizes: sizes,
		Pretenure: config.PretenureSize, Oversize: sizes.Eden + 1, SpillsIntoOld: true,
		Threshold: config.MaxTenuringThreshold, MaxThreshold: config.MaxTenuringThreshold,
		DesiredSurvivors: (sizes.Survivor * units.Bytes(config.TargetSurvivorPercent) / 100).Words().Bytes(),
		AdaptsThreshold:  config.MaxTenuringThreshold != generations.NeverTenure,
		Forecast:         generations.Forecast{WeightPercent: config.PromotionWeightPercent, Padding: config.PromotionPadding},
		DensePrefix:      config.densePrefix,
	}
	if config.TLABs {
		rules.TLAB = (sizes.Eden / tlabsPerEden).Words().Bytes()
	}
	if shared.JDK >= 25 {
		rules.LearnsFromFull = true
	} else {
		rules.LearnsFromFailure, rules.SpillsIntoSurvivor = true, true
		rules.LeastOldFree = geometry.Scaled(leastOldFree)
	}
	shared.Workers = min(shared.Workers, 1)
	return generations.New(shared, rules)
}

func (c Config) densePrefix(old generations.Marked) generations.Prefix {
	switch {
	case old.Cause == sim.CauseLastResort:
		return old.Within(0, "the last resort compacts everything")
	case old.Count%c.CompactEvery == 0:
		return old.Within(0, fmt.Sprintf("one full collection in %d compacts everything", c.CompactEvery))
	}
	allowed := old.Capacity / 100 * units.Bytes(c.DeadPercent)
	return old.Within(allowed, fmt.Sprintf("up to %d%% of the old generation may stay dead, to save moving its bottom", c.DeadPercent))
}
