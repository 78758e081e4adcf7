package script_test

import (
	"context"
	"fmt"
	"log"

	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/balanced"
	"github.com/regionsim/regionsim/workload/script"
)

func Example() {
	w, err := script.New([]script.Step{
		{Allocate: &script.Allocate{Name: "table", Size: 32, Slots: 4}},
		{Allocate: &script.Allocate{Name: "rows", Count: new(int64(10)), Size: 100}},
		{Store: &script.Slot{Holder: "table", Slot: 0, Value: "rows.last"}},
		{Drop: "rows"},
		{Collect: sim.CollectGlobal},
	})
	if err != nil {
		log.Fatal(err)
	}
	s, err := balanced.New(sim.DefaultConfig(), balanced.DefaultConfig())
	if err != nil {
		log.Fatal(err)
	}
	summary, err := s.Run(context.Background(), w)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(summary.FinalObjects, "objects of", summary.FinalBytes, "bytes are left")
	// Output: 2 objects of 132 bytes are left
}
