package gclog

import (
	"math"
	"slices"

	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// The bounds of G1HeapRegionSize.
const (
	minRegionSize = units.MiB
	maxRegionSize = 512 * units.MiB
)

// derive fills in what a log implies but does not print.
func (r *Run) derive() {
	if r.JVM.RegionSize <= 0 || r.JVM.RegionSize > maxRegionSize {
		r.JVM.RegionSize = r.inferRegionSize()
	}
	var previous, sized *Pause // sized is the last pause that gave the heap's occupancy
	newestID := -1
	for i := range r.Pauses {
		p := &r.Pauses[i]
		p.toBytes(r.JVM.RegionSize)
		// A cycle's id may lie between two pauses, and an undone cycle's too.
		p.Follows = previous != nil && p.ID <= newestID+3
		if p.Follows && p.Timed && previous.Timed {
			p.Mutator = p.Start - previous.Start - previous.Duration
		}
		if !p.Follows {
			sized = nil
		}
		if p.Committed > 0 {
			p.Allocated = p.allocatedSince(sized, i == 0 && r.FromStart())
			p.deriveCopied(sized)
			sized = p
		}
		previous, newestID = p, max(newestID, p.ID)
	}
	r.linkAgeTables()
}

func (r *Run) linkAgeTables() {
	var ages []units.Bytes
	for i := range r.Pauses {
		p := &r.Pauses[i]
		if !p.Follows {
			ages = nil
		}
		if p.hasSpaces && p.Survivor.Before == 0 {
			ages = make([]units.Bytes, maxAge+1)
		}
		if p.Evacuates() {
			p.AgesBefore, ages = ages, p.Ages
		}
	}
}

// FromStart reports whether the run begins with its JVM's first pause.
func (r *Run) FromStart() bool {
	first := &r.Pauses[0]
	if r.JVM.Legacy {
		return first.Survivor.Before == 0 && first.old.Before <= first.Eden.Before
	}
	return first.ID == 0
}

// inferRegionSize compares the bytes that pauses freed with the regions that they freed, for a log
// that has lost its header.
func (r *Run) inferRegionSize() units.Bytes {
	var sizes []float64
	for i := range r.Pauses {
		p := &r.Pauses[i]
		regions := units.Bytes(0)
		for _, space := range []Change{p.Eden, p.Survivor, p.old, p.Humongous} {
			regions += space.Before - space.After
		}
		if freed := p.Heap.Before - p.Heap.After; p.inRegions && p.hasSpaces && regions > 0 && freed > 0 {
			sizes = append(sizes, float64(freed)/float64(regions))
		}
	}
	if len(sizes) == 0 {
		return 0
	}
	slices.Sort(sizes)
	size := math.Exp2(math.Round(math.Log2(sizes[len(sizes)/2])))
	return min(max(units.Bytes(size), minRegionSize), maxRegionSize)
}

func (p *Pause) toBytes(regionSize units.Bytes) {
	if !p.inRegions {
		return
	}
	for _, space := range []*Change{&p.Eden, &p.Survivor, &p.old, &p.Humongous} {
		space.Before *= regionSize
		space.After *= regionSize
	}
	p.EdenTarget *= regionSize
	p.SurvivorLimit *= regionSize
	p.inRegions, p.hasSpaces = false, p.hasSpaces && regionSize > 0
}

func (p *Pause) allocatedSince(previous *Pause, first bool) units.Bytes {
	switch {
	case previous != nil:
		return max(0, p.Heap.Before-previous.Heap.After)
	case first:
		return p.Heap.Before
	case p.hasSpaces:
		return p.Eden.Before
	}
	return max(0, p.Heap.Before-p.Heap.After)
}

func (p *Pause) deriveCopied(previous *Pause) {
	if p.Evacuates() && p.plabLines == plabLinesPerPause {
		p.Basis = FromPLABs
		return
	}
	p.Survived, p.Promoted = 0, 0
	if p.hasSpaces && p.Evacuates() {
		p.Basis, p.Survived = FromSpaces, p.Survivor.After
		if p.Ages != nil {
			p.Basis, p.Survived = FromAges, 0
			for _, bytes := range p.Ages {
				p.Survived += bytes
			}
		}
	}
	switch {
	case p.Kind != sim.Young || p.EvacuationFailed: // regions that failed turn old, garbage and all
	case p.hasSpaces:
		p.Promoted = max(0, p.old.After-p.old.Before)
	case previous != nil && previous.Kind == sim.Young:
		p.Promoted = p.Heap.After - previous.Heap.After
	}
}
