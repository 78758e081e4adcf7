package experiment

import (
	"encoding/csv"
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/regionsim/regionsim/units"
)

// Axis is a scenario key and the values that an experiment gives it.
type Axis struct {
	Key    string
	Values []string
}

// ParseAxes reads several axes, and stops as soon as they make too many runs.
func ParseAxes(texts []string) ([]Axis, error) {
	var axes []Axis
	for _, text := range texts {
		axis, err := ParseAxis(text)
		if err != nil {
			return nil, err
		}
		axes = append(axes, axis)
		if err := checkLength(Design{Axes: axes}); err != nil {
			return nil, err
		}
	}
	return axes, nil
}

// ParseAxis reads "KEY=V1,V2,A..B:STEP". A value with a comma in it is quoted, as in CSV.
func ParseAxis(text string) (Axis, error) {
	axis, err := parseAxis(text)
	if err != nil {
		return Axis{}, badInput("--vary %.80q: %w", text, err)
	}
	return axis, nil
}

func parseAxis(text string) (Axis, error) {
	key, list, _ := strings.Cut(text, "=")
	axis := Axis{Key: strings.ToLower(strings.TrimSpace(key))}
	if list = strings.TrimSpace(list); axis.Key == "" || list == "" {
		return axis, errors.New("write KEY=V1,V2 or KEY=A..B:STEP, as in heap.size=64m,128m")
	}
	if !utf8.ValidString(list) || strings.ContainsFunc(list, unicode.IsControl) {
		return axis, errors.New("the values must be one line of text")
	}
	reader := csv.NewReader(strings.NewReader(list))
	reader.TrimLeadingSpace = true
	items, err := reader.Read()
	if err != nil {
		return axis, errors.New(`a quote is out of place; quote a whole value, as in KEY="a,b",c`)
	}
	for _, item := range items {
		values, err := expand(strings.TrimSpace(item), MaxRuns-len(axis.Values))
		if err != nil {
			return axis, err
		}
		axis.Values = append(axis.Values, values...)
	}
	return axis, nil
}

const numberPattern = `(-?\d{1,20}(?:\.\d{1,20})?|-?\.\d{1,20})\s*([a-z]*)`

// Both ends of a range are numbers, so that a path such as ../a.csv is a plain value.
var (
	rangePattern    = regexp.MustCompile(`^(` + numberPattern + `)\s*\.\.\s*(` + numberPattern + `)\s*(?::\s*(.*))?$`)
	quantityPattern = regexp.MustCompile(`^` + numberPattern + `$`)
)

// expand returns the values that one item of a list stands for, if they are at most room.
func expand(item string, room int) ([]string, error) {
	if item == "" {
		return nil, errors.New("a value is empty; remove the extra comma")
	}
	match := rangePattern.FindStringSubmatch(strings.ToLower(item))
	if match == nil {
		return []string{item}, nil
	}
	span, err := parseSpan(match[1], match[4], match[7])
	if err != nil {
		return nil, err
	}
	steps := new(big.Rat).Sub(span.last.value, span.first.value)
	if steps.Quo(steps, span.step.value).Cmp(big.NewRat(int64(room), 1)) >= 0 {
		return nil, fmt.Errorf("the range has more values than the limit of %d runs in a sweep; use a larger step", MaxRuns)
	}
	var values []string
	for at := span.first; at.value.Cmp(span.last.value) <= 0; at.value.Add(at.value, span.step.value) {
		values = append(values, at.String())
	}
	return values, nil
}

type span struct{ first, last, step quantity }

func parseSpan(first, last, step string) (span, error) {
	var s span
	var errs [3]error
	s.first, errs[0] = parseQuantity(first)
	s.last, errs[1] = parseQuantity(last)
	s.step = quantity{value: big.NewRat(1, 1)}
	if step != "" {
		s.step, errs[2] = parseQuantity(step)
	}
	for _, err := range errs {
		if err != nil {
			return s, err
		}
	}
	if s.first.value.Sign() == 0 {
		s.first.unit = s.last.unit
	}
	switch {
	case s.first.unit != s.last.unit, s.step.unit != plain && s.step.unit != s.first.unit:
		return s, errors.New("the range mixes units; write it like 32m..128m:16m, 1.5x..3x:0.5x or 2..8:2")
	case s.first.unit == size && s.step.unit != size:
		return s, errors.New("a range of sizes needs a step with a unit, as in 32m..128m:16m")
	case step == "" && !(s.first.value.IsInt() && s.last.value.IsInt()):
		return s, errors.New("a range of fractions needs a step, as in 0.5..2:0.25")
	case s.step.value.Sign() <= 0:
		return s, errors.New("the step must be above zero")
	case s.first.value.Cmp(s.last.value) > 0:
		return s, fmt.Errorf("the range runs backwards; write %s..%s", last, first)
	}
	return s, nil
}

type unit int

const (
	plain    unit = iota
	size          // in bytes
	multiple      // of the minimum heap
)

// quantity is a number kept exact, so that 0.1..0.3:0.1 ends on 0.3.
type quantity struct {
	value *big.Rat
	unit  unit
}

func parseQuantity(text string) (quantity, error) {
	match := quantityPattern.FindStringSubmatch(strings.ToLower(strings.TrimSpace(text)))
	if match == nil {
		return quantity{}, fmt.Errorf("%.40q is not a number, a size or a multiple such as 1.5x", text)
	}
	value, _ := new(big.Rat).SetString(match[1])
	switch match[2] {
	case "":
		return quantity{value, plain}, nil
	case "x":
		return quantity{value, multiple}, nil
	}
	bytes, err := units.ParseBytes(text)
	return quantity{value.SetInt64(int64(bytes)), size}, err
}

func (q quantity) String() string {
	if q.unit == size {
		return units.Bytes(q.value.Num().Int64()).String()
	}
	decimals, _ := q.value.FloatPrec()
	if q.unit == multiple {
		return q.value.FloatString(decimals) + "x"
	}
	return q.value.FloatString(decimals)
}
