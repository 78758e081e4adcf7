// Package stranger is a collector for tests, which nothing else in the project knows by name. It is
// made from public packages only, and has a kind of pause, settings, JVM flags, a warning and a
// replaceable policy of its own.
package stranger

import (
	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// Squeeze is its one kind of pause, which compacts the whole heap.
const Squeeze sim.PauseKind = "squeeze"

// Growth decides how many regions to add to the heap after a pause.
type Growth interface{ Grow(committed, free int) int }

// Config is the block "stranger" of a scenario.
type Config struct {
	// ReserveRegions are kept free: it collects when no more than these are left.
	ReserveRegions int `yaml:"reserve_regions"`
	// Labels do nothing, but are memory that runs could share.
	Labels []string `yaml:"labels"`
	Tuned  bool     `yaml:"tuned"`
	// Growth is nil to double a heap that is more than half full.
	Growth Growth `yaml:"-"`
}

// Warnings says what is not modelled.
func (c Config) Warnings(sim.Config) []string {
	if c.Tuned {
		return []string{"the stranger's tuning is not modelled"}
	}
	return nil
}

// Definition describes the collector.
func Definition() collector.Definition {
	d := collector.Define("stranger", func() Config { return Config{ReserveRegions: 1} }, build)
	d.Title, d.Resizes = "Stranger", true
	d.Kinds = []collector.Kind{{Name: Squeeze, Title: "squeeze", Traits: collector.WholeHeap}}
	d.Settings = []collector.Setting{
		{
			Key: "reserve_regions", Range: collector.Between(0, 8), Flags: collector.Flags("-XX:G1ReservePercent"),
			Help: "The regions kept free.", Control: collector.Control{Label: "Reserve", Values: "0 1 2 4"},
		},
		{Key: "tuned", Flags: collector.Flags("-XX:+StrangerTuning")},
	}
	d.Slots = []collector.Slot{collector.DefineSlot("growth", "double", func(c *Config) *Growth { return &c.Growth })}
	d.JVM = collector.JVM{Flag: "-XX:+UseStrangerGC", Defaults: map[string]string{"workers": "1"}}
	return d
}

// Step is a [Growth] that keeps a number of regions free.
type Step struct {
	Regions int `yaml:"regions"`
}

// Grow makes up the free regions that are missing.
func (s Step) Grow(_, free int) int { return s.Regions - free }

// StepPolicy names [Step], whose key is then stranger.step.regions.
func StepPolicy() collector.Policy {
	policy := collector.DefinePolicy("step", func() Step { return Step{Regions: 4} },
		func(_ sim.Config, s Step) (Growth, error) { return s, nil })
	policy.Settings = []collector.Setting{{Key: "regions", Range: collector.Between(1, 1000)}}
	return policy
}

func build(shared sim.Config, config Config) (*sim.Simulator, error) {
	if shared.Heap.RegionSize == 0 {
		shared.Heap.RegionSize = 256 * units.KiB
	}
	return sim.New(shared, sim.Plan{
		Name: "stranger", Kinds: []sim.PauseKind{Squeeze}, Layout: heap.Layout{Resizes: true, Humongous: true},
		New: func(vm *sim.VM) (sim.Collector, error) { return plan{vm, config}, nil },
	})
}

type plan struct {
	vm *sim.VM
	Config
}

func (c plan) MakeRoom(thread heap.Thread, size units.Bytes) error {
	if c.vm.Heap().Regions().Count(region.Free) <= c.ReserveRegions {
		if err := c.squeeze("reserve-reached"); err != nil {
			return err
		}
	}
	return c.vm.Escalate(thread, size, c.squeeze)
}

func (c plan) Collect(sim.Scope) error { return c.squeeze(sim.CauseExplicit) }

func (c plan) squeeze(cause sim.Cause) error {
	return c.vm.Pause(Squeeze, cause, func(p *sim.Pause) error {
		c.vm.MarkCompact(p, sim.FullCollection{})
		regions := c.vm.Heap().Regions()
		committed, free := regions.Committed(), regions.Count(region.Free)
		more := 0
		if c.Growth != nil {
			more = max(0, c.Growth.Grow(committed, free))
		} else if 2*free < committed {
			more = committed
		}
		regions.Commit(more)
		p.Decide(sim.Decision{
			Choice: sim.Quantity{Name: "growth", Value: float64(more), Unit: sim.UnitRegions},
			Reason: "its policy says so",
			Inputs: []sim.Quantity{{Name: "free", Value: float64(free), Unit: sim.UnitRegions}},
		})
		return nil
	})
}
