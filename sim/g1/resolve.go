package g1

import (
	"cmp"

	"github.com/regionsim/regionsim/internal/setting"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/survivor"
	"github.com/regionsim/regionsim/units"
)

// resolve checks the settings and fills in those that depend on the heap or the JDK.
func (c Config) resolve(shared sim.Config) (Config, error) {
	var check setting.Checker
	c.checkYoung(&check, shared.Heap.Size)
	c.checkOld(&check)
	c.checkPLAB(&check, shared)

	if c.YoungSize != 0 {
		c.MinYoungSize, c.MaxYoungSize = c.YoungSize, c.YoungSize
	}
	c.PauseInterval = cmp.Or(c.PauseInterval, c.PauseTarget+1)
	perMiB := 8
	if shared.JDK >= 25 {
		c.PreventiveGC, perMiB = false, 10
	}
	c.EagerReclaimLimit = cmp.Or(c.EagerReclaimLimit, perMiB*int(max(1, shared.Heap.RegionSize/units.MiB)))
	return c, check.Err()
}

func (c Config) checkYoung(check *setting.Checker, heapSize units.Bytes) {
	check.FitsHeap("g1.young_size", "a young generation", c.YoungSize, heapSize)
	check.FitsHeap("g1.min_young_size", "a young generation", c.MinYoungSize, heapSize)
	check.FitsHeap("g1.max_young_size", "a young generation", c.MaxYoungSize, heapSize)
	setting.Between(check, "g1.new_ratio", c.NewRatio, 0, setting.MaxCount)
	setting.Between(check, "g1.max_young_percent", c.MaxYoungPercent, 0, 100)
	setting.Between(check, "g1.min_young_percent", c.MinYoungPercent, 0, c.MaxYoungPercent)
	setting.Between(check, "g1.reserve_percent", c.ReservePercent, 0, 50)
	setting.Between(check, "g1.pause_target_ms", c.PauseTarget, 0.001, setting.MaxMillis)
	check.That(c.PauseInterval == 0 || c.PauseInterval > c.PauseTarget && c.PauseInterval <= 2*setting.MaxMillis, "g1.pause_interval_ms",
		"%v must be above g1.pause_target_ms, which is %v, and at most %d", c.PauseInterval, c.PauseTarget, 2*setting.MaxMillis)
	setting.Between(check, "g1.confidence_percent", c.ConfidencePercent, 1, 100)
	setting.Between(check, "g1.survivor_ratio", c.SurvivorRatio, 1, setting.MaxCount)
	setting.Between(check, "g1.target_survivor_percent", c.TargetSurvivorPercent, 0, 100)
	setting.Between(check, "g1.max_tenuring_threshold", c.MaxTenuringThreshold, 0, neverTenure)
}

func (c Config) checkOld(check *setting.Checker) {
	setting.Between(check, "g1.ihop_percent", c.IHOPPercent, 0, 100)
	setting.Between(check, "g1.ihop_samples", c.IHOPSamples, 1, setting.MaxCount)
	setting.Between(check, "g1.mixed_live_percent", c.MixedLivePercent, 0, 100)
	setting.Between(check, "g1.heap_waste_percent", c.HeapWastePercent, 0, 100)
	setting.Between(check, "g1.mixed_count_target", c.MixedCountTarget, 0, setting.MaxCount)
	setting.Between(check, "g1.mixed_max_percent", c.MixedMaxPercent, 0, 100)
	setting.Between(check, "g1.retain_live_percent", c.RetainLivePercent, 0, 100)
	setting.Between(check, "g1.dead_percent", c.DeadPercent, 0, 100)
	setting.Between(check, "g1.eager_reclaim_limit", c.EagerReclaimLimit, 0, setting.MaxCount)
}

func (c Config) checkPLAB(check *setting.Checker, shared sim.Config) {
	// HotSpot refuses a buffer above half a region. Below its smallest region, buffers shrink to fit.
	largest := (max(shared.Heap.RegionSize, minRegionSize) / 2).Words()
	const smallest = 8
	setting.Between(check, "g1.plab.young_size", c.PLAB.YoungSize, smallest, largest)
	setting.Between(check, "g1.plab.old_size", c.PLAB.OldSize, smallest, largest)
	setting.Between(check, "g1.plab.min_size", c.PLAB.MinSize, units.Word, largest.Bytes())
	setting.Between(check, "g1.plab.buffer_waste_percent", c.PLAB.BufferWastePercent, 0, 100)
	setting.Between(check, "g1.plab.target_waste_percent", c.PLAB.TargetWastePercent, 1, 100)
	setting.Between(check, "g1.plab.last_occupancy_percent", c.PLAB.LastOccupancyPercent, 0.001, 99.999)
	setting.Between(check, "g1.plab.weight_percent", c.PLAB.WeightPercent, 0, 100)
}

// neverTenure is the threshold that no age reaches.
const neverTenure = survivor.MaxAge + 1

// sigma is the share of its deviation that pads a prediction. JDK 25 turned the flag round.
func (c Config) sigma(jdk int) float64 {
	if jdk >= 25 {
		return float64(100-c.ConfidencePercent) / 100
	}
	return float64(c.ConfidencePercent) / 100
}
