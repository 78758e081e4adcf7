package generations

import (
	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/internal/setting"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/survivor"
)

// NeverTenure is the threshold that no age reaches.
const NeverTenure region.Age = survivor.MaxAge + 1

// CheckFreeShares refuses bounds on the old generation's free share that contradict each other, as a JVM does.
func CheckFreeShares(block string, least, most int) error {
	var check setting.Checker
	check.That(least <= most, block+".min_free_percent",
		"%d is above %s.max_free_percent, which is %d", least, block, most)
	return check.Err()
}

// Settings describes the keys that both collectors have.
func Settings() []collector.Setting {
	return []collector.Setting{
		{
			Key: "young_size", Flags: collector.Flags("-Xmn"), Often: "heap/4 heap/8 heap/2",
			Help: "Unless 0, the size of the young generation: eden and both survivor spaces.",
			Control: collector.Control{
				Label: "Eden and survivors", Zero: "by ratio",
				Values: "0 heap/16 heap/8 3*heap/16 heap/4 3*heap/8 heap/2",
			},
		}, {
			Key: "min_young_size", Flags: collector.Flags("-Xmns"), Seldom: "heap/8 heap/2",
			Help: "Unless 0, the young generation's first and least size. In a heap of a fixed size it stays so.",
		}, {
			Key: "max_young_size", Flags: collector.Flags("-Xmnx"), Seldom: "heap/4 heap",
			Help: "Unless 0, the young generation's greatest size.",
		}, {
			Key: "new_ratio", Range: collector.AtLeast(1), Flags: collector.Flags("-XX:NewRatio"), Seldom: "1 3 8",
			Help: "The old generation's size over the young one's, if `young_size` is 0.",
		}, {
			Key: "max_tenuring_threshold", Range: collector.Between(0, float64(NeverTenure)), Often: "1 0 2 16",
			Flags: []collector.Flag{
				{Name: "-XX:MaxTenuringThreshold"},
				{Name: "-XX:+AlwaysTenure", Value: "0"},
				{Name: "-XX:+NeverTenure", Value: "16"},
			},
			Tune: "1 2 4 15",
			Help: "The most scavenges that an object survives before it is promoted. " +
				"0 always tenures, and 16 never does.",
			Control: collector.Control{Label: "Tenuring age", Values: "0 1 2 3 4 6 8 10 12 15"},
		}, {
			Key: "promotion_weight_percent", Range: collector.Percent(),
			Flags:  collector.Flags("-XX:AdaptiveSizePolicyWeight"),
			Seldom: "0 100",
			Help:   "The weight of the latest scavenge in the average of promoted bytes.",
		}, {
			Key: "promotion_padding", Range: collector.Between(0, 1000),
			Flags: collector.Flags("-XX:PromotedPadding"), Often: "0",
			Help: "The deviations added to the average of promoted bytes, to judge whether a scavenge is safe.",
		}, {
			Key: "min_free_percent", Range: collector.Percent(), Flags: collector.Flags("-XX:MinHeapFreeRatio"),
			Seldom: "0 10",
			Help:   "After a full collection, the old generation grows until this share of it is free.",
		}, {
			Key: "max_free_percent", Range: collector.Percent(), Flags: collector.Flags("-XX:MaxHeapFreeRatio"),
			Seldom: "40 100",
			Help:   "After a full collection, the old generation shrinks until at most this share of it is free.",
		},
	}
}
