// Package marksweep is the plan of a collector that never moves an object. The mutator allocates in
// the holes that the last sweep left, and each pause says how much space fragmentation had cost.
package marksweep

import (
	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

const (
	name = "mark-sweep"
	// regions is the least that a heap is divided into. Holes do not join across regions, and an
	// object of over half a region takes whole ones, so more regions mean more fragmentation.
	regions = 64
)

// Config is the collector's own settings, of which it has none yet.
type Config struct{}

// Definition describes the collector to scenarios, observers and commands.
func Definition() collector.Definition {
	d := collector.Define(name, func() Config { return Config{} }, New)
	d.Title = "Mark-sweep"
	d.Kinds = []collector.Kind{{Name: sim.Full, Title: "collection", Traits: collector.WholeHeap}}
	return d
}

// New returns a simulator under the collector, or a [*sim.SettingError].
func New(shared sim.Config, _ Config) (*sim.Simulator, error) {
	shared.Heap = shared.Heap.Divided(regions)
	return sim.New(shared, sim.Plan{
		Name: name, Kinds: []sim.PauseKind{sim.Full},
		Layout: heap.Layout{Barrier: heap.NoBarrier, Allocation: heap.InHoles, Humongous: true},
		New:    func(vm *sim.VM) (sim.Collector, error) { return plan{vm}, nil },
	})
}

type plan struct{ vm *sim.VM }

func (c plan) MakeRoom(thread heap.Thread, size units.Bytes) error {
	return c.vm.Escalate(thread, size, func(cause sim.Cause) error { return c.collect(cause, size) })
}

func (c plan) Collect(sim.Scope) error { return c.collect(sim.CauseExplicit, 0) }

// collect takes the size of the object that found no room, or 0.
func (c plan) collect(cause sim.Cause, request units.Bytes) error {
	return c.vm.Pause(sim.Full, cause, func(p *sim.Pause) error {
		h := c.vm.Heap()
		if request > 0 {
			p.Stranded = h.Committed() - h.ObjectBytes()
			p.Decide(sim.Decision{
				Choice: sim.InBytes("lost to fragmentation", p.Stranded),
				Reason: "no hole and no run of free regions could take the next object",
				Inputs: []sim.Quantity{sim.InBytes("object", request), sim.InBytes("heap", h.Committed())},
			})
		}
		c.vm.MarkSweep(p, region.Old)
		whole := units.Bytes(h.Regions().Count(region.Free)) * h.Regions().Size()
		p.Decide(sim.Decision{
			Choice: sim.InBytes("room until the next pause", h.Committed()-h.Used()),
			Reason: "nothing moves, and new objects go where dead ones were",
			Inputs: []sim.Quantity{
				sim.InBytes("in holes", h.Committed()-h.Used()-whole), sim.InBytes("in free regions", whole),
			},
		})
		return nil
	})
}
