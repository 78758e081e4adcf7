package jvmflags

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/regionsim/regionsim/units"
)

// rule says what one named flag means.
type rule struct {
	// toggle flags are written with + or -, and their value is "true" or "false".
	toggle bool
	apply  func(t *translator, value string) error
}

var integerPattern = regexp.MustCompile(`^(?i)(?:0x([0-9a-f]{1,16})|([0-9]{1,19}))([kmgt]?)$`)

// integer reads a number as both JVMs do: whole, with at most one letter for a power of 1024.
func integer(text string) (int64, error) {
	match := integerPattern.FindStringSubmatch(text)
	if match == nil {
		if size, err := units.ParseBytes(strings.TrimLeft(text, "=:")); err == nil {
			return 0, fmt.Errorf("a JVM takes only digits and one of k, m, g and t here; write %s", size)
		}
		return 0, errors.New("this needs a whole number, with no space before it, such as 8 or 64m")
	}
	value, err := strconv.ParseInt(match[2], 10, 64)
	if match[1] != "" {
		value, err = strconv.ParseInt(match[1], 16, 64)
	}
	shift := 0
	if match[3] != "" {
		shift = 10 * (1 + strings.Index("kmgt", strings.ToLower(match[3])))
	}
	if err != nil || value > math.MaxInt64>>(shift+1) {
		return 0, errors.New("the number is too large")
	}
	return value << shift, nil
}

// unbounded stands for a flag with no upper limit of its own.
const unbounded = math.MaxInt32

func ranged(low, high int64, use func(t *translator, value int64)) rule {
	return rule{apply: func(t *translator, text string) error {
		value, err := integer(text)
		if err != nil {
			return err
		}
		if err := checkRange(value, low, high); err != nil {
			return err
		}
		use(t, value)
		return nil
	}}
}

func checkRange(value, low, high int64) error {
	if value < low || value > high {
		return fmt.Errorf("this is outside the allowed range, %s to %s", spell(low), spell(high))
	}
	return nil
}

// spell writes a bound with a unit if it is large enough to be a size.
func spell(bound int64) string { return units.Bytes(bound).String() }

func number(key string, low, high int64) rule {
	return ranged(low, high, func(t *translator, value int64) { t.set(key, strconv.FormatInt(value, 10)) })
}

func toggled(use func(t *translator, on bool)) rule {
	return rule{toggle: true, apply: func(t *translator, value string) error {
		use(t, value == "true")
		return nil
	}}
}

// switchOf is the rule of a toggle that sets one key.
func switchOf(key string) rule {
	return toggled(func(t *translator, on bool) { t.set(key, strconv.FormatBool(on)) })
}

// fixed is the rule of a flag that gives a key a value by its name alone.
func fixed(key, value string) rule {
	return rule{apply: func(t *translator, _ string) error {
		t.set(key, value)
		return nil
	}}
}

func sizeAs(name string) rule {
	return rule{apply: func(t *translator, text string) error { return t.size(name, text) }}
}

// unless is a flag that is not modelled, except for the values that say what the model does anyway.
func unless(agreeing ...string) rule {
	return rule{apply: func(t *translator, value string) error {
		if !slices.Contains(agreeing, value) {
			t.skipAs(t.flag)
		}
		return nil
	}}
}

// unlessToggled is [unless] for a toggle.
func unlessToggled(agreeing bool) rule {
	return rule{toggle: true, apply: unless(strconv.FormatBool(agreeing)).apply}
}

// onlyIn marks a flag that some releases lack. Where the default release is one of those, the flag
// shows which release the command line is for.
func onlyIn(r rule, jdks ...int) rule {
	return rule{toggle: r.toggle, apply: func(t *translator, value string) error {
		err := r.apply(t, value)
		for i := range t.Settings {
			if t.Settings[i].Flag == t.flag {
				t.Settings[i].JDKs = jdks
			}
		}
		if !slices.Contains(jdks, defaultJDK) {
			t.jdk = jdks[0]
		}
		return err
	}}
}

const defaultJDK = 17
