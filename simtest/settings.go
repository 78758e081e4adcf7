package simtest

import (
	"errors"

	"pgregory.net/rapid"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// Settings generates valid scenarios with no workload, for the given built-in collectors or for all.
// Heaps are tiny and limits tight, so that a short program reaches what a real one does once a week.
func Settings(collectors ...scenario.Collector) *rapid.Generator[scenario.Scenario] {
	return space{base: scenario.Default(), collectors: collectors}.settings()
}

// space is the scenarios that a search draws from.
type space struct {
	// base has the collectors and policies that were added.
	base scenario.Scenario
	// collectors is empty for all that base has.
	collectors []scenario.Collector
	// held has the keys that are not drawn. Base has their values.
	held assignments
}

// heapTries is how many heaps a collector may refuse before its refusal is left for [Run] to report.
const heapTries = 50

func (sp space) settings() *rapid.Generator[scenario.Scenario] {
	if len(sp.collectors) == 0 {
		for _, definition := range sp.base.Collectors() {
			sp.collectors = append(sp.collectors, scenario.Collector(definition.Name))
		}
	}
	return rapid.Custom(func(t *rapid.T) scenario.Scenario {
		name := oneOf(t, "collector", sp.collectors...)
		s := sp.drawShared(t, name)
		for try := 1; try < heapTries && isRefused(s); try++ {
			s = sp.drawShared(t, name)
		}
		s = sp.drawPolicies(t, s).applyAccepted(s)
		return sp.drawDescribed(t, s).applyAccepted(s)
	})
}

func (sp space) drawShared(t *rapid.T, name scenario.Collector) scenario.Scenario {
	s := sp.base
	s.Collector = name
	drawHeap(t, &s.Heap)
	if s.Definition().Resizes {
		often(t, "initial size", &s.Heap.InitialSize, s.Heap.Size/4, 2*s.Heap.RegionSize, s.Heap.Size/2)
	}
	drawMachine(t, &s.Config)
	if s.Definition().Concurrent {
		often(t, "processors", &s.Machine.Processors, 1, 2, 16)
	}
	s, _ = sp.held.apply(s) // base has taken them already
	return s
}

// start builds the simulator of some settings, by code that may be a user's.
func start(s scenario.Scenario) (_ *sim.Simulator, err error) {
	defer catchPanic(&err)
	run, err := withScript(s, nil).NewRun()
	if err != nil {
		return nil, err
	}
	return run.Simulator, nil
}

// isRefused is false for any error but an impossible setting, so that a search reports it.
func isRefused(s scenario.Scenario) bool {
	_, err := start(s)
	return errors.As(err, new(*sim.SettingError))
}

func oneOf[T any](t *rapid.T, label string, values ...T) T {
	return rapid.SampledFrom(values).Draw(t, label)
}

// often gives a setting one of the values half of the time, and seldom an eighth of the time.
// Otherwise it keeps its default, which is also what rapid shrinks to.
func often[T any](t *rapid.T, label string, setting *T, values ...T) {
	if chance(t, label, 1) {
		*setting = oneOf(t, label, values...)
	}
}

func seldom[T any](t *rapid.T, label string, setting *T, values ...T) {
	if chance(t, label, 3) {
		*setting = oneOf(t, label, values...)
	}
}

// chance tosses coins, because rapid's integers favour their bounds.
func chance(t *rapid.T, label string, heads int) bool {
	return heads == 0 || rapid.Bool().Draw(t, "change "+label) && chance(t, label, heads-1)
}

func drawHeap(t *rapid.T, c *heap.Config) {
	c.RegionSize = units.KiB
	often(t, "region size", &c.RegionSize, 2*units.KiB, 4*units.KiB, 16*units.KiB, units.MiB)
	regions := oneOf[units.Bytes](t, "regions", 24, 32, 48, 16, 64, 40, 97)
	seldom(t, "regions", &regions, 2, 3, 5, 8, 11, 200)
	c.Size = regions * c.RegionSize
	often(t, "object alignment", &c.ObjectAlignment, 16, 32, 16, 64)
	seldom(t, "object alignment", &c.ObjectAlignment, 128, 256)
	often(t, "survivor alignment", &c.SurvivorAlignment, 2*c.ObjectAlignment, max(64, c.ObjectAlignment), 256)
	seldom(t, "smallest object", &c.MinObjectSize, 8, 32)
}

func drawMachine(t *rapid.T, c *sim.Config) {
	often(t, "seed", &c.Seed, 2, 3, 4)
	often(t, "jdk", &c.JDK, 25, 25, 21, 11)
	often(t, "workers", &c.Workers, 1, 3, 4, 8)
	often(t, "nodes", &c.NUMA.Nodes, 2, 3, 4)
	seldom(t, "page size", &c.NUMA.PageSize, units.KiB, 4*c.Heap.RegionSize)
	// At real rates a tiny heap is marked in an instant, and no marking would span a pause.
	c.Cost.AllocationRate = 20 * c.Heap.Size
	c.Cost.MarkRate = c.Cost.AllocationRate * oneOf[units.Bytes](t, "mark rate", 8, 2, 32, 1000) / 4
	often(t, "copy rate", &c.Cost.CopyRate, c.Cost.AllocationRate, 8*c.Cost.AllocationRate)
	seldom(t, "fixed pause", &c.Cost.Pause, 0, 20)
}
