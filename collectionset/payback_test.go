package collectionset_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/units"
)

const kilo = 1000

// market is a view in which sums can be done by hand. A region has 1,000 bytes, and copying all of them
// takes 1 ms. With 100 regions alive there is room for 100 of garbage, so a free region is worth a
// hundredth of the price of marking.
func market(marking units.Millis, groups ...[]collectionset.Candidate) collectionset.View {
	return collectionset.View{
		Candidates: slices.Concat(groups...), RegionSize: kilo, MaxAge: 10, Budget: 100,
		Regions: 250, IdealEden: 40, SurvivorRoom: 10,
		Price:       func(_ region.ID, live units.Bytes) units.Millis { return units.Millis(live) / kilo },
		GlobalPrice: func(units.Bytes) units.Millis { return marking },
	}
}

// full returns n full regions that have not been traced since they left the nursery.
func full(age region.Age, n int) []collectionset.Candidate {
	candidates := group(age, n, 1)
	for i := range candidates {
		candidates[i].ObjectBytes, candidates[i].Untraced = kilo, int(age)-1
	}
	return candidates
}

func result(reason collectionset.Reason, age region.Age, before, after units.Bytes) collectionset.Result {
	choice := collectionset.Choice{Age: age, Reason: reason}
	return collectionset.Result{Choice: choice, Untraced: int(age) - 1, Before: before, After: after}
}

// taught has seen a sweep that left 100 regions, and found the given bytes of 10,000 alive at ages 2 and up.
func taught(alive ...units.Bytes) *collectionset.Payback {
	view, rest := market(0), units.Bytes(100*kilo)
	for i, bytes := range alive {
		view.Swept = append(view.Swept, result(collectionset.ReasonGlobal, region.Age(2+i), 10*kilo, bytes))
		rest -= bytes
	}
	view.Swept = append(view.Swept, result(collectionset.ReasonGlobal, view.MaxAge, rest, rest))
	payback := &collectionset.Payback{}
	payback.Select(view)
	return payback
}

// dyingAtFour knows that three quarters die on the way to age 4, and the rest live on.
func dyingAtFour() *collectionset.Payback {
	return taught(10_000, 10_000, 2500, 2500, 2500, 2500, 2500, 2500)
}

// ask returns the ages that a selector takes, and its reasons.
func ask(selector collectionset.Selector, view collectionset.View) (ages []int, why string) {
	var clauses []string
	view.Because = func(clause string) { clauses = append(clauses, clause) }
	for _, choice := range selector.Select(view) {
		ages = append(ages, int(choice.Region)/100)
	}
	return slices.Compact(ages), strings.Join(clauses, "; ")
}

func ExamplePayback() {
	view := market(100, full(3, 10), full(4, 10))
	view.Because = func(clause string) { fmt.Println(clause) }
	fmt.Println(len(dyingAtFour().Select(view)), "regions")
	// Output:
	// collecting age 4 should free 7 of its 10 regions, which costs 2.55 ms and saves 7.00 ms of global marking
	// 10 regions
}

func TestPaybackTakesAGroupOnlyIfItSavesMoreThanItCosts(t *testing.T) {
	// Ten regions become three, for 2.5 ms. So a region must be worth over 0.36 ms.
	ages, _ := ask(dyingAtFour(), market(40, full(9, 10)))
	require.Equal(t, []int{9}, ages)
	ages, why := ask(dyingAtFour(), market(30, full(9, 10)))
	require.Empty(t, ages)
	require.Contains(t, why, "even the best age does not pay: collecting age 9 should free 7 of its 10 regions")
}

func TestPaybackCountsOnlyWholeRegionsAndCopiesNoLeaf(t *testing.T) {
	lone := full(9, 1)
	ages, why := ask(dyingAtFour(), market(1000, lone))
	require.Empty(t, ages)
	require.Equal(t, "by the deaths measured so far, up to age 9, no age would free a region", why)

	lone[0].LeafBytes = 8 * kilo // six leaves for 0.25 ms
	ages, _ = ask(dyingAtFour(), market(5, lone))
	require.Equal(t, []int{9}, ages)
}

