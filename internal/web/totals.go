package web

import (
	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/internal/observe/report"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// total is one figure of a whole run. Every run has the same totals in the same order, and the
// page hides those that are 0.
type total struct {
	Label string  `json:"label"`
	Help  string  `json:"help"`
	Text  string  `json:"text"`
	Value float64 `json:"value"`
}

// tally counts what the lessons are about and the summary lacks.
type tally struct {
	pauses, overflowedSets                  int
	copied, promoted, promotedEarly, direct units.Bytes
}

func (t *tally) add(p *sim.Pause) {
	t.pauses++
	t.copied += p.Work.CopiedBytes
	if p.Balanced != nil {
		t.overflowedSets += p.Balanced.Overflowed
	}
	if p.G1 != nil {
		t.promotedEarly += p.G1.SurvivorOverflow
	}
	if p.OldPLAB != nil {
		t.direct += p.OldPLAB.DirectAllocated
		for _, move := range p.Moves {
			if move.From != move.To && p.Before[move.From].Kind.Young() && !p.After[move.To].Kind.Young() {
				t.promoted += move.Bytes
			}
		}
	}
}

func (t *tally) totals(s report.Summary) []total {
	return []total{
		count("pauses", t.pauses, "How often the program was stopped in the whole run."),
		duration("time paused", s.TotalPause, "All pauses together, by the scenario's cost model."),
		size("copied", t.copied, "Live bytes that were moved. Copying is most of what a pause costs."),
		size("promoted", t.promoted, "Bytes copied from young regions to old ones."),
		size("promoted early", t.promotedEarly, "Bytes promoted only because survivor space was full."),
		size("direct to old", t.direct, "Bytes copied to old regions one object at a time, because the PLAB was too small for them."),
		size("peak garbage", valueOf(s.PeakFloatingGarbage), "The most dead bytes that any pause left in the heap."),
		share("PLAB waste", s.PLABWastePercent, "The share of the space taken for copies that holds none."),
		size("padding", s.Padding, "Space spent on aligning survivors."),
		count("overflowed sets", t.overflowedSets, "How often a region's remembered set outgrew its limit."),
		count("failed copies", s.EvacuationFailures, "Pauses that ran out of room to copy into."),
		count("full GCs", s.Pauses[sim.Full]+s.Pauses[sim.Global], "Collections of the whole heap: full under G1, global under Balanced."),
		share("placed locally", valueOf(s.NUMAPlacementPercent), "Requests for a region that got the NUMA node they asked for."),
	}
}

func count(label string, n int, help string) total {
	return total{label, help, prose.Number(n), float64(n)}
}

func size(label string, b units.Bytes, help string) total {
	return total{label, help, b.Rounded(), float64(b)}
}

func duration(label string, ms units.Millis, help string) total {
	return total{label, help, prose.Duration(ms), float64(ms)}
}

func share(label string, percent float64, help string) total {
	return total{label, help, prose.Percent(percent / 100), percent}
}

func valueOf[T units.Bytes | float64](figure *T) T {
	if figure == nil {
		return 0
	}
	return *figure
}
