// Package semispace is the plan of the classic copying collector: the mutator fills half of the
// heap, and a pause copies what is alive into the other half.
package semispace

import (
	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/survivor"
	"github.com/regionsim/regionsim/units"
)

const (
	name = "semispace"
	// regions is the least that a heap is divided into. They only keep its books and draw its picture.
	regions = 256
)

// Config is the collector's own settings, of which it has none yet.
type Config struct{}

// Definition describes the collector to scenarios, observers and commands.
func Definition() collector.Definition {
	d := collector.Define(name, func() Config { return Config{} }, New)
	d.Title = "Semispace"
	d.Kinds = []collector.Kind{{Name: sim.Full, Title: "collection", Traits: collector.Evacuates | collector.WholeHeap}}
	return d
}

// New returns a simulator under the collector, or a [*sim.SettingError].
func New(shared sim.Config, _ Config) (*sim.Simulator, error) {
	shared.Heap = shared.Heap.Divided(regions)
	return sim.New(shared, sim.Plan{
		Name: name, Kinds: []sim.PauseKind{sim.Full},
		Layout: heap.Layout{Barrier: heap.NoBarrier, Allocation: heap.Directed},
		New: func(vm *sim.VM) (sim.Collector, error) {
			half := vm.Heap().Committed() / 2
			c := &plan{vm: vm, half: half, rest: survivor.NewBump(vm.Heap(), region.Eden, half)}
			vm.Heap().Divide(c.partitions)
			return c, nil
		},
	})
}

type plan struct {
	vm   *sim.VM
	half units.Bytes
	// rest is what the last pause's survivors left of the half in use.
	rest *survivor.Bump
}

func (c *plan) partitions() []heap.Partition {
	inUse := c.vm.Heap().Regions().OfKind(region.Eden, region.Survivor)
	return []heap.Partition{{Name: name, Used: c.half - c.rest.Free(), Capacity: c.half, Regions: inUse}}
}

func (c *plan) MakeRoom(_ heap.Thread, size units.Bytes) error {
	return c.vm.EscalateUntil(
		func() bool { return c.rest.Admit(size, c.half) },
		func(cause sim.Cause) error { return c.flip(cause, c.rest.Stranded(size)) })
}

func (c *plan) Collect(sim.Scope) error { return c.flip(sim.CauseExplicit, 0) }

func (c *plan) flip(cause sim.Cause, stranded units.Bytes) error {
	return c.vm.Pause(sim.Full, cause, func(p *sim.Pause) error {
		h, before := c.vm.Heap(), c.half-c.rest.Free()
		p.CollectionSet, p.Stranded = c.vm.WholeHeap(), stranded
		set := h.Regions().OfKind(region.Eden, region.Survivor)
		p.AddEvacuation(survivor.NewBump(h, region.Survivor, c.half).Evacuate(set), len(set))

		live := h.ObjectBytes()
		c.rest = survivor.NewBump(h, region.Eden, c.half-live)
		p.Spaces = []sim.Space{{Name: "semispace", Capacity: c.half, Before: before, After: live}}
		p.Decide(sim.Decision{
			Choice: sim.InBytes("room until the next pause", c.rest.Free()),
			Reason: "the other half of the heap is kept empty to copy into",
			Inputs: []sim.Quantity{sim.InBytes("half of the heap", c.half), sim.InBytes("alive", live)},
		})
		return nil
	})
}
