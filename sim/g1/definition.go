package g1

import (
	spec "github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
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
	d.Settings, d.Explain, d.Resizes = settings(), explain, true
	d.Slots = []spec.Slot{
		slot(youngKey, "Young policy", "The policy that sizes eden.",
			func(c *Config) *YoungPolicy { return &c.YoungPolicy }),
		slot(markingKey, "Marking policy", "The policy that sets the old occupancy at which marking starts.",
			func(c *Config) *MarkingPolicy { return &c.MarkingPolicy }),
		slot(mixedKey, "Mixed policy", "The policy that picks the old regions of a mixed pause.",
			func(c *Config) *MixedPolicy { return &c.MixedPolicy }),
		slot(tenuringKey, "Tenuring policy", "The policy that sets the tenuring threshold and the size of survivor space.",
			func(c *Config) *TenuringPolicy { return &c.TenuringPolicy }),
		slot(pretenuringKey, "Pretenuring policy",
			"The policy that picks the allocation sites whose objects start in old regions. HotSpot picks none.",
			func(c *Config) *PretenuringPolicy { return &c.PretenuringPolicy }, sitesPolicy()),
	}
	d.JVM = spec.JVM{Flag: "-XX:+UseG1GC", Defaults: map[string]string{"g1.class_sharing": "true"}}
	d.Costs = costs
	return d
}

// costs were fitted to real runs of the suite, on OpenJDK 17 and two processors: see suite/README.md.
func costs(c *sim.CostModel) {
	c.Pause, c.Region = 1.5, 0.013
	c.CopyRate, c.TouchRate = 9000*units.MiB, units.GiB
	c.ObjectNanos, c.MarkObjectNanos, c.ReferenceNanos, c.CardNanos = 67, 51, 3.9, 1100
}

// slot returns the slot for one of the policies. Its default name leaves the field nil.
func slot[P any](key, label, help string, field func(*Config) *P, policies ...spec.Policy) spec.Slot {
	s := spec.DefineSlot(key, "hotspot", field, policies...)
	s.Control.Label, s.Help = label, help
	return s
}
