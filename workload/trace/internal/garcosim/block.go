package garcosim

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/regionsim/regionsim/internal/base/textio"
)

// parseBlock is the fast tokeniser. It takes the lines that tools write, and leaves any other to
// [parser.parseLine].
func (p *parser) parseBlock(ops []op, block []byte, line int) ([]op, error) {
	const usualLine = 22 // bytes for each op
	for ops = slices.Grow(ops, len(block)/usualLine); len(block) > 0; line++ {
		code := opcode(block[0])
		seen, length := p.scanAttributes(block)
		if length > 0 && required[code]&^seen == known && code != opStoreStatic &&
			code != opLock && p.values[keyThread] < ownThreads {
			if code.changesGraph() {
				ops = p.emit(ops, code, int32(p.values[keyThread]), line)
			}
			block = block[length:]
			continue
		}
		var text []byte
		var err error
		text, block, _ = bytes.Cut(block, []byte("\n"))
		if ops, err = p.parseLine(ops, text, line); err != nil {
			return ops, &textio.Error{File: p.file, Line: line, Err: err}
		}
	}
	return ops, nil
}

// scanAttributes reads the attributes after the block's first character, if they are known keys
// with plain numbers, one space apart. It returns the line's length, or zero when it gives up.
func (p *parser) scanAttributes(block []byte) (seen keySet, length int) {
	const lookahead = 2 + 8 + 8 + 2 // a space, a key, two words of digits, a line end
	if required[block[0]] == 0 {
		return 0, 0
	}
	for i := 1; i+lookahead <= len(block); {
		text := (*[lookahead]byte)(block[i:])
		switch {
		case text[0] == ' ':
		case text[0] == '\n':
			return seen, i + 1
		case text[0] == '\r' && text[1] == '\n':
			return seen, i + 2
		default:
			return 0, 0
		}
		k, value, digits := keyOf[text[1]], uint64(text[2]-'0'), 1
		if k == keyUnknown || value > 9 {
			return 0, 0
		}
		if text[3] >= '0' { // half of all numbers have one digit
			if value, digits = leadingNumber(binary.LittleEndian.Uint64(text[2:])); digits == 8 {
				low, more := leadingNumber(binary.LittleEndian.Uint64(text[10:]))
				value, digits = value*powersOfTen[more]+low, 8+more
			}
		}
		p.values[k%16], seen = int64(value), seen|1<<(k%16)
		i += 2 + digits
	}
	return 0, 0
}

var powersOfTen = [...]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8}

// leadingNumber reads the digits that eight characters start with, all at once: a loop would
// mispredict a branch on most numbers.
func leadingNumber(word uint64) (value uint64, digits int) {
	const ones = 0x0101010101010101
	word ^= '0' * ones
	digits = bits.TrailingZeros64((word+0x76*ones|word)&(0x80*ones)) / 8
	word <<= uint(64 - 8*digits)
	word = word * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	word = word * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return word * (10000<<32 + 1) >> 32, digits
}
