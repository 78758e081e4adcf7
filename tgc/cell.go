package tgc

import (
	"fmt"
	"math/bits"

	"github.com/regionsim/regionsim/units"
)

// formatBytes spells a size in five columns, never rounding up: "1.00k", "10.0m", "1023b", "    0".
func formatBytes(size units.Bytes) string {
	if size <= 0 {
		return "    0"
	}
	whole, rest, unit := int64(size), int64(0), 0
	for ; whole >= 1024; unit++ {
		whole, rest = whole/1024, whole%1024
	}
	suffix := "bkmgtpe"[unit]
	switch {
	case whole < 10:
		return fmt.Sprintf("%d.%02d%c", whole, rest*100/1024, suffix)
	case whole < 100:
		return fmt.Sprintf("%d.%d%c", whole, rest*10/1024, suffix)
	}
	return fmt.Sprintf("%4d%c", whole, suffix)
}

// formatDelta spells the change between two sizes in five columns, as a percentage of the larger.
// Growth is in parentheses, so halving is "   50" and doubling "( 50)".
func formatDelta(before, after units.Bytes) string {
	smaller, larger := uint64(max(0, min(before, after))), uint64(max(0, before, after))
	high, low := bits.Mul64(larger-smaller, 100)
	percent, _ := bits.Div64(high, low, max(1, larger))
	if before < after {
		return fmt.Sprintf("(%3d)", percent)
	}
	return fmt.Sprintf("%5d", percent)
}

// row returns a label and a cell for each item.
func row[T any](label string, items []T, cell func(T) string) Row {
	r := Row{Label: label, Cells: make([]string, len(items))}
	for i, item := range items {
		r.Cells[i] = cell(item)
	}
	return r
}
