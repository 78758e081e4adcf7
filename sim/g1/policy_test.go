package g1_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/g1"
	"github.com/regionsim/regionsim/units"
)

var _ = map[g1.Config]bool{} // it stays comparable

// overrule is all four policies. It gives HotSpot's answers, as changed by those functions that it has.
type overrule struct {
	young    func(g1.YoungView, *g1.YoungDecision)
	marking  func(g1.MarkingView, *g1.MarkingDecision)
	mixed    func(g1.MixedView, *g1.MixedDecision)
	tenuring func(g1.TenuringView, *g1.TenuringDecision)
}

func changed[V, D any](change func(V, *D), view V, decision D) D {
	if change != nil {
		change(view, &decision)
	}
	return decision
}

func (o overrule) SizeEden(v g1.YoungView) g1.YoungDecision {
	return changed(o.young, v, g1.YoungDecision{Eden: v.HotSpotEden, Why: g1.Why{Reason: "young says so"}})
}

func (o overrule) MarkingThreshold(v g1.MarkingView) g1.MarkingDecision {
	return changed(o.marking, v, g1.MarkingDecision{Threshold: v.HotSpotThreshold, Why: g1.Why{Reason: "marking says so"}})
}

func (o overrule) ChooseOld(v g1.MixedView) g1.MixedDecision {
	d := g1.MixedDecision{Why: g1.Why{Reason: "mixed says so"}}
	for _, r := range v.Candidates[:v.HotSpotCount] {
		d.Choices = append(d.Choices, r.Choose(collectionset.ReasonGarbageFirst, 1-float64(r.Live)/float64(v.RegionSize)))
	}
	return changed(o.mixed, v, d)
}

func (o overrule) Tenure(v g1.TenuringView) g1.TenuringDecision {
	why := g1.Why{Reason: "tenuring says so"}
	return changed(o.tenuring, v, g1.TenuringDecision{Threshold: v.HotSpotThreshold, SurvivorLimit: v.HotSpotSurvivorLimit, Why: why})
}

func (o overrule) install(c *g1.Config) {
	c.YoungPolicy, c.MarkingPolicy, c.MixedPolicy, c.TenuringPolicy = o, o, o, o
}

// churn runs a program with mixed lifetimes and some humongous arrays in 32 regions, and one full collection.
func churn(t *testing.T, jdk int, seed uint64, adjust func(*g1.Config)) ([]*sim.Pause, error) {
	s, pauses := start(t, jdk, func(c *g1.Config) {
		c.YoungSize, c.MaxYoungPercent, c.IHOPPercent, c.IHOPSamples, c.HeapWastePercent = 0, 20, 30, 1, 0
		adjust(c)
	})
	random := rand.New(rand.NewPCG(seed, 0))
	for i := range 2500 {
		cohorts := []heap.Cohort{{Size: 64, Count: 1, Death: s.Clock() + units.Bytes(random.IntN(200))*units.KiB}, {Size: 64, Count: 3}}
		if random.IntN(50) == 0 {
			cohorts = append(cohorts, heap.Cohort{Size: 6000, Count: 1})
		}
		err := s.AllocateCohorts(0, cohorts)
		if err == nil && i == 2000 {
			err = s.Collect(sim.CollectGlobal)
		}
		if err != nil {
			return *pauses, err
		}
	}
	return *pauses, nil
}

func told(pauses []*sim.Pause) string {
	config := sim.DefaultConfig()
	config.Heap.RegionSize = 4 * units.KiB
	var sentences []string
	for _, p := range pauses {
		sentences = append(sentences, g1.Definition().Explain(config, p)...)
	}
	return strings.Join(sentences, "\n")
}

