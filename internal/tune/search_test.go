package tune

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// terrain is a made-up collector: the score of each trial of each point.
type terrain func(p point, trial int) score

const testTrials = 3

// searchOver has heaps that are 5% apart.
func searchOver(land terrain, leastHeap bool, jobs int, lengths ...int) *search {
	try := func(_ context.Context, p point, trial int) (score, error) { return land(p, trial), nil }
	s := &search{judge: &judge{trials: testTrials, try: try, jobs: jobs}, lengths: lengths, leastHeap: leastHeap}
	for i := range lengths[heapDimension] {
		s.heaps = append(s.heaps, math.Pow(1.05, float64(i)))
	}
	return s
}

// everyPoint is the naive twin: it runs every trial of every point, and puts the best first.
func everyPoint(land terrain, lengths ...int) []candidate {
	points := []point{{}}
	for _, length := range lengths {
		var longer []point
		for _, p := range points {
			for index := range length {
				longer = append(longer, append(slices.Clone(p), index))
			}
		}
		points = longer
	}
	var all []candidate
	for _, p := range points {
		c := candidate{point: p}
		for trial := range testTrials {
			c.score = c.score.worst(land(p, trial))
		}
		all = append(all, c)
	}
	slices.SortStableFunc(all, func(a, b candidate) int { return a.score.compare(b.score) })
	return all
}

// noise is a number from 0 to 1 that has no pattern over the settings, and is the same in every heap.
func noise(seed uint64, p point, salt int) float64 {
	key := uint64(salt)
	for _, index := range p[1:] {
		key = key*101 + uint64(index)
	}
	return rand.New(rand.NewPCG(seed, key)).Float64()
}

func rugged(seed uint64) terrain {
	return func(p point, trial int) score {
		return score{
			failed: noise(seed, p, trial) < 0.05, trouble: int(noise(seed, p, 10+trial) * 1.2),
			brief: noise(seed, p, 40+trial) < 0.05, miss: max(0, noise(seed, p, 20+trial)-0.7),
			cost: 1 + noise(seed, p, 30+trial),
		}
	}
}

func TestASmallSpaceIsSearchedAsWellAsByTryingEverything(t *testing.T) {
	for seed := range uint64(200) {
		best := everyPoint(rugged(seed), 1, 4, 4, 3)[0]
		got, err := searchOver(rugged(seed), false, 1, 1, 4, 4, 3).run(t.Context())
		require.NoError(t, err)
		require.True(t, best.score.safe())
		require.True(t, got.score.safe(), "seed %d", seed)
		require.LessOrEqual(t, got.score.cost, best.score.cost*(1+leastGain), "seed %d", seed)
	}
}

func TestTheSmallestHeapIsThatOfTryingEverything(t *testing.T) {
	for seed := range uint64(100) {
		land := func(p point, trial int) score {
			return score{miss: max(0, 5+30*noise(seed, p, trial)-float64(p[heapDimension]))}
		}
		least := math.MaxInt
		for _, c := range everyPoint(land, 40, 5, 4) {
			if c.score.safe() {
				least = min(least, c.point[heapDimension])
			}
		}
		got, err := searchOver(land, true, 1, 40, 5, 4).run(t.Context())
		require.NoError(t, err)
		require.True(t, got.score.safe(), "seed %d", seed)
		require.Contains(t, []int{least, least + 1}, got.point[heapDimension],
			"one step of 5%% may save a flag; seed %d", seed)
	}
}

func TestALargeSpaceTakesFewRunsAndTheSameOnesWithAnyJobs(t *testing.T) {
	runsWith := func(jobs int) (runs []string) {
		var mu sync.Mutex
		land := func(p point, trial int) score {
			mu.Lock()
			defer mu.Unlock()
			runs = append(runs, append(slices.Clone(p), trial).key())
			return score{cost: 1 + math.Abs(float64(p[1]-37)) + math.Abs(float64(p[2]-3)) +
				math.Abs(float64(p[0]-11)) + float64(trial)/10}
		}
		got, err := searchOver(land, false, jobs, 30, 60, 5, 5).run(t.Context())
		require.NoError(t, err)
		assert.Equal(t, point{11, 37, 3, 0}, got.point)
		slices.Sort(runs)
		return runs
	}
	alone := runsWith(1)
	assert.Less(t, len(alone), 300, "of 135,000")
	assert.Equal(t, alone, runsWith(8))
	assert.Len(t, slices.Compact(slices.Clone(alone)), len(alone), "no run is repeated")
}

func TestAPlateauBeatsAnEdge(t *testing.T) {
	falls := map[string]score{"a goal": {miss: 0.01}, "trouble": {trouble: 1}, "memory": {failed: true}}
	for name, fall := range falls {
		land := func(p point, trial int) score {
			if p[1] == 1 && trial == testTrials-1 {
				return fall
			}
			return score{cost: []float64{9, 1, 5}[p[1]]}
		}
		got, err := searchOver(land, false, 1, 1, 3).run(t.Context())
		require.NoError(t, err)
		assert.Equal(t, point{0, 2}, got.point, name)
	}
}

func TestASettingThatBuysLittleIsLeftOut(t *testing.T) {
	land := func(p point, _ int) score {
		return score{cost: math.Pow(0.5, float64(p[1])) * math.Pow(0.95, float64(p[2]+p[3]))}
	}
	got, err := searchOver(land, false, 1, 1, 2, 2, 2).run(t.Context())
	require.NoError(t, err)
	assert.Equal(t, point{0, 1, 1, 0}, got.point, "either small gain is within the error, but the two together are not")
}

func TestWithNothingSafeTheNearestIsInASmallHeap(t *testing.T) {
	land := func(p point, _ int) score {
		return score{failed: p[heapDimension] < 7, miss: 1 + math.Abs(float64(p[1]-2))}
	}
	got, err := searchOver(land, true, 1, 20, 4).run(t.Context())
	require.NoError(t, err)
	assert.Equal(t, candidate{point{7, 2}, score{miss: 1}}, got)
}

func TestASearchStopsWhenItIsCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	runs := 0
	land := func(p point, trial int) score {
		if runs++; runs == 5 {
			cancel()
		}
		return rugged(1)(p, trial)
	}
	_, err := searchOver(land, false, 1, 30, 60, 5).run(ctx)
	require.ErrorIs(t, err, context.Canceled)
	assert.Less(t, runs, 8)
}
