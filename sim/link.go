package sim

import (
	"cmp"
	"slices"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/units"
)

// AllocateHolder makes an object that is known by its lifetime, and that can hold links.
func (s *Simulator) AllocateHolder(thread heap.Thread, holder heap.Holder) (heap.Linkable, error) {
	if s.broken != nil {
		return 0, s.broken
	}
	if s.intercepted() { // It knows nothing of links, and a holder's bytes are counted among the samples.
		return 0, s.AllocateCohorts(thread, []heap.Cohort{{Size: holder.Size, Count: 1}})
	}
	if err := s.beforeAllocation(thread); err != nil {
		return 0, err
	}
	return s.vm.heap.AllocateHolder(thread, holder)
}

// AllocateChain is [Simulator.AllocateAt] for a cohort that links can lead to. One that the collector
// pretenures is old from the start, so no link to it is made.
func (s *Simulator) AllocateChain(site Site, thread heap.Thread, chain heap.Chain) (heap.Linkable, error) {
	if s.broken != nil {
		return 0, s.broken
	}
	eden, err := s.startsInEden(site)
	if err != nil {
		return 0, err
	}
	if !eden || s.intercepted() {
		return 0, s.AllocateAt(site, thread, chain.Cohort)
	}
	if err := s.beforeAllocation(thread); err != nil {
		return 0, err
	}
	return s.vm.heap.AllocateChain(thread, chain)
}

func (s *Simulator) startsInEden(site Site) (bool, error) {
	if s.sites == nil || site == "" {
		return true, nil
	}
	collector, ok := s.sites.(interface{ Pretenures(Site) (bool, error) })
	if !ok {
		return false, nil
	}
	old, err := collector.Pretenures(site)
	return !old, err
}

// Link makes a slot of a holder refer to a holder or a chain, or to nothing. The target then lives until
// the holder is reclaimed, however dead both are.
func (s *Simulator) Link(holder heap.Linkable, slot int, target heap.Linkable) error {
	if s.broken != nil {
		return s.broken
	}
	return s.vm.heap.Link(holder, slot, target)
}

// ChainCohorts is for a recording without links: see [heap.Heap.ChainRuns].
func (s *Simulator) ChainCohorts() { s.vm.heap.ChainRuns() }

// SetShapes is for a recording that knows its objects' slots: see [heap.Shapes].
func (s *Simulator) SetShapes(shapes *heap.Shapes) { s.vm.heap.SetShapes(shapes) }

// Own says that the program reaches a target through a holder that refers to it: see [heap.Heap.Own].
func (s *Simulator) Own(holder, target heap.Linkable) { s.vm.heap.Own(holder, target) }

// NameHolders gives the site of the holders with each tag, for [Pause.HeldBy].
func (s *Simulator) NameHolders(sites []Site) { s.vm.holderSites = sites }

// Holding is the dead bytes that the dead objects of one site kept from being freed.
type Holding struct {
	Site  Site        `json:"site"`
	Bytes units.Bytes `json:"bytes"`
}

// RankHoldings returns the bytes of each site as a list, the most first.
func RankHoldings(bySite map[Site]units.Bytes) []Holding {
	var ranked []Holding
	for site, bytes := range bySite {
		ranked = append(ranked, Holding{site, bytes})
	}
	slices.SortFunc(ranked, func(a, b Holding) int {
		return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), cmp.Compare(a.Site, b.Site))
	})
	return ranked
}

func (vm *VM) nameHolders(p *Pause) {
	bySite := map[Site]units.Bytes{}
	for _, byTag := range p.heldBy {
		for tag, bytes := range byTag {
			if uint(tag) < uint(len(vm.holderSites)) {
				bySite[vm.holderSites[tag]] += bytes
			}
		}
	}
	p.HeldBy, p.heldBy = RankHoldings(bySite), nil
}
