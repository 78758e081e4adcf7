package generations_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/parallel"
	"github.com/regionsim/regionsim/sim/serial"
	"github.com/regionsim/regionsim/units"
)

func (r *run) firstSizes() []units.Bytes {
	spaces := r.collect(sim.CollectYoung).Spaces
	return []units.Bytes{spaces[eden].CapacityBefore, spaces[from].CapacityBefore, spaces[old].CapacityBefore}
}

// These are OpenJDK 17's for -Xms64m -Xmx1g. The odd start is rounded up to 2m.
func TestFirstSizes(t *testing.T) {
	heap := func(shared *sim.Config) { shared.Heap.InitialSize, shared.Heap.Size = 62*m+k, units.GiB }
	assert.Equal(t, []units.Bytes{17472 * k, 2176 * k, 43712 * k},
		newSerial(t, 17, func(shared *sim.Config, _ *serial.Config) { heap(shared) }).firstSizes())
	assert.Equal(t, []units.Bytes{16384 * k, 2560 * k, 44032 * k},
		newParallel(t, 17, func(shared *sim.Config, _ *parallel.Config) { heap(shared) }).firstSizes())
}

func TestAFixedHeapKeepsItsLeastYoungSize(t *testing.T) {
	r := newSerial(t, 17, func(_ *sim.Config, own *serial.Config) { own.MinYoungSize, own.MaxYoungSize = 5*m, 20*m })
	assert.Equal(t, []units.Bytes{4 * m, m / 2, 25 * m}, r.firstSizes())
	p := r.collect(sim.CollectGlobal)
	assert.Equal(t, 4*m, p.Spaces[eden].Capacity)
	assert.Equal(t, 30*m, p.CommittedAfter)
}

func TestContradictoryFreeSharesAreRefused(t *testing.T) {
	own := serial.DefaultConfig()
	own.MaxFreePercent = 30
	_, err := serial.New(sim.DefaultConfig(), own)
	require.ErrorContains(t, err, "serial.min_free_percent: 40 is above serial.max_free_percent")
}
