package report

import (
	"math"
	"slices"

	"github.com/regionsim/regionsim/plab"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// Options says what a [Meter] measures.
type Options struct {
	// Warmup is the allocation, from the start of the run, that the figures leave out.
	Warmup units.Bytes
	// Census measures floating garbage, at the price of tracing the whole heap at every pause.
	Census bool
}

// Run is what a [Meter] asks of the simulator when the run is over.
type Run interface {
	Summary() sim.Summary
	Now() units.Millis
	Regions(sim.Detail) []sim.RegionState
}

// Meter observes a run and makes its [Summary].
type Meter struct {
	config  sim.Config
	options Options

	warmupPause  units.Millis
	pauses       []Span
	traced       units.Bytes
	peakRegions  int
	plabs        plab.Stats
	floating     units.Bytes
	peakFloating units.Bytes
	numa         *sim.NUMAStats
}

// NewMeter returns a meter for a run with the given resolved settings.
func NewMeter(config sim.Config, options Options) *Meter {
	return &Meter{config: config, options: options}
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
	m.numa = p.NUMA
	if p.Clock < m.options.Warmup {
		m.warmupPause += p.Duration
		return nil
	}
	m.pauses = append(m.pauses, Span{Start: p.Start, Length: p.Duration})
	m.traced += p.Traced()
	m.peakRegions = max(m.peakRegions, regionsInUse(p.RegionsBefore), regionsInUse(p.RegionsAfter))
	m.plabs.Add(p.PLABs())
	m.floating += p.FloatingGarbage
	m.peakFloating = max(m.peakFloating, p.FloatingGarbage)
	return nil
}

// Summary returns the summary of the run so far.
func (m *Meter) Summary(run Run) Summary {
	s := Summary{Version: Version, Summary: run.Summary()}
	s.HeapSize, s.RegionSize, s.Warmup = m.config.Heap.Size, m.config.Heap.RegionSize, m.options.Warmup
	if s.Warmup > 0 {
		s.MarkCons = ratio(m.traced, s.BytesAllocated-s.Warmup)
	}
	start := m.config.Cost.MutatorTime(s.Warmup) + m.warmupPause
	s.Timeline = Timeline{Start: min(start, run.Now()), End: run.Now(), Pauses: m.pauses}
	s.setTimes(s.Timeline)

	final := map[region.Kind]int{}
	for _, state := range run.Regions(0) {
		final[state.Kind]++
	}
	s.PeakFootprint = units.Bytes(max(m.peakRegions, regionsInUse(final))) * s.RegionSize
	s.PLABWaste, s.PLABWastePercent, s.Padding = m.plabs.Waste(), 100*m.plabs.WasteShare(), m.plabs.Padding
	if m.options.Census {
		s.MeanFloatingGarbage = new(m.floating / units.Bytes(max(1, len(m.pauses))))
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

func (f *Figures) setTimes(t Timeline) {
	lengths := make([]units.Millis, len(t.Pauses))
	for i, pause := range t.Pauses {
		lengths[i] = pause.Length
		f.MeasuredPause += pause.Length
	}
	slices.Sort(lengths)
	f.Measured = t.End - t.Start
	f.GCPercent = 100 * ratio(f.MeasuredPause, f.Measured)
	f.PauseP50, f.PauseP90 = Percentile(lengths, 50), Percentile(lengths, 90)
	f.PauseP99, f.PauseMax = Percentile(lengths, 99), Percentile(lengths, 100)
	f.MMU10, f.MMU100, f.MMU1000 = t.MMU(10), t.MMU(100), t.MMU(1000)
	f.BMU10, f.BMU100, f.BMU1000 = t.BMU(10), t.BMU(100), t.BMU(1000)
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
