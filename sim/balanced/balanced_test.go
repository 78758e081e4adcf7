package balanced_test

import (
	"fmt"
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

// A long-lived object is in the nursery for two collections, and then its region only ages.
func ExampleNew() {
	s, _ := balanced.New(sim.DefaultConfig(), balanced.DefaultConfig())
	s.Observe(func(p *sim.Pause) error {
		fmt.Println(len(p.CollectionSet), "collected; regions by age:", p.Balanced.RegionsByAge[:4])
		return nil
	}, 0)
	_ = s.AllocateCohorts(0, []heap.Cohort{{Size: 64, Count: 1000, Death: heap.Never}})
	for range 4 {
		_ = s.Collect(sim.CollectYoung)
	}
	// Output:
	// 1 collected; regions by age: [1 0 0 0]
	// 1 collected; regions by age: [0 1 0 0]
	// 0 collected; regions by age: [0 0 1 0]
	// 0 collected; regions by age: [0 0 0 1]
}

func TestErgonomics(t *testing.T) {
	const k, m, g = units.KiB, units.MiB, units.GiB
	for size, want := range map[units.Bytes]units.Bytes{256 * m: 512 * k, 800 * m: 512 * k, g: 512 * k, g + m: m, 4 * g: 4 * m, 7 * g: 4 * m} {
		shared := sim.DefaultConfig()
		shared.Heap.Size = size
		s, err := balanced.New(shared, balanced.DefaultConfig())
		require.NoError(t, err)
		require.Equal(t, want, s.Config().Heap.RegionSize, size)
	}
}

// start returns a heap of 128 regions of 4k with an eden of 12, and the pauses that it will have.
func start(t *testing.T, nodes int, adjust func(*balanced.Config)) (*sim.Simulator, *[]*sim.Pause) {
	shared, config := sim.DefaultConfig(), balanced.DefaultConfig()
	shared.Verify, shared.Heap.Size, shared.Heap.RegionSize, shared.NUMA.Nodes = true, 512*units.KiB, 4*units.KiB, nodes
	config.EdenSize, config.MaxAge = 48*units.KiB, 4
	adjust(&config)
	s, err := balanced.New(shared, config)
	require.NoError(t, err)
	var pauses []*sim.Pause
	s.Observe(func(p *sim.Pause) error { pauses = append(pauses, p); return nil }, sim.Snapshots)
	return s, &pauses
}

// churn allocates some regions' worth, of which a quarter lives for the given time.
func churn(s *sim.Simulator, regions int, lifetime units.Bytes) error {
	for i := range 16 * regions {
		death := s.Clock() + lifetime*units.Bytes(1+i%3)/2
		if err := s.AllocateCohorts(0, []heap.Cohort{{Size: 64, Count: 1, Death: death}, {Size: 64, Count: 3}}); err != nil {
			return err
		}
	}
	return nil
}

func TestTaxationPoints(t *testing.T) {
	for name, c := range map[string]struct {
		partial, mark, intermission int
		want                        string
	}{
		"no phase due": {1, 1, -1, "p12 p24 p36 "},
		"1:1":          {1, 1, 0, "m6 p12 m18 p24 m30 p36 "},
		"1:2":          {1, 2, 0, "m4 p8 p12 m16 p20 p24 m28 p32 p36 "},
		"2:1":          {2, 1, 0, "m6 p12 p24 m30 p36 "},
		"one skipped":  {1, 1, 1, "p12 m18 p24 m30 p36 "},
	} {
		s, pauses := start(t, 1, func(config *balanced.Config) {
			config.GlobalMark.RatioPartial, config.GlobalMark.RatioMark, config.GlobalMark.Intermission = c.partial, c.mark, c.intermission
		})
		require.NoError(t, churn(s, 37, 0))
		var got string
		for _, p := range *pauses {
			got += fmt.Sprintf("%c%d ", p.Kind[0], p.Clock/(4*units.KiB))
		}
		require.Equal(t, c.want, got, name)
	}
}

func TestGlobalMarkingStartsInTimeToAvoidAGlobalCollection(t *testing.T) {
	s, pauses := start(t, 1, func(*balanced.Config) {})
	require.NoError(t, churn(s, 2000, 600*units.KiB))
	require.Zero(t, s.Summary().Pauses[sim.Global])
	reasons := map[collectionset.Reason]bool{}
	for _, p := range *pauses {
		for _, choice := range p.CollectionSet {
			reasons[choice.Reason] = true
		}
	}
	require.True(t, reasons[collectionset.ReasonDefragmentation])

	s, _ = start(t, 1, func(config *balanced.Config) { config.GlobalMark.Enabled = false })
	require.NoError(t, churn(s, 2000, 600*units.KiB))
	require.Positive(t, s.Summary().Pauses[sim.Global])
}

func TestASurvivorJoinsTheContextOfItsReferrer(t *testing.T) {
	s, pauses := start(t, 2, func(*balanced.Config) {})
	require.NoError(t, s.Collect(sim.CollectYoung)) // the first only marks
	parent, _ := s.Allocate(0, 32, 1)
	require.NoError(t, s.AddRoot(0, parent))
	child, _ := s.Allocate(1, 64, 0)
	require.NoError(t, s.Store(parent, 0, child))
	require.NoError(t, s.Collect(sim.CollectYoung))
	p := (*pauses)[1]
	require.Equal(t, region.Context(2), p.Before[p.Moves[1].From].Context)
	require.Equal(t, p.Moves[0].To, p.Moves[1].To)
	require.Equal(t, region.Context(1), p.After[p.Moves[1].To].Context)
	require.Equal(t, units.Bytes(64), p.Balanced.Groups[2*5].ReclaimableBytesAfter, "it is credited to the group it came from")
}

func TestAnIneligibleChoiceNamesTheRegionAndTheRule(t *testing.T) {
	for id, rule := range map[region.ID]string{127: "nursery", 20: "free region", 128: "regions 0 to 127"} {
		s, _ := start(t, 1, func(config *balanced.Config) {
			config.Selector = collectionset.SelectorFunc(func(collectionset.View) []collectionset.Choice {
				return []collectionset.Choice{{Region: id, Reason: "hunch"}}
			})
		})
		var refusal *collectionset.ChoiceError
		require.ErrorAs(t, churn(s, 20, 0), &refusal)
		require.Equal(t, id, refusal.Region)
		require.Contains(t, refusal.Rule, rule)
		require.NoError(t, s.Verify())
		require.ErrorIs(t, s.Collect(sim.CollectGlobal), refusal)
	}
}

func TestImpossibleSettingsNameTheirKey(t *testing.T) {
	for key, adjust := range map[string]func(*sim.Config, *balanced.Config){
		"balanced.eden_size":      func(_ *sim.Config, c *balanced.Config) { c.EdenSize = units.GiB },
		"heap.survivor_alignment": func(s *sim.Config, _ *balanced.Config) { s.Heap.SurvivorAlignment = 48 },
		"heap.size":               func(s *sim.Config, _ *balanced.Config) { s.Heap.Size = units.KiB },
		"workers":                 func(s *sim.Config, _ *balanced.Config) { s.Workers = 0 },
	} {
		shared, config := sim.DefaultConfig(), balanced.DefaultConfig()
		adjust(&shared, &config)
		_, err := balanced.New(shared, config)
		var refusal *sim.SettingError
		require.ErrorAs(t, err, &refusal)
		require.Equal(t, key, refusal.Key)
	}
}

func TestTheHeapGrowsWithItsLiveDataAndShrinksAgain(t *testing.T) {
	shared, config := sim.DefaultConfig(), balanced.DefaultConfig()
	shared.Verify, shared.Heap.RegionSize, config.EdenSize = true, 4*units.KiB, 32*units.KiB
	shared.Heap.InitialSize, shared.Heap.Size = 64*units.KiB, 4*units.MiB
	s, err := balanced.New(shared, config)
	require.NoError(t, err)
	var last *sim.Pause
	var told string
	s.Observe(func(p *sim.Pause) error {
		last, told = p, told+fmt.Sprint(balanced.Definition().Explain(s.Config(), p))
		return nil
	}, 0)
	require.NoError(t, s.AllocateCohorts(0, []heap.Cohort{{Size: 64, Count: 8192, Death: units.MiB}}))
	require.Zero(t, s.Summary().Pauses[sim.Global], "growing is cheaper")
	require.NoError(t, churn(s, 200, 0))
	peak := s.Summary().PeakCommitted
	require.Greater(t, peak, 512*units.KiB)
	for range 5 {
		require.NoError(t, s.Collect(sim.CollectGlobal))
		require.NoError(t, s.Collect(sim.CollectYoung))
	}
	require.Less(t, last.CommittedAfter, peak)
	require.Contains(t, told, "The heap grows from 64 KiB to")
	require.Contains(t, told, "The heap shrinks from")
}

func TestADeadLinkedCohortIsFoundOnlyFromItsFirstRegion(t *testing.T) {
	// The free stack hands out regions from the top down, so the last candidate was filled first.
	survivors := func(linked bool, candidate int) units.Bytes {
		s, pauses := start(t, 1, func(config *balanced.Config) {
			config.Selector = collectionset.SelectorFunc(func(view collectionset.View) []collectionset.Choice {
				if len(view.Candidates) == 0 {
					return nil
				}
				return []collectionset.Choice{view.Candidates[(candidate+len(view.Candidates))%len(view.Candidates)].Choose("hunch", 0)}
			})
		})
		if linked {
			s.ChainCohorts()
		}
		require.NoError(t, s.AllocateCohorts(0, []heap.Cohort{{Size: 64, Count: 256, Death: 17 * units.KiB}}))
		require.NoError(t, s.Collect(sim.CollectYoung))
		require.NoError(t, s.Collect(sim.CollectYoung))
		require.NoError(t, churn(s, 1, 0))
		require.NoError(t, s.Collect(sim.CollectYoung))
		group := (*pauses)[2].Balanced.Groups[2]
		require.Positive(t, group.ReclaimableBytesBefore)
		return group.ReclaimableBytesAfter
	}
	require.Zero(t, survivors(false, 1))
	require.Greater(t, survivors(true, 1), 3*units.KiB)
	require.Zero(t, survivors(true, -1))
}

func TestACopiedRegionKeepsItsDepthInALinkedCohort(t *testing.T) {
	// The first region is copied alone while the cohort lives. Its copy still holds the others.
	var filled []region.ID
	s, pauses := start(t, 1, func(config *balanced.Config) {
		config.Selector = collectionset.SelectorFunc(func(view collectionset.View) []collectionset.Choice {
			if filled == nil {
				for _, candidate := range slices.Backward(view.Candidates) {
					filled = append(filled, candidate.Region)
				}
			}
			for _, candidate := range view.Candidates {
				if candidate.Region == filled[0] {
					filled = filled[1:]
					return []collectionset.Choice{candidate.Choose("hunch", 0)}
				}
			}
			return nil
		})
	})
	s.ChainCohorts()
	require.NoError(t, s.AllocateCohorts(0, []heap.Cohort{{Size: 64, Count: 256, Death: 17 * units.KiB}}))
	for range 3 {
		require.NoError(t, s.Collect(sim.CollectYoung))
	}
	require.NoError(t, churn(s, 1, 0))
	require.NoError(t, s.Collect(sim.CollectYoung))
	require.Greater(t, (*pauses)[3].Balanced.Groups[3].ReclaimableBytesAfter, 3*units.KiB)
}

func TestTheEdenOfAFinishedPhaseIsSwept(t *testing.T) {
	s, pauses := start(t, 1, func(config *balanced.Config) { config.GlobalMark.Intermission = 0 })
	require.NoError(t, churn(s, 25, 0))
	swept := (*pauses)[3].Balanced
	require.True(t, swept.Swept)
	require.Equal(t, 6, swept.FromEden.Regions, "the other half of eden was dead when the phase ended")
	require.Equal(t, 12, swept.Groups[0].ReclaimableRegionsBefore)
}

func TestOffHeapArraysAreWarnedOfOnceThereAreAny(t *testing.T) {
	s, _ := start(t, 1, func(config *balanced.Config) { config.OffHeapArrays = true })
	require.NoError(t, churn(s, 1, 0))
	require.Empty(t, s.Warnings())
	_, err := s.Allocate(0, 10*units.KiB, 0)
	require.NoError(t, err)
	require.Len(t, s.Warnings(), 1)
}
