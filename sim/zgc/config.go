package zgc

import (
	"cmp"
	"math"
	"math/bits"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// Config is ZGC's own settings. Start from [DefaultConfig]. The yaml tags are the keys of its block, and the
// manual says what each does.
type Config struct {
	SoftMaxSize    units.Bytes `yaml:"soft_max_size"`
	Workers        int         `yaml:"workers"`
	YoungWorkers   int         `yaml:"young_workers"`
	OldWorkers     int         `yaml:"old_workers"`
	DynamicWorkers bool        `yaml:"dynamic_workers"`

	YoungGarbagePercent  float64 `yaml:"young_garbage_percent"`
	OldGarbagePercent    float64 `yaml:"old_garbage_percent"`
	TenuringThreshold    int     `yaml:"tenuring_threshold"`
	MaxTenuringThreshold int     `yaml:"max_tenuring_threshold"`
	MediumPageRange      bool    `yaml:"medium_page_range"`

	SpikeTolerance float64 `yaml:"spike_tolerance"`
	Proactive      bool    `yaml:"proactive"`
	MinorInterval  Seconds `yaml:"minor_interval_s"`
	MajorInterval  Seconds `yaml:"major_interval_s"`
	IntervalsOnly  bool    `yaml:"intervals_only"`
	Uncommit       bool    `yaml:"uncommit"`
	UncommitDelay  Seconds `yaml:"uncommit_delay_s"`

	// Each policy that is nil is HotSpot's own rule.
	Selector Selector `yaml:"-"`
	Director Director `yaml:"-"`
}

// Seconds is a time as ZGC's flags give it.
type Seconds float64

func (s Seconds) millis() units.Millis { return units.Millis(s * 1000) }

// computed is the value of a tenuring threshold that ZGC works out itself.
const computed = -1

// DefaultConfig returns HotSpot's defaults.
func DefaultConfig() Config {
	return Config{
		DynamicWorkers: true, YoungGarbagePercent: 25, OldGarbagePercent: 5,
		TenuringThreshold: computed, MaxTenuringThreshold: computed, MediumPageRange: true,
		SpikeTolerance: 2, Proactive: true, Uncommit: true, UncommitDelay: 300,
	}
}

const (
	// smallPageSize is ZGranuleSize. A scenario may set another as its region size, and all pages scale with it.
	smallPageSize = 2 * units.MiB
	// fewestPages is what a heap too small for a JVM is cut into.
	fewestPages = 32
	// A medium page is the heap over heapPerMediumPage, and at most largestMediumPage small ones (ZPageSizeMediumMax).
	// Larger ones waste less at their ends, and take more of a small heap.
	heapPerMediumPage, largestMediumPage = 32, 16
	// mediumRange is how many times smaller a medium page may be where memory is short (ZPageSizeMediumMin).
	mediumRange = 8
	// Each worker needs so many processors, and so many small pages in the heap (ZHeuristics::nconcurrent_workers).
	processorsPerWorker, pagesPerWorker = 4, 50
	// oldestAge is that of the last survivor pages (ZPageAge::survivor14), which any threshold promotes.
	oldestAge region.Age = 14
)

// sizes is what ZGC works out at its start.
type sizes struct {
	page, max, softMax, headroom units.Bytes
	pages                        heap.Pages
	// workers is the most for both generations together, and the two others for each.
	workers, youngWorkers, oldWorkers int
	maxThreshold                      region.Age
}

// pageSize returns the size of a small page for a heap that has not been given one.
func pageSize(geometry heap.Config) units.Bytes {
	if geometry.Size >= 4*smallPageSize {
		return smallPageSize
	}
	return geometry.Divided(fewestPages).RegionSize
}

func (c Config) resolve(shared sim.Config) sizes {
	page, processors := shared.Heap.RegionSize, max(1, shared.Processors)
	pages := int(shared.Heap.Size / page)
	s := sizes{page: page, max: shared.Heap.Size, softMax: min(cmp.Or(c.SoftMaxSize, shared.Heap.Size), shared.Heap.Size)}

	s.pages.Areas = 1
	if float64(pages)*c.OldGarbagePercent/100 >= float64(processors) {
		s.pages.Areas = processors
	}
	if medium := min(pages/heapPerMediumPage, largestMediumPage); medium > 1 {
		s.pages.Medium = 1 << (bits.Len(uint(medium)) - 1)
	}
	if s.pages.LeastMedium = s.pages.Medium; c.MediumPageRange && shared.JDK != 21 {
		s.pages.LeastMedium = s.pages.Medium / mediumRange
	}

	byMachine := (processors + processorsPerWorker - 1) / processorsPerWorker
	s.workers = cmp.Or(c.Workers, max(1, min(byMachine, pages/pagesPerWorker), c.YoungWorkers, c.OldWorkers))
	s.youngWorkers, s.oldWorkers = cmp.Or(c.YoungWorkers, s.workers), cmp.Or(c.OldWorkers, s.workers)
	if !c.DynamicWorkers {
		s.youngWorkers = cmp.Or(c.YoungWorkers, max(1, s.workers*9/10))
		s.oldWorkers = cmp.Or(c.OldWorkers, max(1, s.workers-s.youngWorkers))
	}

	// Each age may leave a page of each class partly filled, which must not come to more than a collection leaves.
	s.headroom = units.Bytes(s.workers+s.pages.Medium) * page
	if s.maxThreshold = region.Age(c.MaxTenuringThreshold); c.MaxTenuringThreshold == computed {
		ages := math.Ceil(float64(s.max) * c.YoungGarbagePercent / 100 / float64(s.headroom))
		s.maxThreshold = region.Age(min(ages, float64(oldestAge+1)))
	}
	return s
}
