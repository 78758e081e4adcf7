// Package yamltree reads and writes YAML as a plain tree of text with line numbers. Aliases and
// merge keys are resolved, and what a scalar means is left to whoever knows the key it belongs to.
package yamltree

import "fmt"

// Kind is the shape of a [Node].
type Kind uint8

// The shapes.
const (
	Null Kind = iota
	Scalar
	List
	Mapping
)

// Node is one value. An alias shares the node of its anchor, so nodes must not be changed.
type Node struct {
	Kind    Kind
	Line    int // from 1, or 0 for a node that came from no file
	Text    string
	Items   []*Node
	Entries []Entry
}

// Entry is one key of a mapping.
type Entry struct {
	Key   string
	Line  int
	Value *Node
}

// Text returns a scalar.
func Text(text string) *Node { return &Node{Kind: Scalar, Text: text} }

// Error is a fault at a line of the text, or in the whole of it when Line is 0.
type Error struct {
	Line    int
	Problem string
}

func (e *Error) Error() string { return e.Problem }

// Errorf returns an [Error].
func Errorf(line int, format string, args ...any) error {
	return &Error{Line: line, Problem: fmt.Sprintf(format, args...)}
}
