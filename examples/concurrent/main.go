// Concurrent is the regionsim command with one more collector, "compactor", which works beside the program.
package main

import (
	"os"

	"github.com/regionsim/regionsim/cli"
	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

const (
	name                   = "compactor"
	snapshot sim.PauseKind = "snapshot"
)

type config struct {
	StartPercent int `yaml:"start_percent"`
}

func definition() collector.Definition {
	d := collector.Define(name, func() config { return config{StartPercent: 70} }, build)
	d.Title, d.Concurrent = "Compactor", true
	d.Kinds = []collector.Kind{{Name: snapshot, Title: "snapshot", Traits: collector.Marks}}
	d.Settings = []collector.Setting{{
		Key: "start_percent", Range: collector.Between(1, 100), Often: "40 90",
		Help: "The share of the heap in use at which a cycle starts. Too late a start makes the program stall.",
	}}
	return d
}

func build(shared sim.Config, own config) (*sim.Simulator, error) {
	shared.Heap = shared.Heap.Divided(128)
	return sim.New(shared, sim.Plan{
		Name: name, Kinds: []sim.PauseKind{snapshot},
		// Large objects get pages of their own. Objects move while the program runs, so it needs a load barrier.
		Layout: heap.Layout{Barrier: heap.NoBarrier, Pages: heap.Pages{Areas: 1}}, LoadBarrier: true,
		New: func(vm *sim.VM) (sim.Collector, error) {
			return &compactor{config: own, vm: vm, heap: vm.Heap()}, nil
		},
	})
}

// compactor has no generations. Each cycle marks the whole heap, and then empties the pages that have garbage.
type compactor struct {
	config
	vm   *sim.VM
	heap *heap.Heap
	// phase is that of the latest cycle, and pages are those that it has yet to look at.
	phase *sim.Phase
	pages []region.ID
	// target is the page that survivors move to, or [region.None].
	target region.ID
}

// MakeRoom starts a cycle in good time, and stalls the program if that was too late.
func (c *compactor) MakeRoom(thread heap.Thread, size units.Bytes) error {
	regions := c.heap.Regions()
	fits := func() bool { return c.heap.CanMeet(c.heap.Demand(thread, size)) }
	// A cycle that is under way cannot free what has died since its snapshot, so a new one has the last word.
	if ok, err := c.vm.Stall(fits); err != nil {
		return err
	} else if ok && (!c.phase.Done() || 100*(regions.Len()-regions.Count(region.Free)) < c.StartPercent*regions.Len()) {
		return nil
	}
	if err := c.start(sim.CauseAllocationFailure); err != nil {
		return err
	}
	if ok, err := c.vm.Stall(fits); err != nil || ok {
		return err
	}
	return sim.ErrOutOfMemory
}

// Collect answers a workload that asks for a collection, and makes it wait for a whole cycle.
func (c *compactor) Collect(sim.Scope) error {
	if _, err := c.vm.Wait(c.phase.Done); err != nil {
		return err
	}
	if err := c.start(sim.CauseExplicit); err != nil {
		return err
	}
	_, err := c.vm.Wait(c.phase.Done)
	return err
}

// start takes a snapshot in a pause. The phase that follows pays for the marking, and then moves the pages.
func (c *compactor) start(cause sim.Cause) (err error) {
	var marking sim.Work
	err = c.vm.Pause(snapshot, cause, func(*sim.Pause) error {
		c.pages, c.target = nil, region.None
		for id := range c.heap.Regions().InUse() {
			if c.heap.Page(id).Region == id {
				c.pages = append(c.pages, id)
			}
		}
		marking = c.vm.Measure(func() { c.heap.MarkRegions(c.pages) })
		return nil
	})
	if err != nil {
		return err
	}
	marked := false
	c.phase, err = c.vm.Concurrently(sim.Task{Kind: "mark-and-compact", Threads: 1, Step: func(p *sim.Phase) bool {
		if marked {
			c.compact(c.heap.Page(c.pages[0]), p)
			c.pages = c.pages[1:]
		} else {
			p.Work, p.Completes, marked = marking, sim.CollectGlobal, true
		}
		return len(c.pages) > 0
	}})
	return err
}

// compact frees a page that is empty, and moves the objects of a small one that is a quarter garbage. What does not
// fit the target slides to the start of its own page, which becomes the next target. So it needs no free page.
func (c *compactor) compact(page heap.Page, p *sim.Phase) {
	switch {
	case page.ObjectBytes == 0:
		c.heap.Relocate(page.Region, page.Region)
	case page.Class == heap.SmallPage && page.ObjectBytes <= page.Size*3/4:
		p.Copied.OldMoved += page.ObjectBytes
		if c.target == region.None || !c.heap.Relocate(page.Region, c.target).Done {
			c.target = page.Region
			c.heap.AssignPage(c.target, region.Role{Kind: region.Old})
			c.heap.Relocate(c.target, c.target)
		}
	}
}

func main() {
	os.Exit(cli.Main(os.Args[1:], cli.WithCollector(definition())))
}
