package serial

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/internal/generations"
	"github.com/regionsim/regionsim/units"
)

const (
	k = units.KiB
	m = units.MiB
)

// newSizer is for a heap of 30m to 900m: the young generation has 10m to 300m, and the old one 20m to 600m.
func newSizer(t *testing.T, jdk int, config Config) *policy {
	shared := sim.DefaultConfig()
	shared.JDK, shared.Heap.InitialSize, shared.Heap.Size = jdk, 30*m, 900*m
	p, err := newPolicy(shared, config)
	require.NoError(t, err)
	return p
}

func (p *policy) collection(young, old, used units.Bytes) generations.Collection {
	return generations.Collection{Layout: p.bounds.Divide(young, old, 10), Used: generations.Usage{Old: used}}
}

func (p *policy) oldAfterFull(old, used units.Bytes) units.Bytes {
	return p.AfterFull(p.collection(10*m, old, used)).Layout.Old
}

func TestOldGenerationGrowsToItsLeastFreeShare(t *testing.T) {
	p := newSizer(t, 17, DefaultConfig())
	assert.Equal(t, 50*m, p.oldAfterFull(40*m, 30*m))
	assert.Equal(t, 50*m-188*k, p.oldAfterFull(50*m-188*k, 30*m), "the step would be under 192k")
	assert.Equal(t, 600*m, p.oldAfterFull(550*m, 500*m))
	assert.Equal(t, "size of the old generation: 50 MiB, because at least 40% of it should be free (in use: 30 MiB)",
		p.AfterFull(p.collection(10*m, 40*m, 30*m)).Reasons[0].String())
}

// With 30m in use, 100m would leave 70% free.
func TestOldGenerationShrinksInSteps(t *testing.T) {
	p := newSizer(t, 17, DefaultConfig())
	for _, want := range []units.Bytes{200 * m, 190 * m, 160 * m, 100 * m, 100 * m} {
		assert.Equal(t, want, p.oldAfterFull(200*m, 30*m))
	}
	assert.Equal(t, 20*m, p.oldAfterFull(120*m, m), "it never shrinks below its start")
	assert.Equal(t, 80*m, p.oldAfterFull(80*m, 30*m))
	assert.Equal(t, 200*m, p.oldAfterFull(200*m, 30*m), "a collection without excess starts the steps again")

	config := DefaultConfig()
	config.ShrinkInSteps = false
	p = newSizer(t, 17, config)
	assert.Equal(t, 100*m, p.oldAfterFull(200*m, 30*m))
	assert.Equal(t, 100*m+188*k, p.oldAfterFull(100*m+188*k, 30*m), "the step would be under 192k")
}

func TestGrowthInAScavengeIsGivenBackUpTo21(t *testing.T) {
	for jdk, want := range map[int]units.Bytes{21: 72 * m, 25: 80 * m} {
		p := newSizer(t, jdk, DefaultConfig())
		scavenge := p.collection(10*m, 80*m, 79*m)
		scavenge.OldGrowth = 8 * m
		assert.Equal(t, jdk == 21, p.AfterScavenge(scavenge).FullBecause != "")
		assert.Equal(t, want, p.oldAfterFull(80*m, 30*m))
		assert.Equal(t, 80*m, p.oldAfterFull(80*m, 30*m), "only once")
		p.AfterScavenge(scavenge)
		assert.Equal(t, max(want, 75*m), p.oldAfterFull(80*m, 45*m), "and no further than leaves 40% free")
	}
}

func TestNearlyFullOldGenerationIsCollectedUpTo21(t *testing.T) {
	p := newSizer(t, 21, DefaultConfig())
	assert.NotEmpty(t, p.AfterScavenge(p.collection(10*m, 20*m, 20*m-9992)).FullBecause)
	assert.Empty(t, p.AfterScavenge(p.collection(10*m, 20*m, 20*m-10000)).FullBecause)
	p = newSizer(t, 25, DefaultConfig())
	assert.Empty(t, p.AfterScavenge(p.collection(10*m, 20*m, 20*m)).FullBecause)
}

func TestYoungGenerationFollowsTheOld(t *testing.T) {
	for name, c := range map[string]struct {
		before  units.Bytes
		used    generations.Usage
		threads int
		want    units.Bytes
	}{
		"half of it":                    {before: 10 * m, want: 40 * m},
		"and 5,320 bytes for a thread":  {before: 10 * m, threads: 13, want: 40*m + 128*k},
		"it grows around a full eden":   {before: 10 * m, used: generations.Usage{Eden: m}, want: 40 * m},
		"but shrinks only an empty one": {before: 60 * m, used: generations.Usage{Eden: m}, want: 60 * m},
		"like this":                     {before: 60 * m, want: 40 * m},
		"and survivors cannot be moved": {before: 10 * m, used: generations.Usage{From: k}, want: 10 * m},
	} {
		p := newSizer(t, 17, DefaultConfig())
		seen := p.collection(c.before, 80*m, 0)
		seen.Used, seen.Used.Old, seen.Threads = c.used, 40*m, c.threads
		assert.Equal(t, c.want, p.AfterFull(seen).Layout.Young, name)
		assert.Equal(t, c.want, p.AfterScavenge(seen).Layout.Young, "%s, after a scavenge that promotes all", name)
		seen.Threshold = 1
		assert.Equal(t, c.before, p.AfterScavenge(seen).Layout.Young, name)
	}
}

// Half of a survivor space is 512k.
func TestThresholdKeepsSurvivorSpaceHalfFull(t *testing.T) {
	p := newSizer(t, 17, DefaultConfig())
	seen := p.collection(10*m, 20*m, 0)
	seen.Ages[1], seen.Ages[2], seen.Ages[3] = 256*k, 256*k, 8
	assert.EqualValues(t, 3, p.AfterScavenge(seen).Threshold)
	seen.Ages[3] = 0
	assert.EqualValues(t, 15, p.AfterScavenge(seen).Threshold)
}
