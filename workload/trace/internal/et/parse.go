package et

import (
	"bytes"
	"hash/crc32"
	"math/bits"
)

// id is the trace's number for an object or a thread. Object 0 is null, or the holder of a static field.
type id uint64

type kind uint8

const (
	skipped kind = iota // well formed, but it does not change the heap
	torn
	newObject
	newArray
	update
	death
)

// record is one line.
type record struct {
	kind kind
	line int
	// object is what was allocated, died or was written to.
	object, thread id

	size, length uint64
	class        uint64
	// primitive is set for an array that is known to hold no references.
	primitive bool

	// value and field are in the order of ET1 and ET3. Where no field is given, old is the value replaced.
	value, field, old uint64
	noField           bool
}

// maxFields is the most that any record has: QTR-tool's "A".
const maxFields = 7

// classField is where an allocation has its class: a number, or in ET1 a descriptor.
const classField = 2

// fields is a line after its letter.
type fields struct {
	count      int
	numbers    [maxFields]uint64
	descriptor []byte
}

// parser turns lines into records.
type parser struct {
	et1 bool
}

func (p parser) parseBlock(records []record, block []byte, line int) ([]record, error) {
	for text := range bytes.Lines(block) {
		if r := p.parseLine(text); r.kind != skipped {
			r.line = line
			records = append(records, r)
		}
		line++
	}
	return records, nil
}

func (p parser) parseLine(text []byte) record {
	text = bytes.TrimSpace(text)
	if len(text) == 0 || text[0] == '#' {
		return record{}
	}
	letter := text[0] &^ ('a' - 'A')
	var f fields
	switch {
	case !p.split(letter, text[1:], &f):
		return record{kind: torn}
	case p.et1:
		return recordET1(letter, &f)
	}
	return recordET3(letter, &f)
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' }

// split reads the fields of a line, and reports whether they are all that they should be.
func (p parser) split(letter byte, text []byte, f *fields) (ok bool) {
	for ; len(text) > 0; f.count++ {
		if !isSpace(text[0]) || f.count == maxFields {
			return false
		}
		start := 1
		for isSpace(text[start]) { // the line is trimmed, so it ends in something else
			start++
		}
		end := start
		for end < len(text) && !isSpace(text[end]) {
			end++
		}
		if p.et1 && f.count == classField && bytes.IndexByte([]byte("NAIPV"), letter) >= 0 {
			f.descriptor = text[start:end]
		} else if f.numbers[f.count], ok = p.number(text[start:end]); !ok {
			return false
		}
		text = text[end:]
	}
	return true
}

// number reads decimal, or in ET1 hexadecimal with or without 0x.
func (p parser) number(text []byte) (value uint64, ok bool) {
	base := uint64(10)
	if p.et1 {
		base = 16
		if len(text) > 2 && text[0] == '0' && text[1]|0x20 == 'x' {
			text = text[2:]
		}
	}
	for _, c := range text {
		digit := uint64(c - '0')
		if digit > 9 {
			digit = uint64(c|0x20-'a') + 10
		}
		overflow, shifted := bits.Mul64(value, base)
		if value = shifted + digit; digit >= base || overflow != 0 || value < shifted {
			return 0, false
		}
	}
	return value, true
}

func recordET1(letter byte, f *fields) record {
	n := &f.numbers
	switch {
	case f.descriptor != nil && (f.count == 5 || f.count == 6):
		class := uint64(crc32.ChecksumIEEE(f.descriptor))
		r := record{kind: newObject, object: id(n[0]), size: n[1], class: class, thread: id(n[f.count-1])}
		if letter == 'A' || f.descriptor[0] == '[' {
			r.kind, r.primitive = newArray, len(f.descriptor) == 2 && f.descriptor[0] == '['
			r.length = r.size / referenceSize // the oldest traces do not say
			if f.count == 6 {
				r.length = n[4]
			}
		}
		return r
	case letter == 'U' && f.count == 4:
		return record{kind: update, old: n[0], object: id(n[1]), value: n[2], noField: true}
	case letter == 'U' && f.count == 5:
		return record{kind: update, object: id(n[1]), value: n[2], field: n[3]}
	case letter == 'D' && (f.count == 1 || f.count == 2):
		return record{kind: death, object: id(n[0])}
	case letter == 'R' && f.count == 2, letter == 'C' && f.count == 5,
		(letter == 'M' || letter == 'E') && f.count == 3,
		(letter == 'X' || letter == 'T' || letter == 'H') && f.count == 4:
		return record{}
	}
	return record{kind: torn}
}

// recordET3 serves ET2 and QTR-tool too. ET2 has a store's value and field the other way round.
func recordET3(letter byte, f *fields) record {
	n := &f.numbers
	switch {
	case letter == 'N' && f.count == 6:
		return record{kind: newObject, object: id(n[0]), size: n[1], class: n[classField], thread: id(n[5])}
	case letter == 'A' && f.count >= 6:
		return record{kind: newArray, object: id(n[0]), size: n[1], length: n[4], thread: id(n[5])}
	case letter == 'U' && f.count == 4:
		return record{kind: update, object: id(n[0]), value: n[1], field: n[2]}
	case letter == 'D' && f.count >= 1 && f.count <= 3:
		return record{kind: death, object: id(n[0])}
	case (letter == 'M' || letter == 'W') && f.count == 3, letter == 'E' && f.count == 2:
		return record{}
	}
	return record{kind: torn}
}
