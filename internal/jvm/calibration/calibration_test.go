package calibration

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/regionsim/regionsim/internal/base/textio"
	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/internal/jvm/gclog/logfile"
	"github.com/regionsim/regionsim/internal/jvm/logged"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

func parse(t require.TestingT, text io.Reader) *gclog.Log {
	file, err := textio.NewReader("gc.log", text)
	require.NoError(t, err)
	log, err := logfile.Read(file)
	require.NoError(t, err)
	return log
}

// young is a pause of G1's, in MiB and milliseconds.
type young struct {
	eden, survivors int
	length          float64
}

// calibrated draws the costs from a log with one worker and one pause a second.
func calibrated(t require.TestingT, pauses []young) sim.CostModel {
	var text strings.Builder
	text.WriteString("Heap region size: 1M\n")
	for id, p := range pauses {
		fmt.Fprintf(&text, "GC(%d) Using 1 workers of 1 for evacuation\n", id)
		fmt.Fprintf(&text, "GC(%d) Eden regions: %d->0(9)\nGC(%[1]d) Survivor regions: 0->%[3]d(9)\n",
			id, p.eden, p.survivors)
		fmt.Fprintf(&text, "[%d.0s] GC(%[1]d) Pause Young (Normal) %dM->%dM(256M) %.3fms\n",
			id, p.eden+9, 9+p.survivors, p.length)
	}
	log := parse(t, strings.NewReader(text.String()))
	intervals, err := logged.IntervalsOf(log)
	require.NoError(t, err)
	return Of(log, intervals).Cost
}

// linear has 60 pauses that take 2 ms, and 1 ms more for each MiB.
func linear() []young {
	var pauses []young
	for i := range 60 {
		pauses = append(pauses, young{50, 1 + i%4, float64(3 + i%4)})
	}
	return pauses
}

func TestTheLineThroughThePausesIsRecovered(t *testing.T) {
	cost := calibrated(t, linear())
	assert.InDelta(t, 2, float64(cost.Pause), 1e-6)
	assert.InEpsilon(t, float64(1000*units.MiB), float64(cost.CopyRate), 1e-6)
	assert.InDelta(t, 0, cost.JitterPercent, 1e-3)
	assert.Empty(t, cost.Outliers)
}

func TestOutliersAreSetApartFromTheLine(t *testing.T) {
	pauses := linear()
	pauses[10].length, pauses[21].length, pauses[40].length = 504.5, 64.5, 14.5 // the first hides the last
	cost := calibrated(t, pauses)
	assert.InDelta(t, 2, float64(cost.Pause), 1e-6)
	require.Len(t, cost.Outliers, 2)
	assert.Equal(t, []int{60, 30}, []int{cost.Outliers[0].Every, cost.Outliers[1].Every})
	assert.InDelta(t, 500, float64(cost.Outliers[0].Delay), 0.1)
	assert.InDelta(t, 35, float64(cost.Outliers[1].Delay), 0.1)
}

func TestJitterIsTheScatterAboutTheLine(t *testing.T) {
	pauses := linear()
	for i := range pauses { // +10% four times and then -10%, so one step in four is of 20%
		pauses[i].length *= 1.1 - 0.2*float64(i/4%2)
	}
	assert.InDelta(t, 7, calibrated(t, pauses).JitterPercent, 0.5) // the root of 20² / 4 / 2
}

func TestNoCalibratedCostIsNegative(t *testing.T) {
	pause := rapid.Custom(func(t *rapid.T) young {
		eden, survivors := rapid.IntRange(10, 99).Draw(t, "eden"), rapid.IntRange(0, 9).Draw(t, "survivors")
		return young{eden, survivors, float64(rapid.IntRange(0, 2000).Draw(t, "length"))}
	})
	rapid.Check(t, func(t *rapid.T) {
		cost := calibrated(t, rapid.SliceOfN(pause, logged.FewestPauses, 2*logged.AmplePauses).Draw(t, "pauses"))
		require.Positive(t, min(cost.AllocationRate, cost.MarkRate, cost.CopyRate))
		require.True(t, cost.Pause >= 0 && cost.Region >= 0 && cost.JitterPercent >= 0, "%+v", cost)
		for _, outlier := range cost.Outliers {
			require.True(t, outlier.Every > 0 && outlier.Delay > 0, "%+v", outlier)
		}
	})
}

func TestNonNegativeFit(t *testing.T) {
	ones, x := []float64{1, 1, 1}, []float64{1, 2, 3}
	assert.InDeltaSlice(t, []float64{3, 2}, nonNegativeFit([][]float64{ones, x}, []float64{5, 7, 9}), 1e-9)
	assert.InDeltaSlice(t, []float64{7, 0}, nonNegativeFit([][]float64{ones, x}, []float64{9, 7, 5}), 1e-9)
}

func TestAFullCollectionIsMarkingAndThenCopying(t *testing.T) {
	run := gclog.Run{Pauses: []gclog.Pause{{Kind: sim.Full, Heap: gclog.Change{After: 100 * units.MiB}, Duration: 301}}}
	cost := sim.CostModel{Pause: 1, CopyRate: 500 * units.MiB}
	// Two workers copy it in 100 ms, which leaves 200 to mark it.
	assert.Equal(t, 250*units.MiB, fullMarkRate(run, 2, cost))
}
