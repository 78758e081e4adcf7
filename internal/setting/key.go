package setting

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/regionsim/regionsim/internal/base/prose"
)

// maxNumber keeps sums and products of weights and shapes finite.
const maxNumber = 1e30

// Key is the dotted path of a value in a nested description, such as a workload's "phases.0.allocate".
type Key string

// In returns the key of a field.
func (k Key) In(field string) Key { return Key(strings.TrimPrefix(string(k)+"."+field, ".")) }

// Item returns the key of a list's item.
func (k Key) Item(i int) Key { return k.In(strconv.Itoa(i)) }

// Errorf returns a [*Error].
func (k Key) Errorf(format string, args ...any) error {
	return &Error{Key: string(k), Problem: fmt.Sprintf(format, args...)}
}

// Within checks that a whole number is from least to most.
func (k Key) Within(value, least, most int64) error {
	switch {
	case value < least:
		return k.Errorf("must be at least %d, not %d", least, value)
	case value > most:
		return k.Errorf("%d is past the limit of %d", value, most)
	}
	return nil
}

// Index checks that a number picks one of count things, from 0.
func (k Key) Index(index, count int) error { return k.Within(int64(index), 0, int64(count)-1) }

// Positive checks that a number is above zero and finite.
func (k Key) Positive(value float64) error {
	if value == 0 {
		return k.Errorf("needs a value above zero")
	}
	return k.Weight(value)
}

// Weight checks that a number is finite and not negative.
func (k Key) Weight(value float64) error {
	if value >= 0 && value <= maxNumber {
		return nil
	}
	return k.Errorf("%v is not a number from 0 to %g", value, maxNumber)
}

// Word checks that a word, in any letter case, is empty or one of the choices, and returns it in
// lower case. What says what the choices are, such as "a collection".
func Word[T ~string](k Key, what string, word T, choices ...T) (T, error) {
	lower := T(strings.ToLower(string(word)))
	if lower == "" || slices.Contains(choices, lower) {
		return lower, nil
	}
	var names []string
	for _, choice := range choices {
		names = append(names, string(choice))
	}
	return "", k.Errorf("%.40q is not %s; write %s", word, what, prose.Alternatives(names))
}

// OneOf returns which of some exclusive fields is set, or "" if none is.
func (k Key) OneOf(what string, isSet map[string]bool) (string, error) {
	set := slices.DeleteFunc(slices.Sorted(maps.Keys(isSet)), func(field string) bool { return !isSet[field] })
	if len(set) > 1 {
		return "", k.Errorf("has both %s and %s, but can be only one %s", set[0], set[1], what)
	}
	return strings.Join(set, ""), nil
}

// Or returns an optional value, or else its default.
func Or[T any](value *T, otherwise T) T {
	if value == nil {
		return otherwise
	}
	return *value
}
