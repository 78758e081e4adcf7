// Package generations is the plan that HotSpot's Serial and Parallel collectors share: an eden, two
// survivor spaces and an old generation, all of a fixed size. A young pause scavenges, and a full
// one marks and compacts. Each collector brings its own [Rules].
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
	Name string
	Sizes

	// Pretenure, unless it is 0, is the size from which an object that misses its TLAB is born old.
	Pretenure units.Bytes
	// TLAB is the length of the buffers that decide that, or 0 without TLABs.
	TLAB units.Bytes
	// Oversize is the size from which an object that does not fit what is left of eden is born old.
	Oversize units.Bytes
	// OversizeSkipsScavenge has such an object cause a full collection at once, if old is full too.
	OversizeSkipsScavenge bool
	// SpillsIntoSurvivor and SpillsIntoOld say where the mutator goes on when eden is full, after a
	// full collection that could not empty it.
	SpillsIntoSurvivor, SpillsIntoOld bool

	// Threshold is the first tenuring threshold, and MaxThreshold the highest.
	Threshold, MaxThreshold region.Age
	// DesiredSurvivors is what the threshold keeps survivor space below, if AdaptsThreshold is set.
	DesiredSurvivors units.Bytes
	AdaptsThreshold  bool
	// SurvivorPLAB and OldPLAB are the workers' buffers, or 0 for one worker who has none.
	SurvivorPLAB, OldPLAB units.Bytes

	// Forecast predicts how much a scavenge will promote.
	Forecast Forecast
	// LearnsFromFailure gives the forecast the scavenges that failed or were skipped, and
	// LearnsFromFull the growth of the old generation in a full collection.
	LearnsFromFailure, LearnsFromFull bool
	// LooksAhead follows a scavenge with a full collection if the next might not be safe.
	LooksAhead bool
	// LeastOldFree is the free space below which the old generation is collected after a scavenge.
	LeastOldFree units.Bytes
	// ScavengesFirst tries a scavenge before an explicit full collection, and before the last resort.
	ScavengesFirst bool

	// DensePrefix chooses what a full collection leaves in place.
	DensePrefix func(Marked) Prefix
}

// Kinds describes the plan's pauses.
func Kinds() []collector.Kind {
	return []collector.Kind{
		{Name: sim.Young, Title: "young collection", Traits: collector.Evacuates | collector.Promotes},
		{Name: sim.Full, Title: "full collection", Traits: collector.WholeHeap},
	}
}

// regions is the least that a heap is divided into. They only keep its books and draw its picture.
const regions = 256

// New returns a simulator under the given rules, or a [*sim.SettingError].
func New(shared sim.Config, rules Rules) (*sim.Simulator, error) {
	shared.Heap.Size = rules.Eden + 2*rules.Survivor + rules.Old
	shared.Heap = shared.Heap.Divided(regions)
	return sim.New(shared, sim.Plan{
		Name: rules.Name, Kinds: []sim.PauseKind{sim.Young, sim.Full},
		Layout: heap.Layout{Allocation: heap.Directed},
		New: func(vm *sim.VM) (sim.Collector, error) {
			c := &plan{vm: vm, heap: vm.Heap(), rules: rules, threshold: rules.Threshold, forecast: rules.Forecast}
			c.emptyYoung()
			c.old = survivor.NewBump(c.heap, region.Old, rules.Old)
			return c, nil
		},
	})
}

type plan struct {
	vm    *sim.VM
	heap  *heap.Heap
	rules Rules

	// from is the survivor space in use. The other is empty between pauses, unless from is overfull.
	eden, from, old *survivor.Bump
	threshold       region.Age
	forecast        Forecast
	// crowded is set while eden holds objects that a full collection had no room for in old.
	crowded bool
	fulls   int
	// pending is what was decided since the last pause, for the next one to report.
	pending  []sim.Decision
	stranded units.Bytes
}

func (c *plan) emptyYoung() {
	c.eden = survivor.NewBump(c.heap, region.Eden, c.rules.Eden)
	c.from = survivor.NewBump(c.heap, region.Survivor, c.rules.Survivor)
}

// MakeRoom is called whenever an object does not fit the stretch that the mutator was last given.
func (c *plan) MakeRoom(_ heap.Thread, size units.Bytes) error {
	if c.admit(size, false) {
		return nil
	}
	c.noteStranded(size)
	if err := c.collectFor(size); err != nil || c.admit(size, true) {
		return err
	}
	if err := c.collectAll(sim.CauseLastResort); err != nil || c.admit(size, true) {
		return err
	}
	return sim.ErrOutOfMemory
}

