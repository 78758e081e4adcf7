package collector

import (
	"cmp"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/internal/setting"
	"github.com/regionsim/regionsim/units"
)

// Setting is the one description of a key. Its range check, its JVM flags, its control on the
// page, its draws in property tests, what tune tries and its row in the manual all come from here. Its
// type and its default come from the config's field.
type Setting struct {
	// Key is the dotted path of yaml tags within the config, such as "plab.young_size".
	Key string
	// Help is a sentence or two that stand alone.
	Help string
	// Range is checked before a run. Limits that depend on another setting are the plan's to check.
	Range Range
	// Flags are the JVM flags that set it. Several collectors may name the same flag.
	Flags []Flag
	// Often and Seldom are values that property tests try half of the time, and an eighth of the time.
	Often, Seldom Values
	// Control puts it on the page, if it has a label.
	Control Control
	// Tune are the values that the command tune tries, each of which costs it a few runs in every heap.
	// If no setting of a collector has any, it tries those of the controls.
	Tune Values
	// ByClock, unless it is empty, is the value at which the collector sizes its young generation by the
	// times of its pauses. Such runs are harder to predict, so tune leaves more room for error.
	ByClock string
}

// Range holds the least and the greatest value of a number. The zero Range allows any.
type Range struct{ Min, Max float64 }

// Between returns the range from least to greatest.
func Between(least, greatest float64) Range { return Range{least, greatest} }

// AtLeast returns a range whose upper bound only keeps arithmetic from overflowing.
func AtLeast(least float64) Range { return Range{least, setting.MaxCount} }

// Percent returns the range from 0 to 100.
func Percent() Range { return Range{0, 100} }

// Contains reports whether the range allows a value. No range but the zero one allows NaN.
func (r Range) Contains(value float64) bool { return r == Range{} || value >= r.Min && value <= r.Max }

// Control is a slider on the page, or a menu if the setting is not a number.
type Control struct {
	Label string
	// Values are its stops. A switch needs none.
	Values Values
	// Zero is the word shown for 0, where that means something else: "automatic".
	Zero string
	// Scale, unless it is 0, shows a bare number as a size, and is the bytes that 1 stands for.
	Scale units.Bytes
}

// Values lists values, separated by spaces, as a scenario file spells them. A size may also be
// relative to the heap or a region: "heap/8", "3*heap/4", "2*region".
type Values string

var relativeSize = regexp.MustCompile(`^(?:([1-9]\d{0,3})\*)?(heap|region)(?:/([1-9]\d{0,3}))?$`)

// For returns the values for a heap whose region size is known. A share of the heap is whole
// regions, and at least two.
func (v Values) For(geometry heap.Config) []string {
	values := strings.Fields(string(v))
	for i, value := range values {
		match := relativeSize.FindStringSubmatch(value)
		if match == nil {
			continue
		}
		times, _ := strconv.ParseInt(cmp.Or(match[1], "1"), 10, 64)
		parts, _ := strconv.ParseInt(cmp.Or(match[3], "1"), 10, 64)
		size := geometry.RegionSize * units.Bytes(times) / units.Bytes(parts)
		if match[2] == "heap" {
			regions := int64(geometry.Size / max(1, geometry.RegionSize))
			size = geometry.RegionSize * units.Bytes(max(2, regions*times/parts))
		}
		values[i] = size.String()
	}
	return values
}

// CheckRanges returns a [*sim.SettingError] for the first setting of a config that is out of its
// range. Block is the key that the settings' own keys are under.
func CheckRanges(block string, settings []Setting, config any) error {
	var check setting.Checker
	for _, s := range settings {
		if s.Range == (Range{}) {
			continue
		}
		field := fieldAt(reflect.ValueOf(config), s.Key)
		if !isNumber(field) || s.Range.Contains(field.Convert(reflect.TypeFor[float64]()).Float()) {
			continue
		}
		// The bounds take the field's type, so that a size is spelled as one.
		spelled := func(bound float64) any { return reflect.ValueOf(bound).Convert(field.Type()).Interface() }
		check.OutOfRange(block+"."+s.Key, field.Interface(), spelled(s.Range.Min), spelled(s.Range.Max))
	}
	return check.Err()
}

func isNumber(v reflect.Value) bool { return v.CanInt() || v.CanUint() || v.CanFloat() }

// fieldAt follows a dotted path of yaml tags. It returns the zero Value if there is no such field.
func fieldAt(v reflect.Value, key string) reflect.Value {
	v = reflect.Indirect(v)
	if key == "" {
		return v
	}
	if v.Kind() != reflect.Struct {
		return reflect.Value{}
	}
	first, rest, _ := strings.Cut(key, ".")
	for field, value := range v.Fields() {
		switch field.Tag.Get("yaml") {
		case first:
			return fieldAt(value, rest)
		case ",inline":
			if found := fieldAt(value, key); found.IsValid() {
				return found
			}
		}
	}
	return reflect.Value{}
}
