// Package balanced is the plan of OpenJ9's Balanced collector: when it pauses, which regions it
// takes, and where their survivors go. It follows OpenJ9's source of August 2026, and
// docs/accuracy.md compares it with that JVM.
package balanced

import (
	"cmp"
	"math/bits"
	"math/rand/v2"

	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/internal/setting"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/survivor"
	"github.com/regionsim/regionsim/units"
)

// smallestRegion is OpenJ9's up to release 0.59.
const smallestRegion = 512 * units.KiB

// New returns a simulator under Balanced, or a [*sim.SettingError].
func New(shared sim.Config, config Config) (*sim.Simulator, error) {
	if config.MinRegionSize != 0 {
		var check setting.Checker
		check.PowerOfTwo("balanced.min_region_size", config.MinRegionSize, heap.MinRegionSize, heap.MaxRegionSize)
		if err := check.Err(); err != nil {
			return nil, err
		}
	}
	if shared.Heap.RegionSize == 0 {
		shared.Heap.RegionSize = defaultRegionSize(shared.Heap.Size, cmp.Or(config.MinRegionSize, smallestRegion))
	}
	if err := shared.Heap.Validate(); err != nil {
		return nil, err
	}
	regions := int(shared.Heap.Size / shared.Heap.RegionSize)
	shared.Heap.Size = units.Bytes(regions) * shared.Heap.RegionSize
	contexts := 1
	if shared.NUMA.Nodes > 1 {
		contexts = max(1, min(1+shared.NUMA.Nodes, regions/8))
	}
	return sim.New(shared, sim.Plan{
		Name:   "balanced",
		Kinds:  []sim.PauseKind{sim.Partial, sim.MarkIncrement, sim.Global},
		Layout: heap.Layout{FreeLists: true, FreeOrder: heap.LastFreedFirst, Resizes: true, BreadthFirst: true, Contexts: contexts},
		New:    func(vm *sim.VM) (sim.Collector, error) { return newCollector(vm, config, contexts) },
	})
}

// defaultRegionSize aims for 1,024 to 2,047 regions of at least the given size. A heap too small for
// two of those gets the smallest that OpenJ9 has had.
func defaultRegionSize(heapSize, least units.Bytes) units.Bytes {
	switch {
	case heapSize < 2*least:
		return min(least, smallestRegion)
	case heapSize/least == 2048:
		return least
	}
	return min(1<<(bits.Len64(uint64(max(heapSize/1024, least)))-1), heap.MaxRegionSize)
}

type collector struct {
	vm        *sim.VM
	heap      *heap.Heap
	regions   *region.Table
	config    Config
	contexts  int
	forwarder *survivor.Forwarder
	rand      *rand.Rand

	histories  []collectionset.History   // by compact group
	notes      []regionNotes             // by region
	candidates []collectionset.Candidate // reused by each view
	// collected is what the last partial collection found, and swept what the latest sweep since then did.
	collected, swept []collectionset.Result
	taxation         taxation
	rates            rates
	timing           timing
	eden             edenSizer
	sizer            heapSizer
	resizing         resizing
	mark             globalMark
	pace             pace
	excessive        excessiveGC
	deepest          int // the greatest depth given to a region so far
	hadLeaves        bool
}

// regionNotes is what the collector remembers about an object region.
type regionNotes struct {
	// projected is its projected live bytes, and previous the same before the latest decay.
	projected, previous units.Bytes
	// projectionError is how far the projection was off at the region's last sweep.
	projectionError units.Bytes
	defragment      bool
	// untraced is the partial collections since one of them, or a sweep, last told its objects from garbage.
	untraced int
	// depth orders the regions of a group by how far into linked structures their objects lie. It is
	// 0 for one that began as eden.
	depth int
}

func newCollector(vm *sim.VM, config Config, contexts int) (*collector, error) {
	shared := vm.Config()
	config, err := config.resolve(shared, contexts)
	if err != nil {
		return nil, err
	}
	h := vm.Heap()
	c := &collector{
		vm: vm, heap: h, regions: h.Regions(), config: config, contexts: contexts,
		forwarder: survivor.NewForwarder(h, config.copyCache(shared), shared.Workers, contexts, config.MaxAge),
		rand:      rand.New(rand.NewPCG(shared.Seed, selectorStream)),
		histories: make([]collectionset.History, contexts*int(config.MaxAge+1)),
		notes:     make([]regionNotes, h.Regions().Len()),
		eden:      newEdenSizer(config, shared.Heap.RegionSize),
	}
	for i := range c.histories {
		c.histories[i] = collectionset.NewHistory()
	}
	c.sizer = newHeapSizer(config.Resize, h.Regions())
	c.rates, c.timing = rates{edenSurvival: 1, scannable: 1}, newTiming(config)
	c.restartSchedule()
	c.pace.headroom = config.GlobalMark.headroom(float64(c.free()-c.eden.actual), c.regions.Size())
	return c, nil
}

