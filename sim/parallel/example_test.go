package parallel_test

import (
	"fmt"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/parallel"
	"github.com/regionsim/regionsim/units"
)

// Without adaptive sizing the tenuring threshold never moves, so what lives on is copied twice and then promoted.
func Example() {
	config, own := sim.DefaultConfig(), parallel.DefaultConfig()
	config.Heap.Size, own.YoungSize, own.MaxTenuringThreshold = 24*units.MiB, 8*units.MiB, 2
	s, _ := parallel.New(config, own)
	s.Observe(func(p *sim.Pause) error {
		fmt.Println("at", p.Clock, "survived", p.Copied.Survivor, "promoted", p.Copied.Promoted)
		return nil
	}, 0)
	_ = s.AllocateCohorts(0, []heap.Cohort{
		{Size: units.KiB, Count: 768, Death: heap.Never},
		{Size: units.KiB, Count: 20 * 1024},
	})
	// Output:
	// at 6m survived 768k promoted 0
	// at 12m survived 768k promoted 0
	// at 18m survived 0 promoted 768k
}
