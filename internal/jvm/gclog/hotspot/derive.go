package hotspot

import (
	"math"
	"slices"

	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/survivor"
	"github.com/regionsim/regionsim/units"
)

// The bounds of G1HeapRegionSize.
const (
	minRegionSize = units.MiB
	maxRegionSize = 512 * units.MiB
)

// derive fills in what a log implies but does not print.
func (r *run) derive(generational bool) gclog.Run {
	if generational {
		r.deriveGenerations()
	} else if r.jvm.RegionSize <= 0 || r.jvm.RegionSize > maxRegionSize {
		r.jvm.RegionSize = r.inferRegionSize()
	}
	var previous, sized *entry // sized is the last pause that gave the heap's occupancy
	newestID := -1
	for i := range r.entries {
		p := &r.entries[i]
		p.toBytes(r.jvm.RegionSize)
		if p.agesUnread {
			p.Ages = nil
		}
		// A cycle's id may lie between two pauses, and an undone cycle's too.
		p.Follows = previous != nil && p.ID <= newestID+3
		if p.Follows && p.Timed && previous.Timed {
			p.Mutator = p.Start - previous.Start - previous.Duration
		}
		if !p.Follows {
			sized = nil
		}
		if p.Committed > 0 {
			p.Allocated = p.allocatedSince(sized, i == 0 && r.fromStart())
			p.deriveCopied(sized)
			sized = p
		}
		previous, newestID = p, max(newestID, p.ID)
	}
	r.linkAgeTables()
	derived := gclog.Run{JVM: r.jvm, FromStart: r.fromStart(), Pauses: make([]gclog.Pause, len(r.entries))}
	for i := range r.entries {
		derived.Pauses[i] = r.entries[i].Pause
	}
	markOutOfMemory(derived.Pauses)
	return derived
}

func (r *run) linkAgeTables() {
	var ages *survivor.AgeTable
	for i := range r.entries {
		p := &r.entries[i]
		if !p.Follows {
			ages = nil
		}
		if p.hasSpaces && p.Survivor.Before == 0 {
			ages = new(survivor.AgeTable)
		}
		if p.Evacuates() {
			p.AgesBefore, ages = ages, p.Ages
			p.SurvivorsOverflowed = p.Ages != nil && p.AgesBefore != nil && p.overflowed()
		}
	}
}

// fromStart reports whether the run begins with its JVM's first pause.
func (r *run) fromStart() bool {
	first := &r.entries[0]
	if r.jvm.Legacy {
		return first.Survivor.Before == 0 && first.old.Before <= first.Eden.Before
	}
	return first.ID == 0
}

// inferRegionSize compares the bytes that pauses freed with the regions that they freed, for a log
// that has lost its header.
func (r *run) inferRegionSize() units.Bytes {
	var sizes []float64
	for i := range r.entries {
		p := &r.entries[i]
		regions := units.Bytes(0)
		for _, space := range []gclog.Change{p.Eden, p.Survivor, p.old, p.Humongous} {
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

func (p *entry) toBytes(regionSize units.Bytes) {
	if !p.inRegions {
		return
	}
	for _, space := range []*gclog.Change{&p.Eden, &p.Survivor, &p.old, &p.Humongous} {
		space.Before *= regionSize
		space.After *= regionSize
	}
	p.EdenTarget *= regionSize
	p.SurvivorLimit *= regionSize
	p.inRegions, p.hasSpaces = false, p.hasSpaces && regionSize > 0
}

func (p *entry) allocatedSince(previous *entry, first bool) units.Bytes {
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

func (p *entry) deriveCopied(previous *entry) {
	if p.Evacuates() && p.generations {
		p.Basis, p.Survived, p.Promoted = gclog.Exact, p.Survivor.After, max(0, p.old.After-p.old.Before)
		return
	}
	if p.Evacuates() && p.plabLines == plabLinesPerPause {
		p.Basis = gclog.Exact
		return
	}
	p.Survived, p.Promoted = 0, 0
	if p.hasSpaces && p.Evacuates() {
		p.Basis, p.Survived = gclog.FromSpaces, p.Survivor.After
		if p.Ages != nil {
			p.Basis, p.Survived = gclog.FromAges, 0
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

// overflowed reports whether survivor space may have run out: it ended all but full, or it ended
// in its last region and more was promoted than was old enough.
func (p *entry) overflowed() bool {
	const nearlyFull = 0.97 // the rest goes to the ends of buffers
	limit := p.SurvivorLimit
	if limit == 0 {
		limit = 2 * p.DesiredSurvivors // JDK 7 and 8 print no limit; TargetSurvivorRatio is 50
	}
	full := float64(p.Survived) >= nearlyFull*float64(limit)
	if p.generations {
		return full
	}
	return p.Survivor.After >= limit && (full || p.Kind == sim.Mixed || p.Promoted > p.Tenurable())
}
