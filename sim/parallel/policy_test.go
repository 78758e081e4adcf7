package parallel

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/internal/generations"
	"github.com/regionsim/regionsim/units"
)

const (
	k = units.KiB
	m = units.MiB
)

// trial feeds a policy pauses, and follows its verdicts.
type trial struct {
	*policy
	generations.Verdict
	now units.Millis
	// next is copied into every pause.
	next generations.Collection
}

// newTrial starts with an eden of 150m, survivor spaces of 25m and an old generation of 400m. The
// generations may reach ten times that, and shrink to next to nothing.
func newTrial(t *testing.T, change func(*Config)) *trial {
	shared, config := sim.DefaultConfig(), DefaultConfig()
	shared.Heap.InitialSize, shared.Heap.Size = 600*m, 6000*m
	config.AdaptiveSizing, config.MinHeapSize = true, 8*m
	if change != nil {
		change(&config)
	}
	bounds, err := config.bounds(config.geometry(shared))
	require.NoError(t, err)
	start := config.start(bounds)
	return &trial{
		policy:  newPolicy(config, bounds, start, shared.JDK),
		Verdict: generations.Verdict{Layout: start, Threshold: config.threshold()},
	}
}

func (r *trial) pause(interval, duration units.Millis) generations.Collection {
	r.now += interval
	c := r.next
	c.Layout, c.Threshold, c.End, c.Duration = r.Layout, r.Threshold, r.now, duration
	return c
}

// scavenges runs some, each ending an interval.
func (r *trial) scavenges(count int, interval, duration units.Millis) *trial {
	for range count {
		r.Layout = r.Layout.Swapped()
		r.Verdict = r.AfterScavenge(r.pause(interval, duration))
	}
	return r
}

func (r *trial) fulls(count int, interval, duration units.Millis) *trial {
	for range count {
		r.Verdict = r.AfterFull(r.pause(interval, duration))
	}
	return r
}

func TestEdenDoublesAfterEverySecondScavenge(t *testing.T) {
	r := newTrial(t, nil)
	for _, want := range []units.Bytes{150 * m, 300 * m, 300 * m, 600 * m} {
		assert.Equal(t, want, r.scavenges(1, 100, 2).Layout.Eden)
	}
	assert.Equal(t, 400*m, r.Layout.Old, "only a full collection resizes the old generation")
	assert.Equal(t, "size wanted for eden: 600 MiB, because pauses take more than 1% of the time, so each generation "+
		"grows by its share of them (time in young pauses: 2%; in full ones: 0%)", r.Reasons[0].String())
	assert.Equal(t, 2000*m, r.scavenges(6, 100, 2).Layout.Young, "it stops at the maximum")
}

// Pauses take 0.995% of the time, which meets a ratio of 99 and misses one of 100.
func TestEdenShrinksForFootprintFromTheFifthScavenge(t *testing.T) {
	r := newTrial(t, nil)
	assert.Equal(t, 150*m, r.scavenges(4, 1000, 9.95).eden.size)
	// It gives up 5% of itself, times its half of the two wishes: 3.75m, and then rounds up.
	assert.Equal(t, 146*m+m/2, r.scavenges(1, 1000, 9.95).eden.size)

	r = newTrial(t, func(c *Config) { c.GCTimeRatio = 100 })
	assert.Equal(t, 300*m, r.scavenges(1, 1000, 9.95).eden.size)
}

// Eden cannot grow while the pauses leave objects in it, so each step starts from 150m.
func TestSupplementsHalve(t *testing.T) {
	r := newTrial(t, nil)
	r.next.Used.Eden = k
	assert.Equal(t, 300*m, r.scavenges(8, 100, 2).eden.size)
	assert.Equal(t, 240*m, r.scavenges(8, 100, 2).eden.size, "20% and 40%")
	assert.Equal(t, 210*m, r.scavenges(1, 100, 2).eden.size, "20% and 20%")

	r = newTrial(t, nil)
	for _, want := range []units.Bytes{300 * m, 600 * m, 960 * m} {
		assert.Equal(t, want, r.fulls(1, 100, 2).oldRoom.size)
	}
}

// Young pauses take 2% of the time, and full ones 6%.
func TestEachGenerationGrowsByItsShareOfTheCost(t *testing.T) {
	r := newTrial(t, nil).scavenges(1, 1000, 20)
	r.next.Used.Old, r.next.PaddedPromotion = 300*m, 10*m
	r.fulls(1, 1000, 120)
	assert.InDelta(t, float64(150*m+150*m/4), float64(r.eden.size), float64(grain))
	assert.InDelta(t, float64(300*m+150*m+3*150*m/4+10*m), float64(r.Layout.Old), float64(grain))
}

