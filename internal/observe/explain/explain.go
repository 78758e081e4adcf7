// Package explain owns the telling of a pause: a few sentences made from the reasons and numbers
// that the collector recorded, and a map of the regions for a terminal.
package explain

import (
	"fmt"
	"io"
	"strings"

	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/internal/observe/report"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// Explanation is one pause in plain text.
type Explanation struct {
	Headline string
	// Sentences say why the pause ran, which regions it chose, what survived, and what changes for
	// next time.
	Sentences []string
}

var kindNames = map[sim.PauseKind]string{
	sim.Partial: "partial collection", sim.MarkIncrement: "mark increment", sim.Global: "global collection",
	sim.Young: "young collection", sim.Mixed: "mixed collection", sim.Remark: "remark", sim.Cleanup: "cleanup",
	sim.Full: "full collection",
}

// Pause explains a pause of a run with the given resolved settings.
func Pause(config sim.Config, p *sim.Pause) Explanation {
	s := story{Pause: p, config: config}
	switch p.Kind {
	case sim.Partial:
		s.partial()
	case sim.MarkIncrement:
		s.markIncrement()
	case sim.Global:
		s.global()
	case sim.Young, sim.Mixed:
		s.evacuation()
	case sim.Remark:
		s.remark()
	case sim.Cleanup:
		s.cleanup()
	case sim.Full:
		s.full()
	}
	s.sayIf(p.FloatingGarbage > 0, "The heap still holds %s of garbage that no collection has freed yet.", p.FloatingGarbage.Rounded())
	return Explanation{Headline: headline(p), Sentences: s.sentences}
}

func headline(p *sim.Pause) string {
	used := p.UsedAfter.Rounded()
	if before := p.UsedBefore.Rounded(); before != used {
		used = before + " -> " + used
	}
	return fmt.Sprintf("Pause %d at %s: %s, %s, heap %s", p.ID, prose.Duration(p.Start), kindNames[p.Kind], prose.Duration(p.Duration), used)
}

// Write writes an empty line, the headline, and the sentences as a list at most width columns wide.
func (e Explanation) Write(w io.Writer, width int) error {
	var out strings.Builder
	out.WriteString("\n" + prose.Wrap("", e.Headline, width))
	for _, sentence := range e.Sentences {
		out.WriteString(prose.Wrap("  - ", sentence, width))
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// A story is an explanation being written.
type story struct {
	*sim.Pause
	config    sim.Config
	sentences []string
}

func (s *story) say(format string, args ...any) {
	s.sentences = append(s.sentences, fmt.Sprintf(format, args...))
}

func (s *story) sayIf(condition bool, format string, args ...any) {
	if condition {
		s.say(format, args...)
	}
}

// whyWholeHeap gives the cause of a global or full collection.
func (s *story) whyWholeHeap() {
	switch s.Cause {
	case sim.CauseExplicit:
		s.say("A collection of the whole heap was asked for, as System.gc() does.")
	case sim.CauseLastResort:
		s.say("Even a collection of the whole heap left no room, so this one tries its hardest; if it fails too, memory has run out.")
	default:
		s.say("The heap had no room left for the next allocation, so the collector fell back on collecting all of it.")
	}
}

// wholeHeap tells of a global or full collection's work.
func (s *story) wholeHeap() {
	moved := "Nothing had to move"
	if s.Work.CopiedBytes > 0 {
		moved = fmt.Sprintf("It slid %s of live objects together", s.Work.CopiedBytes.Rounded())
	}
	s.say("%s, and %s.", moved, s.freeRegions())
}

// freeRegions is a clause on the free regions before and after.
func (s *story) freeRegions() string {
	before, after := s.RegionsBefore[region.Free], s.RegionsAfter[region.Free]
	switch after {
	case 0:
		return "no region is free"
	case before:
		return "free regions stay at " + prose.Number(after)
	}
	return fmt.Sprintf("free regions went from %s to %s", prose.Number(before), prose.Number(after))
}

// notableWaste is the share, of both the space taken for copies and one region, from which waste
// gets a sentence.
const notableWaste = 0.1

func (s *story) copyWaste() {
	plabs := report.PLABs(s.Pause)
	waste, wasted := plabs.Waste(), report.WasteShare(plabs)
	notable := min(wasted, float64(waste)/float64(s.config.Heap.RegionSize)) >= notableWaste
	s.sayIf(notable, "The ends of the workers' copy buffers (PLABs) and of regions were left empty: %s, or %s of the space taken for copies.",
		waste.Rounded(), prose.Percent(wasted))
	s.sayIf(plabs.Padding > 0, "Aligning survivors to %d bytes cost %s of padding.", s.config.Heap.SurvivorAlignment, plabs.Padding.Rounded())
}

func (s *story) sized(count int) string {
	return fmt.Sprintf("%s (%s)", regions(count), (units.Bytes(count) * s.config.Heap.RegionSize).Rounded())
}

func regions(count int) string { return prose.Count(count, "region") }
