package gclog

import (
	"fmt"
	"slices"

	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/units"
)

// ZGCSummary is the part of a [Summary] that only ZGC's log has.
type ZGCSummary struct {
	// MinorCycles and MajorCycles ran to their end. UnfinishedCycles were aborted, or the log ends in them.
	MinorCycles      int `json:"minor_cycles"`
	MajorCycles      int `json:"major_cycles"`
	UnfinishedCycles int `json:"unfinished_cycles"`
	// CycleTimes has the lengths of the "minor" and "major" cycles.
	CycleTimes map[string]Lengths `json:"cycle_times"`

	// StallTime is summed over the threads. Both leave out relocation stalls.
	AllocationStalls    int          `json:"allocation_stalls"`
	StallTime           units.Millis `json:"stall_ms"`
	RelocationStalls    int          `json:"relocation_stalls"`
	RelocationStallTime units.Millis `json:"relocation_stall_ms"`

	// LongestStop is the longest that any thread was paused or stalled. Stalls that overlap are one stop.
	LongestStop units.Millis `json:"longest_stop_ms"`

	// The utilisations, like [Summary.GCPercent], count the time in which any thread was paused or stalled.
	MMU10   *float64 `json:"mmu_10ms,omitempty"`
	MMU100  *float64 `json:"mmu_100ms,omitempty"`
	MMU1000 *float64 `json:"mmu_1000ms,omitempty"`

	SoftMaxHeap   units.Bytes `json:"soft_heap_limit_bytes,omitempty"`
	PeakFootprint units.Bytes `json:"peak_footprint_bytes,omitempty"`

	stalls [2]Spread // for allocation, and for relocation
}

// Lengths is a [Spread] of something other than pauses.
type Lengths struct {
	Total units.Millis `json:"total_ms"`
	P50   units.Millis `json:"p50_ms"`
	P90   units.Millis `json:"p90_ms"`
	P99   units.Millis `json:"p99_ms"`
	Max   units.Millis `json:"max_ms"`
}

// The kinds of cycle. They also say what a [LiveSet] was measured after.
const (
	minorCycle = "minor"
	majorCycle = "major"
)

// Kind returns "minor" or "major".
func (c *Cycle) Kind() string {
	if c.Major {
		return majorCycle
	}
	return minorCycle
}

func (s *Summary) addZGC(l *Log) {
	s.ZGCSummary = &ZGCSummary{CycleTimes: map[string]Lengths{}, SoftMaxHeap: l.Longest().JVM.SoftMaxHeap}
	if l.pauseCount() == 0 { // a plain log does not show them
		s.Pauses, s.PauseTimes, s.Spread = nil, nil, nil
	}
	s.addCycles(l.Runs)
	s.addStalls(l.Runs)
	s.addHeldTime(l.Runs)
	s.addRelocated(l.Runs)

	var edens []Eden
	for _, run := range l.Runs {
		edens = append(edens, run.Edens()...)
	}
	s.addEdens(edens)
	if s.LiveSet = zLiveSet(l.Runs); len(edens) == 0 {
		s.addOccupancy(l.Runs)
	}
}

func (s *Summary) addCycles(runs []Run) {
	lengths := map[string][]units.Millis{}
	for _, run := range runs {
		for i := range run.Cycles {
			c := &run.Cycles[i]
			if !c.Ended {
				s.UnfinishedCycles++
				continue
			}
			s.Causes[c.Cause]++
			lengths[c.Kind()] = append(lengths[c.Kind()], c.Duration)
		}
	}
	for kind, all := range lengths {
		s.CycleTimes[kind] = Lengths(spreadOf(all))
	}
	s.MinorCycles, s.MajorCycles = len(lengths[minorCycle]), len(lengths[majorCycle])
	s.ConcurrentCycles = s.MinorCycles + s.MajorCycles
}

func (s *Summary) addStalls(runs []Run) {
	var allocation, relocation []units.Millis
	for _, run := range runs {
		for _, stall := range run.Stalls {
			if stall.Relocation {
				relocation = append(relocation, stall.Duration)
			} else {
				allocation = append(allocation, stall.Duration)
			}
		}
	}
	s.stalls = [2]Spread{spreadOf(allocation), spreadOf(relocation)}
	s.AllocationStalls, s.StallTime = len(allocation), s.stalls[0].Total
	if s.LongestStop = max(s.stalls[0].Max, s.stalls[1].Max); s.Spread != nil {
		s.LongestStop = max(s.LongestStop, s.Max)
	}
	s.RelocationStalls, s.RelocationStallTime = len(relocation), s.stalls[1].Total
}

