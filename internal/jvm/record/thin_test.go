package record

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/units"
)

// longJournal has 40 steps of small samples, of which one in 20 outlives a checkpoint, and a large one in each.
func longJournal(samples int) []byte {
	random := rand.New(rand.NewPCG(1, 2))
	var entries [][2]int64
	deaths, number := map[int][][2]int64{}, int64(0)
	for step := range 40 {
		entries = append(entries, [2]int64{tagExplicit, 0}, [2]int64{tagBirth, int64(units.MiB)})
		number++
		for range samples/40 - 1 {
			dies := step
			if random.IntN(20) == 0 {
				dies += 1 + random.IntN(5)
			}
			entries = append(entries, [2]int64{tagBirth, 16 + 8*random.Int64N(20)})
			deaths[dies] = append(deaths[dies], [2]int64{tagDeath, number})
			number++
		}
		entries = append(append(entries, deaths[step]...), [2]int64{tagCheckpoint, 1})
	}
	return slices.Concat(twoSteps[:preamble*wordSize], journalOf(entries...))
}

// bytesByFate sums the samples by the checkpoints that followed their births and their deaths.
func bytesByFate(r *Recording) map[[2]int32]units.Bytes {
	sums, births := map[[2]int32]units.Bytes{}, r.births()
	for row, s := range r.samples {
		sums[[2]int32{s.born, s.died}] += (births[row+1] - births[row]).bytes()
	}
	return sums
}

func TestALongRunIsThinnedAndKeepsTheBytesOfEveryFate(t *testing.T) {
	journal := longJournal(4*enoughRows + 40)
	whole, err := readJournal(bytes.NewReader(journal), Options{Interval: defaultInterval}, someJVM)
	require.NoError(t, err)
	thinned, err := readJournal(bytes.NewReader(journal), Options{}, someJVM)
	require.NoError(t, err)

	assert.InEpsilon(t, 4*enoughRows, whole.Samples(), 0.001, "an interval that was asked for is kept")
	assert.InEpsilon(t, enoughRows, thinned.Samples(), 0.02)
	assert.InEpsilon(t, int64(whole.Allocated()), int64(thinned.Allocated()), 0.001)
	left := bytesByFate(thinned)
	for fate, sum := range bytesByFate(whole) {
		assert.InDelta(t, int64(sum), int64(left[fate]), 1.2*4*float64(defaultInterval), "fate %v", fate)
	}
	require.Len(t, thinned.explicit, 40)
	for _, row := range thinned.explicit {
		assert.Equal(t, units.MiB, thinned.samples[row].size, "a large object is kept, and follows its System.gc()")
	}
}

func TestThinningHasBounds(t *testing.T) {
	assert.EqualValues(t, 1, thinning(2*enoughRows-1))
	assert.EqualValues(t, mostThinning, thinning(100*enoughRows))
}
