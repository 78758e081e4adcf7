package scenario_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
)

func Example() {
	s, err := scenario.Read("example", strings.NewReader(`
workload:
  script:
    - allocate: {name: chunks, count: 1000, size: 120}
    - collect: young
    - collect: young
`))
	if err != nil {
		log.Fatal(err)
	}
	if err := s.ApplyJVMFlags("-XX:+UseG1GC -Xmx64m -XX:MaxTenuringThreshold=1"); err != nil {
		log.Fatal(err)
	}
	run, err := s.NewRun()
	if err != nil {
		log.Fatal(err)
	}
	run.Simulator.Observe(func(p *sim.Pause) error {
		fmt.Println(p.Kind, "pause copied", p.Work.CopiedObjects, "objects")
		return nil
	}, 0)
	summary, err := run.Execute(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("promoted", summary.PromotedBytes.Rounded())
	// Output:
	// young pause copied 1000 objects
	// young pause copied 1000 objects
	// promoted 117 KiB
}

func ExampleScenario_Set() {
	s := scenario.Default()
	fmt.Println(s.Set("heap.size", "1.5 GB"), s.Heap.Size)
	fmt.Println(s.Set("heap.szie", "1g"))
	// Output:
	// <nil> 1536m
	// unknown key "heap.szie"; did you mean heap.size?
}