func (s *Summary) addHeldTime(runs []Run) {
	var held, measured units.Millis
	mmu10, mmu100, mmu1000 := 1.0, 1.0, 1.0
	for _, run := range runs {
		timeline := run.Timeline()
		measured += timeline.End - timeline.Start
		for _, span := range timeline.Stops() {
			held, s.LongestStop = held+span.Length, max(s.LongestStop, toNanosecond(span.Length))
		}
		mmu10, mmu100 = min(mmu10, timeline.MMU(10)), min(mmu100, timeline.MMU(100))
		mmu1000 = min(mmu1000, timeline.MMU(1000))
	}
	if measured < 1 {
		return
	}
	s.Measured, s.GCPercent = toNanosecond(measured), 100*float64(held/measured)
	s.MMU10, s.MMU100, s.MMU1000 = &mmu10, &mmu100, &mmu1000
	if s.Spread == nil {
		s.Estimated = append(s.Estimated,
			"gc_percent", "mmu_10ms", "mmu_100ms", "mmu_1000ms", "longest_stop_ms")
	}
}

func (s *Summary) addRelocated(runs []Run) {
	var survived, promoted, oldMoved units.Bytes
	sized, simulated := false, true
	for _, run := range runs {
		simulated = simulated && run.JVM.Simulated
		for _, c := range run.Collections() {
			if !c.Sized {
				continue
			}
			sized, s.Heap, s.PeakFootprint = true, max(s.Heap, c.Committed), max(s.PeakFootprint, c.Fullest)
			if c.Old {
				oldMoved += c.Compacted
			} else {
				survived, promoted = survived+c.Compacted, promoted+c.Promoted
			}
		}
	}
	if !sized {
		return
	}
	s.PeakCommitted, s.Survived, s.Promoted, s.OldMoved = s.Heap, &survived, &promoted, &oldMoved
	if !simulated {
		s.Estimated = append(s.Estimated, "survivor_bytes", "promoted_bytes", "old_moved_bytes")
	}
}

func (s *Summary) addEdens(edens []Eden) {
	var allocated units.Bytes
	for _, eden := range edens {
		allocated += eden.Eden
	}
	if allocated == 0 {
		return
	}
	s.Allocated, s.Estimated = &allocated, append(s.Estimated, "bytes_allocated")
	s.AllocationRate = EdenRate(edens)
	s.PromotionRate = units.Bytes(float64(s.AllocationRate) * float64(*s.Promoted) / float64(allocated))
	s.Survival = zLifeTable(edens).seen()
}

// zLifeTable follows the live bytes of each age from one young collection to the next. It loses sight
// of what is promoted.
func zLifeTable(edens []Eden) LifeTable {
	var table LifeTable
	for _, eden := range edens {
		if eden.Ages == nil {
			continue
		}
		table[0].Met += eden.Eden
		table[0].Survived += eden.Ages[0]
		if eden.Before == nil || eden.Before.Ages == nil {
			continue
		}
		for age := range min(int(eden.Before.Threshold), MaxAge) {
			met := eden.Before.Ages[age]
			table[age+1].Met += met
			table[age+1].Survived += min(met, eden.Ages[age+1])
		}
	}
	return table
}

// zLiveSet goes by what major cycles marked, unless the heap went on to hold half as much again as
// it ever did before the last of them.
func zLiveSet(runs []Run) *LiveSet {
	var marked, bounds []units.Bytes
	outgrown := false
	for _, run := range runs {
		levels := ZLiveLevels(run.Edens())
		settled := settledMajors(levels)
		outgrown = outgrown || len(settled) == 0 && slices.ContainsFunc(levels, isExact)
		marked = append(marked, settled...)
		for _, level := range levels {
			bounds = append(bounds, level.Bytes)
		}
	}
	if len(marked) > 0 {
		return liveSetOf(marked, majorCycle, false)
	}
	if len(bounds) > 0 {
		return liveSetOf(bounds, minorCycle, outgrown)
	}
	return nil
}

