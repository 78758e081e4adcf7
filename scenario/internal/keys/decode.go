package keys

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/internal/base/suggest"
	"github.com/regionsim/regionsim/scenario/internal/yamltree"
)

// Lines maps every key that was written, in its proper spelling, to its line.
type Lines map[string]int

// Decode lays a mapping over a tree. What the mapping leaves out stays
// as it is, but a list is replaced whole. Its error is a [*yamltree.Error].
func Decode(target Tree, mapping *yamltree.Node) (Lines, error) {
	d := decoder{target.root(), Lines{}}
	return d.lines, d.mapping(d.root, mapping)
}

// Set gives one key a value, which for a list or a group of keys is YAML in brackets. Whatever
// the root shared with a copy of itself is left alone.
func Set(target Tree, key, value string) (Lines, error) {
	d := decoder{target.root(), Lines{}}
	p, err := d.findPrivate(key)
	if err != nil {
		return nil, err
	}
	node := yamltree.Text(value)
	if (p.isGroup() || p.kind() == reflect.Slice) && strings.IndexAny(strings.TrimSpace(value), "[{") == 0 {
		if node, err = yamltree.Parse(value); err != nil {
			return nil, err
		}
	}
	if p.hasShorthand() {
		p.value.SetZero() // one value, however many keys spell it
	}
	return d.lines, d.value(p, node, 0)
}

type decoder struct {
	root  place
	lines Lines
}

// findPrivate finds a key after replacing all that is under its first name with a deep copy.
func (d decoder) findPrivate(key string) (place, error) {
	first, _, _ := strings.Cut(key, ".")
	if top, err := d.root.find(first); err == nil {
		unshare(top.value)
	}
	return d.find(d.root, key)
}

func unshare(v reflect.Value) {
	switch kind := v.Kind(); {
	case !v.CanSet() || v.IsZero():
	case kind == reflect.Pointer:
		clone := reflect.New(v.Type().Elem())
		clone.Elem().Set(v.Elem())
		v.Set(clone)
		unshare(v.Elem())
	case kind == reflect.Slice:
		v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		for i := range v.Len() {
			unshare(v.Index(i))
		}
	case kind == reflect.Struct:
		for _, field := range v.Fields() {
			unshare(field)
		}
	}
}

// inList matches a key within a list's item, where no other group's key can have been meant.
var inList = regexp.MustCompile(`\.\d`)

// find is [place.find], and also looks for an unknown key in the other groups.
func (d decoder) find(from place, path string) (place, error) {
	p, err := from.find(path)
	var unknown *unknownError
	if errors.As(err, &unknown) && !inList.MatchString(p.key) {
		if elsewhere := misplaced(unknown, List(*d.root.tree)); len(elsewhere) > 0 {
			unknown.nearest, unknown.likely = strings.Join(elsewhere[:min(3, len(elsewhere))], " or "), true
		}
	}
	return p, err
}

// misplaced returns the keys that an unknown one stands for if it is only in the wrong group.
func misplaced(unknown *unknownError, all []string) []string {
	last := func(key string) string { return key[strings.LastIndex(key, ".")+1:] }
	name := unknown.name
	exact := slices.DeleteFunc(slices.Clone(all), func(key string) bool {
		return !SameName(last(key), name) && !SameName(strings.ReplaceAll(key, ".", ""), name)
	})
	if len(exact) > 0 || unknown.likely {
		return exact
	}
	return slices.DeleteFunc(all, func(key string) bool {
		_, near := suggest.Likely(name, []string{last(key)})
		return !near && (len(name) < 4 || !strings.HasPrefix(fold(last(key)), fold(name)))
	})
}

func (d decoder) mapping(p place, n *yamltree.Node) error {
	for _, entry := range n.Entries {
		child, err := d.find(p, entry.Key)
		if err != nil {
			return yamltree.Errorf(entry.Line, "%v", err)
		}
		if first, twice := d.lines[child.key]; twice {
			return yamltree.Errorf(entry.Line, "%s is given twice, first on line %d", child.key, first)
		}
		if err := d.value(child, entry.Value, entry.Line); err != nil {
			return err
		}
	}
	return nil
}

func (d decoder) value(p place, n *yamltree.Node, line int) error {
	d.lines[p.key] = line
	switch {
	case n.Kind == yamltree.Mapping && p.isGroup():
		follow(p.value)
		return d.mapping(p, n)
	case n.Kind == yamltree.List && p.kind() == reflect.Slice:
		return d.list(p, n)
	case n.Kind == yamltree.Null && (p.isGroup() && !p.hasShorthand() || p.kind() == reflect.Slice):
		return nil
	case n.Kind == yamltree.Null && p.kind() == reflect.String:
		return d.value(p, yamltree.Text(""), line)
	case n.Kind == yamltree.Scalar && (p.hasShorthand() || !p.isGroup() && p.kind() != reflect.Slice):
		if err := parseScalar(p, n.Text); err != nil {
			return yamltree.Errorf(line, "%s: %v", p.key, err)
		}
		return nil
	}
	return yamltree.Errorf(line, "%s %s", p.key, expectation(p, n))
}

func (d decoder) list(p place, n *yamltree.Node) error {
	p.value.Set(reflect.MakeSlice(p.value.Type(), len(n.Items), len(n.Items)))
	for i, item := range n.Items {
		if err := d.value(p.item(i), item, item.Line); err != nil {
			return err
		}
	}
	return nil
}

// expectation says what p takes, when it was given a value of the wrong shape.
func expectation(p place, given *yamltree.Node) string {
	switch {
	case p.kind() == reflect.Slice:
		return `takes a list: start each item with "- ", or write [a, b]`
	case p.isGroup() && given.Kind == yamltree.Scalar && given.Line == 0:
		return fmt.Sprintf("is a group of keys; set one of them, as in %s.%s=%.40s", p.key, p.names()[0], given.Text)
	case p.isGroup() && given.Kind == yamltree.Scalar:
		return fmt.Sprintf("is a group of keys (%s); write it as {%s: %.40s}",
			strings.Join(p.names(), ", "), p.names()[0], given.Text)
	case given.Kind == yamltree.Null:
		return "has no value"
	case p.isGroup():
		return fmt.Sprintf("takes keys (%s), not a list", strings.Join(p.names(), ", "))
	}
	return "takes one value, not a list or keys"
}