// selectorStream keeps a selector's random numbers apart from a workload's.
const selectorStream = 0x5e1ec7

func (c *collector) group(role region.Role) int {
	return int(role.Context)*int(c.config.MaxAge+1) + int(role.Age)
}

func (c *collector) free() int { return c.regions.Count(region.Free) }

// used returns a region's objects, and slack the rest of it: free space and dark matter.
func (c *collector) used(id region.ID) units.Bytes  { return c.heap.Usage(id).ObjectBytes }
func (c *collector) slack(id region.ID) units.Bytes { return c.regions.Size() - c.used(id) }

// MakeRoom runs the work that has come due, and global collections if that was not enough.
func (c *collector) MakeRoom(thread heap.Thread, size units.Bytes) error {
	cost := func() int {
		demand := c.heap.Demand(thread, size)
		return demand.Eden + demand.Large
	}
	// A pause closes eden, so after one the object needs a new eden region besides its leaves.
	leaves := c.heap.Demand(thread, size).Large
	c.resizing.request, c.hadLeaves = 1+leaves, c.hadLeaves || leaves > 0
	// An array larger than eden overdraws the budget after one partial collection.
	for collected := false; cost() > c.taxation.budget && !collected; {
		var err error
		if collected = !c.taxation.markNext; collected {
			err = c.partial(sim.CauseTaxation)
		} else {
			err = c.markIncrement()
		}
		if err != nil {
			return err
		}
		c.scheduleNext()
	}
	if err := c.vm.Escalate(thread, size, c.global); err != nil {
		return err
	}
	if err := c.checkExcessiveGC(); err != nil {
		return err
	}
	c.taxation.budget = max(0, c.taxation.budget-cost())
	return nil
}

// Collect runs an explicit collection.
func (c *collector) Collect(scope sim.Scope) error {
	c.resizing.request = 0
	if scope == sim.CollectGlobal {
		return c.global(sim.CauseExplicit)
	}
	err := c.partial(sim.CauseExplicit)
	c.taxation.skipToAfterPartial(c.config.GlobalMark)
	c.scheduleNext()
	return err
}

// Warnings says where the run has left the JVM that it stands for.
func (c *collector) Warnings() []string {
	if !c.config.OffHeapArrays || !c.hadLeaves {
		return nil
	}
	return []string{"arrays larger than a region were simulated as arraylets, as under -XXgc:disableVirtualLargeObjectHeap; " +
		"by default OpenJ9 keeps them off the heap, where they take about as many regions but no part of them is copied"}
}

// pause wraps a pause's work in what all three kinds do.
func (c *collector) pause(kind sim.PauseKind, cause sim.Cause, work func(*sim.Pause) error) error {
	return c.vm.Pause(kind, cause, func(p *sim.Pause) error {
		limits := c.config.RememberedSet
		p.Balanced = &sim.BalancedPause{
			DynamicSelection: c.config.DynamicSelection, EdenRegions: c.eden.actual,
			RememberedSetSize: limits.Size, RememberedSetLimit: limits.Limit,
			Threads: c.vm.CountThreads(c.contexts, func(t heap.Thread) int { return int(c.heap.ContextOf(t)) }),
		}
		c.resizing.committedBefore = c.regions.Committed()
		c.resizing.freePercent = 100 * float64(c.free()) / float64(c.regions.Committed())
		p.Balanced.RememberedBefore = c.rememberedTotals()
		used := c.heap.Used()
		if err := work(p); err != nil {
			return err
		}
		c.watchExcessiveGC(p, used)
		p.Balanced.RememberedAfter = c.rememberedTotals()
		p.Balanced.NextEdenRegions, p.Balanced.Marking = c.eden.actual, c.mark.running
		p.Balanced.PartialsLeft, p.Balanced.Intermission = c.mark.partialsLeft, c.mark.intermission
		c.vm.ReportLocality(c.forwarder.WorkerLocality())
		return nil
	})
}

func (c *collector) limitRememberedSets(p *sim.Pause) {
	limits := c.config.RememberedSet
	p.Balanced.Overflowed += c.heap.LimitRememberedSets(limits.Limit, limits.Size*c.regions.Len())
}
