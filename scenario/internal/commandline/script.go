package commandline

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxDepth is more than the deepest real nesting of scripts, such as an eval in sh -c in a Dockerfile.
const maxDepth = 8

// script reads the statements of a shell script in order. It decides no condition: what is set under one
// becomes unknown.
type script struct {
	*process
	// within is the line that holds the script, if it lies within another text.
	within int
	// under is the innermost construct that the statement in hand depends on, or nil.
	under *condition
	// inFunction is set in the body of one, and ofFunctions has the variables that any call may set.
	inFunction  bool
	ofFunctions map[string]condition
	exportAll   bool
	ended       bool
}

// readScript reads a shell script. Within is the line of another text that holds it, or 0.
func (p *process) readScript(text string, within int) error {
	s := script{process: p, within: within, ofFunctions: map[string]condition{}}
	return s.read(text)
}

func (s *script) read(text string) error {
	if s.depth++; s.depth > maxDepth || tooDeep(text) {
		return refuse(s.within, "it is nested too deeply")
	}
	defer func() { s.depth-- }()
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		fault := syntax.ParseError{Text: err.Error()}
		errors.As(err, &fault)
		line := cmp.Or(s.within, int(fault.Pos.Line()))
		return refuse(line, "this is no list of flags, and no shell takes it: %s", Abbreviate(fault.Text))
	}
	return s.statements(file.Stmts)
}

func (s *script) lineOf(node syntax.Node) int { return cmp.Or(s.within, int(node.Pos().Line())) }

func (s *script) expansion(node syntax.Node) *expansion {
	return &expansion{process: s.process, line: s.lineOf(node), store: s.store}
}

func (s *script) statements(statements []*syntax.Stmt) error {
	for _, statement := range statements {
		if s.ended {
			break
		}
		if err := s.statement(statement); err != nil {
			return err
		}
	}
	return nil
}

func (s *script) statement(statement *syntax.Stmt) error {
	switch c := statement.Cmd.(type) {
	case *syntax.CallExpr:
		return s.call(c)
	case *syntax.DeclClause:
		return s.declare(c)
	case *syntax.Block:
		return s.statements(c.Stmts)
	case *syntax.BinaryCmd:
		return s.chain(c)
	case *syntax.IfClause:
		return s.conditionally(c, "`if`")
	case *syntax.CaseClause:
		return s.conditionally(c, "`case`")
	case *syntax.ForClause, *syntax.WhileClause:
		return s.conditionally(c, "loop")
	case *syntax.FuncDecl:
		defer func(outer bool) { s.inFunction = outer }(s.inFunction)
		s.inFunction = true
		return s.conditionally(c, "function")
	case *syntax.TimeClause:
		return s.nested(c)
	case nil:
		return nil
	default:
		return s.conditionally(c, "statement")
	}
}

// chain reads a && b, a || b or a | b. A chain of && that ends in java starts it only if all of it has run.
func (s *script) chain(c *syntax.BinaryCmd) error {
	if c.Op == syntax.AndStmt && s.looksLikeJava(c.Y) {
		var links []*syntax.Stmt
		for next := c; next != nil; {
			links = append(links, next.Y)
			left := next.X
			if next, _ = left.Cmd.(*syntax.BinaryCmd); next == nil || next.Op != syntax.AndStmt {
				links, next = append(links, left), nil
			}
		}
		slices.Reverse(links)
		return s.statements(links)
	}
	if err := s.statement(c.X); err != nil {
		return err
	}
	defer s.enter(c, "`"+c.Op.String()+"`")()
	return s.statement(c.Y)
}

func (s *script) looksLikeJava(statement *syntax.Stmt) bool {
	call, ok := statement.Cmd.(*syntax.CallExpr)
	return ok && slices.ContainsFunc(call.Args[:min(2, len(call.Args))], func(word *syntax.Word) bool {
		return javaProgram().MatchString(word.Lit())
	})
}

