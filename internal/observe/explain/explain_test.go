package explain_test

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/internal/observe/explain"
	"github.com/regionsim/regionsim/plab"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/balanced"
	"github.com/regionsim/regionsim/sim/g1"
	"github.com/regionsim/regionsim/units"
)

func told(t *testing.T, p *sim.Pause) string {
	t.Helper()
	config := sim.DefaultConfig()
	config.Heap.RegionSize = units.MiB
	var out strings.Builder
	definition := g1.Definition()
	if p.Balanced != nil {
		definition = balanced.Definition()
	}
	require.NoError(t, explain.Pause(definition, config, p).Write(&out, 100))
	return out.String()
}

func choices(count int, reason collectionset.Reason, age region.Age, score float64) (set []collectionset.Choice) {
	for range count {
		set = append(set, collectionset.Choice{Reason: reason, Age: age, Score: score})
	}
	return set
}

func TestPartialCollection(t *testing.T) {
	p := &sim.Pause{
		ID: 9, Kind: sim.Partial, Cause: sim.CauseTaxation, Start: 2500, Duration: 12.34,
		UsedBefore: 200 * units.MiB, UsedAfter: 120 * units.MiB, Work: sim.Work{CopiedBytes: 14 * units.MiB},
		RegionsBefore: map[region.Kind]int{region.Free: 56}, RegionsAfter: map[region.Kind]int{region.Free: 136},
		Balanced: &sim.BalancedPause{
			DynamicSelection: true, Budget: 7, Candidates: 40, EdenRegions: 96,
			NextEdenRegions: 96, PartialsLeft: 1, RegionsByAge: make([]int, 5),
			Groups: []sim.Group{
				{ReclaimableBytesBefore: 1000, ReclaimableBytesAfter: 40, LeafRegionsBefore: 2},
				{Age: 1}, {Age: 2}, {Age: 3},
				{Age: 4, ReclaimableBytesBefore: 100, ReclaimableBytesAfter: 35},
			},
		},
	}
	for _, set := range [][]collectionset.Choice{
		choices(94, collectionset.ReasonNursery, 0, 0), choices(6, collectionset.ReasonNursery, 1, 0),
		choices(1, collectionset.ReasonRateOfReturn, 3, 0.4), choices(4, collectionset.ReasonRateOfReturn, 4, 0.62),
		choices(1, collectionset.ReasonCoreSample, 2, 1),
	} {
		p.CollectionSet = append(p.CollectionSet, set...)
	}
	assert.Equal(t, `
Pause 9 at 2.50 s: partial collection, 12.3 ms, heap 200 MiB -> 120 MiB
  - The next allocation would have overdrawn eden's budget of 96 regions (96 MiB); large arrays took
    2 leaf regions.
  - The nursery is always collected: 100 regions (94 of age 0 and 6 of age 1).
  - Age 4 has returned 62% lately, so it got 4 of the 7 regions in the budget.
  - Of the rest, the selector gave 1 to age 3 (return 40%).
  - Core sampling added 1 region of age 2, to measure the return at ages that were not chosen.
  - Survival was 4% at age 0 and 35% at age 4.
  - It moved 14 MiB of survivors, each to a region of its own age, and free regions went from 56 to
    136.
  - Every region in use now ages by one, and a global mark phase is due; by the forecast, free space
    will last 1 more partial collection.
`, told(t, p))
}

func TestMixedCollection(t *testing.T) {
	assert.Equal(t, `
Pause 31 at 900 ms: mixed collection, 3.00 ms, heap 45 MiB -> 31 MiB
  - Eden was full: the young generation had reached its target of 16 regions (16 MiB).
  - Young regions are always collected: 14 eden regions and 2 survivor regions.
  - It added 3 old regions with the best return for the work: marking found them 40% to 75%
    reclaimable.
  - It copied 2 MiB to survivor regions and 3 MiB to old regions; free regions went from 19 to 33.
  - The last pause kept more than the desired 1 MiB in survivor regions, so the tenuring threshold
    was 2, not 15: objects that had survived 2 pauses were promoted.
  - Survivor space, limited to 2 regions, overflowed, so 512 KiB was promoted early.
  - No candidate is left, so this was the cycle's last mixed pause.
  - Old and humongous regions now take 29 MiB, past the threshold of 28 MiB, so the next young pause
    starts a marking cycle.
  - The young generation grows from 16 to 20 regions; any larger, and its survivors might find no
    room.
`, told(t, &sim.Pause{
		ID: 31, Kind: sim.Mixed, Cause: sim.CauseEdenFull, Start: 900, Duration: 3,
		UsedBefore: 45 * units.MiB, UsedAfter: 31 * units.MiB,
		RegionsBefore: map[region.Kind]int{region.Free: 19, region.Eden: 14, region.Survivor: 2},
		RegionsAfter:  map[region.Kind]int{region.Free: 33},
		CollectionSet: append(choices(2, collectionset.ReasonGarbageFirst, 0, 0.75),
			choices(1, collectionset.ReasonGarbageFirst, 0, 0.4)...),
		SurvivorPLAB: &plab.Stats{Used: 2 * units.MiB}, OldPLAB: &plab.Stats{
			Used: units.MiB, DirectAllocated: 2 * units.MiB,
		},
		Tenuring: &sim.Tenuring{Threshold: 2, MaxThreshold: 15, DesiredSize: units.MiB, Overflow: 512 * units.KiB},
		Own: &g1.Pause{
			Phase: g1.PhaseMixed, SurvivorLimit: 2, YoungTarget: 16, NextYoungTarget: 20, YoungLimit: g1.LimitFreeSpace,
			Occupancy: 29 * units.MiB, MarkingThreshold: 28 * units.MiB, MarkingRequested: true,
		},
	}))
}

