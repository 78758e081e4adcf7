package holders

import (
	"encoding/binary"
	"errors"
)

// The entries of the agent's graph, and its mishaps, as in agent/graph.c.
const (
	classEntry = iota
	objectEntry
	survivorsEntry
	writeEntry
	walkedEntry
	abandonedEntry

	unreadable = 1
	noMemory   = 2
	unknownJVM = 3
)

var errDamaged = errors.New("the recorder's graph of pointers is damaged")

// Builder takes the agent's graph, one piece after another.
type Builder struct {
	sameTime Row
	// leastStructure is largeStructure in samples.
	leastStructure int
	graph          Graph
	forest         forest
	cards          cardSample
	// waiting has the live objects that a dead one referred to, by name, with its place in the forest.
	waiting map[uint64]int32
	walk    walk
}

// numbers reads variable-length numbers, and yields zeros once the text is damaged.
type numbers struct {
	text    []byte
	damaged bool
}

func (n *numbers) next() uint64 {
	value, length := binary.Uvarint(n.text)
	if length <= 0 {
		n.text, n.damaged = nil, true
		return 0
	}
	n.text = n.text[length:]
	return value
}

// small reads a row, a count or the number of an object.
func (n *numbers) small() int32 {
	value := n.next()
	if value >= 1<<31 {
		n.text, n.damaged = nil, true
		return 0
	}
	return int32(value)
}

// Read takes a piece of the graph that ends with a whole entry.
func (b *Builder) Read(piece []byte) error {
	for in := (numbers{text: piece}); len(in.text) > 0; {
		switch in.next() {
		case classEntry:
			b.graph.Classes = append(b.graph.Classes, readText(&in))
		case objectEntry:
			b.readObject(&in)
		case survivorsEntry:
			b.cards.readSurvivors(&in)
		case writeEntry:
			b.cards.write(in.next(), Row(in.small()), Row(in.small()))
		case walkedEntry:
			b.reduce()
		case abandonedEntry:
			b.abandon(in.next())
		default:
			return errDamaged
		}
		if in.damaged {
			return errDamaged
		}
	}
	return nil
}

func readText(in *numbers) string {
	var text []byte
	for length := in.small(); length > 0 && !in.damaged; length-- {
		text = append(text, byte(in.next()))
	}
	return string(text)
}

func (b *Builder) readObject(in *numbers) {
	w := &b.walk
	o := object{number: in.small(), born: Row(in.small())}
	lasted := Row(in.small())
	o.alive, o.last = lasted == 0, o.born+max(0, lasted-1)
	o.row, o.name, o.class = Row(in.small())-1, in.next(), Class(in.small())
	o.first = int32(len(w.targets))
	for count := in.small(); count > 0 && !in.damaged; count-- {
		w.targets = append(w.targets, in.small())
	}
	o.end = int32(len(w.targets))
	w.objects = append(w.objects, o)
	in.damaged = in.damaged || int(o.class) >= len(b.graph.Classes)
}

func (b *Builder) abandon(mishap uint64) {
	switch mishap {
	case unreadable:
		b.graph.Stopped = "the heap held an object that the recorder could not read"
	case noMemory:
		b.graph.Stopped = "the recorder ran out of memory"
	case unknownJVM:
		b.graph.Stopped = "the recorder does not know how this JVM lays out its heap"
	default:
		b.graph.Stopped = "the recorder lost track of the objects in a nearly full heap"
	}
}
