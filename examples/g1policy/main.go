// G1policy is the regionsim command with one more marking policy for G1, "pacer".
package main

import (
	"fmt"
	"os"

	"github.com/regionsim/regionsim/cli"
	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/g1"
	"github.com/regionsim/regionsim/units"
)

// pacer starts marking when the old generation has outgrown the live data by a set share.
type pacer struct {
	GrowthPercent float64 `yaml:"growth_percent"`
}

func (p pacer) MarkingThreshold(view g1.MarkingView) g1.MarkingDecision {
	if view.Live == 0 {
		why := g1.Why{Reason: "nothing has been marked yet, so HotSpot's rule stands"}
		return g1.MarkingDecision{Threshold: view.HotSpotThreshold, Why: why}
	}
	why := g1.Why{
		Reason: fmt.Sprintf("the old generation may outgrow the live data by %g%%", p.GrowthPercent),
		Inputs: []sim.Quantity{{Name: "live", Value: float64(view.Live), Unit: sim.UnitBytes}},
	}
	growth := units.Bytes(float64(view.Live) * p.GrowthPercent / 100)
	return g1.MarkingDecision{Threshold: view.Live + growth, Why: why}
}

func policy() collector.Policy {
	p := collector.DefinePolicy("pacer",
		func() pacer { return pacer{GrowthPercent: 100} },
		func(_ sim.Config, p pacer) (g1.MarkingPolicy, error) { return p, nil })
	p.Settings = []collector.Setting{{
		Key: "growth_percent", Range: collector.Between(0, 1000), Often: "10 300",
		Help: "How far the old generation may outgrow the live data before marking starts.",
	}}
	return p
}

func main() {
	os.Exit(cli.Main(os.Args[1:], cli.WithPolicy("g1.marking_policy", policy())))
}
