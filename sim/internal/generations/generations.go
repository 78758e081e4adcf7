// Package generations is the plan that HotSpot's Serial and Parallel collectors share: an eden, two
// survivor spaces and an old generation. A young pause scavenges, and a full one marks and compacts.
// Each collector brings its own [Rules], and a [Policy] that resizes the spaces.
package generations

import (
	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/survivor"
	"github.com/regionsim/regionsim/units"
)

// Rules are all that differs between the two collectors, and between their releases.
type Rules struct {
	Name   string
	Bounds Bounds
	// Start is the first layout.
	Start  Layout
	Policy Policy
	// Order is where a scavenge starts.
	Order heap.ScanOrder
	// OldGrain is the alignment of the old generation's size, and LeastGrowth what it grows by at least
	// when an object does not fit.
	OldGrain, LeastGrowth units.Bytes

	Allocation Allocation
	Scavenge   Scavenge
	Full       Full
}

// Kinds describes the plan's pauses.
func Kinds() []collector.Kind {
	return []collector.Kind{
		{Name: sim.Young, Title: "young collection", Traits: collector.Evacuates | collector.Promotes},
		{Name: sim.Full, Title: "full collection", Traits: collector.WholeHeap},
	}
}

const (
	// regions is the least that a heap is divided into. They only keep its books and draw its picture.
	regions = 256
	// mostGrowth bounds the regions of a heap that starts small: it is divided as if it started at no
	// less than its greatest size over this. More would draw a small heap finer, and slow every pause.
	mostGrowth = 8
)

// New returns a simulator under the given rules, or a [*sim.SettingError].
func New(shared sim.Config, rules Rules) (*sim.Simulator, error) {
	most, initial := rules.Bounds.Young.Max+rules.Bounds.Old.Max, rules.Start.Young+rules.Start.Old
	shared.Heap.Size = max(initial, most/mostGrowth)
	shared.Heap = shared.Heap.Divided(regions)
	shared.Heap.Size, shared.Heap.InitialSize = most, initial
	return sim.New(shared, sim.Plan{
		Name: rules.Name, Kinds: []sim.PauseKind{sim.Young, sim.Full},
		Layout: heap.Layout{Allocation: heap.Directed, Order: rules.Order, Resizes: !rules.Bounds.fixed()},
		New:    func(vm *sim.VM) (sim.Collector, error) { return newPlan(vm, rules), nil },
	})
}

type plan struct {
	vm    *sim.VM
	heap  *heap.Heap
	rules Rules

	layout Layout
	// to is empty between pauses, unless a failed promotion has left more than the other spaces hold.
	eden, from, to, old *survivor.Bump
	threshold           region.Age
	promotion           Average
	// crowded is set while eden holds objects that a full collection had no room for in old.
	crowded bool
	// marched counts the objects that went to the old generation since eden last had room.
	marched int
	fulls   int
	// giveUpBecause is the policy's reason to fail the next allocation that collects.
	giveUpBecause string
	// pending is what was decided since the last pause, for the next one to report.
	pending []sim.Decision
	// touched is the most that each space has held, and so the part of it that has its pages.
	touched struct{ from, to, old units.Bytes }
}

func newPlan(vm *sim.VM, rules Rules) *plan {
	c := &plan{vm: vm, heap: vm.Heap(), rules: rules, threshold: rules.Scavenge.Threshold}
	c.promotion = Average{
		WeightPercent: rules.Scavenge.PromotionWeightPercent, Padding: rules.Scavenge.PromotionPadding,
		ZeroIsNoDeviation: true,
	}
	c.emptyYoung()
	c.old = survivor.NewBump(c.heap, region.Old, 0)
	if rules.Bounds.fixed() {
		c.heap.Resize(c.heap.Committed())
	}
	c.resize(rules.Start)
	c.heap.Divide(func() []heap.Partition {
		return []heap.Partition{
			c.eden.Partition("eden"), c.from.Partition("from"), c.to.Partition("to"), c.old.Partition("old"),
		}
	})
	return c
}

func (c *plan) emptyYoung() {
	c.eden = survivor.NewBump(c.heap, region.Eden, c.layout.Eden)
	c.from = survivor.NewBump(c.heap, region.Survivor, c.layout.From.Size)
	c.to = survivor.NewBump(c.heap, region.Survivor, c.layout.To.Size)
}

func (c *plan) swapSurvivors() {
	c.from, c.to, c.layout = c.to, c.from, c.layout.Swapped()
	c.touched.from, c.touched.to = c.touched.to, c.touched.from
}

