package hotspot

import (
	"github.com/regionsim/regionsim/internal/base/lazy"
	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// What is particular to Serial and Parallel, whose heaps are two generations.

// space is "before(capacity)->after(capacity)". Up to JDK 11 a log leaves out the first capacity, and
// eden and the survivor space.
const space = size + `(?:\(\w+\))?->` + size + `\(` + size + `\)`

var (
	youngLine = lazy.Regexp(`^\w+: ` + space + `(?: eden: ` + space + ` from: ` + space + `)?`)
	oldLine   = lazy.Regexp(`^\w+: ` + space)
)

func sizes(m []string) gclog.Change { return gclog.Change{Before: sizeOf(m[0]), After: sizeOf(m[1])} }

func (p *entry) setYoungGeneration(m []string) {
	p.young, p.youngSize, p.hasSpaces = sizes(m[1:]), sizeOf(m[3]), true
	if m[4] != "" {
		p.Eden, p.EdenTarget = sizes(m[4:]), sizeOf(m[6])
		p.Survivor, p.SurvivorLimit = sizes(m[7:]), sizeOf(m[9])
	}
}

// setOldGeneration follows the young one's line. Their sizes add up to the heap's, to the KiB.
func (p *entry) setOldGeneration(m []string) {
	p.old, p.generations = sizes(m[1:]), p.hasSpaces
	p.Committed = p.youngSize + sizeOf(m[3])
}

// joinToFull deals with a young pause and a full collection that share one stop of the world. It
// reports whether that has taken care of the pause that just ended.
//
// Before JDK 25, Serial logs a young pause even when it gives up at once for a full collection. That is no
// young pause, and its time goes to the full one. In JDK 11 the full collection also ends first,
// and the young pause's line covers both. Parallel does neither.
func (p *Parser) joinToFull(pause entry) bool {
	last := p.last()
	if !p.generational() || p.collector() == gclog.Parallel || last == nil || p.restarted {
		return false
	}
	switch next := p.jvm.Legacy || last.ID == pause.ID-1; {
	case pause.Kind == sim.Full && last.Kind == sim.Young && next && last.gaveUpFor(&pause):
		pause.absorb(last)
		*last = pause
		return true
	case pause.Kind == sim.Young && last.Kind == sim.Full && last.ID == pause.ID+1 && pause.Duration >= last.Duration:
		p.unnest(pause)
		return true
	}
	return false
}

// unnest puts a young pause before the full collection that ran inside it.
func (p *Parser) unnest(young entry) {
	full := p.last()
	young.Duration -= full.Duration
	young.Heap.After = full.Heap.Before
	if young.generations { // they were printed after the full collection
		full.Heap.After = young.young.After + young.old.After
	}
	young.hasSpaces, young.generations = false, false
	if young.gaveUpFor(full) {
		full.absorb(&young)
		return
	}
	second := *full
	second.Start = young.Start + young.Duration
	*full = young
	p.add(second)
}

// gaveUpFor reports whether a young pause did nothing before a full collection. In a log without
// details, one in which everything survived also leaves the heap as it was. But it takes time to
// copy all of eden, and giving up takes next to none.
func (p *entry) gaveUpFor(full *entry) bool {
	const briefShare = 10 // of the full collection's time
	unchanged := !p.hasSpaces && !p.EvacuationFailed && p.Ages == nil && p.Heap.After == p.Heap.Before
	return unchanged && full.Heap.Before == p.Heap.After && (full.hasSpaces || p.Duration < full.Duration/briefShare)
}

func (p *entry) absorb(young *entry) {
	p.ID, p.Start = young.ID, young.Start
	p.Duration += young.Duration
}

// splitGenerations makes a pause say what G1's would. It works out eden and the survivor space where
// only their sum is logged, but for their sizes: EdenTarget holds both until [splitYoungSizes].
func (p *entry) splitGenerations(previous *entry) {
	if p.hasSpaces = p.generations; !p.hasSpaces {
		return
	}
	p.Heap = gclog.Change{Before: p.young.Before + p.old.Before, After: p.young.After + p.old.After}
	if p.EdenTarget > 0 {
		return
	}
	p.EdenTarget = p.youngSize
	p.Survivor.Before = min(previous.Survivor.After, p.young.Before)
	p.Eden.Before = p.young.Before - p.Survivor.Before
	if p.Kind == sim.Young && !p.EvacuationFailed {
		p.Survivor.After = p.young.After
	} else {
		p.Eden.After = p.young.After
	}
}

// The sizes of spaces are multiples of these (GenGrain, and Parallel's space alignment).
const (
	serialGrain   = 64 * units.KiB
	parallelGrain = 512 * units.KiB
)

// splitYoungSizes tells the size of eden from that of the survivor space, where a log gives their sum.
// An allocation fails when eden is full, so the next pause shows its size. A large array may fail
// earlier; but Serial always splits the same sum alike, so there the fullest eden counts.
func splitYoungSizes(pauses []gclog.Pause, collector *gclog.Collector) {
	serial, grain := collector == gclog.Serial, parallelGrain
	if serial {
		grain = serialGrain
	}
	edenAfter := func(i int) units.Bytes {
		if i+1 == len(pauses) || !pauses[i+1].Follows || pauses[i+1].Trigger() > gclog.ByAllocation {
			return 0
		}
		return pauses[i+1].Eden.Before.AlignUp(grain)
	}
	fullest := map[units.Bytes]units.Bytes{}
	for i := range pauses {
		if sum := pauses[i].EdenTarget; serial {
			fullest[sum] = max(fullest[sum], edenAfter(i))
		}
	}
	var survivors units.Bytes // as last seen, for a pause whose next eden did not fill
	for i := range pauses {
		p := &pauses[i]
		sum := p.EdenTarget
		if sum == 0 || p.SurvivorLimit > 0 {
			continue
		}
		if eden := max(fullest[sum], edenAfter(i)); sum/3 <= eden && eden < sum {
			survivors = sum - eden
		}
		p.SurvivorLimit = min(max(survivors, p.Survivor.After.AlignUp(grain)), sum)
		p.EdenTarget = sum - p.SurvivorLimit
	}
}

// shiftThresholds gives each young pause the tenuring threshold that it went by. These collectors
// log the one that they have chosen for the next.
func shiftThresholds(pauses []gclog.Pause) {
	first := true
	var chosen region.Age
	for i := range pauses {
		p := &pauses[i]
		if p.DesiredSurvivors == 0 {
			continue
		}
		if first {
			chosen, first = p.MaxThreshold, false
		}
		p.Threshold, chosen = chosen, p.Threshold
	}
}
