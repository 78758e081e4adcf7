package sim_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/parallel"
	"github.com/regionsim/regionsim/sim/serial"
	"github.com/regionsim/regionsim/units"
)

type builder func(sim.Config) (*sim.Simulator, error)

func drawSerial(t *rapid.T) builder {
	own := serial.DefaultConfig()
	own.SurvivorRatio = rapid.IntRange(1, 8).Draw(t, "survivor ratio")
	own.MaxTenuringThreshold = rapid.SampledFrom([]region.Age{15, 0, 2}).Draw(t, "threshold")
	own.PromotionPadding = rapid.IntRange(0, 3).Draw(t, "padding")
	own.PretenureSize = rapid.SampledFrom([]units.Bytes{0, 150, 2000}).Draw(t, "pretenure")
	return func(c sim.Config) (*sim.Simulator, error) { return serial.New(c, own) }
}

func drawParallel(t *rapid.T) builder {
	own := parallel.DefaultConfig()
	own.SurvivorRatio = rapid.IntRange(1, 8).Draw(t, "survivor ratio")
	own.MaxTenuringThreshold = rapid.SampledFrom([]region.Age{15, 0, 2}).Draw(t, "threshold")
	own.PromotionPadding = rapid.IntRange(0, 3).Draw(t, "padding")
	own.OldPLABSize = rapid.SampledFrom([]units.Words{1024, 16384}).Draw(t, "old PLAB")
	return func(c sim.Config) (*sim.Simulator, error) { return parallel.New(c, own) }
}

// The generations' own settings lead to pretenuring, promotion failure and spilling, which their defaults seldom do.
func TestRunsAreLikeSingleObjectsInAnyGenerations(t *testing.T) {
	for name, draw := range map[string]func(*rapid.T) builder{"serial": drawSerial, "parallel": drawParallel} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			failed := false
			rapid.Check(t, func(t *rapid.T) {
				config, build := drawScenario(t, name).Config, draw(t)
				pauses := compareTwins(t, func() *sim.Simulator {
					s, err := build(config)
					require.NoError(t, err)
					return s
				})
				failed = failed || slices.ContainsFunc(pauses, func(p *sim.Pause) bool { return p.EvacuationFailed })
			})
			require.True(t, failed, "no compared pause had a promotion failure")
		})
	}
}
