package et

import "bytes"

// Version is a family of Elephant Tracks formats: 1, 2 or 3. QTR-tool writes version 3.
type Version int

// Dialect says how to read a trace.
type Dialect struct {
	Version Version
	// Guessed lets the rest of the trace overrule the choice between versions 2 and 3.
	Guessed bool
	// evidence is the stores that looked like version 3, less those that looked like version 2.
	evidence int
}

// Detect reports whether a text starts like an Elephant Tracks trace, and of which family: the one
// whose grammar fits more of its lines. The Version is zero when nothing tells them apart.
func Detect(head []byte) (dialect Dialect, ok bool) {
	var lines, fitOne, fitLater, fitEither int
	allocated := map[id]bool{}
	for text := range bytes.Lines(head) {
		if text = bytes.TrimSpace(text); len(text) == 0 || text[0] == '#' {
			continue
		}
		lines++
		one, later := parser{et1: true}.parseLine(text), parser{}.parseLine(text)
		switch {
		case later.kind == newObject || later.kind == newArray: // ET1 would take the class number for a descriptor
			allocated[later.object] = true
			fitLater++
		case one.kind == torn && later.kind == torn:
		case later.kind == torn:
			fitOne++
		case one.kind == torn:
			fitLater++
		default:
			fitEither++
		}
		if later.kind == update {
			dialect.weigh(&later, func(object id) bool { return allocated[object] })
		}
	}
	switch {
	case fitOne > fitLater:
		dialect = Dialect{Version: 1}
	case fitOne < fitLater:
		dialect.Guessed = true
		dialect.decide()
	default:
		dialect = Dialect{}
	}
	return dialect, lines > 0 && 2*(fitOne+fitLater+fitEither) >= lines
}

// leastHashCode tells an id, which in ET2 and ET3 is a 31-bit hash code, from a field's number.
const leastHashCode = 1 << 24

// weigh sees which of a store's two middle numbers is the object.
func (d *Dialect) weigh(store *record, allocated func(id) bool) {
	if store.value >= leastHashCode || allocated(id(store.value)) {
		d.evidence++
	}
	if store.field >= leastHashCode || allocated(id(store.field)) {
		d.evidence--
	}
	d.decide()
}

func (d *Dialect) decide() {
	d.Version = 3
	if d.evidence < 0 {
		d.Version = 2
	}
}
