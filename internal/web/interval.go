package web

import (
	"slices"

	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// interval is what happened on the way to a pause, while the program ran.
type interval struct {
	Start     units.Millis `json:"start"`
	Length    units.Millis `json:"ms"`
	Allocated units.Bytes  `json:"allocated"`
	// Earlier has the regions in Changed, as the previous pause left them.
	Changed []region.ID `json:"changed"`
	Earlier columns     `json:"earlier"`
	// Moves are those of the collector's phases. Worked is the share of the interval after which the last
	// phase had ended.
	Moves  moves   `json:"moves"`
	Worked float64 `json:"worked"`
}

func intervalOf(s shot) interval {
	start := s.Start - s.Since.Length
	result := interval{
		Start: toMicros(start), Length: toMicros(s.Since.Length), Allocated: s.Clock - s.earlierClock,
		Changed: []region.ID{}, Moves: movesOf(movesSince(s.Pause)),
	}
	var changed []sim.RegionState
	for id, now := range s.Before {
		earlier := sim.RegionState{Node: now.Node, Uncommitted: now.Uncommitted}
		if id < len(s.earlier) {
			earlier = s.earlier[id]
		} else if now.Kind == region.Archive { // The JVM starts with it.
			continue
		}
		if earlier.Kind != now.Kind || earlier.Serial != now.Serial || earlier.ObjectBytes != now.ObjectBytes {
			result.Changed, changed = append(result.Changed, region.ID(id)), append(changed, earlier)
		}
	}
	result.Earlier = columnsOf(changed)
	if phases := s.Since.Phases; len(phases) > 0 && s.Since.Length > 0 {
		last := phases[len(phases)-1]
		result.Worked = min(1, float64((last.Start+last.Duration-start)/s.Since.Length))
	}
	return result
}

// maxSpans keeps a run's spans near 2 MB.
const maxSpans = 1 << 15

// span is a phase of the collector, or a stall of the program.
type span struct {
	Kind     string       `json:"kind"`
	Start    units.Millis `json:"start"`
	Duration units.Millis `json:"ms"`
}

// timeline gathers the spans of a run. A part of them would mislead, so it has all or none.
type timeline struct {
	spans []span
	lost  bool
}

func (t *timeline) add(since sim.Interval) {
	if t.lost {
		return
	}
	t.spans = append(t.spans, spansOf(since)...)
	if len(t.spans) > maxSpans {
		*t = timeline{lost: true}
	}
}

// finish returns the spans with those after the last pause, or nil if there were too many.
func (t *timeline) finish(tail sim.Interval) []span {
	if t.lost {
		return nil
	}
	return orEmpty(slices.Concat(t.spans, spansOf(tail)))
}

func spansOf(since sim.Interval) (spans []span) {
	for _, phase := range since.Phases {
		spans = append(spans, span{string(phase.Kind), toMicros(phase.Start), toMicros(phase.Duration)})
	}
	for _, stall := range since.Stalls {
		spans = append(spans, span{"stall", toMicros(stall.Start), toMicros(stall.Duration)})
	}
	return spans
}
