// Package parallel has the rules of HotSpot's Parallel collector: workers that copy through PLABs, a
// mark-compact that leaves a dense prefix, and an adaptive size policy that resizes the spaces by the
// time that their pauses take. It is compared with real JVMs.
package parallel

import (
	"cmp"

	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/internal/setting"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/internal/generations"
	"github.com/regionsim/regionsim/units"
)

const name = "parallel"

// Config holds Parallel's own settings. Start from [DefaultConfig]. The yaml tags are the keys under
// "parallel" in a scenario file, and each comment ends with HotSpot's flag.
type Config struct {
	// YoungSize, unless it is 0, is eden and both survivor spaces (-Xmn).
	YoungSize units.Bytes `yaml:"young_size"`
	// MinYoungSize and MaxYoungSize, unless they are 0, bound it in place of NewRatio (NewSize, MaxNewSize).
	MinYoungSize units.Bytes `yaml:"min_young_size"`
	MaxYoungSize units.Bytes `yaml:"max_young_size"`
	// NewRatio is otherwise the old generation's size over the young one's (NewRatio).
	NewRatio int `yaml:"new_ratio"`
	// SurvivorRatio is eden's size over that of one survivor space. The JVM's default is that of 6
	// here, although it prints 8 (SurvivorRatio).
	SurvivorRatio int `yaml:"survivor_ratio"`
	// InitialSurvivorRatio, unless it is 0, replaces that with the whole young generation's size over
	// that of one survivor space (InitialSurvivorRatio).
	InitialSurvivorRatio int `yaml:"initial_survivor_ratio"`
	// MaxTenuringThreshold is from 0, which is AlwaysTenure, to 16, which is NeverTenure (MaxTenuringThreshold).
	MaxTenuringThreshold region.Age `yaml:"max_tenuring_threshold"`
	// AdaptiveSizing resizes the spaces and moves the tenuring threshold after every pause. Without it
	// only the old generation grows, when it must (UseAdaptiveSizePolicy).
	AdaptiveSizing bool `yaml:"adaptive_sizing"`
	// InitialTenuringThreshold is the threshold with which adaptive sizing starts (InitialTenuringThreshold).
	InitialTenuringThreshold region.Age `yaml:"initial_tenuring_threshold"`
	// YoungPLABSize and OldPLABSize are a worker's buffers (YoungPLABSize, OldPLABSize).
	YoungPLABSize units.Words `yaml:"young_plab_size"`
	OldPLABSize   units.Words `yaml:"old_plab_size"`
	// PromotionWeightPercent is the weight of the latest scavenge in the average of promoted bytes
	// (AdaptiveSizePolicyWeight).
	PromotionWeightPercent int `yaml:"promotion_weight_percent"`
	// PromotionPadding is the deviations added to that average (PromotedPadding).
	PromotionPadding int `yaml:"promotion_padding"`
	// DeadPercent bounds the dead wood that a full collection leaves. -1 is the JDK's default: 1, or 5
	// on JDK 25 (MarkSweepDeadRatio).
	DeadPercent int `yaml:"dead_percent"`
	// CompactionInterval is the most full collections in a row that leave dead wood
	// (HeapMaximumCompactionInterval).
	CompactionInterval int `yaml:"compaction_interval"`

	// MinHeapSize, unless it is 0, is what the heap may shrink to, in place of its initial size (MinHeapSize).
	MinHeapSize units.Bytes `yaml:"min_heap_size"`
	// MinFreePercent and MaxFreePercent bound the free share of the old generation after a full collection
	// (MinHeapFreeRatio, MaxHeapFreeRatio).
	MinFreePercent int `yaml:"min_free_percent"`
	MaxFreePercent int `yaml:"max_free_percent"`
	// MinSurvivorRatio is the largest young generation's size over that of the largest survivor space.
	// 0 is 3, or two more than a SurvivorRatio that is not the default (MinSurvivorRatio).
	MinSurvivorRatio int `yaml:"min_survivor_ratio"`
	// PauseTarget, unless it is 0, is the first goal of adaptive sizing (MaxGCPauseMillis).
	PauseTarget units.Millis `yaml:"pause_target_ms"`
	// GCTimeRatio is the second: pauses should take at most 1/(1+GCTimeRatio) of the time (GCTimeRatio).
	GCTimeRatio int `yaml:"gc_time_ratio"`
	// YoungIncrementPercent and OldIncrementPercent are the steps by which eden and the old generation's
	// free room grow (YoungGenerationSizeIncrement, TenuredGenerationSizeIncrement).
	YoungIncrementPercent int `yaml:"young_increment_percent"`
	OldIncrementPercent   int `yaml:"old_increment_percent"`
	// DecrementDivisor is a step of growth over a step of shrinking (AdaptiveSizeDecrementScaleFactor).
	DecrementDivisor int `yaml:"decrement_divisor"`
	// TimeWeightPercent is the weight of the latest pause in the averages of time (AdaptiveTimeWeight).
	TimeWeightPercent int `yaml:"time_weight_percent"`

	// OverheadLimit ends a run that does little but collect. It needs adaptive sizing (UseGCOverheadLimit).
	OverheadLimit bool `yaml:"overhead_limit"`
	// GCTimeLimitPercent and HeapFreeLimitPercent are its two bounds (GCTimeLimit, GCHeapFreeLimit).
	GCTimeLimitPercent   int `yaml:"gc_time_limit_percent"`
	HeapFreeLimitPercent int `yaml:"heap_free_limit_percent"`
}

