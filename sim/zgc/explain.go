package zgc

import (
	"fmt"

	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/internal/observe/story"
	"github.com/regionsim/regionsim/sim"
)

// explanation tells a pause, after the phases that have ended since the one before.
type explanation struct{ story.Story }

func explain(config sim.Config, p *sim.Pause) []string {
	s := explanation{story.Story{Pause: p, Config: config}}
	for _, phase := range p.Since.Phases {
		s.phase(phase, CollectionOf(phase.Own))
	}
	n := CollectionOf(p.Own)
	switch p.Kind {
	case MarkStart:
		s.markStart(n)
	case MarkEnd:
		s.Say("The %s marking of %s ends. What the program has allocated since its start counts as alive.",
			n.Generation, n.cycleName())
	case RelocateStart:
		s.SayIf(n.Selected == 0, "So %s has no %s page to relocate.", n.cycleName(), n.Generation)
		s.SayIf(n.Selected > 0, "From here, %s moves the objects of those pages while the program runs. "+
			"The load barrier leads the program to their new places.", n.cycleName())
	}
	return s.Sentences
}

func (n *Collection) cycleName() string {
	if n.Major {
		return fmt.Sprintf("major cycle %d", n.Cycle)
	}
	return fmt.Sprintf("minor cycle %d", n.Cycle)
}

func (s *explanation) markStart(n *Collection) {
	for _, d := range s.Decisions {
		s.Say("%s starts with %s, because %s.", prose.Capital(n.cycleName()), prose.Count(n.Workers, "worker"), d.Grounds())
	}
	switch {
	case n.PromotesAll:
		s.Say("It first promotes all that is young, so that the old collection finds all the garbage.")
	case n.Major:
		s.Say("Both generations are marked from a snapshot of this moment, the young one first.")
	default:
		s.Say("The young generation is marked from a snapshot of this moment. Every old object counts as alive.")
	}
}

func (s *explanation) phase(p sim.Phase, n *Collection) {
	switch p.Kind {
	case sim.PhaseMark:
		s.Say("Marking the %s generation took %s beside the program.", n.Generation, prose.Duration(p.Duration))
	case PhaseSelect:
		s.Say("The marking found %s alive in %s of %s pages.", n.Live.Rounded(), n.UsedBefore.Rounded(), n.Generation)
		s.SayIf(n.Empty > 0, "It freed %s with nothing alive at once.", prose.Count(n.Empty, "page"))
		for _, decision := range p.Decisions {
			s.SayDecision(decision)
		}
		s.SayIf(n.PromotedInPlace > 0, "Pages that were not selected became old where they lie, with %s alive.",
			n.PromotedInPlace.Rounded())
	case sim.PhaseRelocate:
		s.relocation(p, n)
	}
}

func (s *explanation) relocation(p sim.Phase, n *Collection) {
	promoted := ""
	if p.Copied.Promoted > 0 {
		promoted = fmt.Sprintf(", %s of it to the old generation", p.Copied.Promoted.Rounded())
	}
	moved := "nothing"
	if p.Work.CopiedBytes > 0 {
		moved = fmt.Sprintf("%s in %s%s", p.Work.CopiedBytes.Rounded(), prose.Duration(p.Duration), promoted)
	}
	s.Say("The %s collection of %s ended at %s. It moved %s, and reclaimed %s.",
		n.Generation, n.cycleName(), prose.Duration(n.End), moved, n.Reclaimed.Rounded())
	s.SayIf(n.InPlace > 0, "No page was free to move to, so %s had to be compacted in place.",
		prose.Count(n.InPlace, "page"))
}