func TestEachReasonHasItsOwnSentence(t *testing.T) {
	seen := map[string]bool{}
	for _, reason := range []collectionset.Reason{
		collectionset.ReasonNursery, collectionset.ReasonRateOfReturn, collectionset.ReasonProjectedSurvival,
		collectionset.ReasonCoreSample, collectionset.ReasonDefragmentation, collectionset.ReasonGarbageFirst,
		collectionset.ReasonRetained, collectionset.ReasonOldestFirst, collectionset.ReasonRandom,
		collectionset.ReasonPayback, collectionset.ReasonOracle, collectionset.ReasonGlobal,
	} {
		sentence := explain.Choice(collectionset.Choice{Reason: reason, Age: 4, Score: 0.62})
		assert.False(t, seen[sentence] || strings.Contains(sentence, "gave the reason"), sentence)
		seen[sentence] = true
	}
	assert.Equal(t, `The selector gave the reason "mine", with a score of 1.5.`,
		explain.Choice(collectionset.Choice{Reason: "mine", Score: 1.5}))
}

// exhaust allocates objects of every size and lifetime, and keeps a few, until the heap is full.
func exhaust(t *testing.T, s *sim.Simulator) {
	t.Helper()
	random := rand.New(rand.NewPCG(s.Config().Seed, 0))
	var err error
	for i := 1; err == nil; i++ {
		cohort := heap.Cohort{Size: 200, Count: 20, Death: s.Clock() + units.Bytes(random.ExpFloat64()*100_000)}
		if random.IntN(50) == 0 {
			cohort.Size, cohort.Count = 20*units.KiB, 1
		}
		if random.IntN(20) == 0 {
			cohort.Death = heap.Never
		}
		switch i {
		case 300:
			err = s.Collect(sim.CollectYoung)
		case 900:
			err = s.Collect(sim.CollectGlobal)
		default:
			err = s.AllocateCohorts(0, []heap.Cohort{cohort})
		}
	}
	require.ErrorIs(t, err, sim.ErrOutOfMemory)
}

func TestEveryKindAndCauseOfARealRunIsTold(t *testing.T) {
	wellFormed := regexp.MustCompile(`^[A-Z0-9].*[\w)]\.$`)
	slips := regexp.MustCompile(`%!|NaN|  | -\d| [,;.]|\b1 (region|candidate|pause)s`)
	met := map[string]bool{}
	for seed := range uint64(2) {
		config := sim.DefaultConfig()
		config.Seed, config.JDK, config.Heap.Size, config.Heap.RegionSize = seed,
			[]int{17, 25}[seed%2], units.MiB, 8*units.KiB
		underBalanced, err := balanced.New(config, balanced.DefaultConfig())
		require.NoError(t, err)
		underG1, err := g1.New(config, g1.DefaultConfig())
		require.NoError(t, err)
		for i, s := range []*sim.Simulator{underBalanced, underG1} {
			definition := []collector.Definition{balanced.Definition(), g1.Definition()}[i]
			s.Observe(func(p *sim.Pause) error {
				met[string(p.Kind)], met[string(p.Cause)] = true, true
				sentences := explain.Pause(definition, s.Config(), p).Sentences
				require.GreaterOrEqual(t, len(sentences), 2)
				for _, sentence := range sentences {
					require.True(t, wellFormed.MatchString(sentence) && !slips.MatchString(sentence), sentence)
				}
				return nil
			}, 0)
			exhaust(t, s)
		}
	}
	assert.Len(t, met, 16, "8 kinds and 8 causes: %v", met)
}
