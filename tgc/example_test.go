package tgc_test

import (
	"log"
	"os"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/balanced"
	"github.com/regionsim/regionsim/tgc"
	"github.com/regionsim/regionsim/units"
)

// Of 4 MiB in eden, a quarter survives, so age 0 returns 750 bytes in 1000.
func Example() {
	config := balanced.DefaultConfig()
	config.MaxAge = 3
	s, err := balanced.New(sim.DefaultConfig(), config)
	if err != nil {
		log.Fatal(err)
	}
	printer, err := tgc.NewPrinter(os.Stdout, s.Config(), tgc.Options{Tables: []tgc.Table{tgc.PercentReclaimed}})
	if err != nil {
		log.Fatal(err)
	}
	s.Observe(printer.Observe, printer.Detail())

	err = s.AllocateCohorts(0, []heap.Cohort{
		{Size: units.KiB, Count: 3072, Death: 3 * units.MiB},
		{Size: units.KiB, Count: 1024, Death: heap.Never},
	})
	if err != nil {
		log.Fatal(err)
	}
	if err := s.Collect(sim.CollectYoung); err != nil {
		log.Fatal(err)
	}
	if err := printer.Close(); err != nil {
		log.Fatal(err)
	}
	// Output:
	//              0     1     2     3
	//        ------------------------
	// RegCnt       2     0     0     0
	//  AvgHis      2     0     0     0
	//  AvgH10      1     0     0     0
	// ROR        750     0     0     0
	//  RgCtB       8     0     0     0
	//   RgLfB      0     0     0     0
	//  RgCtA       2     0     0     0
	//   RgLfA      0     0     0     0
	//  RgOv        0     0     0     0
	//   RgLfOv     0     0     0     0
	//  RcRgB       8     0     0     0
	//   RcLfB      0     0     0     0
	//  RcRgA       2     0     0     0
	//   RcLfA      0     0     0     0
	//  RcBcB   4.00m     0     0     0
	//  RcBcA   1.00m     0     0     0
	//  RcPct      75     0     0     0
}
