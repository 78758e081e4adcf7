package balanced_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/balanced"
	"github.com/regionsim/regionsim/units"
)

func watched(t *testing.T, marking bool, selector collectionset.SelectorFunc) *sim.Simulator {
	shared, config := sim.DefaultConfig(), balanced.DefaultConfig()
	shared.Heap.Size, shared.Heap.RegionSize = 256*units.KiB, 4*units.KiB
	config.Selector, config.GlobalMark.Enabled = selector, marking
	s, err := balanced.New(shared, config)
	require.NoError(t, err)
	return s
}

func TestARegionCostsWhatTheViewSays(t *testing.T) {
	var take bool
	var price units.Millis
	s := watched(t, true, func(view collectionset.View) []collectionset.Choice {
		if !take {
			return nil
		}
		first := view.Candidates[0]
		require.Equal(t, 1, view.Cards(first.Region))
		price = view.Price(first.Region, view.TrueLive(first.Region))
		return []collectionset.Choice{first.Choose("test", 0)}
	})
	var last *sim.Pause
	s.Observe(func(p *sim.Pause) error { last = p; return nil }, 0)
	// Two objects grow old in regions of their own, and refer to each other.
	var previous heap.Ref
	for i := range 2 {
		ref, err := s.Allocate(0, 2048, 1)
		require.NoError(t, err)
		require.NoError(t, s.AddRoot(0, ref))
		if i > 0 {
			require.NoError(t, s.Store(ref, 0, previous))
			require.NoError(t, s.Store(previous, 0, ref))
		}
		previous = ref
		for range 3 {
			require.NoError(t, s.Collect(sim.CollectYoung))
		}
	}
	without := last.CPU
	take = true
	require.NoError(t, s.Collect(sim.CollectYoung))
	require.Len(t, last.CollectionSet, 1)
	require.InDelta(t, float64(last.CPU-without), float64(price), 1e-9)
}

func TestTheViewFollowsTheHeapAndItsMarking(t *testing.T) {
	for marking, want := range map[bool][]collectionset.Marking{
		true:  {collectionset.MarkingIdle, collectionset.MarkingRunning, collectionset.MarkingSwept},
		false: {collectionset.MarkingOff},
	} {
		var states []collectionset.Marking
		var latest collectionset.View
		s := watched(t, marking, func(view collectionset.View) []collectionset.Choice {
			latest, states = view, append(states, view.Marking)
			return nil
		})
		s.Observe(func(p *sim.Pause) error {
			if p.Kind == sim.Partial && !p.Balanced.Swept {
				require.Equal(t, []int{64, p.RegionsBefore[region.Free], p.RegionsBefore[region.Eden]},
					[]int{latest.Regions, latest.Free, latest.Eden})
			}
			return nil
		}, 0)
		for range 8000 {
			cohorts := []heap.Cohort{{Size: 64, Count: 1, Death: s.Clock() + 256*units.KiB}, {Size: 64, Count: 7}}
			require.NoError(t, s.AllocateCohorts(0, cohorts))
		}
		require.Subset(t, states, want)
		require.Subset(t, want, states)
	}
}

