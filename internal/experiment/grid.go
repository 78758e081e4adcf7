package experiment

import (
	"context"
	"slices"

	"github.com/regionsim/regionsim/internal/observe/report"
	"github.com/regionsim/regionsim/units"
)

// Grid is a table with its seeds summarised.
type Grid struct {
	Axes []Axis
	// Cells has one for each configuration, in their order.
	Cells []Cell
	Seeds int
	// MinHeap is what 1x stands for, or 0 if that is not one size.
	MinHeap units.Bytes
	// Spread is set if the seeds gave different figures.
	Spread bool
	// Clairvoyant is set if some run has a clairvoyant policy. The values that choose it are then [Marked].
	Clairvoyant bool
}

// Cell is the runs of one configuration.
type Cell struct {
	Values []string
	// Heap is the heap's real size, or 0 if the table does not tell.
	Heap units.Bytes
	// OutOfMemory is the seeds that did not complete.
	OutOfMemory int
	// Means has each figure that was asked for. One is nil if a seed lacks it, and all are if a seed
	// ran out of memory: a mean of the others would flatter.
	Means []*Estimate
}

// Grid summarises the named figures of a table that has rows. If several models made them, the model
// is the first axis.
func (t *Table) Grid(figures []string) (Grid, error) {
	columns, err := t.figureColumns(figures)
	if err != nil {
		return Grid{}, err
	}
	all := t.configurations()
	keys := t.keys()
	if len(t.models) > 1 {
		keys = slices.Concat([]string{"made by"}, keys)
	}
	markClairvoyant(axesOf(keys, all), all)
	grid := Grid{Axes: axesOf(keys, all), Clairvoyant: slices.ContainsFunc(all, configuration.clairvoyant)}
	if !slices.ContainsFunc(keys, isWorkloadKey) && len(t.models) == 1 {
		grid.MinHeap, _ = units.ParseBytes(t.statement()[minHeapColumn])
	}
	heapAt := slices.Index(t.figures(), heapColumn)
	for _, c := range all {
		cell := Cell{Values: c.values(), OutOfMemory: c.outOfMemory(), Means: make([]*Estimate, len(columns))}
		if heapAt >= 0 && c[0].figures[heapAt] > 0 {
			cell.Heap = units.Bytes(c[0].figures[heapAt])
		}
		for i, column := range columns {
			cell.Means[i] = c.mean(column)
		}
		grid.Cells = append(grid.Cells, cell)
		grid.Seeds = max(grid.Seeds, len(c))
		grid.Spread = grid.Spread || !c.deterministic()
	}
	return grid, nil
}

// markClairvoyant marks the values that choose a clairvoyant policy: those that have such runs, on an axis
// where others have none.
func markClairvoyant(axes []Axis, all []configuration) {
	for i, axis := range axes {
		marked := map[string]bool{}
		for _, c := range all {
			if c.clairvoyant() {
				marked[c.values()[i]] = true
			}
		}
		if axis.Numeric() || len(marked) == len(axis.Values) {
			continue
		}
		for _, c := range all {
			c.values()[i] = Marked(c.values()[i], marked[c.values()[i]])
		}
	}
}

func axesOf(keys []string, all []configuration) []Axis {
	axes := make([]Axis, len(keys))
	for i, key := range keys {
		axes[i].Key = key
		seen := map[string]bool{}
		for _, c := range all {
			if value := c.values()[i]; !seen[value] {
				seen[value], axes[i].Values = true, append(axes[i].Values, value)
			}
		}
	}
	return axes
}

// FirstSeed returns the seed of the runs that [Experiment.Timelines] makes.
func (e *Experiment) FirstSeed() uint64 { return e.seeds[0] }

// Timelines runs some configurations again, for the pauses that a table lacks.
func (e *Experiment) Timelines(ctx context.Context, configurations []int, jobs int) ([]report.Timeline, error) {
	timelines := make([]report.Timeline, len(configurations))
	err := ForEach(ctx, jobs, configurations, func(ctx context.Context, index int) error {
		summary, err := e.measure(ctx, e.firstRun(index))
		timelines[slices.Index(configurations, index)] = summary.Timeline
		return err
	})
	return timelines, err
}
