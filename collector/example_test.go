package collector_test

import (
	"context"
	"fmt"
	"strings"

	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// config is the block "eager" of a scenario.
type config struct {
	Trigger int `yaml:"trigger_percent"`
}

// eager compacts the whole heap as soon as a share of it is in use.
type eager struct {
	vm *sim.VM
	config
}

func (e eager) MakeRoom(thread heap.Thread, size units.Bytes) error {
	regions := e.vm.Heap().Regions()
	if used := regions.Len() - regions.Count(region.Free); 100*used >= e.Trigger*regions.Len() {
		if err := e.collect("trigger"); err != nil {
			return err
		}
	}
	return e.vm.Escalate(thread, size, e.collect)
}

func (e eager) Collect(sim.Scope) error { return e.collect(sim.CauseExplicit) }

func (e eager) collect(cause sim.Cause) error {
	return e.vm.Pause(sim.Full, cause, func(p *sim.Pause) error {
		e.vm.MarkCompact(p, sim.FullCollection{})
		return nil
	})
}

func eagerDefinition() collector.Definition {
	d := collector.Define("eager", func() config { return config{Trigger: 50} },
		func(shared sim.Config, c config) (*sim.Simulator, error) {
			shared.Heap.RegionSize = max(shared.Heap.RegionSize, 64*units.KiB)
			return sim.New(shared, sim.Plan{
				Name: "eager", Kinds: []sim.PauseKind{sim.Full},
				New: func(vm *sim.VM) (sim.Collector, error) { return eager{vm, c}, nil },
			})
		})
	d.Kinds = []collector.Kind{{Name: sim.Full, Title: "full collection", Traits: collector.WholeHeap}}
	d.Settings = []collector.Setting{{
		Key: "trigger_percent", Range: collector.Between(1, 100),
		Flags: collector.Flags("-XX:InitiatingHeapOccupancyPercent"),
		Help:  "The share of the heap in use at which it collects.",
	}}
	d.JVM.Flag = "-XX:+UseEagerGC"
	return d
}

// A definition gives a collector a name, a block of keys and JVM flags.
func ExampleDefine() {
	var toolkit scenario.Scenario
	_ = toolkit.AddCollector(eagerDefinition())
	s, _ := toolkit.Read("example", strings.NewReader(`
collector: eager
eager: {trigger_percent: 25}
heap: {size: 1m}
workload: {script: [allocate: {count: 4000, size: 1k, unrooted: true}]}`))
	run, _ := s.NewRun()
	summary, _ := run.Execute(context.Background())
	fmt.Println(summary.Pauses)

	_ = s.ApplyJVMFlags("-XX:+UseEagerGC -XX:InitiatingHeapOccupancyPercent=0")
	fmt.Println(s.Validate())
	// Output:
	// map[full:15]
	// -XX:InitiatingHeapOccupancyPercent=0: eager.trigger_percent: 0 is out of range; use 1 to 100
}
