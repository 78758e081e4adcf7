package simtest_test

import (
	"fmt"
	"log"

	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/g1"
	"github.com/regionsim/regionsim/simtest"
)

// In a rapid test, draw the settings and the program in place of taking examples.
func ExampleRun() {
	settings := simtest.Settings(scenario.G1).Example(1)
	coverage, err := simtest.Run(settings, simtest.Programs(settings).Example(1))
	fmt.Println(err, coverage["full"] > 0)
	// Output: <nil> true
}

func ExampleModel() {
	s, err := g1.New(sim.DefaultConfig(), g1.DefaultConfig())
	if err != nil {
		log.Fatal(err)
	}
	model := simtest.NewModel(s)
	for _, op := range (simtest.Program{
		{Kind: simtest.Allocate, Object: 1, Size: 24, Slots: 1},
		{Kind: simtest.Root, Object: 1},
		{Kind: simtest.Allocate, Object: 2, Size: 100},
		{Kind: simtest.Store, Object: 1, Value: 2},
		{Kind: simtest.Allocate, Object: 3, Size: 1000},
		{Kind: simtest.Collect, Scope: sim.CollectGlobal},
	}) {
		if err := model.Apply(op); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Printf("%+v\n", model.Live())
	// Output: {Objects:2 Bytes:124}
}
