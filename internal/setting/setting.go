// Package setting checks settings and words the refusals, so that every package refuses alike.
//
// It stays outside internal/base because [sim.SettingError] names its [Error], so its path is part
// of the released API.
package setting

import (
	"cmp"
	"fmt"

	"github.com/regionsim/regionsim/units"
)

// Bounds for settings that have no natural one. They keep sums and products far from overflow.
const (
	MaxCount  = 1 << 30
	MaxMillis = 1_000_000
)

// Error reports a setting that is impossible, alone or beside another.
type Error struct {
	// Key is the setting's dotted path in a scenario file, such as "heap.size".
	Key string
	// Problem says what is wrong and, where there is one, the fix.
	Problem string
}

func (e *Error) Error() string { return e.Key + ": " + e.Problem }

// Checker keeps the first failure of a series of checks.
type Checker struct{ err error }

// Err returns the first failure, or nil.
func (c *Checker) Err() error { return c.err }

// That fails unless ok.
func (c *Checker) That(ok bool, key, format string, args ...any) {
	if !ok && c.err == nil {
		c.err = &Error{Key: key, Problem: fmt.Sprintf(format, args...)}
	}
}

// PowerOfTwo fails unless size is a power of two from low to high.
func (c *Checker) PowerOfTwo(key string, size, low, high units.Bytes) {
	c.That(size.IsPowerOfTwo() && size >= low && size <= high, key,
		"%v must be a power of two from %v to %v", size, low, high)
}

// FitsHeap fails unless a part of the heap, such as "an eden", is no larger than the whole.
func (c *Checker) FitsHeap(key, part string, size, heap units.Bytes) {
	c.That(size >= 0 && size <= heap, key, "%s of %v does not fit a heap of %v; lower it or raise heap.size",
		part, size, heap)
}

// Size fails for a size that is negative, or too large for any heap.
func (c *Checker) Size(key string, size units.Bytes) { Between(c, key, size, 0, 1024*units.TiB) }

// Between fails unless value is from low to high. NaN fails.
func Between[T cmp.Ordered](c *Checker, key string, value, low, high T) {
	if inRange := value >= low && value <= high; !inRange {
		c.OutOfRange(key, value, low, high)
	}
}

// NotAbove fails unless a value is from 0 to that of another key. It names both, since the user may
// have set only the other.
func NotAbove[T ~int | ~float64](c *Checker, key string, value T, limitKey string, limit T) {
	c.That(value <= limit, key, "%v is above %s, which is %v", value, limitKey, limit)
	Between(c, key, value, 0, limit)
}

// OutOfRange fails for a value that is not from low to high.
func (c *Checker) OutOfRange(key string, value, low, high any) {
	c.That(false, key, "%v is out of range; use %v to %v", value, low, high)
}
