package experiment

import (
	"cmp"
	"errors"
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/units"
)

// The sizes that stand for a range of heaps. More of them narrow a comparison's interval, and take longer.
const (
	leastHeapSizes = 9
	widestHeapStep = 1.1 // the ratio of one size to the one before
)

// ParseHeapRange reads "A..B", of two sizes or two multiples, as sizes that rise from A to B by one factor.
// With a step, as in "2x..4x:0.5x", it is a range like any other.
func ParseHeapRange(text string) (Axis, error) {
	match := rangePattern().FindStringSubmatch(strings.ToLower(strings.TrimSpace(text)))
	if match == nil {
		return Axis{}, badInput("--heap %.80q: write a range like 2x..4x or 64m..256m, or list sizes with --vary %s",
			text, HeapKey)
	}
	// The first size is as good a step as any for checking the ends.
	s, err := parseSpan(match[1], match[4], cmp.Or(match[7], match[1]))
	switch {
	case s.first.value != nil && (s.first.value.Sign() <= 0 || s.first.unit == plain):
		err = errors.New("a range starts above 0 and has units, like 2x..4x or 64m..256m")
	case err == nil && match[7] == "":
		return Axis{HeapKey, s.geometric()}, nil
	case err == nil:
		err = checkRuns(s.count())
	}
	if err != nil {
		return Axis{}, badInput("--heap %.80s: %w", text, err)
	}
	return Axis{HeapKey, s.appendTo(nil)}, nil
}

// geometric returns the ends of a span, and between them values that rise by one factor. Those are rounded
// to be easy to read, so a narrow span has fewer.
func (s span) geometric() []string {
	first, _ := s.first.value.Float64()
	last, _ := s.last.value.Float64()
	steps := max(leastHeapSizes-1, math.Ceil(math.Log(last/first)/math.Log(widestHeapStep)))
	values := []string{s.first.String()}
	for i := 1.0; i < steps; i++ {
		at := first * math.Pow(last/first, i/steps)
		rounded := quantity{big.NewRat(int64(math.Round(100*min(at, maxMultiple))), 100), Multiple}
		if s.first.unit == Size {
			grain := math.Exp2(math.Floor(math.Log2(at)) - 6) // under 2% of the size
			if at >= float64(32*units.MiB) {
				grain = max(grain, float64(units.MiB))
			}
			rounded = quantity{big.NewRat(int64(math.Round(at/grain)*grain), 1), Size}
		}
		if rounded.value.Cmp(s.first.value) > 0 && rounded.value.Cmp(s.last.value) < 0 {
			values = append(values, rounded.String())
		}
	}
	return slices.Compact(append(values, s.last.String()))
}
