package collectionset_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/units"
)

// A selector needs no heap: give it a view and read its reasons.
func ExampleRateOfReturn() {
	view := collectionset.View{Budget: 3, CoreSampleBudget: 1, Candidates: []collectionset.Candidate{
		{Region: 10, Age: 2, SurvivalRate: 0.25},
		{Region: 11, Age: 2, SurvivalRate: 0.25},
		{Region: 12, Age: 3, SurvivalRate: 1},
	}}
	for _, choice := range (collectionset.RateOfReturn{}).Select(view) {
		fmt.Println(choice.Region, choice.Reason, choice.Score)
	}
	// Output:
	// 11 rate-of-return 0.75
	// 10 rate-of-return 0.75
	// 12 core-sample 1
}

// group returns n candidates of one age, numbered from 100 times the age.
func group(age region.Age, n int, survival float64) []collectionset.Candidate {
	candidates := make([]collectionset.Candidate, n)
	for i := range candidates {
		candidates[i] = collectionset.Candidate{Region: region.ID(int(age)*100 + i), Age: age, SurvivalRate: survival}
	}
	return candidates
}

func regions(choices []collectionset.Choice) (ids []region.ID) {
	for _, choice := range choices {
		ids = append(ids, choice.Region)
	}
	return ids
}

func TestDefaultBudgetsNeedALargeNursery(t *testing.T) {
	require.Equal(t, []int{0, 1, 1, 2}, []int{budget(7, 14), budget(7, 15), budget(7, 28), budget(7, 29)})
	require.Equal(t, []int{0, 1}, []int{budget(3, 33), budget(3, 34)})
	require.Equal(t, 5, collectionset.Budget{Percent: 7, Regions: 5}.For(1000))
}

func budget(percent float64, nursery int) int {
	return collectionset.Budget{Percent: percent}.For(nursery)
}

func TestRateOfReturnGivesEachGroupItsShareOfWhatIsLeft(t *testing.T) {
	// Age 3 gets 10*0.75 = 7 but has 4; age 2 gets 6*0.5 = 3; age 4 gets 3*0.25 = 0; age 5 returns nothing.
	view := collectionset.View{
		Budget: 10, Candidates: slices.Concat(group(2, 10, 0.5), group(3, 4, 0.25), group(4, 5, 0.75), group(5, 5, 1)),
	}
	require.Equal(t, []region.ID{303, 302, 301, 300, 206, 203, 200}, regions(collectionset.RateOfReturn{}.Select(view)))

	// Age 4 was not chosen, so it is sampled like age 5.
	view.CoreSampleBudget = 2
	require.Equal(t, []region.ID{400, 500}, regions(collectionset.RateOfReturn{}.Select(view))[7:])
}

func TestCoreSamplingKeepsItsTotal(t *testing.T) {
	// Of 20 regions: 5*12/20 = 3, then 2*6/20 = 0 raised to 1, then 1*2/20 = 0 raised to 1.
	view := collectionset.View{
		CoreSampleBudget: 5, Candidates: slices.Concat(group(2, 2, 1), group(3, 12, 1), group(4, 6, 1)),
	}
	require.Equal(t, []region.ID{308, 304, 300, 400, 200}, regions(collectionset.CoreSample(view, nil)))
	view.CoreSampleBudget = 1
	require.Equal(t, []region.ID{300}, regions(collectionset.CoreSample(view, nil)))
}

func TestProjectedSurvivalStopsAtTheLeastGain(t *testing.T) {
	candidates := slices.Concat(group(2, 4, 1), group(3, 1, 1))
	for i, live := range []units.Bytes{950, 400, 1100, 940, 1000} {
		candidates[i].ObjectBytes, candidates[i].ProjectedLive = 1000, live
	}
	view := collectionset.View{Candidates: candidates, RegionSize: 1000, MinGain: 0.05, Budget: 3, CoreSampleBudget: 1}
	require.Equal(t, []region.ID{201, 203, 300}, regions(collectionset.ProjectedSurvival{}.Select(view)))
	view.Budget = 1
	require.Equal(t, []region.ID{201, 300}, regions(collectionset.ProjectedSurvival{}.Select(view)))
}

func TestYardsticksSpendBothBudgets(t *testing.T) {
	view := collectionset.View{
		Candidates: slices.Concat(group(2, 3, 1), group(7, 1, 1)), Budget: 1, CoreSampleBudget: 1,
		Rand: rand.New(rand.NewPCG(1, 1)),
	}
	require.Empty(t, collectionset.NurseryOnly{}.Select(view))
	require.Equal(t, []region.ID{700, 200}, regions(collectionset.OldestFirst{}.Select(view)))
	drawn := map[region.ID]bool{}
	for range 50 {
		pair := regions(collectionset.Random{}.Select(view))
		require.NotEqual(t, pair[0], pair[1])
		drawn[pair[0]] = true
	}
	require.Len(t, drawn, 4)
}

func TestHistoryDecaysByTheShareCollected(t *testing.T) {
	h := collectionset.NewHistory()
	h.Record(collectionset.Sample{ObjectBytes: 1000})
	require.Equal(t, collectionset.NewHistory(), h)

	h.Record(collectionset.Sample{
		ObjectBytes: 1000, Collected: 250, Survived: 50, ProjectedLive: 800, ProjectedCollected: 200,
		PreviouslyProjected: 200,
	})
	require.InDelta(t, 0.75+0.25*0.2, h.SurvivalRate, 1e-12)
	require.InDelta(t, 0.95+0.05*0.25, h.ProjectedSurvivalRate, 1e-12)

	h.Record(collectionset.Sample{
		ObjectBytes: 500, Collected: 500, ProjectedLive: 10, ProjectedCollected: 10, PreviouslyProjected: 10,
	})
	require.Zero(t, h.SurvivalRate, "a group collected whole forgets its history")
	require.InDelta(t, 0.8*0.9625+0.2*0.01, h.ProjectedSurvivalRate, 1e-12)
}

func TestOlderGroupsLowerTheWeightedSurvival(t *testing.T) {
	byAge := []collectionset.History{{SurvivalRate: 0.1}, {SurvivalRate: 1}, {SurvivalRate: 0.5}}
	collectionset.Weigh(byAge)
	require.InDeltaSlice(t, []float64{0.1, 0.65, 0.5},
		[]float64{byAge[0].WeightedSurvivalRate, byAge[1].WeightedSurvivalRate, byAge[2].WeightedSurvivalRate}, 1e-12)
}

func TestGarbageFirstPrunesOnceAndKeepsItsMinimum(t *testing.T) {
	old := make([]collectionset.OldRegion, 113)
	for i := range old {
		old[i] = collectionset.OldRegion{Region: region.ID(i), Live: 800, Cost: units.Millis(200 - i)}
	}
	queue := collectionset.NewGarbageFirst(old, collectionset.GarbageFirstConfig{
		RegionSize: 1000, Waste: 38*200 + 199, Pauses: 8, MaxPerPause: 26,
	})
	require.Equal(t, 75, queue.Len())
	require.Equal(t, units.Bytes(8000), queue.MinimumLive())
	first := queue.Take(0)
	require.Len(t, first, 10)
	require.Equal(t, region.ID(112), first[0].Region, "the cheapest comes first")
	require.Len(t, queue.Take(1e9), 26)
	require.Len(t, queue.Take(12*124+66), 12)
}
