package simtest_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/simtest"
	"github.com/regionsim/regionsim/units"
)

// Generated programs are too short to fill the heap's log of cohorts between two pauses, or to make
// a remembered set long enough to be pruned. This one does both.
func TestThousandsOfCohortsAndCardsBetweenPauses(t *testing.T) {
	t.Parallel()
	const holders, rounds, cohorts = 1500, 3, 6000
	random := rand.New(rand.NewPCG(1, 2))
	var program simtest.Program
	for holder := simtest.Object(1); holder <= holders; holder++ {
		program = append(program, simtest.Op{Kind: simtest.Allocate, Object: holder, Size: 32, Slots: 4}, simtest.Op{
			Kind: simtest.Root, Object: holder,
		})
	}
	program = append(program, simtest.Op{Kind: simtest.Collect, Scope: sim.CollectGlobal})
	for i := range rounds * cohorts {
		program = append(program, simtest.Op{Kind: simtest.Cohort, Size: 24, Count: 1, Lifetime: 64 << random.IntN(14)})
		if young := simtest.Object(holders + 1 + i); i%2 == 0 {
			program = append(program, simtest.Op{Kind: simtest.Allocate, Object: young, Size: 16},
				simtest.Op{
					Kind: simtest.Store, Object: simtest.Object(1 + random.IntN(holders)),
					Slot: random.IntN(4), Value: young,
				})
		}
		if (i+1)%cohorts == 0 {
			program = append(program, simtest.Op{Kind: simtest.Collect, Scope: sim.CollectYoung})
		}
	}
	for _, collector := range []scenario.Collector{scenario.Balanced, scenario.G1} {
		settings := scenario.Default()
		settings.Collector, settings.Heap.Size = collector, 64*units.MiB
		coverage, err := simtest.Run(settings, program)
		require.NoError(t, err)
		require.Equal(t, rounds, coverage["partial"]+coverage["young"], "no pause should have come early")
	}
}
