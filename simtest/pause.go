package simtest

import (
	"fmt"
	"math"
	"slices"

	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/plab"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/g1"
	"github.com/regionsim/regionsim/units"
)

// pauseAudit holds what a pause says about itself against its snapshots and the model.
type pauseAudit struct {
	findings
	*sim.Pause
	subject
}

// auditPause needs a pause with every detail. previous is nil for the first.
func auditPause(p, previous *sim.Pause, s subject, live []heap.Cohort) error {
	a := pauseAudit{findings{when: fmt.Sprintf("in pause %d (%s)", p.ID, p.Kind)}, p, s}
	a.require(slices.Contains(s.definition.PauseKinds(), p.Kind), invariantEvents,
		"the definition's Kinds lack its kind")
	a.checkTime(previous)
	s.checkInterval(&a.findings, p.Since, previous, p.Start)
	before := a.checkSnapshot("before", p.Before, p.UsedBefore, p.RegionsBefore)
	after := a.checkSnapshot("after", p.After, p.UsedAfter, p.RegionsAfter)
	a.checkCensus(before, after, live)
	a.checkCollectionSet()
	if p.SurvivorPLAB != nil {
		a.checkPLABs()
	}
	if p.Balanced != nil && p.Balanced.Groups != nil {
		a.checkTable()
	}
	return a.err()
}

func (a *pauseAudit) checkTime(previous *sim.Pause) {
	a.require(a.Duration >= 0 && !math.IsInf(float64(a.Duration), 0), invariantEvents, "it lasted %v ms", a.Duration)
	if previous == nil {
		return
	}
	const rounding = 1e-9
	agree(&a.findings, invariantEvents, "its number", a.ID, previous.ID+1)
	a.require(a.Clock >= previous.Clock && a.Start >= (previous.Start+previous.Duration)*(1-rounding), invariantEvents,
		"it starts before the previous pause has ended")
}

// checkSnapshot returns the sum of the regions.
func (a *pauseAudit) checkSnapshot(
	when string, regions []sim.RegionState, used units.Bytes, kinds map[region.Kind]int,
) (sum sim.RegionState) {
	var counted [region.Leaf + 1]int
	for id, r := range regions {
		if r.Live < 0 || r.Live > r.ObjectBytes || r.ObjectBytes > r.Used || r.Used > a.geometry.RegionSize {
			a.add(invariantEvents, "%s it, region %d has %d bytes live, %d in objects and %d used",
				when, id, r.Live, r.ObjectBytes, r.Used)
		}
		if !r.Uncommitted {
			counted[r.Kind]++
		}
		sum.Live, sum.ObjectBytes, sum.Used = sum.Live+r.Live, sum.ObjectBytes+r.ObjectBytes, sum.Used+r.Used
	}
	agree(&a.findings, invariantEvents, "bytes used "+when, used, sum.Used)
	for kind, count := range counted {
		if reported := kinds[region.Kind(kind)]; reported != count {
			a.add(invariantEvents, "%v regions %s: %d reported, %d counted", region.Kind(kind), when, reported, count)
		}
	}
	return sum
}

func (a *pauseAudit) checkCensus(before, after sim.RegionState, live []heap.Cohort) {
	agree(&a.findings, invariantEvents, "live bytes after, against before", after.Live, before.Live)
	agree(&a.findings, invariantEvents, "floating garbage", a.FloatingGarbage, after.ObjectBytes-after.Live)
	a.require(after.ObjectBytes <= before.ObjectBytes, invariantEvents,
		"objects grew from %d to %d bytes", before.ObjectBytes, after.ObjectBytes)
	var reachable units.Bytes
	for _, c := range live {
		if !a.layout.Humongous && a.layout.Pages.Areas == 0 && a.isLarge(c.Size) {
			return // the model does not know an arraylet's shape
		}
		reachable += units.Bytes(c.Count) * footprint(a.geometry, c.Size)
	}
	agree(&a.findings, invariantModel, "live bytes in the census", after.Live, reachable)
}