func TestPaybackExpectsNoGarbageInWhatWasTracedAfterItsDeaths(t *testing.T) {
	traced := full(9, 10)
	for i := range traced {
		traced[i].Untraced = 2
	}
	ages, _ := ask(dyingAtFour(), market(1000, traced))
	require.Empty(t, ages)
}

func TestPaybackWaitsForMoreDeathsUnlessMarkingIsNear(t *testing.T) {
	steady := func() *collectionset.Payback { return taught(9000, 8000, 7000, 6000, 5000, 4000, 3000, 2000) }
	view := market(300, full(5, 20), full(9, 20))
	for untilMark, want := range map[int][]int{collectionset.NotInSight: {9}, 50: {9}, 1: {9, 5}, 0: {9, 5}} {
		view.UntilMark = untilMark
		ages, _ := ask(steady(), view)
		require.Equal(t, want, ages, "%d collections before a phase", untilMark)
	}
	view.Candidates, view.UntilMark = full(5, 20), 50
	_, why := ask(steady(), view)
	require.Contains(t, why, "will pay better once more of it has died")
}

func TestPaybackSpendsItsBudgetOnSurvivors(t *testing.T) {
	// Each group has ten regions, and its survivors fill three.
	view := market(100, full(7, 10), full(8, 10), full(9, 10))
	for budget, groups := range map[int]int{0: 0, 1: 1, 3: 1, 4: 2, 7: 3} {
		view.Budget, view.CoreSampleBudget = budget-budget/2, budget/2
		require.Len(t, dyingAtFour().Select(view), 10*groups, "with a budget of %d", budget)
	}
}

func TestPaybackTakesTheRegionsThatASweepLeftNearlyEmpty(t *testing.T) {
	swept := full(9, 10)
	for i := range swept {
		swept[i].Untraced = 0
	}
	swept[1].ObjectBytes, swept[4].ObjectBytes, swept[5].ObjectBytes = 100, 200, 300
	view := market(100, swept)
	require.ElementsMatch(t, []region.ID{901, 904, 905}, regions(dyingAtFour().Select(view)))
	_, why := ask(dyingAtFour(), view)
	require.Contains(t, why, "collecting the emptier part of age 9 should free 2 of its 3 regions, which costs 0.60 ms")

	// One such region would only move to another.
	swept[4].ObjectBytes, swept[5].ObjectBytes = kilo, kilo
	require.Empty(t, dyingAtFour().Select(market(100, swept)))
}

func TestPaybackDoesNotExpectSurvivorsToFillRegionsToTheBrim(t *testing.T) {
	copied := full(9, 5)
	for i := range copied {
		copied[i].ObjectBytes, copied[i].Untraced = 960, 1
	}
	copied[4].ObjectBytes = 100
	require.Empty(t, dyingAtFour().Select(market(10_000, copied)))
}

func TestPaybackStopsWhenNepotismKeepsTheGarbageAndTriesAgainAfterSweeps(t *testing.T) {
	payback, view := dyingAtFour(), market(100, full(9, 10))
	view.Last = []collectionset.Result{result(collectionset.ReasonPayback, 9, 10*kilo, 10*kilo)}
	require.Empty(t, payback.Select(view))

	view.Last = nil
	view.Swept = []collectionset.Result{result(collectionset.ReasonGlobal, 9, 400*kilo, 100*kilo)}
	sweeps := 1
	for len(payback.Select(view)) == 0 && sweeps < 20 {
		sweeps++
	}
	// It needs to find 70% of the garbage, and its doubt falls by a fifth with each sweep.
	require.InDelta(t, 6, sweeps, 1)
}

