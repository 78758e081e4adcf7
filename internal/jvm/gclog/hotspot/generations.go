package hotspot

import (
	"github.com/regionsim/regionsim/internal/base/lazy"
	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/sim"
)

// What is particular to Serial and Parallel, whose heaps are two generations.

// space is "before(capacity)->after(capacity)". JDK 11 leaves out the first capacity, and eden and
// the survivor space.
const space = size + `(?:\(\w+\))?->` + size + `\(` + size + `\)`

var (
	youngLine = lazy.Regexp(`^\w+: ` + space + `(?: eden: ` + space + ` from: ` + space + `)?`)
	oldLine   = lazy.Regexp(`^\w+: ` + space)
)

func sizes(m []string) gclog.Change { return gclog.Change{Before: sizeOf(m[0]), After: sizeOf(m[1])} }

func (p *entry) setYoungGeneration(m []string) {
	p.young, p.hasSpaces = sizes(m[1:]), true
	if m[4] != "" {
		p.Eden, p.EdenTarget = sizes(m[4:]), sizeOf(m[6])
		p.Survivor, p.SurvivorLimit = sizes(m[7:]), sizeOf(m[9])
	}
}

func (p *entry) setOldGeneration(m []string) { p.old, p.generations = sizes(m[1:]), true }

// joinToFull deals with a young pause and a full collection that share one stop of the world. It
// reports whether that has taken care of the pause that just ended.
//
// Before JDK 25, Serial logs a young pause even when it gives up at once for a full collection. That is no
// young pause, and its time goes to the full one. In JDK 11 the full collection also ends first,
// and the young pause's line covers both.
func (p *Parser) joinToFull(pause entry) bool {
	last := p.last()
	switch {
	case !p.generational() || last == nil || p.restarted:
		return false
	case pause.Kind == sim.Full && last.Kind == sim.Young && last.ID == pause.ID-1 && last.gaveUp():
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
	young.hasSpaces, young.generations = false, false // they were printed after the full collection
	if young.gaveUp() {
		full.absorb(&young)
		return
	}
	second := *full
	second.Start = young.Start + young.Duration
	*full = young
	p.add(second)
}

func (p *entry) gaveUp() bool {
	return !p.hasSpaces && !p.EvacuationFailed && p.Ages == nil && p.Heap.After == p.Heap.Before
}

func (p *entry) absorb(young *entry) {
	p.ID, p.Start = young.ID, young.Start
	p.Duration += young.Duration
}

// deriveGenerations makes the pauses say what G1's would.
func (r *run) deriveGenerations() {
	var previous entry
	for i := range r.entries {
		p := &r.entries[i]
		p.generations = p.generations && p.hasSpaces
		p.hasSpaces = p.generations
		if p.generations {
			p.Heap = gclog.Change{Before: p.young.Before + p.old.Before, After: p.young.After + p.old.After}
			p.splitYoung(&previous)
		}
		previous = *p
	}
	r.shiftThresholds()
}

// splitYoung works out eden and the survivor space where only their sum is logged.
func (p *entry) splitYoung(previous *entry) {
	if p.EdenTarget > 0 {
		return
	}
	p.Survivor.Before = min(previous.Survivor.After, p.young.Before)
	p.Eden.Before = p.young.Before - p.Survivor.Before
	if p.Kind == sim.Young && !p.EvacuationFailed {
		p.Survivor.After = p.young.After
	}
}

// shiftThresholds gives each young pause the tenuring threshold that it went by. These collectors
// log the one that they have chosen for the next.
func (r *run) shiftThresholds() {
	var chooser *gclog.Pause
	for i := range r.entries {
		p := &r.entries[i]
		if p.DesiredSurvivors == 0 {
			continue
		}
		logged := p.Pause
		p.Threshold = p.MaxThreshold
		if chooser != nil {
			p.Threshold = chooser.Threshold
		}
		chooser = &logged
	}
}
