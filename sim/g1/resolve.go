package g1

import (
	"cmp"
	"fmt"

	spec "github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/internal/setting"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/survivor"
	"github.com/regionsim/regionsim/units"
)

// resolve checks the settings and fills in those that depend on the heap or the JDK.
func (c Config) resolve(shared sim.Config) (Config, error) {
	if err := spec.CheckRanges("g1", settings(), c); err != nil {
		return c, err
	}
	var check setting.Checker
	c.checkSizes(&check)
	c.checkPLAB(&check, shared)

	if c.YoungSize != 0 {
		c.MinYoungSize, c.MaxYoungSize = c.YoungSize, c.YoungSize
	}
	c.PauseInterval = cmp.Or(c.PauseInterval, c.PauseTarget+1)
	jdk := rulesOf(shared.JDK)
	c.PreventiveGC = c.PreventiveGC && jdk.preventivePauses
	c.EagerReclaimLimit = cmp.Or(c.EagerReclaimLimit, jdk.eagerLimit(int(max(1, shared.Heap.RegionSize/units.MiB))))
	return c, check.Err()
}

// Warnings returns what is worth knowing about the settings before a run.
func (c Config) Warnings(shared sim.Config) []string {
	young := cmp.Or(c.YoungSize, c.MinYoungSize)
	if young <= shared.Heap.Size {
		return nil
	}
	return []string{fmt.Sprintf(
		"a young generation of %s is larger than the heap of %s; as in the JVM, eden takes whatever is free",
		young.Rounded(), shared.Heap.Size.Rounded())}
}

func (c Config) checkSizes(check *setting.Checker) {
	check.Size("g1.young_size", c.YoungSize)
	check.Size("g1.min_young_size", c.MinYoungSize)
	check.Size("g1.max_young_size", c.MaxYoungSize)
	check.Size("g1.min_heap_size", c.MinHeapSize)
	setting.NotAbove(check, "g1.min_free_percent", c.MinFreePercent, "g1.max_free_percent", c.MaxFreePercent)
	setting.NotAbove(check, "g1.min_young_percent", c.MinYoungPercent, "g1.max_young_percent", c.MaxYoungPercent)
	check.That(c.PauseInterval == 0 || c.PauseInterval > c.PauseTarget && c.PauseInterval <= 2*setting.MaxMillis,
		"g1.pause_interval_ms", "%v must be above g1.pause_target_ms, which is %v, and at most %d",
		c.PauseInterval, c.PauseTarget, 2*setting.MaxMillis)
}

func (c Config) checkPLAB(check *setting.Checker, shared sim.Config) {
	// HotSpot refuses a buffer above half a region. Below its smallest region, buffers shrink to fit.
	largest := (max(shared.Heap.RegionSize, minRegionSize) / 2).Words()
	const smallest = 8
	setting.Between(check, "g1.plab.young_size", c.PLAB.YoungSize, smallest, largest)
	setting.Between(check, "g1.plab.old_size", c.PLAB.OldSize, smallest, largest)
	setting.Between(check, "g1.plab.min_size", c.PLAB.MinSize, units.Word, largest.Bytes())
}

// neverTenure is the threshold that no age reaches.
const neverTenure = survivor.MaxAge + 1

// sigma is the share of its deviation that pads a prediction.
func (c Config) sigma(jdk int) float64 {
	if rulesOf(jdk).confidenceIsTrust {
		return float64(100-c.ConfidencePercent) / 100
	}
	return float64(c.ConfidencePercent) / 100
}
