// Package story holds the sentences that the explanations of several collectors share. Each plan
// tells its own pauses with them.
package story

import (
	"fmt"
	"strings"

	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// Story is the explanation of one pause, as it is being written.
type Story struct {
	*sim.Pause
	// Config is the run's resolved settings.
	Config    sim.Config
	Sentences []string
}

// Say adds a sentence.
func (s *Story) Say(format string, args ...any) {
	s.Sentences = append(s.Sentences, fmt.Sprintf(format, args...))
}

// SayIf adds a sentence if the condition holds.
func (s *Story) SayIf(condition bool, format string, args ...any) {
	if condition {
		s.Say(format, args...)
	}
}

// SayDecision adds a sentence with a decision's choice, reason and inputs.
func (s *Story) SayDecision(d sim.Decision) {
	s.Say("%s.", prose.Capital(strings.TrimSuffix(d.String(), ".")))
}

// WhyWholeHeap gives the cause of a collection of the whole heap, where that is a fallback.
func (s *Story) WhyWholeHeap() {
	switch s.Cause {
	case sim.CauseExplicit:
		s.Say("A collection of the whole heap was asked for, as System.gc() does.")
	case sim.CauseLastResort:
		s.Say("Even a collection of the whole heap left no room, so this one tries its hardest; " +
			"if it fails too, memory has run out.")
	default:
		s.Say("The heap had no room left for the next allocation, so the collector fell back on collecting all of it.")
	}
}

// WholeHeap tells of the work of a compaction of the whole heap.
func (s *Story) WholeHeap() {
	moved := "Nothing had to move"
	if s.Work.CopiedBytes > 0 {
		moved = fmt.Sprintf("It slid %s of live objects together", s.Work.CopiedBytes.Rounded())
	}
	s.Say("%s, and %s.", moved, s.FreeRegions())
}

// FreeRegions is a clause on the free regions before and after.
func (s *Story) FreeRegions() string {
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

// CopyWaste tells of the space that buffers and alignment cost, if that is notable, and of a buffer
// that was too small to use.
func (s *Story) CopyWaste() {
	plabs := s.PLABs()
	waste, wasted := plabs.Waste(), plabs.WasteShare()
	notable := min(wasted, float64(waste)/float64(s.Config.Heap.RegionSize)) >= notableWaste
	s.SayIf(notable, "The ends of the workers' copy buffers (PLABs) and of regions were left empty: %s, "+
		"or %s of the space taken for copies.",
		waste.Rounded(), prose.Percent(wasted))
	s.SayIf(plabs.Padding > 0, "Aligning survivors to %d bytes cost %s of padding.",
		s.Config.Heap.SurvivorAlignment, plabs.Padding.Rounded())
	if old := s.OldPLAB; old != nil && old.Size > 0 && old.DirectAllocated > 0 && old.Used == 0 {
		s.Say("The old PLAB, at %s, was too small to be used, so all %s went past it, one object at a time.",
			old.Size.Rounded(), old.DirectAllocated.Rounded())
	}
}

// Sized spells a number of regions with their size: "4 regions (8 MiB)".
func (s *Story) Sized(count int) string {
	return fmt.Sprintf("%s (%s)", Regions(count), (units.Bytes(count) * s.Config.Heap.RegionSize).Rounded())
}

// Regions spells a number of regions.
func Regions(count int) string { return prose.Count(count, "region") }
