package profile

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/units"
)

func profileOf(t *testing.T, s scenario.Scenario) Profile {
	t.Helper()
	run, err := NewRun(s)
	require.NoError(t, err)
	p, err := run.Execute(t.Context())
	require.NoError(t, err)
	return p
}

func read(t *testing.T, text string) scenario.Scenario {
	t.Helper()
	s, err := scenario.Read("test", strings.NewReader(text))
	require.NoError(t, err)
	return s
}

func TestExponentialLifetimesFollowTheory(t *testing.T) {
	const mean, immortal = float64(units.MiB), 0.1
	p := profileOf(t, read(t, `
heap: {size: 64k} # far too small, which must not matter
workload:
  phases:
    - allocate: 64m
      populations:
        - {share: 90, size: 64, lifetime: {exponential: {mean: 1m}}}
        - {share: 10, size: 64, lifetime: immortal}`))
	require.Len(t, p.Survival, 26, "up to 32m, the last power of two that anything outlives")
	for _, s := range p.Survival {
		assert.InDelta(t, immortal+(1-immortal)*math.Exp(-float64(s.Age)/mean), s.Bytes, 0.003, "beyond %v", s.Age)
	}
	for _, s := range p.Live[64:] {
		clock := float64(s.Clock)
		assert.InEpsilon(t, immortal*clock+(1-immortal)*mean*(1-math.Exp(-clock/mean)), float64(s.Live), 0.02,
			"at %v", s.Clock)
	}
	assert.Equal(t, []SizeClass{{64, p.Allocations, p.BytesAllocated}}, p.Sizes)
	assert.Nil(t, p.Pointers)
}

// Each node of a queue dies when a thousand more have come, through a pointer and not a root.
func TestAQueueHasOneLifetime(t *testing.T) {
	p := profileOf(t, read(t, `
workload: {phases: [{allocate: 32m, populations: [{share: 1, size: 100, queue: {length: 1000, unlink: true}}]}]}`))
	assert.InDelta(t, 100_000, float64(p.PeakLive), 400)
	for _, s := range p.Survival {
		want := 1.0
		if s.Age > 100_000 {
			want = 0
		}
		assert.InDelta(t, want, s.Objects, 0.001, "beyond %v", s.Age)
	}
	assert.Equal(t, p.Pointers.Stores, p.Pointers.ToYounger, "a queue points from its old end to its young one")
}

func TestPointersByHand(t *testing.T) {
	p := profileOf(t, read(t, "a T1 O1 S32 N1\n+ T1 O1\na T1 O2 S64 N1\nw T1 P1 #0 O2\nw T1 P2 #0 O1\nw T1 P1 #0 O0\n"))
	assert.Equal(t, &Pointers{Stores: 2, ToYounger: 1, ToOlder: 1, Ages: []PointerAge{{1, 1, 1, 0}, {64, 1, 1, 2}}},
		p.Pointers)
	assert.Equal(t, []units.Bytes{96, 32}, []units.Bytes{p.PeakLive, p.FinalLive})
}

func TestWhatIsNeverAnchoredIsNeverLive(t *testing.T) {
	p := profileOf(t, read(t, "a T1 O1 S32 N0\na T1 O2 S40 N0\na T1 O3 S48 N0\n+ T1 O2\na T1 O4 S16 N0\n"))
	assert.EqualValues(t, 40+48, p.PeakLive)
	assert.Equal(t, []string{"80 B of objects were never rooted or stored, and count as dead from birth."}, p.Notes)
}

func TestMemoryFollowsTheLiveSize(t *testing.T) {
	run, err := NewRun(read(t, `
workload:
  phases:
    - allocate: 64m
      populations: [{share: 1, size: 32, lifetime: 4k, list: {length: 8}}, {share: 1, size: 32, lifetime: 4k}]`))
	require.NoError(t, err)
	p, err := run.Execute(t.Context())
	require.NoError(t, err)
	assert.Greater(t, p.Allocations, int64(2_000_000))
	assert.Less(t, len(run.tracer.objects)+cap(run.tracer.cohorts), 3*leastGrowth)
}
