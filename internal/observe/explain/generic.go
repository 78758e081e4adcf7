package explain

import (
	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/internal/observe/story"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// generic tells the pause of a collector that has no words of its own, from what any can record.
type generic struct {
	story.Story
	kind collector.Kind
}

func (s *generic) tell() {
	s.phases()
	s.why()
	s.chosen()
	s.work()
	s.tenuring()
	s.SayIf(s.EvacuationFailed, "Room to copy into ran out, so some survivors stayed in place.")
	s.CopyWaste()
	s.SayIf(s.CycleStarted, "A marking cycle starts here.")
	for _, decision := range s.Decisions {
		s.SayDecision(decision)
	}
	s.heapSize()
}

func (s *generic) phases() {
	for _, phase := range s.Since.Phases {
		s.Say("The phase %q ran beside the program for %s: it marked %s, moved %s and found %s dead.", phase.Kind,
			prose.Duration(phase.Duration), phase.Work.MarkedBytes.Rounded(), phase.Work.CopiedBytes.Rounded(),
			phase.Reclaimed.Rounded())
		for _, decision := range phase.Decisions {
			s.SayDecision(decision)
		}
	}
}

func (s *generic) heapSize() {
	before, after, most := s.CommittedBefore.Rounded(), s.CommittedAfter.Rounded(), s.Config.Heap.Size.Rounded()
	s.SayIf(s.CommittedAfter > s.CommittedBefore, "The heap grew from %s to %s, of at most %s.", before, after, most)
	s.SayIf(s.CommittedAfter < s.CommittedBefore, "The heap shrank from %s to %s.", before, after)
}

func (s *generic) why() {
	switch s.Cause {
	case sim.CauseExplicit:
		s.Say("The workload asked for a collection.")
	case sim.CauseLastResort:
		s.WhyWholeHeap()
	case sim.CauseAllocationFailure:
		s.Say("The next allocation found no room.")
	case sim.CauseEdenFull:
		s.Say("Eden was full.")
	case sim.CauseMarking:
		s.Say("A step of the marking cycle had come due.")
	default:
		s.Say("The collector paused, giving the cause %q.", s.Cause)
	}
}

func (s *generic) chosen() {
	for _, batch := range story.ByReason(s.CollectionSet) {
		switch reason := batch[0].Reason; reason {
		case collectionset.ReasonGlobal:
			s.Say("It collected the whole heap: %s in use.", s.Sized(len(batch)))
		case collectionset.ReasonNursery:
			s.Say("It collected the nursery: %s.", s.Sized(len(batch)))
		default:
			s.Say("It took %s, giving the reason %q.", s.Sized(len(batch)), reason)
		}
	}
}

func (s *generic) work() {
	var done []string
	did := func(verb string, bytes units.Bytes, where string) {
		if bytes > 0 {
			done = append(done, verb+" "+bytes.Rounded()+where)
		}
	}
	survivors := " of survivors"
	if s.kind.Has(collector.Promotes) {
		survivors = " to survivor space"
	}
	did("marked", s.Work.MarkedBytes, " of live objects")
	did("copied", s.Copied.Survivor-s.PLABs().Padding, survivors)
	did("promoted", s.Copied.Promoted, " to the old generation")
	did("copied", s.Copied.OldMoved, " to old regions")
	did("slid", s.Copied.Compacted, " together")
	s.SayIf(s.ConcurrentMarked > 0 && len(s.Since.Phases) == 0,
		"Since the last pause, %s was marked while the program ran.",
		s.ConcurrentMarked.Rounded())
	if len(done) == 0 {
		s.Say("Nothing was marked or copied, and %s.", s.FreeRegions())
		return
	}
	s.Say("It %s; %s.", prose.List(done), s.FreeRegions())
}

func (s *generic) tenuring() {
	t := s.Tenuring
	if t == nil {
		return
	}
	s.SayIf(s.Copied.Promoted > t.Overflow, "The tenuring threshold was %d, of at most %d.",
		t.Threshold, t.MaxThreshold)
	s.SayIf(t.Overflow > 0, "Survivor space, of %s, overflowed, so %s was promoted early.",
		t.SurvivorSpace.Rounded(), t.Overflow.Rounded())
}
