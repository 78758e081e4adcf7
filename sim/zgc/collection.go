package zgc

import (
	"slices"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// Generation is one of the heap's two.
type Generation string

// The generations.
const (
	Young Generation = "young"
	Old   Generation = "old"
)

// Collection is the Own of each of ZGC's pauses and phases: what was known of one collection of one generation
// at the time. It is whole in the phase that relocates. Sizes that are "used" count whole pages.
type Collection struct {
	// Cycle numbers the cycles from 0. The collections of a major one share it.
	Cycle      int
	Major      bool
	Cause      sim.Cause
	Generation Generation
	// Precleaned is set in a major cycle with two young collections, the first of which PromotesAll.
	Precleaned, PromotesAll bool
	// Workers is its threads. OldWorkers is those that a major cycle will give the old generation.
	Workers, OldWorkers int
	Start, End          units.Millis

	// The heap and the generation as the collection started and ended.
	HeapUsedBefore, HeapUsedAfter units.Bytes
	UsedBefore, UsedAfter         units.Bytes
	// Fullest is the most that the heap used meanwhile.
	Fullest, Committed, SoftMax units.Bytes

	// Live is what its marking found. Ages has a young collection's candidates, from eden on.
	Live      units.Bytes
	Ages      []AgeGroup
	Threshold region.Age

	// Pages were candidates. Of those, Empty were freed, Selected were relocated, and InPlace of the last had no
	// page to move to.
	Pages, Empty, Selected, InPlace int
	// Compacted moved within its generation. Promoted became old, PromotedInPlace of it with a page that stayed.
	Compacted, Promoted, PromotedInPlace units.Bytes
	// Reclaimed is the pages that left the generation, less what was compacted and promoted.
	Reclaimed units.Bytes
}

// AgeGroup is the pages of one age.
type AgeGroup struct {
	Size, Live units.Bytes
	// Pages and Selected are indexed by [heap.PageClass].
	Pages, Selected [heap.LargePage + 1]int
}

// CollectionOf returns the Own of a pause or a phase, or nil if that is not ZGC's.
func CollectionOf(own any) *Collection {
	collection, _ := own.(*Collection)
	return collection
}

// collection is one that is under way.
type collection struct {
	Collection
	cycle *cycle
	// candidates are the generation's pages at its mark start, and marking what that took.
	candidates []heap.Page
	marking    sim.Work
	// takenBefore is the program's pages so far at the mark start, and takenInMarking those until its end.
	takenBefore, takenInMarking units.Bytes
	relocation                  relocation
	// awaitsYoung is set while an old collection cannot start to relocate, because a young one runs.
	awaitsYoung bool

	phase *sim.Phase
	// inPhases is the time of its finished phases, and inWorkers the same times their threads.
	inPhases, inWorkers units.Millis
}

func (n *collection) own() *Collection {
	own := n.Collection
	own.Ages = slices.Clone(own.Ages)
	return &own
}

// notePeak is for when the heap has taken a page, or is about to.
func (c *collector) notePeak(taking units.Bytes) {
	for _, n := range [...]*collection{c.young.current, c.old.current} {
		if n != nil {
			n.Fullest = max(n.Fullest, min(c.sizes.max, c.used()+taking))
		}
	}
}

func (c *collector) generation(g Generation) *generation {
	if g == Old {
		return &c.old
	}
	return &c.young
}

// newCollection marks a generation. The phase that follows pays for that.
func (c *collector) newCollection(of *cycle, g Generation, p *sim.Pause) *collection {
	n := &collection{cycle: of, takenBefore: c.taken, Collection: Collection{
		Cycle: of.id, Major: of == c.major, Cause: of.order.Cause, Generation: g, Precleaned: of.precleans,
		Workers: of.order.YoungWorkers, OldWorkers: of.order.OldWorkers,
		Start: c.vm.Now(), HeapUsedBefore: c.used(), UsedBefore: c.usedBy(g),
		Fullest: c.used(), SoftMax: c.sizes.softMax,
	}}
	set := c.regions.OfKind(region.Eden, region.Survivor)
	if g == Old {
		set, n.Workers = c.regions.OfKind(region.Old), n.OldWorkers
	}
	set = slices.DeleteFunc(set, func(id region.ID) bool { return c.heap.Page(id).Region != id })
	n.marking = c.vm.Measure(func() {
		if marked := c.heap.MarkRegions(set); g == Young {
			p.AddDeadSurvivors(marked)
		}
	})
	for _, id := range set {
		n.candidates = append(n.candidates, c.heap.Page(id))
	}
	c.generation(g).markings++
	return n
}

// startYoung takes the snapshot of the young generation, and for a major cycle that of the old one too. What
// the young marking found dead holds nothing old.
func (c *collector) startYoung(of *cycle, promotesAll bool) error {
	err := c.vm.Pause(MarkStart, of.order.Cause, func(p *sim.Pause) error {
		n := c.newCollection(of, Young, p)
		c.young.current, n.PromotesAll = n, promotesAll
		if n.Major && !promotesAll {
			c.old.marked, c.youngAtMajor = c.newCollection(of, Old, p), c.young.markings
		}
		if p.Own, p.CycleStarted = n.own(), promotesAll == of.precleans; p.CycleStarted {
			p.Decide(of.order.decision())
		}
		return nil
	})
	if err != nil {
		return err
	}
	return c.mark(c.young.current, c.vm.Config().Cost.MarkRoots)
}

func (c *collector) startOld() error {
	n := c.old.marked
	c.old.current, c.old.marked = n, nil
	n.Start, n.HeapUsedBefore, n.Fullest = c.vm.Now(), c.used(), c.used()
	return c.mark(n, 0)
}

func (c *collector) mark(n *collection, roots units.Millis) error {
	pay := func(p *sim.Phase) { p.Work, p.Overhead = n.marking, roots }
	return c.inOneStep(n, sim.PhaseMark, pay, func() error { return c.endMarking(n) })
}

func (c *collector) endMarking(n *collection) error {
	n.takenInMarking = c.taken - n.takenBefore
	if n.Generation == Young {
		n.Ages = make([]AgeGroup, oldestAge+1)
	}
	for _, page := range n.candidates {
		n.Live += page.ObjectBytes
		if n.Generation == Young {
			group := &n.Ages[c.regions.Role(page.Region).Age]
			group.Size, group.Live = group.Size+page.Size, group.Live+page.ObjectBytes
			group.Pages[page.Class]++
		}
	}
	if err := c.pause(n, MarkEnd, func(*sim.Pause) {}); err != nil {
		return err
	}
	if n.Generation == Young {
		return c.startSelection(n)
	}
	pay := func(p *sim.Phase) { p.Overhead = c.vm.Config().Cost.WeakRoots }
	return c.inOneStep(n, PhaseNonStrong, pay, func() error { return c.startSelection(n) })
}

// startSelection frees the empty pages in a step of their own, so that a stalled program gets them at once.
func (c *collector) startSelection(n *collection) error {
	var failure error
	freed := false
	step := func(p *sim.Phase) bool {
		if freed = !freed; freed {
			c.freeEmpty(n, p)
		} else {
			failure = c.selectPages(n, p)
		}
		return freed
	}
	return c.concurrently(n, PhaseSelect, step, func() error {
		if n.awaitsYoung = n.Generation == Old && c.young.current != nil; failure != nil || n.awaitsYoung {
			return failure
		}
		return c.startRelocation(n)
	})
}

func (c *collector) startRelocation(n *collection) error {
	if err := c.pause(n, RelocateStart, func(p *sim.Pause) { p.CollectionSet = n.relocation.choices }); err != nil {
		return err
	}
	step := func(p *sim.Phase) bool { return c.relocateNext(n, p) }
	return c.concurrently(n, sim.PhaseRelocate, step, func() error {
		n.End, n.HeapUsedAfter, n.UsedAfter, n.Committed = c.vm.Now(), c.used(), c.usedBy(n.Generation), c.heap.Committed()
		n.Reclaimed = max(0, n.relocation.freed-n.Compacted-n.Promoted)
		*CollectionOf(n.phase.Own) = n.Collection
		c.generation(n.Generation).learn(n, c.vm.Config().Cost.JitterPercent/100)
		return c.collectionEnded(n)
	})
}

func (c *collector) pause(n *collection, kind sim.PauseKind, fill func(*sim.Pause)) error {
	return c.vm.Pause(kind, n.Cause, func(p *sim.Pause) error {
		p.Own = n.own()
		fill(p)
		return nil
	})
}

func (c *collector) inOneStep(n *collection, kind sim.PhaseKind, work func(*sim.Phase), then func() error) error {
	return c.concurrently(n, kind, func(p *sim.Phase) bool {
		work(p)
		return false
	}, then)
}

func (c *collector) concurrently(n *collection, kind sim.PhaseKind, step func(*sim.Phase) bool, then func() error) (err error) {
	n.phase, err = c.vm.Concurrently(sim.Task{
		Kind: kind, Threads: float64(n.Workers),
		Step: func(p *sim.Phase) bool {
			more := step(p)
			if !more {
				p.Own = n.own()
			}
			return more
		},
		Then: func() error {
			n.inPhases += n.phase.Duration
			n.inWorkers += units.Millis(n.phase.Duration * units.Millis(n.phase.Threads))
			return then()
		},
	})
	return err
}
