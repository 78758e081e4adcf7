// Collector is the regionsim command with one more collector, "older-first".
package main

import (
	"os"
	"slices"

	"github.com/regionsim/regionsim/cli"
	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/survivor"
	"github.com/regionsim/regionsim/units"
)

const name = "older-first"

// config is the block "older-first" of a scenario.
type config struct {
	WindowPercent int `yaml:"window_percent"`
}

func definition() collector.Definition {
	d := collector.Define(name, func() config { return config{WindowPercent: 10} }, build)
	d.Title = "Older-first"
	d.Kinds = []collector.Kind{
		{Name: sim.Partial, Title: "window collection", Traits: collector.Evacuates},
		{Name: sim.Full, Title: "full collection", Traits: collector.WholeHeap},
	}
	d.Settings = []collector.Setting{{
		Key: "window_percent", Range: collector.Between(1, 50), Often: "5 25",
		Help:    "The share of the heap that one pause collects. As much again is kept free to copy into.",
		Control: collector.Control{Label: "Window", Values: "2 5 10 20 30 50"},
	}}
	return d
}

func build(shared sim.Config, own config) (*sim.Simulator, error) {
	shared.Heap = shared.Heap.Divided(128)
	return sim.New(shared, sim.Plan{
		Name: name, Kinds: []sim.PauseKind{sim.Partial, sim.Full},
		// A window leaves eden out, so references from eden must be remembered too.
		Layout: heap.Layout{Barrier: heap.RememberAll},
		New: func(vm *sim.VM) (sim.Collector, error) {
			window := max(1, vm.Heap().Regions().Len()*own.WindowPercent/100)
			return &olderFirst{vm: vm, heap: vm.Heap(), window: window}, nil
		},
	})
}

// olderFirst keeps the heap in order of age, and collects a window that slides from the old end to
// the young one. So it gives new objects time to die, and copies nothing that has just been born.
type olderFirst struct {
	vm     *sim.VM
	heap   *heap.Heap
	window int // in regions
	// behind has the survivors of this sweep, and ahead the older regions that it is still to reach.
	// Both are oldest first. The heap's eden comes after them.
	behind, ahead []region.ID
}

// MakeRoom slides the window until its reserve is free again, for at most one sweep of the heap.
func (c *olderFirst) MakeRoom(thread heap.Thread, size units.Bytes) error {
	regions := c.heap.Regions()
	for range regions.Len()/c.window + 1 {
		demand := c.heap.Demand(thread, size)
		if regions.Count(region.Free)-demand.Eden-demand.Large >= c.window {
			return nil
		}
		if err := c.slide(sim.CauseAllocationFailure); err != nil {
			return err
		}
	}
	// A cycle of garbage that is longer than the window survives every slide.
	if err := c.compact(sim.CauseAllocationFailure); err != nil {
		return err
	}
	return c.vm.Escalate(thread, size, c.compact)
}

// Collect answers a workload that asks for a collection.
func (c *olderFirst) Collect(scope sim.Scope) error {
	if scope == sim.CollectGlobal {
		return c.compact(sim.CauseExplicit)
	}
	return c.slide(sim.CauseExplicit)
}

// slide copies the survivors of the next window, and leaves them behind it.
func (c *olderFirst) slide(cause sim.Cause) error {
	return c.vm.Pause(sim.Partial, cause, func(p *sim.Pause) error {
		reason := "the window moves on towards the young end"
		if len(c.ahead)+len(c.heap.Eden()) <= c.window {
			c.behind, c.ahead = nil, slices.Concat(c.behind, c.ahead)
			reason = "the window had reached the young end, and starts again at the old one"
		}
		queue := slices.Concat(c.ahead, c.heap.Eden())
		set := queue[:min(c.window, len(queue))]
		c.ahead = c.ahead[min(len(set), len(c.ahead)):]
		for _, id := range set {
			p.CollectionSet = append(p.CollectionSet, collectionset.Choice{Region: id, Reason: "window"})
		}
		younger := float64(len(queue) - len(set))
		p.Decide(sim.Decision{
			Choice: sim.Quantity{Name: "younger than the window", Value: younger, Unit: sim.UnitRegions},
			Reason: reason,
		})

		to := survivor.NewBump(c.heap, region.Old, c.heap.Committed())
		result := to.Evacuate(set)
		p.AddEvacuation(result, len(set))
		for _, id := range result.Retained { // some object there found no room
			c.heap.Regions().Assign(id, region.Role{Kind: region.Old})
		}
		c.behind = slices.Concat(c.behind, to.Regions(), result.Retained)
		return nil
	})
}

// compact collects the whole heap, keeps it in order of age, and starts a new sweep.
func (c *olderFirst) compact(cause sim.Cause) error {
	return c.vm.Pause(sim.Full, cause, func(p *sim.Pause) error {
		byAge := slices.Concat(c.behind, c.ahead, c.heap.Eden())
		c.vm.MarkCompact(p, sim.FullCollection{Groups: func([]region.ID) [][]region.ID { return [][]region.ID{byAge} }})
		c.behind = nil
		isFree := func(id region.ID) bool { return c.heap.Regions().Role(id).Kind == region.Free }
		c.ahead = slices.DeleteFunc(byAge, isFree)
		return nil
	})
}

func main() {
	os.Exit(cli.Main(os.Args[1:], cli.WithCollector(definition())))
}
