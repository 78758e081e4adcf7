package keys

import (
	"reflect"

	"github.com/regionsim/regionsim/scenario/internal/yamltree"
)

// List returns the dotted key of every value in a tree, in the order of its fields. A list counts
// as one value.
func List(tree Tree) []string { return blank(tree.root()).leaves() }

func (p place) leaves() []string {
	if !p.isGroup() || p.hasShorthand() {
		return []string{p.key}
	}
	var keys []string
	for _, f := range p.fields() {
		keys = append(keys, p.at(f).leaves()...)
	}
	return keys
}

// Get returns a key's value as [Set] takes it. The root must be a copy that the caller can spare.
func Get(target Tree, key string) (string, error) {
	p, err := decoder{root: target.root()}.findPrivate(key)
	if err != nil {
		return "", err
	}
	follow(p.value)
	node := encode(p, blank(p), func(string) bool { return false })
	if node.Kind == yamltree.Scalar {
		return node.Text, nil
	}
	return yamltree.Inline(node), nil
}

// Encode returns the mapping that [Decode] would lay over base to get target. It also has the
// keys for which keep is true, changed or not. The two trees must have the same keys.
func Encode(target, base Tree, keep func(key string) bool) *yamltree.Node {
	return encode(target.root(), base.root(), keep)
}

// blank returns a place like p that holds zeros.
func blank(p place) place {
	return place{key: p.key, value: reflect.New(p.value.Type()).Elem(), tree: p.tree, blank: true}
}

func encode(p, base place, keep func(string) bool) *yamltree.Node {
	switch {
	case p.isGroup():
		return shorten(p, encodeGroup(p, base, keep))
	case p.kind() == reflect.Slice:
		list := &yamltree.Node{Kind: yamltree.List}
		for i := range p.value.Len() {
			list.Items = append(list.Items, encode(p.item(i), blank(p.item(i)), keep))
		}
		return list
	}
	return yamltree.Text(formatScalar(reflect.Indirect(p.value)))
}

// shorten writes {constant: 48} as 48, and {immortal: true} as immortal, where that reads back the same.
func shorten(p place, mapping *yamltree.Node) *yamltree.Node {
	if !p.hasShorthand() || len(mapping.Entries) != 1 {
		return mapping
	}
	for _, text := range []string{mapping.Entries[0].Value.Text, mapping.Entries[0].Key} {
		trial := blank(p)
		if parseScalar(trial, text) == nil && reflect.DeepEqual(trial.value.Interface(), p.value.Interface()) {
			return yamltree.Text(text)
		}
	}
	return mapping
}

func encodeGroup(p, base place, keep func(string) bool) *yamltree.Node {
	mapping := &yamltree.Node{Kind: yamltree.Mapping}
	baseFields := base.fields()
	for i, f := range p.fields() {
		value, err := f.value()
		optional := err != nil || value.Kind() == reflect.Pointer
		if err != nil || optional && value.IsNil() {
			continue
		}
		child, before := p.at(f), base.at(baseFields[i])
		changed := optional || !reflect.DeepEqual(value.Interface(), before.value.Interface())
		node := encode(child, before, keep)
		if len(node.Entries) > 0 || optional || node.Kind != yamltree.Mapping && (changed || keep(child.key)) {
			mapping.Entries = append(mapping.Entries, yamltree.Entry{Key: f.name, Value: node})
		}
	}
	return mapping
}