// One full collection took 5% of the first 100 ms. From 1,100 ms that cost fades, and at 5,100 ms it is 1%.
func TestCostOfFullCollectionsFades(t *testing.T) {
	for now, grows := range map[units.Millis]bool{4000: true, 6000: false} {
		r := newTrial(t, nil).fulls(1, 100, 5)
		before := r.Layout.Eden
		assert.Equal(t, grows, r.scavenges(1, now, 1).eden.size > before, now)
	}
}

func TestPauseGoalComesFirst(t *testing.T) {
	goal := func(c *Config) { c.PauseTarget = 10 }
	r := newTrial(t, goal).scavenges(1, 100, 11)
	assert.Equal(t, 142*m+grain, r.Layout.Eden, "5% less, though pauses take 11% of the time")
	assert.Equal(t, 142*m+grain, r.scavenges(1, 100, 12).eden.size, "the smaller eden had the longer pause")

	r = newTrial(t, goal).fulls(1, 100, 11)
	assert.Equal(t, []units.Bytes{150 * m, 142*m + grain}, []units.Bytes{r.eden.size, r.oldRoom.size})

	r = newTrial(t, goal).scavenges(1, 1000, 4).scavenges(1, 1000, 14)
	assert.Less(t, r.eden.size, 150*m, "the mean is 9 ms, and its deviation 2.5")
}

func TestFreeSharesBoundTheOldGenerationAndTheYoung(t *testing.T) {
	shares := func(c *Config) { c.MinFreePercent, c.MaxFreePercent = 50, 75 }
	for used, want := range map[units.Bytes]units.Bytes{20 * m: 80 * m, 100 * m: 250 * m, 300 * m: 600 * m} {
		r := newTrial(t, shares)
		r.next.Used.Old = used
		assert.Equal(t, want, r.fulls(1, 1000, 1).Layout.Old, used)
	}
	assert.Equal(t, 150*m, newTrial(t, shares).scavenges(2, 100, 2).Layout.Eden, "the young one is half of the old")
}

func TestOldRoomIsAtMostWhatCanBeFree(t *testing.T) {
	r := newTrial(t, nil)
	r.next.Used.Old = 3800 * m
	assert.Equal(t, 200*m, r.fulls(1, 100, 50).oldRoom.size)
}

func TestSurvivorSpaceFollowsWhatSurvives(t *testing.T) {
	r := newTrial(t, nil)
	r.next.Used.From, r.next.Promoted = 10*m, 30*m
	assert.Equal(t, 25*m, r.scavenges(4, 1000, 1).survivor)
	assert.InDelta(t, float64(10*m), float64(r.scavenges(1, 1000, 1).survivor), float64(grain))
	// The sixth sample is 40m and weighs 16%: the mean is 14.8m, and the deviation 4.03m.
	r.next.Overflowed = true
	assert.Equal(t, 27*m, r.scavenges(1, 1000, 1).survivor)

	for ratio, limit := range map[int]units.Bytes{6: 2000 * m / 3, 8: 200 * m} {
		r = newTrial(t, func(c *Config) { c.SurvivorRatio = ratio })
		r.next.Overflowed, r.next.Promoted = true, 1000*m
		assert.Equal(t, limit.AlignDown(grain), r.scavenges(5, 1000, 1).survivor)
	}
}

// A full collection takes 1% of the time, and five scavenges follow.
func TestThresholdMovesTowardsTheCheaperPauses(t *testing.T) {
	after := func(duration units.Millis, next generations.Collection) region.Age {
		r := newTrial(t, nil).fulls(1, 1000, 10)
		r.now, r.next = 0, next
		return r.scavenges(5, 1000, duration).Threshold
	}
	assert.EqualValues(t, 8, after(9, generations.Collection{}))
	assert.EqualValues(t, 7, after(9.5, generations.Collection{}))
	assert.EqualValues(t, 7, after(10.5, generations.Collection{}))
	assert.EqualValues(t, 6, after(11.5, generations.Collection{}))
	assert.EqualValues(t, 6, after(9, generations.Collection{Overflowed: true}))
	assert.EqualValues(t, 6, after(9, generations.Collection{Used: generations.Usage{From: 700 * m}}))

	assert.EqualValues(t, 1, newTrial(t, nil).scavenges(20, 1000, 1).Threshold)
	assert.EqualValues(t, 15, newTrial(t, nil).fulls(1, 100, 50).scavenges(20, 1000, 1).Threshold)
	never := newTrial(t, func(c *Config) { c.MaxTenuringThreshold = generations.NeverTenure })
	assert.Equal(t, generations.NeverTenure, never.scavenges(20, 1000, 1).Threshold)
}

func TestSystemGCIsNotTimed(t *testing.T) {
	r := newTrial(t, nil)
	r.next.SystemGC = true
	assert.Equal(t, 150*m, r.scavenges(6, 100, 50).fulls(1, 100, 50).Layout.Eden)
	assert.Equal(t, 400*m, r.Layout.Old)
	r.next.SystemGC = false
	assert.Equal(t, 150*m, r.scavenges(1, 1000, 1).eden.size, "nor is it remembered")
	assert.InDelta(t, 0.01, r.fulls(1, 0, 10).full.cost.Mean(), 1e-9, "but it starts the next interval")
}

