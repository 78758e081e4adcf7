package chart

import (
	"io"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/experiment"
	"github.com/regionsim/regionsim/internal/observe/plot"
	"github.com/regionsim/regionsim/scenario"
)

const twoLines = `collector,heap.size,seed,outcome,gc_cpu_ms,run,runs,version,experiment
a,1.5x,1,ok,400,1,8,1,x0123456789abcdef
a,1.5x,2,ok,600,2,8,1,x0123456789abcdef
a,3x,1,ok,100,3,8,1,x0123456789abcdef
a,3x,2,ok,100,4,8,1,x0123456789abcdef
b,1.5x,1,ok,700,5,8,1,x0123456789abcdef
b,1.5x,2,out-of-memory,1,6,8,1,x0123456789abcdef
b,3x,1,ok,10,7,8,1,x0123456789abcdef
b,3x,2,ok,10,8,8,1,x0123456789abcdef
`

func TestASweepHasALineForEachCollector(t *testing.T) {
	path := filepath.Join(t.TempDir(), "runs.csv")
	require.NoError(t, os.WriteFile(path, []byte(twoLines), 0o644))
	table, err := experiment.ReadFile(path)
	require.NoError(t, err)
	chart, err := Sweep(table, []string{"gc_cpu_ms"})
	require.NoError(t, err)
	panel := chart.Panels[0]
	assert.Equal(t, "Heap size (multiple of the minimum heap)", panel.XLabel)
	require.Len(t, panel.Lines, 2)

	first := panel.Lines[0].Points[0]
	assert.Equal(t, []float64{1.5, 500}, []float64{first.X, first.Y})
	assert.InDelta(t, 500+12.706205*100, first.High, 1e-3)
	assert.True(t, math.IsNaN(panel.Lines[1].Points[0].Y), "a point with a failed seed is a gap")
	assert.Contains(t, chart.Notes, "Out of memory, and so not drawn: b at 1.5x.")
	assert.True(t, panel.LogY)
	assert.NoError(t, chart.Write(io.Discard, plot.SVG), "an interval below zero fits a logarithmic axis")
}

func TestCurvesAreDrawnWhereEveryLineCompletes(t *testing.T) {
	base, err := scenario.Load("../../../examples/sessions.yaml")
	require.NoError(t, err)
	axes, err := experiment.ParseAxes([]string{"workers=1,2", "heap.size=128k,3m,4m"}, 1)
	require.NoError(t, err)
	e, err := experiment.New(t.Context(), experiment.Design{Programs: []scenario.Scenario{base}, Axes: axes})
	require.NoError(t, err)
	table, err := experiment.Sweep{Shard: experiment.Whole, Jobs: 2,
		Output: experiment.Stream(io.Discard)}.Run(t.Context(), e)
	require.NoError(t, err)
	chart, err := Experiment(t.Context(), e, table, []string{experiment.BMU, "gc_percent"}, 2)
	require.NoError(t, err)
	curves := chart.Panels[0]
	assert.Equal(t, "heap.size = 3m, seed 1", curves.Title)
	require.Len(t, curves.Lines, 2)
	for i, line := range curves.Lines {
		cost := chart.Panels[1].Lines[i]
		assert.Equal(t, cost.Name, line.Name)
		// Over the whole run, the mutator has the time that the collector has not.
		assert.InDelta(t, 100-cost.Points[1].Y, line.Points[len(line.Points)-1].Y, 1e-6)
	}
	require.NoError(t, chart.Write(io.Discard, plot.SVG))
}

func TestEachLineIsMarkedWithItsOwnNeed(t *testing.T) {
	base, err := scenario.Load("../../../examples/sessions.yaml")
	require.NoError(t, err)
	axes, err := experiment.ParseAxes([]string{"workers=1,2", "heap.size=4m,128k", "heap.region_size=16k,32k"}, 1)
	require.NoError(t, err)
	e, err := experiment.New(t.Context(), experiment.Design{Programs: []scenario.Scenario{base}, Axes: axes})
	require.NoError(t, err)
	sweep := experiment.Sweep{Shard: experiment.Whole, Jobs: 2, Output: experiment.Stream(io.Discard)}
	table, err := sweep.Run(t.Context(), e)
	require.NoError(t, err)
	figures := []string{"total_pause_ms"}
	comparison, err := e.Compare(table, experiment.Question{Figures: figures})
	require.NoError(t, err)
	require.Equal(t, []string{"2", "heap.region_size=16k"}, []string{comparison.Needs[1].Value, comparison.Needs[1].Where})
	comparison.Needs[1].Heap *= 2

	chart, err := Sweep(table, figures)
	require.NoError(t, err)
	thresholds := map[string]float64{}
	for _, line := range WithNeeds(chart, comparison).Panels[0].Lines {
		thresholds[line.Name] = line.Threshold
	}
	assert.Equal(t, map[string]float64{
		"workers = 1, heap.region_size = 16k": 4, "workers = 1, heap.region_size = 32k": 4,
		"workers = 2, heap.region_size = 16k": 8, "workers = 2, heap.region_size = 32k": 4,
	}, thresholds)
}

func TestASuiteHasACategoryForEachProgramAndGroup(t *testing.T) {
	var programs []scenario.Scenario
	for _, name := range []string{"a", "b"} {
		s, err := scenario.Load("../../../examples/sessions.yaml")
		require.NoError(t, err)
		s.Name = name
		programs = append(programs, s)
	}
	axes, err := experiment.ParseAxes([]string{"workers=1,2", "heap.size=4m,128k"}, 1)
	require.NoError(t, err)
	e, err := experiment.New(t.Context(), experiment.Design{Programs: programs, Axes: axes})
	require.NoError(t, err)
	sweep := experiment.Sweep{Shard: experiment.Whole, Jobs: 2, Output: experiment.Stream(io.Discard)}
	table, err := sweep.Run(t.Context(), e)
	require.NoError(t, err)
	figures := []string{"total_pause_ms"}
	comparison, err := e.Compare(table, experiment.Question{Figures: figures, HeldOut: []string{"a"}})
	require.NoError(t, err)

	chart := Suite(comparison, figures)
	programsPanel, sizesPanel := chart.Panels[0], chart.Panels[1]
	assert.Equal(t, []string{"b !", "NOT HELD OUT !", "a !", "HELD OUT !", "ALL !"}, programsPanel.Categories)
	assert.Equal(t, []int{2, 4}, programsPanel.Dividers)
	assert.Equal(t, comparison.Overall[4].Ratio.Value, programsPanel.Lines[0].Points[4].Y)
	assert.True(t, math.IsNaN(sizesPanel.Lines[0].Points[0].Y), "the smaller heap comes first, and is a gap")
	assert.Contains(t, chart.Notes[len(chart.Notes)-1], "the baseline or 2 ran out of memory")
	require.NoError(t, chart.Write(io.Discard, plot.SVG))
}
