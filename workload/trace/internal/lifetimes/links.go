package lifetimes

import (
	"slices"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/units"
)

const (
	// holderSize is the least that an object takes. A holder stands for objects whose bytes the samples have.
	holderSize units.Bytes = 16
	// onStackLife is the longest known life of a holder that a thread is taken to be working on. With more, objects
	// that lie deep in the heap would be copied as early as those on a stack.
	onStackLife = 5 * units.MiB / 2
	// untagged is for a sampled card, whose site is not known.
	untagged heap.Tag = -1
	// cardSlots is the references that a card has room for.
	cardSlots = 128
	// leastHumongous is half of G1's smallest region. From here on it matters whether an array has references.
	leastHumongous = 512 * units.KiB
)

// action is what an event does. Those of one row come in this order.
type action uint8

const (
	makeHolder action = iota
	makeChain         // in place of the row's plain allocation
	makeLink
	makeOwningLink
	endLink
)

// event is a step of a replay that goes beyond allocating cohorts.
type event struct {
	row    rowNumber
	action action
	// object and target count the holders, and after them the chains.
	object, slot, target int32
}

// links is a recording's pointers, as events in the order in which they happen.
type links struct {
	holders []heap.Holder
	objects int32
	events  []event
}

// linker turns the lines into events.
type linker struct {
	*Recording
	made    links
	rows    *clockMap
	chainOf []int32 // by row: its object plus one
	// owned is by object. The first holder to refer to one, among those with lower numbers, owns it.
	owned []bool
}

// link also moves the deaths of cohorts, since nothing dies before an object that refers to it.
func (r *Recording) link(lines *pointerLines) *links {
	count := len(lines.holders) + len(lines.cards)
	l := linker{Recording: r, rows: newClockMap(r.births, r.births), chainOf: make([]int32, len(r.cohorts))}
	l.owned = make([]bool, count+len(r.cohorts))
	l.made = links{holders: make([]heap.Holder, count), objects: int32(count), events: make([]event, 0, 2*lines.links)}
	known := knownLives(lines.holders)
	likely := r.likelyLives(lines.holders, known)
	r.outliveHolders(lines.holders, likely)
	for i, last := range likely {
		l.addHolder(int32(i), known[i], last, lines.holders)
	}
	for i, c := range lines.cards {
		l.addCard(int32(len(lines.holders)+i), c)
	}
	for row, s := range r.shapes {
		if s.slots > 0 && r.cohorts[row].Size >= leastHumongous {
			l.chain(rowNumber(row))
		}
	}
	l.made.events = sortEvents(l.made.events, len(r.cohorts))
	return &l.made
}

// sortEvents is a counting sort by row, as a comparison sort would take longer than the replay.
func sortEvents(events []event, rows int) []event {
	starts := make([]int32, rows+1)
	for _, e := range events {
		starts[e.row+1]++
	}
	for row := range rows {
		starts[row+1] += starts[row]
	}
	sorted := make([]event, len(events))
	for action := range endLink + 1 {
		for _, e := range events {
			if e.action == action {
				sorted[starts[e.row]] = e
				starts[e.row]++
			}
		}
	}
	return sorted
}

func (l *linker) add(e event) { l.made.events = append(l.made.events, e) }

func (l *linker) addHolder(number int32, known, last rowNumber, all []holderLine) {
	h, death := all[number], l.births[last+1]
	l.made.holders[number] = heap.Holder{
		Size: holderSize, Slots: len(h.holders) + len(h.rows), Death: death,
		Tag: heap.Tag(h.site),
	}
	if l.births[known+1]-l.births[h.born+1] <= onStackLife {
		l.made.holders[number].OnStack = l.births[known+1]
	}
	l.add(event{row: h.born, action: makeHolder, object: number})
	// The rows come first, as the objects that the holder stands for lie among them, and not before them all.
	for i, target := range h.holders {
		l.add(event{max(h.born, all[target].born), l.linkTo(number, target), number, int32(len(h.rows) + i), target})
	}
	for slot, row := range h.rows {
		chain := l.chain(row)
		l.add(event{max(h.born, row), l.linkTo(number, chain), number, int32(slot), chain})
	}
}

func (l *linker) linkTo(holder, target int32) action {
	if target <= holder || l.owned[target] {
		return makeLink
	}
	l.owned[target] = true
	return makeOwningLink
}

// addCard makes links that end when their targets die, as the program must have written over them by then. Only
// those stay that are part of a structure which dies with the card.
func (l *linker) addCard(number int32, c cardLine) {
	death, foundBy := l.deathOfCard(c), l.foundDeadBy(c.born)
	l.made.holders[number] = heap.Holder{
		Size: holderSize, Slots: min(len(c.rows), cardSlots), Death: death, Cards: c.rate, Tag: untagged,
	}
	l.add(event{row: c.born, action: makeHolder, object: number})
	for i, row := range c.rows {
		made, slot := max(c.born, row), int32(i%cardSlots)
		l.add(event{made, makeLink, number, slot, l.chain(row)})
		// The last row to be complete while the target lives. A pause in the next may find it dead.
		after := l.rows.rowOf(l.cohorts[row].Death-1) + 1
		end := max(made, rowNumber(after-2))
		overwritten := i+cardSlots < len(c.rows) && c.rows[i+cardSlots] <= end
		stays := l.cohorts[row].Death >= death && l.foundDeadBy(row) == foundBy
		if after < len(l.births) && !overwritten && !stays {
			l.add(event{row: end, action: endLink, object: number, slot: slot})
		}
	}
}

// deathOfCard is that of the row that it was born with, or of an earlier target that the same checkpoint found dead.
// The card lives at least until its last link is made.
func (l *linker) deathOfCard(c cardLine) units.Bytes {
	written := l.births[max(c.born, slices.Max(c.rows))+1]
	death, foundBy := max(written, l.cohorts[c.born].Death), l.foundDeadBy(c.born)
	for _, row := range c.rows {
		if other := l.cohorts[row].Death; other >= written && other < death && l.foundDeadBy(row) == foundBy {
			death = other
		}
	}
	return death
}

// foundDeadBy returns the number of the first checkpoint after a row's death, or -1 for a row that never dies.
func (l *linker) foundDeadBy(row rowNumber) int {
	if l.cohorts[row].Death == heap.Never {
		return -1
	}
	next, _ := slices.BinarySearch(l.checkpoints, rowNumber(l.rows.rowOf(l.cohorts[row].Death-1)+1))
	return next
}

// chain returns the object for a row that links lead to.
func (l *linker) chain(row rowNumber) int32 {
	if l.chainOf[row] == 0 {
		l.add(event{row: row, action: makeChain, object: l.made.objects})
		l.made.objects++
		l.chainOf[row] = l.made.objects
	}
	return l.chainOf[row] - 1
}
