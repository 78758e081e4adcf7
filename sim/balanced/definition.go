package balanced

import (
	"github.com/regionsim/regionsim/collectionset"
	spec "github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/sim"
)

// Definition describes Balanced to scenarios, observers and commands.
func Definition() spec.Definition {
	d := spec.Define("balanced", DefaultConfig, New)
	d.Title, d.Cycle, d.Failure = "Balanced", "global mark phase", "abort"
	d.Settings = settings()
	d.Kinds = []spec.Kind{
		{Name: sim.Partial, Title: "partial collection", Traits: spec.Evacuates},
		{Name: sim.MarkIncrement, Title: "mark increment", Traits: spec.Marks},
		{Name: sim.Global, Title: "global collection", Traits: spec.WholeHeap},
	}
	d.Slots = []spec.Slot{selectorSlot()}
	d.Tables, d.Resizes = true, true
	d.Explain = explain
	d.JVM = spec.JVM{
		Flag: "-Xgcpolicy:balanced",
		Defaults: map[string]string{
			"balanced.min_region_size": "1m", "balanced.adaptive_eden": "true",
			"balanced.selector": "projected-survival", "balanced.off_heap_arrays": "true",
			// Eden's size and the start of marking follow the clock. These are the speeds of the partial
			// collection and the first mark increment in the example log of OpenJ9's manual.
			"cost.copy_rate": "1g", "cost.object_ns": "215", "cost.mark_object_ns": "127", "cost.reference_ns": "0",
		},
	}
	return d
}

func selectorSlot() spec.Slot {
	random := stateless("random", collectionset.Random{})
	random.Seeded = true
	bound := spec.NamePolicy("oracle", newOracle)
	bound.Clairvoyant = true
	field := func(c *Config) *collectionset.Selector { return &c.Selector }
	slot := spec.DefineSlot("selector", "rate-of-return", field,
		stateless("rate-of-return", collectionset.RateOfReturn{}),
		stateless("projected-survival", collectionset.ProjectedSurvival{}),
		spec.NamePolicy("payback", func() collectionset.Selector { return &collectionset.Payback{} }),
		stateless("nursery-only", collectionset.NurseryOnly{}),
		stateless("oldest-first", collectionset.OldestFirst{}),
		random,
		bound,
	)
	slot.Help = "The policy that picks regions older than the nursery."
	slot.Control.Label = "Selector"
	slot.Flags = []spec.Flag{
		{Name: "-Xgc:tarokEnableProjectedSurvivalCollectionSet", Value: "projected-survival"},
		{Name: "-Xgc:tarokDisableProjectedSurvivalCollectionSet", Value: "rate-of-return"},
	}
	return slot
}

// stateless names a selector that keeps no state, so that one serves every run.
func stateless(name string, selector collectionset.Selector) spec.Policy {
	return spec.NamePolicy(name, func() collectionset.Selector { return selector })
}
