package balanced

import (
	"cmp"

	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/internal/setting"
	"github.com/regionsim/regionsim/plab"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

const oldestAge = 255

// resolve checks the settings and fills in those that depend on the heap.
func (c Config) resolve(shared sim.Config, contexts int) (Config, error) {
	size, r := shared.Heap.Size, shared.Heap.RegionSize
	var check setting.Checker
	c.checkEden(&check, size)
	c.checkSelection(&check)
	c.GlobalMark.check(&check, size)
	c.Resize.check(&check)
	setting.Between(&check, "balanced.min_plab_size", c.MinPLABSize, 0, r)
	setting.Between(&check, "balanced.max_plab_size", c.MaxPLABSize, 0, units.GiB)
	check.That(c.MaxPLABSize == 0 || c.MinPLABSize <= c.MaxPLABSize, "balanced.min_plab_size",
		"%v is above balanced.max_plab_size, which is %v", c.MinPLABSize, c.MaxPLABSize)
	setting.Between(&check, "balanced.remembered_set.size", c.RememberedSet.Size, 0, setting.MaxCount)
	setting.Between(&check, "balanced.remembered_set.limit", c.RememberedSet.Limit, 0, setting.MaxCount)

	if c.Selector == nil {
		c.Selector = collectionset.RateOfReturn{}
	}
	if c.NurseryMaxAge >= c.MaxAge {
		c.NurseryMaxAge = min(1, c.MaxAge-1)
	}
	floor := 2 * r * units.Bytes(contexts)
	c.MaxEdenSize = max(cmp.Or(c.MaxEdenSize, max(3*(size/4), c.EdenSize, c.MinEdenSize)), floor)
	c.MinEdenSize = min(cmp.Or(c.MinEdenSize, floor), c.MaxEdenSize)
	c.EdenSize = cmp.Or(c.EdenSize, size/4)
	if c.AdaptiveEden && shared.Heap.InitialSize > 0 {
		c.EdenSize = min(c.EdenSize, shared.Heap.InitialSize)
	}
	c.EdenSize = max(c.EdenSize, 2*r)
	if c.AdaptiveEden {
		c.EdenSize = min(max(c.EdenSize, c.MinEdenSize), c.MaxEdenSize)
	}
	// Four percent of a region, in four-byte cards.
	c.RememberedSet.Size = cmp.Or(c.RememberedSet.Size, int(r*4/100/4))
	c.RememberedSet.Limit = cmp.Or(c.RememberedSet.Limit, 8*c.RememberedSet.Size)
	return c, check.Err()
}

func (c Config) checkEden(check *setting.Checker, heapSize units.Bytes) {
	check.FitsHeap("balanced.eden_size", "an eden", c.EdenSize, heapSize)
	check.FitsHeap("balanced.min_eden_size", "an eden", c.MinEdenSize, heapSize)
	check.FitsHeap("balanced.max_eden_size", "an eden", c.MaxEdenSize, heapSize)
	check.That(c.MaxEdenSize == 0 || c.MinEdenSize <= c.MaxEdenSize, "balanced.min_eden_size",
		"%v is above balanced.max_eden_size, which is %v", c.MinEdenSize, c.MaxEdenSize)
	setting.Between(check, "balanced.pause_target_ms", c.PauseTarget, 0.001, setting.MaxMillis)
	setting.Between(check, "balanced.max_gc_percent", c.MaxGCPercent, 0, 100)
	setting.Between(check, "balanced.min_gc_percent", c.MinGCPercent, 0, c.MaxGCPercent)
}

func (c Config) checkSelection(check *setting.Checker) {
	setting.Between(check, "balanced.max_age", c.MaxAge, 1, oldestAge)
	setting.Between(check, "balanced.nursery_max_age", c.NurseryMaxAge, 0, oldestAge)
	setting.Between(check, "balanced.budget.percent", c.Budget.Percent, 0, 10_000)
	setting.Between(check, "balanced.budget.regions", c.Budget.Regions, 0, setting.MaxCount)
	setting.Between(check, "balanced.core_sample_budget.percent", c.CoreSampleBudget.Percent, 0, 10_000)
	setting.Between(check, "balanced.core_sample_budget.regions", c.CoreSampleBudget.Regions, 0, setting.MaxCount)
	setting.Between(check, "balanced.fragmentation_target_percent", c.FragmentationTargetPercent, 0, 100)
	setting.Between(check, "balanced.defragment_threshold_percent", c.DefragmentThresholdPercent, 0, 100)
}

func (c GlobalMarkConfig) check(check *setting.Checker, heapSize units.Bytes) {
	const prefix = "balanced.global_mark."
	setting.Between(check, prefix+"ratio_partial", c.RatioPartial, 1, 1000)
	setting.Between(check, prefix+"ratio_mark", c.RatioMark, 1, 1000)
	check.That(c.RatioPartial == 1 || c.RatioMark == 1, prefix+"ratio_mark",
		"one side of the ratio %d:%d must be 1", c.RatioPartial, c.RatioMark)
	setting.Between(check, prefix+"intermission", c.Intermission, -1, setting.MaxCount)
	setting.Between(check, prefix+"increment_ms", c.Increment, 0, setting.MaxMillis)
	setting.Between(check, prefix+"headroom_percent", c.HeadroomPercent, 0, 100)
	setting.Between(check, prefix+"headroom", c.Headroom, 0, heapSize)
}

func (c ResizeConfig) check(check *setting.Checker) {
	const prefix = "balanced.resize."
	setting.Between(check, prefix+"max_free_percent", c.MaxFreePercent, 0, 100)
	setting.Between(check, prefix+"min_free_percent", c.MinFreePercent, 0, c.MaxFreePercent)
	setting.Between(check, prefix+"max_gc_percent", c.MaxGCPercent, 0, 100)
	setting.Between(check, prefix+"min_gc_percent", c.MinGCPercent, 0, c.MaxGCPercent)
}

func (c Config) copyCache(shared sim.Config) plab.CopyCache {
	r := shared.Heap.RegionSize
	const smallest = 64
	largest := min(r, cmp.Or(c.MaxPLABSize, max(c.MinPLABSize, 128*units.KiB)))
	return plab.CopyCache{
		Min:       min(largest, cmp.Or(c.MinPLABSize, max(smallest, min(8*units.KiB, r/8)))),
		Max:       largest,
		Share:     2 * c.FragmentationTargetPercent / 100,
		Alignment: shared.Heap.ObjectAlignment,
	}
}
