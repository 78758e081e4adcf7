package report

import (
	"cmp"
	"fmt"
	"io"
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

// textLine is left out if it has no text.
type textLine struct{ label, text string }

func (s Summary) totalLines() []textLine {
	var pauses []string
	for _, kind := range s.kinds() {
		pauses = append(pauses, prose.Number(s.Pauses[kind])+" "+string(kind))
	}
	marking := ""
	if s.definition.Cycle != "" || s.ConcurrentCycles > 0 {
		marking = prose.Count(s.ConcurrentCycles, cmp.Or(s.definition.Cycle, "marking cycle"))
	}
	copied := s.copiedText()
	if s.EvacuationFailures > 0 {
		copied += fmt.Sprintf("; room ran out in %s (%s)", prose.Count(s.EvacuationFailures, "pause"), s.definition.Failure)
	}
	outcome := fmt.Sprintf("%s, after %s of simulated time", s.Outcome, prose.Duration(s.Timeline.End))
	if s.Outcome == sim.Interrupted {
		outcome += ", so these figures are partial"
	}
	return []textLine{
		{"Outcome", outcome},
		{"Allocated", fmt.Sprintf("%s in %s", s.BytesAllocated.Rounded(), prose.Count(s.Allocations, "object"))},
		{"Still held", fmt.Sprintf("%s in %s", s.FinalBytes.Rounded(), prose.Count(s.FinalObjects, "object"))},
		{"Pauses", fmt.Sprintf("%s; %s in all", strings.Join(pauses, ", "), prose.Duration(s.TotalPause))},
		{"Marking", marking},
		{"Copied", copied},
	}
}

// copiedText names the destinations that the collector has, and any other that was used all the same.
func (s Summary) copiedText() string {
	has := func(traits collector.Traits) bool { return len(s.definition.PauseKinds(traits)) > 0 }
	var movers []string
	for _, kind := range s.definition.PauseKinds(collector.MovesOld) {
		movers = append(movers, string(kind))
	}
	oldMoved := ""
	if len(movers) > 0 {
		oldMoved = fmt.Sprintf(", %s to old in %s pauses", s.OldMovedBytes.Rounded(), prose.List(movers))
	} else if s.OldMovedBytes > 0 {
		oldMoved = fmt.Sprintf(", %s to old", s.OldMovedBytes.Rounded())
	}
	switch {
	case has(collector.Promotes) || s.PromotedBytes > 0:
		return fmt.Sprintf("%s to survivor regions, %s promoted%s", s.SurvivorBytes.Rounded(), s.PromotedBytes.Rounded(), oldMoved)
	case has(collector.Evacuates) || s.SurvivorBytes+s.OldMovedBytes > 0:
		return s.SurvivorBytes.Rounded() + " of survivors" + oldMoved
	case s.CopiedBytes > 0:
		return s.CopiedBytes.Rounded() + " by compaction"
	}
	return "nothing"
}

func (s Summary) workText() string {
	return fmt.Sprintf("%s of CPU; %s marked concurrently, %s scanned, %s", prose.Duration(s.GCCPU),
		s.ConcurrentMarked.Rounded(), prose.Count(s.CardsScanned, "card"), prose.Count(s.BarrierStores, "barrier store"))
}

func (s Summary) footprintText() string {
	whole := "the heap"
	if s.initialSize > 0 {
		whole = "the heap at its largest"
	}
	share := ratio(s.PeakFootprint, cmp.Or(s.PeakCommitted, s.HeapSize))
	return fmt.Sprintf("%s, %s of %s", s.PeakFootprint.Rounded(), prose.Percent(share), whole)
}

func (s Summary) figureLines() []textLine {
	if s.Warmup > 0 && s.Warmup >= s.BytesAllocated {
		return []textLine{{"Warm-up", fmt.Sprintf("the run ended within its %s, so nothing else was measured", s.Warmup.Rounded())}}
	}
	var lines []textLine
	add := func(when bool, label, text string) {
		if when {
			lines = append(lines, textLine{label, text})
		}
	}
	paused := len(s.Timeline.Pauses) > 0
	add(s.Warmup > 0, "Warm-up", fmt.Sprintf("the lines below leave out the first %s allocated", s.Warmup.Rounded()))
	add(true, "GC cost", fmt.Sprintf("%s of the time; mark/cons %.3f (bytes marked or copied per byte allocated)",
		prose.Percent(s.GCPercent/100), s.MarkCons))
	add(true, "GC work", s.workText())
	add(paused, "Pause length", fmt.Sprintf("median %s, p90 %s, p99 %s, longest %s",
		prose.Duration(s.PauseP50), prose.Duration(s.PauseP90), prose.Duration(s.PauseP99), prose.Duration(s.PauseMax)))
	add(paused, "Mutator share", fmt.Sprintf("%s in the worst 10 ms, %s in the worst 100 ms, %s in the worst second",
		prose.Percent(s.MMU10), prose.Percent(s.MMU100), prose.Percent(s.MMU1000)))
	add(s.initialSize > 0, "Heap size", fmt.Sprintf("%s at most and %s at the end; it started at %s",
		s.PeakCommitted.Rounded(), s.FinalCommitted.Rounded(), s.initialSize.Rounded()))
	add(true, "Peak footprint", s.footprintText())
	add(paused && s.hasPLABs, "PLAB waste", fmt.Sprintf("%s, %s of the space taken for copies", s.PLABWaste.Rounded(), prose.Percent(s.PLABWastePercent/100)))
	add(s.FragmentationPercent > 0, "Fragmentation",
		prose.Percent(s.FragmentationPercent/100)+" of the heap was empty but of no use when an average pause began")
	add(s.Padding > 0, "Alignment", s.Padding.Rounded()+" of padding between survivors")
	if s.MeanFloatingGarbage != nil {
		add(paused, "Floating garbage", fmt.Sprintf("%s after an average pause, %s at most",
			s.MeanFloatingGarbage.Rounded(), s.PeakFloatingGarbage.Rounded()))
	}
	if s.NUMAPlacementPercent != nil {
		add(true, "NUMA placement", prose.Percent(*s.NUMAPlacementPercent/100)+" of all regions taken were on a node that was asked for")
	}
	if s.NUMALocalityPercent != nil {
		add(true, "NUMA locality", prose.Percent(*s.NUMALocalityPercent/100)+" of slow-path copies came from the worker's own node")
	}
	return lines
}
