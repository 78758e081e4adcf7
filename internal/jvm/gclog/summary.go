package gclog

import (
	"math"
	"slices"

	"github.com/regionsim/regionsim/internal/observe/report"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// kinds are G1's pauses, in the order in which they are reported.
var kinds = []sim.PauseKind{sim.Young, sim.Mixed, sim.Remark, sim.Cleanup, sim.Full}

// Summary sums a log up. Its keys are those of a simulated run's summary where both have the
// figure, and a figure that the log does not support is left out.
type Summary struct {
	Version   int      `json:"version"`
	Collector string   `json:"collector"`
	Files     []string `json:"files"`
	JDK       string   `json:"jdk,omitempty"`
	Runs      int      `json:"jvm_runs"`
	// Heap is the most that was committed at any pause.
	Heap       units.Bytes `json:"heap_bytes"`
	RegionSize units.Bytes `json:"region_bytes,omitempty"`

	Pauses             map[sim.PauseKind]int    `json:"pauses"`
	PauseTimes         map[sim.PauseKind]Spread `json:"pause_times"`
	Causes             map[string]int           `json:"causes"`
	Spread                                      // of all pauses
	ConcurrentCycles   int                      `json:"concurrent_cycles"`
	EvacuationFailures int                      `json:"evacuation_failures"`
	// Measured is the time from the start of the first pause to the end of the last.
	Measured  units.Millis `json:"measured_ms,omitempty"`
	GCPercent float64      `json:"gc_percent,omitempty"`

	// Allocated goes by the heap's occupancy, which counts unused ends of buffers and stops at the last pause.
	Allocated units.Bytes  `json:"bytes_allocated"`
	Survived  *units.Bytes `json:"survivor_bytes,omitempty"`
	Promoted  units.Bytes  `json:"promoted_bytes"`
	OldMoved  *units.Bytes `json:"old_moved_bytes,omitempty"`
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
		Version: report.Version, Collector: "g1", Files: l.Files, JDK: jvm.Version, Runs: len(l.Runs), RegionSize: jvm.RegionSize,
		ConcurrentCycles: l.ConcurrentCycles, Unread: l.Unread, Unfinished: l.Unfinished,
	}
	var pauses []Pause
	var live []LiveSample
	for _, run := range l.Runs {
		pauses, live = append(pauses, run.Pauses...), append(live, afterStartUp(run.LiveSamples())...)
	}
	s.addPauses(pauses)
	s.addBytes(pauses)
	s.addRates(pauses)
	s.LiveSet = liveSetOf(live, pauses)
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
		if p.EvacuationFailed {
			s.EvacuationFailures++
		}
	}
	for _, kind := range kinds {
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

func (s *Summary) addBytes(pauses []Pause) {
	var survived, oldMoved units.Bytes
	evacuations, from := 0, map[Basis]int{}
	for i := range pauses {
		p := &pauses[i]
		s.Allocated += p.Allocated
		if !p.Evacuates() {
			continue
		}
		evacuations++
		from[p.Basis]++
		survived += p.Survived
		if p.Kind == sim.Young {
			s.Promoted += p.Promoted
		} else {
			oldMoved += p.Promoted
		}
	}
	s.Promoted = max(0, s.Promoted)
	s.Estimated = []string{"bytes_allocated"}
	if from[FromPLABs] < evacuations {
		s.Estimated = append(s.Estimated, "promoted_bytes")
	}
	// A pause or two at the cut of a file may have lost its details.
	if 2*from[FromPLABs] >= evacuations {
		s.OldMoved = &oldMoved
	}
	if 2*from[FromHeap] <= evacuations {
		s.Survived = &survived
		if from[FromHeap]+from[FromSpaces] > 0 {
			s.Estimated = append(s.Estimated, "survivor_bytes")
		}
	}
}

func (s *Summary) addRates(pauses []Pause) {
	s.AllocationRate = AllocationRate(pauses)
	if s.AllocationRate == 0 {
		return
	}
	s.PromotionRate = units.Bytes(float64(s.AllocationRate) * float64(s.Promoted) / float64(s.Allocated))
	s.Measured = s.Total
	for i := range pauses {
		s.Measured += pauses[i].Mutator
	}
	s.Measured = tidy(s.Measured)
	s.GCPercent = 100 * float64(s.Total/s.Measured)
}

// AllocationRate returns the bytes allocated in each second between the pauses, or 0 if the log has
// no times or too few pauses.
func AllocationRate(pauses []Pause) units.Bytes {
	var allocated units.Bytes
	var mutator units.Millis
	for i := range pauses {
		if p := &pauses[i]; p.Follows && p.Timed {
			allocated, mutator = allocated+p.Allocated, mutator+p.Mutator
		}
	}
	if mutator < 1 {
		return 0
	}
	return units.Bytes(1000 * float64(allocated) / float64(mutator))
}

// afterStartUp drops the samples that are far earlier than the last, such as the full collections
// that a growing metaspace brings on.
func afterStartUp(samples []LiveSample) []LiveSample {
	for len(samples) > 0 && samples[0].Clock < samples[len(samples)-1].Clock/20 {
		samples = samples[1:]
	}
	return samples
}

func liveSetOf(samples []LiveSample, pauses []Pause) *LiveSet {
	after := map[sim.PauseKind][]units.Bytes{}
	for _, sample := range samples {
		kind := sim.Mixed
		if sample.Exact {
			kind = sim.Full
		}
		after[kind] = append(after[kind], sample.Bytes)
	}
	for i := range pauses {
		if p := &pauses[i]; p.Kind == sim.Young && p.Committed > 0 {
			after[sim.Young] = append(after[sim.Young], p.Heap.After)
		}
	}
	for _, kind := range []sim.PauseKind{sim.Full, sim.Mixed, sim.Young} {
		if sizes := after[kind]; len(sizes) > 0 {
			slices.Sort(sizes)
			return &LiveSet{Median: sizes[len(sizes)/2], Peak: sizes[len(sizes)-1], After: kind, Samples: len(sizes)}
		}
	}
	return nil
}
