package web

import (
	"math"

	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// maxPoints keeps the charts' data near 2 MB.
const maxPoints = 1 << 14

// point is one pause as the charts need it.
type point struct {
	Clock    units.Bytes  `json:"clock"`
	Duration units.Millis `json:"ms"`
	Before   units.Bytes  `json:"before"`
	After    units.Bytes  `json:"after"`
	Live     units.Bytes  `json:"live"`
	Survived units.Bytes  `json:"survived"`
	Promoted units.Bytes  `json:"promoted"`
	Wasted   units.Bytes  `json:"wasted"`
	Local    int          `json:"local"`
	Trouble  bool         `json:"trouble,omitempty"`
}

// series has one point for every stride pauses: the longest, so that thinning hides no spike.
type series struct {
	points []point
	stride int
}

func (s *series) add(p *sim.Pause) {
	if p.ID/s.stride == maxPoints {
		for i := range maxPoints / 2 {
			s.points[i] = longer(s.points[2*i], s.points[2*i+1])
		}
		s.points, s.stride = s.points[:maxPoints/2], 2*s.stride
	}
	if i := p.ID / s.stride; i < len(s.points) {
		s.points[i] = longer(s.points[i], pointOf(p))
	} else {
		s.points = append(s.points, pointOf(p))
	}
}

func longer(a, b point) point {
	if b.Duration > a.Duration {
		return b
	}
	return a
}

func pointOf(p *sim.Pause) point {
	result := point{
		Clock: p.Clock, Duration: toMicros(p.Duration), Before: p.UsedBefore, After: p.UsedAfter,
		Trouble: troubleOf(p) != "",
	}
	for i := range p.After {
		result.Live += p.After[i].Live
	}
	plabs := p.PLABs()
	if p.OldPLAB != nil {
		result.Promoted = p.OldPLAB.Copied()
	}
	result.Survived, result.Wasted = plabs.Copied()-plabs.Padding-result.Promoted, plabs.Waste()+plabs.Padding
	if p.NUMA != nil {
		result.Local = int(math.Round(p.NUMA.Placement.Total().Percent()))
	}
	return result
}

func toMicros(ms units.Millis) units.Millis { return units.Millis(math.Round(float64(ms)*1000) / 1000) }

// troubleOf names the worst thing that befell a pause, or returns "".
func troubleOf(p *sim.Pause) string {
	switch {
	case p.EvacuationFailed:
		return "no room to copy"
	case (p.Kind == sim.Full || p.Kind == sim.Global) && p.Cause != sim.CauseExplicit:
		return "whole heap collected"
	case p.Balanced != nil && p.Balanced.Overflowed > 0:
		return "remembered set overflowed"
	case p.G1 != nil && p.G1.SurvivorOverflow > 0:
		return "survivor space overflowed"
	}
	return ""
}
