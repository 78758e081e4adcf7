package balanced

import (
	"fmt"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/internal/observe/story"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// teller puts a pause in words.
type teller struct{ story.Story }

func explain(config sim.Config, p *sim.Pause) []string {
	s := teller{story.Story{Pause: p, Config: config}}
	switch p.Kind {
	case sim.Partial:
		s.partial()
	case sim.MarkIncrement:
		s.markIncrement()
	case sim.Global:
		s.global()
	}
	return s.Sentences
}

func (s *teller) partial() {
	b := s.Balanced
	switch s.Cause {
	case sim.CauseTaxation:
		s.Say("The next allocation would have overdrawn eden's budget of %s%s.", s.Sized(b.EdenRegions), s.edenLeaves())
	case sim.CauseExplicit:
		s.Say("The workload asked for a partial collection.")
	default:
		s.Say("The program needed a region and none was free.")
	}
	s.SayIf(b.Swept,
		"First it swept the heap with the marks of the global mark phase, which uncovered %s of garbage.",
		b.SweptBytes.Rounded())
	s.selection()
	s.survivalByAge()
	s.destination()
	s.CopyWaste()
	s.aftermath()
	s.heapSize()
	s.forecast()
}

// edenLeaves accounts for the part of eden that is missing from the nursery.
func (s *teller) edenLeaves() string {
	leaves := 0
	for _, g := range s.Balanced.Groups {
		if g.Age == 0 {
			leaves += g.LeafRegionsBefore
		}
	}
	if leaves == 0 {
		return ""
	}
	return "; large arrays took " + prose.Count(leaves, "leaf region")
}

// selection follows the collector's steps: the nursery, the selector, and what is added after it.
func (s *teller) selection() {
	b, batches := s.Balanced, story.ByReason(s.CollectionSet)
	if len(batches) > 0 && batches[0][0].Reason == collectionset.ReasonNursery {
		s.Say("The nursery is always collected: %s.", batches[0].Ages())
		batches = batches[1:]
	}
	selected := slices.IndexFunc(batches, func(chosen story.Batch) bool {
		reason := chosen[0].Reason
		return reason != collectionset.ReasonCoreSample && reason != collectionset.ReasonDefragmentation
	})
	why, reasoned := s.decision(decidedSelection)
	switch {
	case selected >= 0 || b.Candidates == 0 && b.DynamicSelection:
	case !b.DynamicSelection:
		s.Say("Dynamic selection is off, so no older region is chosen for its return.")
	case reasoned:
		s.Say("The selector had %s and took none, because %s.",
			prose.Count(b.Candidates, "older candidate"), why.Reason)
	case b.Budget == 0:
		s.Say("The budget for older regions is a share of the nursery and came to less than one, " +
			"so the selector could take none.")
	default:
		s.Say("The selector had a budget of %s and %s, but judged none worth copying.",
			story.Regions(b.Budget), prose.Count(b.Candidates, "older candidate"))
	}
	for i, chosen := range batches {
		s.chosen(chosen)
		if i == selected && reasoned {
			s.reasons(why.Reason)
		}
	}
	s.SayIf(len(s.CollectionSet) == 0, "No region was collected.")
	s.SayIf(b.Uncollectable > 0, "%s could not be chosen: without a complete remembered set, "+
		"the collector cannot find every reference into a region.",
		story.Regions(b.Uncollectable))
}

// reasons gives each of the selector's clauses a sentence.
func (s *teller) reasons(joined string) {
	opening := "It chose so because"
	for clause := range strings.SplitSeq(joined, clauseSeparator) {
		s.Say("%s %s.", opening, clause)
		opening = "Also,"
	}
}

func (s *teller) chosen(chosen story.Batch) {
	switch reason := chosen[0].Reason; reason {
	case collectionset.ReasonRateOfReturn:
		s.returns(story.ByGroup(chosen))
	case collectionset.ReasonProjectedSurvival:
		s.Say("With a budget of %d, the selector took %s, projected to be %s garbage.",
			s.Balanced.Budget, chosen.Ages(), chosen.Scores())
	case collectionset.ReasonCoreSample:
		s.Say("Core sampling added %s, to measure the return at ages that were not chosen.", chosen.Ages())
	case collectionset.ReasonDefragmentation:
		s.Say("Defragmentation added %s in which the last global mark found holes.", chosen.Ages())
	case collectionset.ReasonOldestFirst:
		s.Say("The selector took the oldest candidates: %s.", chosen.Ages())
	case collectionset.ReasonRandom:
		s.Say("The selector drew %s by lot.", chosen.Ages())
	case collectionset.ReasonPayback:
		s.Say("The selector took %s, and expected to get %s of that space back.", chosen.Ages(), chosen.Scores())
	case collectionset.ReasonOracle:
		s.Say("The oracle took %s, knowing that it would get %s of that space back.", chosen.Ages(), chosen.Scores())
	default:
		s.Say("The selector took %s, giving the reason %q.", chosen.Ages(), reason)
	}
}

// returns tells how the rate-of-return selector spent its budget.
func (s *teller) returns(groups []story.Batch) {
	best := groups[0]
	s.Say("Age %s has returned %s lately, so it got %d of the %s in the budget.",
		s.groupName(best[0]), best.Scores(), len(best), story.Regions(s.Balanced.Budget))
	var rest []string
	for _, group := range groups[1:] {
		rest = append(rest, fmt.Sprintf("%d to age %s (return %s)", len(group), s.groupName(group[0]), group.Scores()))
	}
	if len(rest) > listedAges {
		rest = append(rest[:listedAges-1], fmt.Sprintf("some to %d more groups", len(rest)-listedAges+1))
	}
	s.SayIf(len(rest) > 0, "Of the rest, the selector gave %s.", prose.List(rest))
}

func (s *teller) groupName(c collectionset.Choice) string {
	if len(s.Balanced.Groups) > len(s.Balanced.RegionsByAge) {
		return fmt.Sprintf("%d of context %d", c.Age, c.Context)
	}
	return fmt.Sprint(c.Age)
}

// listedAges is the most ages whose survival is spelled out. Any older ones are lumped together.
const listedAges = 6

func (s *teller) survivalByAge() {
	type survival struct {
		ages          string
		before, after units.Bytes
	}
	var measured []survival
	for age := range region.Age(len(s.Balanced.RegionsByAge)) {
		next := survival{ages: fmt.Sprintf("age %d", age)}
		for _, g := range s.Balanced.Groups {
			if g.Age == age {
				next.before, next.after = next.before+g.ReclaimableBytesBefore, next.after+g.ReclaimableBytesAfter
			}
		}
		if last := len(measured) - 1; next.before > 0 && last == listedAges {
			sum := measured[last]
			measured[last] = survival{"older ages", sum.before + next.before, sum.after + next.after}
		} else if next.before > 0 {
			measured = append(measured, next)
		}
	}
	var rates []string
	for _, m := range measured {
		rates = append(rates, prose.Percent(min(1, float64(m.after)/float64(m.before)))+" at "+m.ages)
	}
	s.SayIf(len(rates) > 0 && !s.Balanced.Swept, "Survival was %s.", prose.List(rates))
	s.SayIf(len(rates) > 0 && s.Balanced.Swept, "Of what the sweep had left, survival was %s.", prose.List(rates))
}

// destination tells where the survivors went.
func (s *teller) destination() {
	b, copied := s.Balanced, s.Work.CopiedBytes.Rounded()
	switch {
	case len(s.CollectionSet) == 0:
		return
	case b.MarkOnly:
		s.Say("%s, so the survivors were marked in place and slid together; %s.", s.whyMarkOnly(), s.FreeRegions())
		return
	case s.EvacuationFailed:
		s.Say("Copying ran out of free regions and was aborted, "+
			"so the remaining survivors were marked in place and %s compacted; %s.",
			story.Regions(b.Compacted), s.FreeRegions())
		return
	case s.Work.CopiedBytes == 0:
		s.Say("Nothing had to be copied, and %s.", s.FreeRegions())
	default:
		s.Say("It moved %s of survivors, each to a region of its own age, and %s.", copied, s.FreeRegions())
	}
	s.SayIf(b.NoEvacuation > 0, "Room to copy looked short, so %s of eden stayed in place as a precaution.",
		story.Regions(b.NoEvacuation))
	s.SayIf(b.Compacted > 0, "%s went through the sliding compactor, which needs no free region.",
		story.Regions(b.Compacted))
}

func (s *teller) whyMarkOnly() string {
	switch {
	case s.RegionsBefore[region.Free] < len(s.Balanced.Threads):
		return "There was no room to copy into"
	case s.ID == 0:
		return "The first partial collection measures the speed of marking and copies nothing forward"
	}
	return "This collection did not copy forward"
}

// aftermath tells what a pause changed besides the objects' places.
func (s *teller) aftermath() {
	b := s.Balanced
	s.SayIf(b.LeavesFreed > 0, "Large arrays were found dead, which freed %s.",
		prose.Count(b.LeavesFreed, "leaf region"))
	s.SayIf(b.Rebuilt > 0, "Marking rebuilt %s that had been dropped.", prose.Count(b.Rebuilt, "remembered set"))
	s.SayIf(b.Overflowed > 0, "%s overflowed with references; "+
		"no partial collection can take such a region until a global mark rebuilds its set.",
		prose.Count(b.Overflowed, "remembered set"))
	s.SayIf(b.Stabilized > 0,
		"%s at the maximum age %s nearly full and now %s as stable, with no remembered set to keep up.",
		story.Regions(b.Stabilized), prose.Plural(b.Stabilized, "is", "are"),
		prose.Plural(b.Stabilized, "counts", "count"))
	resized, decided := s.decision(decidedEden)
	switch {
	case s.Kind == sim.MarkIncrement || b.NextEdenRegions == b.EdenRegions:
	case decided && b.NextEdenRegions == int(resized.Choice.Value):
		s.Say("Eden goes from %s to %s, because %s.",
			prose.Number(b.EdenRegions), story.Regions(b.NextEdenRegions), resized.Reason)
	case b.NextEdenRegions > b.EdenRegions:
		s.Say("Eden grows from %s to %s.", prose.Number(b.EdenRegions), story.Regions(b.NextEdenRegions))
	case b.NextEdenRegions < b.EdenRegions && b.NextEdenRegions >= s.RegionsAfter[region.Free]:
		s.Say("Eden shrinks from %s to %s, as no more are free.",
			prose.Number(b.EdenRegions), story.Regions(b.NextEdenRegions))
	case b.NextEdenRegions < b.EdenRegions:
		s.Say("Eden shrinks from %s to %s.", prose.Number(b.EdenRegions), story.Regions(b.NextEdenRegions))
	}
}

func (s *teller) decision(name string) (sim.Decision, bool) {
	at := slices.IndexFunc(s.Decisions, func(d sim.Decision) bool { return d.Choice.Name == name })
	if at < 0 {
		return sim.Decision{}, false
	}
	return s.Decisions[at], true
}

// heapSize tells of the regions that copying had to add, and then of the sizer's choice.
func (s *teller) heapSize() {
	afterCopying := s.CommittedAfter
	resized, decided := s.decision(decidedHeap)
	if decided {
		afterCopying = units.Bytes(resized.Inputs[0].Value) * s.Config.Heap.RegionSize
	}
	s.SayIf(afterCopying > s.CommittedBefore,
		"The survivors found no free region, so the heap grew by %s while they were copied.",
		(afterCopying - s.CommittedBefore).Rounded())
	verb := "grows"
	if s.CommittedAfter < afterCopying {
		verb = "shrinks"
	}
	s.SayIf(decided, "The heap %s from %s to %s, because %s.",
		verb, afterCopying.Rounded(), s.CommittedAfter.Rounded(), resized.Reason)
}

// nearFuture is the partial collections within which running out of room is worth a mention.
const nearFuture = 20

func (s *teller) forecast() {
	b, next := s.Balanced, "Every region in use now ages by one"
	switch {
	case b.Marking:
		next += ", and the global mark phase goes on"
	case b.Intermission == 0:
		next += ", and a global mark phase is due"
	}
	if left := b.PartialsLeft; left >= 0 && left <= nearFuture && !b.Marking {
		next += "; " + roomLeft(left)
	}
	s.Say("%s.", next)
}

func roomLeft(partials int) string {
	if partials == 0 {
		return "by the forecast, there is no room to spare"
	}
	return "by the forecast, free space will last " + prose.Count(partials, "more partial collection")
}

func (s *teller) markIncrement() {
	b := s.Balanced
	switch {
	case s.CycleStarted && b.PartialsLeft >= 0:
		s.Say("A global mark phase begins, to find the garbage that partial collections miss: %s.",
			roomLeft(b.PartialsLeft))
	case s.CycleStarted:
		s.Say("A global mark phase begins on schedule, to find the garbage that partial collections miss.")
	default:
		s.Say("The global mark phase was due for its next step.")
	}
	switch paused, concurrent := s.Work.MarkedBytes, s.ConcurrentMarked; {
	case paused > 0 && concurrent > 0:
		s.Say("It marked %s, on top of the %s that GC threads had marked while the program ran.",
			paused.Rounded(), concurrent.Rounded())
	case paused > 0:
		s.Say("It marked %s.", paused.Rounded())
	case concurrent > 0:
		s.Say("GC threads had marked %s while the program ran, which left none for the pause.", concurrent.Rounded())
	}
	s.SayIf(b.MarkEnded, "Marking is complete. It frees nothing itself: "+
		"the next partial collection sweeps the heap and picks regions to defragment.")
	s.SayIf(!b.MarkEnded, "Nothing is freed until the whole heap has been marked.")
	s.aftermath()
}

func (s *teller) global() {
	s.WhyWholeHeap()
	s.WholeHeap()
	s.aftermath()
	s.heapSize()
	s.SayIf(s.UsedAfter > 0, "Every region in use now has the maximum age, out of the selector's reach.")
}
