package commandline

import (
	"cmp"
	"errors"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// copiesPerByte makes copying cheap, since a script that adds to a variable line by line copies all of it each time.
const copiesPerByte = 32

var errNotWords = errors.New("this is not a list of words")

// expansion expands the words of one statement. It is the environment of the shell's library, and shows
// that library only what the text has set.
type expansion struct {
	*process
	line int
	// assigned is the variable that the statement sets. If it is not set yet, adding to it is no mistake.
	assigned string
	// read has the variables that went into the words, and length their bytes.
	read   []*variable
	length int
	// store, unless it is nil, sets a variable for a script, and refusal is its first error.
	store   func(*variable) error
	refusal error
}

// Get implements [expand.Environ].
func (e *expansion) Get(name string) expand.Variable {
	switch v := e.variables[name]; {
	case v != nil && v.items != nil:
		return expand.Variable{Set: true, Kind: expand.Indexed, List: v.items}
	case v != nil:
		return expand.Variable{Set: true, Kind: expand.String, Str: v.value}
	case strings.HasPrefix(name, "HOME "): // how the library asks for ~user, before it would ask the host
		return expand.Variable{Set: true, Kind: expand.String, Str: "~"}
	}
	return expand.Variable{}
}

// Each implements [expand.Environ]. Only expansions that count as unknown would need it.
func (e *expansion) Each(func(string, expand.Variable) bool) {}

// Set implements [expand.WriteEnviron], for ${NAME:=default}.
func (e *expansion) Set(name string, value expand.Variable) error {
	v := &variable{name: name, value: value.String(), line: e.line}
	if e.store == nil {
		e.variables[name] = v
	} else if err := e.store(v); err != nil {
		e.refusal = cmp.Or(e.refusal, err)
	}
	return nil
}

// markUsed notes that the variables which were read have gone into another, or into java.
func (e *expansion) markUsed() {
	for _, v := range e.read {
		v.used = true
	}
}

func (e *expansion) fields(words ...*syntax.Word) ([]string, error) {
	for _, word := range words {
		if err := e.prepare(word); err != nil {
			return nil, err
		}
	}
	var fields []string
	for field, err := range expand.FieldsSeq(&expand.Config{Env: e}, words...) {
		if err != nil {
			return nil, refuse(e.line, "%s", Abbreviate(err.Error()))
		}
		if err := e.spend(len(field) + 16); err != nil { // a field has a header too
			return nil, err
		}
		fields = append(fields, field)
	}
	return fields, e.refusal
}

// literal expands a word that is not split, such as the value of an assignment.
func (e *expansion) literal(word *syntax.Word) (string, error) {
	if word == nil {
		return "", nil
	}
	if err := e.prepare(word); err != nil {
		return "", err
	}
	value, err := expand.Literal(&expand.Config{Env: e}, word)
	if err != nil {
		return "", refuse(e.line, "%s", Abbreviate(err.Error()))
	}
	return value, e.refusal
}

// prepare puts an unknown in the place of each part of a word that the text alone does not decide.
func (e *expansion) prepare(word *syntax.Word) error {
	before := e.length
	e.replaceUnknown(word.Parts)
	if e.length > MaxLength {
		return errTooLong
	}
	return e.spend((e.length - before) / copiesPerByte)
}

func (e *expansion) replaceUnknown(parts []syntax.WordPart) {
	for i, part := range parts {
		value := ""
		switch part := part.(type) {
		case *syntax.Lit, *syntax.SglQuoted:
		case *syntax.DblQuoted:
			e.replaceUnknown(part.Parts)
		case *syntax.ParamExp:
			value = e.unknownParameter(part)
		case *syntax.ArithmExp:
			if !e.decides(part) {
				value = e.unknown("$((...))", "it is worked out from values that are not here")
			}
		default:
			value = e.unknown("$(...)", "it is the output of a command")
		}
		if value != "" {
			parts[i] = &syntax.Lit{Value: value}
		}
	}
}

func (e *expansion) unknown(text, because string) string {
	return e.unknowns.add(unknown{text: text, because: because, line: e.line})
}

// unknownParameter returns the unknown that a variable's expansion gives, or "" if the library can do it.
func (e *expansion) unknownParameter(p *syntax.ParamExp) string {
	name := p.Param.Value
	v := e.variables[name]
	if v != nil {
		e.read, e.length = append(e.read, v), e.length+len(v.value)
	}
	plain := !p.Excl && !p.Length && p.Slice == nil && p.Repl == nil && p.Names == 0 && e.decidesIndex(p.Index)
	switch {
	case v == nil && e.included != nil:
		return e.unsetVariable("$"+name, e.line)
	case plain && p.Exp == nil && (v != nil || name == e.assigned):
		return ""
	case plain && p.Exp == nil, plain && v == nil && !givesDefault(p.Exp.Op):
		return e.unsetVariable("$"+name, e.line)
	case plain && v != nil && e.unknowns.in(v.value):
		u, _ := e.unknowns.find(v.value)
		value := e.unknowns.add(unknown{text: "$" + name, because: u.because, line: u.line})
		if p.Exp.Op == syntax.AssignUnsetOrNull {
			_ = e.Set(name, expand.Variable{Kind: expand.String, Str: value}) // any refusal is kept
		}
		return value
	case plain && (givesDefault(p.Exp.Op) || p.Exp.Word == nil || p.Exp.Word.Lit() != ""):
		if p.Exp.Word != nil {
			e.replaceUnknown(p.Exp.Word.Parts)
		}
		return ""
	}
	return e.unknown("${"+name+"...}", "that kind of expansion is not read here")
}

// givesDefault reports whether an operator says what happens if a variable is not set, as :- does.
func givesDefault(op syntax.ParExpOperator) bool {
	switch op {
	case syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull,
		syntax.AlternateUnset, syntax.AlternateUnsetOrNull:
		return true
	default:
		return false
	}
}

func (e *expansion) decidesIndex(index syntax.ArithmExpr) bool {
	word, ok := index.(*syntax.Word)
	return index == nil || ok && word.Lit() != "" && strings.Trim(word.Lit(), "@*0123456789") == ""
}

// decides reports whether every name in an arithmetic expression is a variable that holds a number.
func (e *expansion) decides(expression syntax.Node) bool {
	isNumber := func(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }
	for node := range syntax.Preorder(expression) {
		switch node := node.(type) {
		case *syntax.CmdSubst:
			return false
		case *syntax.ParamExp:
			if e.variables[node.Param.Value] == nil {
				return false
			}
		case *syntax.Lit:
			if v := e.variables[node.Value]; v != nil && isNumber(v.value) {
				e.read = append(e.read, v)
			} else if !isNumber(node.Value) {
				return false
			}
		}
	}
	return true
}

// parseWords returns the words of a text that has no operator of the shell.
func parseWords(text string) ([]*syntax.Word, error) {
	if tooDeep(text) {
		return nil, errNotWords
	}
	var words []*syntax.Word
	for word, err := range syntax.NewParser().WordsSeq(strings.NewReader(text)) {
		if err != nil {
			return nil, errNotWords
		}
		words = append(words, word)
	}
	return words, nil
}

// maxNesting is far deeper than the brackets of any script, and far less than would exhaust the stack.
const maxNesting = 1000

func tooDeep(text string) bool {
	depth := 0
	for _, c := range []byte(text) {
		switch c {
		case '(', '{':
			if depth++; depth > maxNesting {
				return true
			}
		case ')', '}':
			depth = max(0, depth-1)
		}
	}
	return false
}

// shellWords splits and expands a text as a shell does with the arguments of a command.
func (p *process) shellWords(text string, line int) ([]string, error) {
	words, err := parseWords(text)
	if err != nil {
		return nil, err
	}
	e := expansion{process: p, line: line}
	return e.fields(words...)
}
