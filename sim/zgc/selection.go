package zgc

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// Selector picks the relocation set of each collection, after its marking.
type Selector interface {
	Select(view SelectionView) Selection
}

// SelectionView is what a [Selector] may know. It is a copy.
type SelectionView struct {
	Generation Generation
	// Candidates are the small and the medium pages in which something is alive, from the lowest address up. Empty
	// pages have been freed, and a large one never moves.
	Candidates []Candidate
	// SmallPage and MediumPage are the sizes of the pages that survivors move to.
	SmallPage, MediumPage units.Bytes
	// GarbagePercent is the setting for this generation.
	GarbagePercent float64
}

// Candidate is a page that may be relocated. An old one has no age.
type Candidate struct {
	Page       region.ID
	Class      heap.PageClass
	Age        region.Age
	Size, Live units.Bytes
}

// Selection is the answer of a [Selector].
type Selection struct {
	// Pages are relocated in this order. One that is no candidate, or is named twice, ends the run.
	Pages []region.ID
	Why
}

// Why is the explanation that comes with a decision.
type Why = sim.Why

func (s Selection) decision() sim.Decision {
	return s.Decision(sim.Quantity{Name: "relocation set", Value: float64(len(s.Pages)), Unit: "page"})
}

const (
	// livenessSteps is how finely pages are sorted (NumPartitions). Within a step they stay in address order.
	livenessSteps = 2048
	// assuredShare is the part of a target page that is sure to be filled, as no object is over an eighth of it.
	assuredShare = 7.0 / 8
)

// HotSpot returns the choice of HotSpot's own selector. In each class of page it takes the emptiest, for as long
// as that frees more than the limit's share of pages.
func (v SelectionView) HotSpot() Selection {
	var pages []region.ID
	var live units.Bytes
	for _, class := range []heap.PageClass{heap.MediumPage, heap.SmallPage} {
		for _, c := range v.worthRelocating(class) {
			pages, live = append(pages, c.Page), live+c.Live
		}
	}
	limit := prose.Percent(v.GarbagePercent / 100)
	reason := fmt.Sprintf("each has over %s of garbage, and moving them frees over that share of their number", limit)
	if len(pages) == 0 {
		reason = fmt.Sprintf("no two pages with over %s of garbage would fit into fewer", limit)
	}
	return Selection{pages, Why{Reason: reason, Inputs: []sim.Quantity{
		{Name: "candidates", Value: float64(len(v.Candidates)), Unit: "page"}, sim.InBytes("alive in the set", live),
	}}}
}

func (v SelectionView) worthRelocating(class heap.PageClass) []Candidate {
	sparse := slices.DeleteFunc(slices.Clone(v.Candidates), func(c Candidate) bool {
		return c.Class != class || float64(c.Size-c.Live) <= float64(c.Size)*v.GarbagePercent/100
	})
	slices.SortStableFunc(sparse, func(a, b Candidate) int {
		return cmp.Compare(livenessSteps*a.Live/a.Size, livenessSteps*b.Live/b.Size)
	})
	target := v.SmallPage
	if class == heap.MediumPage {
		target = v.MediumPage
	}
	room := units.Bytes(float64(target) * assuredShare)
	var live units.Bytes
	taken, filled := 0, 0
	for i, c := range sparse {
		live += c.Live
		// A page that does not pay alone may still do so with the next ones.
		fills := int((live + room - 1) / room)
		if 100-100*float64(fills-filled)/float64(i+1-taken) > v.GarbagePercent {
			taken, filled = i+1, fills
		}
	}
	return sparse[:taken]
}

func (c *collector) selectionView(n *collection) SelectionView {
	view := SelectionView{
		Generation: n.Generation, SmallPage: c.sizes.page, MediumPage: c.bytes(c.sizes.pages.Medium),
		GarbagePercent: c.config.YoungGarbagePercent,
	}
	if n.Generation == Old {
		view.GarbagePercent = c.config.OldGarbagePercent
	}
	for _, page := range n.candidates {
		if page.Class != heap.LargePage {
			age := c.regions.Role(page.Region).Age
			view.Candidates = append(view.Candidates, Candidate{page.Region, page.Class, age, page.Size, page.ObjectBytes})
		}
	}
	return view
}

func (c *collector) consultSelector(view SelectionView) (Selection, error) {
	if c.config.Selector == nil {
		return view.HotSpot(), nil
	}
	open := map[region.ID]bool{}
	for _, candidate := range view.Candidates {
		open[candidate.Page] = true
	}
	selection := c.config.Selector.Select(view)
	for _, id := range selection.Pages {
		if !open[id] {
			return selection, refuse("selector", "it chose region %d, which starts no candidate page or was chosen already", id)
		}
		open[id] = false
	}
	if selection.Reason == "" {
		return selection, refuse("selector", "it gave no reason")
	}
	return selection, nil
}

func refuse(key, format string, args ...any) error {
	return &sim.SettingError{Key: name + "." + key, Problem: fmt.Sprintf(format, args...)}
}
