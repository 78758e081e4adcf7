package simtest

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// copyingTrial ends with a pause that copies one object of 100 bytes, in 16 regions of 1k.
func copyingTrial(t *testing.T, collector scenario.Collector) *trial {
	settings := scenario.Default()
	settings.Collector, settings.Heap.Size, settings.Heap.RegionSize = collector, 16*units.KiB, units.KiB
	trial, err := newTrial(settings)
	require.NoError(t, err)
	young := Op{Kind: Collect, Scope: sim.CollectYoung}
	for _, op := range (Program{young, {Kind: Allocate, Object: 1, Size: 100, Slots: 1}, {Kind: Root, Object: 1}, young}) {
		require.NoError(t, trial.model.Apply(op))
	}
	return trial
}

func TestTheAuditNoticesAFalsifiedPause(t *testing.T) {
	for _, c := range []struct {
		collector scenario.Collector
		want      string
		falsify   func(*sim.Pause)
	}{
		{scenario.G1, "starts before the previous pause has ended", func(p *sim.Pause) { p.Start = 0 }},
		{scenario.G1, "bytes used after", func(p *sim.Pause) { p.UsedAfter++ }},
		{scenario.G1, "old regions before", func(p *sim.Pause) { p.RegionsBefore[region.Old]++ }},
		{scenario.G1, "floating garbage", func(p *sim.Pause) { p.FloatingGarbage++ }},
		{scenario.G1, "was left out", func(p *sim.Pause) { p.CollectionSet = nil }},
		{scenario.G1, "was chosen twice", func(p *sim.Pause) { p.CollectionSet = slices.Repeat(p.CollectionSet, 2) }},
		{scenario.G1, "against used + wasted + unused", func(p *sim.Pause) { p.SurvivorPLAB.Wasted += 8 }},
		{scenario.G1, "bytes of objects placed", func(p *sim.Pause) { p.OldPLAB.DirectAllocated += 8 }},
		{scenario.G1, "bytes in the age table", func(p *sim.Pause) { p.G1.AgeTable[3] += 8 }},
		{scenario.Balanced, "remembered set was overflowed", func(p *sim.Pause) { p.Before[p.CollectionSet[0].Region].Tracking = heap.Overflowed }},
		{scenario.Balanced, "RgCtB", func(p *sim.Pause) { p.Balanced.Groups[2].RegionsBefore++ }},
		{scenario.Balanced, "RegCnt", func(p *sim.Pause) { p.Balanced.RegionsByAge[2]++ }},
		{scenario.Balanced, "RcBcA <= RcBcB", func(p *sim.Pause) { p.Balanced.Groups[0].ReclaimableBytesAfter++ }},
	} {
		trial := copyingTrial(t, c.collector)
		c.falsify(trial.pauses[1])
		assert.ErrorContains(t, auditPause(trial.pauses[1], trial.pauses[0], trial.simulator.Config().Heap, trial.model.live), c.want)
	}
}

func TestTheModelNoticesWhatWasDoneBehindItsBack(t *testing.T) {
	for want, meddle := range map[string]func(*sim.Simulator, heap.Ref) error{
		"o1 is reachable, but the heap has reclaimed it": func(s *sim.Simulator, ref heap.Ref) error { return s.RemoveRoot(0, ref) },
		"slot 0 of o1 no longer holds":                   func(s *sim.Simulator, ref heap.Ref) error { return s.Store(ref, 0, ref) },
		"the heap holds {Objects:2 Bytes:116}": func(s *sim.Simulator, _ heap.Ref) error {
			return s.AllocateCohorts(0, []heap.Cohort{{Size: 16, Count: 1, Death: heap.Never}})
		},
	} {
		trial := copyingTrial(t, scenario.Balanced)
		require.NoError(t, meddle(trial.simulator, trial.model.graph.find(1).ref))
		assert.ErrorContains(t, trial.model.Apply(Op{Kind: Collect, Scope: sim.CollectGlobal}), want)
	}
}

func TestOutOfMemoryMustBePlausible(t *testing.T) {
	geometry := heap.Config{RegionSize: units.KiB, ObjectAlignment: 8, MinObjectSize: 16}
	last := &sim.Pause{Cause: sim.CauseLastResort, After: make([]sim.RegionState, 10), G1: &sim.G1Pause{}}
	for _, c := range []struct {
		live      heap.Cohort
		request   units.Bytes
		plausible bool
	}{
		{heap.Cohort{Size: 16, Count: 640}, 16, true},
		{heap.Cohort{Size: 16, Count: 500}, 16, false},
		{heap.Cohort{Size: 344, Count: 20}, 344, true}, // only two fit a region
		{heap.Cohort{Size: 600, Count: 4}, 3000, true}, // four can leave no run of three
		{heap.Cohort{Size: 600, Count: 2}, 3000, false},
	} {
		err := auditOutOfMemory(last, geometry, []heap.Cohort{c.live}, c.request)
		assert.Equal(t, c.plausible, err == nil, "%+v: %v", c, err)
	}
}
