package sim

import (
	"math"

	"github.com/regionsim/regionsim/internal/setting"
	"github.com/regionsim/regionsim/units"
)

// CostModel turns work into time. The mutator runs at AllocationRate, and a pause takes
//
//	Pause + (regions*Region + copied/CopyRate + copiedObjects*ObjectNanos + marked/MarkRate
//		+ markedObjects*MarkObjectNanos + references*ReferenceNanos + cards*CardNanos
//		+ refills*RefillNanos + touched/TouchRate) / workers
//
// Rates are in bytes a second.
type CostModel struct {
	// Calibrated says that the costs were drawn from a real log.
	Calibrated bool `yaml:"calibrated"`
	// CalibratedFor is the collector that wrote that log. Empty is the one that runs.
	CalibratedFor string `yaml:"calibrated_for"`
	// AllocationRate is how fast the mutator allocates, all threads together.
	AllocationRate units.Bytes `yaml:"allocation_rate"`
	// MarkRate is how fast one worker marks.
	MarkRate units.Bytes `yaml:"mark_rate"`
	// CopyRate is how fast one worker copies.
	CopyRate units.Bytes `yaml:"copy_rate"`
	// Pause is the fixed cost of stopping the world.
	Pause units.Millis `yaml:"pause_ms"`
	// Region is the cost of each region collected or swept.
	Region units.Millis `yaml:"region_ms"`
	// ObjectNanos is the cost of each object copied, besides that of its bytes.
	ObjectNanos float64 `yaml:"object_ns"`
	// MarkObjectNanos is the cost of each object marked, besides that of its bytes.
	MarkObjectNanos float64 `yaml:"mark_object_ns"`
	// ReferenceNanos is the cost of each reference slot, null or not, in an object that is copied or marked.
	ReferenceNanos float64 `yaml:"reference_ns"`
	// CardNanos is the cost of each remembered card scanned.
	CardNanos float64 `yaml:"card_ns"`
	// BarrierNanos is the cost of each store through the write barrier. It counts as GC work, and
	// makes neither a pause nor the mutator longer.
	BarrierNanos float64 `yaml:"barrier_ns"`
	// LoadBarrierPercent is what a load barrier adds to the mutator's time, under a collector that has one.
	// No workload has its loads, so the default is the figure that ZGC's authors give.
	LoadBarrierPercent float64 `yaml:"load_barrier_percent"`
	// RefillNanos is the cost of each trip from a worker's buffer to the shared region: for a new buffer,
	// or for one object.
	RefillNanos float64 `yaml:"refill_ns"`
	// TouchRate is how fast a worker gets pages that have never been used. Zero
	// makes them free, as with AlwaysPreTouch.
	TouchRate units.Bytes `yaml:"touch_rate"`
	// MarkingCPUs is the processors that G1's concurrent marking gets. It is below 1
	// on a machine whose processors are all busy. Zero is 1.
	MarkingCPUs float64 `yaml:"marking_cpus"`
	// MarkRoots is what each of ZGC's young markings costs besides its objects: stacks, classes and compiled code.
	// WeakRoots is the same for an old collection: weak roots, class unloading and remapping.
	MarkRoots units.Millis `yaml:"mark_roots_ms"`
	WeakRoots units.Millis `yaml:"weak_roots_ms"`
	// Startup is the time that the mutator loses to class loading and compiling. Half of it is gone
	// when StartupSize has been allocated.
	Startup     units.Millis `yaml:"startup_ms"`
	StartupSize units.Bytes  `yaml:"startup_size"`
	// JitterPercent is how much real pauses vary about the cost of their work, as a standard deviation.
	// Simulated pauses do not, but G1 pads its forecasts as if they did, and so does ZGC those of its cycles.
	JitterPercent float64 `yaml:"jitter_percent"`
	// Outliers are the rare pauses that take far longer than their work explains.
	Outliers []Outlier `yaml:"outliers"`
}

// Outlier delays one pause in so many, of any kind. It stands for what the model lacks, such as reference
// processing or a busy machine.
type Outlier struct {
	Every int          `yaml:"every"`
	Delay units.Millis `yaml:"delay_ms"`
}

// delay returns what outliers add to a pause, counted from 0. Each falls in the middle of its period, so
// that a run has the nearest whole number of them. They are set one pause apart, so that two of one period
// do not fall together.
func (c CostModel) delay(pause int) (delay units.Millis) {
	for i, outlier := range c.Outliers {
		if pause%outlier.Every == (outlier.Every/2+i)%outlier.Every {
			delay = max(delay, outlier.Delay)
		}
	}
	return delay
}

// Work is what a pause did, in the terms that the cost model prices.
type Work struct {
	// CopiedBytes and CopiedObjects were moved, by evacuation or by compaction.
	CopiedBytes   units.Bytes `json:"copied_bytes"`
	CopiedObjects int64       `json:"copied_objects"`
	// MarkedBytes and MarkedObjects were traced and left in place.
	MarkedBytes   units.Bytes `json:"marked_bytes"`
	MarkedObjects int64       `json:"marked_objects"`
	// References is the slots of all those objects. A collector leaves it and MarkedObjects to the [VM], which
	// has them from the heap.
	References int64 `json:"references"`
	// Regions were collected or swept.
	Regions int `json:"regions"`
	// Cards is the remembered cards scanned.
	Cards int64 `json:"cards"`
	// Refills is the trips from a buffer to the shared region. The PLAB counters report them.
	Refills int `json:"-"`
	// TouchedBytes is the memory that was copied into and had never been used.
	TouchedBytes units.Bytes `json:"-"`
}

