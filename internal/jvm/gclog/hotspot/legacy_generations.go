package hotspot

import (
	"github.com/regionsim/regionsim/internal/base/lazy"
	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// In JDK 7 and 8, Serial and Parallel put a bracket for each generation that they collect inside the
// pause's own: "[GC [DefNew: 8K->1K(9K), 0.01 secs] 20K->14K(31K), 0.01 secs]".

// generation is what one such bracket says. Its size is zero if there was none.
type generation struct {
	gclog.Change
	size     units.Bytes
	duration units.Millis
}

var legacyGeneration = lazy.Regexp(`^(?:(defnew|psyounggen)|tenured|paroldgen|psoldgen).*?: ` + space +
	`(?:, ` + decimal + ` secs)?$`)

// readBracket takes the text of a bracket inside a pause.
func (s *legacyState) readBracket(text string) {
	m := matchIf(text, "k->", legacyGeneration)
	if m == nil {
		return
	}
	read := generation{sizes(m[2:]), sizeOf(m[4]), units.Millis(1000 * number(m[5]))}
	if m[1] != "" {
		s.young = read
	} else {
		s.old = read
	}
}

// addGenerational adds a pause of Serial or Parallel. The generation that has no bracket is the rest
// of the heap.
func (p *Parser) addGenerational(pause entry, young, old generation) {
	switch {
	case pause.Kind == sim.Young && old.size > 0:
		p.addYoungAndFull(pause, young, old)
		return
	case young.size > 0:
		pause.setGenerations(young.Change, young.size)
	case old.size > 0:
		pause.setGenerations(minus(pause.Heap, old.Change), pause.Committed-old.size)
	}
	if !p.joinToFull(pause) {
		p.add(pause)
	}
}

// addYoungAndFull splits Serial's one bracket for a young pause and the full collection that followed it.
// Later JDKs log them apart.
func (p *Parser) addYoungAndFull(pause entry, young, old generation) {
	full := entry{Pause: gclog.Pause{
		Kind: sim.Full, Cause: pause.Cause, Start: pause.Start, Timed: pause.Timed, Duration: pause.Duration,
		Heap: pause.Heap, Committed: pause.Committed,
	}}
	promoted := old.Before - (pause.Heap.Before - young.Before)
	gaveUp := young.After == young.Before && promoted <= roundingSlack && !pause.EvacuationFailed
	if young.size > 0 && !gaveUp {
		pause.Duration, pause.Heap.After = min(young.duration, pause.Duration), young.After+old.Before
		pause.setGenerations(young.Change, young.size)
		p.add(pause)
		full.Start += pause.Duration
		full.Duration -= pause.Duration
		full.Heap.Before = pause.Heap.After
	}
	full.setGenerations(minus(full.Heap, old.Change), full.Committed-old.size)
	p.add(full)
}

func (p *entry) setGenerations(young gclog.Change, youngSize units.Bytes) {
	p.young, p.youngSize, p.old = young, max(0, youngSize), minus(p.Heap, young)
	p.hasSpaces, p.generations = true, true
}

// minus never goes below zero, where rounding to KiB would take it.
func minus(whole, part gclog.Change) gclog.Change {
	return gclog.Change{Before: max(0, whole.Before-part.Before), After: max(0, whole.After-part.After)}
}
