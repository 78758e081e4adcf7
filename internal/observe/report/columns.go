package report

import (
	"reflect"
	"regexp"
	"strconv"
	"strings"
)

// Column is one scalar of a record, under its JSON name.
type Column struct {
	Name string
	// Text is ready for a CSV cell, and empty unless the column is Known.
	Text string
	// Value is set for a number.
	Value float64
	Known bool
}

var (
	formulaStart = regexp.MustCompile(`^(?:[\t\r\n]|\s*[-+=@＝＋－＠])`)
	signedNumber = regexp.MustCompile(`^[-+]\d+(?:\.\d+)?(?:[eE][-+]?\d+)?$`)
)

// Cell returns text for a CSV cell. What a spreadsheet would take for a formula gets an apostrophe
// in front; a number stays a number.
func Cell(text string) string {
	if formulaStart.MatchString(text) && !signedNumber.MatchString(text) {
		return "'" + text
	}
	return text
}

// flatten appends the scalars in a record, with nested JSON names joined by "_". Deriving CSV from
// the JSON record keeps the two from drifting apart. What lies behind a nil pointer is not known,
// but keeps its columns.
func flatten(columns []Column, name string, v reflect.Value, known bool) []Column {
	column := Column{Name: name, Known: true}
	switch kind := v.Kind(); {
	case kind == reflect.Pointer && v.IsNil():
		return flatten(columns, name, reflect.Zero(v.Type().Elem()), false)
	case kind == reflect.Pointer:
		return flatten(columns, name, v.Elem(), known)
	case kind == reflect.Struct:
		for field, value := range v.Fields() {
			tag, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if field.IsExported() && tag != "-" {
				columns = flatten(columns, strings.Trim(name+"_"+tag, "_"), value, known)
			}
		}
		return columns
	case kind == reflect.Slice || kind == reflect.Map:
		return columns
	case !known:
		column.Known = false
	case v.CanInt():
		column.Text, column.Value = strconv.FormatInt(v.Int(), 10), float64(v.Int())
	case v.CanUint():
		column.Text, column.Value = strconv.FormatUint(v.Uint(), 10), float64(v.Uint())
	case v.CanFloat():
		column.Text, column.Value = strconv.FormatFloat(v.Float(), 'f', -1, 64), v.Float()
	case kind == reflect.Bool:
		column.Text = strconv.FormatBool(v.Bool())
	default:
		column.Text = Cell(v.String())
	}
	return append(columns, column)
}
