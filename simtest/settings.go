package simtest

import (
	"pgregory.net/rapid"

	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/plab"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/balanced"
	"github.com/regionsim/regionsim/sim/g1"
	"github.com/regionsim/regionsim/units"
)

// Settings generates valid scenarios with no workload, for the given collectors or for both. Heaps
// are tiny and limits tight, so that a short program reaches what a real one does once a week.
func Settings(collectors ...scenario.Collector) *rapid.Generator[scenario.Scenario] {
	if len(collectors) == 0 {
		collectors = []scenario.Collector{scenario.Balanced, scenario.G1}
	}
	return rapid.Custom(func(t *rapid.T) scenario.Scenario {
		s := scenario.Default()
		s.Collector = oneOf(t, "collector", collectors...)
		drawHeap(t, &s.Heap)
		drawMachine(t, &s.Config)
		if s.Collector == scenario.G1 {
			drawYoung(t, &s.G1, s.Heap)
			drawOld(t, &s.G1)
			drawPLAB(t, &s.G1.PLAB)
			return s
		}
		s.Selector = oneOf(t, "selector", append([]string{s.Selector}, s.Selectors()...)...)
		drawEden(t, &s.Balanced, s.Heap)
		drawResizing(t, &s.Balanced.Resize, &s.Heap)
		drawSelection(t, &s.Balanced)
		drawGlobalMark(t, &s.Balanced)
		return s
	})
}

func oneOf[T any](t *rapid.T, label string, values ...T) T {
	return rapid.SampledFrom(values).Draw(t, label)
}

// often gives a setting one of the values half of the time, and seldom an eighth of the time.
// Otherwise it keeps its default, which is also what rapid shrinks to.
func often[T any](t *rapid.T, label string, setting *T, values ...T) {
	if chance(t, label, 1) {
		*setting = oneOf(t, label, values...)
	}
}

func seldom[T any](t *rapid.T, label string, setting *T, values ...T) {
	if chance(t, label, 3) {
		*setting = oneOf(t, label, values...)
	}
}

// chance tosses coins, because rapid's integers favour their bounds.
func chance(t *rapid.T, label string, heads int) bool {
	return heads == 0 || rapid.Bool().Draw(t, "change "+label) && chance(t, label, heads-1)
}

func drawHeap(t *rapid.T, c *heap.Config) {
	c.RegionSize = units.KiB
	often(t, "region size", &c.RegionSize, 2*units.KiB, 4*units.KiB, 16*units.KiB, units.MiB)
	regions := oneOf[units.Bytes](t, "regions", 24, 32, 48, 16, 64, 40, 97)
	seldom(t, "regions", &regions, 2, 3, 5, 8, 11, 200)
	c.Size = regions * c.RegionSize
	often(t, "object alignment", &c.ObjectAlignment, 16, 32, 16, 64)
	seldom(t, "object alignment", &c.ObjectAlignment, 128, 256)
	often(t, "survivor alignment", &c.SurvivorAlignment, 2*c.ObjectAlignment, max(64, c.ObjectAlignment), 256)
	seldom(t, "smallest object", &c.MinObjectSize, 8, 32)
}

func drawMachine(t *rapid.T, c *sim.Config) {
	often(t, "seed", &c.Seed, 2, 3, 4)
	often(t, "jdk", &c.JDK, 25, 25, 25, 11)
	often(t, "workers", &c.Workers, 1, 3, 4, 8)
	often(t, "nodes", &c.NUMA.Nodes, 2, 3, 4)
	seldom(t, "page size", &c.NUMA.PageSize, units.KiB, 4*c.Heap.RegionSize)
	// At real rates a tiny heap is marked in an instant, and no marking would span a pause.
	c.Cost.AllocationRate = 20 * c.Heap.Size
	c.Cost.MarkRate = c.Cost.AllocationRate * oneOf[units.Bytes](t, "mark rate", 8, 2, 32, 1000) / 4
	often(t, "copy rate", &c.Cost.CopyRate, c.Cost.AllocationRate, 8*c.Cost.AllocationRate)
	seldom(t, "fixed pause", &c.Cost.Pause, 0, 20)
}

func drawEden(t *rapid.T, c *balanced.Config, geometry heap.Config) {
	size, r := geometry.Size, geometry.RegionSize
	often(t, "eden", &c.EdenSize, size/8, 2*r, size/2, size/16)
	seldom(t, "eden", &c.EdenSize, 3*size/4, size)
	often(t, "adaptive eden", &c.AdaptiveEden, true)
	often(t, "pause target", &c.PauseTarget, 1, 10)
	seldom(t, "least eden", &c.MinEdenSize, r, size/4)
	seldom(t, "most eden", &c.MaxEdenSize, size/2, size)
	seldom(t, "copy forward", &c.CopyForward, false)
	often(t, "least buffer", &c.MinPLABSize, 100, r/4, 8, r)
	seldom(t, "most buffer", &c.MaxPLABSize, r, 4*r)
}

