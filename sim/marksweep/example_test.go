package marksweep_test

import (
	"fmt"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/marksweep"
	"github.com/regionsim/regionsim/units"
)

// Every second object lives, so half of the heap is free after a sweep, but only in small holes.
func Example() {
	config := sim.DefaultConfig()
	config.Heap.Size = units.MiB
	s, _ := marksweep.New(config, marksweep.Config{})
	for range 512 {
		_ = s.AllocateCohorts(0, []heap.Cohort{
			{Size: units.KiB, Count: 1, Death: heap.Never}, {Size: units.KiB, Count: 1},
		})
	}
	_, err := s.Allocate(0, units.KiB, 0)
	fmt.Println("1k:", err)
	_, err = s.Allocate(0, 2*units.KiB, 0)
	fmt.Println("2k:", err)
	// Output:
	// 1k: <nil>
	// 2k: the simulated heap is out of memory
}
