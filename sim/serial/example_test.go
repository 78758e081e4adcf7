package serial_test

import (
	"fmt"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/serial"
	"github.com/regionsim/regionsim/units"
)

// The survivors fill more than half of a survivor space, so the second pause promotes them.
func Example() {
	config, own := sim.DefaultConfig(), serial.DefaultConfig()
	config.Heap.Size, own.YoungSize = 30*units.MiB, 10*units.MiB
	s, _ := serial.New(config, own)
	s.Observe(func(p *sim.Pause) error {
		fmt.Println("at", p.Clock, "threshold", p.Tenuring.Threshold,
			"survived", p.Copied.Survivor, "promoted", p.Copied.Promoted)
		return nil
	}, 0)
	_ = s.AllocateCohorts(0, []heap.Cohort{
		{Size: units.KiB, Count: 768, Death: heap.Never},
		{Size: units.KiB, Count: 20 * 1024},
	})
	// Output:
	// at 8m threshold 15 survived 768k promoted 0
	// at 16m threshold 1 survived 0 promoted 768k
}