// touch adds the pages that a pause has been the first to copy into to its work.
func (c *plan) touch(p *sim.Pause) {
	p.Work.TouchedBytes += max(0, c.to.Used()-c.touched.to) + max(0, c.old.Used()-c.touched.old)
	c.touched.to, c.touched.old = max(c.touched.to, c.to.Used()), max(c.touched.old, c.old.Used())
}

// resize gives the spaces their sizes. A heap that can resize then has the size that a JVM logs, which
// leaves out to-space.
func (c *plan) resize(layout Layout) {
	c.layout = layout
	c.eden.Resize(layout.Eden)
	c.from.Resize(layout.From.Size)
	c.to.Resize(layout.To.Size)
	c.old.Resize(layout.Old)
	if !c.rules.Bounds.fixed() {
		c.heap.Resize(layout.Eden + layout.From.Size + layout.Old)
	}
}

// growOld adds to the old generation as much as its bounds allow of the given bytes.
func (c *plan) growOld(bytes units.Bytes) {
	grown := c.layout
	grown.Old = c.rules.Bounds.Old.Clamp(grown.Old + bytes)
	c.resize(grown)
}

// Collect runs an explicit collection. A global one is System.gc().
func (c *plan) Collect(scope sim.Scope) error {
	if scope == sim.CollectGlobal {
		return c.collectAll(trigger{cause: sim.CauseExplicit, systemGC: true})
	}
	_, err := c.collectYoung(sim.CauseExplicit)
	return err
}

// StartCycle answers a full metaspace. These collectors have no cycle, so it is a full collection,
// which unlike System.gc() is timed and resizes the generations.
func (c *plan) StartCycle() error { return c.collectAll(trigger{cause: sim.CauseExplicit}) }

// trigger is why a pause runs.
type trigger struct {
	cause    sim.Cause
	systemGC bool
}

// collectYoung scavenges if that is safe, and collects the whole heap instead or afterwards if it must.
func (c *plan) collectYoung(cause sim.Cause) (collectedAll bool, err error) {
	if !c.scavengeIsSafe() {
		c.skipScavenge()
	} else if needsFull, err := c.scavenge(trigger{cause: cause}, true); err != nil || !needsFull {
		return false, err
	}
	return true, c.full(trigger{cause: sim.CauseAllocationFailure})
}

func (c *plan) collectAll(why trigger) error {
	if c.rules.Full.ScavengesFirst && c.scavengeIsSafe() {
		if _, err := c.scavenge(why, false); err != nil {
			return err
		}
	}
	return c.full(why)
}

// explainFull records why the next pause is a full collection.
func (c *plan) explainFull(reason string, inputs ...sim.Quantity) {
	c.pending = append(c.pending, sim.Decision{
		Choice: sim.InBytes("full collection, with this much free in the old generation", c.old.Free()),
		Reason: reason, Inputs: inputs,
	})
}

// The names of the spaces in [sim.Pause.Spaces], in their order there.
var spaceNames = [...]string{"eden", "survivor", "old"}

func (c *plan) spaces() [len(spaceNames)]*survivor.Bump {
	return [...]*survivor.Bump{c.eden, c.from, c.old}
}

// pause wraps a pause's work in what both kinds do.
func (c *plan) pause(kind sim.PauseKind, why trigger, work func(*sim.Pause)) error {
	return c.vm.Pause(kind, why.cause, func(p *sim.Pause) error {
		c.vm.ChooseWorkers(p)
		p.Decisions, c.pending = c.pending, nil
		for i, space := range c.spaces() {
			before := sim.Space{Name: spaceNames[i], CapacityBefore: space.Capacity(), Before: space.Used()}
			p.Spaces = append(p.Spaces, before)
		}
		c.touched.old = max(c.touched.old, c.old.Used()) // The program may have allocated there.
		work(p)
		for i, space := range c.spaces() {
			p.Spaces[i].Capacity, p.Spaces[i].After = space.Capacity(), space.Used()
		}
		return nil
	})
}

// describe is for a pause that has done its work.
func (c *plan) describe(p *sim.Pause, why trigger) Collection {
	duration := c.vm.Price(p.Work)
	return Collection{
		Layout: c.layout, Threshold: c.threshold,
		Used: Usage{Eden: c.eden.Used(), From: c.from.Used(), To: c.to.Used(), Old: c.old.Used()},
		End:  p.Start + duration, Duration: duration, SystemGC: why.systemGC,
		Threads:         c.vm.CountThreads(1, func(heap.Thread) int { return 0 })[0],
		PaddedPromotion: c.paddedPromotion(),
	}
}

func (c *plan) follow(p *sim.Pause, v Verdict) {
	c.resize(v.Layout)
	c.threshold = v.Threshold
	p.Decisions = append(p.Decisions, v.Reasons...)
	if v.GiveUpBecause != "" {
		c.giveUpBecause = v.GiveUpBecause
	}
}
