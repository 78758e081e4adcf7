package fit

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/internal/jvm/logged"
	"github.com/regionsim/regionsim/units"
)

func TestSegmentFindsStepsAndIgnoresNoise(t *testing.T) {
	noise := make([]float64, 40)
	for i := range noise {
		noise[i] = 1 + 0.2*math.Sin(float64(2*i))
	}
	assert.Equal(t, []int{40}, segment(noise))
	for i := 10; i < 25; i++ {
		noise[i] += 3
	}
	assert.Equal(t, []int{10, 25, 40}, segment(noise))
}

func TestFitCurveFollowsItsPoints(t *testing.T) {
	const eden = 32 << 20
	for _, want := range []curve{
		{tenured: 0.02, transient: 0.98, scale: 20 << 10, shape: 0.25},
		{tenured: 0.001, transient: 0.06, scale: 3 * eden, shape: 3},
	} {
		var points []point
		for age := 0.0; age < 6*eden; age += eden {
			points = append(points, point{age, age + eden, want.mean(age, age+eden), 1})
		}
		got := fitCurve(points, math.Inf(1))
		for _, p := range points {
			assert.InDelta(t, p.alive, got.mean(p.from, p.to), 0.03*points[0].alive)
		}
	}
}

func TestALedgerHoldsWhatIsDemanded(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var demands []demand
		var clock, bytes float64
		for range rapid.IntRange(1, 20).Draw(t, "steps") {
			length := rapid.Float64Range(1e6, 1e9).Draw(t, "length")
			bytes = rapid.Float64Range(0, bytes+length).Draw(t, "bytes")
			share := rapid.Float64Range(0, 1).Draw(t, "share")
			demands = append(demands, demand{
				from: clock, to: clock + length, share: share, most: 1, bytes: bytes, slack: liveSlack * bytes,
			})
			clock += length
		}
		mean := rapid.Float64Range(1e3, 1e8).Draw(t, "mean")
		streams := newLedger(mean, 0, demands).streams
		for _, d := range demands {
			const rounding = 10
			require.GreaterOrEqual(t, held(streams, d.to), d.bytes-d.slack-rounding)
			require.LessOrEqual(t, held(streams, d.to), d.bytes+d.slack+mean+rounding, "only turnover can be too much")
			require.InDelta(t, 0.5, shareOf(streams, d.from), 0.5+1e-9)
		}
	})
}

func TestBurstsAreRunsOfHighSurvival(t *testing.T) {
	const eden = 10 * units.MiB
	var intervals logged.Intervals
	var survival []float64
	for i := range 40 {
		intervals = append(intervals, logged.Interval{Pause: &gclog.Pause{}, Length: eden, InEden: eden})
		survival = append(survival, 0.01)
		if i%10 < 2 {
			survival[i] = 0.51
		}
	}
	b := burstsOf(intervals, survival)
	assert.InDeltaSlice(t, []float64{10, 1, 2},
		[]float64{b.period / float64(eden), b.batch / float64(eden), b.held / float64(eden)}, 1e-9)
	assert.Zero(t, burstsOf(intervals[:20], survival[:20]), "two are too few")
}

func TestTheLiveSetGrowsBetweenSamplesWhenTheHeapDid(t *testing.T) {
	occupancy := []level{
		{clock: 1, total: 10, evidence: afterFull},
		{clock: 2, total: 10},
		{clock: 3, total: 90},
		{clock: 4, total: 90},
		{clock: 5, total: 50, evidence: afterFull},
		{clock: 6, total: 80},  // no fuller than before, so garbage
		{clock: 7, total: 100}, // 10 more than ever
	}
	var totals []float64
	for _, l := range liveLevels(occupancy, tuning{live: 1, room: 1}, true) {
		totals = append(totals, l.total)
	}
	assert.Equal(t, []float64{10, 10, 50, 50, 50, 50, 60}, totals)
}

func TestTheNextKnotIsTheLevelFurthestFromTheLine(t *testing.T) {
	knots := []level{{}, {clock: 10, total: 100}}
	worst, miss := furthest(knots, []level{{clock: 2, total: 25}, {clock: 5, total: 90}, {clock: 8, total: 95}}, true)
	assert.Equal(t, []float64{5, 40}, []float64{worst.clock, miss})
}

func TestARowPassesWithinItsToleranceOrOneOffButNeverForNone(t *testing.T) {
	for _, c := range []struct {
		logged, simulated int
		passes            bool
	}{{100, 130, true}, {100, 131, false}, {1, 2, true}, {1, 0, false}, {0, 1, false}, {0, 0, true}} {
		assert.Equal(t, c.passes, counts("", c.logged, c.simulated).passed(), "%+v", c)
	}
	assert.False(t, counts("", 1, 1).unless("unknown").passed())
}

func TestBatchesTakeThePlaceOfWhatDiesSoonest(t *testing.T) {
	b := bursts{period: 100e6, batch: 10e6, held: 20e6}
	phase := func(temporary, transient float64) filePhase {
		return filePhase{Allocate: 300e6, Populations: []population{
			{Name: temporaryName, Share: temporary}, {Name: transientName, Share: transient},
			{Name: "resident", Share: 1 - temporary - transient},
		}}
	}
	shaped := b.shape(phase(0.04, 0.9), 1000)
	assert.Equal(t, 3, shaped.Repeat)
	lull := shaped.Phases[1].Populations
	assert.Equal(t, transientName, lull[0].Name)
	assert.InDelta(t, 0.84, lull[0].Share, 1e-9)
	assert.Equal(t, phase(0.04, 0.04), b.shape(phase(0.04, 0.04), 1000), "with no room for a batch, it stays even")
}
