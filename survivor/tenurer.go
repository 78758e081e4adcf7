package survivor

import (
	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/plab"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/region/numa"
	"github.com/regionsim/regionsim/units"
)

// cardSize is the boundary to which the old allocation region is padded between pauses.
const cardSize units.Bytes = 512

// Tenurer evacuates as G1 does: young objects go to survivor regions until they reach the tenuring
// threshold or survivor space is full, and everything else goes to old regions.
type Tenurer struct {
	team
	reserve              units.Bytes
	youngSizer, oldSizer *plab.Sizer
	promotion            region.ID // the old region that the last pause left part full
}

// NewTenurer returns a tenurer for a heap, with the PLAB rules of a JDK.
func NewTenurer(h *heap.Heap, config plab.Config, workers, jdk int) *Tenurer {
	geometry := h.Config()
	machine := plab.Machine{
		JDK: jdk, Workers: workers, RegionSize: geometry.RegionSize,
		ObjectAlignment: geometry.ObjectAlignment, MinObjectSize: geometry.MinObjectSize,
	}
	return &Tenurer{
		team: newTeam(h, workers), reserve: machine.Reserve(), promotion: region.None,
		youngSizer: plab.NewSizer(config, machine, config.YoungSize),
		oldSizer:   plab.NewSizer(config, machine, config.OldSize),
	}
}

// SetWorkers says how many workers copy from the next pause on.
func (t *Tenurer) SetWorkers(workers int) {
	t.workers = max(1, workers)
	t.youngSizer.SetWorkers(workers)
	t.oldSizer.SetWorkers(workers)
}

// PromotionRegion returns the old region in which the next pause goes on promoting, or [region.None].
func (t *Tenurer) PromotionRegion() region.ID { return t.promotion }

// Abandon forgets that region, for a collector that has freed it or is about to move its objects.
func (t *Tenurer) Abandon() { t.promotion = region.None }

// ContinueIn makes the given old region the one in which the next pause goes on promoting.
func (t *Tenurer) ContinueIn(into region.ID) { t.promotion = into }

// Tenuring is one pause's orders.
type Tenuring struct {
	// Set is the regions to evacuate. It must not have the [Tenurer.PromotionRegion].
	Set []region.ID
	// Humongous is humongous regions to free if nothing reaches them.
	Humongous []region.ID
	// Threshold is the age from which objects are promoted.
	Threshold region.Age
	// SurvivorLimit is the most survivor regions to fill.
	SurvivorLimit int
}

// Tenured is what one pause did.
type Tenured struct {
	heap.Evacuation
	Survivor, Old plab.Stats
	Ages          AgeTable
	// Overflow is the bytes that were promoted below the threshold, for want of survivor space.
	Overflow units.Bytes
}

// tenuringPause is the [heap.Copier] of one pause.
type tenuringPause struct {
	*Tenurer
	orders    Tenuring
	regions   *region.Table
	survivors []*plab.Allocator // by node
	old       *plab.Allocator
	// A worker whose refill fails stops asking for that destination.
	survivorFull, oldFull []bool
	result                Tenured
}

// Evacuate runs one pause. Regions in which an object found no room become old.
func (t *Tenurer) Evacuate(orders Tenuring) Tenured {
	t.startPause()
	p := &tenuringPause{
		Tenurer: t, orders: orders, regions: t.heap.Regions(),
		survivorFull: make([]bool, t.workers), oldFull: make([]bool, t.workers),
	}
	p.openSurvivors()
	p.openOld()
	p.result.Evacuation = t.heap.Evacuate(orders.Set, orders.Humongous, p)
	for _, allocator := range p.survivors {
		t.close(allocator, &p.result.Survivor)
	}
	p.closeOld()
	p.keepFailedRegions()
	p.result.Survivor = t.youngSizer.Record(p.result.Survivor)
	p.result.Old = t.oldSizer.Record(p.result.Old)
	return p.result
}

