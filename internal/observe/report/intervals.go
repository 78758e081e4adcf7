package report

import (
	"math"

	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// intervals adds up the times between pauses, after the warm-up.
type intervals struct {
	stalls        []Span
	peakFootprint units.Bytes
	// area is the footprint times the length, summed.
	area   float64
	length units.Millis
}

// add takes an interval, of which at most so much lies after the warm-up.
func (s *intervals) add(interval sim.Interval, most units.Millis) {
	length := min(interval.Length, max(0, most))
	s.area += float64(float64(interval.Footprint) * float64(length))
	s.length += length
	s.peakFootprint = max(s.peakFootprint, interval.PeakFootprint)
	for _, stall := range interval.Stalls {
		s.stalls = append(s.stalls, Span{Start: stall.Start, Length: stall.Duration})
	}
}

func (s *intervals) meanFootprint() units.Bytes {
	if s.length == 0 {
		return 0
	}
	return units.Bytes(math.Round(s.area / float64(s.length)))
}

func (s *Summary) countPhases(interval sim.Interval) {
	for _, phase := range interval.Phases {
		s.compacted += phase.Copied.Compacted
		s.CopiedBytes += phase.Work.CopiedBytes
	}
}
