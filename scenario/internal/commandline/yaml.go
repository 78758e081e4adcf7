package commandline

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/internal/base/lazy"
	"github.com/regionsim/regionsim/internal/jvm/launcher"
	"github.com/regionsim/regionsim/scenario/internal/yamltree"
)

var documentStart = lazy.Regexp(`(?m)^---\s*$`)

// manifest reads YAML or JSON: a definition for Kubernetes or compose, a part of one, or keys that hold flags.
type manifest struct {
	// loose has the keys that lie in no container.
	loose      *process
	containers []*process
	// offset is the lines before the document in hand.
	offset int
}

func (r *reader) readYAML(text string) ([]*process, error) {
	m := manifest{loose: r.newProcess()}
	starts := append(documentStart().FindAllStringIndex(text, -1), []int{len(text), len(text)})
	from := 0
	for _, start := range starts {
		root, err := yamltree.Parse(text[from:start[0]])
		if fault := (*yamltree.Error)(nil); errors.As(err, &fault) {
			return nil, refuse(m.offset+fault.Line, "%s", fault.Problem)
		}
		if err := cmp.Or(err, m.walk(root, "")); err != nil {
			return nil, err
		}
		m.offset, from = m.offset+strings.Count(text[from:start[1]], "\n"), start[1]
	}
	return append(m.containers, m.loose), nil
}

// at follows a path of keys, and returns an empty node if there is none.
func at(node *yamltree.Node, path ...string) *yamltree.Node {
	for _, key := range path {
		i := slices.IndexFunc(node.Entries, func(e yamltree.Entry) bool { return e.Key == key })
		if i < 0 {
			return &yamltree.Node{}
		}
		node = node.Entries[i].Value
	}
	return node
}

func has(node *yamltree.Node, keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return at(node, key).Kind != yamltree.Null })
}

func texts(list *yamltree.Node) []string {
	var words []string
	for _, item := range list.Items {
		words = append(words, item.Text)
	}
	return words
}

// walk looks for containers. Any other key is named by its path, so that two of one name stay apart.
func (m *manifest) walk(node *yamltree.Node, path string) error {
	p, line := m.loose, m.offset+node.Line
	switch first := cmp.Or(append(texts(node), node.Text)...); {
	case has(node, "command", "args", "entrypoint", "env", "environment"):
		return m.container(node)
	case has(node, "value"):
		m.variable(p, node)
	case node.Kind == yamltree.Scalar:
		name, value := path, node.Text
		if pair := nameAndValue().FindStringSubmatch(value); pair != nil && !strings.HasPrefix(value, "-") {
			name, value = pair[1], pair[2]
		}
		p.export(name, p.interpolate(value, line), line)
	case strings.HasPrefix(first, "-") || javaProgram().MatchString(first):
		p.export(path, Join(p.interpolateAll(texts(node), line)), line)
	default:
		return m.walkWithin(node, path)
	}
	return nil
}

func (m *manifest) walkWithin(node *yamltree.Node, path string) error {
	for i, item := range node.Items {
		if err := m.walk(item, fmt.Sprintf("%s#%d", path, i+1)); err != nil {
			return err
		}
	}
	for _, entry := range node.Entries {
		if entry.Key == "initContainers" || entry.Key == "resources" || strings.HasSuffix(entry.Key, "Probe") {
			continue // these are not the service's JVM, or its flags
		}
		if err := m.walk(entry.Value, strings.TrimPrefix(path+"."+entry.Key, ".")); err != nil {
			return err
		}
	}
	return nil
}

// variable reads one of Kubernetes: a name, with a value or the place that it comes from.
func (m *manifest) variable(p *process, node *yamltree.Node) {
	name, line := cmp.Or(at(node, "name").Text, "value"), m.offset+node.Line
	value := p.interpolate(at(node, "value").Text, line)
	if has(node, "valueFrom") {
		value = p.unknowns.add(unknown{text: "$" + name, because: "its value comes from elsewhere", line: line})
	}
	p.export(name, value, line)
}