func drawResizing(t *rapid.T, c *balanced.ResizeConfig, geometry *heap.Config) {
	often(t, "initial size", &geometry.InitialSize, geometry.Size/4, 2*geometry.RegionSize, geometry.Size/2)
	often(t, "resizing", c,
		balanced.ResizeConfig{MinFreePercent: 5, MaxFreePercent: 20, MinGCPercent: 30, MaxGCPercent: 60},
		balanced.ResizeConfig{}, balanced.ResizeConfig{MinFreePercent: 100, MaxFreePercent: 100, MaxGCPercent: 100})
}

func drawSelection(t *rapid.T, c *balanced.Config) {
	c.MaxAge = oneOf(t, "maximum age", 5, 3, 8, c.MaxAge, 4, 14, 2, 1)
	often(t, "nursery age", &c.NurseryMaxAge, 0, 0, 2)
	seldom(t, "dynamic selection", &c.DynamicSelection, false)
	budgets := []collectionset.Budget{{Regions: 2}, {Percent: 50}, {Regions: 1}, {Percent: 200}, {Regions: 100}}
	c.Budget = oneOf(t, "budget", append(budgets, c.Budget)...)
	often(t, "core-sample budget", &c.CoreSampleBudget, budgets...)
	seldom(t, "fragmentation target", &c.FragmentationTargetPercent, 0, 50, 100)
	often(t, "defragmentation threshold", &c.DefragmentThresholdPercent, 10, 1, 40, 100)
}

func drawGlobalMark(t *rapid.T, c *balanced.Config) {
	mark := &c.GlobalMark
	seldom(t, "partials to a mark", &mark.RatioPartial, 2, 3)
	if mark.RatioPartial == 1 {
		seldom(t, "marks to a partial", &mark.RatioMark, 2, 4)
	}
	often(t, "intermission", &mark.Intermission, 0, 1, 4)
	often(t, "increment", &mark.Increment, 1, 0.01, 5)
	seldom(t, "headroom", &mark.HeadroomPercent, 0, 50, 100)
	seldom(t, "global mark", &mark.Enabled, false)
	often(t, "concurrent mark", &mark.Concurrent, false)
	often(t, "remembered-set limit", &c.RememberedSet.Limit, 1, 2, 4, 16)
	seldom(t, "remembered-set size", &c.RememberedSet.Size, 1, 2)
	seldom(t, "stable regions", &c.RememberedSet.StableRegions, false)
}

func drawYoung(t *rapid.T, c *g1.Config, geometry heap.Config) {
	size := geometry.Size
	often(t, "young size", &c.YoungSize, size/4, size/8, size/2, geometry.RegionSize, size)
	seldom(t, "least young size", &c.MinYoungSize, size/8, size/2)
	seldom(t, "most young size", &c.MaxYoungSize, size/4, size)
	seldom(t, "new ratio", &c.NewRatio, 1, 3, 8)
	often(t, "pause target", &c.PauseTarget, 10, 1, 30)
	seldom(t, "reserve", &c.ReservePercent, 0, 50)
	seldom(t, "confidence", &c.ConfidencePercent, 1, 100)
	often(t, "preventive pauses", &c.PreventiveGC, false)
	often(t, "survivor ratio", &c.SurvivorRatio, 2, 1, 100)
	seldom(t, "survivor target", &c.TargetSurvivorPercent, 0, 100)
	often(t, "tenuring threshold", &c.MaxTenuringThreshold, 1, 0, 2, 16)
}

func drawOld(t *rapid.T, c *g1.Config) {
	often(t, "IHOP", &c.IHOPPercent, 15, 0, 30, 100)
	seldom(t, "adaptive IHOP", &c.AdaptiveIHOP, false)
	often(t, "IHOP samples", &c.IHOPSamples, 1)
	seldom(t, "mixed live", &c.MixedLivePercent, 100, 30, 0)
	often(t, "heap waste", &c.HeapWastePercent, 0, 0, 20)
	often(t, "mixed count", &c.MixedCountTarget, 2, 1, 0)
	seldom(t, "mixed most", &c.MixedMaxPercent, 0, 100)
	seldom(t, "retain live", &c.RetainLivePercent, 100, 0)
	seldom(t, "dead ratio", &c.DeadPercent, 0, 50, 100)
	seldom(t, "eager reclaim", &c.EagerReclaim, false)
	seldom(t, "eager-reclaim limit", &c.EagerReclaimLimit, 1, 1000)
}

func drawPLAB(t *rapid.T, c *plab.Config) {
	often(t, "young buffer", &c.YoungSize, 32, 8, 101)
	often(t, "old buffer", &c.OldSize, 32, 8, 101)
	seldom(t, "least buffer", &c.MinSize, 8, 100)
	often(t, "resize", &c.Resize, false)
	often(t, "buffer waste", &c.BufferWastePercent, 50, 100, 0)
	seldom(t, "target waste", &c.TargetWastePercent, 1, 100)
	seldom(t, "last occupancy", &c.LastOccupancyPercent, 1, 99)
	seldom(t, "weight", &c.WeightPercent, 0, 100)
}