// addOccupancy bounds the live set of a plain log by what its major cycles left in the heap.
func (s *Summary) addOccupancy(runs []Run) {
	var left []units.Bytes
	for _, run := range runs {
		for i := range run.Cycles {
			if c := &run.Cycles[i]; c.Major && c.Ended {
				left = append(left, c.Heap.After)
			}
		}
	}
	if len(left) > 0 {
		s.LiveSet, s.Estimated = liveSetOf(left, majorCycle, false), append(s.Estimated, "live_set")
	}
}

func isExact(level LiveSample) bool { return level.Exact }

// settledMajors returns what the major cycles after start-up marked, if that speaks for the run.
func settledMajors(levels []LiveSample) (marked []units.Bytes) {
	var before, after, lastClock units.Bytes
	for _, level := range levels {
		if after = max(after, level.Bytes); level.Exact {
			before, lastClock = after, level.Clock
		}
	}
	if after > before+before/2 {
		return nil
	}
	for _, level := range levels {
		if level.Exact && level.Clock >= lastClock/StartUpShare {
			marked = append(marked, level.Bytes)
		}
	}
	return marked
}

// writeCycles writes the rows of the cycles and the stalls, below those of the pauses.
func (s Summary) writeCycles(write func(name string, count int, t Spread)) {
	write("allocation stall", s.AllocationStalls, s.stalls[0])
	if s.RelocationStalls > 0 {
		write("relocation stall", s.RelocationStalls, s.stalls[1])
	}
	for kind, count := range []int{s.MinorCycles, s.MajorCycles} {
		if name := [...]string{minorCycle, majorCycle}[kind]; count > 0 {
			write(name+" cycle", count, Spread(s.CycleTimes[name]))
		}
	}
}

func (s Summary) zgcLines() [][2]string {
	return [][2]string{
		{"No memory", s.outOfMemoryText()},
		{"Machine", s.machineText()},
		{"Time", s.heldText()},
		{"Utilisation", s.utilizationText()},
		{"Causes", s.causesText()},
		{"Allocated", s.sizeText("bytes_allocated", s.Allocated, rateText(s.AllocationRate))},
		{"Promoted", s.sizeText("promoted_bytes", s.Promoted, rateText(s.PromotionRate))},
		{"Also copied", s.relocatedText()},
		{"Live set", s.markedText()},
		{"Left out", s.leftOutText()},
	}
}

func (s Summary) heldText() string {
	if s.Measured == 0 {
		return "unknown, and so are the rates: that takes " + s.collector.timeNeeds
	}
	held := "paused or stalled"
	if s.Spread == nil {
		held = "stalled"
	}
	return fmt.Sprintf("%s from the first cycle to the last, %s of it with a thread %s",
		prose.Duration(s.Measured), prose.Percent(s.GCPercent/100), held)
}

func (s Summary) utilizationText() string {
	if s.MMU100 == nil {
		return ""
	}
	return fmt.Sprintf("%s in the worst 100 ms, %s in the worst second",
		prose.Percent(*s.MMU100), prose.Percent(*s.MMU1000))
}

func (s Summary) relocatedText() string {
	if s.OldMoved == nil {
		return ""
	}
	return s.sizeText("survivor_bytes", s.Survived,
		" within the young generation, "+s.OldMoved.Rounded()+" within the old")
}

func (s Summary) markedText() string {
	switch l := s.LiveSet; {
	case l == nil:
		return ""
	case s.about("live_set") != "":
		return fmt.Sprintf("at most %s (median after %s, with all that was allocated during them; peak %s)",
			l.Median.Rounded(), prose.Count(l.Samples, "major cycle"), l.Peak.Rounded())
	case l.After == majorCycle:
		return fmt.Sprintf("%s (median of %s; peak %s)", l.Median.Rounded(), prose.Count(l.Samples, "major cycle"),
			l.Peak.Rounded())
	case l.outgrown:
		return "at most " + l.Peak.Rounded() + " (old objects were last marked before the heap grew to that)"
	default:
		return "at most " + l.Peak.Rounded() + " (no major cycle shows how much of it is garbage)"
	}
}
