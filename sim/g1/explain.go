package g1

import (
	"slices"

	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/internal/observe/story"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// teller puts a pause in words.
type teller struct {
	story.Story
	own *Pause
}

func explain(config sim.Config, p *sim.Pause) []string {
	s := teller{story.Story{Pause: p, Config: config}, PauseOf(p)}
	s.decisions(decidedFirstEden, decidedFirstMarking, decidedHeapEarlier, decidedPretenured, decidedUnpretenured)
	switch p.Kind {
	case sim.Young, sim.Mixed:
		s.evacuation()
	case sim.Remark:
		s.remark()
	case sim.Cleanup:
		s.cleanup()
	case sim.Full:
		s.full()
	}
	return s.Sentences
}

// decisions tells the decisions that have one of the names, and reports whether
// there were any.
func (s *teller) decisions(names ...string) bool {
	before := len(s.Sentences)
	for _, d := range s.Decisions {
		if slices.Contains(names, d.Choice.Name) {
			s.SayDecision(d)
		}
	}
	return len(s.Sentences) > before
}

// evacuation tells of a young or mixed pause.
func (s *teller) evacuation() {
	s.whyEvacuation()
	s.youngAndOld()
	s.copies()
	s.tenuring()
	s.SayIf(s.EvacuationFailed, "Free regions ran out (an evacuation failure): objects with nowhere to go stayed in place, and their regions became old, garbage and all.")
	s.CopyWaste()
	s.SayIf(s.own.HumongousReclaimed > 0, "Humongous arrays that nothing refers to were freed on the spot: %s.", s.Sized(s.own.HumongousReclaimed))
	s.decisions(decidedHeap)
	s.cycle()
	s.nextYoungSize()
}

func (s *teller) whyEvacuation() {
	young := s.RegionsBefore[region.Eden] + s.RegionsBefore[region.Survivor]
	switch {
	case s.own.SystemGC:
		s.Say("The program called System.gc(), which is set to start a marking cycle and wait for its end.")
	case s.Cause == sim.CauseExplicit:
		s.Say("The workload asked for a young collection.")
	case s.Cause == sim.CausePreventive:
		s.Say("G1 paused early, with %s free, because it predicted that the survivors might not fit if it waited.", story.Regions(s.RegionsBefore[region.Free]))
	case s.Cause == sim.CauseHumongous && s.own.Phase == PhaseConcurrentStart:
		s.Say("A humongous object (over half a region) was about to be allocated, and with it the old generation is past the threshold for marking.")
	case s.Cause == sim.CauseHumongous:
		s.Say("A humongous object (over half a region) needed adjacent free regions, and no run among the %s free was long enough.",
			prose.Number(s.RegionsBefore[region.Free]))
	case young < s.own.YoungTarget:
		s.Say("Eden needed another region and none was free.")
	case s.NUMA != nil && slices.Contains(s.NUMA.EdenBefore, 0) && s.RegionsBefore[region.Eden] < len(s.NUMA.EdenBefore):
		s.Say("A thread needed an eden region on its NUMA node, and the young generation had reached its target of %s with fewer of them than there are nodes.",
			s.Sized(s.own.YoungTarget))
	default:
		s.Say("Eden was full: the young generation had reached its target of %s.", s.Sized(s.own.YoungTarget))
	}
}

func (s *teller) youngAndOld() {
	s.Say("Young regions are always collected: %s and %s.",
		prose.Count(s.RegionsBefore[region.Eden], "eden region"), prose.Count(s.RegionsBefore[region.Survivor], "survivor region"))
	byPolicy := s.decisions(decidedOld)
	for _, chosen := range story.ByReason(s.CollectionSet) {
		switch reason := chosen[0].Reason; {
		case reason == collectionset.ReasonNursery:
		case reason == collectionset.ReasonRetained:
			s.Say("It added %s that an earlier pause had failed to empty.", story.Regions(len(chosen)))
		case byPolicy:
			s.Say("It added %s, for which the policy gave the reason %q.", prose.Count(len(chosen), "old region"), reason)
		case reason == collectionset.ReasonGarbageFirst:
			s.Say("It added %s with the best return for the work: marking found %s %s reclaimable.",
				prose.Count(len(chosen), "old region"), prose.Plural(len(chosen), "it", "them"), chosen.Scores())
		}
	}
}

func (s *teller) copies() {
	var survivor, old units.Bytes
	if s.SurvivorPLAB != nil && s.OldPLAB != nil {
		// Padding has a sentence of its own.
		survivor, old = s.SurvivorPLAB.Copied()-s.SurvivorPLAB.Padding, s.OldPLAB.Copied()-s.OldPLAB.Padding
	}
	var places []string
	if survivor > 0 {
		places = append(places, survivor.Rounded()+" to survivor regions")
	}
	if old > 0 {
		places = append(places, old.Rounded()+" to old regions")
	}
	if len(places) == 0 {
		s.Say("Nothing was copied, and %s.", s.FreeRegions())
		return
	}
	s.Say("It copied %s; %s.", prose.List(places), s.FreeRegions())
}

func (s *teller) tenuring() {
	t := s.Tenuring
	byPolicy := s.decisions(decidedTenuring, decidedSurvivors)
	switch threshold := t.Threshold; {
	case threshold == 0:
		s.Say("The tenuring threshold is 0, so every survivor is promoted at once.")
	case threshold < t.MaxThreshold && !byPolicy:
		s.Say("The last pause kept more than the desired %s in survivor regions, so the tenuring threshold was %d, not %d: objects that had survived %s were promoted.",
			t.DesiredSize.Rounded(), threshold, t.MaxThreshold, prose.Count(int(threshold), "pause"))
	case threshold < neverTenure && s.Kind == sim.Young && s.OldPLAB != nil && s.OldPLAB.Copied() > t.Overflow:
		s.Say("Objects that had survived %s, the tenuring threshold, were promoted.", prose.Count(int(threshold), "pause"))
	}
	s.SayIf(t.Overflow > 0, "Survivor space, limited to %s, overflowed, so %s was promoted early.",
		story.Regions(s.own.SurvivorLimit), t.Overflow.Rounded())
}

// cycle tells where a young or mixed pause leaves the marking cycle.
func (s *teller) cycle() {
	switch g := s.own; {
	case g.CycleUndone:
		s.Say("The pause was to start a marking cycle, but it left the old generation under the threshold of %s, so the cycle was called off.",
			g.MarkingThreshold.Rounded())
	case g.Phase == PhaseConcurrentStart:
		s.Say("A marking cycle starts here: while the program runs, G1 traces what is reachable now, to learn which old regions hold the most garbage.")
	case g.Phase == PhasePrepareMixed:
		s.Say("Marking is over, and the next pauses will be mixed, with %s to collect.", prose.Count(g.Candidates, "old candidate"))
	case g.Phase == PhaseMixed && g.Candidates > 0:
		s.Say("%s %s left for the next mixed pauses.", prose.Count(g.Candidates, "candidate"), prose.Plural(g.Candidates, "is", "are"))
	case g.Phase == PhaseMixed:
		s.Say("No candidate is left, so this was the cycle's last mixed pause.")
	}
	s.markingRequest()
}

func (s *teller) markingRequest() {
	g := s.own
	s.decisions(decidedMarking)
	switch {
	case !g.MarkingRequested:
	case g.Occupancy > g.MarkingThreshold:
		s.Say("Old and humongous regions now take %s, past the threshold of %s, so the next young pause starts a marking cycle.",
			g.Occupancy.Rounded(), g.MarkingThreshold.Rounded())
	default:
		s.Say("The next young pause starts a marking cycle, as old occupancy is set to pass the threshold of %s.", g.MarkingThreshold.Rounded())
	}
}

var youngLimits = map[YoungLimit]string{
	LimitFixed:       "it keeps to its fixed size, but for eden's need of a region beside the survivors",
	LimitPauseTarget: "any larger, and G1 predicts a pause over its target",
	LimitFreeSpace:   "any larger, and its survivors might find no room",
	LimitMaximum:     "that is the most it may have",
	LimitMixed:       "it is kept small, to leave the next pause time for old regions",
}

func (s *teller) nextYoungSize() {
	g := s.own
	if s.decisions(decidedEden) || g.NextYoungTarget == g.YoungTarget {
		return
	}
	change := "grows"
	if g.NextYoungTarget < g.YoungTarget {
		change = "shrinks"
	}
	s.Say("The young generation %s from %s to %s; %s.", change, prose.Number(g.YoungTarget), story.Regions(g.NextYoungTarget), youngLimits[g.YoungLimit])
}

func (s *teller) remark() {
	s.Say("Concurrent marking has traced the heap, and this pause finishes the job. Whatever died after the cycle began still counts as live.")
	var empty []string
	if old := s.own.OldReclaimed; old > 0 {
		empty = append(empty, prose.Count(old, "old region"))
	}
	if humongous := s.own.HumongousReclaimed; humongous > 0 {
		empty = append(empty, prose.Count(humongous, "humongous region"))
	}
	s.SayIf(len(empty) > 0, "Nothing was alive in %s, so %s without any copying.", prose.List(empty), s.FreeRegions())
	s.SayIf(len(empty) == 0, "No old region was wholly dead, so none could be freed without copying.")
	s.decisions(decidedHeap)
	s.Say("Next, G1 rebuilds remembered sets for the old regions that look worth collecting.")
}

func (s *teller) cleanup() {
	g := s.own
	s.Say("The remembered sets are rebuilt, so G1 ranks the old regions by garbage freed for the work of copying.")
	switch candidates := prose.Count(g.Candidates, "candidate"); {
	case g.Candidates == 0:
		s.Say("None holds enough garbage, so the cycle ends without a mixed pause.")
	case g.Pruned > 0:
		s.Say("It keeps %s for mixed pauses, after dropping %s as not worth the work.", candidates, prose.Number(g.Pruned))
	default:
		s.Say("It keeps %s for mixed pauses.", candidates)
	}
}

func (s *teller) full() {
	s.WhyWholeHeap()
	s.WholeHeap()
	humongous := s.RegionsAfter[region.Humongous] + s.RegionsAfter[region.HumongousTail]
	s.SayIf(s.own.HumongousReclaimed > 0, "Dead humongous objects gave back %s.", s.Sized(s.own.HumongousReclaimed))
	s.SayIf(humongous > 0 && s.RegionsAfter[region.Free] > 0 && (!rulesOf(s.Config.JDK).movesHumongous || s.Cause != sim.CauseLastResort),
		"Live humongous objects stayed where they were, in %s, so the free regions may not be adjacent.", story.Regions(humongous))
	s.SayIf(s.UsedAfter > 0, "Everything that survived is now old, and any marking in progress was dropped.")
	s.decisions(decidedHeap)
	s.markingRequest()
	s.decisions(decidedEden)
}
