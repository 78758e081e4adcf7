package gclog

import (
	"iter"
	"math"
	"slices"

	"github.com/regionsim/regionsim/internal/observe/report"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// Summary sums a log up. Its keys are those of a simulated run's summary where both have the
// figure, and a figure that the log does not support is left out.
type Summary struct {
	Version   int      `json:"version"`
	Collector string   `json:"collector,omitempty"`
	Files     []string `json:"files"`
	JDK       string   `json:"jdk,omitempty"`
	// OpenJ9 is the build that the log names.
	OpenJ9 string `json:"openj9,omitempty"`
	Runs   int    `json:"jvm_runs"`
	// Outcome is set only for a log that shows an allocation that failed.
	Outcome sim.Outcome `json:"outcome,omitempty"`
	// Machine has the same keys as in a run's summary.
	Machine Machine `json:"machine,omitzero"`
	// Heap and PeakCommitted are both the most that was committed at any pause, and MaxHeap is its limit.
	Heap          units.Bytes `json:"heap_bytes,omitempty"`
	PeakCommitted units.Bytes `json:"peak_committed_bytes,omitempty"`
	MaxHeap       units.Bytes `json:"heap_limit_bytes,omitempty"`
	RegionSize    units.Bytes `json:"region_bytes,omitempty"`

	// The figures of pauses are absent from a plain log of ZGC.
	Pauses             map[sim.PauseKind]int    `json:"pauses,omitempty"`
	PauseTimes         map[sim.PauseKind]Spread `json:"pause_times,omitempty"`
	Causes             map[string]int           `json:"causes"`
	*Spread                                     // of all pauses
	ConcurrentCycles   int                      `json:"concurrent_cycles"`
	EvacuationFailures *int                     `json:"evacuation_failures,omitempty"`
	// Measured is the time from the start of the first pause to the end of the last.
	Measured  units.Millis `json:"measured_ms,omitempty"`
	GCPercent float64      `json:"gc_percent,omitempty"`

	// Allocated stops at the last pause. For HotSpot it goes by the heap's occupancy, which counts
	// unused ends of buffers.
	Allocated *units.Bytes `json:"bytes_allocated,omitempty"`
	Survived  *units.Bytes `json:"survivor_bytes,omitempty"`
	Promoted  *units.Bytes `json:"promoted_bytes,omitempty"`
	OldMoved  *units.Bytes `json:"old_moved_bytes,omitempty"`
	BalancedSummary
	*ZGCSummary
	// The rates are bytes for each second between pauses.
	AllocationRate units.Bytes `json:"allocation_rate,omitempty"`
	PromotionRate  units.Bytes `json:"promotion_rate,omitempty"`
	// Survival is indexed by age, where eden is 0.
	Survival []Step   `json:"survival_by_age,omitempty"`
	LiveSet  *LiveSet `json:"live_set,omitempty"`
	// Estimated lists the keys above that the log gives only roughly.
	Estimated []string `json:"estimated"`

	Unread     int `json:"unrecognised_pause_lines"`
	Unfinished int `json:"unfinished_pauses"`

	collector *Collector
}

// Spread is the lengths of some pauses.
type Spread struct {
	Total units.Millis `json:"total_pause_ms"`
	P50   units.Millis `json:"pause_p50_ms"`
	P90   units.Millis `json:"pause_p90_ms"`
	P99   units.Millis `json:"pause_p99_ms"`
	Max   units.Millis `json:"pause_max_ms"`
}

// Summary sums up all runs of the log.
func (l *Log) Summary() Summary {
	jvm := l.Longest().JVM
	s := Summary{
		Version: report.Version, Collector: l.Collector.Name, Files: l.Files, Runs: len(l.Runs),
		Machine: jvm.Machine, RegionSize: jvm.RegionSize,
		ConcurrentCycles: l.ConcurrentCycles, Unread: l.Unread, Unfinished: l.Unfinished,
		Estimated: []string{}, collector: l.Collector,
	}
	if l.RanOutOfMemory() {
		s.Outcome = sim.OutOfMemory
	}
	s.addPauses(l)
	for _, run := range l.Runs {
		s.MaxHeap = max(s.MaxHeap, run.JVM.MaxHeap)
	}
	if l.Collector == ZGC {
		s.JDK = jvm.Version
		s.addZGC(l)
		return s
	}
	for _, run := range l.Runs {
		s.Heap = max(s.Heap, run.peakCommitted(l.Collector))
	}
	s.PeakCommitted = s.Heap
	if l.Collector == Balanced {
		s.OpenJ9, s.Unsatisfied = jvm.Version, l.UnsatisfiedAllocations
		s.addBalanced(l.pauses())
	} else {
		s.JDK = jvm.Version
		// Parallel's spaces count the unused ends of its buffers too.
		s.addHotSpot(l.pauses(), l.Collector == Parallel && !jvm.Simulated)
	}
	s.addRates(l.pauses())
	s.LiveSet = l.liveSet()
	s.Survival = lifeTableOf(l.pauses()).seen()
	return s
}

func (s *Summary) addPauses(l *Log) {
	s.Pauses, s.PauseTimes, s.Causes = map[sim.PauseKind]int{}, map[sim.PauseKind]Spread{}, map[string]int{}
	lengths := make([]units.Millis, 0, l.pauseCount())
	for _, kind := range s.collector.Kinds {
		from := len(lengths)
		for p := range l.pauses() {
			if p.Kind == kind {
				lengths = append(lengths, p.Duration)
			}
		}
		if s.Pauses[kind] = len(lengths) - from; s.Pauses[kind] > 0 {
			s.PauseTimes[kind] = spreadOf(lengths[from:])
		}
	}
	s.Spread = new(spreadOf(lengths))
	for p := range l.pauses() {
		if p.Cause != "" {
			s.Causes[p.Cause]++
		}
	}
}

func spreadOf(lengths []units.Millis) Spread {
	slices.Sort(lengths)
	var total units.Millis
	for _, length := range lengths {
		total += length
	}
	at := func(percent float64) units.Millis { return toNanosecond(report.Percentile(lengths, percent)) }
	return Spread{Total: toNanosecond(total), P50: at(50), P90: at(90), P99: at(99), Max: at(100)}
}

// toNanosecond rounds away the noise of binary fractions, and nothing that a log holds.
func toNanosecond(t units.Millis) units.Millis { return units.Millis(math.Round(float64(t)*1e6) / 1e6) }

func (s *Summary) addHotSpot(pauses iter.Seq[*Pause], withWaste bool) {
	var allocated, survived, promoted, oldMoved units.Bytes
	evacuations, failures, from := 0, 0, map[Basis]int{}
	for p := range pauses {
		allocated += p.Allocated
		if p.EvacuationFailed {
			failures++
		}
		if !p.Evacuates() {
			continue
		}
		evacuations++
		from[p.Basis]++
		survived += p.Survived
		switch {
		case p.Kind != sim.Young:
			oldMoved += p.Promoted
		case p.Basis > FromHeap:
			promoted += p.Promoted
		}
	}
	if hasSizes(pauses) {
		s.Allocated, s.Estimated = &allocated, append(s.Estimated, "bytes_allocated")
	}
	if s.Allocated != nil && showsPromotion(pauses) {
		s.Promoted = &promoted
	}
	if s.Promoted != nil && (from[Exact] < evacuations || withWaste) {
		s.Estimated = append(s.Estimated, "promoted_bytes")
	}
	// A pause or two at the cut of a file may have lost its details.
	if s.collector == G1 && 2*from[Exact] >= evacuations {
		s.OldMoved = &oldMoved
	}
	// Only the details show a promotion failure.
	if s.collector == G1 || failures > 0 || 2*from[FromHeap] <= evacuations {
		s.EvacuationFailures = &failures
	}
	if 2*from[FromHeap] <= evacuations {
		s.Survived = &survived
		if from[FromHeap]+from[FromSpaces] > 0 || withWaste {
			s.Estimated = append(s.Estimated, "survivor_bytes")
		}
	}
}

// hasSizes reports whether most collections give the heap's occupancy. JDK 8's remark never does.
func hasSizes(pauses iter.Seq[*Pause]) bool {
	sized, unsized := 0, 0
	for p := range pauses {
		if p.Committed > 0 {
			sized++
		} else if p.Kind != sim.Remark {
			unsized++
		}
	}
	return sized > 0 && sized >= unsized
}

func showsPromotion(pauses iter.Seq[*Pause]) bool {
	young, shown := 0, 0
	for p := range pauses {
		if p.Kind != sim.Young {
			continue
		}
		if young++; p.Basis > FromHeap {
			shown++
		}
	}
	return 2*shown >= young
}

func (s *Summary) addRates(pauses iter.Seq[*Pause]) {
	if s.Allocated != nil || s.collector == Balanced { // its rate rests only on the pauses that have the figure
		s.AllocationRate = allocationRate(pauses)
	}
	if s.AllocationRate > 0 && s.Promoted != nil {
		s.PromotionRate = units.Bytes(float64(s.AllocationRate) * float64(*s.Promoted) / float64(*s.Allocated))
	}
	var mutator units.Millis
	for p := range pauses {
		mutator += p.Mutator
	}
	if mutator < 1 {
		return
	}
	s.Measured = toNanosecond(s.Total + mutator)
	s.GCPercent = 100 * float64(s.Total/s.Measured)
}

// AllocationRate returns the bytes allocated in each second between the pauses, or 0 if the log has
// no times or too few pauses.
func AllocationRate(pauses []Pause) units.Bytes { return allocationRate(each(pauses)) }

func allocationRate(pauses iter.Seq[*Pause]) units.Bytes {
	var allocated units.Bytes
	var mutator, elapsed units.Millis
	whole := false // the log has all the time since the last pause that stated its allocation
	for p := range pauses {
		whole, elapsed = whole && p.Follows && p.Timed, elapsed+p.Mutator
		if p.Kind == sim.MarkIncrement { // the next collection states it
			continue
		}
		if whole && !p.AllocationUnread {
			allocated, mutator = allocated+p.Allocated, mutator+elapsed
		}
		whole, elapsed = true, 0
	}
	if mutator < 1 {
		return 0
	}
	return units.Bytes(1000 * float64(allocated) / float64(mutator))
}
