package zgc

import (
	"slices"

	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// RememberingShare is the cost of remembering the fields of an object that is promoted where it lies, against that
// of marking it. The scan goes in address order and follows no reference.
const RememberingShare = 0.5

// relocation is a collection's relocation set, and how far it has got.
type relocation struct {
	choices []collectionset.Choice
	done    int
	// targets are the pages being filled. They start empty in every collection.
	targets map[destination]region.ID
	// freed is the pages that have left the generation.
	freed units.Bytes
}

// destination tells target pages apart. Each worker has its own small ones, and all share the medium ones.
type destination struct {
	role   region.Role
	class  heap.PageClass
	worker int
}

func (c *collector) freeEmpty(n *collection, p *sim.Phase) {
	n.Pages, p.Work.Regions = len(n.candidates), len(n.candidates)
	n.candidates = slices.DeleteFunc(n.candidates, func(page heap.Page) bool {
		if page.ObjectBytes > 0 {
			return false
		}
		c.heap.Relocate(page.Region, page.Region)
		n.Empty++
		n.relocation.freed += page.Size
		return true
	})
}

// selectPages picks the relocation set. The young pages that it leaves get older where they lie.
func (c *collector) selectPages(n *collection, p *sim.Phase) error {
	selection, err := c.consultSelector(c.selectionView(n))
	if err != nil {
		return err
	}
	selected := map[region.ID]bool{}
	for _, id := range selection.Pages {
		page, age := c.heap.Page(id), c.regions.Role(id).Age
		n.relocation.choices = append(n.relocation.choices, collectionset.Choice{
			Region: id, Reason: collectionset.ReasonGarbageFirst, Age: age,
			Score: 1 - float64(page.ObjectBytes)/float64(page.Size),
		})
		if selected[id] = true; n.Generation == Young {
			n.Ages[age].Selected[page.Class]++
		}
	}
	n.Selected, n.relocation.targets = len(selected), map[destination]region.ID{}
	p.Decide(selection.decision())
	if n.Generation == Old {
		return nil
	}
	c.setThreshold(n, p)
	for _, page := range n.candidates {
		if !selected[page.Region] {
			c.ageInPlace(n, page)
		}
	}
	p.Copied.Promoted = n.PromotedInPlace
	if n.PromotedInPlace > 0 {
		p.Overhead = c.vm.Config().Cost.WorkTime(n.marking) * RememberingShare * units.Millis(n.PromotedInPlace) / units.Millis(n.Live)
	}
	return nil
}

func (c *collector) ageInPlace(n *collection, page heap.Page) {
	next := c.nextRole(n, page.Region)
	c.heap.AssignPage(page.Region, next)
	if next.Kind == region.Old {
		n.Promoted += page.ObjectBytes
		n.PromotedInPlace += page.ObjectBytes
		n.relocation.freed += page.Size
	}
}

// nextRole returns what a page's survivors become.
func (c *collector) nextRole(n *collection, id region.ID) region.Role {
	if age := c.regions.Role(id).Age; n.Generation == Young && age < min(n.Threshold, oldestAge) {
		return region.Role{Kind: region.Survivor, Age: age + 1}
	}
	return region.Role{Kind: region.Old}
}

// relocateNext empties the next page of the set, and reports whether any is left.
func (c *collector) relocateNext(n *collection, p *sim.Phase) bool {
	r := &n.relocation
	if p.CollectionSet = r.choices; r.done < len(r.choices) {
		c.relocate(n, c.heap.Page(r.choices[r.done].Region), p)
		r.done++
	}
	switch {
	case r.done < len(r.choices):
		return true
	case !n.Major:
		p.Completes = sim.CollectYoung
	case n.Generation == Old:
		p.Completes = sim.CollectGlobal
	}
	return false
}

// relocate never fails: with no page to be had, the rest of the source slides to its own start, and it
// becomes the target.
func (c *collector) relocate(n *collection, page heap.Page, p *sim.Phase) {
	r, to := &n.relocation, destination{role: c.nextRole(n, page.Region), class: page.Class}
	if page.Class == heap.SmallPage {
		to.worker = r.done % n.Workers
	}
	r.freed += page.Size
	for target, open := r.targets[to]; ; open = false {
		if !open {
			target = c.newTarget(n, to, page.Region)
		}
		moved := c.heap.Relocate(page.Region, target)
		if moved.Moved.Bytes > 0 && c.vm.Wants(sim.Snapshots) {
			p.Moves = append(p.Moves, heap.Move{From: page.Region, To: target, Bytes: moved.Moved.Bytes})
		}
		n.count(moved.Moved.Bytes, to.role, &p.Copied)
		if moved.Done {
			return
		}
	}
}

func (c *collector) newTarget(n *collection, to destination, source region.ID) region.ID {
	regions := 1
	if to.class == heap.MediumPage {
		regions = c.sizes.pages.Medium
	}
	c.regions.Commit(regions - c.regions.Count(region.Free))
	target, ok := c.heap.TakePage(to.role, to.class, regions)
	if !ok {
		target = source
		c.heap.AssignPage(source, to.role)
		n.InPlace++
	}
	c.notePeak(0)
	n.relocation.targets[to] = target
	return target
}

func (n *collection) count(moved units.Bytes, to region.Role, copied *sim.Copied) {
	switch {
	case n.Generation == Old:
		n.Compacted += moved
		copied.OldMoved += moved
	case to.Kind == region.Old:
		n.Promoted += moved
		copied.Promoted += moved
	default:
		n.Compacted += moved
		copied.Survivor += moved
	}
}