func TestPoliciesThatRepeatHotSpotChangeNothingButTheReasons(t *testing.T) {
	for seed := range uint64(6) {
		jdk := []int{17, 25}[seed%2]
		want, err := churn(t, jdk, seed, func(*g1.Config) {})
		require.NoError(t, err)
		got, err := churn(t, jdk, seed, overrule{}.install)
		require.NoError(t, err)
		story := told(got)
		for _, sentence := range []string{
			`First eden: \d+ regions?, because young says so`, `Next eden: \d+ regions?, because young says so`,
			`First marking threshold: .*, because marking says so`, `Marking threshold: .*, because marking says so`,
			`Old regions to collect: \d+, because mixed says so`, `Tenuring threshold: \d+, because tenuring says so`,
			`Survivor space: \d+ region`, `cycle was called off`,
		} {
			require.Regexp(t, sentence, story)
		}
		require.Len(t, got, len(want))
		for i, p := range got {
			for _, d := range p.Decisions {
				require.Contains(t, told(got[i:i+1]), d.String()[1:], "every decision is told")
			}
			require.Empty(t, want[i].Decisions)
			p.Decisions, g1.PauseOf(p).YoungLimit = nil, g1.PauseOf(want[i]).YoungLimit
			require.Equal(t, want[i], p)
		}
	}
}

func TestEachDecisionIsCarriedOut(t *testing.T) {
	var chosen []region.ID
	policy := overrule{
		young:    func(_ g1.YoungView, d *g1.YoungDecision) { d.Eden = 3 },
		marking:  func(_ g1.MarkingView, d *g1.MarkingDecision) { d.Threshold = 60 * units.KiB },
		tenuring: func(_ g1.TenuringView, d *g1.TenuringDecision) { d.Threshold, d.SurvivorLimit = 2, 3 },
		mixed: func(v g1.MixedView, d *g1.MixedDecision) {
			slices.Reverse(v.Candidates)
			d.Choices, chosen = []collectionset.Choice{v.Candidates[0].Choose("worst", 0)}, append(chosen, v.Candidates[0].Region)
		},
	}
	pauses, err := churn(t, 17, 1, policy.install)
	require.NoError(t, err)
	var collected []region.ID
	var promotedByAge units.Bytes
	for _, p := range pauses {
		if p.Cause == sim.CauseEdenFull {
			assert.Equal(t, 3, p.RegionsBefore[region.Eden])
		}
		if p.Kind == sim.Young {
			assert.Equal(t, make([]units.Bytes, 13), p.Tenuring.AgeTable[3:])
			assert.LessOrEqual(t, p.RegionsAfter[region.Survivor], 3)
			promotedByAge += p.Copied.Promoted - p.Tenuring.Overflow
		}
		if g1.PauseOf(p).MarkingRequested {
			assert.Greater(t, g1.PauseOf(p).Occupancy, 60*units.KiB)
		}
		for _, choice := range p.CollectionSet {
			if choice.Reason == "worst" {
				collected = append(collected, choice.Region)
			}
		}
	}
	assert.Positive(t, promotedByAge)
	assert.NotEmpty(t, chosen)
	assert.Equal(t, chosen, collected)
	assert.Contains(t, told(pauses), `It added 1 old region, for which the policy gave the reason "worst".`)
	assert.NotContains(t, told(pauses), "The last pause kept more", "that is HotSpot's reason")
}

func TestAMarkingPolicyKnowsWhatWasFoundAlive(t *testing.T) {
	var view g1.MarkingView
	s, pauses := start(t, 17, overrule{marking: func(v g1.MarkingView, d *g1.MarkingDecision) { view, d.Threshold = v, 0 }}.install)
	keep := []heap.Cohort{{Size: 64, Count: 100, Death: heap.Never}}
	require.NoError(t, s.AllocateCohorts(0, keep))
	require.Zero(t, view.Live)
	require.NoError(t, s.Collect(sim.CollectGlobal))
	require.EqualValues(t, 6400, view.Live)
	require.Equal(t, 8*units.KiB, view.Occupancy)
	require.Equal(t, view.Regions, view.Free+view.Old)

	require.NoError(t, s.AllocateCohorts(0, keep))
	require.NoError(t, s.AllocateCohorts(0, []heap.Cohort{{Size: 64, Count: 4000}}))
	require.True(t, slices.ContainsFunc(*pauses, func(p *sim.Pause) bool { return p.Kind == sim.Remark }))
	require.EqualValues(t, 12800, view.Live)
}

