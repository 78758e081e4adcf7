package explain

import (
	"fmt"
	"slices"

	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

func (s *story) partial() {
	b := s.Balanced
	switch s.Cause {
	case sim.CauseTaxation:
		s.say("The next allocation would have overdrawn eden's budget of %s%s.", s.sized(b.EdenRegions), s.edenLeaves())
	case sim.CauseExplicit:
		s.say("The workload asked for a partial collection.")
	default:
		s.say("The program needed a region and none was free.")
	}
	s.sayIf(b.Swept, "First it swept the heap with the marks of the global mark phase, which uncovered %s of garbage.", b.SweptBytes.Rounded())
	s.selection()
	s.survivalByAge()
	s.destination()
	s.copyWaste()
	s.aftermath()
	s.forecast()
}

// edenLeaves accounts for the part of eden that is missing from the nursery.
func (s *story) edenLeaves() string {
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
func (s *story) selection() {
	b, batches := s.Balanced, byReason(s.CollectionSet)
	if len(batches) > 0 && batches[0][0].Reason == collectionset.ReasonNursery {
		s.say("The nursery is always collected: %s.", batches[0].ages())
		batches = batches[1:]
	}
	selected := slices.ContainsFunc(batches, func(chosen batch) bool {
		return chosen[0].Reason != collectionset.ReasonCoreSample && chosen[0].Reason != collectionset.ReasonDefragmentation
	})
	switch {
	case selected || b.Candidates == 0 && b.DynamicSelection:
	case !b.DynamicSelection:
		s.say("Dynamic selection is off, so no older region is chosen for its return.")
	case b.Budget == 0:
		s.say("The budget for older regions is a share of the nursery and came to less than one, so the selector could take none.")
	default:
		s.say("The selector had a budget of %s and %s, but judged none worth copying.", regions(b.Budget), prose.Count(b.Candidates, "older candidate"))
	}
	for _, chosen := range batches {
		s.chosen(chosen)
	}
	s.sayIf(len(s.CollectionSet) == 0, "No region was collected.")
	s.sayIf(b.Uncollectable > 0, "%s could not be chosen: without a complete remembered set, the collector cannot find every reference into a region.",
		regions(b.Uncollectable))
}

func (s *story) chosen(chosen batch) {
	switch reason := chosen[0].Reason; reason {
	case collectionset.ReasonRateOfReturn:
		s.returns(byGroup(chosen))
	case collectionset.ReasonProjectedSurvival:
		s.say("With a budget of %d, the selector took %s, projected to be %s garbage.", s.Balanced.Budget, chosen.ages(), chosen.scores())
	case collectionset.ReasonCoreSample:
		s.say("Core sampling added %s, to measure the return at ages that were not chosen.", chosen.ages())
	case collectionset.ReasonDefragmentation:
		s.say("Defragmentation added %s in which the last global mark found holes.", chosen.ages())
	case collectionset.ReasonOldestFirst:
		s.say("The selector took the oldest candidates: %s.", chosen.ages())
	case collectionset.ReasonRandom:
		s.say("The selector drew %s by lot.", chosen.ages())
	case collectionset.ReasonOracle:
		s.say("The oracle took %s that it knew to be %s garbage.", chosen.ages(), chosen.scores())
	default:
		s.say("The selector took %s, giving the reason %q.", chosen.ages(), reason)
	}
}

// returns tells how the rate-of-return selector spent its budget.
func (s *story) returns(groups []batch) {
	best := groups[0]
	s.say("Age %s has returned %s lately, so it got %d of the %s in the budget.",
		s.groupName(best[0]), best.scores(), len(best), regions(s.Balanced.Budget))
	var rest []string
	for _, group := range groups[1:] {
		rest = append(rest, fmt.Sprintf("%d to age %s (return %s)", len(group), s.groupName(group[0]), group.scores()))
	}
	if len(rest) > listedAges {
		rest = append(rest[:listedAges-1], fmt.Sprintf("some to %d more groups", len(rest)-listedAges+1))
	}
	s.sayIf(len(rest) > 0, "Of the rest, the selector gave %s.", prose.List(rest))
}

func (s *story) groupName(c collectionset.Choice) string {
	if len(s.Balanced.Groups) > len(s.Balanced.RegionsByAge) {
		return fmt.Sprintf("%d of context %d", c.Age, c.Context)
	}
	return fmt.Sprint(c.Age)
}

// listedAges is the most ages whose survival is spelled out. Any older ones are lumped together.
const listedAges = 6

func (s *story) survivalByAge() {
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
			measured[last] = survival{"older ages", measured[last].before + next.before, measured[last].after + next.after}
		} else if next.before > 0 {
			measured = append(measured, next)
		}
	}
	var rates []string
	for _, m := range measured {
		rates = append(rates, prose.Percent(min(1, float64(m.after)/float64(m.before)))+" at "+m.ages)
	}
	s.sayIf(len(rates) > 0 && !s.Balanced.Swept, "Survival was %s.", prose.List(rates))
	s.sayIf(len(rates) > 0 && s.Balanced.Swept, "Of what the sweep had left, survival was %s.", prose.List(rates))
}

