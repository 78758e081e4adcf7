package keys

import (
	"encoding"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/regionsim/regionsim/internal/base/suggest"
	"github.com/regionsim/regionsim/units"
)

// enum is a string type with a fixed set of values.
type enum interface{ Choices() []string }

func parseScalar(p place, text string) (err error) {
	v := follow(p.value)
	if v.Kind() != reflect.String {
		text = strings.TrimSpace(text)
	}
	switch target := v.Addr().Interface().(type) {
	case encoding.TextUnmarshaler:
		v.SetZero()
		return target.UnmarshalText([]byte(text))
	case *units.Bytes:
		if strings.HasSuffix(p.key, "_rate") {
			text = strings.TrimSuffix(strings.ToLower(text), "/s")
		}
		*target, err = units.ParseBytes(text)
		return err
	case *units.Millis:
		if duration, err := time.ParseDuration(strings.ToLower(strings.ReplaceAll(text, " ", ""))); err == nil {
			*target = units.Millis(duration) / units.Millis(time.Millisecond)
			return nil
		}
	case *units.Words:
		if err := parseInteger(v, text); err != nil {
			return fmt.Errorf("%w; this key counts words of 8 bytes", err)
		}
	case enum:
		choices := slices.Concat(target.Choices(), p.tree.MoreChoices[p.key])
		choice, ok := suggest.Choice(text, choices)
		if !ok && text != "" {
			return fmt.Errorf("%.40q is not known; %s", text, suggest.Fix(text, choices))
		}
		text = choice
	}
	if strings.HasSuffix(p.key, "percent") {
		text = strings.TrimSpace(strings.TrimSuffix(text, "%"))
	}
	return parseBasic(v, text)
}

func parseBasic(v reflect.Value, text string) error {
	switch {
	case v.Kind() == reflect.String:
		v.SetString(text)
	case v.Kind() == reflect.Bool:
		value, ok := truths[strings.ToLower(text)]
		if !ok {
			return fmt.Errorf("%.40q is neither true nor false", text)
		}
		v.SetBool(value)
	case v.CanFloat():
		value, err := parseNumber(text)
		v.SetFloat(value)
		return err
	default:
		return parseInteger(v, text)
	}
	return nil
}

var truths = map[string]bool{"true": true, "yes": true, "on": true, "false": false, "no": false, "off": false}

// IsTrue reports whether a text is one of the spellings of true.
func IsTrue(text string) bool { return truths[strings.ToLower(text)] }

func parseNumber(text string) (float64, error) {
	value, err := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64)
	switch {
	case strings.Contains(text, ","):
		return 0, fmt.Errorf("%.40q is not a number: a comma is ambiguous; write 1.5 or 1500", text)
	case math.IsInf(value, 0) || math.IsNaN(value):
		return 0, fmt.Errorf("%.40q is not a finite number", text)
	case err != nil:
		return 0, fmt.Errorf("%.40q is not a number", text)
	}
	return value, nil
}

// parseInteger also takes 1_000_000, 1e6 and 2.0.
func parseInteger(v reflect.Value, text string) error {
	value, err := parseNumber(text)
	if err != nil {
		return err
	}
	digits := strings.TrimPrefix(strings.ReplaceAll(text, "_", ""), "+")
	if strings.Trim(digits, "-0123456789") != "" {
		digits = strconv.FormatFloat(value, 'f', -1, 64)
	}
	if signed, err := strconv.ParseInt(digits, 10, 64); err == nil && v.CanInt() && !v.OverflowInt(signed) {
		v.SetInt(signed)
		return nil
	}
	if unsigned, err := strconv.ParseUint(digits, 10, 64); err == nil && v.CanUint() && !v.OverflowUint(unsigned) {
		v.SetUint(unsigned)
		return nil
	}
	switch {
	case value != math.Trunc(value):
		return fmt.Errorf("%.40q is not a whole number", text)
	case value < 0:
		return fmt.Errorf("%.40q cannot be negative", text)
	}
	return fmt.Errorf("%.40q is too large", text)
}

// formatScalar is the inverse of parseScalar.
func formatScalar(v reflect.Value) string {
	switch {
	case v.Type() == reflect.TypeFor[units.Bytes]():
		return units.Bytes(v.Int()).String()
	case v.CanInt():
		return strconv.FormatInt(v.Int(), 10)
	case v.CanUint():
		return strconv.FormatUint(v.Uint(), 10)
	case v.CanFloat():
		return strconv.FormatFloat(v.Float(), 'f', -1, v.Type().Bits())
	case v.Kind() == reflect.Bool:
		return strconv.FormatBool(v.Bool())
	}
	return v.String()
}
