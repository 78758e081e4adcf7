// Package keys makes the yaml tags of a struct into dotted keys, such as "heap.size" or
// "workload.script.2.allocate.count". Files, --set and written scenarios all go through it, so a
// tagged field is all that a new setting needs.
package keys

import (
	"encoding"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/regionsim/regionsim/internal/base/suggest"
)

// place is a value with its key.
type place struct {
	key   string
	value reflect.Value
	tree  *Tree
	// blank is set where every value, a graft's too, is to be taken as zero.
	blank bool
}

// field is a struct's field that has not been reached yet, since reaching it may mean making the
// inline struct that holds it. With no index it is a graft, and the owner is the value itself.
type field struct {
	name  string
	owner reflect.Value
	index []int
}

// value returns the field, or an error if the inline struct that holds it has not been made.
func (f field) value() (reflect.Value, error) {
	if len(f.index) == 0 {
		return f.owner, nil
	}
	return f.owner.FieldByIndexErr(f.index)
}

func join(key, name string) string {
	if key == "" {
		return name
	}
	return key + "." + name
}

var layouts sync.Map // of reflect.Type to []field, with no owner

// layout lists the tagged fields of a struct type, with those of inline structs in their place.
// A tag with a dot in it is another group's key, and takes a graft to reach.
func layout(t reflect.Type) []field {
	if known, ok := layouts.Load(t); ok {
		return known.([]field)
	}
	var fields []field
	for f := range t.Fields() {
		name, options, _ := strings.Cut(f.Tag.Get("yaml"), ",")
		if strings.Contains(options, "inline") {
			for _, inner := range layout(pointee(f.Type)) {
				fields = append(fields, field{name: inner.name, index: slices.Concat(f.Index, inner.index)})
			}
		} else if name != "" && name != "-" {
			fields = append(fields, field{name: name, index: f.Index})
		}
	}
	layouts.Store(t, fields)
	return fields
}

func pointee(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

// follow returns what a pointer points to, making it if need be. Other values stay as they are.
func follow(v reflect.Value) reflect.Value {
	if v.Kind() == reflect.Pointer && v.IsNil() {
		v.Set(reflect.New(v.Type().Elem()))
	}
	return reflect.Indirect(v)
}

// fields returns the keys directly under a struct.
func (p place) fields() []field {
	var fields []field
	for _, f := range layout(pointee(p.value.Type())) {
		fields = append(fields, field{f.name, follow(p.value), f.index})
	}
	return append(fields, p.grafts()...)
}

func (p place) names() []string {
	var names []string
	for _, f := range p.fields() {
		names = append(names, f.name)
	}
	return names
}

func (p place) at(f field) place {
	child := place{key: join(p.key, f.name), value: f.owner, tree: p.tree, blank: p.blank}
	for _, i := range f.index {
		child.value = follow(child.value).Field(i)
	}
	return child
}

func (p place) item(i int) place {
	return place{key: join(p.key, strconv.Itoa(i)), value: p.value.Index(i), tree: p.tree, blank: p.blank}
}

func (p place) kind() reflect.Kind { return pointee(p.value.Type()).Kind() }

// isGroup reports whether there are keys under p.
func (p place) isGroup() bool {
	return p.kind() == reflect.Struct && (len(layout(pointee(p.value.Type()))) > 0 || len(p.grafts()) > 0)
}

// hasShorthand reports whether one scalar can stand for the whole of p.
func (p place) hasShorthand() bool {
	return reflect.PointerTo(pointee(p.value.Type())).Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
}

// SameName ignores letter case and word separators, so regionSize and Region-Size are region_size.
func SameName(a, b string) bool { return a == b || fold(a) == fold(b) }

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

func fold(name string) string { return strings.ToLower(separators.Replace(name)) }

// unknownError is a key that does not exist, with the nearest one beside it.
type unknownError struct {
	key, name, nearest string
	likely             bool
}

func (e *unknownError) Error() string {
	if strings.IndexAny(e.name, "0123456789") == 0 { // in braces, {count: 69,906} has the key 906
		return fmt.Sprintf("unknown key %.80q; if a comma split a number, write it as 69906 or 1.5g", e.key)
	}
	if e.likely {
		return fmt.Sprintf("unknown key %.80q; did you mean %s?", e.key, e.nearest)
	}
	return fmt.Sprintf("unknown key %.80q; the nearest known key is %s", e.key, e.nearest)
}

// find follows a dotted path down from p.
func (p place) find(path string) (place, error) {
	for name := range strings.SplitSeq(path, ".") {
		var err error
		if p, err = p.child(strings.TrimSpace(name)); err != nil {
			return p, err
		}
	}
	return p, nil
}

func (p place) child(name string) (place, error) {
	if p.kind() == reflect.Slice {
		return p.findItem(name)
	}
	if !p.isGroup() {
		return p, fmt.Errorf("%s takes one value and has no key %.80q under it", p.key, name)
	}
	fields := p.fields()
	i := slices.IndexFunc(fields, func(f field) bool { return f.name == name })
	if i < 0 {
		i = slices.IndexFunc(fields, func(f field) bool { return SameName(f.name, name) })
	}
	if i < 0 {
		nearest, likely := suggest.Likely(name, p.names())
		return p, &unknownError{join(p.key, name), name, join(p.key, nearest), likely}
	}
	return p.at(fields[i]), nil
}

// findItem picks a list's item by its index or by its name.
func (p place) findItem(word string) (place, error) {
	length := p.value.Len()
	if length == 0 {
		return p, fmt.Errorf("%s has no items in this scenario", p.key)
	}
	if i, err := strconv.Atoi(word); err == nil && i >= 0 && i < length {
		return p.item(i), nil
	}
	var names []string
	for i := range length {
		if name := nameOf(p.value.Index(i), 1); name != "" && SameName(name, word) {
			return p.item(i), nil
		} else if name != "" && len(names) < 10 {
			names = append(names, ", or "+name)
		}
	}
	return p, fmt.Errorf("%s has no item %.80q; give an index from 0 to %d%s",
		p.key, word, length-1, strings.Join(names, ""))
}

// nameOf returns an item's "name" key, looking at most depth levels further down, as a script's
// step needs.
func nameOf(item reflect.Value, depth int) string {
	item = reflect.Indirect(item)
	if item.Kind() != reflect.Struct || depth < 0 {
		return ""
	}
	for _, f := range layout(item.Type()) {
		value, err := item.FieldByIndexErr(f.index)
		if err != nil {
			continue
		}
		if f.name == "name" && value.Kind() == reflect.String {
			return value.String()
		}
		if name := nameOf(value, depth-1); name != "" {
			return name
		}
	}
	return ""
}