func (p *tenuringPause) openSurvivors() {
	options := p.alignedOptions()
	options.Reserve, options.Rule = p.reserve, p.youngSizer.Rule()
	left := p.orders.SurvivorLimit
	for node := range numa.Node(p.locality.Nodes()) {
		options.Source = func(units.Bytes) (region.Extent, bool) {
			if left--; left < 0 {
				return region.Extent{}, false
			}
			return p.takeRegion(region.Request{Role: region.Role{Kind: region.Survivor}, Node: node, FromTop: true})
		}
		p.survivors = append(p.survivors, plab.NewAllocator(options))
	}
}

func (p *tenuringPause) openOld() {
	p.old = plab.NewAllocator(plab.Options{
		Workers: p.workers, Reserve: p.reserve, Rule: p.oldSizer.Rule(),
		Source: func(units.Bytes) (region.Extent, bool) {
			return p.takeRegion(region.Request{Role: region.Role{Kind: region.Old}, Node: numa.Any})
		},
	})
	if p.promotion != region.None {
		if rest, ok := p.heap.Claim(p.promotion, 0); ok {
			p.old.Resume(rest)
		}
	}
}

func (p *tenuringPause) closeOld() {
	stats, rest := p.old.Close()
	p.result.Old, p.promotion = stats, region.None
	if padded := rest.Start.AlignUp(cardSize); padded != rest.Start {
		rest.Start = max(padded, rest.Start+p.heap.Config().MinObjectSize)
	}
	if rest.Size() > 0 {
		p.heap.Unclaim(rest)
		p.promotion = rest.Region
	}
}

func (p *tenuringPause) keepFailedRegions() {
	for _, id := range p.result.Retained {
		if p.regions.Role(id).Kind != region.Humongous {
			p.regions.Assign(id, region.Role{Kind: region.Old})
			live := p.heap.Usage(id).ObjectBytes
			p.result.Old.FailureUsed += live
			p.result.Old.FailureWasted += p.regions.Size() - live
		}
	}
}

// Place implements [heap.Copier].
func (p *tenuringPause) Place(s heap.Survivor) heap.Placement {
	p.assign(s.Size)
	young := p.staysYoung(s)
	if young && !p.survivorFull[p.worker] {
		in, offset, path := p.survivors[p.regions.Node(s.From)].Allocate(p.worker, s.Size)
		if path != plab.Buffered {
			p.countSlowPath(s.From, path)
			p.survivorFull[p.worker] = path == plab.RefillFailed
		}
		if !path.Failed() {
			age := min(s.Age+1, MaxAge)
			p.result.Ages[age] += s.Size
			return heap.Placement{Region: in, Offset: offset, Age: age}
		}
	}
	if p.oldFull[p.worker] {
		return noRoom
	}
	in, offset, path := p.old.Allocate(p.worker, s.Size)
	if path != plab.Buffered {
		p.countSlowPath(s.From, path)
		p.oldFull[p.worker] = path == plab.RefillFailed
	}
	if young && !path.Failed() {
		p.result.Overflow += s.Size
	}
	return heap.Placement{Region: in, Offset: offset, Age: s.Age}
}

func (p *tenuringPause) staysYoung(s heap.Survivor) bool {
	return s.Age < p.orders.Threshold && p.regions.Role(s.From).Kind.Young()
}

// PlaceRun implements [heap.RunCopier].
func (p *tenuringPause) PlaceRun(s heap.Survivor, count int64) (heap.Placement, int64) {
	to, young := noRoom, p.staysYoung(s)
	placed := p.share(s.Size, count)
	switch {
	case young && !p.survivorFull[p.worker]:
		to.Region, to.Offset, placed = p.survivors[p.regions.Node(s.From)].Fill(p.worker, s.Size, placed)
		to.Age = min(s.Age+1, MaxAge)
		p.result.Ages[to.Age] += s.Size * units.Bytes(placed)
	case !p.oldFull[p.worker]:
		to.Region, to.Offset, placed = p.old.Fill(p.worker, s.Size, placed)
		to.Age = s.Age
		if young {
			p.result.Overflow += s.Size * units.Bytes(placed)
		}
	}
	if placed == 0 {
		return p.Place(s), 1
	}
	p.spend(s.Size, placed)
	return to, placed
}
