package yamltree

import (
	"fmt"
	"slices"
	"strings"

	"github.com/goccy/go-yaml/token"
)

// Limits on one document. The parser's work grows with the square of the last four, so they are
// checked on the tokens, before it starts.
const (
	MaxBytes    = 2 << 20
	maxMarks    = 250_000   // punctuation and line ends, which bound the number of tokens
	maxExpanded = 1_000_000 // values, once every alias is replaced by its anchor
	maxDepth    = 32
	maxKeys     = 200 // in one mapping
	maxKeyBytes = 100
	maxSparse   = 1000 // anchors and empty values, for each of which the parser may shift every later token
)

func checkSize(text string) error {
	if len(text) > MaxBytes {
		return Errorf(0, "this is not a trace in a known format, and a scenario may have at most %d MiB", MaxBytes>>20)
	}
	marks := 0
	for _, mark := range "\n,:-?[]{}&*!'\"" {
		marks += strings.Count(text, string(mark))
	}
	if marks > maxMarks {
		return Errorf(0, "a scenario may have at most %d lines and punctuation marks; write a long program as a trace",
			maxMarks)
	}
	return nil
}

// level is a collection that is still open. Indented ones are told apart by their column, and
// bracketed ones have column 0.
type level struct {
	column, keys, commas int
	braces               bool
}

// shape follows the tokens of a document, to measure it before it is parsed.
type shape struct {
	open               []level
	sparse, separators int
}

func checkShape(tokens token.Tokens) error {
	var s shape
	tokens = slices.DeleteFunc(slices.Clone(tokens), func(t *token.Token) bool { return t.Type == token.CommentType })
	for i, t := range tokens {
		problem := s.take(tokens[max(0, i-1)], t, tokens[min(i+1, len(tokens)-1)])
		if problem == "" {
			problem = s.excess()
		}
		if problem != "" {
			return &Error{Line: t.Position.Line, Problem: problem}
		}
	}
	return nil
}

func (s *shape) take(before, t, after *token.Token) (problem string) {
	switch t.Type {
	case token.SequenceStartType, token.MappingStartType:
		s.open = append(s.open, level{braces: t.Type == token.MappingStartType})
	case token.SequenceEndType, token.MappingEndType:
		if s.inBrackets() {
			closed := s.open[len(s.open)-1]
			s.open = s.open[:len(s.open)-1]
			if closed.braces && before.Type != token.MappingStartType && before.Type != token.CollectEntryType {
				closed.commas++
			}
			s.sparse += max(0, closed.commas-closed.keys) // keys with no colon
		}
	case token.CollectEntryType:
		if s.inBrackets() && s.open[len(s.open)-1].braces {
			s.open[len(s.open)-1].commas++
		}
	case token.SequenceEntryType:
		if s.inBrackets() {
			return "a list item that starts with - cannot be inside brackets; is a bracket left open above?"
		}
		s.enter(t, after)
	case token.MappingValueType:
		if len(before.Value) > maxKeyBytes {
			return fmt.Sprintf("a key may have at most %d characters", maxKeyBytes)
		}
		s.enter(before, after).keys++
	case token.AnchorType:
		s.sparse++
	case token.TagType, token.MappingKeyType:
		return fmt.Sprintf("%.40q has a meaning in YAML that scenarios do not use; put text in quotes", t.Value)
	case token.DocumentHeaderType, token.DocumentEndType, token.DirectiveType:
		s.separators++
	}
	return ""
}

func (s *shape) excess() string {
	switch depth := len(s.open); {
	case depth > maxDepth:
		return fmt.Sprintf("values may be nested at most %d deep", maxDepth)
	case depth > 0 && max(s.open[depth-1].keys, s.open[depth-1].commas) > maxKeys:
		return fmt.Sprintf("a mapping may have at most %d keys", maxKeys)
	case s.sparse > maxSparse:
		return fmt.Sprintf("a scenario may have at most %d anchors and empty values", maxSparse)
	case s.separators > maxDepth:
		return secondDocument
	}
	return ""
}

func (s *shape) inBrackets() bool { return len(s.open) > 0 && s.open[len(s.open)-1].column == 0 }

// enter returns the collection of a key or of a list item's dash, and notes if it has no value.
func (s *shape) enter(head, value *token.Token) *level {
	column := max(1, head.Position.Column)
	if s.inBrackets() {
		ends := []token.Type{token.CollectEntryType, token.MappingEndType, token.SequenceEndType}
		if slices.Contains(ends, value.Type) {
			s.sparse++
		}
		return &s.open[len(s.open)-1]
	}
	// A key's list may start in the key's own column.
	ownList := head.Type != token.SequenceEntryType && value.Type == token.SequenceEntryType
	outdented := value.Position.Column < column || value.Position.Column == column && !ownList
	if value.Position.Line > head.Position.Line && outdented {
		s.sparse++
	}
	s.open = slices.DeleteFunc(s.open, func(l level) bool { return l.column > column })
	if len(s.open) == 0 || s.open[len(s.open)-1].column < column {
		s.open = append(s.open, level{column: column})
	}
	return &s.open[len(s.open)-1]
}
