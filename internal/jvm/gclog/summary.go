package gclog

import (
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
	Collector string   `json:"collector"`
	Files     []string `json:"files"`
	JDK       string   `json:"jdk,omitempty"`
	// OpenJ9 is the build that the log names.
	OpenJ9 string `json:"openj9,omitempty"`
	Runs   int    `json:"jvm_runs"`
	// Heap and PeakCommitted are both the most that was committed at any pause.
	Heap          units.Bytes `json:"heap_bytes,omitempty"`
	PeakCommitted units.Bytes `json:"peak_committed_bytes,omitempty"`
	RegionSize    units.Bytes `json:"region_bytes,omitempty"`

	Pauses             map[sim.PauseKind]int    `json:"pauses"`
	PauseTimes         map[sim.PauseKind]Spread `json:"pause_times"`
	Causes             map[string]int           `json:"causes"`
	Spread                                      // of all pauses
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

// LiveSet is the heap's occupancy after the most thorough kind of pause in the log. After any but
// a full collection it is an upper bound.
type LiveSet struct {
	Median units.Bytes   `json:"median_bytes"`
	Peak   units.Bytes   `json:"peak_bytes"`
	After  sim.PauseKind `json:"after"`
	// Samples is how many pauses the figures rest on.
	Samples int `json:"samples"`
}

// Summary sums up all runs of the log.
func (l *Log) Summary() Summary {
	jvm := l.Longest().JVM
	s := Summary{
		Version: report.Version, Collector: l.Collector.Name, Files: l.Files, Runs: len(l.Runs), RegionSize: jvm.RegionSize,
		ConcurrentCycles: l.ConcurrentCycles, Unread: l.Unread, Unfinished: l.Unfinished, Estimated: []string{}, collector: l.Collector,
	}
	var pauses []Pause
	var live []LiveSample
	for _, run := range l.Runs {
		pauses, live = append(pauses, run.Pauses...), append(live, afterStartUp(run.LiveSamples())...)
	}
	s.addPauses(pauses)
	if l.Collector == Balanced {
		s.OpenJ9, s.Unsatisfied = jvm.Version, l.UnsatisfiedAllocations
		s.addBalanced(pauses)
	} else {
		s.JDK = jvm.Version
		s.addHotSpot(pauses)
	}
	s.PeakCommitted = s.Heap
	s.addRates(pauses)
	s.LiveSet = l.Collector.liveSetOf(live, pauses)
	table := LifeTableOf(pauses)
	for age, step := range table {
		if step.Met > 0 {
			s.Survival = table[:age+1]
		}
	}
	return s
}

func (s *Summary) addPauses(pauses []Pause) {
	s.Pauses, s.PauseTimes, s.Causes = map[sim.PauseKind]int{}, map[sim.PauseKind]Spread{}, map[string]int{}
	byKind := map[sim.PauseKind][]units.Millis{}
	var all []units.Millis
	for i := range pauses {
		p := &pauses[i]
		byKind[p.Kind], all = append(byKind[p.Kind], p.Duration), append(all, p.Duration)
		s.Heap = max(s.Heap, p.Committed)
		if p.Cause != "" {
			s.Causes[p.Cause]++
		}
	}
	for _, kind := range s.collector.Kinds {
		s.Pauses[kind], s.PauseTimes[kind] = len(byKind[kind]), spreadOf(byKind[kind])
	}
	s.Spread = spreadOf(all)
}

func spreadOf(lengths []units.Millis) Spread {
	slices.Sort(lengths)
	var total units.Millis
	for _, length := range lengths {
		total += length
	}
	at := func(percent float64) units.Millis { return tidy(report.Percentile(lengths, percent)) }
	return Spread{Total: tidy(total), P50: at(50), P90: at(90), P99: at(99), Max: at(100)}
}

// tidy rounds to the nanosecond, which drops the noise of binary fractions and nothing that a log holds.
func tidy(t units.Millis) units.Millis { return units.Millis(math.Round(float64(t)*1e6) / 1e6) }

func (s *Summary) addHotSpot(pauses []Pause) {
	var allocated, survived, promoted, oldMoved units.Bytes
	evacuations, failures, from := 0, 0, map[Basis]int{}
	for i := range pauses {
		p := &pauses[i]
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
		if p.Kind == sim.Young {
			promoted += p.Promoted
		} else {
			oldMoved += p.Promoted
		}
	}
	promoted = max(0, promoted)
	if hasSizes(pauses) {
		s.Allocated, s.Estimated = &allocated, append(s.Estimated, "bytes_allocated")
	}
	if s.Allocated != nil && showsPromotion(pauses) {
		s.Promoted = &promoted
	}
	if s.Promoted != nil && from[Exact] < evacuations {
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
		if from[FromHeap]+from[FromSpaces] > 0 {
			s.Estimated = append(s.Estimated, "survivor_bytes")
		}
	}
}

// hasSizes reports whether most collections give the heap's occupancy. JDK 8's remark never does.
func hasSizes(pauses []Pause) bool {
	sized, unsized := 0, 0
	for i := range pauses {
		if p := &pauses[i]; p.Committed > 0 {
			sized++
		} else if p.Kind != sim.Remark {
			unsized++
		}
	}
	return sized > 0 && sized >= unsized
}

// showsPromotion is false if there are young pauses, and none has its spaces or follows another.
func showsPromotion(pauses []Pause) bool {
	young := false
	for i := range pauses {
		if p := &pauses[i]; p.Kind == sim.Young {
			if p.Basis > FromHeap || p.Follows && i > 0 && pauses[i-1].Kind == sim.Young {
				return true
			}
			young = true
		}
	}
	return !young
}

func (s *Summary) addRates(pauses []Pause) {
	if s.Allocated != nil || s.collector == Balanced { // its rate rests only on the pauses that have the figure
		s.AllocationRate = AllocationRate(pauses)
	}
	if s.AllocationRate > 0 && s.Promoted != nil {
		s.PromotionRate = units.Bytes(float64(s.AllocationRate) * float64(*s.Promoted) / float64(*s.Allocated))
	}
	var mutator units.Millis
	for i := range pauses {
		mutator += pauses[i].Mutator
	}
	if mutator < 1 {
		return
	}
	s.Measured = tidy(s.Total + mutator)
	s.GCPercent = 100 * float64(s.Total/s.Measured)
}

// AllocationRate returns the bytes allocated in each second between the pauses, or 0 if the log has
// no times or too few pauses.
func AllocationRate(pauses []Pause) units.Bytes {
	var allocated units.Bytes
	var mutator, elapsed units.Millis
	whole := false // the log has all the time since the last pause that stated its allocation
	for i := range pauses {
		p := &pauses[i]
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

// afterStartUp drops the samples that are far earlier than the last, such as the full collections
// that a growing metaspace brings on.
func afterStartUp(samples []LiveSample) []LiveSample {
	for len(samples) > 0 && samples[0].Clock < samples[len(samples)-1].Clock/StartUpShare {
		samples = samples[1:]
	}
	return samples
}

func (c *Collector) liveSetOf(samples []LiveSample, pauses []Pause) *LiveSet {
	after := map[sim.PauseKind][]units.Bytes{}
	for _, sample := range samples {
		kind := c.Reclaiming
		if sample.Exact {
			kind = c.Full
		}
		after[kind] = append(after[kind], sample.Bytes)
	}
	for i := range pauses {
		if p := &pauses[i]; p.IsYoung() && p.Committed > 0 {
			after[c.Young] = append(after[c.Young], p.Heap.After)
		}
	}
	for _, kind := range []sim.PauseKind{c.Full, c.Reclaiming, c.Young} {
		if sizes := after[kind]; len(sizes) > 0 {
			slices.Sort(sizes)
			return &LiveSet{Median: sizes[len(sizes)/2], Peak: sizes[len(sizes)-1], After: kind, Samples: len(sizes)}
		}
	}
	return nil
}
