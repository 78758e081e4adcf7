package workload_test

import (
	"context"
	"fmt"
	"log"

	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/g1"
	"github.com/regionsim/regionsim/workload/script"
)

// An observer can ask how far the run has come.
func ExampleWorkload() {
	w, err := script.New([]script.Step{
		{Allocate: &script.Allocate{Count: new(int64(100_000)), Size: 64}},
		{Collect: sim.CollectYoung},
		{Allocate: &script.Allocate{Count: new(int64(100_000)), Size: 16}},
	})
	if err != nil {
		log.Fatal(err)
	}
	s, err := g1.New(sim.DefaultConfig(), g1.DefaultConfig())
	if err != nil {
		log.Fatal(err)
	}
	s.Observe(func(p *sim.Pause) error {
		fmt.Printf("%s pause at %.0f%%\n", p.Kind, 100*w.Progress())
		return nil
	}, 0)
	if _, err := s.Run(context.Background(), w); err != nil {
		log.Fatal(err)
	}
	// Output: young pause at 50%
}
