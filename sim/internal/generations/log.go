package generations

import (
	"fmt"

	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// HeapLines returns what the JVM logs of a pause's spaces, given its names for the two generations.
func HeapLines(p *sim.Pause, young, old string) (lines []collector.LogLine) {
	if len(p.Spaces) != len(spaceNames) {
		return nil
	}
	if p.EvacuationFailed {
		lines = append(lines, collector.LogLine{Level: "info", Tags: "gc,promotion", Text: "Promotion failed"})
	}
	eden, from := p.Spaces[0], p.Spaces[1]
	both := sim.Space{
		CapacityBefore: eden.CapacityBefore + from.CapacityBefore, Capacity: eden.Capacity + from.Capacity,
		Before: eden.Before + from.Before, After: eden.After + from.After,
	}
	youngLine := change(young, both) + " " + change("Eden", eden) + " " + change("From", from)
	return append(lines,
		collector.LogLine{Level: "info", Tags: "gc,heap", Text: youngLine},
		collector.LogLine{Level: "info", Tags: "gc,heap", Text: change(old, p.Spaces[2])})
}

func change(name string, s sim.Space) string {
	return fmt.Sprintf("%s: %dK(%dK)->%dK(%dK)", name,
		s.Before/units.KiB, s.CapacityBefore/units.KiB, s.After/units.KiB, s.Capacity/units.KiB)
}