func TestLayout(t *testing.T) {
	at := func(start, size units.Bytes) generations.Extent {
		return generations.Extent{Start: start * m, Size: size * m}
	}
	layout := func(young, eden units.Bytes, from, to generations.Extent) generations.Layout {
		return generations.Layout{Young: young * m, Eden: eden * m, From: from, To: to}
	}
	low := layout(20, 12, at(12, 4), at(16, 4))
	for name, c := range map[string]struct {
		before                      generations.Layout
		eden, survivor, used, least units.Bytes
		want                        generations.Layout
	}{
		"to-space goes to the top": {low, 24, 4, 1, 2, layout(32, 12, at(12, 4), at(28, 4))},
		"and trims from-space":     {low, 10, 5, 1, 2, layout(20, 10, at(12, 1), at(15, 5))},
		"but not its objects":      {low, 10, 5, 4, 2, layout(20, 10, at(12, 4), at(16, 4))},
		"or it lies below":         {low.Swapped(), 12, 2, 1, 2, layout(17, 12, at(16, 1), at(13, 2))},
		"eden takes the rest":      {low.Swapped(), 4, 2, 1, 20, layout(20, 14, at(16, 4), at(14, 2))},
	} {
		p := newTrial(t, nil).policy
		p.eden.size, p.survivor, p.bounds.Young.Min = c.eden*m, c.survivor*m, c.least*m
		v := generations.Verdict{Layout: c.before}
		p.layOutYoung(&v, generations.Usage{From: c.used * m})
		assert.Equal(t, c.want, v.Layout, name)
	}
}

func TestLeastSizes(t *testing.T) {
	for jdk, want := range map[int][2]units.Bytes{
		11: {3 * grain, grain}, 17: {3 * grain, 28*m + grain}, 25: {10 * m, 20 * m},
	} {
		shared, config := sim.DefaultConfig(), DefaultConfig()
		shared.JDK = jdk
		shared.Heap.InitialSize, config.MinHeapSize, config.AdaptiveSizing = 90*m, 30*m, true
		b, err := config.bounds(config.geometry(shared))
		require.NoError(t, err)
		assert.Equal(t, want, [2]units.Bytes{b.Young.Min, b.Old.Min}, jdk)
	}
}

func TestOverheadLimit(t *testing.T) {
	const edenRoom, oldRoom = 1950 * m, 4000 * m
	givesUpAt := func(duration units.Millis, used generations.Usage, change func(*Config)) int {
		r := newTrial(t, change)
		r.next.Used = used
		for count := 1; count <= 20; count++ {
			if r.fulls(1, 100, duration).GiveUpBecause != "" {
				return count
			}
		}
		return 0
	}
	full := generations.Usage{Eden: edenRoom / 1000 * 981, Old: oldRoom / 1000 * 981}
	assert.Equal(t, 5, givesUpAt(98.1, full, nil))
	assert.Zero(t, givesUpAt(97.9, full, nil))
	assert.Zero(t, givesUpAt(99, generations.Usage{Eden: edenRoom / 1000 * 979, Old: full.Old}, nil))
	assert.Zero(t, givesUpAt(99, generations.Usage{Eden: full.Eden, Old: oldRoom / 1000 * 979}, nil))
	assert.Zero(t, givesUpAt(99, full, func(c *Config) { c.OverheadLimit = false }))
	assert.Zero(t, givesUpAt(99, full, func(c *Config) { c.AdaptiveSizing = false }))

	r := newTrial(t, nil)
	r.next.Used = full
	r.fulls(4, 100, 99).scavenges(1, 0.1, 0.1)
	assert.Empty(t, r.fulls(4, 100, 99).GiveUpBecause, "a scavenge starts the count again")
	assert.NotEmpty(t, r.fulls(1, 100, 99).GiveUpBecause)
}

// The scavenge leaves eden empty. That sample is a tenth of the mean after 9 full collections, and 2% after 25.
func TestOverheadLimitWaitsForTheAverageOfEden(t *testing.T) {
	r := newTrial(t, nil).scavenges(1, 100, 1)
	r.next.Used = generations.Usage{Eden: 1950 * m, Old: 4000 * m}
	assert.Empty(t, r.fulls(28, 100, 99).GiveUpBecause)
	assert.NotEmpty(t, r.fulls(1, 100, 99).GiveUpBecause)
}

func TestFullCollectionSwapsEmptySurvivorSpaces(t *testing.T) {
	for used, start := range map[units.Bytes]units.Bytes{0: 150 * m, k: 175 * m} {
		r := newTrial(t, nil)
		r.next.Used.From = used
		assert.Equal(t, start, r.fulls(1, 1000, 1).Layout.From.Start)
	}
}
