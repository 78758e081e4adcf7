// Package units owns the quantities that every other package counts in: bytes, heap words and
// simulated milliseconds. It also reads and writes sizes the way a JVM's flags spell them.
package units

import (
	"fmt"
	"math/big"
	"regexp"
	"strconv"
	"strings"
)

// Bytes is a size, or a reading of the allocation clock.
type Bytes int64

// Words is a size in 8-byte heap words, HotSpot's unit for PLABs.
type Words int64

// Millis is simulated time in milliseconds.
type Millis float64

// All units are powers of 1024.
const (
	KiB Bytes = 1 << (10 * (iota + 1))
	MiB
	GiB
	TiB
)

// Word is the size of a heap word (HeapWordSize).
const Word Bytes = 8

const suffixes = "kmgt"

// Bytes converts w to bytes.
func (w Words) Bytes() Bytes { return Bytes(w) * Word }

// Words converts b to whole words, rounding down.
func (b Bytes) Words() Words { return Words(b / Word) }

// AlignUp rounds b up to a multiple of alignment, which must be a power of two.
func (b Bytes) AlignUp(alignment Bytes) Bytes { return (b + alignment - 1) &^ (alignment - 1) }

// AlignDown rounds down to a multiple of the alignment, which is a power of two.
func (b Bytes) AlignDown(alignment Bytes) Bytes { return b &^ (alignment - 1) }

// IsPowerOfTwo reports whether b is 1, 2, 4, and so on.
func (b Bytes) IsPowerOfTwo() bool { return b > 0 && b&(b-1) == 0 }

// String spells b exactly, as a JVM flag would: "64m", "1536k", "120". [ParseBytes] reads it back.
func (b Bytes) String() string {
	unit := 0
	for ; b != 0 && b%1024 == 0 && unit < len(suffixes); unit++ {
		b /= 1024
	}
	return strconv.FormatInt(int64(b), 10) + suffixes[max(0, unit-1):unit]
}

// Rounded spells b for prose, to about three digits: "120 B", "1.50 MiB", "256 MiB".
func (b Bytes) Rounded() string {
	value, unit := float64(b), 0
	for ; max(value, -value) >= 1024 && unit < len(suffixes); unit++ {
		value /= 1024
	}
	if unit == 0 {
		return fmt.Sprintf("%d B", int64(b))
	}
	decimals := 0
	switch magnitude := max(value, -value); {
	case magnitude == float64(int64(magnitude)):
	case magnitude < 10:
		decimals = 2
	case magnitude < 100:
		decimals = 1
	}
	return fmt.Sprintf("%.*f %siB", decimals, value, strings.ToUpper(suffixes[unit-1:unit]))
}

var sizePattern = regexp.MustCompile(`^(\d{1,30}(?:\.\d{1,30})?|\.\d{1,30})\s*(?:([kmgt])(?:i?b)?|b|bytes?)?$`)

// ParseBytes reads a size such as "64m", "64MiB", "64 MB", "1.5g" or "1048576", in any letter
// case. With a unit, a fraction of a byte is dropped.
func ParseBytes(text string) (Bytes, error) {
	text = strings.TrimSpace(text)
	match := sizePattern.FindStringSubmatch(strings.ToLower(text))
	switch {
	case match != nil:
	case strings.HasPrefix(text, "-"):
		return 0, fmt.Errorf("%.40q is not a size: it cannot be negative", text)
	case strings.Contains(text, ","):
		return 0, fmt.Errorf("%.40q is not a size: a comma is ambiguous; write 1.5g or 1500m", text)
	default:
		return 0, fmt.Errorf("%.40q is not a size; write it like 64m, 1.5g or 1048576", text)
	}
	value, _ := new(big.Rat).SetString(match[1])
	if match[2] != "" {
		value.Mul(value, big.NewRat(1<<(10*(1+strings.Index(suffixes, match[2]))), 1))
	} else if !value.IsInt() {
		return 0, fmt.Errorf("%.40q is not a whole number of bytes; add a unit, as in 1.5m", text)
	}
	whole := new(big.Int).Quo(value.Num(), value.Denom())
	if whole.BitLen() > 62 {
		return 0, fmt.Errorf("%.40q is too large for a size", text)
	}
	return Bytes(whole.Int64()), nil
}
