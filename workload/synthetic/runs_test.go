package synthetic_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/workload/internal/rig"
	"github.com/regionsim/regionsim/workload/synthetic"
)

// A mixture of two equal sizes is the same program, but is allocated one object at a time.
func TestEqualObjectsInRunsGiveTheSamePauses(t *testing.T) {
	rig.Both(t, m, 8*k, func(t *testing.T, r rig.Rig) {
		pausesWith := func(size distribution) (pauses []*sim.Pause) {
			kept := population{Size: size, Lifetime: immortal, Count: new(int64(999))}
			held := population{Size: size, Lifetime: distribution{Phase: true}, Share: new(0.2)}
			linked := population{
				Size: bytes(32), Lifetime: bytes(10 * k), List: &synthetic.List{Length: 5}, Share: new(0.1),
			}
			busy := lasting(700*k, held, linked, population{Size: size, Lifetime: bytes(0)})
			busy.Repeat = new(6)
			s := r.New(t)
			s.Observe(func(p *sim.Pause) error { pauses = append(pauses, p); return nil }, sim.Snapshots|sim.Census)
			_, err := s.Run(t.Context(), build(t, phase{Populations: []population{kept}}, busy))
			require.NoError(t, err)
			return pauses
		}
		half := synthetic.Component{Weight: 1, Distribution: bytes(44)}
		inRuns := pausesWith(bytes(44))
		require.Greater(t, len(inRuns), 5)
		require.Equal(t, pausesWith(distribution{Mixture: []synthetic.Component{half, half}}), inRuns)
	})
}
