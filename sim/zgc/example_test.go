package zgc_test

import (
	"fmt"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/zgc"
	"github.com/regionsim/regionsim/units"
)

// A program that keeps 20 MiB alive never waits in a roomy heap. In a tight one it outruns the collector.
func Example() {
	for _, size := range []units.Bytes{256 * units.MiB, 40 * units.MiB} {
		config := sim.DefaultConfig()
		config.Heap.Size = size
		zgc.Costs(&config.Cost)
		config.Cost.AllocationRate = 256 * units.MiB
		s, _ := zgc.New(config, zgc.DefaultConfig())
		for s.Clock() < 500*units.MiB {
			_ = s.AllocateCohorts(0, []heap.Cohort{
				{Size: 32, Count: 1000, Death: s.Clock() + 100*units.MiB},
				{Size: 32, Count: 4000},
			})
		}
		fmt.Println(size, "stalls:", s.Summary().AllocationStalls > 0)
	}
	// Output:
	// 256m stalls: false
	// 40m stalls: true
}

// everyQuarter starts a minor cycle whenever a quarter of the heap is young.
type everyQuarter struct{}

func (everyQuarter) Direct(view zgc.DirectorView) zgc.Order {
	if view.Young.Used < view.Max/4 {
		return zgc.Order{}
	}
	return zgc.Order{Cycle: sim.CollectYoung, Why: zgc.Why{Reason: "a quarter of the heap is young"}}
}

func ExampleDirector() {
	own := zgc.DefaultConfig()
	own.Director = everyQuarter{}
	s, _ := zgc.New(sim.DefaultConfig(), own)
	s.Observe(func(p *sim.Pause) error {
		if p.CycleStarted {
			fmt.Println("at", p.Clock, "because", p.Decisions[0].Reason)
		}
		return nil
	}, 0)
	_ = s.AllocateCohorts(0, []heap.Cohort{{Size: units.KiB, Count: 100 * 1024}})
	// Output:
	// at 62m because a quarter of the heap is young
}