// Like returns the work with marked objects and references in proportion to its bytes, as a sample has them.
// If the sample has marked nothing, what it copied stands in.
func (w Work) Like(sample Work) Work {
	share := func(n int64, part, whole units.Bytes) int64 {
		return int64(math.Round(float64(n) * (float64(part) / float64(max(1, whole)))))
	}
	w.MarkedObjects = share(sample.MarkedObjects, w.MarkedBytes, sample.MarkedBytes)
	if sample.MarkedBytes == 0 {
		w.MarkedObjects = share(sample.CopiedObjects, w.MarkedBytes, sample.CopiedBytes)
	}
	w.References = share(sample.References, w.CopiedBytes+w.MarkedBytes, sample.CopiedBytes+sample.MarkedBytes)
	return w
}

// PauseTime returns the length of a pause in which the workers share the given work.
func (c CostModel) PauseTime(work Work, workers int) units.Millis {
	return c.Pause + c.WorkTime(work)/units.Millis(max(1, workers))
}

// WorkTime returns how long one thread takes for the given work.
func (c CostModel) WorkTime(work Work) units.Millis {
	// Each product is rounded on its own, so that fused multiply-add cannot change the sum.
	nanos := float64(float64(work.CopiedObjects)*c.ObjectNanos) + float64(float64(work.Cards)*c.CardNanos) +
		float64(float64(work.Refills)*c.RefillNanos) + float64(float64(work.MarkedObjects)*c.MarkObjectNanos) +
		float64(float64(work.References)*c.ReferenceNanos)
	parallel := units.Millis(units.Millis(work.Regions)*c.Region) + timeAt(c.CopyRate, work.CopiedBytes) +
		timeAt(c.MarkRate, work.MarkedBytes) + units.Millis(nanos/1e6)
	if c.TouchRate > 0 {
		parallel += timeAt(c.TouchRate, work.TouchedBytes)
	}
	return parallel
}

// cpuTime is a pause as one worker would have taken it, and the work beside the mutator before it.
func (c CostModel) cpuTime(p *Pause) units.Millis {
	return c.PauseTime(p.Work, 1) + p.ConcurrentCPU + c.barrierTime(p.BarrierStores)
}

func (c CostModel) barrierTime(stores int64) units.Millis {
	return units.Millis(float64(stores) * c.BarrierNanos / 1e6)
}

// MutatorTime returns how long the mutator takes to allocate its first so many bytes.
func (c CostModel) MutatorTime(allocated units.Bytes) units.Millis {
	lost := float64(c.Startup) * float64(allocated) / float64(max(1, allocated+c.StartupSize))
	return timeAt(c.AllocationRate, allocated) + units.Millis(lost)
}

func timeAt(rate, bytes units.Bytes) units.Millis {
	return units.Millis(1000 * float64(bytes) / float64(max(1, rate)))
}

func (c CostModel) check(check *setting.Checker) {
	const fastest, longest = 1024 * units.TiB, 1_000_000
	setting.Between(check, "cost.allocation_rate", c.AllocationRate, 1, fastest)
	setting.Between(check, "cost.mark_rate", c.MarkRate, 1, fastest)
	setting.Between(check, "cost.copy_rate", c.CopyRate, 1, fastest)
	setting.Between(check, "cost.pause_ms", c.Pause, 0, longest)
	setting.Between(check, "cost.region_ms", c.Region, 0, longest)
	setting.Between(check, "cost.object_ns", c.ObjectNanos, 0, longest)
	setting.Between(check, "cost.mark_object_ns", c.MarkObjectNanos, 0, longest)
	setting.Between(check, "cost.reference_ns", c.ReferenceNanos, 0, longest)
	setting.Between(check, "cost.card_ns", c.CardNanos, 0, longest)
	setting.Between(check, "cost.barrier_ns", c.BarrierNanos, 0, longest)
	setting.Between(check, "cost.load_barrier_percent", c.LoadBarrierPercent, 0, 100)
	setting.Between(check, "cost.refill_ns", c.RefillNanos, 0, longest)
	setting.Between(check, "cost.touch_rate", c.TouchRate, 0, fastest)
	setting.Between(check, "cost.marking_cpus", c.MarkingCPUs, 0, MaxWorkers)
	setting.Between(check, "cost.mark_roots_ms", c.MarkRoots, 0, longest)
	setting.Between(check, "cost.weak_roots_ms", c.WeakRoots, 0, longest)
	setting.Between(check, "cost.startup_ms", c.Startup, 0, setting.MaxMillis)
	check.Size("cost.startup_size", c.StartupSize)
	setting.Between(check, "cost.jitter_percent", c.JitterPercent, 0, 100)
	for _, outlier := range c.Outliers {
		setting.Between(check, "cost.outliers.every", outlier.Every, 1, math.MaxInt32)
		setting.Between(check, "cost.outliers.delay_ms", outlier.Delay, 0, setting.MaxMillis)
	}
}
