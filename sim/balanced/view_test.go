package balanced_test

import (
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
