package web

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// usedIn returns each region's bytes in use, with those that are listed taken from other columns.
func usedIn(before columns, changed []region.ID, others columns) []units.Bytes {
	used := slices.Clone(before.Used)
	for i, id := range changed {
		used[id] = others.Used[i]
	}
	return used
}

func TestTheWayToAPauseStartsWhereTheLastOneEnded(t *testing.T) {
	for _, s := range eachCollector(t, "generations", "workload.phases.serve.allocate", "24m") {
		result := runOf(t, s)
		require.NotEmpty(t, result.Frames, s.Collector)
		left := make([]units.Bytes, result.Regions)
		var clock units.Bytes
		for _, f := range result.Frames {
			d := detailIn(t, f)
			assert.Equal(t, left, usedIn(d.Before, d.Since.Changed, d.Since.Earlier), "%s, pause %d", s.Collector, f.ID)
			assert.Equal(t, f.Clock, clock+d.Since.Allocated)
			left, clock = usedIn(d.Before, d.Changed, d.After), f.Clock
		}
	}
}

func TestTheTimelineHasEveryStall(t *testing.T) {
	s := builtin(t, "no-room")
	require.NoError(t, s.Set("collector", "zgc"))
	result := runOf(t, s)
	var stalled units.Millis
	for _, each := range result.Spans {
		if each.Kind == "stall" {
			stalled += each.Duration
		}
	}
	total := result.Totals[slices.IndexFunc(result.Totals, func(each total) bool { return each.Name == "stall_ms" })]
	assert.InEpsilon(t, total.Value, float64(stalled), 0.001)
}

func TestATimelineOfTooManySpansHasNone(t *testing.T) {
	var line timeline
	line.add(sim.Interval{Stalls: make([]sim.Stall, maxSpans)})
	assert.Len(t, line.finish(sim.Interval{Phases: make([]sim.Phase, 1)}), maxSpans+1)
	line.add(sim.Interval{Stalls: make([]sim.Stall, 1)})
	assert.Nil(t, line.finish(sim.Interval{}))
}

func TestAPageIsChosenWithAllItsRegions(t *testing.T) {
	choices := choicesOf(&sim.Pause{
		CollectionSet: []collectionset.Choice{{Region: 1, Reason: collectionset.ReasonGarbageFirst}},
		Before:        []sim.RegionState{{Serial: 8, Continues: 7}, {Serial: 7}, {Serial: 6}, {Serial: 9, Continues: 7}},
	})
	require.Len(t, choices, 1)
	assert.Equal(t, []region.ID{1, 0, 3}, choices[0].Regions)
}