func (m *manifest) container(node *yamltree.Node) error {
	p := m.loose.newProcess()
	m.containers = append(m.containers, p)
	for _, key := range []string{"envFrom", "env_file"} { // the container's own variables win over these
		if has(node, key) {
			p.included = fromElsewhere(key, m.offset+at(node, key).Line)
		}
	}
	m.environment(p, at(node, "env"))
	m.environment(p, at(node, "environment"))
	for _, entry := range node.Entries { // such as the vmArgs of an editor's launch configuration
		if line := m.offset + entry.Line; namedForFlags().MatchString(entry.Key) || entry.Key == "vmArgs" {
			p.export(entry.Key, entry.Value.Text+Join(texts(entry.Value)), line)
		}
	}
	if err := m.limits(p, node); err != nil {
		return err
	}
	var words []string
	line := m.offset + node.Line
	for _, key := range []string{"entrypoint", "command", "args"} {
		part := at(node, key)
		split, err := launcher.SplitOptions(part.Text)
		if err != nil {
			return refuse(m.offset+part.Line, "%v", err)
		}
		if has(node, key) {
			words, line = slices.Concat(words, split, texts(part)), m.offset+part.Line
		}
	}
	return p.run(p.interpolateAll(words, line), nil, line)
}

// environment reads a list of Kubernetes' variables, a list of NAME=VALUE, or a mapping.
func (m *manifest) environment(p *process, node *yamltree.Node) {
	for _, item := range node.Items {
		if name, value, ok := strings.Cut(item.Text, "="); ok {
			p.export(name, p.interpolate(value, m.offset+item.Line), m.offset+item.Line)
		} else if item.Kind == yamltree.Mapping {
			m.variable(p, item)
		}
	}
	for _, entry := range node.Entries {
		p.export(entry.Key, p.interpolate(entry.Value.Text, m.offset+entry.Line), m.offset+entry.Line)
	}
}

func (m *manifest) limits(p *process, container *yamltree.Node) error {
	processors := func(text string, line int) error {
		if thousandths, ok := strings.CutSuffix(text, "m"); ok {
			return p.limitProcessors(thousandths, 1000, line)
		}
		return p.limitProcessors(text, 1, line)
	}
	for _, limit := range []struct {
		path string
		set  func(text string, line int) error
	}{
		{"resources.limits.memory", p.limitQuantity},
		{"resources.limits.cpu", processors},
		{"mem_limit", p.limitMemory},
		{"cpus", processors},
		{"deploy.resources.limits.memory", p.limitMemory},
		{"deploy.resources.limits.cpus", processors},
	} {
		node := at(container, strings.Split(limit.path, ".")...)
		if line := m.offset + node.Line; node.Text != "" {
			if err := limit.set(p.interpolate(node.Text, line), line); err != nil {
				return err
			}
		}
	}
	return nil
}

// reference is $(NAME) for Kubernetes, ${NAME:-default} for compose, or the $$ that both make a $ of.
var reference = lazy.Regexp(`\$\$|\$\((\w+)\)|\$\{(\w+):?-([^{}]*)\}`)

// interpolate does what Kubernetes or compose does to a value. A plain $NAME is left for a shell, if
// the container has one.
func (p *process) interpolate(text string, line int) string {
	return reference().ReplaceAllStringFunc(text, func(written string) string {
		m := reference().FindStringSubmatch(written)
		if written == "$$" {
			return "$"
		}
		value, set := p.use(m[1] + m[2])
		switch {
		case p.spend(len(value)) != nil: // which refuses the text in the end
			return ""
		case set:
			return value
		case m[2] != "":
			return m[3]
		}
		return p.unknowns.add(unknown{text: written, because: "nothing here sets it", line: line})
	})
}

func (p *process) interpolateAll(words []string, line int) []string {
	for i, word := range words {
		words[i] = p.interpolate(word, line)
	}
	return words
}