// enter makes the statements that follow depend on a construct, until the function that it returns is called.
func (s *script) enter(node syntax.Node, construct string) func() {
	outer := s.under
	s.under = &condition{because: "that depends on this " + construct + ", which is not run here", line: s.lineOf(node)}
	return func() { s.under = outer }
}

func (s *script) conditionally(node syntax.Node, construct string) error {
	defer s.enter(node, construct)()
	return s.nested(node)
}

// nested reads the statements within a construct, and forgets the variables that it sets itself.
func (s *script) nested(construct syntax.Node) (err error) {
	syntax.Walk(construct, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Stmt:
			if err == nil {
				err = s.statement(node)
			}
			return false
		case *syntax.WordIter:
			err = cmp.Or(err, s.forget(node.Name.Value, *s.under))
		case *syntax.LetClause, *syntax.ArithmCmd, *syntax.CStyleLoop:
			for inner := range syntax.Preorder(node) {
				if name, ok := inner.(*syntax.Lit); ok && syntax.ValidName(name.Value) {
					err = cmp.Or(err, s.forget(name.Value, *s.under))
				}
			}
		case *syntax.CmdSubst:
			return false
		}
		return true
	})
	return err
}

func (s *script) call(c *syntax.CallExpr) error {
	e := s.expansion(c)
	words, err := e.fields(c.Args...)
	if err != nil {
		return err
	}
	// In a file of variables, as docker and systemd read it, the value runs to the end of the line.
	unquoted := len(c.Assigns) == 1 && len(words) > 0 && strings.HasPrefix(words[0], "-")
	var given []*variable
	for _, a := range c.Assigns {
		v, err := s.evaluate(a)
		if err == nil && unquoted {
			v.value += " " + Join(words)
		}
		if err == nil && (len(words) == 0 || unquoted) {
			err = s.store(v)
		}
		if err != nil {
			return err
		}
		given = append(given, v)
	}
	if len(words) == 0 || unquoted {
		e.markUsed()
		return nil
	}
	commands, passed := len(s.commands), len(s.passed)
	if err := s.command(words, given, e.line); err != nil {
		return err
	}
	if len(s.commands) > commands || len(s.passed) > passed {
		e.markUsed()
	}
	if s.inFunction && len(s.commands) > commands {
		return refuse(e.line, "java is started in a function, which is not run here")
	}
	return nil
}

// command reads those of the shell's own commands that change variables, and runs any other.
func (s *script) command(words []string, given []*variable, line int) error {
	name, arguments := words[0], words[1:]
	unknowable := condition{because: "`" + name + "` may set it, and is not run here", line: line}
	switch name {
	case "eval":
		return s.eval(strings.Join(arguments, " "), unknowable)
	case ".", "source":
		return s.include(*fromElsewhere(s.unknowns.spell(strings.Join(arguments, " ")), line))
	case "read", "mapfile", "readarray", "getopts", "unset":
		return s.clear(arguments, name == "unset" && s.under == nil, *cmp.Or(s.under, &unknowable))
	case "set":
		s.exportAll = s.exportAll || slices.Contains(arguments, "-a")
		if slices.Contains(arguments, "--") && s.mentionsGCFlag(strings.Join(arguments, " ")) {
			return refuse(line, "flags that are kept by `set --` are not read here")
		}
		return nil
	}
	s.ended = s.under == nil && (name == "exit" || name == "exec" && len(arguments) > 0)
	return s.run(words, given, line)
}

// eval reads its text as more of the script, unless some command's output is all of it.
func (s *script) eval(text string, unknowable condition) error {
	if u, at := s.unknowns.find(text); at == 0 && !javaVariable().MatchString(u.text) {
		return s.include(unknowable)
	}
	defer func(outer int) { s.within = outer }(s.within)
	s.within = unknowable.line
	return s.read(text)
}

// clear unsets variables, or makes them unknown.
func (s *script) clear(names []string, unset bool, c condition) error {
	for _, name := range names {
		if unset {
			delete(s.variables, name)
		} else if syntax.ValidName(name) {
			if err := s.forget(name, c); err != nil {
				return err
			}
		}
	}
	return nil
}
