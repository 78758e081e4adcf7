package balanced

import (
	"cmp"

	"github.com/regionsim/regionsim/collectionset"
	spec "github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/internal/setting"
	"github.com/regionsim/regionsim/plab"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

const oldestAge = 255

// resolve checks the settings and fills in those that depend on the heap.
func (c Config) resolve(shared sim.Config, contexts int) (Config, error) {
	size, r := shared.Heap.Size, shared.Heap.RegionSize
	if err := cmp.Or(spec.CheckRanges("balanced", settings(), &c), c.checkTogether(size, r)); err != nil {
		return c, err
	}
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
	return c, nil
}

// checkTogether has the limits that depend on another setting.
func (c Config) checkTogether(heapSize, regionSize units.Bytes) error {
	var check setting.Checker
	check.FitsHeap("balanced.eden_size", "an eden", c.EdenSize, heapSize)
	check.FitsHeap("balanced.min_eden_size", "an eden", c.MinEdenSize, heapSize)
	check.FitsHeap("balanced.max_eden_size", "an eden", c.MaxEdenSize, heapSize)
	check.That(c.MaxEdenSize == 0 || c.MinEdenSize <= c.MaxEdenSize, "balanced.min_eden_size",
		"%v is above balanced.max_eden_size, which is %v", c.MinEdenSize, c.MaxEdenSize)
	setting.NotAbove(&check, "balanced.min_gc_percent", c.MinGCPercent, "balanced.max_gc_percent", c.MaxGCPercent)

	mark := c.GlobalMark
	check.That(mark.RatioPartial == 1 || mark.RatioMark == 1, "balanced.global_mark.ratio_mark",
		"one side of the ratio %d:%d must be 1", mark.RatioPartial, mark.RatioMark)
	setting.Between(&check, "balanced.global_mark.headroom", mark.Headroom, 0, heapSize)

	setting.NotAbove(&check, "balanced.resize.min_free_percent", c.Resize.MinFreePercent, "balanced.resize.max_free_percent", c.Resize.MaxFreePercent)
	setting.NotAbove(&check, "balanced.resize.min_gc_percent", c.Resize.MinGCPercent, "balanced.resize.max_gc_percent", c.Resize.MaxGCPercent)

	setting.Between(&check, "balanced.min_plab_size", c.MinPLABSize, 0, regionSize)
	check.That(c.MaxPLABSize == 0 || c.MinPLABSize <= c.MaxPLABSize, "balanced.min_plab_size",
		"%v is above balanced.max_plab_size, which is %v", c.MinPLABSize, c.MaxPLABSize)
	return check.Err()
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
