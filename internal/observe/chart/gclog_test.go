package chart

import (
	"io"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/internal/observe/plot"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// steadyRun allocates 50 MiB and promotes 1 MiB in each half second between pauses of 10 ms.
func steadyRun(pauses int) LabelledRun {
	run := LabelledRun{Label: "the log"}
	for i := range pauses {
		run.Pauses = append(run.Pauses, gclog.Pause{
			Kind: sim.Young, Start: units.Millis(7000 + 510*i), Duration: 10, Timed: true, Mutator: 500, Follows: i > 0,
			Heap: gclog.Change{Before: 70 * units.MiB, After: 20 * units.MiB}, Committed: 128 * units.MiB,
			Allocated: 50 * units.MiB, Promoted: units.MiB, Basis: gclog.Exact,
		})
	}
	return run
}

func highest(line plot.Line) (top float64) {
	for _, point := range line.Points {
		if !math.IsNaN(point.Y) {
			top = max(top, point.Y)
		}
	}
	return top
}

func TestALongLogIsThinnedAndKeepsItsSpikes(t *testing.T) {
	run := steadyRun(100_000)
	run.Pauses[54_321].Duration, run.Pauses[777].Heap.After = 900, 99*units.MiB
	panels := Runs(run).Panels
	require.Len(t, panels, 4)
	assert.Equal(t, "Time since the first pause (h)", panels[0].XLabel)
	for i, want := range []float64{99, 900, 100, 2} {
		assert.InDelta(t, want, highest(panels[i].Lines[0]), 1e-6, panels[i].YLabel)
		assert.LessOrEqual(t, len(panels[i].Lines[0].Points), 4*pauseColumns)
	}
}

func TestTheHeapsGrowthIsNotDrawnAsPromotion(t *testing.T) {
	run := steadyRun(10)
	for i := range run.Pauses {
		run.Pauses[i].Basis = gclog.FromHeap
	}
	panels := Runs(run).Panels
	require.Len(t, panels, 3)
	assert.Equal(t, "Allocated (MiB/s)", panels[2].YLabel)
}

func TestALogWithoutTimesUsesTheAllocationClock(t *testing.T) {
	run := steadyRun(10)
	for i := range run.Pauses {
		run.Pauses[i].Timed = false
	}
	panels := Runs(run).Panels
	require.Len(t, panels, 3)
	assert.Equal(t, "Allocated (MiB)", panels[0].XLabel)
	assert.InDelta(t, 500, panels[0].Lines[0].Points[9].X, 1e-6)
	assert.InDelta(t, 2, highest(panels[2].Lines[0]), 1e-6, "percent promoted")
}

func TestUnreadSizesAreNotDrawn(t *testing.T) {
	run := steadyRun(3)
	for i := range run.Pauses {
		run.Pauses[i].Committed = 0
	}
	panels := Runs(run).Panels
	require.Len(t, panels, 1)
	assert.Equal(t, "Pause (ms)", panels[0].YLabel)
}

func TestASecondRunIsLaidOverTheFirst(t *testing.T) {
	second := steadyRun(1)
	second.Label = "the scenario"
	figure := Runs(steadyRun(5), second)
	lines := figure.Panels[1].Lines
	require.Len(t, lines, 2)
	assert.Equal(t, []bool{false, true}, []bool{lines[0].Faint, lines[1].Faint})
	assert.Equal(t, []string{"Dark: the log. Light: the scenario."}, figure.Notes)
	assert.NoError(t, figure.Write(io.Discard, plot.PDF))
}

func TestZGCsStallsAreDrawnBesideItsPauses(t *testing.T) {
	run := gclog.Run{
		Cycles: []gclog.Cycle{{
			Start: 5000, Duration: 400, Timed: true, Ended: true, Heap: gclog.Change{Before: 64 * units.MiB},
		}},
		Pauses: []gclog.Pause{{Start: 5000, Duration: 0.02, Timed: true}},
		Stalls: []gclog.Stall{{Start: 5100, Duration: 250, Timed: true}},
	}
	figure := Runs(LabelledRun{Run: run})
	require.Len(t, figure.Panels, 3)
	stalls := figure.Panels[1].Lines[1]
	assert.Equal(t, "allocation stall", stalls.Name)
	assert.Equal(t, plot.Point{X: 0.1, Y: 250}, stalls.Points[0])
}