// destination tells where the survivors went.
func (s *story) destination() {
	b, copied := s.Balanced, s.Work.CopiedBytes.Rounded()
	switch {
	case len(s.CollectionSet) == 0:
		return
	case b.MarkOnly:
		s.say("%s, so the survivors were marked in place and slid together; %s.", s.whyMarkOnly(), s.freeRegions())
		return
	case s.EvacuationFailed:
		s.say("Copying ran out of free regions and was aborted, so the remaining survivors were marked in place and %s compacted; %s.",
			regions(b.Compacted), s.freeRegions())
		return
	case s.Work.CopiedBytes == 0:
		s.say("Nothing had to be copied, and %s.", s.freeRegions())
	default:
		s.say("It moved %s of survivors, each to a region of its own age, and %s.", copied, s.freeRegions())
	}
	s.sayIf(b.NoEvacuation > 0, "Room to copy looked short, so %s of eden stayed in place as a precaution.", regions(b.NoEvacuation))
	s.sayIf(b.Compacted > 0, "%s went through the sliding compactor, which needs no free region.", regions(b.Compacted))
}

func (s *story) whyMarkOnly() string {
	switch {
	case s.RegionsBefore[region.Free] < len(s.Balanced.Threads):
		return "There was no room to copy into"
	case s.ID == 0:
		return "The first partial collection measures the speed of marking and copies nothing forward"
	}
	return "This collection did not copy forward"
}

// aftermath tells what a pause changed besides the objects' places.
func (s *story) aftermath() {
	b := s.Balanced
	s.sayIf(b.LeavesFreed > 0, "Large arrays were found dead, which freed %s.", prose.Count(b.LeavesFreed, "leaf region"))
	s.sayIf(b.Rebuilt > 0, "Marking rebuilt %s that had been dropped.", prose.Count(b.Rebuilt, "remembered set"))
	s.sayIf(b.Overflowed > 0, "%s overflowed with references; no partial collection can take such a region until a global mark rebuilds its set.",
		prose.Count(b.Overflowed, "remembered set"))
	s.sayIf(b.Stabilized > 0, "%s at the maximum age %s nearly full and now %s as stable, with no remembered set to keep up.",
		regions(b.Stabilized), prose.Plural(b.Stabilized, "is", "are"), prose.Plural(b.Stabilized, "counts", "count"))
	switch {
	case s.Kind == sim.MarkIncrement:
	case b.NextEdenRegions > b.EdenRegions:
		s.say("Eden grows from %s to %s.", prose.Number(b.EdenRegions), regions(b.NextEdenRegions))
	case b.NextEdenRegions < b.EdenRegions && b.NextEdenRegions >= s.RegionsAfter[region.Free]:
		s.say("Eden shrinks from %s to %s, as no more are free.", prose.Number(b.EdenRegions), regions(b.NextEdenRegions))
	case b.NextEdenRegions < b.EdenRegions:
		s.say("Eden shrinks from %s to %s.", prose.Number(b.EdenRegions), regions(b.NextEdenRegions))
	}
}

// nearFuture is the partial collections within which running out of room is worth a mention.
const nearFuture = 20

func (s *story) forecast() {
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
	s.say("%s.", next)
}

func roomLeft(partials int) string {
	if partials == 0 {
		return "by the forecast, there is no room to spare"
	}
	return "by the forecast, free space will last " + prose.Count(partials, "more partial collection")
}

func (s *story) markIncrement() {
	b := s.Balanced
	switch {
	case s.CycleStarted && b.PartialsLeft >= 0:
		s.say("A global mark phase begins, to find the garbage that partial collections miss: %s.", roomLeft(b.PartialsLeft))
	case s.CycleStarted:
		s.say("A global mark phase begins on schedule, to find the garbage that partial collections miss.")
	default:
		s.say("The global mark phase was due for its next step.")
	}
	switch paused, concurrent := s.Work.MarkedBytes, s.ConcurrentMarked; {
	case paused > 0 && concurrent > 0:
		s.say("It marked %s, on top of the %s that GC threads had marked while the program ran.", paused.Rounded(), concurrent.Rounded())
	case paused > 0:
		s.say("It marked %s.", paused.Rounded())
	case concurrent > 0:
		s.say("GC threads had marked %s while the program ran, which left none for the pause.", concurrent.Rounded())
	}
	s.sayIf(b.MarkEnded, "Marking is complete. It frees nothing itself: the next partial collection sweeps the heap and picks regions to defragment.")
	s.sayIf(!b.MarkEnded, "Nothing is freed until the whole heap has been marked.")
	s.aftermath()
}

func (s *story) global() {
	s.whyWholeHeap()
	s.wholeHeap()
	s.aftermath()
	s.sayIf(s.UsedAfter > 0, "Every region in use now has the maximum age, out of the selector's reach.")
}
