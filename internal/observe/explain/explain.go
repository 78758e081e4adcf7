// Package explain owns the telling of a pause: a few sentences made from the reasons and numbers
// that the collector recorded, and a map of the regions for a terminal.
package explain

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/internal/observe/story"
	"github.com/regionsim/regionsim/region/numa"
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

// Pause explains a pause of a run under the given collector, with the given resolved settings.
func Pause(definition collector.Definition, config sim.Config, p *sim.Pause) Explanation {
	s := generic{story.Story{Pause: p, Config: config}, definition.Kind(p.Kind)}
	if definition.Explain != nil {
		s.Sentences = slices.Clip(definition.Explain(config, p))
	} else {
		s.tell()
	}
	s.stalls()
	s.nepotism()
	s.placement()
	s.SayIf(p.FloatingGarbage > 0, "The heap still holds %s of garbage that no collection has freed yet.",
		p.FloatingGarbage.Rounded())
	return Explanation{Headline: s.headline(), Sentences: s.Sentences}
}

// stalls tells of those that have ended since the previous pause.
func (s *generic) stalls() {
	var waited units.Millis
	for _, stall := range s.Since.Stalls {
		waited += stall.Duration
	}
	s.SayIf(waited > 0, "The program found no free memory, and stood still for %s until the collector freed some (%s).",
		prose.Duration(waited), prose.Count(len(s.Since.Stalls), "allocation stall"))
}

// nepotism tells of copied garbage. A recording with pointers knows it, and who held it. For another workload
// the census can see it, with snapshots, and it is told once it is a tenth of what was copied.
func (s *generic) nepotism() {
	told := "Of what it copied, %s was already dead: "
	if s.kind.Has(collector.Marks) {
		told = "Of what the marking will keep, %s is already dead: "
	}
	told += "dead objects in regions that were not collected still led to it (nepotism)."
	if len(s.HeldBy) > 0 {
		s.Say(told, s.DeadSurvivors.Rounded())
		s.Say("The most, %s, was held by %s.", s.HeldBy[0].Bytes.Rounded(), s.HeldBy[0].Site)
		return
	}
	evacuatesPart := s.kind.Has(collector.Evacuates) && !s.kind.Has(collector.WholeHeap)
	if s.FloatingGarbage == 0 || s.Before == nil || !evacuatesPart {
		return
	}
	dead := DeadCopied(s.Pause)
	s.SayIf(dead > 0 && dead >= s.Work.CopiedBytes/10 && !s.EvacuationFailed, told, dead.Rounded())
}

// DeadCopied returns how much more a pause copied than was alive in its collection set. It needs
// snapshots and the census.
func DeadCopied(p *sim.Pause) units.Bytes {
	dead := p.Work.CopiedBytes
	for _, c := range p.CollectionSet {
		dead -= p.Before[c.Region].Live
	}
	return max(0, dead)
}

// RemoteRegions returns how many of the regions that were asked for on one NUMA node have come from
// another, up to the end of a pause.
func RemoteRegions(p *sim.Pause) (remote int64) {
	if p.NUMA == nil {
		return 0
	}
	for node := range numa.Node(p.NUMA.Placement.Nodes()) {
		remote += p.NUMA.Placement.Row(node).Requests - p.NUMA.Placement.Count(node, node)
	}
	return remote
}

func (s *generic) placement() {
	if s.NUMA == nil {
		return
	}
	remote := RemoteRegions(s.Pause)
	s.SayIf(remote == 0, "So far, every region has come from the NUMA node that was asked for.")
	s.SayIf(remote > 0, "So far, %s had to come from another NUMA node than the one that was asked for.",
		prose.Count(remote, "region"))
}

func (s *generic) headline() string {
	used := s.UsedAfter.Rounded()
	if before := s.UsedBefore.Rounded(); before != used {
		used = before + " -> " + used
	}
	if s.Config.Heap.InitialSize > 0 {
		used += " of " + s.CommittedAfter.Rounded() + " committed"
	}
	return fmt.Sprintf("Pause %d at %s: %s, %s, heap %s",
		s.ID, prose.Duration(s.Start), s.kind.Title, prose.Duration(s.Duration), used)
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
