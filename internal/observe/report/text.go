package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/regionsim/regionsim/internal/base/prose"
)

// textWidth is the most columns that a line of the summary takes.
const textWidth = 100

// WriteText writes the summary for a person to read.
func (s Summary) WriteText(w io.Writer) error {
	var out strings.Builder
	fmt.Fprintf(&out, "Summary: %s, %s heap in %s of %s, seed %d\n", s.byCollector("Balanced", "G1"),
		s.HeapSize.Rounded(), prose.Count(int64(s.HeapSize/max(1, s.RegionSize)), "region"), s.RegionSize.Rounded(), s.Seed)
	for _, line := range append(s.totalLines(), s.figureLines()...) {
		out.WriteString(prose.Wrap(fmt.Sprintf("  %-18s", line.label), line.text, textWidth))
	}
	_, err := io.WriteString(w, out.String())
	return err
}

type textLine struct{ label, text string }

func (s Summary) byCollector(balanced, g1 string) string {
	if s.Collector == "g1" {
		return g1
	}
	return balanced
}

func (s Summary) totalLines() []textLine {
	var pauses []string
	for _, kind := range pauseKinds {
		if count, ok := s.Pauses[kind]; ok {
			pauses = append(pauses, prose.Number(count)+" "+string(kind))
		}
	}
	copied := s.byCollector(s.SurvivorBytes.Rounded()+" of survivors", fmt.Sprintf("%s to survivor regions, %s promoted, %s to old in mixed pauses",
		s.SurvivorBytes.Rounded(), s.PromotedBytes.Rounded(), s.OldMovedBytes.Rounded()))
	marking := prose.Count(s.ConcurrentCycles, s.byCollector("global mark phase", "concurrent cycle"))
	if s.EvacuationFailures > 0 {
		copied += "; room ran out in " + prose.Count(s.EvacuationFailures, "pause") + s.byCollector(" (abort)", " (evacuation failure)")
	}
	return []textLine{
		{"Outcome", fmt.Sprintf("%s, after %s of simulated time", s.Outcome, prose.Duration(s.Timeline.End))},
		{"Allocated", fmt.Sprintf("%s in %s", s.BytesAllocated.Rounded(), prose.Count(s.Allocations, "object"))},
		{"Still held", fmt.Sprintf("%s in %s", s.FinalBytes.Rounded(), prose.Count(s.FinalObjects, "object"))},
		{"Pauses", fmt.Sprintf("%s; %s in all", strings.Join(pauses, ", "), prose.Duration(s.TotalPause))},
		{"Marking", marking},
		{"Copied", copied},
	}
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
	add(paused, "Pause length", fmt.Sprintf("median %s, p90 %s, p99 %s, longest %s",
		prose.Duration(s.PauseP50), prose.Duration(s.PauseP90), prose.Duration(s.PauseP99), prose.Duration(s.PauseMax)))
	add(paused, "Mutator share", fmt.Sprintf("%s in the worst 10 ms, %s in the worst 100 ms, %s in the worst second",
		prose.Percent(s.MMU10), prose.Percent(s.MMU100), prose.Percent(s.MMU1000)))
	add(true, "Peak footprint", fmt.Sprintf("%s, %s of the heap", s.PeakFootprint.Rounded(), prose.Percent(ratio(s.PeakFootprint, s.HeapSize))))
	add(paused, "PLAB waste", fmt.Sprintf("%s, %s of the space taken for copies", s.PLABWaste.Rounded(), prose.Percent(s.PLABWastePercent/100)))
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