// DefaultConfig returns HotSpot's defaults, but for adaptive sizing.
func DefaultConfig() Config {
	return Config{
		NewRatio: 2, SurvivorRatio: defaultSurvivorRatio, MaxTenuringThreshold: 15, InitialTenuringThreshold: 7,
		YoungPLABSize: 4096, OldPLABSize: 1024,
		PromotionWeightPercent: 10, PromotionPadding: 3, DeadPercent: -1, CompactionInterval: 20,
		MaxFreePercent: 100, GCTimeRatio: 99, TimeWeightPercent: 25,
		YoungIncrementPercent: 20, OldIncrementPercent: 20, DecrementDivisor: 4,
		OverheadLimit: true, GCTimeLimitPercent: 98, HeapFreeLimitPercent: 2,
	}
}

const (
	defaultSurvivorRatio = 6
	// grain is the alignment of spaces (ParallelArguments::default_gen_alignment).
	grain = 512 * units.KiB
	// compactionChunk is the unit in which a full collection plans its moves (ParallelCompactData::RegionSize).
	// Up to JDK 21 it never splits one between the generations, so up to this much of the old one stays free.
	compactionChunk = 512 * units.KiB
	// deathMarch is the constant in ParallelScavengeHeap::mem_allocate_old_gen, up to JDK 21.
	deathMarch = 64
)

// New returns a simulator under Parallel, or a [*sim.SettingError].
func New(shared sim.Config, config Config) (*sim.Simulator, error) {
	if err := collector.CheckRanges(name, settings(), config); err != nil {
		return nil, err
	}
	if err := generations.CheckFreeShares(name, config.MinFreePercent, config.MaxFreePercent); err != nil {
		return nil, err
	}
	geometry := config.geometry(shared)
	bounds, err := config.bounds(geometry)
	if err != nil {
		return nil, err
	}
	modern := shared.JDK >= 25
	start := config.start(bounds)
	rules := generations.Rules{
		Order: heap.CardsFirst,
		Name:  name, Bounds: bounds, Start: start, OldGrain: bounds.Grain,
		Policy: newPolicy(config, bounds, start, shared.JDK),
		Allocation: generations.Allocation{
			Oversize:              func(size, eden units.Bytes) bool { return size >= eden/2 },
			OversizeSkipsScavenge: modern, GrowsBeforeCollecting: true, FullUnlessEdenFits: !modern,
		},
		Scavenge: generations.Scavenge{
			Threshold: config.threshold(), MaxThreshold: config.MaxTenuringThreshold,
			SurvivorPLAB:           geometry.Scaled(config.YoungPLABSize.Bytes()),
			OldPLAB:                geometry.Scaled(config.OldPLABSize.Bytes()),
			PromotionWeightPercent: config.PromotionWeightPercent, PromotionPadding: config.PromotionPadding,
			CountsOnGrowth: shared.JDK >= 21,
		},
		Full: generations.Full{
			ScavengesFirst: !modern, DensePrefix: newCompactor(config, modern).densePrefix, KeepsRemainder: true,
		},
	}
	if !modern {
		rules.Allocation.DeathMarch, rules.Full.Chunk = deathMarch, geometry.Scaled(compactionChunk)
	}
	return generations.New(shared, rules)
}

func (c Config) geometry(shared sim.Config) generations.Geometry {
	return generations.Geometry{
		Heap: shared.Heap, Young: c.YoungSize, MinYoung: c.MinYoungSize, MaxYoung: c.MaxYoungSize,
		NewRatio: c.NewRatio, Grain: grain, JDK: shared.JDK,
	}
}

// bounds lets adaptive sizing shrink the generations below their start, unless the heap is fixed.
func (c Config) bounds(geometry generations.Geometry) (generations.Bounds, error) {
	var check setting.Checker
	check.Size(name+".min_heap_size", c.MinHeapSize)
	b, err := geometry.Bounds(name)
	if err = cmp.Or(err, check.Err()); err != nil {
		return b, err
	}
	initial, most := b.Young.Initial+b.Old.Initial, b.Young.Max+b.Old.Max
	least := min(initial, geometry.Aligned(cmp.Or(c.MinHeapSize, initial)))
	if least == most || !c.AdaptiveSizing {
		return b, nil
	}
	if c.YoungSize == 0 && c.MinYoungSize == 0 {
		b.Young.Min = 3 * b.Grain // one for each space
		if geometry.JDK >= 25 && initial < most {
			b.Young.Min = max(b.Young.Min, (least / units.Bytes(c.NewRatio+1)).AlignDown(b.Grain))
		}
		b.Young.Min = min(b.Young.Min, b.Young.Initial)
	}
	b.Old.Min = min(b.Old.Initial, max(b.Grain, least-b.Young.Min))
	if geometry.JDK == 11 {
		b.Old.Min = b.Grain
	}
	return b, nil
}

func (c Config) start(b generations.Bounds) generations.Layout {
	return b.Divide(b.Young.Initial, b.Old.Initial, cmp.Or(c.InitialSurvivorRatio, c.SurvivorRatio+2))
}

func (c Config) minSurvivorRatio() units.Bytes {
	const least = 3
	if c.MinSurvivorRatio == 0 && c.SurvivorRatio != defaultSurvivorRatio {
		return units.Bytes(c.SurvivorRatio + 2)
	}
	return units.Bytes(max(least, c.MinSurvivorRatio))
}

func (c Config) threshold() region.Age {
	if c.AdaptiveSizing && c.MaxTenuringThreshold != generations.NeverTenure {
		return min(c.InitialTenuringThreshold, c.MaxTenuringThreshold)
	}
	return c.MaxTenuringThreshold
}