// admit finds an object a place. Once a collection has been tried, any object may be born old.
func (c *plan) admit(size units.Bytes, collected bool) bool {
	r := &c.rules
	pretenured := c.pretenures(size)
	if !pretenured && c.eden.Admit(size, c.lookout(size)) {
		return true
	}
	if !pretenured && c.crowded && r.SpillsIntoSurvivor && c.from.Admit(size, r.Survivor) {
		return true
	}
	if c.crowded && r.SpillsIntoOld {
		return c.old.Admit(size, r.Old)
	}
	return (collected || pretenured || size >= r.Oversize) && c.old.Admit(size, 0)
}

// pretenures applies the threshold as HotSpot does, only to an object that misses its TLAB.
func (c *plan) pretenures(size units.Bytes) bool {
	return c.rules.Pretenure > 0 && size >= c.rules.Pretenure && size > min(c.tlabLeft(0), c.eden.Free())
}

// tlabLeft returns what is left of the TLAB after some more bytes, if TLABs lie end to end in eden.
func (c *plan) tlabLeft(after units.Bytes) units.Bytes {
	if c.rules.TLAB == 0 {
		return 0
	}
	return c.rules.TLAB - (c.eden.Used()+after)%c.rules.TLAB
}

// lookout returns how much may be allocated after an object before one might have to be pretenured.
func (c *plan) lookout(size units.Bytes) units.Bytes {
	if c.rules.Pretenure == 0 {
		return c.rules.Eden
	}
	return max(c.tlabLeft(size), c.rules.Pretenure-1).Words().Bytes()
}

func (c *plan) noteStranded(size units.Bytes) {
	if !c.pretenures(size) {
		c.stranded = c.eden.Stranded(size)
	}
	if c.stranded > 0 {
		c.pending = append(c.pending, sim.Decision{
			Choice: sim.InBytes("left unused in eden", c.stranded),
			Reason: "the simulator's regions ran out, where a JVM would have gone on",
		})
	}
}

// collectFor runs the one or two pauses that an allocation which found no room calls for.
func (c *plan) collectFor(size units.Bytes) error {
	if c.pretenures(size) || size >= c.rules.Oversize && c.rules.OversizeSkipsScavenge {
		c.explainFull("the object is to be born old, and does not fit there", sim.InBytes("object", size))
		return c.full(sim.CauseAllocationFailure)
	}
	done, err := c.scavenge(sim.CauseEdenFull)
	if err != nil || done && !c.fullFollows(size) {
		return err
	}
	return c.full(sim.CauseAllocationFailure)
}

// fullFollows reports whether a scavenge that went well is still not enough.
func (c *plan) fullFollows(size units.Bytes) bool {
	switch free := c.old.Free(); {
	case size > c.rules.Eden:
		c.explainFull("the object is larger than eden, and does not fit the old generation", sim.InBytes("object", size))
	case c.rules.LooksAhead && c.forecast.padded() > free:
		c.explainFull("the next scavenge might promote more than that", c.forecast.inputs()...)
	case free < c.rules.LeastOldFree:
		c.explainFull("the scavenge left the old generation all but full")
	default:
		return false
	}
	return true
}

// explainFull records why the next pause is a full collection.
func (c *plan) explainFull(reason string, inputs ...sim.Quantity) {
	c.pending = append(c.pending, sim.Decision{
		Choice: sim.InBytes("free in the old generation, and too little", c.old.Free()), Reason: reason, Inputs: inputs,
	})
}

// Collect runs an explicit collection.
func (c *plan) Collect(scope sim.Scope) error {
	if scope == sim.CollectGlobal {
		return c.collectAll(sim.CauseExplicit)
	}
	done, err := c.scavenge(sim.CauseExplicit)
	if err != nil || done && !c.fullFollows(0) {
		return err
	}
	return c.full(sim.CauseAllocationFailure)
}

func (c *plan) collectAll(cause sim.Cause) error {
	if c.rules.ScavengesFirst && c.scavengeIsSafe() {
		if _, err := c.scavenge(cause); err != nil {
			return err
		}
	}
	return c.full(cause)
}

// The names of the spaces in [sim.Pause.Spaces], in their order there.
var spaceNames = [...]string{"eden", "survivor", "old"}

func (c *plan) spaces() [len(spaceNames)]*survivor.Bump {
	return [...]*survivor.Bump{c.eden, c.from, c.old}
}

// pause wraps a pause's work in what both kinds do.
func (c *plan) pause(kind sim.PauseKind, cause sim.Cause, work func(*sim.Pause)) error {
	return c.vm.Pause(kind, cause, func(p *sim.Pause) error {
		p.Decisions, p.Stranded = c.pending, c.stranded
		c.pending, c.stranded = nil, 0
		for i, space := range c.spaces() {
			p.Spaces = append(p.Spaces, sim.Space{Name: spaceNames[i], Capacity: space.Capacity(), Before: space.Used()})
		}
		work(p)
		for i, space := range c.spaces() {
			p.Spaces[i].After = space.Used()
		}
		return nil
	})
}
