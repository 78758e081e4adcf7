package yamltree

import (
	"strings"

	"github.com/goccy/go-yaml/token"
)

// Limits on one document. The parser's work grows with the square of the last three, so they are
// checked on the tokens, before it starts.
const (
	MaxBytes    = 2 << 20
	maxMarks    = 400_000   // punctuation and line ends, which bound the number of tokens
	maxExpanded = 1_000_000 // values, once every alias is replaced by its anchor
	maxDepth    = 32
	maxKeys     = 200 // in one mapping
	maxKeyBytes = 100
)

func checkSize(text string) error {
	if len(text) > MaxBytes {
		return Errorf(0, "a scenario may have at most %d MiB; write a long program as a trace", MaxBytes>>20)
	}
	marks := 0
	for _, mark := range "\n,:-?[]{}&*!'\"" {
		marks += strings.Count(text, string(mark))
	}
	if marks > maxMarks {
		return Errorf(0, "a scenario may have at most %d lines and punctuation marks; write a long program as a trace", maxMarks)
	}
	return nil
}

// level is a collection that is still open. Indented ones are told apart by their column, and
// bracketed ones have column 0.
type level struct{ column, keys int }

type nesting []level

func (n nesting) inBrackets() bool { return len(n) > 0 && n[len(n)-1].column == 0 }

// enter moves to the collection of a key or list item that starts at the given column.
func (n nesting) enter(column int) nesting {
	if n.inBrackets() {
		return n
	}
	for len(n) > 0 && n[len(n)-1].column > column {
		n = n[:len(n)-1]
	}
	if len(n) == 0 || n[len(n)-1].column < column {
		n = append(n, level{column: column})
	}
	return n
}

func checkShape(tokens token.Tokens) error {
	var open nesting
	prefixes := 0
	for i, t := range tokens {
		line := t.Position.Line
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			open = append(open, level{})
		case token.SequenceEndType, token.MappingEndType:
			if open.inBrackets() {
				open = open[:len(open)-1]
			}
		case token.SequenceEntryType:
			if open.inBrackets() {
				return Errorf(line, "a list item that starts with - cannot be inside brackets; is a bracket left open above?")
			}
			open = open.enter(max(1, t.Position.Column))
		case token.MappingValueType:
			key := tokens[max(0, i-1)]
			open = open.enter(max(1, key.Position.Column))
			if open[len(open)-1].keys++; open[len(open)-1].keys > maxKeys || len(key.Value) > maxKeyBytes {
				return Errorf(line, "a mapping may have at most %d keys, of at most %d characters each", maxKeys, maxKeyBytes)
			}
		case token.TagType, token.MappingKeyType:
			return Errorf(line, "%.40q has a meaning in YAML that scenarios do not use; put text in quotes", t.Value)
		case token.DocumentHeaderType, token.DocumentEndType, token.DirectiveType:
			if prefixes++; prefixes > maxDepth {
				return Errorf(line, secondDocument)
			}
		}
		if len(open) > maxDepth {
			return Errorf(line, "values may be nested at most %d deep", maxDepth)
		}
	}
	return nil
}
