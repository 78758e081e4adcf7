package generations_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/parallel"
	"github.com/regionsim/regionsim/sim/serial"
	"github.com/regionsim/regionsim/units"
)

const (
	k = units.KiB
	m = units.MiB
)

// The indices of [sim.Pause.Spaces].
const (
	eden = iota
	from
	old
)

// run is a verified simulator and its pauses so far.
type run struct {
	*sim.Simulator
	t      *testing.T
	pauses []*sim.Pause
}

func start[C any](
	t *testing.T, build func(sim.Config, C) (*sim.Simulator, error),
	shared sim.Config, own C, changes []func(*sim.Config, *C),
) *run {
	shared.Verify, shared.Workers = true, 1
	for _, change := range changes {
		change(&shared, &own)
	}
	s, err := build(shared, own)
	require.NoError(t, err)
	r := &run{Simulator: s, t: t}
	s.Observe(func(p *sim.Pause) error { r.pauses = append(r.pauses, p); return nil }, 0)
	return r
}

// newSerial has an eden of 8m, survivor spaces of 1m and an old generation of 20m.
func newSerial(t *testing.T, jdk int, changes ...func(*sim.Config, *serial.Config)) *run {
	shared, own := sim.DefaultConfig(), serial.DefaultConfig()
	shared.JDK, shared.Heap.Size = jdk, 30*m
	return start(t, serial.New, shared, own, changes)
}

// newParallel has an eden of 6m, survivor spaces of 1m and an old generation of 16m.
func newParallel(t *testing.T, jdk int, changes ...func(*sim.Config, *parallel.Config)) *run {
	shared, own := sim.DefaultConfig(), parallel.DefaultConfig()
	shared.JDK, shared.Heap.Size = jdk, 24*m
	return start(t, parallel.New, shared, own, changes)
}

// growing lets a heap grow to ten times its size.
func growing[C any](shared *sim.Config, _ *C) {
	shared.Heap.InitialSize, shared.Heap.Size = shared.Heap.Size, 10*shared.Heap.Size
}

func adaptive(_ *sim.Config, own *parallel.Config) { own.AdaptiveSizing = true }

func alwaysTenure(_ *sim.Config, own *parallel.Config) { own.MaxTenuringThreshold = 0 }

func (r *run) allocate(cohorts ...heap.Cohort) *run {
	require.NoError(r.t, r.AllocateCohorts(0, cohorts))
	return r
}

// keep allocates objects of 1k that never die, and drop ones that are garbage at once.
func (r *run) keep(bytes units.Bytes) *run { return r.allocate(small(bytes, heap.Never)) }
func (r *run) drop(bytes units.Bytes) *run { return r.allocate(small(bytes, 0)) }

func small(bytes, death units.Bytes) heap.Cohort {
	return heap.Cohort{Size: k, Count: int64(bytes / k), Death: death}
}

func one(size, death units.Bytes) heap.Cohort { return heap.Cohort{Size: size, Count: 1, Death: death} }

func (r *run) collect(scope sim.Scope) *sim.Pause {
	require.NoError(r.t, r.Request(scope))
	return r.last()
}

// exhaust keeps objects of a size until the heap refuses one, and returns why.
func (r *run) exhaust(size units.Bytes) error {
	return r.AllocateCohorts(0, []heap.Cohort{{Size: size, Count: int64(units.GiB / size), Death: heap.Never}})
}

func (r *run) last() *sim.Pause { return r.pauses[len(r.pauses)-1] }

func (r *run) kinds() string {
	kinds := make([]string, len(r.pauses))
	for i, p := range r.pauses {
		kinds[i] = string(p.Kind)
	}
	return strings.Join(kinds, " ")
}

// averagePromotion runs a scavenge, and returns the average that it explains.
func (r *run) averagePromotion() units.Bytes {
	decisions := r.collect(sim.CollectYoung).Decisions
	average := decisions[len(decisions)-1].Inputs[0]
	require.Equal(r.t, "average", average.Name)
	return units.Bytes(average.Value)
}

// assertNear allows for the spines of large objects, and for what PLABs waste.
func (r *run) assertNear(want, got units.Bytes, what ...any) {
	r.t.Helper()
	require.InDelta(r.t, float64(want), float64(got), float64(want)/20, what...)
}
