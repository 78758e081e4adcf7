package experiment

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/regionsim/regionsim/internal/base/lazy"
	"github.com/regionsim/regionsim/units"
)

// Axis is a scenario key and the values that an experiment gives it.
type Axis struct {
	Key    string
	Values []string
}

// ParseAxes reads texts of the form "KEY=V1,V2,A..B:STEP". A value with a comma in it is quoted, as
// in CSV. The runs, with the given number of seeds, are counted before any range is spelled out.
func ParseAxes(texts []string, seeds int) ([]Axis, error) {
	axes, lists := make([]Axis, len(texts)), make([][]item, len(texts))
	runs := float64(max(1, seeds))
	for i, text := range texts {
		var err error
		if axes[i].Key, lists[i], err = parseAxis(text); err != nil {
			return nil, badInput("--vary %.80q: %w", text, err)
		}
		values := 0.0
		for _, item := range lists[i] {
			values += item.count()
		}
		runs *= values
	}
	if err := checkRuns(runs); err != nil {
		return nil, err
	}
	for i, list := range lists {
		for _, item := range list {
			axes[i].Values = item.appendTo(axes[i].Values)
		}
	}
	return axes, nil
}

func parseAxis(text string) (key string, items []item, err error) {
	key, list, _ := strings.Cut(text, "=")
	key, list = strings.ToLower(strings.TrimSpace(key)), strings.TrimSpace(list)
	if key == "" || list == "" {
		return "", nil, errors.New("write KEY=V1,V2 or KEY=A..B:STEP, as in heap.size=64m,128m")
	}
	if !utf8.ValidString(list) || strings.ContainsFunc(list, unicode.IsControl) {
		return "", nil, errors.New("the values must be one line of text")
	}
	cells, err := decodeLine(list)
	if err != nil {
		return "", nil, errors.New(`a quote is out of place; quote a whole value, as in KEY="a,b",c`)
	}
	items = make([]item, len(cells))
	for i, cell := range cells {
		if items[i], err = parseItem(cell); err != nil {
			return "", nil, err
		}
	}
	return key, items, nil
}

const numberPattern = `(-?\d{1,20}(?:\.\d{1,20})?|-?\.\d{1,20})\s*([a-z]*)`

// Both ends of a range are numbers, so that a path such as ../a.csv is a plain value.
var (
	rangePattern    = lazy.Regexp(`^(` + numberPattern + `)\s*\.\.\s*(` + numberPattern + `)\s*(?::\s*(.*))?$`)
	quantityPattern = lazy.Regexp(`^` + numberPattern + `$`)
)

// item is one entry in a list of values.
type item interface {
	count() float64
	appendTo(values []string) []string
}

func parseItem(text string) (item, error) {
	if text == "" {
		return nil, errors.New("a value is empty; remove the extra comma")
	}
	if match := rangePattern().FindStringSubmatch(strings.ToLower(text)); match != nil {
		return parseSpan(match[1], match[4], match[7])
	}
	return literal(text), nil
}

type literal string

func (literal) count() float64 { return 1 }

func (l literal) appendTo(values []string) []string { return append(values, string(l)) }

type span struct{ first, last, step quantity }

func (s span) count() float64 {
	steps := new(big.Rat).Sub(s.last.value, s.first.value)
	count, _ := steps.Quo(steps, s.step.value).Float64()
	return math.Floor(count) + 1
}

func (s span) appendTo(values []string) []string {
	at := quantity{new(big.Rat).Set(s.first.value), s.first.unit}
	for ; at.value.Cmp(s.last.value) <= 0; at.value.Add(at.value, s.step.value) {
		values = append(values, at.String())
	}
	return values
}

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
	case s.first.unit == Size && s.step.unit != Size:
		return s, errors.New("a range of sizes needs a step with a unit, as in 32m..128m:16m")
	case step == "" && (!s.first.value.IsInt() || !s.last.value.IsInt()):
		return s, errors.New("a range of fractions needs a step, as in 0.5..2:0.25")
	case s.step.value.Sign() <= 0:
		return s, errors.New("the step must be above zero")
	case s.first.value.Cmp(s.last.value) > 0:
		return s, fmt.Errorf("the range runs backwards; write %s..%s", last, first)
	}
	return s, nil
}

// Unit is what an axis counts in.
type Unit int

// The units.
const (
	plain    Unit = iota
	Size          // in bytes
	Multiple      // of the minimum heap
)

// quantity is a number kept exact, so that 0.1..0.3:0.1 ends on 0.3.
type quantity struct {
	value *big.Rat
	unit  Unit
}

func parseQuantity(text string) (quantity, error) {
	match := quantityPattern().FindStringSubmatch(strings.ToLower(strings.TrimSpace(text)))
	if match == nil {
		return quantity{}, fmt.Errorf("%.40q is not a number, a size or a multiple such as 1.5x", text)
	}
	value, _ := new(big.Rat).SetString(match[1])
	switch match[2] {
	case "":
		return quantity{value, plain}, nil
	case "x":
		return quantity{value, Multiple}, nil
	}
	bytes, err := units.ParseBytes(text)
	return quantity{value.SetInt64(int64(bytes)), Size}, err
}

func (q quantity) String() string {
	if q.unit == Size {
		return units.Bytes(q.value.Num().Int64()).String()
	}
	decimals, _ := q.value.FloatPrec()
	if q.unit == Multiple {
		return q.value.FloatString(decimals) + "x"
	}
	return q.value.FloatString(decimals)
}

// Numbers returns the values and what they count in, or nil unless all are numbers of one kind.
func (a Axis) Numbers() (numbers []float64, common Unit) {
	for _, value := range a.Values {
		q, err := parseQuantity(value)
		switch {
		case err != nil, q.unit != plain && common != plain && q.unit != common:
			return nil, plain
		case q.unit != plain:
			common = q.unit
		}
		number, _ := q.value.Float64()
		numbers = append(numbers, number)
	}
	return numbers, common
}

// Numeric reports whether the axis has [Axis.Numbers].
func (a Axis) Numeric() bool {
	numbers, _ := a.Numbers()
	return numbers != nil
}
