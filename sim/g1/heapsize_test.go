package g1

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/units"
)

func sizerFrom(initial units.Bytes) heapSizer {
	return newHeapSizer(DefaultConfig(), heap.Config{Size: units.GiB, InitialSize: initial, RegionSize: units.MiB})
}

// The shares and the bytes are from logs of JDK 17 and 25, with -Xms64m -Xmx1g.
func TestGrowthIsTheJVMs(t *testing.T) {
	for _, c := range []struct {
		committed int
		shares    []float64
		asked     float64
	}{
		{66, []float64{0.0213, 0.2297, 0.0956, 0.2000}, 74275489},
		{66, []float64{0.0680, 0.0924, 0.3156, 0.3052}, 100668521},
		{411, []float64{0.5, 0.5, 0.5, 0.5}, 257110834},
		{10, []float64{0.02, 0.02, 0.02, 0.02}, 28311552},
	} {
		sizer, size := sizerFrom(64*units.MiB), c.committed
		for _, share := range c.shares {
			require.Equal(t, c.committed, size, "it grew before the fourth costly pause")
			size, _ = sizer.afterEvacuation(c.committed, &pauseShares{short: share})
		}
		assert.InDelta(t, c.asked/float64(units.MiB)+0.5, size-c.committed, 0.51, "it rounds up, from shares that the log has rounded")
	}
}

func TestOneCostlyPauseGrowsTheHeapOnlyIfTheWindowAgrees(t *testing.T) {
	for long, grows := range map[float64]bool{0.005: false, 0.05: true} {
		sizer, grewAt := sizerFrom(64*units.MiB), 0
		sizer.afterEvacuation(64, &pauseShares{short: 0.5})
		for pause := 2; pause < 30 && grewAt == 0; pause++ {
			if size, _ := sizer.afterEvacuation(64, &pauseShares{long: long}); size > 64 {
				grewAt = pause
			}
		}
		assert.Equal(t, map[bool]int{true: 11}[grows], grewAt)
	}
}

func TestGrowthStopsWherePausesAreCheap(t *testing.T) {
	sizer, size := sizerFrom(32*units.MiB), 32
	var shares pauseShares
	var now units.Millis
	for range 200 { // a pause takes 10 ms, and the mutator fills a region of the heap in 1 ms
		size, _ = sizer.afterEvacuation(size, &shares)
		now += units.Millis(size + 10)
		shares.add(10, now, false)
	}
	assert.LessOrEqual(t, shares.short, sizer.limit(size))
	assert.Less(t, size, 512)
}

// These too are from real logs.
func TestTheFreeRatios(t *testing.T) {
	sizer := sizerFrom(8 * units.MiB)
	for _, c := range [][3]int{{657, 480, 800}, {800, 76, 254}, {174, 3, 10}, {174, 1, 8}, {200, 100, 200}, {900, 800, 1024}} {
		size, _ := sizer.afterMarking(c[0], float64(c[1]))
		assert.Equal(t, c[2], size, "%d regions with %d in use", c[0], c[1])
	}
}

func TestPauseShares(t *testing.T) {
	var shares, byMean pauseShares
	for i := range 12 {
		shares.add(5, units.Millis(100*i), false)
		byMean.add(5, units.Millis(100*i), true)
	}
	shares.add(10, 1120, false)
	byMean.add(10, 1120, true)
	assert.InDelta(t, 0.5, shares.short, 1e-9)
	assert.InDelta(t, 10.0/92, byMean.short, 1e-9)
	assert.InDelta(t, 55.0/920, shares.long, 1e-9)
}