func (a *pauseAudit) checkCollectionSet() {
	evacuates := a.definition.Kind(a.Kind).Has(collector.Evacuates) && !a.collectsAll(a.Pause)
	chosen := make([]bool, len(a.Before))
	for _, choice := range a.CollectionSet {
		switch id, r := choice.Region, a.Before[choice.Region]; {
		case chosen[id]:
			a.add(invariantSelection, "region %d was chosen twice", id)
		case !r.Kind.HoldsObjects() || choice.Reason == "":
			a.add(invariantSelection, "%v region %d was chosen for the reason %q", r.Kind, id, choice.Reason)
		case math.IsNaN(choice.Score):
			a.add(invariantSelection, "region %d was chosen for the reason %q with a score of NaN, which has no order",
				id, choice.Reason)
		case evacuates && r.Tracking != heap.Complete:
			a.add(invariantSelection, "region %d was collected though its remembered set was %v", id, r.Tracking)
		}
		chosen[choice.Region] = true
	}
	for id, r := range a.Before {
		if evacuates && a.layout.Barrier != heap.RememberAll && r.Kind.Young() && !chosen[id] {
			a.add(invariantSelection, "%v region %d was left out", r.Kind, id)
		}
	}
	for _, move := range a.Moves {
		from := a.Before[move.From].Kind
		if !chosen[move.From] && from != region.Humongous && from != region.HumongousTail {
			a.add(invariantSelection, "objects moved out of region %d, which was not chosen", move.From)
		}
		if a.After[move.To].Kind == region.Free {
			a.add(invariantEvents, "objects moved from region %d to region %d, which is free", move.From, move.To)
		}
	}
}

func (a *pauseAudit) checkPLABs() {
	placed := a.checkPLAB("survivor", *a.SurvivorPLAB)
	if a.Tenuring != nil {
		var aged units.Bytes
		for _, bytes := range a.Tenuring.AgeTable {
			aged += bytes
		}
		agree(&a.findings, invariantTable, "bytes in the age table", aged, placed)
	}
	if own := g1.PauseOf(a.Pause); own != nil {
		survivors := a.RegionsAfter[region.Survivor]
		a.require(survivors <= own.SurvivorLimit, invariantEvents,
			"%d survivor regions are past the limit of %d", survivors, own.SurvivorLimit)
		a.require(a.EvacuationFailed || a.Work.MarkedBytes == 0, invariantEvents,
			"it copied every survivor, yet marked %d bytes", a.Work.MarkedBytes)
	}
	if a.OldPLAB != nil {
		placed += a.checkPLAB("old", *a.OldPLAB)
	}
	if a.Copied.Compacted > 0 {
		a.require(placed <= a.Work.CopiedBytes, invariantPLAB,
			"%d bytes were placed, but only %d moved", placed, a.Work.CopiedBytes)
		return
	}
	agree(&a.findings, invariantPLAB, "bytes of objects placed", placed, a.Work.CopiedBytes)
	if a.OldPLAB == nil || a.OldPLAB.Copied() == 0 {
		a.checkSurvivorAlignment(*a.SurvivorPLAB)
	}
}

// checkPLAB returns the bytes of the objects that a destination received.
func (a *pauseAudit) checkPLAB(destination string, s plab.Stats) units.Bytes {
	agree(&a.findings, invariantPLAB, destination+" bytes allocated, against used + wasted + unused",
		s.Allocated, s.Used+s.Wasted+s.Unused)
	if min(s.Used-s.Padding, s.Padding, s.Wasted, s.Unused, s.DirectAllocated, s.RegionEndWaste) < 0 {
		a.add(invariantPLAB, "a %s counter is negative: %+v", destination, s)
	}
	return s.Copied() - s.Padding
}

// checkSurvivorAlignment needs no addresses: every object of a buffer but the first is aligned, so
// all but the first and the last take at least one step of the alignment.
func (a *pauseAudit) checkSurvivorAlignment(s plab.Stats) {
	step := a.geometry.SurvivorAlignment
	// Without PLABs, the space is one buffer.
	inner := a.Work.CopiedObjects - int64(s.DirectAllocations+2*max(1, s.Refills))
	a.require(s.Used >= units.Bytes(inner)*step, heap.Alignment,
		"%d survivors aligned to %d bytes cannot fit in %d", inner, step, s.Used)
	a.require(s.Padding == 0 || step > a.geometry.ObjectAlignment, heap.Alignment,
		"%d bytes of padding align nothing", s.Padding)
}
