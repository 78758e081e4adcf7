package experiment

import (
	"flag"
	"io"
	"math"
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/dev/long"
)

// The default design for --heap 2x..4x.
const designSizes, designSeeds = 9, 3

func TestCrossedMeanByHand(t *testing.T) {
	// The seeds' means are equal, so this is Student's interval for 2, 4 and 9.
	assert.Equal(t, mean([]float64{2, 4, 9}), crossedMean([][]float64{{1, 3}, {5, 3}, {9, 9}}))

	// The sizes' means are equal. The mean squares are 0 for the sizes, 8 for the seeds and 0 for both.
	e := crossedMean([][]float64{{1, 3, 5}, {1, 3, 5}})
	assert.InDelta(t, 3+4.302653*math.Sqrt(8.0/6), e.Interval.High, 1e-5)
}

// Whatever the sizes and the seeds each contribute, the interval must hold the truth about 95 times in 100.
func TestCrossedIntervalsCoverTheTruth(t *testing.T) {
	const trials = 3000
	random := rand.New(rand.NewPCG(3, 4))
	for _, spread := range []struct{ size, seed, run float64 }{{0, 0, 1}, {1, 0, 0.1}, {0, 1, 0.1}, {1, 1, 1}, {0, 0.5, 1}} {
		covered := 0.0
		for range trials {
			table := make([][]float64, designSizes)
			ofSeeds := make([]float64, designSeeds)
			for seed := range ofSeeds {
				ofSeeds[seed] = spread.seed * random.NormFloat64()
			}
			for size := range table {
				ofSize := spread.size * random.NormFloat64()
				for _, ofSeed := range ofSeeds {
					table[size] = append(table[size], ofSize+ofSeed+spread.run*random.NormFloat64())
				}
			}
			if crossedMean(table).allows(0) {
				covered++
			}
		}
		t.Logf("%+v: %.3f", spread, covered/trials)
		assert.InDelta(t, 0.95, covered/trials, 0.03, "%+v", spread)
	}
}

var coverageRuns = flag.String("coverage-runs", "",
	"a sweep `file` of two selectors in many heap sizes, to test the intervals on in place of the small program")

// pool is many real runs of two values, from which small experiments are drawn.
type pool struct {
	matrix
	random *rand.Rand
}

func newPool(t *testing.T) pool {
	var table *Table
	var err error
	if *coverageRuns != "" {
		table, err = ReadFile(*coverageRuns)
	} else {
		base := small(t)
		require.NoError(t, base.Set("workload.phases.main.allocate", "3m"))
		e := prepared(t, design(t, base, 24, "balanced.selector=nursery-only,rate-of-return", "heap.size=640k..1264k:24k"))
		table, err = Sweep{Shard: Whole, Jobs: runtime.GOMAXPROCS(0), Output: Stream(io.Discard)}.Run(t.Context(), e)
	}
	require.NoError(t, err)
	return pool{newMatrix(table, table.configurations()), rand.New(rand.NewPCG(5, 6))}
}

// draw returns the runs of one value in some of the sizes, under some of the seeds.
func (p pool) draw(value int, sizes, seeds []int) side {
	var drawn side
	for _, bySize := range p.blocks[0].sides[value].runs {
		runs := make([]configuration, len(sizes))
		for i, size := range sizes {
			for _, seed := range seeds {
				runs[i] = append(runs[i], bySize[size][seed])
			}
		}
		drawn.runs = append(drawn.runs, runs)
	}
	return drawn
}

func (p pool) ratio(rival, baseline side) Estimate {
	m := p.matrix
	m.sizes = make([]string, len(rival.runs[0]))
	scopes, _ := m.scopes(nil)
	return *m.overall(duel{rival, baseline, m.column("gc_cpu_ms")}, scopes[len(scopes)-1].members).Ratio
}

// grid returns evenly spaced sizes that start at an offset, and all the others.
func (p pool) grid(offset int) (sizes, others []int) {
	for size := range p.sizes {
		if size%(len(p.sizes)/designSizes) == offset {
			sizes = append(sizes, size)
		} else {
			others = append(others, size)
		}
	}
	return sizes, others
}

func TestIntervalsHoldOnRealRuns(t *testing.T) {
	long.Only(t)
	const trials = 500
	p, shares := newPool(t), map[string]float64{}
	count := func(name string, covered bool) {
		if covered {
			shares[name] += 1.0 / trials
		}
	}
	for range trials {
		seeds := p.random.Perm(len(p.blocks[0].sides[0].runs[0][0]))
		own, others := seeds[:designSeeds], seeds[designSeeds:]
		offsets := p.random.Perm(len(p.sizes) / designSizes)
		sizes, otherSizes := p.grid(offsets[0])
		count("itself", p.ratio(p.draw(1, sizes, own), p.draw(1, sizes, others[:designSeeds])).allows(1))

		stated := p.ratio(p.draw(1, sizes, own), p.draw(0, sizes, own))
		count("fine grid", stated.allows(p.ratio(p.draw(1, otherSizes, others), p.draw(0, otherSizes, others)).Value))
		shifted, _ := p.grid(offsets[1])
		count("shifted grid", stated.allows(p.ratio(p.draw(1, shifted, own), p.draw(0, shifted, own)).Value))
	}
	t.Log(shares)
	assert.InDelta(t, 0.95, shares["itself"], 0.04, "a selector against itself under other seeds")
	assert.GreaterOrEqual(t, shares["fine grid"], 0.91, "all the other sizes, under all the other seeds")
	// A grid that is no finer has an error of its own. Were that all noise, 86 in 100 would land inside.
	assert.GreaterOrEqual(t, shares["shifted grid"], 0.86, "as many other sizes in the same range")
}
