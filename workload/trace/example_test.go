package trace_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/balanced"
	"github.com/regionsim/regionsim/workload/trace"
)

func Example() {
	const text = `a T1 O1 S32 N1
+ T1 O1
a T1 O2 S64 N0
w T1 P1 #0 O2
- T2 O1
`
	recorded, err := trace.Read("tiny.trace", strings.NewReader(text), "")
	if err != nil {
		log.Fatal(err)
	}
	s, err := balanced.New(sim.DefaultConfig(), balanced.DefaultConfig())
	if err != nil {
		log.Fatal(err)
	}
	replay := recorded.Replay(trace.Options{})
	summary, err := s.Run(context.Background(), replay)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(recorded.Format(), summary.Allocations, summary.BytesAllocated)
	fmt.Println(replay.Warnings()[0])
	// Output:
	// garcosim 2 96
	// tiny.trace: 1 unmatched root removal (line 5): the thread does not hold the object as a root; ignored
}
