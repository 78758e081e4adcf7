package balanced

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var testSizer = heapSizer{ResizeConfig: DefaultConfig().Resize, least: 8, most: 1000, leastGrowth: 1}

// afterSweep is a heap with an eden of 20 regions, whose global marking takes 100 ms in all. A partial
// collection comes every 100 ms and uses up one region.
func afterSweep(committed, live int) heapLoad {
	free := committed - 20 - live
	return heapLoad{
		committed: committed, free: committed - live, request: 1, marked: true,
		tenure: float64(committed - 20), freeTenure: float64(free), partialsPerPhase: free, markPercent: 100 / float64(free),
	}
}

func TestHeapSteps(t *testing.T) {
	with := func(load heapLoad, change func(*heapLoad)) heapLoad {
		change(&load)
		return load
	}
	between := with(afterSweep(200, 170), func(l *heapLoad) { l.marked = false })
	for name, c := range map[string]struct {
		load   heapLoad
		want   int
		reason string
	}{
		// The score is 0.4 × 100 + 0.6 × 100, so the heap grows by 2 × 95 percent, to 23.2, and by 3 for eden.
		"OpenJ9's first collection": {
			heapLoad{committed: 8, free: 5, request: 1, edenChange: 3, partialsPerPhase: 1, markPercent: 100}, 27, "too little is free",
		},
		"tight, but not just swept": {between, 200, ""},
		"eden grows":                {with(between, func(l *heapLoad) { l.edenChange = 3 }), 203, "eden and its survivors"},
		"eden shrinks":              {with(between, func(l *heapLoad) { l.edenChange = -2 }), 198, "eden has shrunk"},
		"a large array waits":       {with(between, func(l *heapLoad) { l.request = 50 }), 250, "does not fit"},
		"the maximum":               {with(between, func(l *heapLoad) { l.request = 5000 }), 1000, "does not fit"},
		"in range":                  {afterSweep(200, 100), 199, "less memory"},
		"too soon after growing":    {with(afterSweep(200, 10), func(l *heapLoad) { l.keep = true }), 200, ""},
		"the initial size":          {heapLoad{committed: 9, free: 9, edenChange: -5, tenure: 1, freeTenure: 1}, 8, "eden has shrunk"},
	} {
		got, why := testSizer.decide(c.load)
		assert.Equal(t, c.want, got, name)
		assert.Contains(t, why.Reason, c.reason, name)
	}
}

func TestHeapGrowsByTheLeastThatBringsItsScoreIntoRange(t *testing.T) {
	load := afterSweep(200, 140)
	got, _ := testSizer.decide(load)
	change := float64(got - load.committed)
	require.Positive(t, change)
	assert.True(t, testSizer.acceptable(load, change))
	assert.False(t, testSizer.acceptable(load, change-1))
}

func TestHeapSettlesFromBothSides(t *testing.T) {
	const live = 100
	for _, committed := range []int{125, 1000} {
		var sizes []int
		for range 500 {
			committed, _ = testSizer.decide(afterSweep(committed, live))
			sizes = append(sizes, committed)
		}
		// It gives up a region at each sweep until the score is at its limit, and then hovers there.
		for _, size := range sizes[450:] {
			require.InDelta(t, sizes[499], size, 3)
			require.InDelta(t, 45, 100*float64(size-20-live)/float64(size-20), 15, "the share that is free")
		}
	}
}
