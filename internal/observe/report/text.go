package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/sim"
)

// textWidth is the most columns that a line of the summary takes.
const textWidth = 100

// WriteText writes the summary for a person to read.
func (s Summary) WriteText(w io.Writer) error {
	heap := s.HeapSize.Rounded() + " heap"
	if s.initialSize > 0 {
		heap = "heap of up to " + s.HeapSize.Rounded()
	}
	var out strings.Builder
	fmt.Fprintf(&out, "Summary: %s, %s in %s of %s, seed %d\n", cmp.Or(s.definition.Title, s.Collector), heap,
		prose.Count(int64(s.HeapSize/max(1, s.RegionSize)), "region"), s.RegionSize.Rounded(), s.Seed)
	for _, line := range append(s.totalLines(), s.figureLines()...) {
		if line.text != "" {
			out.WriteString(prose.Wrap(fmt.Sprintf("  %-18s", line.label), line.text, textWidth))
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}

var costTexts = map[CostSource]string{
	DefaultCosts:    "from default costs, not calibrated on a log",
	CalibratedCosts: "from costs calibrated on a log",
	CustomCosts:     "from costs of which some were set by hand",
	PacedCosts:      "from default costs, at the program's pace in another collector's log",
}

// textLine is left out if it has no text.
type textLine struct{ label, text string }

// say returns the words for a figure, or "" if the summary lacks it.
func (s Summary) say(figure, format string, args ...any) string {
	if !s.Has(figure) {
		return ""
	}
	return fmt.Sprintf(format, args...)
}

// join leaves out the parts that are empty.
func join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

func (s Summary) totalLines() []textLine {
	marking := ""
	if !s.definition.Concurrent && (s.definition.Cycle != "" || s.ConcurrentCycles > 0) {
		marking = prose.Count(s.ConcurrentCycles, cmp.Or(s.definition.Cycle, "marking cycle"))
	}
	failures := ""
	if s.EvacuationFailures > 0 {
		failures = s.say("evacuation_failures", "room ran out in %s (%s)",
			prose.Count(s.EvacuationFailures, "pause"), s.definition.Failure)
	}
	clairvoyant := ""
	if s.Clairvoyant {
		clairvoyant = "a policy knew the future, or what is alive, which no real collector can"
	}
	return []textLine{
		{"Machine", s.machineText()},
		{"Outcome", s.outcomeText()},
		{"Clairvoyant", clairvoyant},
		{"Times", costTexts[s.Costs]},
		{"Allocated", join(" in ",
			s.say("bytes_allocated", "%s", s.BytesAllocated.Rounded()),
			s.say("allocations", "%s", prose.Count(s.Allocations, "object")))},
		{"Still held", join(" in ",
			s.say("final_bytes", "%s", s.FinalBytes.Rounded()),
			s.say("final_objects", "%s", prose.Count(s.FinalObjects, "object")))},
		{"Pauses", s.pausesText()},
		{"Cycles", join(", ", s.say("minor_cycles", "%s minor", prose.Number(s.MinorCycles)),
			s.say("major_cycles", "%s major", prose.Number(s.MajorCycles)))},
		{"Stalls", s.stallsText()},
		{"Marking", s.say("concurrent_cycles", "%s", marking)},
		{"Copied", join("; ", s.copiedText(), s.uncopiedText(), failures)},
		{"Already dead", s.deadText()},
	}
}

func (s Summary) stallsText() string {
	switch {
	case s.AllocationStalls > 0:
		return join("; ", join(", ", s.say("allocation_stalls", "%s for memory", prose.Count(s.AllocationStalls, "wait")),
			s.say("stall_ms", "%s over all threads", prose.Duration(s.StallTime))),
			s.say("longest_stop_ms", "the longest stop was %s", prose.Duration(s.LongestStop)))
	case s.definition.Concurrent:
		return s.say("allocation_stalls", "none")
	}
	return ""
}

func (s Summary) deadText() string {
	if s.DeadSurvivors == 0 {
		return ""
	}
	return s.say("dead_survivor_bytes", "%s of the survivors, which dead old objects still led to (nepotism)",
		s.DeadSurvivors.Rounded())
}

func (s Summary) machineText() string {
	m := s.Machine
	if m == nil {
		return ""
	}
	text := m.Memory.Rounded() + ", " + prose.Count(m.Processors, "processor")
	if len(m.Assumed) > 0 {
		text += " (assumed: " + strings.Join(m.Assumed, ", ") + ")"
	}
	return text
}

func (s Summary) outcomeText() string {
	outcome := string(s.Outcome) + s.say("measured_ms", ", after %s of simulated time", prose.Duration(s.Timeline.End))
	if s.Outcome == sim.Interrupted {
		outcome += ", so these figures are partial"
	}
	return outcome
}

func (s Summary) pausesText() string {
	var counts []string
	for _, kind := range s.kinds() {
		counts = append(counts, s.say(kindPrefix+string(kind), "%s %s", prose.Number(s.Pauses[kind]), kind))
	}
	return join("; ", join(", ", counts...), s.say("total_pause_ms", "%s in all", prose.Duration(s.TotalPause)))
}

// copiedText names the destinations that the collector has, and any other that was used all the same.
func (s Summary) copiedText() string {
	has := func(traits collector.Traits) bool { return len(s.definition.PauseKinds(traits)) > 0 }
	survivors, compacted := s.SurvivorBytes.Rounded(), ""
	if s.compacted > 0 {
		compacted = s.say("copied_bytes", "%s by compaction", s.compacted.Rounded())
	}
	switch {
	case !s.Has("survivor_bytes") && !s.Has("promoted_bytes"):
		return s.say("copied_bytes", "%s in all", s.CopiedBytes.Rounded())
	case has(collector.Promotes) || s.PromotedBytes > 0 || s.MinorCycles > 0:
		return join(", ", s.say("survivor_bytes", "%s to survivor regions", survivors),
			s.say("promoted_bytes", "%s promoted", s.PromotedBytes.Rounded()), s.oldMovedText(), compacted)
	case has(collector.Evacuates) || s.SurvivorBytes+s.OldMovedBytes > 0:
		return join(", ", s.say("survivor_bytes", "%s of survivors", survivors), s.oldMovedText(), compacted)
	case s.CopiedBytes > 0:
		return s.say("copied_bytes", "%s by compaction", s.CopiedBytes.Rounded())
	}
	return "nothing"
}

// uncopiedText accounts for what the destinations got beyond the bytes that were copied.
func (s Summary) uncopiedText() string {
	excess := s.SurvivorBytes + s.PromotedBytes + s.OldMovedBytes + s.compacted - s.CopiedBytes
	switch {
	case excess <= 0 || !s.Has("survivor_bytes") || !s.Has("promoted_bytes"):
		return ""
	case s.Padding > 0:
		return s.say("copied_bytes", "%s of that is padding", excess.Rounded())
	}
	return s.say("copied_bytes", "%s of that stayed in place", excess.Rounded())
}

func (s Summary) oldMovedText() string {
	var movers []string
	for _, kind := range s.definition.PauseKinds(collector.MovesOld) {
		movers = append(movers, string(kind))
	}
	switch {
	case len(movers) > 0:
		return s.say("old_moved_bytes", "%s to old in %s pauses", s.OldMovedBytes.Rounded(), prose.List(movers))
	case s.OldMovedBytes > 0:
		return s.say("old_moved_bytes", "%s within the old generation", s.OldMovedBytes.Rounded())
	}
	return ""
}

func (s Summary) costText() string {
	return join("; ", s.say("gc_percent", "%s of the time", prose.Percent(s.GCPercent/100)),
		s.say("mark_cons", "mark/cons %.3f (bytes marked or copied per byte allocated)", s.MarkCons))
}

func (s Summary) workText() string {
	return join("; ", s.say("gc_cpu_ms", "%s of CPU", prose.Duration(s.GCCPU)), join(", ",
		s.say("concurrent_marked_bytes", "%s marked concurrently", s.ConcurrentMarked.Rounded()),
		s.say("cards_scanned", "%s scanned", prose.Count(s.CardsScanned, "card")),
		s.say("barrier_stores", "%s", prose.Count(s.BarrierStores, "barrier store"))))
}

func (s Summary) lengthText() string {
	return join(", ",
		s.say("pause_p50_ms", "median %s", prose.Duration(s.PauseP50)),
		s.say("pause_p90_ms", "p90 %s", prose.Duration(s.PauseP90)),
		s.say("pause_p99_ms", "p99 %s", prose.Duration(s.PauseP99)),
		s.say("pause_max_ms", "longest %s", prose.Duration(s.PauseMax)))
}

func (s Summary) utilizationText() string {
	return join(", ",
		s.say("mmu_10ms", "%s in the worst 10 ms", prose.Percent(s.MMU10)),
		s.say("mmu_100ms", "%s in the worst 100 ms", prose.Percent(s.MMU100)),
		s.say("mmu_1000ms", "%s in the worst second", prose.Percent(s.MMU1000)))
}

func (s Summary) heapText() string {
	return join("; ", join(" and ",
		s.say("peak_committed_bytes", "%s at most", s.PeakCommitted.Rounded()),
		s.say("final_committed_bytes", "%s at the end", s.FinalCommitted.Rounded())),
		"it started at "+s.initialSize.Rounded())
}

func (s Summary) footprintText() string {
	whole := "the heap"
	if s.initialSize > 0 {
		whole = "the heap at its largest"
	}
	share := ratio(s.PeakFootprint, cmp.Or(s.PeakCommitted, s.HeapSize))
	return join("; ",
		s.say("peak_footprint_bytes", "%s, %s of %s", s.PeakFootprint.Rounded(), prose.Percent(share), whole),
		s.say("mean_footprint_bytes", "%s on average", s.MeanFootprint.Rounded()))
}

func (s Summary) figureLines() []textLine {
	if s.Warmup > 0 && s.Warmup >= s.BytesAllocated {
		ended := fmt.Sprintf("the run ended within its %s, so nothing else was measured", s.Warmup.Rounded())
		return []textLine{{"Warm-up", ended}}
	}
	var lines []textLine
	add := func(when bool, label, text string) {
		if when {
			lines = append(lines, textLine{label, text})
		}
	}
	paused := len(s.Timeline.Pauses) > 0
	add(s.Warmup > 0, "Warm-up", fmt.Sprintf("the lines below leave out the first %s allocated", s.Warmup.Rounded()))
	add(true, "GC cost", s.costText())
	add(true, "GC work", s.workText())
	add(paused, "Pause length", s.lengthText())
	add(paused, "Mutator share", s.utilizationText())
	add(s.initialSize > 0, "Heap size", s.heapText())
	add(true, "Peak footprint", s.footprintText())
	add(paused && s.hasPLABs, "PLAB waste", s.say("plab_waste_bytes", "%s, %s of the space taken for copies",
		s.PLABWaste.Rounded(), prose.Percent(s.PLABWastePercent/100)))
	add(s.FragmentationPercent > 0, "Fragmentation", s.say("fragmentation_percent",
		"%s of the heap was empty but of no use when an average pause began",
		prose.Percent(s.FragmentationPercent/100)))
	add(s.Padding > 0, "Alignment",
		s.say("alignment_padding_bytes", "%s of padding between survivors", s.Padding.Rounded()))
	if s.MeanFloatingGarbage != nil {
		add(paused, "Floating garbage", s.say("floating_garbage_mean_bytes", "%s after an average pause, %s at most",
			s.MeanFloatingGarbage.Rounded(), s.PeakFloatingGarbage.Rounded()))
	}
	if s.NUMAPlacementPercent != nil {
		add(true, "NUMA placement", s.say("numa_placement_percent",
			"%s of all regions taken were on a node that was asked for", prose.Percent(*s.NUMAPlacementPercent/100)))
	}
	if s.NUMALocalityPercent != nil {
		add(true, "NUMA locality", s.say("numa_locality_percent",
			"%s of slow-path copies came from the worker's own node", prose.Percent(*s.NUMALocalityPercent/100)))
	}
	return lines
}