func TestABadDecisionIsRefusedOrItsClampIsStated(t *testing.T) {
	eden := func(regions int) overrule {
		return overrule{young: func(_ g1.YoungView, d *g1.YoungDecision) { d.Eden = regions }}
	}
	threshold := func(bytes units.Bytes) overrule {
		return overrule{marking: func(_ g1.MarkingView, d *g1.MarkingDecision) { d.Threshold = bytes }}
	}
	tenure := func(age region.Age, limit int) overrule {
		return overrule{tenuring: func(_ g1.TenuringView, d *g1.TenuringDecision) { d.Threshold, d.SurvivorLimit = age, limit }}
	}
	mixed := func(change func(*g1.MixedDecision)) overrule {
		return overrule{mixed: func(_ g1.MixedView, d *g1.MixedDecision) { change(d) }}
	}
	for want, policy := range map[string]overrule{
		"g1.young_policy: the policy chose an eden of -1 regions": eden(-1),
		"33 regions, but it must be from 0 to the heap's 32":      eden(33),
		"g1.marking_policy: the policy chose a threshold of -1 ":  threshold(-1),
		"a threshold of 17, but it must be from 0 to 16":          tenure(17, 1),
		"g1.tenuring_policy: the policy chose a threshold of -1,": tenure(-1, 1),
		"a survivor limit of -1 regions":                          tenure(1, -1),
		"g1.mixed_policy: the policy gave no reason":              mixed(func(d *g1.MixedDecision) { d.Reason = " " }),
		"region 99, but it is not among the candidates":           mixed(func(d *g1.MixedDecision) { d.Choices[0].Region = 99 }),
		"may be chosen only once":                                 mixed(func(d *g1.MixedDecision) { d.Choices = slices.Repeat(d.Choices, 2) }),
		"every choice needs one":                                  mixed(func(d *g1.MixedDecision) { d.Choices[0].Reason = "" }),
	} {
		_, err := churn(t, 17, 1, policy.install)
		assert.ErrorContains(t, err, want)
	}
	for want, policy := range map[string]overrule{
		`Next eden: 1 region, .*the policy's 0 was raised`:         eden(0),
		`Next eden: 32 regions, .*the pause will come sooner`:      eden(32),
		`threshold: 128 KiB, .*lowered to the size of the heap`:    threshold(math.MaxInt64),
		`the policy's 32 was lowered to the regions that are free`: tenure(16, 32),
		`to collect: 0, .*that ends the cycle`:                     mixed(func(d *g1.MixedDecision) { d.Choices = nil }),
		`to collect: [1-9], .*that ends the cycle`:                 mixed(func(d *g1.MixedDecision) { d.Last = true }),
	} {
		pauses, err := churn(t, 17, 1, policy.install)
		require.NoError(t, err, want)
		assert.Regexp(t, want, told(pauses))
	}
}

// The verifier is on, and the live data fits, so no allowed decision may end the run.
func TestAnyAllowedDecisionsKeepTheHeapSound(t *testing.T) {
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 1))
		policy := overrule{
			young: func(v g1.YoungView, d *g1.YoungDecision) {
				v.Predict(int(random.Uint64()))
				d.Eden = random.IntN(v.Regions+1) >> random.IntN(4)
			},
			marking: func(_ g1.MarkingView, d *g1.MarkingDecision) { d.Threshold = units.Bytes(random.IntN(100)) * units.KiB },
			tenuring: func(v g1.TenuringView, d *g1.TenuringDecision) {
				d.Threshold, d.SurvivorLimit = region.Age(random.IntN(17)>>random.IntN(5)), random.IntN(v.Regions+1)
			},
			mixed: func(v g1.MixedView, d *g1.MixedDecision) {
				d.Choices = nil
				for _, i := range random.Perm(len(v.Candidates))[:random.IntN(len(v.Candidates)+1)] {
					d.Choices = append(d.Choices, v.Candidates[i].Choose(collectionset.ReasonRandom, 0))
				}
			},
		}
		_, err := churn(t, []int{17, 25}[seed%2], seed, policy.install)
		require.NoError(t, err, "seed %d", seed)
	}
}
