package profile

import (
	"context"
	"fmt"
	"io"

	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// Nepotism is the dead objects that survived evacuations, because dead old ones still led to them. Unlike the
// rest of a profile it depends on what is promoted, so it comes from a run under the scenario's own collector.
type Nepotism struct {
	Collector string      `json:"collector"`
	Heap      units.Bytes `json:"heap_bytes"`
	Outcome   sim.Outcome `json:"outcome"`
	// Dead counts an object once for each pause that it survived so.
	Dead units.Bytes `json:"dead_survivor_bytes"`
	// HeldBy divides that by where the old objects were allocated.
	HeldBy []sim.Holding `json:"held_by"`
}

// measureNepotism runs a recording with pointers.
func measureNepotism(ctx context.Context, s scenario.Scenario) (*Nepotism, error) {
	run, err := s.NewRun()
	if err != nil {
		return nil, err
	}
	n, bySite := &Nepotism{}, map[sim.Site]units.Bytes{}
	run.Simulator.Observe(func(p *sim.Pause) error {
		n.Dead += p.DeadSurvivors
		for _, held := range p.HeldBy {
			bySite[held.Site] += held.Bytes
		}
		return nil
	}, 0)
	summary, err := run.Execute(ctx)
	n.Collector, n.Heap, n.Outcome = summary.Collector, run.Simulator.Config().Heap.Size, summary.Outcome
	n.HeldBy = append([]sim.Holding{}, sim.RankHoldings(bySite)...)
	return n, err
}

func (p Profile) writeNepotism(w io.Writer) {
	n := p.Nepotism
	if n == nil {
		return
	}
	run := fmt.Sprintf("Under %s in %s", n.Collector, n.Heap.Rounded())
	if n.Outcome != sim.OK {
		run += ", until it ran out of memory"
	}
	if len(n.HeldBy) == 0 {
		fmt.Fprintf(w, "\n%s, no dead object kept another from being freed.\n", run)
		return
	}
	fmt.Fprintf(w, "\n%s, dead old objects made pauses copy %s of garbage\n", run, n.Dead.Rounded())
	fmt.Fprint(w, "  garbage\tof all\theld by\n")
	for _, held := range n.HeldBy[:min(textSites, len(n.HeldBy))] {
		fmt.Fprintf(w, "  %s\t%s\t%s\n", held.Bytes.Rounded(), prose.Percent(float64(held.Bytes)/float64(n.Dead)),
			held.Site)
	}
}