func TestPaybackGuessesFromTheNurseryUntilItKnowsBetter(t *testing.T) {
	view := market(100, full(9, 10))
	view.Free, view.Eden = 110, 40
	for after, want := range map[units.Bytes][]int{990: nil, 200: {9}} {
		second := result(collectionset.ReasonNursery, 1, kilo, after)
		second.Untraced = 1
		view.Last = []collectionset.Result{second}
		ages, _ := ask(&collectionset.Payback{}, view)
		require.Equal(t, want, ages, "when %d of 1,000 bytes survive age 1", after)
	}

	// If all of eleven regions survived, that would cost over a tenth of a global mark phase.
	second := result(collectionset.ReasonNursery, 1, kilo, 200)
	second.Untraced = 1
	view.Candidates, view.Last = full(9, 11), []collectionset.Result{second}
	ages, why := ask(&collectionset.Payback{}, view)
	require.Empty(t, ages)
	require.Contains(t, why, "but that is a guess, as no age over 1 has been measured")
}

func TestSelectorsThatNeedPricesChooseNothingWithoutThem(t *testing.T) {
	view := collectionset.View{Candidates: full(9, 10), Budget: 100, RegionSize: kilo}
	require.Empty(t, dyingAtFour().Select(view))
	require.Empty(t, collectionset.Oracle{}.Select(view))
}

// knowing gives a view the truth. A region has the live bytes given for its age, unless the age that holds it
// is left out of the set: then all of it survives.
func knowing(view collectionset.View, live, heldBy map[int]int) collectionset.View {
	view.TrueHeapLive = func() units.Bytes { return 100 * kilo }
	view.TrueLive = func(id region.ID) units.Bytes { return units.Bytes(live[int(id)/100]) }
	view.TrueSurvivors = func(chosen []region.ID) map[region.ID]collectionset.Survivors {
		survivors := map[region.ID]collectionset.Survivors{}
		for _, id := range chosen {
			kept := view.TrueLive(id)
			if holder, held := heldBy[int(id)/100]; held && !slices.Contains(chosen, region.ID(holder*100)) {
				kept = kilo
			}
			survivors[id] = collectionset.Survivors{ObjectBytes: kept, Price: view.Price(id, kept)}
		}
		return survivors
	}
	return view
}

func TestTheOracleTakesWhatPaysInTruth(t *testing.T) {
	live := map[int]int{2: 850, 3: 100, 4: 500}
	for marking, want := range map[units.Millis][]int{1000: {3, 4, 2}, 200: {3, 4}, 50: {3}, 10: nil} {
		view := knowing(market(marking, full(2, 10), full(3, 10), full(4, 10)), live, nil)
		ages, _ := ask(collectionset.Oracle{}, view)
		require.Equal(t, want, ages, "when marking costs %v ms", marking)
	}
	ages, _ := ask(collectionset.Oracle{Markup: 3}, knowing(market(50, full(4, 10)), live, nil))
	require.Equal(t, []int{4}, ages)
}

func TestTheOracleLeavesGarbageThatAnotherGroupWouldKeep(t *testing.T) {
	view, heldBy := market(200, full(2, 10), full(3, 10), full(4, 10)), map[int]int{2: 3, 3: 4}
	ages, _ := ask(collectionset.Oracle{}, knowing(view, map[int]int{4: 100}, heldBy))
	require.ElementsMatch(t, []int{2, 3, 4}, ages)
	ages, _ = ask(collectionset.Oracle{}, knowing(view, map[int]int{4: 900}, heldBy))
	require.Empty(t, ages)
}

func TestTheOracleLeavesOutTheRegionsOfAGroupThatAreAlive(t *testing.T) {
	mixed := slices.Concat(full(5, 9), full(6, 1))
	mixed[9].Age = 5
	view := knowing(market(200, mixed), map[int]int{5: kilo}, nil)
	require.Equal(t, []region.ID{600}, regions(collectionset.Oracle{}.Select(view)))
}
