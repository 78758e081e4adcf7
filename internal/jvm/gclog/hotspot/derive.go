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
func (r *run) derive(collector *gclog.Collector) gclog.Run {
	generational := collector != gclog.G1
	if !generational && (r.jvm.RegionSize <= 0 || r.jvm.RegionSize > maxRegionSize) {
		r.jvm.RegionSize = r.inferRegionSize()
	}
	if collector == gclog.Serial {
		r.jvm.Workers = 1
	}
	derived := gclog.Run{JVM: r.jvm, Pauses: make([]gclog.Pause, 0, r.entries.len())}
	var previous entry
	var sized *gclog.Pause // the last pause that gave the heap's occupancy
	newestID := -1
	for p := range r.entries.all() {
		first := len(derived.Pauses) == 0
		if generational {
			p.splitGenerations(&previous)
		}
		p.toBytes(r.jvm.RegionSize)
		if p.agesUnread || collector == gclog.Parallel { // which prints a threshold with no table
			p.Ages = nil
		}
		if first {
			derived.FromStart = r.beginsWith(p)
		} else {
			p.follow(&previous, newestID)
		}
		if !p.Follows {
			sized = nil
		}
		if p.Committed > 0 {
			p.Allocated = p.allocatedSince(sized, first && derived.FromStart)
			p.deriveCopied(sized)
		}
		derived.Pauses = append(derived.Pauses, p.Pause)
		if p.Committed > 0 {
			sized = &derived.Pauses[len(derived.Pauses)-1]
		}
		previous, newestID = *p, max(newestID, p.ID)
	}
	if generational {
		splitYoungSizes(derived.Pauses, collector)
		shiftThresholds(derived.Pauses)
	}
	linkAgeTables(derived.Pauses, generational)
	markOutOfMemory(derived.Pauses)
	return derived
}

// follow works out whether the log has all that happened since the pause before.
func (p *entry) follow(previous *entry, newestID int) {
	const cycleIDs = 2 // a cycle's id may lie between two pauses, and an undone cycle's too
	// Only a pause frees old objects, which shows a gap in a log that has no ids.
	unnumbered := p.ID == previous.ID && p.generations && previous.generations
	gap := p.ID > newestID+1+cycleIDs || unnumbered && p.old.Before < previous.old.After-roundingSlack
	p.Follows = !gap
	if p.Follows && p.Timed && previous.Timed {
		p.Mutator = p.Start - previous.Start - previous.Duration
	}
}

// roundingSlack covers the difference of two sizes that were each rounded to KiB.
const roundingSlack = 2 * units.KiB

// noSurvivors is the age table of every pause that finds survivor space empty.
var noSurvivors survivor.AgeTable

func linkAgeTables(pauses []gclog.Pause, generational bool) {
	var ages *survivor.AgeTable
	for i := range pauses {
		p := &pauses[i]
		if !p.Follows {
			ages = nil
		}
		if hasSpaces := p.EdenTarget > 0 || p.Eden.Before > 0; hasSpaces && p.Survivor.Before == 0 {
			ages = &noSurvivors
		}
		if p.Evacuates() {
			p.AgesBefore, ages = ages, p.Ages
			p.SurvivorsOverflowed = p.Ages != nil && p.AgesBefore != nil && overflowed(p, generational)
		}
	}
}

// beginsWith reports whether a pause is its JVM's first. JDK 7 and 8 do not number them.
func (r *run) beginsWith(first *entry) bool {
	const startUp = 60_000 // ms of uptime; the time of a date is far greater
	switch {
	case !r.jvm.Legacy:
		return first.ID == 0
	case first.generations && first.old.Before == 0:
		return true
	case first.hasSpaces && !first.generations:
		return first.Survivor.Before == 0 && first.old.Before <= first.Eden.Before
	}
	return first.Start < startUp && first.Heap.After <= first.Heap.Before/2
}

// inferRegionSize compares the bytes that pauses freed with the regions that they freed, for a log
// that has lost its header.
func (r *run) inferRegionSize() units.Bytes {
	var sizes []float64
	for p := range r.entries.all() {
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

func (p *entry) allocatedSince(previous *gclog.Pause, first bool) units.Bytes {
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

func (p *entry) deriveCopied(previous *gclog.Pause) {
	if p.Evacuates() && p.plabLines == plabLinesPerPause {
		p.Basis = gclog.Exact
		return
	}
	if p.Evacuates() && p.generations {
		p.Basis, p.Survived, p.Promoted = gclog.Exact, p.Survivor.After, max(0, p.old.After-p.old.Before)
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
func overflowed(p *gclog.Pause, generational bool) bool {
	const nearlyFull = 0.97 // the rest goes to the ends of buffers
	limit := p.SurvivorLimit
	if limit == 0 {
		limit = 2 * p.DesiredSurvivors // G1 on JDK 7 and 8 prints no limit; TargetSurvivorRatio is 50
	}
	full := float64(p.Survived) >= nearlyFull*float64(limit)
	if generational {
		return full
	}
	return p.Survivor.After >= limit && (full || p.Kind == sim.Mixed || p.Promoted > p.Tenurable())
}
