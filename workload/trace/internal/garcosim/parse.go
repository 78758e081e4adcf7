package garcosim

import (
	"bytes"
	"errors"
	"fmt"
	"math/bits"
	"strconv"
	"strings"
	"unicode"

	"github.com/regionsim/regionsim/heap"
)

// opcode is the first character of a line.
type opcode byte

const (
	opAllocate    opcode = 'a'
	opAddRoot     opcode = '+'
	opRemoveRoot  opcode = '-'
	opStore       opcode = 'w'
	opStoreStatic opcode = 'c'
	opLock        opcode = 'x'
	opRead        opcode = 'r'
	opStoreValue  opcode = 's'
	// opUnknownKey is ours: it reports an attribute that was skipped.
	opUnknownKey opcode = '?'
)

// id is the trace's number for an object. Zero is null.
type id int64

// op is one line that changes the object graph.
type op struct {
	code   opcode
	thread int32
	line   int
	object id
	// x and y are S and N in a, P and # in w, C and the field in c; x is L in x. A field that is
	// given by I is negative, to keep it apart from those given by F.
	x, y int64
}

// key is an attribute's letter, as an index into keyLetters.
type key uint8

const keyLetters = "?TOPCSN#FIVL"

const (
	keyUnknown key = iota
	keyThread
	keyObject
	keyHolder
	keyClass
	keySize
	keySlots
	keySlot
	keyOffset
	keyIndex
	_ // V: whether a field is volatile makes no difference here
	keyLock
)

var keyOf = func() (table [256]key) {
	for k, letter := range []byte(keyLetters) {
		table[letter] = key(k)
	}
	return table
}()

// keySet has one bit for each key.
type keySet uint16

// known is a bit that no line has, set in required for every operation.
const known keySet = 1 << 15

// required leaves out T, because a line without it goes on with the last thread.
var required = [256]keySet{
	opAllocate:    known | 1<<keyObject | 1<<keySize | 1<<keySlots,
	opAddRoot:     known | 1<<keyObject,
	opRemoveRoot:  known | 1<<keyObject,
	opStore:       known | 1<<keyHolder | 1<<keySlot | 1<<keyObject,
	opStoreStatic: known | 1<<keyClass | 1<<keyObject,
	opLock:        known | 1<<keyLock,
	opRead:        known,
	opStoreValue:  known,
}

// Thread numbers below ownThreads are kept, so that T3 is the heap's thread 3. Larger ones are
// given the threads from there up, in order of appearance.
const ownThreads = heap.MaxThreads / 2

// parser turns lines into ops.
type parser struct {
	file    string
	values  [16]int64 // by key; T stays from one line to the next
	threads map[int64]int32
}

// parseLine is the plain parser. It takes every spelling and explains every refusal.
func (p *parser) parseLine(ops []op, text []byte, line int) ([]op, error) {
	text = bytes.TrimSpace(text)
	if len(text) == 0 || text[0] == '%' {
		return ops, nil
	}
	code, seen := opcode(0), keySet(0)
	for field := range bytes.FieldsSeq(text) {
		if code == 0 {
			code = opcode(unicode.ToLower(rune(field[0])))
			if len(field) > 1 || required[code] == 0 {
				return ops, fmt.Errorf("%.20q is not an operation; "+
					"a line starts with one of a + - w c r s x, or %% for a comment", field)
			}
			continue
		}
		k, value, err := parseAttribute(field)
		if err != nil {
			return ops, err
		}
		p.values[k], seen = value, seen|1<<k
	}
	if err := p.check(code, seen); err != nil {
		return ops, err
	}
	thread, err := p.thread()
	if err != nil {
		return ops, err
	}
	if seen&(1<<keyUnknown) != 0 {
		ops = append(ops, op{code: opUnknownKey, line: line})
	}
	if code == opStoreStatic && seen&(1<<keyOffset) == 0 {
		p.values[keyOffset] = -1 - p.values[keyIndex]
	}
	if code.changesGraph() {
		ops = p.emit(ops, code, thread, line)
	}
	return ops, nil
}

func parseAttribute(field []byte) (key, int64, error) {
	letter := unicode.ToUpper(rune(field[0]))
	value, err := strconv.ParseInt(string(field[1:]), 10, 64)
	switch {
	case errors.Is(err, strconv.ErrRange):
		return 0, 0, fmt.Errorf("%.30q is too large; a number has at most 63 bits", field)
	case err != nil, letter != '#' && (letter < 'A' || letter > 'Z'):
		return 0, 0, fmt.Errorf("%.30q is not a letter followed by a whole number; the line is torn or cut off", field)
	case value < 0:
		return 0, 0, fmt.Errorf("%.30q is negative", field)
	case letter == 'R':
		return 0, 0, fmt.Errorf("%.30q is a numbered root slot, from a dialect older than version 3, "+
			"which is not supported", field)
	}
	return keyOf[letter], value, nil
}

func (p *parser) check(code opcode, seen keySet) error {
	missing := required[code] &^ known &^ seen
	if code == opStoreStatic && seen&(1<<keyOffset|1<<keyIndex) == 0 {
		missing |= 1 << keyOffset
	}
	var letters []string
	for ; missing != 0; missing &= missing - 1 {
		letters = append(letters, string(keyLetters[bits.TrailingZeros16(uint16(missing))]))
	}
	switch {
	case letters != nil:
		return fmt.Errorf("operation %q lacks %s; the line is torn or cut off", code, strings.Join(letters, " and "))
	case code == opLock && p.values[keyLock] > 1:
		return fmt.Errorf("the lock's L%d is neither L1, which opens a lock, nor L0, which closes one",
			p.values[keyLock])
	}
	return nil
}

func (p *parser) thread() (int32, error) {
	number := p.values[keyThread]
	if number < ownThreads {
		return int32(number), nil
	}
	thread, ok := p.threads[number]
	if !ok {
		thread = int32(ownThreads + len(p.threads))
		if heap.Thread(thread) == keeper {
			return 0,
				fmt.Errorf("more than the limit of %d threads are numbered from %d up", len(p.threads), ownThreads)
		}
		p.threads[number] = thread
	}
	return thread, nil
}

// operands says which attributes become an op's x and y.
var operands = [256][2]key{
	opAllocate:    {keySize, keySlots},
	opStore:       {keyHolder, keySlot},
	opStoreStatic: {keyClass, keyOffset},
	opLock:        {keyLock},
}

// emit appends the op that a checked line's values make.
func (p *parser) emit(ops []op, code opcode, thread int32, line int) []op {
	// Filling the op in place is measurably faster than building it and copying it there.
	ops = append(ops, op{})
	o, keys := &ops[len(ops)-1], operands[code]
	o.code, o.thread, o.line, o.object = code, thread, line, id(p.values[keyObject])
	o.x, o.y = p.values[keys[0]%16], p.values[keys[1]%16]
	return ops
}

// changesGraph is false for the reads and primitive stores that make up most of a trace.
func (c opcode) changesGraph() bool { return c != opRead && c != opStoreValue }
