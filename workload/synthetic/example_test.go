package synthetic_test

import (
	"context"
	"fmt"
	"log"

	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/g1"
	"github.com/regionsim/regionsim/units"
	"github.com/regionsim/regionsim/workload/synthetic"
)

// Nine bytes in ten die young, and the rest churn through a cache.
func Example() {
	w, err := synthetic.New(synthetic.Description{Phases: []synthetic.Phase{{
		Allocate: 64 * units.MiB,
		Populations: []synthetic.Population{
			{
				Share: new(9.0), Size: synthetic.Constant(32), Lifetime: synthetic.Distribution{
					Exponential: &synthetic.Exponential{Mean: 4 * units.KiB},
				},
			},
			{Share: new(1.0), Size: synthetic.Constant(units.KiB), Cache: &synthetic.Cache{Entries: 2048}},
		},
		Collect: sim.CollectGlobal,
	}}})
	if err != nil {
		log.Fatal(err)
	}
	s, err := g1.New(sim.DefaultConfig(), g1.DefaultConfig())
	if err != nil {
		log.Fatal(err)
	}
	summary, err := s.Run(context.Background(), w)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d of %d MiB are alive\n", summary.FinalBytes/units.MiB, summary.BytesAllocated/units.MiB)
	// Output: 2 of 64 MiB are alive
}
