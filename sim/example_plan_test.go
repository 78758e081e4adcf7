package sim_test

import (
	"fmt"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// markCompact waits until the heap is full, and then collects all of it.
type markCompact struct{ vm *sim.VM }

func (c markCompact) MakeRoom(thread heap.Thread, size units.Bytes) error {
	return c.vm.Escalate(thread, size, c.collect)
}

func (c markCompact) Collect(sim.Scope) error { return c.collect(sim.CauseExplicit) }

func (c markCompact) collect(cause sim.Cause) error {
	return c.vm.Pause(sim.Full, cause, func(p *sim.Pause) error {
		c.vm.MarkCompact(p, sim.FullCollection{})
		return nil
	})
}

// A collector of your own is a plan over the heap's mechanisms, and the verifier checks it too.
func ExampleNew() {
	config := sim.DefaultConfig()
	config.Heap.Size, config.Heap.RegionSize, config.Verify = units.MiB, 64*units.KiB, true
	s, _ := sim.New(config, sim.Plan{
		Name: "mark-compact", Kinds: []sim.PauseKind{sim.Full},
		New: func(vm *sim.VM) (sim.Collector, error) { return markCompact{vm}, nil },
	})
	// A quarter of the heap stays alive, so each pause makes room for the other three quarters.
	err := s.AllocateCohorts(0, []heap.Cohort{{Size: units.KiB, Count: 256, Death: heap.Never}, {Size: units.KiB, Count: 4 * 768}})
	fmt.Println(s.Summary().Pauses, err)
	// Output: map[full:3] <nil>
}
