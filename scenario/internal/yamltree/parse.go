package yamltree

import (
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
)

const secondDocument = "a second document starts here; a file holds one scenario"

// Parse reads one YAML or JSON document. An empty one is [Null]. Its error is an [*Error].
func Parse(text string) (root *Node, err error) {
	if err := checkSize(text); err != nil {
		return nil, err
	}
	if text, err = trimLines(text); err != nil {
		return nil, err
	}
	// The parser can fault on text that is not YAML.
	defer func() {
		if recover() != nil {
			root, err = nil, Errorf(0, "this is not valid YAML")
		}
	}()
	tokens := lexer.Tokenize(text)
	if err := checkShape(tokens); err != nil {
		return nil, err
	}
	file, err := parser.Parse(tokens, 0)
	if err != nil {
		return nil, syntaxError(err)
	}
	documents := slices.DeleteFunc(file.Docs, func(d *ast.DocumentNode) bool {
		return d.Body == nil || d.Body.Type() == ast.DirectiveType
	})
	switch len(documents) {
	case 0:
		return &Node{}, nil
	case 1:
		return (&builder{anchors: map[string]anchor{}}).node(documents[0].Body)
	}
	return nil, Errorf(lineOf(documents[1].Body), secondDocument)
}

// trimLines drops what an editor leaves unseen at the end of a line, and makes plain spaces of
// the non-breaking ones that text pasted from a web page has.
func trimLines(text string) (string, error) {
	var trimmed strings.Builder
	number := 0
	for line := range strings.Lines(text) {
		if number++; !utf8.ValidString(line) && !strings.HasPrefix(strings.TrimSpace(line), "#") {
			return "", Errorf(number, "this line is not UTF-8; save the file as UTF-8")
		}
		trimmed.WriteString(strings.TrimRight(strings.ReplaceAll(line, "\u00a0", " "), " \t\r\n"))
		trimmed.WriteByte('\n')
	}
	return trimmed.String(), nil
}

// syntaxFixes gives the usual slip behind each of the parser's commonest complaints.
var syntaxFixes = []struct{ complaint, fix string }{
	{"character '\t'", "indent with spaces, not tabs"},
	{"mapping value is not allowed", "check the indentation, and quote text that holds a colon"},
	{"not allowed in this context", "check the indentation"},
	{"non-map value", "write key: value, with a space after the colon"},
	{"unexpected key name", "write key: value, with a space after the colon"},
	{"must be specified", "is a bracket left open, or a comma missing?"},
	{"'`' is a reserved", "remove the Markdown fence"},
	{"escape", `write a Windows path without double quotes, or with / for \`},
}

func syntaxError(err error) error {
	var syntax yaml.Error
	if !errors.As(err, &syntax) || syntax.GetToken() == nil {
		return Errorf(0, "this is not valid YAML: %.200s", err)
	}
	line, problem := syntax.GetToken().Position.Line, syntax.GetMessage()
	for _, known := range syntaxFixes {
		if strings.Contains(problem, known.complaint) {
			return Errorf(line, "not valid YAML: %.200s; %s", problem, known.fix)
		}
	}
	return Errorf(line, "not valid YAML: %.200s", problem)
}

type anchor struct {
	node   *Node
	values int
}

type builder struct {
	anchors map[string]anchor
	values  int // so far, counting an alias as all the values it stands for
}

func lineOf(n ast.Node) int { return n.GetToken().Position.Line }

func (b *builder) node(n ast.Node) (*Node, error) {
	b.values++
	switch n := n.(type) {
	case *ast.NullNode:
		return &Node{Line: lineOf(n)}, nil
	case *ast.LiteralNode:
		return &Node{Kind: Scalar, Line: lineOf(n), Text: n.Value.Value}, nil
	case *ast.AnchorNode:
		before := b.values
		value, err := b.node(n.Value)
		b.anchors[n.Name.GetToken().Value] = anchor{value, b.values - before}
		return value, err
	case *ast.AliasNode:
		return b.alias(n)
	case *ast.SequenceNode:
		return b.list(n)
	case *ast.MappingNode:
		return b.mapping(lineOf(n), n.Values)
	case *ast.MappingValueNode:
		return b.mapping(lineOf(n), []*ast.MappingValueNode{n})
	}
	return &Node{Kind: Scalar, Line: lineOf(n), Text: n.GetToken().Value}, nil
}

func (b *builder) alias(n *ast.AliasNode) (*Node, error) {
	name := n.Value.GetToken().Value
	target, ok := b.anchors[name]
	if !ok {
		return nil, Errorf(lineOf(n), "the alias *%.40s has no anchor that ends before it", name)
	}
	if b.values += target.values; b.values > maxExpanded {
		return nil, Errorf(lineOf(n), "aliases may expand to at most %d values", maxExpanded)
	}
	return target.node, nil
}

func (b *builder) list(n *ast.SequenceNode) (*Node, error) {
	list := &Node{Kind: List, Line: lineOf(n)}
	for _, value := range n.Values {
		item, err := b.node(value)
		if err != nil {
			return nil, err
		}
		list.Items = append(list.Items, item)
	}
	return list, nil
}

func (b *builder) mapping(line int, pairs []*ast.MappingValueNode) (*Node, error) {
	mapping := &Node{Kind: Mapping, Line: line}
	var inherited []*Node
	for _, pair := range pairs {
		value, err := b.node(pair.Value)
		switch {
		case err != nil:
			return nil, err
		case !pair.Key.IsMergeKey():
			mapping.Entries = append(mapping.Entries, Entry{pair.Key.GetToken().Value, lineOf(pair.Key), value})
		case value.Kind == List:
			inherited = append(inherited, value.Items...)
		default:
			inherited = append(inherited, value)
		}
	}
	return mapping, inherit(mapping, inherited)
}

// inherit adds the keys that a mapping lacks from the mappings that its merge key names.
func inherit(mapping *Node, parents []*Node) error {
	for _, parent := range parents {
		if parent.Kind != Mapping || len(mapping.Entries) > maxKeys {
			return Errorf(mapping.Line, "<< takes mappings, with at most %d keys in all", maxKeys)
		}
		for _, entry := range parent.Entries {
			if !slices.ContainsFunc(mapping.Entries, func(e Entry) bool { return e.Key == entry.Key }) {
				mapping.Entries = append(mapping.Entries, entry)
			}
		}
	}
	return nil
}
