package commandline

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"
)

// declare reads export, readonly and the like.
func (s *script) declare(c *syntax.DeclClause) error {
	exports := c.Variant.Value == "export"
	var last *variable
	for _, a := range c.Args {
		if a.Name != nil {
			if err := s.assign(a, exports); err != nil {
				return err
			}
			last = s.variables[a.Name.Value]
			continue
		}
		e := s.expansion(a)
		word, err := e.literal(a.Value)
		if err != nil {
			return err
		}
		if m := nameAndValue().FindStringSubmatch(word); m != nil && syntax.ValidName(m[1]) { // export "A=b"
			e.markUsed()
			if err := s.store(&variable{name: m[1], value: m[2], line: e.line, exported: exports}); err != nil {
				return err
			}
		} else if last != nil && strings.HasPrefix(word, "-") {
			return refuse(e.line, "a shell does not take %s for a part of %s, whose value needs quotes",
				s.unknowns.spell(word), last.name)
		}
		exports = exports || word == "-x"
	}
	return nil
}

func (s *script) assign(a *syntax.Assign, exported bool) error {
	if a.Naked {
		if v := s.variables[a.Name.Value]; v != nil {
			v.exported = v.exported || exported
		}
		return nil
	}
	v, err := s.evaluate(a)
	if err != nil {
		return err
	}
	v.exported = exported
	return s.store(v)
}

// evaluate returns the variable that an assignment makes.
func (s *script) evaluate(a *syntax.Assign) (v *variable, err error) {
	v = &variable{name: a.Name.Value, line: s.lineOf(a)}
	e := s.expansion(a)
	e.assigned = v.name
	old := cmp.Or(s.variables[v.name], &variable{})
	if a.Append && s.variables[v.name] == nil && s.included != nil {
		old.value = s.unsetVariable("$"+v.name, v.line)
	}
	if a.Array == nil {
		v.value, err = e.literal(a.Value)
	} else {
		v.items, err = e.items(a.Array)
	}
	switch {
	case a.Index != nil || a.Array == nil && old.items != nil:
		return nil, cmp.Or(err, refuse(v.line, "an assignment to one item of %s is not read here", v.name))
	case a.Append && a.Array == nil:
		v.value = old.value + v.value
	case a.Append && old.items == nil && old.value != "":
		v.items = append([]string{old.value}, v.items...)
	case a.Append:
		v.items = slices.Concat(old.items, v.items)
	}
	if u, at := s.unknowns.find(v.value); at == 0 && utf8.RuneCountInString(v.value) == 1 && !u.unset {
		u.text = "$" + v.name // by which JAVA=$(which java) is known for the java command
		v.value = s.unknowns.add(u)
	}
	if v.items != nil {
		v.value = strings.Join(v.items, " ")
	}
	if e.markUsed(); len(v.value) > MaxLength {
		return nil, errTooLong
	}
	return v, err
}

func (e *expansion) items(array *syntax.ArrayExpr) ([]string, error) {
	var words []*syntax.Word
	for _, element := range array.Elems {
		if element.Value != nil {
			words = append(words, element.Value)
		}
	}
	items, err := e.fields(words...)
	return append([]string{}, items...), err
}

// store gives a variable its value, which is unknown if a condition or a function has a say in it.
func (s *script) store(v *variable) error {
	if old := s.variables[v.name]; old != nil {
		if s.under != nil {
			if err := s.forget(v.name, *s.under); err != nil {
				return err
			}
		}
		v.exported = v.exported || old.exported
	}
	v.exported, s.variables[v.name] = v.exported || s.exportAll, v
	if s.inFunction {
		s.ofFunctions[v.name] = *s.under
	}
	if s.under != nil {
		return s.forget(v.name, *s.under)
	}
	if c, ok := s.ofFunctions[v.name]; ok {
		return s.forget(v.name, c)
	}
	return nil
}
