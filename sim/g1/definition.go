package g1

import (
	spec "github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/sim"
)

// Definition describes G1 to scenarios, observers and commands.
func Definition() spec.Definition {
	d := spec.Define("g1", DefaultConfig, New)
	d.Title, d.Cycle = "G1", "concurrent cycle"
	d.Kinds = []spec.Kind{
		{Name: sim.Young, Title: "young collection", Traits: spec.Evacuates | spec.Promotes},
		{Name: sim.Mixed, Title: "mixed collection", Traits: spec.Evacuates | spec.Promotes | spec.MovesOld},
		{Name: sim.Remark, Title: "remark", Traits: spec.Marks},
		{Name: sim.Cleanup, Title: "cleanup", Traits: spec.Marks},
		{Name: sim.Full, Title: "full collection", Traits: spec.WholeHeap},
	}
	d.Settings, d.Explain = settings(), explain
	d.JVM = spec.JVM{Flag: "-XX:+UseG1GC"}
	return d
}
