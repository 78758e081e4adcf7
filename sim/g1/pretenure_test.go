package g1_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/g1"
	"github.com/regionsim/regionsim/units"
)

type pretenureSite sim.Site

func (p pretenureSite) Pretenure(view g1.PretenuringView) g1.PretenuringDecision {
	return g1.PretenuringDecision{Old: view.Site == sim.Site(p), Why: g1.Why{Reason: "its objects last"}}
}

func TestPretenuredObjectsAreNeverCopied(t *testing.T) {
	for site, copies := range map[pretenureSite]bool{"table": false, "other": true} {
		s, pauses := start(t, 17, func(c *g1.Config) { c.PretenuringPolicy = site })
		for range 100 {
			require.NoError(t, s.AllocateAt("table", 0, heap.Cohort{Size: 72, Count: 5, Death: heap.Never}))
			require.NoError(t, s.AllocateAt("request", 0, heap.Cohort{Size: 64, Count: 40}))
		}
		summary := s.Summary()
		assert.Equal(t, copies, summary.SurvivorBytes+summary.PromotedBytes > 0)
		assert.EqualValues(t, 4500, summary.Allocations)
		if copies {
			assert.Contains(t, s.Warnings()[0], "chose none of the workload's sites")
		} else {
			assert.Contains(t, explained(s, *pauses), "because its objects last; table now goes to old regions")
		}
	}
}

// The verifier runs around every pause.
func TestPretenuringAndStructuresKeepTheHeapSound(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		s, _ := start(t, rapid.SampledFrom([]int{11, 17, 25}).Draw(r, "jdk"), func(c *g1.Config) { c.PretenuringPolicy = pretenureSite("old") })
		var kept int64
		for range 40 {
			death := s.Clock() + 30*units.KiB
			for s.Clock() < death-8*units.KiB {
				c := heap.Cohort{Size: units.Bytes(rapid.IntRange(1, 2500).Draw(r, "size")), Count: rapid.Int64Range(1, 3).Draw(r, "count")}
				if c.Size < 16 {
					c.Death, kept = heap.Never, kept+c.Count
				} else if rapid.Bool().Draw(r, "member") {
					c.Death = death
				}
				require.NoError(r, s.AllocateAt(rapid.SampledFrom([]sim.Site{"old", "young"}).Draw(r, "site"), 0, c))
				if kept > 500 {
					return
				}
			}
		}
		require.NoError(r, s.AllocateCohorts(0, []heap.Cohort{{Size: 64, Count: 200}}))
		require.NoError(r, s.Collect(sim.CollectGlobal))
		require.Equal(r, kept, s.Summary().FinalObjects)
	})
}
