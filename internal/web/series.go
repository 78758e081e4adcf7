package web

import (
	"math"
	"slices"

	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/internal/observe/report"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// maxPoints keeps the charts' data near 2 MB.
const maxPoints = 1 << 14

// point is one pause as the charts need it.
type point struct {
	ID        int          `json:"id"`
	Clock     units.Bytes  `json:"clock"`
	Start     units.Millis `json:"start"`
	Duration  units.Millis `json:"ms"`
	Before    units.Bytes  `json:"before"`
	After     units.Bytes  `json:"after"`
	Live      units.Bytes  `json:"live"`
	Survived  units.Bytes  `json:"survived"`
	Promoted  units.Bytes  `json:"promoted"`
	Compacted units.Bytes  `json:"compacted"`
	Wasted    units.Bytes  `json:"wasted"`
	Local     int          `json:"local"`
	// CommittedBefore and CommittedAfter are the heap's size.
	CommittedBefore units.Bytes `json:"sizeBefore"`
	CommittedAfter  units.Bytes `json:"sizeAfter"`
	Trouble         bool        `json:"trouble,omitempty"`
	// Stall is the longest that has ended since the previous pause.
	Stall units.Millis `json:"stall,omitempty"`
	// Dip is the lowest occupancy at the end of a phase since then.
	Dip *dip `json:"dip,omitempty"`
}

type dip struct {
	Clock units.Bytes `json:"clock"`
	Used  units.Bytes `json:"used"`
}

// series has one point for every stride pauses: the longest, so that thinning hides no spike.
type series struct {
	definition collector.Definition
	points     []point
	stride     int
}

func (s *series) add(p *sim.Pause) {
	s.addInterval(p.Since, p.ID)
	if p.ID/s.stride == maxPoints {
		for i := range maxPoints / 2 {
			s.points[i] = longer(s.points[2*i], s.points[2*i+1])
		}
		s.points, s.stride = s.points[:maxPoints/2], 2*s.stride
	}
	if i := p.ID / s.stride; i < len(s.points) {
		s.points[i] = longer(s.points[i], pointOf(s.definition, p))
	} else {
		s.points = append(s.points, pointOf(s.definition, p))
	}
}

// addInterval is for what came before the pause next. What its phases copied goes to the pause that began it.
func (s *series) addInterval(since sim.Interval, next int) {
	if len(s.points) == 0 || s.points[len(s.points)-1].ID != next-1 {
		return
	}
	for _, phase := range since.Phases {
		if phase.Work.CopiedBytes > 0 { // A phase may also promote objects where they lie.
			s.points[len(s.points)-1].addCopies(phase.Copied)
		}
	}
}

func (p *point) addCopies(copied sim.Copied) {
	p.Survived += copied.Survivor
	p.Promoted += copied.Promoted + copied.OldMoved
	p.Compacted += copied.Compacted
}

func longer(a, b point) point {
	if max(b.Duration, b.Stall) > max(a.Duration, a.Stall) {
		return b
	}
	return a
}

func pointOf(definition collector.Definition, p *sim.Pause) point {
	result := point{
		ID: p.ID, Clock: p.Clock, Start: toMicros(p.Start), Duration: toMicros(p.Duration),
		Before: p.UsedBefore, After: p.UsedAfter,
		CommittedBefore: p.CommittedBefore, CommittedAfter: p.CommittedAfter, Trouble: troubleOf(definition, p) != "",
	}
	for i := range p.After {
		result.Live += p.After[i].Live
	}
	for _, stall := range p.Since.Stalls {
		result.Stall = max(result.Stall, toMicros(stall.Duration))
	}
	for _, phase := range p.Since.Phases {
		if result.Dip == nil || phase.UsedAfter < result.Dip.Used {
			result.Dip = &dip{phase.Clock, phase.UsedAfter}
		}
	}
	plabs := p.PLABs()
	result.addCopies(p.Copied)
	result.Survived -= plabs.Padding
	result.Wasted = plabs.Waste() + plabs.Padding
	if p.NUMA != nil {
		result.Local = int(math.Round(p.NUMA.Placement.Total().Percent()))
	}
	return result
}

func toMicros(ms units.Millis) units.Millis { return units.Millis(math.Round(float64(ms)*1000) / 1000) }

// troubleOf names the worst thing that befell a pause, or returns "".
func troubleOf(definition collector.Definition, p *sim.Pause) string {
	switch {
	case p.EvacuationFailed:
		return "no room to copy"
	case isFallback(definition, p.Kind) && p.Cause != sim.CauseExplicit:
		return "whole heap collected"
	case len(p.Since.Stalls) > 0:
		return "allocation stall"
	case report.OverflowedSets(p) > 0:
		return "remembered set overflowed"
	case p.Tenuring != nil && p.Tenuring.Overflow > 0:
		return "survivor space overflowed"
	}
	return ""
}

func evacuates(definition collector.Definition) bool {
	return len(definition.PauseKinds(collector.Evacuates)) > 0
}

// isFallback reports whether a kind collects the whole heap under a collector that mostly does not.
func isFallback(definition collector.Definition, kind sim.PauseKind) bool {
	isPartial := func(k collector.Kind) bool { return k.Has(collector.Evacuates) && !k.Has(collector.WholeHeap) }
	return definition.Kind(kind).Has(collector.WholeHeap) && slices.ContainsFunc(definition.Kinds, isPartial)
}
