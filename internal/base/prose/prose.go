// Package prose spells counts, shares and times for sentences that people read.
package prose

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/regionsim/regionsim/units"
)

// Number spells n with a comma between thousands.
func Number[T int | int64](n T) string {
	text := strconv.FormatInt(int64(n), 10)
	for i := len(text) - 3; i > 0 && text[i-1] != '-'; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return text
}

// Count spells a number of things whose plural ends in s: "1 region", "1,024 regions".
func Count[T int | int64](n T, noun string) string {
	return Number(n) + " " + Plural(n, noun, noun+"s")
}

// Plural returns one when n is 1, and many otherwise.
func Plural[T int | int64](n T, one, many string) string {
	if n == 1 {
		return one
	}
	return many
}

// Percent spells a share from 0 to 1. It never rounds a part to nothing or to the whole.
func Percent(share float64) string {
	switch percent := 100 * share; {
	case percent > 0 && percent < 0.05:
		return "under 0.1%"
	case percent >= 99.95 && percent < 100:
		return "over 99.9%"
	case percent > 0 && percent < 9.95, percent > 99 && percent < 100:
		return strings.TrimSuffix(fmt.Sprintf("%.1f", percent), ".0") + "%"
	default:
		return fmt.Sprintf("%.0f%%", percent)
	}
}

// Duration spells a time to about three digits: "0.52 ms", "12.3 ms", "6.10 s".
func Duration(ms units.Millis) string {
	value, unit := float64(ms), "ms"
	if value >= 999.5 {
		value, unit = value/1000, "s"
	}
	decimals := 0
	switch {
	case value == 0:
	case value < 9.995:
		decimals = 2
	case value < 99.95:
		decimals = 1
	}
	return fmt.Sprintf("%.*f %s", decimals, value, unit)
}

// Capital returns text with its first letter in upper case.
func Capital(text string) string {
	_, size := utf8.DecodeRuneInString(text)
	return strings.ToUpper(text[:size]) + text[size:]
}

// List joins items as "a, b and c".
func List(items []string) string { return join(items, " and ") }

// Alternatives joins items as "a, b or c".
func Alternatives(items []string) string { return join(items, " or ") }

func join(items []string, last string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + last + items[len(items)-1]
}

// Wrap breaks text into lines of at most width columns, each ending in a newline. The first line
// starts with lead, and the others with as many spaces.
func Wrap(lead, text string, width int) string {
	var out strings.Builder
	line := lead
	for i, word := range strings.Fields(text) {
		switch {
		case i == 0:
		case len(line)+1+len(word) > width:
			out.WriteString(line + "\n")
			line = strings.Repeat(" ", len(lead))
		default:
			line += " "
		}
		line += word
	}
	return out.String() + line + "\n"
}
