package simtest

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/g1"
	"github.com/regionsim/regionsim/sim/semispace"
	"github.com/regionsim/regionsim/units"
)

// copyingTrial ends with a pause that copies one object of 100 bytes, in 16 regions of 1k.
func copyingTrial(t *testing.T, collector scenario.Collector) *trial {
	settings := scenario.Default()
	settings.Collector, settings.Heap.Size, settings.Heap.RegionSize = collector, 16*units.KiB, units.KiB
	trial, err := newTrial(settings)
	require.NoError(t, err)
	young := Op{Kind: Collect, Scope: sim.CollectYoung}
	for _, op := range (Program{
		young, {Kind: Allocate, Object: 1, Size: 100, Slots: 1}, {Kind: Root, Object: 1}, young,
	}) {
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
		{scenario.G1, "bytes in the age table", func(p *sim.Pause) { p.Tenuring.AgeTable[3] += 8 }},
		{
			scenario.Balanced, "remembered set was overflowed", func(p *sim.Pause) {
				p.Before[p.CollectionSet[0].Region].Tracking = heap.Overflowed
			},
		},
		{scenario.Balanced, "RgCtB", func(p *sim.Pause) { p.Balanced.Groups[2].RegionsBefore++ }},
		{scenario.Balanced, "RegCnt", func(p *sim.Pause) { p.Balanced.RegionsByAge[2]++ }},
		{scenario.Balanced, "RcBcA <= RcBcB", func(p *sim.Pause) { p.Balanced.Groups[0].ReclaimableBytesAfter++ }},
	} {
		trial := copyingTrial(t, c.collector)
		c.falsify(trial.pauses[1])
		assert.ErrorContains(t, auditPause(trial.pauses[1], trial.pauses[0], trial.subject, trial.model.live), c.want)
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

// exhausted returns ten regions of 1k after G1's last resort. A dot is a free one.
func exhausted(regions string, request units.Bytes) exhaustion {
	last := &sim.Pause{
		Kind: sim.Full, Cause: sim.CauseLastResort, CommittedAfter: 10 * units.KiB, UsedAfter: 10 * units.KiB,
	}
	last.RegionsAfter = map[region.Kind]int{region.Free: strings.Count(regions, ".")}
	for _, r := range regions {
		last.After = append(last.After, sim.RegionState{
			Kind: map[rune]region.Kind{'.': region.Free, 'o': region.Old}[r],
		})
	}
	geometry := heap.Config{RegionSize: units.KiB, ObjectAlignment: 8, MinObjectSize: 16}
	return exhaustion{
		subject: subject{g1.Definition(), heap.Layout{Humongous: true}, geometry}, last: last, request: request,
	}
}

func TestOutOfMemoryMustBePlausible(t *testing.T) {
	for _, c := range []struct {
		regions   string
		live      heap.Cohort
		request   units.Bytes
		plausible bool
	}{
		{"oooooooooo", heap.Cohort{Size: 16, Count: 640}, 16, true},
		{"oooooooooo", heap.Cohort{Size: 16, Count: 500}, 16, false},
		{"oooooooooo", heap.Cohort{Size: 344, Count: 20}, 344, true}, // only two fit a region
		{"ooooooooo.", heap.Cohort{Size: 344, Count: 18}, 344, false},
		{"..o..o..oo", heap.Cohort{Size: 600, Count: 4}, 3000, true}, // four can leave no run of three
		{"...o.o..oo", heap.Cohort{Size: 600, Count: 4}, 3000, false},
		{"..o..o..oo", heap.Cohort{Size: 600, Count: 2}, 3000, false},
	} {
		e := exhausted(c.regions, c.request)
		e.live = []heap.Cohort{c.live}
		assert.Equal(t, c.plausible, e.audit() == nil, "%+v: %v", c, e.audit())
	}
}

func TestACollectorMayKeepTheReserveThatItDeclares(t *testing.T) {
	for regions, plausible := range map[string]bool{"oooo......": true, "ooo.......": false} {
		e := exhausted(regions, 16)
		e.definition = semispace.Definition()
		assert.Equal(t, plausible, e.audit() == nil, regions)
	}
	for room, plausible := range map[units.Bytes]bool{8: true, 16: false} {
		e := exhausted("ooo.......", 16)
		e.last.Spaces = []sim.Space{{Name: "eden", Capacity: 5000}, {Name: "old", Capacity: 3000, After: 3000 - room}}
		assert.Equal(t, plausible, e.audit() == nil, room)
	}
}
