// Package zgc is the plan of HotSpot's generational Z collector. It marks and relocates beside the program, ages
// pages instead of objects, and has no full pause: a program that outruns it stalls.
//
// Two of its decisions can be given to policies of your own: see [Selector] and [Director].
package zgc

import (
	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// New returns a simulator under ZGC, or a [*sim.SettingError].
func New(shared sim.Config, config Config) (*sim.Simulator, error) {
	geometry := &shared.Heap
	if geometry.RegionSize == 0 {
		geometry.RegionSize = pageSize(*geometry)
	}
	if err := geometry.Validate(); err != nil {
		return nil, err
	}
	geometry.Size = geometry.Size.AlignUp(geometry.RegionSize)
	geometry.InitialSize = min(geometry.InitialSize, geometry.Size).AlignUp(geometry.RegionSize)
	sizes := config.resolve(shared)
	return sim.New(shared, sim.Plan{
		Name: name, Kinds: []sim.PauseKind{MarkStart, MarkEnd, RelocateStart},
		Layout: heap.Layout{Pages: sizes.pages, Resizes: true}, LoadBarrier: true,
		New: func(vm *sim.VM) (sim.Collector, error) {
			c := &collector{vm: vm, heap: vm.Heap(), regions: vm.Heap().Regions(), config: config, sizes: sizes}
			c.rate.every = (sizes.softMax / samplesInAHeap).AlignUp(sizes.page)
			c.rate.sampled = -min(bootTime, shared.Cost.MutatorTime(largestMediumPage*sizes.page))
			return c, nil
		},
	})
}

type collector struct {
	vm      *sim.VM
	heap    *heap.Heap
	regions *region.Table
	config  Config
	sizes   sizes

	young, old generation
	// minor and major are the cycles that have been asked for and have not ended.
	minor, major *cycle
	cycles       int
	// warmups counts the finished cycles of that cause, and youngAtMajor the young markings up to the last major's.
	warmups, youngAtMajor int

	rate rateMeter
	// taken is all that the program has taken in pages.
	taken units.Bytes
	// waiter is the allocation that has stalled, or nil.
	waiter *waiter
	// asked is the program's own request, while another cycle of its kind is under way.
	asked *Order
	idle  idleMemory
}

// MakeRoom lets the director see each page that the program takes, and stalls if there is none.
func (c *collector) MakeRoom(thread heap.Thread, size units.Bytes) error {
	c.uncommitIdle()
	if !c.provide(thread, size) {
		if err := c.stall(func() bool { return c.provide(thread, size) }); err != nil {
			return err
		}
	}
	demand := c.heap.Demand(thread, size)
	taking := c.bytes(demand.Eden + demand.Large)
	c.taken += taking
	c.rate.add(taking, c.vm.Now())
	err := c.direct(taking)
	if c.notePeak(taking); err != nil || c.provide(thread, size) {
		return err
	}
	return c.MakeRoom(thread, size) // A mark start has closed the page that had room.
}

// provide reports whether an object's page is to be had, and commits memory for it if need be.
func (c *collector) provide(thread heap.Thread, size units.Bytes) bool {
	demand := c.heap.Demand(thread, size)
	if c.heap.CanMeet(demand) {
		return true
	}
	missing := demand.Eden + demand.Large + c.heap.Withheld() - c.regions.Count(region.Free)
	if missing <= c.uncommitted() {
		c.regions.Commit(missing)
	} else {
		c.regions.Commit(c.uncommitted()) // A smaller medium page may do.
	}
	return c.heap.CanMeet(c.heap.Demand(thread, size))
}

func (c *collector) uncommitted() int { return c.regions.Len() - c.regions.Committed() }

func (c *collector) bytes(regions int) units.Bytes { return units.Bytes(regions) * c.sizes.page }

// used counts whole pages, as all of ZGC's rules do.
func (c *collector) used() units.Bytes {
	return min(c.sizes.max, c.usedBy(Young)+c.usedBy(Old)+c.bytes(c.heap.Withheld()))
}

func (c *collector) usedBy(g Generation) units.Bytes {
	if g == Old {
		return c.bytes(c.regions.Count(region.Old))
	}
	return c.bytes(c.regions.Count(region.Eden) + c.regions.Count(region.Survivor))
}

// idleMemory watches how much of the heap has been needed lately.
type idleMemory struct {
	since    units.Millis
	peakUsed units.Bytes
}

// uncommitIdle gives up, once in each delay, the memory that was free throughout it.
func (c *collector) uncommitIdle() {
	c.idle.peakUsed = max(c.idle.peakUsed, c.used())
	if !c.config.Uncommit || c.vm.Now()-c.idle.since < c.config.UncommitDelay.millis() {
		return
	}
	keep := max(int(c.idle.peakUsed/c.sizes.page), c.heap.Config().InitialRegions())
	c.regions.Uncommit(c.regions.Committed() - keep)
	c.idle = idleMemory{since: c.vm.Now()}
}