func TestTheViewTellsWhatTheLastCollectionAndTheLastSweepFound(t *testing.T) {
	var view collectionset.View
	take := false
	r := copyingRig(t, selecting(func(v collectionset.View) (choices []collectionset.Choice) {
		view = v
		for _, c := range v.Candidates {
			if take {
				choices = append(choices, c.Choose("test", 7))
			}
		}
		return choices
	}))
	require.Equal(t, 1.0, view.NurserySurvival)
	kept := r.keepMany(perRegion / 2)
	array := r.keep(2*regionSize, 0)
	r.allocate(regionSize, 0)
	first := r.partial()
	require.Equal(t, []float64{float64(first.Clock), float64(first.Start)},
		[]float64{float64(view.Clock), float64(view.Time)})
	r.partial()
	require.Equal(t, first.Duration, view.LastPause)
	require.InDelta(t, 2.5/3.5, view.NurserySurvival, 0.01)

	r.partial()
	r.dropEvery(2, kept)
	r.drop(array)
	take = true
	r.partial()
	old := view.Candidates[0]
	require.Equal(t, []int{3, 2}, []int{int(old.Age), old.Untraced})
	require.Equal(t, 2*regionSize, old.LeafBytes)
	take = false
	r.partial()
	require.Equal(t, []collectionset.Result{{
		Choice:   collectionset.Choice{Region: old.Region, Reason: "test", Score: 7, Age: 3},
		Untraced: 2, Before: old.ObjectBytes + old.LeafBytes, After: regionSize / 4,
	}}, view.Last)
	require.Equal(t, 1, view.Candidates[0].Untraced)
	require.Empty(t, view.Swept)

	r.drop(kept[1])
	r.global()
	r.partial()
	require.Len(t, view.Swept, 1)
	require.Equal(t, objectSize, view.Swept[0].Before-view.Swept[0].After)
	r.partial()
	require.Empty(t, view.Swept)
}

func TestTheViewCountsDownToAGlobalMarkPhase(t *testing.T) {
	for _, ratio := range []int{1, 3} {
		var forecasts []int
		r := newRig(t, selecting(func(v collectionset.View) []collectionset.Choice {
			forecasts = append(forecasts, v.UntilMark)
			return nil
		}), func(_ *sim.Config, c *balanced.Config) {
			c.GlobalMark.Enabled, c.GlobalMark.Intermission, c.GlobalMark.RatioPartial = true, 3, ratio
		})
		for len(r.pauses) == 0 || !r.pauses[len(r.pauses)-1].CycleStarted {
			r.allocate(regionSize, 0)
		}
		require.Len(t, forecasts, 3*ratio)
		for i, forecast := range forecasts {
			require.Equal(t, len(forecasts)-1-i, forecast, "at a ratio of %d:1, of %v", ratio, forecasts)
		}
	}
}

func TestASelectorsReasonsAreADecisionAndAreExplained(t *testing.T) {
	r := copyingRig(t, selecting(func(v collectionset.View) []collectionset.Choice {
		if len(v.Candidates) > 0 && v.Candidates[0].Age > 2 {
			v.Because("it is time")
			v.Because("all has died")
			return []collectionset.Choice{v.Candidates[0].Choose("test", 0)}
		}
		v.Because("it is too early")
		v.Because("nothing has died")
		return nil
	}))
	r.keepMany(1)
	r.partial()
	r.partial()
	p := r.partial()
	require.Equal(t, "older regions to collect: 0 regions, because it is too early; nothing has died",
		p.Decisions[0].String())
	require.Contains(t, balanced.Definition().Explain(r.Config(), p),
		"The selector had 1 older candidate and took none, because it is too early; nothing has died.")
	require.Subset(t, balanced.Definition().Explain(r.Config(), r.partial()),
		[]string{"It chose so because it is time.", "Also, all has died."})
}

func TestARegionIsPricedByItsOwnObjects(t *testing.T) {
	var prices []units.Millis // oldest first
	r := copyingRig(t, selecting(func(v collectionset.View) []collectionset.Choice {
		prices = nil
		for _, group := range slices.Backward(v.Groups()) {
			prices = append(prices, v.Price(group[0].Region, regionSize/2))
		}
		return nil
	}))
	r.keep(regionSize/2, 0)
	r.partial()
	r.keepMany(perRegion / 2)
	for range 3 {
		r.partial()
	}
	require.Len(t, prices, 2)
	moreObjects := float64(perRegion/2-1) * r.Config().Cost.ObjectNanos / 1e6
	require.Positive(t, moreObjects)
	require.InDelta(t, moreObjects, float64(prices[1]-prices[0]), 1e-9)
}
