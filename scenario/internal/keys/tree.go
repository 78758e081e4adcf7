package keys

import (
	"reflect"
	"slices"
	"strings"
)

// Tree is everything that has a key.
type Tree struct {
	// Root points to the struct whose tags are the outermost keys.
	Root any
	// Grafts are values that no field holds, such as the settings of a collector that a user added.
	Grafts []Graft
	// MoreChoices holds, by key, the values that an enumeration takes besides those of its type.
	MoreChoices map[string][]string
}

// Graft gives a key to the value that a pointer points to. The key's group must be in the tree.
type Graft struct {
	Key     string
	Pointer any
}

func (t Tree) root() place { return place{value: reflect.ValueOf(t.Root).Elem(), tree: &t} }

// grafts returns those directly under p, but for structs with nothing in them to set.
func (p place) grafts() []field {
	var fields []field
	for _, graft := range p.tree.Grafts {
		dot := strings.LastIndex(graft.Key, ".")
		if graft.Key[:max(0, dot)] != p.key {
			continue
		}
		child := place{key: graft.Key, value: reflect.ValueOf(graft.Pointer).Elem(), tree: p.tree}
		if child.kind() == reflect.Struct && !child.isGroup() {
			continue
		}
		if p.blank {
			child = blank(child)
		}
		fields = append(fields, field{name: graft.Key[dot+1:], owner: child.value})
	}
	return fields
}

// Has reports whether the tree has a key, in any spelling.
func (t Tree) Has(key string) bool {
	_, err := blank(t.root()).find(key)
	return err == nil
}

// Proper returns a key in its proper spelling, or as it is if the tree lacks it.
func (t Tree) Proper(key string) string {
	if p, err := blank(t.root()).find(key); err == nil {
		return p.key
	}
	return key
}

// Empty reports whether a pointer's struct has no keys.
func Empty(pointer any) bool { return len(layout(reflect.TypeOf(pointer).Elem())) == 0 }

// Copy gives the keys of one struct the values that they have in another, and shares no memory
// between the two. Fields that are not keys stay as they are.
func Copy(to, from any) { copyKeys(reflect.ValueOf(to).Elem(), reflect.ValueOf(from).Elem()) }

func copyKeys(to, from reflect.Value) {
	if to.Kind() != reflect.Struct || len(layout(to.Type())) == 0 {
		to.Set(from)
		unshare(to)
		return
	}
	fields := layout(to.Type())
	for i := range to.NumField() {
		if slices.ContainsFunc(fields, func(f field) bool { return f.index[0] == i }) {
			copyKeys(to.Field(i), from.Field(i))
		}
	}
}

// SameType reports whether [Copy] can take the two.
func SameType(a, b any) bool { return reflect.TypeOf(a) == reflect.TypeOf(b) }
