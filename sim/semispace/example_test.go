package semispace_test

import (
	"fmt"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/semispace"
	"github.com/regionsim/regionsim/units"
)

// Each pause copies the live megabyte, which leaves 3m of the other half for new objects.
func Example() {
	config := sim.DefaultConfig()
	config.Heap.Size = 8 * units.MiB
	s, _ := semispace.New(config, semispace.Config{})
	s.Observe(func(p *sim.Pause) error {
		fmt.Println("at", p.Clock, "copied", p.Copied.Survivor)
		return nil
	}, 0)
	_ = s.AllocateCohorts(0, []heap.Cohort{
		{Size: units.KiB, Count: 1024, Death: heap.Never}, {Size: units.KiB, Count: 10 * 1024},
	})
	// Output:
	// at 4m copied 1m
	// at 7m copied 1m
	// at 10m copied 1m
}
