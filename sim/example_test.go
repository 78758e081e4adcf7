package sim_test

import (
	"fmt"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/balanced"
)

// Build a list, cut it after its head, and see what a collection keeps.
func Example() {
	s, _ := balanced.New(sim.DefaultConfig(), balanced.DefaultConfig())
	head, _ := s.Allocate(0, 32, 1)
	_ = s.AddRoot(0, head)
	for tail, n := head, 1; n < 100; n++ {
		node, _ := s.Allocate(0, 32, 1)
		_ = s.Store(tail, 0, node)
		tail = node
	}
	_ = s.Collect(sim.CollectYoung)
	fmt.Println(s.Summary().FinalObjects)

	_ = s.Store(head, 0, heap.Null)
	_ = s.Collect(sim.CollectGlobal)
	fmt.Println(s.Summary().FinalObjects)
	// Output:
	// 100
	// 1
}
