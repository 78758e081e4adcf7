package report

import (
	"math"
	"slices"

	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/plab"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// Options says what a [Meter] measures.
type Options struct {
	// Collector gives the traits of each kind of pause, and the words for the summary's text.
	Collector collector.Definition
	// Warmup is the allocation, from the start of the run, that the figures leave out.
	Warmup units.Bytes
	// Census measures floating garbage, at the price of tracing the whole heap at every pause.
	Census bool
	// Absent names the figures that the run cannot know, which its summary leaves out.
	Absent []string
	// NoPointers leaves out the cards, barrier stores and overflowed sets, of summaries and single pauses.
	NoPointers bool
	// Links is for a recording with pointers. It adds the dead survivors, and leaves out the barrier stores.
	Links bool
	// Sampled is set for a recording, which does not know how its dead objects lie among the live ones.
	Sampled bool
	// Machine is the one that a JVM's ergonomics saw, or nil.
	Machine *Machine
	// Costs says where the run's times come from.
	Costs CostSource
}

// Run is what a [Meter] asks of the simulator when the run is over.
type Run interface {
	Summary() sim.Summary
	Now() units.Millis
	Regions(sim.Detail) []sim.RegionState
	Committed() (initial, now units.Bytes)
	SincePause() sim.Interval
}

// Meter observes a run and makes its [Summary].
type Meter struct {
	config  sim.Config
	options Options

	// totals has the figures that a meter counts over the whole run.
	totals               Summary
	sawPLAB, sawStranded bool
	numa                 *sim.NUMAStats

	// warmup has the simulator's totals for the pauses of the warm-up.
	warmup sim.Summary

	// warmupDelay is what the program lost during it, besides those pauses.
	warmupDelay units.Millis

	pauses        []Span
	between       intervals
	peakCommitted units.Bytes
	traced        units.Bytes
	peakRegions   int
	plabs         plab.Stats
	floating      units.Bytes
	peakFloating  units.Bytes
	// exhausted adds up the heap's size at each pause that was not asked for, and stranded its unusable part.
	stranded, exhausted units.Bytes
}

// NewMeter returns a meter for a run with the given resolved settings.
func NewMeter(config sim.Config, options Options) *Meter {
	return &Meter{config: config, options: options}
}

// Attach returns a meter that observes a simulator whose run has not begun.
func Attach(simulator *sim.Simulator, options Options) *Meter {
	meter := NewMeter(simulator.Config(), options)
	simulator.Observe(meter.Observe, meter.Detail())
	return meter
}

// Detail returns what [Meter.Observe] needs.
func (m *Meter) Detail() sim.Detail {
	if m.options.Census {
		return sim.Census
	}
	return 0
}

// Observe is a [sim.Observer].
func (m *Meter) Observe(p *sim.Pause) error {
	m.countTotals(p)
	if p.Clock < m.options.Warmup {
		m.countWarmup(p)
		return nil
	}
	m.peakCommitted = max(m.peakCommitted, p.CommittedBefore, p.CommittedAfter)
	m.pauses = append(m.pauses, Span{Start: p.Start, Length: p.Duration})
	m.between.add(p.Since, p.Start-m.start())
	m.traced += p.Traced()
	m.peakRegions = max(m.peakRegions, regionsInUse(p.RegionsBefore), regionsInUse(p.RegionsAfter))
	m.plabs.Add(p.PLABs())
	if p.Cause != sim.CauseExplicit {
		m.stranded, m.exhausted = m.stranded+p.Stranded, m.exhausted+p.CommittedBefore
	}
	m.floating += p.FloatingGarbage
	m.peakFloating = max(m.peakFloating, p.FloatingGarbage)
	return nil
}

func (m *Meter) countTotals(p *sim.Pause) {
	m.numa = p.NUMA
	m.sawPLAB = m.sawPLAB || p.SurvivorPLAB != nil || p.OldPLAB != nil
	m.sawStranded = m.sawStranded || p.Stranded > 0
	m.totals.PauseCount++
	m.totals.compacted += p.Copied.Compacted
	m.totals.CopiedBytes += p.Work.CopiedBytes
	m.totals.countPhases(p.Since)
	m.totals.DeadSurvivors += p.DeadSurvivors
	m.totals.OverflowedSets += OverflowedSets(p)
	if m.options.Collector.Kind(p.Kind).Has(collector.WholeHeap) {
		m.totals.WholeHeapPauses++
	}
	if p.Tenuring != nil {
		m.totals.PromotedEarly += p.Tenuring.Overflow
	}
	if p.OldPLAB != nil {
		m.totals.DirectToOld += p.OldPLAB.DirectAllocated
	}
}

func (m *Meter) countWarmup(p *sim.Pause) {
	m.warmup.TotalPause += p.Duration
	m.warmup.GCCPU += p.CPU
	m.warmup.ConcurrentMarked += p.ConcurrentMarked
	m.warmup.CardsScanned += p.Work.Cards
	m.warmup.BarrierStores += p.BarrierStores
	m.warmupDelay += p.Since.Delay
	for _, phase := range p.Since.Phases {
		m.warmup.CardsScanned += phase.Work.Cards
	}
}

// start returns the time at which the warm-up ends.
func (m *Meter) start() units.Millis {
	return m.config.Cost.MutatorTime(m.options.Warmup) + m.warmup.TotalPause + m.warmupDelay
}

// leaveOutWarmup changes those of the simulator's totals that are figures of the time after it. Work
// beside the mutator belongs to the pause that follows it.
func (m *Meter) leaveOutWarmup(s *Summary, tail sim.Interval) {
	traced := m.traced
	for _, phase := range tail.Phases {
		traced += phase.Work.MarkedBytes + phase.Work.CopiedBytes
	}
	s.MarkCons = ratio(traced, s.BytesAllocated-s.Warmup)
	s.PeakCommitted = max(m.peakCommitted, s.FinalCommitted)
	s.GCCPU -= m.warmup.GCCPU
	s.ConcurrentMarked -= m.warmup.ConcurrentMarked
	s.CardsScanned -= m.warmup.CardsScanned
	s.BarrierStores -= m.warmup.BarrierStores
	if s.endedInWarmup() {
		s.GCCPU, s.BarrierStores = 0, 0
	}
}

// Summary returns the summary of the run so far.
func (m *Meter) Summary(run Run) Summary {
	s := m.totals
	s.Version, s.Summary, s.definition = Version, run.Summary(), m.options.Collector
	s.HeapSize, s.RegionSize, s.Warmup = m.config.Heap.Size, m.config.Heap.RegionSize, m.options.Warmup
	tail, between := run.SincePause(), m.between
	between.stalls = slices.Clone(between.stalls)
	between.add(tail, run.Now()-m.start())
	s.countPhases(tail)
	m.measureHeap(&s, run, between)
	if s.Warmup > 0 {
		m.leaveOutWarmup(&s, tail)
	}
	s.Timeline = Timeline{Start: min(m.start(), run.Now()), End: run.Now(), Pauses: m.pauses, Stalls: between.stalls}
	s.setTimes(s.Timeline)

	// A collector that has evacuated nothing yet may well have buffers.
	s.hasPLABs = m.sawPLAB || s.SurvivorBytes+s.PromotedBytes == 0 &&
		len(s.definition.PauseKinds(collector.Evacuates)) > 0
	s.PLABWaste, s.PLABWastePercent, s.Padding = m.plabs.Waste(), 100*m.plabs.WasteShare(), m.plabs.Padding
	s.FragmentationPercent = 100 * ratio(m.stranded, m.exhausted)
	s.absent = m.absent(s)
	if m.options.Census && len(m.pauses) > 0 {
		s.MeanFloatingGarbage = new(m.floating / units.Bytes(len(m.pauses)))
		s.PeakFloatingGarbage = new(m.peakFloating)
	}
	if m.numa != nil {
		s.NUMAPlacementPercent = new(m.numa.Placement.Total().Percent())
		if locality := m.numa.WorkerLocality.Total(); locality.Requests > 0 {
			s.NUMALocalityPercent = new(locality.Percent())
		}
	}
	return s
}

func (m *Meter) measureHeap(s *Summary, run Run, between intervals) {
	final := map[region.Kind]int{}
	for _, state := range run.Regions(0) {
		final[state.Kind]++
	}
	// The regions of spaces that are counted in bytes may be partly filled, and add up to more than the heap.
	s.PeakFootprint = min(units.Bytes(max(m.peakRegions, regionsInUse(final)))*s.RegionSize, s.PeakCommitted)
	s.PeakFootprint, s.MeanFootprint = max(s.PeakFootprint, between.peakFootprint), between.meanFootprint()
	s.Machine, s.Costs = m.options.Machine, m.options.Costs
	s.initialSize, s.FinalCommitted = run.Committed()
	if m.config.Heap.InitialSize == 0 {
		s.initialSize = 0
	}
}

// initialSize returns the size at which a heap starts, or 0 if it does not resize.
func initialSize(c heap.Config) units.Bytes {
	if c.InitialSize == 0 {
		return 0
	}
	return units.Bytes(c.InitialRegions()) * c.RegionSize
}

func (s *Summary) setTimes(t Timeline) {
	lengths := make([]units.Millis, len(t.Pauses))
	for i, pause := range t.Pauses {
		lengths[i] = pause.Length
		s.MeasuredPause += pause.Length
	}
	slices.Sort(lengths)
	s.Measured = t.End - t.Start
	var stopped units.Millis
	for _, stop := range t.Stops() {
		stopped, s.LongestStop = stopped+stop.Length, max(s.LongestStop, stop.Length)
	}
	s.GCPercent = 100 * ratio(stopped, s.Measured)
	s.PauseP50, s.PauseP90 = Percentile(lengths, 50), Percentile(lengths, 90)
	s.PauseP99, s.PauseMax = Percentile(lengths, 99), Percentile(lengths, 100)
	s.MMU10, s.MMU100, s.MMU1000 = t.MMU(10), t.MMU(100), t.MMU(1000)
	s.BMU10, s.BMU100, s.BMU1000 = t.BMU(10), t.BMU(100), t.BMU(1000)
}

// Percentile returns the shortest of the sorted pauses that the given percentage of them do not
// exceed (the nearest rank), or 0 when there are none.
func Percentile(sorted []units.Millis, percent float64) units.Millis {
	if len(sorted) == 0 {
		return 0
	}
	rank := int(math.Ceil(percent * float64(len(sorted)) / 100))
	return sorted[min(max(rank, 1), len(sorted))-1]
}

func regionsInUse(counts map[region.Kind]int) int {
	total := 0
	for kind, count := range counts {
		if kind != region.Free {
			total += count
		}
	}
	return total
}

func ratio[T units.Bytes | units.Millis](part, whole T) float64 {
	if whole <= 0 {
		return 0
	}
	return float64(part) / float64(whole)
}
