package commandline

import (
	"encoding/json"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// stage is one FROM of a Dockerfile, with what follows it.
type stage struct {
	*process
	entrypoint, arguments []string
	line                  int
}

// readDockerfile returns the process that a container of the last stage runs.
func (r *reader) readDockerfile(text string) ([]*process, error) {
	current, named := &stage{process: r.newProcess()}, map[string]*stage{}
	for line, instruction := range logicalLines(text, `\`, "#") {
		keyword, rest, _ := strings.Cut(strings.ReplaceAll(instruction, "\t", " "), " ")
		var err error
		switch keyword = strings.ToUpper(keyword); keyword {
		case "FROM":
			err = current.spendOnVariables()
			current = current.next(strings.Fields(strings.ToLower(rest)), named)
		case "ENV", "ARG":
			err = current.define(rest, keyword == "ENV", line)
		case "ENTRYPOINT":
			current.entrypoint, current.line = commandOf(rest), line
		case "CMD":
			current.arguments, current.line = commandOf(rest), line
		}
		if err != nil {
			return nil, err
		}
	}
	for name, v := range current.variables {
		if !v.exported { // an ARG lasts only for the build
			delete(current.variables, name)
		}
	}
	err := current.run(slices.Concat(current.entrypoint, current.arguments), nil, current.line)
	return []*process{current.process}, err
}

// next starts a stage. It keeps the ARGs that it may declare again, and all of a stage that it builds on.
func (s *stage) next(words []string, named map[string]*stage) *stage {
	next := &stage{process: s.newProcess()}
	for name, v := range s.variables {
		if !v.exported {
			next.variables[name] = v
		}
	}
	for i, word := range words {
		if i > 0 && words[i-1] == "as" {
			named[word] = next
		} else if base := named[word]; base != nil {
			next.entrypoint, next.arguments, next.line = base.entrypoint, base.arguments, base.line
			for name, v := range base.variables {
				next.variables[name] = new(*v)
			}
		}
	}
	return next
}

// define reads NAME=VALUE pairs, or the older NAME VALUE. All see the variables as they were before.
func (s *stage) define(text string, exported bool, line int) error {
	words, err := parseWords(text)
	if err != nil || len(words) == 0 {
		if s.mentionsGCFlag(text) {
			return refuse(line, "the value needs quotes around it")
		}
		return nil
	}
	var pairs []string
	for _, word := range words {
		e := expansion{process: s.process, line: line}
		if first, ok := word.Parts[0].(*syntax.Lit); ok {
			e.assigned, _, _ = strings.Cut(first.Value, "=")
		}
		pair, err := e.literal(word)
		if err != nil {
			return err
		}
		e.markUsed()
		pairs = append(pairs, pair)
	}
	if exported && !strings.Contains(pairs[0], "=") {
		pairs = []string{pairs[0] + "=" + strings.Join(pairs[1:], " ")}
	}
	for _, pair := range pairs {
		name, value, ok := strings.Cut(pair, "=")
		if strings.HasPrefix(name, "-") {
			return refuse(line, "the value that %s belongs to needs quotes around it", s.unknowns.spell(pair))
		}
		if ok {
			s.variables[name] = &variable{name: name, value: value, line: line, exported: exported}
		}
	}
	return nil
}

// commandOf returns the words of a CMD or an ENTRYPOINT. One that is not a list in JSON goes to a shell.
func commandOf(text string) []string {
	var words []string
	if json.Unmarshal([]byte(text), &words) != nil {
		return []string{"sh", "-c", text}
	}
	return words
}
